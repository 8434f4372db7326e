use std::f64::consts::FRAC_1_SQRT_2;
use std::sync::Arc;

use glam::Mat4;
use pick_core::LocalId;
use pick_scene::{Limits, MeshKind, WarningKind};
use serde_json::json;

use super::file::{File, SQUARE, float_bytes, square_corners};
use super::{assert_near, corners};
use crate::{NoResolver, read};

const EARTH: f64 = 6_378_137.001;

#[test]
fn node_transforms_keep_every_digit_at_earth_radius() {
    let mut file = File::square();
    file.json["nodes"] = json!([
        {"children": [1], "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, EARTH, 0.25, 0, 1]},
        {
            "mesh": 0, "name": "Tür", "translation": [0, 0, 1e-4],
            "rotation": [0, 0, FRAC_1_SQRT_2, FRAC_1_SQRT_2], "scale": [2, -3, 1],
        },
    ]);
    let model = file.model();
    let wanted = square_corners(|[x, y, _]| [EARTH + 3.0 * y, 0.25 + 2.0 * x, 1e-4]);
    assert_near(&corners(&model), &wanted, 1e-9);
    let items: Vec<_> = model.items().map(|(id, info)| (id, info.name)).collect();
    assert_eq!(items, [(LocalId(1), Some("Tür"))]);
    assert_eq!(model.warnings(), []);
}

#[test]
fn the_default_scene_is_read_and_without_scenes_the_roots_are() {
    let ids = |file: &File| file.model().items().map(|(id, _)| id.0).collect::<Vec<_>>();
    let mut file = File::square();
    file.json["nodes"] = json!([
        {"mesh": 0}, {"mesh": 0, "children": [2]}, {"mesh": 0},
        {},
    ]);
    file.json["scenes"] = json!([{"nodes": [0]}, {"nodes": [1, 3]}]);
    assert_eq!(ids(&file), [0]);
    file.json["scene"] = json!(1.0);
    assert_eq!(ids(&file), [1, 2]);
    (file.json["scene"], file.json["scenes"]) = (json!(null), json!([]));
    assert_eq!(ids(&file), [0, 1, 2]);
    assert_eq!(file.model().triangle_count(), 6);
}

#[test]
fn every_mode_gives_its_elements() {
    let cases: [(u32, &[u8], MeshKind, &[usize]); 8] = [
        (0, &[3, 1], MeshKind::Points, &[3, 1]),
        (1, &[0, 1, 2, 3], MeshKind::Lines, &[0, 1, 2, 3]),
        (2, &[0, 1, 2], MeshKind::Lines, &[0, 1, 1, 2, 2, 0]),
        (3, &[0, 1, 2], MeshKind::Lines, &[0, 1, 1, 2]),
        (3, &[0, 1, 255, 2, 3], MeshKind::Lines, &[0, 1, 2, 3]),
        (4, &[0, 1, 2], MeshKind::Triangles, &[0, 1, 2]),
        (5, &[0, 1, 3, 2], MeshKind::Triangles, &[0, 1, 3, 1, 2, 3]),
        (6, &[0, 1, 2, 3], MeshKind::Triangles, &[1, 2, 0, 2, 3, 0]),
    ];
    for (mode, indices, kind, wanted) in cases {
        let mut file = File::square();
        file.primitive()["indices"] = file.bytes(indices).into();
        file.primitive()["mode"] = mode.into();
        let model = file.model();
        let wanted: Vec<_> = wanted.iter().map(|&i| SQUARE[i].map(f64::from)).collect();
        assert_eq!((model.instances()[0].mesh().kind(), corners(&model)), (kind, wanted));
        assert_eq!(model.warnings(), []);
    }
}

#[test]
fn interleaved_normalised_positions_are_scaled_and_clamped() {
    let mut file = File::square();
    let values: [i16; 12] = [99, 32767, 0, 0, 99, 0, -32768, 0, 99, 0, 0, 16384];
    let accessor = file.accessor(values.map(i16::to_le_bytes).as_flattened(), 5122, "VEC3", 3);
    file.json["accessors"][accessor]["normalized"] = true.into();
    file.json["accessors"][accessor]["byteOffset"] = 2.into();
    file.json["bufferViews"][accessor]["byteStride"] = 8.into();
    *file.primitive() = json!({"attributes": {"POSITION": accessor}});
    let wanted = [[1.0, 0.0, 0.0], [0.0, -1.0, 0.0], [0.0, 0.0, 16384.0 / 32767.0]];
    assert_near(&corners(&file.model()), &wanted, 1e-7);
}

/// Vertex 2 is replaced by (5, 6, 7).
pub(super) fn sparse_square() -> File {
    let mut file = File::square();
    let (indices, values) = (file.view(&[2, 0]), file.view(&float_bytes(&[5.0, 6.0, 7.0])));
    file.json["accessors"][0]["sparse"] = json!({
        "count": 1,
        "indices": {"bufferView": indices, "componentType": 5123},
        "values": {"bufferView": values},
    });
    file
}

#[test]
fn sparse_values_replace_data_or_zeros() {
    let mut file = sparse_square();
    let moved = |p| (p == [1.0, 1.0, 0.0]).then_some([5.0, 6.0, 7.0]);
    assert_eq!(corners(&file.model()), square_corners(|p| moved(p).unwrap_or(p)));
    file.json["accessors"][0]["bufferView"] = json!(null);
    assert_eq!(corners(&file.model()), square_corners(|p| moved(p).unwrap_or_default()));
}

pub(super) fn instanced_square() -> File {
    let mut file = File::square();
    let translation = file.floats(&[[0.0, 0.0, 1.0], [0.0, 0.0, 2.0]]);
    let rotation = file.accessor(&[0, 0, 0, 127, 0, 0, 127, 0], 5120, "VEC4", 2);
    file.json["accessors"][rotation]["normalized"] = true.into();
    let scale = file.floats(&[[1.0; 3], [2.0; 3]]);
    let attributes = json!({"TRANSLATION": translation, "ROTATION": rotation, "SCALE": scale});
    file.json["nodes"][0]["extensions"] =
        json!({"EXT_mesh_gpu_instancing": {"attributes": attributes}});
    file
}

#[test]
fn instances_and_nodes_share_one_mesh() {
    let mut file = instanced_square();
    file.json["nodes"][0]["translation"] = json!([10, 0, 0]);
    file.json["nodes"][0]["children"] = json!([file.push("nodes", json!({"mesh": 0}))]);
    let model = file.model();
    let wanted = [
        square_corners(|[x, y, _]| [10.0 + x, y, 1.0]),
        square_corners(|[x, y, _]| [10.0 - 2.0 * x, -2.0 * y, 2.0]),
        square_corners(|[x, y, _]| [10.0 + x, y, 0.0]),
    ];
    assert_eq!(corners(&model), wanted.concat());
    let instances = model.instances();
    assert!(instances.iter().all(|instance| Arc::ptr_eq(instance.mesh(), instances[0].mesh())));
    let ids: Vec<_> = instances.iter().map(|instance| instance.local_id().0).collect();
    assert_eq!(ids, [0, 0, 1]);
}

#[test]
fn primitives_merge_unless_sides_or_glass_differ() {
    let mut file = File::square();
    let colored = |mode, color| json!({"alphaMode": mode, "pbrMetallicRoughness": {"baseColorFactor": color}});
    file.json["materials"] = json!([
        colored("OPAQUE", [1.0, 0.0, 0.0, 0.2]),
        colored("BLEND", [0.0, 0.0, 1.0, 1.0]),
        colored("MASK", [0.0, 0.5, 0.0, 0.6]),
        {"doubleSided": true},
    ]);
    let primitives = [0, 1, 2, 3, 0]
        .map(|m| json!({"attributes": {"POSITION": 0}, "indices": 1, "material": m}));
    file.json["meshes"][0]["primitives"] = json!(primitives);
    let model = file.model();
    let parts: Vec<_> = (model.instances().iter())
        .map(|part| (part.mesh().len(), part.material().is_glass(), part.material().is_two_sided()))
        .collect();
    assert_eq!(parts, [(6, false, false), (2, true, false), (2, false, true)]);
    let merged = &model.instances()[0];
    let color = |triangle| merged.mesh().color_of(triangle).unwrap_or(merged.material().color());
    assert_eq!([1, 2, 4].map(color), [[255, 0, 0, 255], [0, 188, 0, 255], [255, 0, 0, 255]]);
}

#[test]
fn a_material_that_transmits_most_light_is_glass() {
    for (factor, is_glass) in [(1.0, true), (0.1, false)] {
        let mut file = File::square();
        let extensions = json!({"KHR_materials_transmission": {"transmissionFactor": factor}});
        file.json["materials"] = json!([{"extensions": extensions}]);
        file.primitive()["material"] = 0.into();
        assert_eq!(file.model().instances()[0].material().is_glass(), is_glass);
    }
}

pub(super) fn morphed_square() -> File {
    let mut file = File::square();
    let (lift, shift) = (file.floats(&[[0.0, 0.0, 1.0]; 4]), file.floats(&[[1.0, 0.0, 0.0]; 4]));
    file.primitive()["targets"] = json!([{"POSITION": lift}, {"POSITION": shift}]);
    file.json["meshes"][0]["weights"] = json!([0.5, 0.25]);
    file
}

#[test]
fn a_nodes_morph_weights_override_its_meshs_and_stay_exact_far_out() {
    let mut file = morphed_square();
    file.json["nodes"][0]["children"] =
        json!([file.push("nodes", json!({"mesh": 0, "weights": [0, EARTH]}))]);
    let wanted = [
        square_corners(|[x, y, _]| [x + 0.25, y, 0.5]),
        square_corners(|[x, y, _]| [x + EARTH, y, 0.0]),
    ];
    assert_near(&corners(&file.model()), &wanted.concat(), 1e-8);
}

/// Joint 0 moves by (EARTH, 0, 0) and joint 1 by (EARTH, 0, 10); their weights are 0.9 and 0.1.
pub(super) fn skinned_square() -> File {
    let mut file = File::square();
    let joints = file.accessor([[0, 1, 9, 0]; 4].as_flattened(), 5121, "VEC4", 4);
    let weights = file.floats(&[[0.9, 0.1, 0.0, 0.0]; 4]);
    let inverse_binds = [Mat4::IDENTITY, Mat4::from_translation([0.0, -2.0, 0.0].into())];
    let inverse_binds = file.floats(&inverse_binds.map(|matrix| matrix.to_cols_array()));
    file.primitive()["attributes"] =
        json!({"POSITION": 0, "JOINTS_0": joints, "WEIGHTS_0": weights});
    file.json["skins"] = json!([{"joints": [1, 2], "inverseBindMatrices": inverse_binds}]);
    file.json["nodes"] = json!([
        {"mesh": 0, "skin": 0, "translation": [50, 50, 50]},
        {"translation": [EARTH, 0, 0], "children": [2]},
        {"translation": [0, 2, 10]},
    ]);
    file
}

#[test]
fn a_skin_follows_its_joints_not_its_node_and_stays_exact_far_out() {
    let wanted = square_corners(|[x, y, _]| [EARTH + x, y, 1.0]);
    assert_near(&corners(&skinned_square().model()), &wanted, 1e-7);
}

#[test]
fn a_mirrored_skin_keeps_its_front() {
    let mut file = skinned_square();
    let root = file.push("nodes", json!({"children": [0, 1], "scale": [-1, 1, 1]}));
    file.json["scenes"][0]["nodes"] = json!([root]);
    let points: Vec<glam::DVec3> = corners(&file.model()).into_iter().map(Into::into).collect();
    assert!((points[1] - points[0]).cross(points[2] - points[0]).z > 0.99);
}

#[test]
fn a_centre_turns_the_file_z_up_and_moves_it() {
    let wanted = square_corners(|[x, y, _]| [EARTH + x, 2.0, 3.0 + y]);
    let load = |bytes: &[u8]| corners(&read(bytes, &NoResolver, &Limits::default()).unwrap());
    let mut file = File::square();
    assert_eq!(load(&file.b3dm(&json!({"RTC_CENTER": [EARTH, 2, 3]}).to_string(), &[])), wanted);
    let binary =
        file.b3dm(r#"{"RTC_CENTER":{"byteOffset":4}}"#, &float_bytes(&[9.0, 1.0, 2.0, 3.0]));
    assert_eq!(load(&binary), square_corners(|[x, y, _]| [1.0 + x, 2.0, 3.0 + y]));
    file.json["extensions"] = json!({"CESIUM_RTC": {"center": [EARTH, 2, 3]}});
    assert_eq!(load(&file.glb()), wanted);
    assert_eq!(load(&file.b3dm("", &[])), wanted);
    let with_both = file.b3dm(r#"{"RTC_CENTER": [0, 0, 10]}"#, &[]);
    assert_eq!(load(&with_both), square_corners(|[x, y, _]| [EARTH + x, 2.0, 13.0 + y]));
}

#[test]
fn appearance_extensions_pass_and_unknown_ones_are_named() {
    let mut file = File::square();
    file.json["extensionsRequired"] = json!([
        "KHR_texture_basisu",
        "EXT_texture_webp",
        "KHR_materials_unlit",
        "KHR_lights_punctual",
        "KHR_techniques_webgl",
        "KHR_materials_pbrSpecularGlossiness",
    ]);
    file.json["images"] = json!([{"uri": "missing.png"}]);
    file.json["extensionsUsed"] = json!(["KHR_texture_basisu", "ACME_nurbs"]);
    let model = file.model();
    let [warning] = model.warnings() else { panic!("{:?}", model.warnings()) };
    assert_eq!(warning.kind, WarningKind::Unsupported);
    assert!(warning.message.contains("ACME_nurbs"));
}
