//! Just enough of a glTF writer. A scene that is read from a file has all that its reader adds.

use serde_json::{Value, json};
use snappick::glam::DVec3;

use super::parts::Part;

const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;

/// One placement of a mesh.
#[derive(Clone, Copy)]
pub(super) struct Node {
    pub(super) mesh: usize,
    pub(super) translation: DVec3,
    pub(super) scale: DVec3,
}

impl Node {
    pub(super) fn at(mesh: usize, translation: impl Into<DVec3>) -> Self {
        Self { mesh, translation: translation.into(), scale: DVec3::ONE }
    }
}

pub(super) struct File {
    pub(super) meshes: Vec<Part>,
    pub(super) nodes: Vec<Node>,
    pub(super) two_sided: bool,
}

impl File {
    /// Each mesh once, where it is.
    pub(super) fn of(meshes: impl Into<Vec<Part>>) -> Self {
        let meshes = meshes.into();
        let nodes = (0..meshes.len()).map(|mesh| Node::at(mesh, DVec3::ZERO)).collect();
        Self { meshes, nodes, two_sided: false }
    }

    pub(super) fn to_glb(&self) -> Vec<u8> {
        let mut buffer = Buffer::default();
        let meshes: Vec<Value> = self.meshes.iter().map(|part| buffer.add_mesh(part)).collect();
        let node = |&Node { mesh, translation, scale }: &Node| {
            let [translation, scale] = [translation, scale].map(|vector| vector.to_array());
            json!({ "mesh": mesh, "translation": translation, "scale": scale })
        };
        let document = json!({
            "asset": { "version": "2.0" },
            "scenes": [{ "nodes": (0..self.nodes.len()).collect::<Value>() }],
            "nodes": self.nodes.iter().map(node).collect::<Value>(),
            "meshes": meshes,
            "materials": [{ "doubleSided": self.two_sided }],
            "accessors": buffer.accessors,
            "bufferViews": buffer.views,
            "buffers": [{ "byteLength": buffer.bytes.len() }],
        });
        let mut text = document.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let word = |value: usize| (value as u32).to_le_bytes();
        let header = [*b"glTF", word(2), word(28 + text.len() + buffer.bytes.len())];
        let text_header = [word(text.len()), *b"JSON"].concat();
        let buffer_header = [word(buffer.bytes.len()), *b"BIN\0"].concat();
        [header.concat(), text_header, text, buffer_header, buffer.bytes].concat()
    }
}

#[derive(Default)]
struct Buffer {
    bytes: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
}

impl Buffer {
    fn add_mesh(&mut self, Part { positions, triangles }: &Part) -> Value {
        let coordinates = positions.iter().flat_map(|position| position.as_vec3().to_array());
        let position = self.add(coordinates.map(f32::to_bits), FLOAT, "VEC3", positions.len());
        let indices = triangles.iter().flatten().copied();
        let indices = self.add(indices, UNSIGNED_INT, "SCALAR", 3 * triangles.len());
        json!({ "primitives": [{ "attributes": { "POSITION": position }, "indices": indices, "material": 0 }] })
    }

    /// The index of the new accessor, which is that of its view too.
    fn add(
        &mut self,
        words: impl Iterator<Item = u32>,
        component: u32,
        shape: &str,
        count: usize,
    ) -> usize {
        let (index, start) = (self.views.len(), self.bytes.len());
        self.bytes.extend(words.flat_map(u32::to_le_bytes));
        let length = self.bytes.len() - start;
        self.views.push(json!({ "buffer": 0, "byteOffset": start, "byteLength": length }));
        self.accessors.push(
            json!({ "bufferView": index, "componentType": component, "type": shape, "count": count }),
        );
        index
    }
}
