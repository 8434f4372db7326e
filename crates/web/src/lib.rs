//! The facade for JavaScript. Empty on any other target than wasm32.
//!
//! This is not the npm package's API. The TypeScript in `js/` is: it checks the types of what
//! callers give, and hands over flat numbers. Answers go back through the constructors in
//! `js/results.ts`, since setting properties from here costs more than a pick.
#![cfg(target_arch = "wasm32")]

mod ask;
mod edge_cache;
mod edit;
mod gpu;
mod inspect;
mod load;
mod measure;
mod mesh;
mod numbers;
mod query;
mod results;
mod stream;

use wasm_bindgen::prelude::*;

type Result<T> = std::result::Result<T, JsError>;

/// A scene.
#[wasm_bindgen]
#[derive(Clone, Default)]
pub struct World {
    scene: snappick::Scene,
}

#[wasm_bindgen]
impl World {
    /// An empty scene.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// A copy that shares its geometry.
    pub fn snapshot(&self) -> Self {
        self.clone()
    }
}

/// Without this a panic would reach the caller as `unreachable`.
#[wasm_bindgen(start)]
fn start() {
    std::panic::set_hook(Box::new(|panic| results::record_panic(&panic.to_string())));
}

#[cfg(feature = "check-send")]
const _: () = {
    const fn is_send_and_sync<T: Send + Sync>() {}
    is_send_and_sync::<snappick::Picker>();
    is_send_and_sync::<snappick::Ticket<Option<snappick::Hit>>>();
};
