//! What three.js and CesiumJS draw reads like a clean file.

use pick_core::{ItemId, LocalId, ModelId};
use pick_scene::Limits;
use serde_json::{Value, json};

use super::compression::{draco_square, meshopt_square};
use super::file::{File, container, square_corners, words};
use super::folder::{Folder, leaf, tileset};
use super::geometry::{instanced_square, morphed_square, skinned_square, sparse_square};
use super::tilesets::two_levels;
use super::{corners, hit_at, scene_of};
use crate::{NoResolver, read};

/// Keys that some object of a glTF or a tileset may have.
const KEYS: &str = "extensions extras name children matrix translation rotation scale skin weights mesh indices \
    material mode targets sparse normalized byteOffset byteStride uri url materials skins images animations scene \
    extensionsUsed transform content contents refine viewerRequestVolume implicitTiling box region NORMAL";

/// As C# writes it, with each absent field there as `null`, and with each key first given another value.
fn sloppy(value: &Value) -> String {
    let list = |parts: Vec<String>| parts.join(",");
    match value {
        Value::Array(values) => format!("[{}]", list(values.iter().map(sloppy).collect())),
        Value::Object(fields) => {
            let nulls = KEYS
                .split_whitespace()
                .chain(fields.keys().map(String::as_str))
                .map(|key| format!("{key:?}:null"));
            let own = fields.iter().map(|(key, value)| format!("{key:?}:{}", sloppy(value)));
            format!("{{{}}}", list(nulls.chain(own).collect()))
        }
        Value::String(word)
            if word.chars().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit()) =>
        {
            format!("{:?}", word.to_lowercase())
        }
        other => other.to_string(),
    }
}

fn read_corners(bytes: &[u8]) -> Vec<[f64; 3]> {
    let model = read(bytes, &NoResolver, &Limits::default()).unwrap();
    assert_eq!(model.warnings(), []);
    corners(&model)
}

#[test]
fn nulls_repeated_keys_and_lower_case_change_nothing() {
    let meshopt = meshopt_square("EXT_meshopt_compression", 0, "TRIANGLES");
    for file in [
        sparse_square(),
        instanced_square(),
        morphed_square(),
        skinned_square(),
        draco_square(7),
        meshopt,
    ] {
        let clean = file.gltf();
        assert_eq!(
            read_corners(sloppy(&serde_json::from_slice(&clean).unwrap()).as_bytes()),
            read_corners(&clean)
        );
    }
    let folder = Folder::default().looking_down_from([1000.0, 0.0, 499.0]);
    let found = folder.read(sloppy(&json!({"root": two_levels()})).as_bytes()).unwrap();
    assert_eq!(
        (Vec::from_iter(found.models.iter().map(|own| own.content())), found.warnings),
        (vec![Some("a.glb#3")], vec![])
    );
    assert_eq!(
        Folder::default().names(&json!({"children": [null, leaf("a.glb")], "extensions": []})),
        ["a.glb"]
    );
    assert!(
        Folder::default()
            .read(&tileset(json!({"boundingVolume": {"box": [1]}, "content": {"uri": "a.glb"}})))
            .is_ok()
    );
}

#[test]
fn numbers_flags_and_names_may_be_of_another_type() {
    let mut file = File::square();
    file.json["nodes"][0] = json!({"mesh": "0", "name": 17, "extensions": []});
    file.json["materials"] = json!([{"doubleSided": 1, "alphaMode": 0, "pbrMetallicRoughness": {"baseColorFactor": "red"}}]);
    file.primitive()["material"] = 0.into();
    let model = file.model();
    assert!(model.instances()[0].material().is_two_sided());
    assert_eq!(model.item(LocalId(0)).unwrap().name, Some("17"));
}

#[test]
fn a_broken_part_that_nothing_uses_does_no_harm() {
    for list in [
        "scenes",
        "nodes",
        "meshes",
        "materials",
        "skins",
        "accessors",
        "bufferViews",
        "textures",
        "images",
    ] {
        for broken in [
            json!(null),
            json!(7),
            json!({"children": [99], "mesh": 99}),
            json!({"primitives": 1, "nodes": -1, "bufferView": -1, "mesh": -1}),
        ] {
            let mut file = File::square();
            if file.json[list].is_null() {
                file.json[list] = json!([]);
            }
            file.push(list, broken);
            file.primitive()["attributes"]["NORMAL"] = (-1).into();
            file.primitive()["attributes"]["TEXCOORD_0"] = 99.into();
            assert_eq!(corners(&file.model()), square_corners(|p| p), "{list}");
        }
    }
}

#[test]
fn a_wrong_length_is_forgiven_if_all_that_is_read_is_there() {
    let (file, wanted) = (File::square(), square_corners(|p| p));
    let glb = file.glb();
    let binary_header = glb.len() - file.binary.len() - 8;
    for (at, length) in [(8, 0), (8, 1 << 30), (binary_header, 4), (binary_header, 1 << 30)] {
        assert_eq!(read_corners(&[&glb[..at], &words(&[length]), &glb[at + 4..]].concat()), wanted);
    }
    assert_eq!(read_corners(&glb[..glb.len() - 2]), wanted);
    let json = file.with_buffer_uri(None);
    let uncounted = [&words(&[json.len()]), &b"JSON"[..], &json, b"  ", &glb[binary_header..]];
    assert_eq!(read_corners(&container(b"glTF", 2, &uncounted.concat())), wanted);
    for length in [json!(999), json!(null)] {
        let mut file = file.clone();
        file.json["bufferViews"][1]["byteLength"] = length;
        assert_eq!(read_corners(&file.glb()), wanted);
    }
    let b3dm = container(b"b3dm", 1, &[&words(&[2, 0, 0, 0]), &b"{}   "[..], &glb].concat());
    assert_eq!(read_corners(&[&b3dm[..8], &words(&[99]), &b3dm[12..]].concat()).len(), 6);
}

#[test]
fn broken_feature_ids_cost_only_the_ids() {
    for (attribute, features) in [
        (json!(99), json!(null)),
        (json!(0), json!(null)),
        (json!(-1), json!({"featureIds": [{"attribute": 0}]})),
        (json!(1), json!({"featureIds": [{"attribute": 4}]})),
        (json!(1), json!({"featureIds": 3})),
    ] {
        let mut file = File::square();
        file.primitive()["attributes"]["_FEATURE_ID_0"] = attribute;
        file.primitive()["extensions"] = json!({"EXT_mesh_features": features});
        let model = file.model();
        assert!(
            model.warnings()[0].message.contains("feature ids are left out"),
            "{:?}",
            model.warnings()
        );
        assert_eq!(hit_at(&scene_of(model), [0.7, 0.2]).map(|hit| hit.feature_id), Some(None));
    }
}

#[test]
fn a_node_may_start_hidden_or_unselectable_with_all_below_it() {
    let item = |node: u32| ItemId::new(ModelId(0), LocalId(node));
    for (extension, key) in
        [("KHR_node_visibility", "visible"), ("KHR_node_selectability", "selectable")]
    {
        let mut file = File::square();
        file.json["extensionsRequired"] = json!([extension]);
        file.json["nodes"] = json!([{"mesh": 0}, {"children": [2], "extensions": {extension: {key: false}}}, {"mesh": 0, "translation": [0, 0, 1]}]);
        file.json["scenes"][0]["nodes"] = json!([0, 1]);
        let mut scene = scene_of(file.model());
        assert_eq!(hit_at(&scene, [0.7, 0.2]).unwrap().target, item(0).into());
        assert_eq!(scene.is_visible(item(2)), key == "selectable");
        if key == "visible" {
            scene.set_visible(item(2), true)
        } else {
            scene.set_pickable(item(2), true)
        }
        .unwrap();
        assert_eq!(hit_at(&scene, [0.7, 0.2]).unwrap().target, item(2).into());
    }
}

#[test]
fn a_fault_in_a_hidden_node_costs_only_that() {
    for broken in
        [json!({"mesh": 9}), json!({"mesh": 1}), json!({"mesh": 2}), json!({"children": [9]})]
    {
        let (mut file, mut node) = (File::square(), broken);
        file.push("meshes", json!({"primitives": [{"attributes": {"POSITION": 9}}]}));
        file.push("meshes", json!({"primitives": [{"attributes": {"POSITION": 1}}]}));
        node["extensions"] = json!({"KHR_node_visibility": {"visible": false}});
        file.json["scenes"][0]["nodes"] = json!([0, file.push("nodes", node)]);
        let model = file.model();
        assert!(
            model.triangle_count() == 2 && model.warnings()[0].message.contains("starts hidden")
        );
    }
}

#[test]
fn old_extensions_that_cesiumjs_draws_may_be_required() {
    let (mut file, names) = (
        File::square(),
        json!(["EXT_feature_metadata", "AGI_articulations", "KHR_materials_common"]),
    );
    (file.json["extensionsUsed"], file.json["extensionsRequired"]) = (names.clone(), names);
    file.json["materials"] =
        json!([{"extensions": {"KHR_materials_common": {"doubleSided": true}}}]);
    file.primitive()["material"] = 0.into();
    let model = file.model();
    let [warning] = model.warnings() else { panic!("{:?}", model.warnings()) };
    assert!(warning.message.contains("EXT_feature_metadata"));
    assert!(model.instances()[0].material().is_two_sided());
}

#[test]
fn a_field_of_another_type_costs_at_most_its_tile() {
    let values =
        [json!({}), json!({"uri": "c.glb"}), json!(""), json!(0), json!(-1.5), json!(false)];
    for field in ["children", "contents", "content", "extensions", "transform", "refine"] {
        for value in &values {
            let mut odd = leaf("b.glb");
            odd[field] = value.clone();
            let names = Folder::default().names(&json!({"children": [leaf("a.glb"), odd]}));
            assert_eq!(names[0], "a.glb", "{field}: {value}");
        }
    }
    for (children, warnings) in [(json!({}), 0), (json!("none"), 1)] {
        let root = json!({"content": {"uri": "a.glb"}, "children": children});
        let read = Folder::default().read(&tileset(root)).unwrap();
        assert_eq!((read.models.len(), read.warnings.len()), (1, warnings));
    }
}

#[test]
fn a_parent_stays_if_nothing_is_left_below_it() {
    let parent =
        |uri: &str, children: &[Value]| json!({"content": {"uri": uri}, "children": children});
    let lost = parent("gone.b3dm", &[leaf("gone.pnts"), json!({})]);
    let names = |children: &[Value]| Folder::default().names(&parent("top.glb", children));
    assert_eq!(names(&[lost.clone(), leaf("gone.i3dm")]), ["top.glb"]);
    assert_eq!(
        names(&[parent("middle.glb", std::slice::from_ref(&lost)), leaf("a.glb")]),
        ["middle.glb", "a.glb"]
    );
    assert_eq!(names(&[lost, leaf("a.glb")]), ["a.glb"]);
    assert!(names(&[json!({})]).is_empty());
}
