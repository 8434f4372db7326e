//! Tilesets in memory.

use std::collections::HashMap;
use std::f64::consts::FRAC_PI_2;
use std::io::ErrorKind;
use std::sync::Mutex;

use pick_core::{Camera, View};
use pick_scene::Limits;
use serde_json::{Value, json};

use super::file::File;
use crate::{GltfError, Tileset, TilesetOptions, read_tileset};

/// Files in memory. Any other `.glb` is the unit square.
#[derive(Default)]
pub(super) struct Folder {
    pub(super) files: HashMap<String, Vec<u8>>,
    pub(super) asked: Mutex<Vec<String>>,
    pub(super) options: TilesetOptions,
    pub(super) limits: Limits,
}

pub(super) fn tileset(root: Value) -> Vec<u8> {
    json!({"asset": {"version": "1.1"}, "root": root}).to_string().into()
}

pub(super) fn leaf(uri: &str) -> Value {
    json!({"content": {"uri": uri}, "geometricError": 0})
}

pub(super) fn shift([x, y, z]: [f64; 3]) -> Value {
    json!([1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, z, 1])
}

impl Folder {
    pub(super) fn with(mut self, path: &str, bytes: Vec<u8>) -> Self {
        self.files.insert(path.into(), bytes);
        self
    }

    pub(super) fn read(&self, bytes: &[u8]) -> Result<Tileset, GltfError> {
        let resolver = |path: &str| {
            self.asked.lock().unwrap().push(path.into());
            let square = || path.ends_with(".glb").then(|| File::square().glb());
            self.files.get(path).cloned().or_else(square).ok_or(ErrorKind::NotFound.into())
        };
        read_tileset(bytes, &resolver, &self.options, &self.limits)
    }

    pub(super) fn names(&self, root: &Value) -> Vec<String> {
        let models = self.read(&tileset(root.clone())).unwrap().models;
        models.iter().map(|model| model.content().unwrap().to_owned()).collect()
    }

    pub(super) fn looking_down_from(self, eye: [f64; 3]) -> Self {
        Self { options: TilesetOptions::default().with_view(down_from(eye), 16.0), ..self }
    }
}

/// Looks down the Z axis; at a distance of 500 a pixel is one unit.
pub(super) fn down_from([x, y, z]: [f64; 3]) -> View {
    let camera = Camera::perspective([x, y, z], [x, y, z - 1.0], [0.0, 1.0, 0.0], FRAC_PI_2);
    View::new(camera.with_depth_range(0.1, 1e6), [1000.0; 2]).unwrap()
}
