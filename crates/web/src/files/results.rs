//! What is said of files and models, as plain JavaScript objects.

use snappick::{ModelId, Warning, WarningKind};
use wasm_bindgen::prelude::*;

pub(super) use crate::results::{list, record, target, vec3};

#[wasm_bindgen(raw_module = "../results.js")]
extern "C" {
    #[wasm_bindgen(js_name = warning)]
    fn new_warning(kind: &str, message: &str, local_id: Option<u32>) -> JsValue;

    #[wasm_bindgen(js_name = model)]
    pub(super) fn new_model(
        model: u32,
        item_count: usize,
        triangle_count: f64,
        content: Option<&str>,
    ) -> JsValue;

    #[wasm_bindgen(js_name = batch)]
    pub(super) fn new_batch(
        kind: &str,
        transform: &[f64],
        positions: &[f32],
        local_ids: &[u32],
        color: &[u8],
        colors: &[u8],
        two_sided: bool,
    ) -> JsValue;

    #[wasm_bindgen(js_name = instanceBatch)]
    pub(super) fn new_instance_batch(batch: JsValue, instance: u32, feature_ids: &[f64])
    -> JsValue;
}

pub(super) fn model_ids(models: &[ModelId]) -> JsValue {
    list(models, |model| model.0.into())
}

pub(super) fn warnings(warnings: &[Warning]) -> JsValue {
    list(warnings, |warning| {
        let kind = match warning.kind {
            WarningKind::BrokenGeometry => "brokenGeometry",
            WarningKind::MissingData => "missingData",
            _ => "unsupported",
        };
        new_warning(kind, &warning.message, warning.item.map(|item| item.0))
    })
}
