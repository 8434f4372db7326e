//! The files that the tests open.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::json;
use snappick::glam::{Affine3A, Vec3};
use snappick_testkit::scenes::{cuboid, prism};
use snappick_testkit::solids::{column, moved, shifted, upright};

pub(super) const PIN_DIAMETER_MM: f64 = 11.33;
/// It would be a formula in a spreadsheet, and take two cells.
pub(super) const PLATE: &str = "=1+1\tplate";

/// glTF's modes of primitives.
#[derive(Clone, Copy)]
pub(super) enum Mode {
    Points = 0,
    Triangles = 4,
}

/// Writes a glTF with a node for each name, and its buffer beside it.
pub(super) fn write_gltf(
    path: PathBuf,
    mode: Mode,
    nodes: &[(&str, Vec<Vec3>)],
) -> Result<PathBuf> {
    let (mut buffer, binary) = (Vec::new(), path.with_extension("bin"));
    let [mut named, mut meshes, mut accessors] = [(); 3].map(|()| Vec::new());
    for (index, (name, vertices)) in nodes.iter().enumerate() {
        named.push(json!({ "name": name, "mesh": index }));
        meshes.push(
            json!({ "primitives": [{ "attributes": { "POSITION": index }, "mode": mode as u8 }] }),
        );
        accessors.push(json!({
            "bufferView": 0, "byteOffset": buffer.len(), "componentType": 5126, "type": "VEC3",
            "count": vertices.len(),
        }));
        buffer.extend(vertices.iter().flat_map(Vec3::to_array).flat_map(f32::to_le_bytes));
    }
    let gltf = json!({
        "asset": { "version": "2.0" }, "nodes": named, "meshes": meshes, "accessors": accessors,
        "bufferViews": [{ "buffer": 0, "byteLength": buffer.len() }],
        "buffers": [{ "uri": binary.file_name().and_then(|name| name.to_str()), "byteLength": buffer.len() }],
    });
    std::fs::write(binary, buffer)?;
    std::fs::write(&path, gltf.to_string())?;
    Ok(path)
}

/// A machined part as bare triangles, with Y up. Its sizes here are millimetres.
pub(super) fn bracket(folder: &Path, units_per_mm: f32) -> Result<PathBuf> {
    let rise = 40.0 * 30_f32.to_radians().tan();
    let pin = upright(&column(24, PIN_DIAMETER_MM as f32 / 2.0, [0.0, 20.0]));
    let solids = [
        (PLATE, cuboid([0.0; 3], [120.0, 10.0, 80.0])),
        ("Back", cuboid([0.0, 10.0, 0.0], [120.0, 60.0, 5.0])),
        ("Wedge", prism(&[[40.0, 10.0], [80.0, 10.0], [80.0, 10.0 + rise]], [10.0, 30.0])),
        ("Block", cuboid([105.0, 10.0, 10.0], [115.0, 35.0, 30.0])),
        ("Left pin", shifted(&pin, [20.0, 10.0, 60.0])),
        ("Right pin", shifted(&pin, [100.0, 10.0, 60.0])),
    ];
    let scale = Affine3A::from_scale(Vec3::splat(units_per_mm));
    let nodes = solids.map(|(name, solid)| (name, moved(&solid, &scale).into_flattened()));
    write_gltf(folder.join("bracket.gltf"), Mode::Triangles, &nodes)
}
