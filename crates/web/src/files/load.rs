//! Files from bytes.

use std::io;
use std::sync::Mutex;

use js_sys::{Map, Uint8Array};
use snappick::gltf::{Resolver, TilesetOptions};
use snappick::{Limits, Loaded, Loader, LocalId, ModelId};
use wasm_bindgen::prelude::*;

use super::results;
use crate::{Result, World, heap, numbers};

/// In the order of `LIMITS` in `js/load.ts`. NaN keeps the default.
pub(super) fn limits(numbers: &[f64]) -> Limits {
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

/// The files that `js/load.ts` has fetched, by URI: their bytes, or why they have none.
struct Fetched<'a> {
    files: &'a Map,
    /// Those that were asked for and are not among them.
    lacking: Mutex<Vec<String>>,
}

impl Resolver for Fetched<'_> {
    fn read(&self, uri: &str) -> io::Result<Vec<u8>> {
        let file = self.files.get(&uri.into());
        if file.is_undefined() {
            self.lacking.lock().expect("a panic stops the module").push(uri.to_owned());
        }
        bytes_of(file).map_err(io::Error::other)
    }

    fn takes_uris(&self) -> bool {
        true
    }
}

/// Of an array, or else the text that says why there is none.
pub(super) fn bytes_of(file: JsValue) -> std::result::Result<Vec<u8>, String> {
    file.dyn_into::<Uint8Array>()
        .map(|bytes| bytes.to_vec())
        .map_err(|cause| cause.as_string().unwrap_or_default())
}

/// How to load.
#[wasm_bindgen]
pub struct Loading(Loader);

#[wasm_bindgen]
impl Loading {
    /// An empty `tiles_view` loads the finest tiles.
    #[wasm_bindgen(constructor)]
    pub fn new(limit_values: &[f64], tiles_view: &[f64], max_error_px: f64) -> Result<Self> {
        let mut tiles = TilesetOptions::default();
        if !tiles_view.is_empty() {
            tiles = tiles.with_view(numbers::view(tiles_view)?, max_error_px);
        }
        Ok(Self(Loader::new().with_limits(limits(limit_values)).with_tileset_options(tiles)))
    }

    /// Names the file's parent, or says that it has none.
    pub fn parent(&mut self, parent: Option<u32>, deleted: &[u32]) {
        let loader = self.0.clone();
        self.0 = match parent {
            Some(parent) => {
                loader.with_parent(ModelId(parent), deleted.iter().copied().map(LocalId))
            }
            None => loader.without_parent(),
        };
    }
}

#[wasm_bindgen]
impl World {
    /// Only those of `files` that are referred to are copied in.
    pub fn load(&mut self, bytes: &Uint8Array, files: &Map, loading: &Loading) -> Result<JsValue> {
        let absent = |_| {
            io::Error::other("it is not in `files`; add its bytes under that path, or give `fetch`")
        };
        let resolver = |path: &str| bytes_of(files.get(&path.into())).map_err(absent);
        heap::attempt(|| {
            Ok(loaded(&loading.0.add_bytes_with(&mut self.scene, &bytes.to_vec(), &resolver)?))
        })
    }

    /// Likewise with files by URI. While some are still to be fetched, it gives their list and adds nothing.
    pub fn load_fetched(
        &mut self,
        bytes: &Uint8Array,
        files: &Map,
        loading: &Loading,
    ) -> Result<JsValue> {
        let (draft, fetched) = (self.scene.clone(), Fetched { files, lacking: Mutex::default() });
        let (scene, outcome) = self.attempt_with(draft, |draft| {
            loading.0.add_bytes_with(draft, &bytes.to_vec(), &fetched)
        });
        let lacking = fetched.lacking.into_inner()?;
        if !lacking.is_empty() {
            return Ok(results::list(lacking, JsValue::from));
        }
        self.scene = scene;
        Ok(loaded(&outcome?))
    }
}

fn loaded(Loaded { models, warnings, .. }: &Loaded) -> JsValue {
    results::record([
        ("models", results::model_ids(models)),
        ("warnings", results::warnings(warnings)),
    ])
}
