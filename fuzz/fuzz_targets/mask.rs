//! The image of an alpha mask. No image keeps its surface from loading, unless it passes a limit.
#![no_main]

use snappick::gltf::{GltfError, read};
use snappick_fuzz::{ask_about, limits};

const TRIANGLE: &[u8] = br#"{
    "asset": {"version": "2.0"},
    "scenes": [{"nodes": [0]}],
    "nodes": [{"mesh": 0}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}]}],
    "materials": [{"alphaMode": "MASK", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
    "textures": [{"source": 0}],
    "images": [{"uri": "image"}],
    "accessors": [
        {"bufferView": 0, "componentType": 5121, "type": "VEC3", "count": 3},
        {"bufferView": 0, "componentType": 5121, "type": "VEC2", "count": 3}
    ],
    "bufferViews": [{"buffer": 0, "byteLength": 9}],
    "buffers": [{"uri": "data:;base64,AAAAAQAAAAEA", "byteLength": 9}]
}"#;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    match read(TRIANGLE, &|_: &str| Ok(bytes.to_vec()), &limits()) {
        Ok(model) => ask_about([model]),
        Err(error) => assert!(matches!(error, GltfError::Limit(_)), "{error}"),
    }
});
