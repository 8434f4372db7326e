//! What a file says of a feature or an item, and where a hit lies in a texture. None of it is looked up by a pick.

use glam::DVec2;
use pick_core::{Feature, Hit, LocalId};

use crate::{Instance, ItemTable, Model, ModelBuilder, Properties, Scene};

impl ModelBuilder {
    /// Gives the items their properties and storeys.
    #[doc(hidden)]
    pub fn set_item_table(&mut self, table: impl ItemTable + 'static) {
        self.item_table = Some(Box::new(table));
    }
}

impl Model {
    /// The attributes and property sets of an item, if this is a BIM model.
    #[doc(hidden)]
    pub fn item_properties(&self, item: LocalId) -> Option<Properties> {
        Some(self.0.parts.item_table.as_ref()?.properties(&self.0.parts.items, item))
    }
}

impl Scene {
    /// The properties of a feature, from a batch table or `EXT_structural_metadata`; or of an item
    /// of a BIM model, its attributes and an object for each property set. Empty if it has none.
    ///
    /// ```
    #[doc = include_str!("example_scene.txt")]
    /// let height = scene.properties(&hit).get("Height").and_then(|value| value.as_f64());
    /// assert_eq!(height, None);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn properties(&self, feature: impl Into<Feature>) -> Properties {
        let Feature { target, id, instance, .. } = feature.into();
        let row = || {
            let (_, owner, extent) = self.0.find(target.into()).ok()?;
            if let Some(properties) = owner.model.item_properties(target.item()?.local_id) {
                return Some(properties);
            }
            let (model, own) = (&owner.model, owner.model.instances_of(owner.item_of(extent)));
            let mut tried = own.iter().filter(|&&index| index == instance).chain(own);
            Some(tried.find_map(|&index| model.table_of(index))?.row(id?))
        };
        row().unwrap_or_default()
    }

    /// Where a hit lies in the texture of its triangle: `TEXCOORD_0` of a glTF, with (0, 0) at the top left.
    ///
    /// ```
    #[doc = include_str!("example_scene.txt")]
    /// assert_eq!(scene.texture_coordinates(&hit), None); // This door has none.
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn texture_coordinates(&self, hit: &Hit) -> Option<DVec2> {
        let (_, owner, extent) = self.0.find(hit.target.into()).ok()?;
        let is_own = |instance: &&Instance| instance.item() == owner.item_of(extent);
        let instance = owner.model.instances().get(hit.instance as usize).filter(is_own)?;
        let [a, b, c] = instance.mesh().texture_corners(hit.primitive)?.map(|at| at.as_dvec2());
        let weights = hit.barycentrics?;
        Some(a * weights.x + b * weights.y + c * weights.z).filter(|at| at.is_finite())
    }
}
