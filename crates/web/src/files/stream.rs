//! A tileset that follows a view.

use snappick::gltf::TileStream;
use wasm_bindgen::prelude::*;

use super::load::{bytes_of, limits};
use super::results;
use crate::{Result, World, heap, numbers};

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

    /// A file's bytes, or the text that says why it has none.
    pub fn supply(&mut self, uri: &str, file: JsValue) {
        self.0.supply(uri, bytes_of(file));
    }

    /// The fields of a `TileUpdate` in `js/types.ts`. If it traps, the stream must never be used or freed again.
    pub fn update(&mut self, world: &mut World, view: &[f64]) -> Result<JsValue> {
        let view = numbers::view(view)?;
        let update = heap::attempt(|| self.0.update(&mut world.scene, &view))?;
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
