//! The facade for JavaScript. Empty on any other target than wasm32.
//!
//! This is not the npm package's API. The TypeScript in `js/` is: it checks the types of what
//! callers give, and hands over flat numbers. Answers go back through the constructors in
//! `js/results.ts`, since setting properties from here costs more than a pick.
#![cfg(target_arch = "wasm32")]

mod ask;
mod edge_cache;
mod edit;
#[cfg(feature = "full")]
mod files;
mod filter;
#[cfg(feature = "full")]
mod gpu;
mod heap;
mod inputs;
mod inspect;
mod measure;
mod mesh;
mod numbers;
mod query;
mod results;
mod snap_request;
mod world;

use wasm_bindgen::prelude::*;

pub use crate::world::World;

type Result<T> = std::result::Result<T, JsError>;

#[wasm_bindgen(start)]
fn start() {
    heap::start();
    // Without this a panic would reach the caller as `unreachable`.
    std::panic::set_hook(Box::new(|panic| results::record_panic(&panic.to_string())));
    // wasm-bindgen's table of values must not be made within an attempt, which could take it back.
    drop(js_sys::Object::new());
}

#[cfg(feature = "check-send")]
const _: () = {
    const fn is_send_and_sync<T: Send + Sync>() {}
    is_send_and_sync::<snappick::Picker>();
    is_send_and_sync::<snappick::Ticket<Option<snappick::Hit>>>();
};
