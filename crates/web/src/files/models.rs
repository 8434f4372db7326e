//! What can be read from a model, and its geometry for hosts that draw from it.

use serde_json::Value;
use snappick::fragments::TileSet;
use snappick::glam::{DAffine3, DMat4, DVec3};
use snappick::{
    CoordinateSystem, DrawnInstance, Feature, Hit, HitOn, ItemId, ItemIndex, MeshKind, Model,
    ModelId, Scene, SceneError, View,
};
use wasm_bindgen::prelude::*;

use super::results;
use crate::numbers::{self, take};
use crate::{Result, World, heap};

/// Its corners, its id and its colour, and as much again while they are put together.
const TILE_BYTES_PER_TRIANGLE: u64 = 88;

/// A number of JavaScript would round them.
fn quote_long_integers(value: &mut Value) {
    const MAX_SAFE_INTEGER: u128 = (1 << 53) - 1;
    match value {
        Value::Array(list) => list.iter_mut().for_each(quote_long_integers),
        Value::Object(fields) => fields.values_mut().for_each(quote_long_integers),
        Value::Number(number)
            if number.as_i128().is_some_and(|own| own.unsigned_abs() > MAX_SAFE_INTEGER) =>
        {
            *value = number.to_string().into();
        }
        _ => {}
    }
}

/// Without a level of detail any view draws the same.
fn any_view() -> Result<View> {
    let camera = snappick::Camera::orthographic([0.0, 0.0, 1.0], [0.0; 3], [0.0, 1.0, 0.0], 1.0);
    Ok(View::new(camera, [1.0; 2])?)
}

const fn kind_name(kind: MeshKind) -> &'static str {
    match kind {
        MeshKind::Triangles => "triangles",
        MeshKind::Lines => "lines",
        _ => "points",
    }
}

/// One instance, with its vertices as its mesh stores them.
fn instance_batch(drawn: &DrawnInstance<'_>, world_from_model: DAffine3) -> JsValue {
    let (instance, mesh) = (drawn.instance, drawn.instance.mesh());
    let color = instance.material().color();
    let (mut positions, mut colors, mut feature_ids) = (Vec::new(), Vec::new(), Vec::new());
    for (primitive, vertices) in mesh.primitives() {
        positions.extend(vertices.iter().map(|vertex| vertex.to_array()));
        colors.push(mesh.color_of(primitive).unwrap_or(color));
        feature_ids.push(instance.feature_id(primitive).map_or(f64::NAN, f64::from));
    }
    if colors.iter().all(|&own| own == color) {
        colors.clear();
    }
    let batch = results::new_batch(
        kind_name(mesh.kind()),
        &DMat4::from(world_from_model * drawn.model_from_mesh).to_cols_array(),
        positions.as_flattened(),
        &vec![instance.local_id().0; feature_ids.len()],
        &color,
        colors.as_flattened(),
        instance.material().is_two_sided(),
    );
    results::new_instance_batch(batch, drawn.index, &feature_ids)
}

impl World {
    fn model(&self, id: ModelId) -> Result<&Model> {
        Ok(self.scene.model(id).ok_or(SceneError::Unknown(id.into()))?)
    }
}

#[wasm_bindgen]
impl World {
    /// Every model, by id.
    pub fn models(&self) -> JsValue {
        results::list(self.scene.models(), |(id, model)| {
            results::new_model(
                id.0,
                model.items().len(),
                model.triangle_count() as f64,
                model.content(),
            )
        })
    }

    /// Every item of a model.
    pub fn items(&self, model: u32) -> Result<JsValue> {
        let id = ModelId(model);
        Ok(results::list(self.model(id)?.items(), |(local_id, _)| {
            results::target(&self.scene, ItemId::new(id, local_id).into())
        }))
    }

    /// Gives a model its own level of detail.
    pub fn set_lod(&mut self, model: u32, mut lod: &[f64]) -> Result<()> {
        Ok(self.scene.set_lod(ModelId(model), numbers::lod(take(&mut lod)?))?)
    }

    /// From the lowest up.
    pub fn storeys(&self, model: u32) -> Result<JsValue> {
        Ok(results::list(self.model(ModelId(model))?.storeys(), |storey| {
            results::record([
                ("localId", storey.local_id.0.into()),
                ("name", storey.name.as_str().into()),
                ("elevation", storey.elevation.map_or(JsValue::NULL, JsValue::from)),
            ])
        }))
    }

    /// A point of the world in a model's source, or the other way; or `null`. `system` is a position among all.
    pub fn convert(
        &self,
        model: u32,
        system: usize,
        to_source: bool,
        mut point: &[f64],
    ) -> Result<JsValue> {
        let (id, system, point) =
            (ModelId(model), CoordinateSystem::ALL[system], DVec3::from(take(&mut point)?));
        self.model(id)?;
        let convert = if to_source { Scene::source_from_world } else { Scene::world_from_source };
        Ok(convert(&self.scene, id, system, point).map_or(JsValue::NULL, results::vec3))
    }

    /// As JSON, of a target, an instance and any feature id.
    pub fn properties(&self, mut target: &[f64], instance: u32, id: Option<u32>) -> Result<String> {
        let feature = Feature::new(numbers::target(take(&mut target)?), id).in_instance(instance);
        let mut properties = Value::from(self.scene.properties(feature));
        quote_long_integers(&mut properties);
        Ok(properties.to_string())
    }

    /// Two numbers or none, for a target and barycentric weights.
    pub fn texture_coordinates(
        &self,
        mut numbers: &[f64],
        instance: u32,
        primitive: u32,
    ) -> Result<Vec<f64>> {
        let mut hit =
            Hit::new(numbers::target(take(&mut numbers)?), HitOn::Surface, DVec3::ZERO, 0.0);
        (hit.instance, hit.primitive, hit.barycentrics) =
            (instance, primitive, Some(take(&mut numbers)?.into()));
        Ok(self.scene.texture_coordinates(&hit).iter().flat_map(|at| at.to_array()).collect())
    }

    /// Batches that draw a model as it is now, in full detail.
    pub fn geometry(&self, model: u32) -> Result<JsValue> {
        let id = ModelId(model);
        let (model, world_from_model) =
            (self.model(id)?, self.scene.transform(id).unwrap_or_default());
        let view = any_view()?;
        heap::require_room(model.triangle_count() * TILE_BYTES_PER_TRIANGLE)?;
        let tiles = heap::attempt(|| TileSet::new().update(&self.scene, id, &view).added);
        Ok(results::list(tiles, |tile| {
            let local_id = |item_id: &u32| {
                model.local_id(ItemIndex(item_id - 1)).expect("the tile is of this model").0
            };
            results::new_batch(
                kind_name(tile.kind()),
                &DMat4::from(world_from_model * DAffine3::from_translation(tile.origin()))
                    .to_cols_array(),
                tile.positions().as_flattened(),
                &tile.item_ids().iter().map(local_id).collect::<Vec<_>>(),
                &tile.material().color(),
                tile.colors().unwrap_or_default().as_flattened(),
                tile.material().is_two_sided(),
            )
        }))
    }

    /// Likewise a batch for each instance.
    pub fn instance_geometry(&self, model: u32) -> Result<JsValue> {
        let id = ModelId(model);
        let meshes = self.model(id)?.instances().iter().map(|instance| instance.mesh().len());
        // Each is copied out before the next is put together.
        heap::require_room(meshes.max().unwrap_or(0) as u64 * TILE_BYTES_PER_TRIANGLE)?;
        let (world_from_model, view) = (self.scene.transform(id).unwrap_or_default(), any_view()?);
        let drawn = self.scene.drawn(id, &view).filter(|drawn| !drawn.instance.mesh().is_empty());
        Ok(results::list(drawn, |drawn| heap::attempt(|| instance_batch(&drawn, world_from_model))))
    }
}
