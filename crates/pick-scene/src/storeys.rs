//! The storeys of a BIM model, which are found when they are first asked for.

use pick_core::{ItemId, ItemIndex};

use crate::{Model, ModelBuilder, Scene, Storey, Storeys};

impl Model {
    /// The storeys of a BIM model, from the lowest up.
    pub fn storeys(&self) -> &[Storey] {
        &self.found_storeys().list
    }

    fn found_storeys(&self) -> &Storeys {
        let ModelBuilder { item_table, items, .. } = &self.0.parts;
        let find = || item_table.as_ref().map(|table| table.storeys(items)).unwrap_or_default();
        self.0.storeys.get(find)
    }

    /// The position in [`Model::storeys`] of the one that holds an item.
    #[doc(hidden)]
    pub fn storey_position(&self, item: ItemIndex) -> Option<usize> {
        let Storeys { list, of_item } = self.found_storeys();
        Some(*of_item.get(item.0 as usize)? as usize).filter(|position| *position < list.len())
    }

    pub(crate) fn storey_of(&self, item: ItemIndex) -> Option<&Storey> {
        Some(&self.storeys()[self.storey_position(item)?])
    }
}

impl Scene {
    /// The storey that holds an item of a BIM model, or holds the room or assembly that it is in.
    ///
    /// ```
    #[doc = include_str!("example_scene.txt")]
    /// let level = hit.target.item().and_then(|item| scene.storey(item));
    /// assert_eq!(level.map_or("outdoors", |storey| &storey.name), "outdoors");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn storey(&self, item: ItemId) -> Option<&Storey> {
        let (_, owner, extent) = self.0.find(item.into()).ok()?;
        owner.model.storey_of(owner.item_of(extent))
    }
}
