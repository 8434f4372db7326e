use pick_core::LocalId;
use pick_scene::{Limit, Limits, WarningKind};
use serde_json::{Value, json};

use super::file::{File, SQUARE, container, words};
use super::geometry::{instanced_square, morphed_square, skinned_square, sparse_square};
use super::{assert_limit, assert_refused, corners};
use crate::{NoResolver, is_gltf, is_tileset, read, read_tileset};

fn changed(mut file: File, pointer: &str, value: Value) -> File {
    let (parent, key) = pointer.rsplit_once('/').unwrap();
    file.json.pointer_mut(parent).unwrap()[key] = value;
    file
}

#[test]
fn structural_faults_are_named() {
    let cases: &[(&str, Value, &[&str])] = &[
        ("/nodes/0/children", json!([0]), &["cycle", "node 0"]),
        ("/nodes", json!([{}, {"children": [2]}, {"children": [1]}]), &["cycle", "node 1"]),
        ("/nodes/0/children", json!([4]), &["node 4 is out of range"]),
        ("/nodes/0/mesh", json!(1), &["mesh 1 is out of range"]),
        ("/nodes/0/mesh", json!(-1), &["node 0: mesh", "out of range"]),
        ("/nodes/0/skin", json!(0), &["skin 0 is out of range"]),
        ("/nodes/0/matrix", json!([1, 0]), &["node 0: matrix"]),
        ("/scene", json!(3), &["scene 3 is out of range"]),
        ("/scenes/0/nodes", json!([8]), &["node 8 is out of range"]),
        ("/meshes/0/primitives/0/indices", json!(7), &["accessor 7 is out of range"]),
        ("/meshes/0/primitives/0/material", json!(0), &["material 0 is out of range"]),
        ("/meshes/0/primitives/0/mode", json!(9), &["mode 9"]),
        ("/accessors/0/count", json!(5), &["accessor 0", "out of range"]),
        ("/accessors/0/byteOffset", json!(u32::MAX), &["accessor 0", "out of range"]),
        ("/accessors/0/type", json!("VEC2\n"), &["accessor 0", "VEC3"]),
        ("/accessors/0/componentType", json!(1), &["componentType 1"]),
        ("/accessors/0/bufferView", json!(2), &["bufferView 2 is out of range"]),
        ("/bufferViews/0/byteOffset", json!(20), &["bufferView 0", "buffer 0 is cut short"]),
        ("/bufferViews/0/byteStride", json!(4), &["byteStride 4"]),
        ("/bufferViews/0/buffer", json!(1), &["buffer 1 has no uri"]),
        ("/extensionsRequired", json!(["ACME_\u{1b}[2J"]), &["required extension ACME_"]),
        ("/asset/version", json!("3.0"), &["glTF 3.0"]),
    ];
    for (pointer, value, words) in cases {
        assert_refused(
            changed(File::square(), pointer, value.clone()).read(&Limits::default()),
            words,
        );
    }
    for (file, pointer, value, word) in [
        (sparse_square(), "/accessors/0/count", 2, "sparse index 2"),
        (instanced_square(), "/accessors/2/count", 1, "differ in count"),
        (morphed_square(), "/accessors/2/count", 3, "fewer values"),
        (skinned_square(), "/accessors/4/count", 1, "inverse bind"),
    ] {
        assert_refused(changed(file, pointer, value.into()).read(&Limits::default()), &[word]);
    }
}

#[test]
fn a_file_cut_anywhere_is_recognised_and_called_cut_short() {
    let file = File::square();
    for whole in [file.glb(), file.b3dm("{}", &[]), file.gltf()] {
        // A GLB ends with two bytes of padding, which nothing reads.
        for length in 14..whole.len() - 2 {
            let start = &whole[..length];
            assert!(is_gltf(start) && !is_tileset(start));
            assert_refused(read(start, &NoResolver, &Limits::default()), &["cut short"]);
        }
    }
}

#[test]
fn other_formats_are_named() {
    let old = br#"{"accessors": {"a": {}}, "asset": {"version": "1.0"}}"#;
    let cases: [(&[u8], &str); 8] = [
        (old, "glTF 1.0"),
        (&container(b"glTF", 1, &[]), "GLB version 1"),
        (&container(b"vctr", 1, &[]), "vctr"),
        (b"\x1f\x8b\x08\0", "gzip"),
        (br#"{"asset": {}, "root": {}}"#, "tileset"),
        (br#"{"models": []}"#, "no glTF"),
        (b"solid cube", "not a glTF"),
        (b"", "empty"),
    ];
    for (i, (bytes, word)) in cases.into_iter().enumerate() {
        assert_refused(read(bytes, &NoResolver, &Limits::default()), &[word]);
        assert_eq!((is_gltf(bytes), is_tileset(bytes)), (i < 2, word == "tileset"), "{word}");
    }
}

#[test]
fn b3dm_headers_from_before_the_standard_are_read() {
    let (glb, table) = (File::square().glb(), br#"{"id":1}"#);
    for lengths in [&[1, table.len()][..], &[table.len(), 0, 1]] {
        let b3dm = container(b"b3dm", 1, &[&words(lengths), &table[..], &glb].concat());
        assert_eq!(read(&b3dm, &NoResolver, &Limits::default()).unwrap().triangle_count(), 2);
    }
}

#[test]
fn a_bad_vertex_or_index_costs_only_its_triangle() {
    let with_last_vertex = |x: f32| {
        let mut file = File::square();
        let positions = file.floats(&[SQUARE[0], SQUARE[1], SQUARE[2], [x, 0.0, 0.0]]);
        file.primitive()["attributes"]["POSITION"] = positions.into();
        file
    };
    for (file, cause) in [
        (with_last_vertex(f32::NAN), "NaN"),
        (with_last_vertex(f32::MAX), "beyond"),
        (changed(File::square(), "/accessors/0/count", 3.into()), "index is out of range"),
        (changed(File::square(), "/accessors/1/count", 5.into()), "left over"),
    ] {
        let model = file.model();
        assert_eq!(corners(&model), [0, 1, 2].map(|i| SQUARE[i].map(f64::from)));
        let [warning] = model.warnings() else { panic!("{:?}", model.warnings()) };
        assert_eq!((warning.kind, warning.item), (WarningKind::BrokenGeometry, Some(LocalId(0))));
        assert!(warning.message.contains(cause), "{warning}");
    }
}

#[test]
fn a_bad_instance_costs_only_itself() {
    let mut file = instanced_square();
    let scale = file.floats(&[[f32::NAN; 3], [1.0; 3]]);
    let pointer = "/nodes/0/extensions/EXT_mesh_gpu_instancing/attributes/SCALE";
    let model = changed(file, pointer, scale.into()).model();
    assert_eq!(model.triangle_count(), 2);
    assert_eq!(model.warnings()[0].kind, WarningKind::BrokenGeometry);
}

#[test]
fn a_nan_that_was_written_as_null_costs_only_its_node() {
    let broken = [
        json!({"translation": [null, 0, 0]}),
        json!({"rotation": [0, null, 0, 1]}),
        json!({"scale": [1, 1, null]}),
        json!({"matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, null, 0, 0, 1]}),
        json!({"weights": [null]}),
    ];
    for mut node in broken {
        let mut file = morphed_square();
        node["mesh"] = 0.into();
        file.json["scenes"][0]["nodes"] = json!([0, file.push("nodes", node.clone())]);
        let model = file.model();
        assert_eq!(
            (model.triangle_count(), model.warnings()[0].item),
            (2, Some(LocalId(1))),
            "{node}"
        );
    }
}

#[test]
fn half_a_surrogate_pair_in_a_name_does_no_harm() {
    let file = changed(File::square(), "/nodes/0/name", "NAME".into()).gltf();
    let file =
        String::from_utf8(file).unwrap().replace("NAME", r"\ude00 \\ud83d \ud83d\ude00 \uD83D");
    let model = read(file.as_bytes(), &NoResolver, &Limits::default()).unwrap();
    assert_eq!(model.item(LocalId(0)).unwrap().name, Some("\u{fffd} \\ud83d 😀 \u{fffd}"));
}

#[test]
fn warnings_are_capped_and_the_rest_counted() {
    let model =
        changed(File::square(), "/meshes/0/primitives", json!(vec![json!({}); 130])).model();
    assert_eq!(model.warnings().len(), 101);
    assert!(model.warnings()[0].message.contains("POSITION"));
    assert!(model.warnings()[100].message.starts_with("30 more"));
}

#[test]
fn limits_hold_at_their_value() {
    let (file, limits) = (instanced_square(), Limits::default());
    assert!(file.read(&limits.with_triangles(4).with_instances(2).with_nesting(1)).is_ok());
    assert_limit(file.read(&limits.with_triangles(3)), Limit::Triangles);
    assert_limit(file.read(&limits.with_instances(1)), Limit::Instances);
    assert_limit(file.read(&limits.with_nesting(0)), Limit::Nesting);
    assert_limit(file.read(&limits.with_inflated_bytes(64)), Limit::InflatedBytes);
}

fn chain(length: usize, links: usize) -> File {
    let parents = (1..length).map(|next| json!({"children": vec![next; links]}));
    changed(File::square(), "/nodes", parents.chain([json!({"mesh": 0})]).collect())
}

#[test]
fn a_node_with_many_parents_is_drawn_for_each_up_to_the_limit() {
    assert_eq!(chain(4, 2).model().instances().len(), 8);
    assert_limit(chain(100, 2).read(&Limits::default()), Limit::Instances);
}

#[test]
fn a_deep_chain_is_refused_or_if_allowed_needs_no_stack() {
    let file = chain(50_000, 1);
    assert_limit(file.read(&Limits::default()), Limit::Nesting);
    assert_eq!(file.read(&Limits::default().with_nesting(50_000)).unwrap().triangle_count(), 2);
}

#[test]
fn huge_counts_without_data_allocate_nothing() {
    let empty = |shape, count: u32| json!({"componentType": 5126, "type": shape, "count": count});
    let with = |mut file: File, accessor: usize, value| {
        file.json["accessors"][accessor] = value;
        file.read(&Limits::default())
    };
    assert_limit(with(File::square(), 1, empty("SCALAR", u32::MAX)), Limit::Triangles);
    assert_limit(with(File::square(), 1, empty("SCALAR", 900_000_000)), Limit::InflatedBytes);
    assert_limit(with(morphed_square(), 2, empty("VEC3", u32::MAX)), Limit::InflatedBytes);
    let model = with(File::square(), 0, empty("VEC3", u32::MAX)).unwrap();
    assert_eq!(model.warnings()[0].kind, WarningKind::MissingData);

    let mut file = File::square();
    let attributes = json!({"SCALE": file.push("accessors", empty("VEC3", 100_000_000))});
    file.json["nodes"][0]["extensions"] =
        json!({"EXT_mesh_gpu_instancing": {"attributes": attributes}});
    assert_limit(file.read(&Limits::default()), Limit::Instances);
}

#[test]
fn many_small_tables_on_one_large_array_are_counted_each() {
    let limits = Limits::default().with_inflated_bytes(1 << 20);
    let mut file = File::square();
    file.primitive()["indices"] = file.bytes(&[0, 1, 2].repeat(10_000)).into();
    let with_nodes = |node: &dyn Fn(usize) -> Value| {
        let file = changed(file.clone(), "/nodes", (0..10).map(node).collect());
        changed(file, "/scenes", json!([])).read(&limits)
    };
    assert_eq!(with_nodes(&|_| json!({"mesh": 0})).unwrap().triangle_count(), 100_000);
    assert_limit(with_nodes(&|i| json!({"mesh": 0, "weights": [i]})), Limit::InflatedBytes);
    assert_limit(with_nodes(&|_| json!({"mesh": 0, "scale": [1, 1, 0]})), Limit::InflatedBytes);

    file.primitive()["targets"] = json!(vec![json!({"POSITION": 0}); 100]);
    file.json["meshes"][0]["weights"] = json!(vec![1; 100]);
    assert_limit(file.read(&limits), Limit::InflatedBytes);
}

#[test]
fn a_mass_of_empty_objects_is_refused_before_it_is_parsed() {
    let (limits, empties) = (Limits::default(), "{},".repeat(3_000_000));
    let gltf = format!(r#"{{"asset": {{}}, "nodes": [{empties}{{}}]}}"#);
    assert_limit(read(gltf.as_bytes(), &NoResolver, &limits), Limit::InflatedBytes);
    let tileset = format!(r#"{{"root": {{"children": [{empties}{{}}]}}}}"#);
    let outcome = read_tileset(tileset.as_bytes(), &NoResolver, &Default::default(), &limits);
    assert_limit(outcome, Limit::InflatedBytes);
}
