//! A tileset that follows a view.

use snappick::gltf::TileStream;
use wasm_bindgen::prelude::*;

use super::load::limits;
use super::results;
use crate::{Result, World, heap, inputs, numbers};

/// A tileset that is kept open.
#[wasm_bindgen]
pub struct Stream(TileStream);

#[wasm_bindgen]
impl Stream {
    /// Without `budget_bytes` it has the default.
    #[wasm_bindgen(constructor)]
    pub fn new(
        uri: &str,
        limit_values: &[f64],
        max_error_px: f64,
        budget_bytes: Option<f64>,
    ) -> Self {
        let stream =
            TileStream::new(uri).with_limits(limits(limit_values)).with_max_error_px(max_error_px);
        Self(match budget_bytes {
            Some(bytes) => stream.with_budget_bytes(bytes as u64),
            None => stream,
        })
    }

    /// Takes a file that is lent.
    pub fn supply(&mut self, uri: &str) {
        self.0.supply(uri, heap::attempt(|| inputs::file(uri)));
    }

    /// The fields of a `TileUpdate` in `js/types.ts`. If it traps, the stream must never be used or freed again.
    pub fn update(&mut self, world: &mut World, view: &[f64]) -> Result<JsValue> {
        let view = numbers::view(view)?;
        // On a draft, so that a trap leaves none of its tiles in the scene unannounced.
        let (scene, update) =
            world.attempt_with(world.scene.clone(), |draft| self.0.update(draft, &view));
        world.scene = scene;
        let update = update?;
        Ok(results::record([
            ("wanted", results::list(update.wanted, |request| request.uri.into())),
            ("added", results::model_ids(&update.added)),
            ("removed", results::model_ids(&update.removed)),
            ("warnings", results::warnings(&update.warnings)),
            ("overBudget", update.is_over_budget.into()),
            ("bytes", (self.0.byte_len() as f64).into()),
        ]))
    }

    /// Takes its models out of the scene.
    pub fn close(self, world: &mut World) {
        self.0.close(&mut world.scene);
    }
}
