//! What every query has: a filter and an engine.

use std::mem::take;

use snappick::{Engine, Error, Filter, GpuError, ModelId, Picker, Query, Scene};
use wasm_bindgen::prelude::*;

use crate::gpu::Gpu;
use crate::{Result, numbers};

/// The filter and engine of one query. A query without one asks the CPU about everything.
#[wasm_bindgen]
#[derive(Default)]
pub struct Ask {
    pub(crate) filter: Filter,
    picker: Option<Picker>,
}

/// Adds to one of the filter's two lists for a kind of id.
macro_rules! list {
    ($ask:ident, $is_included:ident, $include:ident, $exclude:ident, $ids:expr) => {{
        let filter = take(&mut $ask.filter);
        $ask.filter = if $is_included { filter.$include($ids) } else { filter.$exclude($ids) };
    }};
}

#[wasm_bindgen]
impl Ask {
    /// Asks the CPU about everything.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Asks the engine that a picker chooses, or with `insists` its GPU.
    pub fn use_gpu(&mut self, gpu: &Gpu, insists: bool) -> Result<()> {
        self.picker = Some(if insists { gpu.0.with_engine(Engine::Gpu)? } else { gpu.0.clone() });
        Ok(())
    }

    /// Whether back faces and glass answer.
    pub fn faces(&mut self, two_sided: bool, through_glass: bool) {
        self.filter =
            take(&mut self.filter).with_two_sided(two_sided).with_through_glass(through_glass);
    }

    /// Includes or excludes items, given as pairs of a model and a local id.
    pub fn items(&mut self, include: bool, pairs: &[f64]) {
        let items = pairs.as_chunks().0.iter().filter_map(|&pair| numbers::target(pair).item());
        list!(self, include, include_items, exclude_items, items);
    }

    /// Includes or excludes models.
    pub fn models(&mut self, include: bool, ids: &[u32]) {
        list!(self, include, include_models, exclude_models, ids.iter().copied().map(ModelId));
    }

    /// Includes or excludes categories.
    pub fn categories(&mut self, include: bool, names: Vec<String>) {
        list!(self, include, include_categories, exclude_categories, names);
    }

    /// Includes or excludes storeys.
    pub fn storeys(&mut self, include: bool, names: Vec<String>) {
        list!(self, include, include_storeys, exclude_storeys, names);
    }

    /// Includes or excludes objects.
    pub fn objects(&mut self, include: bool, ids: &[f64]) {
        let objects = ids.iter().map(|&id| snappick::ObjectId(id as u64));
        list!(self, include, include_objects, exclude_objects, objects);
    }
}

/// Runs the query that `query` makes of the filter. The result is the answer itself if that is
/// there at once, as it is on the CPU, and otherwise a promise.
pub(crate) fn run<Q: Query + 'static>(
    scene: &Scene,
    view: &[f64],
    ask: Option<Ask>,
    query: impl FnOnce(Filter) -> Q,
    to_js: fn(&Scene, Q::Answer) -> JsValue,
) -> Result<JsValue> {
    let Ask { filter, picker } = ask.unwrap_or_default();
    let (view, picker) = (numbers::view(view)?, picker.unwrap_or(Picker::cpu()));
    let mut ticket = picker.request(scene, &view, &query(filter)).map_err(explain)?;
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
