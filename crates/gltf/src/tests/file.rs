//! Writes small glTF files.

use base64::prelude::{BASE64_STANDARD, Engine as _};
use pick_scene::{Limits, Model};
use serde_json::{Value, json};

use crate::{GltfError, NoResolver};

pub(crate) const SQUARE: [[f32; 3]; 4] =
    [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0], [0.0, 1.0, 0.0]];
pub(crate) const SQUARE_INDICES: [u8; 6] = [0, 1, 2, 0, 2, 3];

#[derive(Clone, Debug)]
pub(crate) struct File {
    pub(crate) json: Value,
    pub(crate) binary: Vec<u8>,
}

impl File {
    /// One node with one unit square. Accessor 0 has its positions and accessor 1 its indices.
    pub(crate) fn square() -> Self {
        let json = json!({
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": [0]}],
            "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
            "accessors": [],
            "bufferViews": [],
        });
        let mut file = Self { json, binary: Vec::new() };
        file.floats(&SQUARE);
        file.bytes(&SQUARE_INDICES);
        file
    }

    pub(crate) fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    pub(crate) fn push(&mut self, list: &str, value: Value) -> usize {
        let list = self.json[list].as_array_mut().unwrap();
        list.push(value);
        list.len() - 1
    }

    pub(crate) fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.binary.len(), "byteLength": bytes.len()});
        self.binary.extend(bytes);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }

    pub(crate) fn accessor(
        &mut self,
        bytes: &[u8],
        component: u32,
        shape: &str,
        count: usize,
    ) -> usize {
        let view = self.view(bytes);
        let accessor =
            json!({"bufferView": view, "componentType": component, "type": shape, "count": count});
        self.push("accessors", accessor)
    }

    pub(crate) fn floats<const N: usize>(&mut self, values: &[[f32; N]]) -> usize {
        let shape = match N {
            1 => "SCALAR",
            2 => "VEC2",
            3 => "VEC3",
            4 => "VEC4",
            _ => "MAT4",
        };
        self.accessor(&float_bytes(values.as_flattened()), 5126, shape, values.len())
    }

    pub(crate) fn bytes(&mut self, values: &[u8]) -> usize {
        self.accessor(values, 5121, "SCALAR", values.len())
    }

    pub(crate) fn with_buffer_uri(&self, uri: Option<&str>) -> Vec<u8> {
        let mut json = self.json.clone();
        json["buffers"] = json!([{"byteLength": self.binary.len()}, {"byteLength": 1 << 20}]);
        if let Some(uri) = uri {
            json["buffers"][0]["uri"] = uri.into();
        }
        serde_json::to_vec(&json).unwrap()
    }

    pub(crate) fn gltf(&self) -> Vec<u8> {
        self.with_buffer_uri(Some(&data_uri(&self.binary)))
    }

    pub(crate) fn glb(&self) -> Vec<u8> {
        let mut json = self.with_buffer_uri(None);
        json.resize(json.len().next_multiple_of(4), b' ');
        let chunks = [
            &words(&[json.len()]),
            &b"JSON"[..],
            &json,
            &words(&[self.binary.len()]),
            b"BIN\0",
            &self.binary,
        ];
        container(b"glTF", 2, &chunks.concat())
    }

    pub(crate) fn b3dm(&self, table_json: &str, table_binary: &[u8]) -> Vec<u8> {
        let batch_table = br#"{"id":[1,2]}"#;
        let lengths = words(&[table_json.len(), table_binary.len(), batch_table.len(), 0]);
        let body = [&lengths, table_json.as_bytes(), table_binary, batch_table, &self.glb()];
        container(b"b3dm", 1, &body.concat())
    }

    pub(crate) fn read(&self, limits: &Limits) -> Result<Model, GltfError> {
        crate::read(&self.glb(), &NoResolver, limits)
    }

    #[track_caller]
    pub(crate) fn model(&self) -> Model {
        self.read(&Limits::default()).unwrap()
    }
}

pub(crate) fn float_bytes(values: &[f32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

pub(crate) fn words(values: &[usize]) -> Vec<u8> {
    values.iter().flat_map(|&value| (value as u32).to_le_bytes()).collect()
}

pub(crate) fn container(magic: &[u8; 4], version: usize, body: &[u8]) -> Vec<u8> {
    [magic, &words(&[version, 12 + body.len()])[..], body].concat()
}

pub(crate) fn data_uri(bytes: &[u8]) -> String {
    format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(bytes))
}

/// The corners of the square's two triangles, each passed through `place`.
pub(crate) fn square_corners(place: impl Fn([f64; 3]) -> [f64; 3]) -> Vec<[f64; 3]> {
    SQUARE_INDICES.iter().map(|&i| place(SQUARE[usize::from(i)].map(f64::from))).collect()
}
