//! The cache of traced edges.

use wasm_bindgen::prelude::*;

use crate::{World, heap};

#[wasm_bindgen]
impl World {
    /// Bounds its memory. More than the module can address is no bound.
    pub fn set_edge_cache_budget(&self, bytes: f64) {
        self.scene.set_edge_cache_budget(bytes as usize);
    }

    /// Traces every mesh, and returns the bytes that the cache then holds.
    pub fn warm_edge_cache(&self) -> f64 {
        heap::attempt(|| self.scene.warm_edge_cache());
        self.scene.edge_cache_bytes() as f64
    }
}
