//! A picker that has a WebGPU adapter.

use snappick::{
    Drill, Engine, Error, GpuError, Pick, PickBatch, PickRadius, Picker, Query, Scene, Select,
    Snap, View,
};
use wasm_bindgen::prelude::*;

use crate::Result;
use crate::ask::Route;

/// A picker on the engine `auto` or `gpu`.
#[wasm_bindgen]
pub struct Gpu(Picker);

#[wasm_bindgen]
impl Gpu {
    /// `gpu` opens a device now, and `auto` for the first query that needs one.
    pub async fn open(engine: String) -> Result<Gpu> {
        Ok(Self(Picker::new(engine.parse()?).await?))
    }

    /// Whether it has an adapter that it has not given up.
    #[wasm_bindgen(getter)]
    pub fn usable(&self) -> bool {
        self.0.engine() == Engine::Gpu && self.0.gpu_failure().is_none()
    }

    /// To the engine that the picker chooses, or with `insists` to its GPU.
    pub fn route(&self, insists: bool) -> Result<Route> {
        Ok(Route(if insists { self.0.with_engine(Engine::Gpu)? } else { self.0.clone() }))
    }

    /// Whether the largest queries of a kind go to the GPU.
    pub fn takes(&self, query: &str) -> bool {
        /// More than any batch needs in order to count as large.
        const MANY: usize = 1 << 12;
        let (picker, at) = (&self.0, [0.0; 2]);
        let engine = match query {
            "pick" => picker.engine_for(&Pick::at(at)),
            "pickMany" => picker.engine_for(&PickBatch::at(std::iter::repeat_n(at, MANY))),
            "pickRadius" => picker.engine_for(&PickRadius::at(at, 1.0)),
            "snap" => picker.engine_for(&Snap::at(at)),
            "select" => picker.engine_for(&Select::marquee(at, at)),
            _ => picker.engine_for(&Drill::at(at)),
        };
        engine == Engine::Gpu
    }
}

/// The answer itself if that is there at once, and otherwise a promise.
pub(crate) fn request<Q: Query + 'static>(
    picker: &Picker,
    scene: &Scene,
    view: &View,
    query: &Q,
    to_js: impl FnOnce(&Scene, Q::Answer) -> JsValue + 'static,
) -> Result<JsValue> {
    let mut ticket = picker.request(scene, view, query).map_err(explain)?;
    if let Some(answer) = ticket.try_take() {
        return Ok(to_js(scene, answer.map_err(explain)?));
    }
    // Names come from the scene as it is now, whatever is removed while the pass is in flight.
    let scene = scene.clone();
    let answer = async move { Ok(to_js(&scene, ticket.await.map_err(explain)?)) };
    Ok(wasm_bindgen_futures::future_to_promise(answer).into())
}

/// The facade's advice for a lost device is for Rust.
fn explain(error: Error) -> JsError {
    match error {
        Error::Gpu(GpuError::DeviceLost) => {
            JsError::new("the GPU device was lost; call `setEngine`, which keeps the scene")
        }
        error => error.into(),
    }
}
