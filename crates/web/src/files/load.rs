//! Files from bytes.

use std::io;
use std::sync::Mutex;

use snappick::gltf::{Resolver, TilesetOptions};
use snappick::{Limits, Loaded, Loader, LocalId, ModelId};
use wasm_bindgen::prelude::*;

use super::results;
use crate::{Result, World, heap, inputs, numbers};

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

/// The files that `js/load.ts` has fetched, by URI.
#[derive(Default)]
struct Fetched {
    /// Those that were asked for and are not among them.
    lacking: Mutex<Vec<String>>,
}

impl Resolver for Fetched {
    fn read(&self, uri: &str) -> io::Result<Vec<u8>> {
        let file = inputs::file(uri);
        if file.as_ref().is_err_and(String::is_empty) {
            self.lacking.lock().expect("a panic stops the module").push(uri.to_owned());
        }
        file.map_err(io::Error::other)
    }

    fn takes_uris(&self) -> bool {
        true
    }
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
    /// Adds the file that is lent. Of the others, only those that it refers to are copied in.
    pub fn load(&mut self, loading: &Loading) -> Result<JsValue> {
        let absent = |_| {
            io::Error::other("it is not in `files`; add its bytes under that path, or give `fetch`")
        };
        let resolver = |path: &str| inputs::file(path).map_err(absent);
        heap::attempt(|| {
            Ok(loaded(&loading.0.add_bytes_with(
                &mut self.scene,
                &inputs::top_file(),
                &resolver,
            )?))
        })
    }

    /// Likewise with files by URI. While some are still to be fetched, it gives their list and adds nothing.
    pub fn load_fetched(&mut self, loading: &Loading) -> Result<JsValue> {
        let (draft, fetched) = (self.scene.clone(), Fetched::default());
        let (scene, outcome) = self.attempt_with(draft, |draft| {
            loading.0.add_bytes_with(draft, &inputs::top_file(), &fetched)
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
