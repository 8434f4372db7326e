//! Files from bytes.

use std::io;

use js_sys::{Map, Uint8Array};
use snappick::gltf::TilesetOptions;
use snappick::{Limits, Loader, WarningKind};
use wasm_bindgen::prelude::*;

use crate::{Result, World, numbers, results};

/// In the order of `LIMITS` in `js/load.ts`. NaN keeps the default.
fn limits(numbers: &[f64]) -> Limits {
    let mut limits = Limits::default();
    let fields = [
        &mut limits.inflated_bytes,
        &mut limits.triangles,
        &mut limits.instances,
        &mut limits.polygon_points,
        &mut limits.nesting,
        &mut limits.tiles,
    ];
    for (field, &value) in fields.into_iter().zip(numbers).filter(|(_, value)| !value.is_nan()) {
        *field = value as u64;
    }
    limits
}

#[wasm_bindgen]
impl World {
    /// Returns the ids of the models, and the warnings. Only those of `files` that are referred to
    /// are copied in. An empty `tiles_view` loads the finest tiles.
    pub fn load(
        &mut self,
        bytes: &[u8],
        files: &Map,
        limit_values: &[f64],
        tiles_view: &[f64],
        max_error_px: f64,
    ) -> Result<Vec<JsValue>> {
        let mut loader = Loader::new().with_limits(limits(limit_values));
        if !tiles_view.is_empty() {
            let tiles =
                TilesetOptions::default().with_view(numbers::view(tiles_view)?, max_error_px);
            loader = loader.with_tileset_options(tiles);
        }
        let resolver = |path: &str| match files.get(&path.into()).dyn_into::<Uint8Array>() {
            Ok(file) => Ok(file.to_vec()),
            Err(_) => Err(io::Error::other("it is not in `files`; add its bytes under that path")),
        };
        let loaded = loader.add_bytes_with(&mut self.scene, bytes, &resolver)?;
        let warnings = results::list(&loaded.warnings, |warning| {
            let kind = match warning.kind {
                WarningKind::BrokenGeometry => "brokenGeometry",
                WarningKind::MissingData => "missingData",
                _ => "unsupported",
            };
            results::new_warning(kind, &warning.message, warning.item.map(|item| item.0))
        });
        Ok(vec![results::list(&loaded.models, |model| model.0.into()), warnings])
    }
}
