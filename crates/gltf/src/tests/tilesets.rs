use std::sync::Arc;

use pick_scene::{Limit, Limits, WarningKind};
use serde_json::{Value, json};

use super::file::{File, container, data_uri, square_corners, words};
use super::folder::{Folder, leaf, shift, tileset};
use super::{assert_limit, assert_refused, corners};
use crate::{FileResolver, TilesetOptions, is_gltf, is_tileset, read_tileset};

#[test]
fn tile_transforms_the_centre_and_the_turn_compose_in_order() {
    let mut file = File::square();
    file.json["nodes"][0]["translation"] = json!([0, 0, 5]);
    let double = json!([2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 1]);
    let folder = Folder::default()
        .with(
            "a b/inner",
            tileset(json!({"transform": double, "content": {"url": "../c/t.b3dm?v=1"}})),
        )
        .with("c/t.b3dm", file.b3dm(r#"{"RTC_CENTER":[10,20,30]}"#, &[]));
    let root = tileset(
        json!({"transform": shift([6378137.001, 0.0, 0.0]), "children": [leaf("a%20b/inner")]}),
    );
    assert!(is_tileset(&root) && !is_gltf(&root));
    let models = folder.read(&root).unwrap().models;
    let wanted = square_corners(|[x, y, _]| [6378157.001 + 2.0 * x, 30.0, 60.0 + 2.0 * y]);
    assert_eq!(corners(&models[0]), wanted);
    assert_eq!(models[0].content(), Some("a b/inner > c/t.b3dm"));
}

#[test]
fn an_old_tileset_may_name_its_up_axis() {
    let root = json!({"asset": {"gltfUpAxis": "Z"}, "root": leaf("a.glb")}).to_string();
    let models = Folder::default().read(root.as_bytes()).unwrap().models;
    assert_eq!(corners(&models[0]), square_corners(|p| p));
}

#[test]
fn buffers_resolve_against_their_own_content() {
    let file = File::square();
    let folder = Folder::default()
        .with("t/a.gltf", file.with_buffer_uri(Some("b/a.bin")))
        .with("t/b/a.bin", file.binary.clone());
    let root = json!({"contents": [{"uri": "t/a.gltf"}, {"uri": data_uri(&file.glb())}]});
    assert_eq!(folder.names(&root), ["t/a.gltf", "data:"]);
}

#[test]
fn the_finest_level_drops_replaced_tiles_and_keeps_added_ones() {
    let root = json!({"refine": "REPLACE", "content": {"uri": "coarse.glb"}, "children": [
        {"content": {"uri": "middle.glb"}, "children": [leaf("fine.glb")]},
        {"refine": "ADD", "content": {"uri": "base.glb"}, "children": [
            {"content": {"uri": "more.glb"}, "children": [
                {"extensions": {"3DTILES_multiple_contents": {"contents": [{"uri": "most.glb"}]}}},
            ]},
        ]},
    ]});
    let folder = Folder::default();
    assert_eq!(folder.names(&root), ["fine.glb", "base.glb", "more.glb", "most.glb"]);
    assert_eq!(folder.asked.lock().unwrap().len(), 4);
}

/// One file, used by the root and by two children that lie 1000 to either side.
pub(super) fn two_levels() -> Value {
    let child = |x: f64| {
        json!({
            "transform": shift([x, 0.0, 0.0]), "boundingVolume": {"sphere": [0, 0, 0, 1]},
            "geometricError": 0, "content": {"uri": "a.glb"},
        })
    };
    json!({
        "boundingVolume": {"box": [0, 0, 0, 1001, 0, 0, 0, 1, 0, 0, 0, 0]},
        "geometricError": 16, "refine": "REPLACE", "content": {"uri": "a.glb"},
        "children": [child(-1000.0), child(1000.0)],
    })
}

#[test]
fn a_view_selects_by_error_and_frustum_and_names_do_not_change() {
    let names = |eye| Folder::default().looking_down_from(eye).names(&two_levels());
    assert_eq!(Folder::default().names(&two_levels()), ["a.glb#2", "a.glb#3"]);
    assert_eq!(names([1000.0, 0.0, 501.0]), ["a.glb"]);
    assert_eq!(names([1000.0, 0.0, 499.0]), ["a.glb#3"]);
    assert_eq!(names([-1000.0, 0.0, 499.0]), ["a.glb#2"]);
    assert_eq!(names([0.0, 0.0, -5.0]), [""; 0]);
}

#[test]
fn a_request_volume_matters_only_to_a_view() {
    let mut root = leaf("a.glb");
    root["viewerRequestVolume"] = json!({"sphere": [0, 0, 0, 10]});
    assert_eq!(Folder::default().names(&root).len(), 1);
    assert_eq!(Folder::default().looking_down_from([0.0, 0.0, 9.0]).names(&root).len(), 1);
    assert_eq!(Folder::default().looking_down_from([0.0, 0.0, 11.0]).names(&root).len(), 0);
}

#[test]
fn a_file_used_often_is_read_once_and_named_apart() {
    let folder = Folder::default().with("n.json", tileset(leaf("a.glb")));
    let root =
        json!({"children": [leaf("n.json"), leaf("./n.json"), leaf("a.glb"), leaf("a.glb")]});
    let models = folder.read(&tileset(root.clone())).unwrap().models;
    assert_eq!(folder.asked.lock().unwrap().len(), 2);
    assert!(Arc::ptr_eq(models[0].instances()[0].mesh(), models[3].instances()[0].mesh()));
    assert_eq!(folder.names(&root), ["a.glb", "a.glb#2", "n.json > a.glb", "n.json#2 > a.glb"]);
}

#[test]
fn a_parent_stays_until_the_eye_is_in_each_child_s_request_volume() {
    let mut root = two_levels();
    root["children"][0]["viewerRequestVolume"] = json!({"sphere": [2000, 0, 0, 100]});
    let names = |eye| Folder::default().looking_down_from(eye).names(&root);
    assert_eq!(names([1000.0, 0.0, 101.0]), ["a.glb"]);
    assert_eq!(names([1000.0, 0.0, 99.0]), ["a.glb#3"]);
}

#[test]
fn the_top_level_error_and_that_of_an_adding_parent_count_at_a_tile_s_own_distance() {
    let count = |top_error: f64, root: &Value, eye| {
        let file = json!({"geometricError": top_error, "root": root}).to_string();
        Folder::default().looking_down_from(eye).read(file.as_bytes()).unwrap().models.len()
    };
    let mut root = two_levels();
    assert_eq!([32.1, 31.9, 0.0].map(|error| count(error, &root, [0.0, 0.0, 1000.0])), [1, 0, 1]);
    // Both children show from above one of them, but the other is too far to be missed.
    (root["refine"], root["geometricError"]) = ("ADD".into(), 80.into());
    assert_eq!(count(1e4, &root, [1000.0, 0.0, 2100.0]), 2);
}

pub(super) fn composite() -> Vec<u8> {
    let tiles = [words(&[2]), container(b"vctr", 1, &[]), File::square().b3dm("{}", &[])];
    container(b"cmpt", 1, &tiles.concat())
}

#[test]
fn what_is_not_read_is_named() {
    let folder =
        Folder::default().with("v.vctr", container(b"vctr", 1, &[])).with("c.cmpt", composite());
    let folder = folder.with("old.glb", container(b"glTF", 1, &[]));
    let found = folder
        .read(&tileset(json!({"children": [leaf("old.glb"), leaf("v.vctr"), leaf("c.cmpt")]})))
        .unwrap();
    assert_eq!(found.models.iter().map(|m| m.content()).collect::<Vec<_>>(), [Some("c.cmpt > 1")]);
    assert_eq!(found.warnings.len(), 3);
    for (warning, word) in
        found.warnings.iter().zip(["GLB version 1", "v.vctr\": vctr", "c.cmpt\": vctr"])
    {
        assert!(
            warning.message.contains(word) && warning.kind == WarningKind::Unsupported,
            "{warning}"
        );
    }
    assert_refused(folder.read(&tileset(leaf("v.vctr"))), &["nothing readable", "vctr"]);
    let required = json!({"root": {}, "extensionsRequired": ["3DTILES_content_voxels"]});
    assert_refused(folder.read(required.to_string().as_bytes()), &["3DTILES_content_voxels"]);
}

#[test]
fn a_contents_warning_names_it_and_is_listed_once() {
    let mut animated = File::square();
    animated.json["animations"] = json!([{}]);
    let mut stray = File::square();
    stray.primitive()["indices"] = stray.bytes(&[0, 1, 9]).into();
    let folder = Folder::default()
        .with("leaves.glb", animated.glb())
        .with("stray.glb", stray.glb())
        .with("roads", br#"{"type": "FeatureCollection", "features": []}"#.to_vec());
    let mut tiles = vec![leaf("leaves.glb"); 300];
    tiles.extend([leaf("stray.glb"), leaf("roads")]);
    let warnings = folder.read(&tileset(json!({"children": tiles}))).unwrap().warnings;
    let starts = [
        "in \"roads\": GeoJSON",
        "in \"leaves.glb\" and 299 more: animations",
        "in \"stray.glb\": mesh 0",
    ];
    assert_eq!(warnings.len(), starts.len());
    for (warning, start) in warnings.iter().zip(starts) {
        assert!(warning.message.starts_with(start), "{warning}");
    }
    assert!(folder.read(&tileset(json!({}))).unwrap().warnings[0].message.contains("no tile"));
}

#[test]
fn a_broken_or_missing_content_is_named() {
    let folder = Folder::default().with("t/cut.glb", File::square().glb()[..99].to_vec());
    assert_refused(folder.read(&tileset(leaf("t/cut.glb"))), &["\"t/cut.glb\"", "cut short"]);
    assert_refused(folder.read(&tileset(leaf("gone.b3dm"))), &["cannot read \"gone.b3dm\""]);
    assert_refused(folder.read(&tileset(json!({"transform": [1]}))), &["transform"]);
}

#[test]
fn a_broken_or_missing_tile_costs_only_itself() {
    let folder = Folder::default()
        .with("cut.glb", File::square().glb()[..99].to_vec())
        .with("nested.json", br#"{"root": 5}"#.to_vec());
    for (broken, word) in [
        (leaf("cut.glb"), "cut short"),
        (leaf("gone.b3dm"), "gone.b3dm"),
        (leaf("nested.json"), "nested.json"),
        (json!({"content": {}}), "no uri"),
        (json!({"content": {"uri": 7}}), "uri"),
        (json!({"transform": [1, null], "content": {"uri": "b.glb"}}), "transform"),
        (json!({"implicitTiling": {}, "content": {"uri": "{x}.glb"}}), "subdivisionScheme"),
    ] {
        let found = folder.read(&tileset(json!({"children": [broken, leaf("a.glb")]}))).unwrap();
        let ([model], [warning]) = (&found.models[..], &found.warnings[..]) else {
            panic!("{found:?}")
        };
        assert!(model.content() == Some("a.glb") && warning.message.contains(word), "{warning}");
    }
}

#[test]
fn one_tile_that_leads_outside_ends_the_load() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.glb"), File::square().glb()).unwrap();
    std::fs::write(folder.path().join("b.gltf"), File::square().with_buffer_uri(Some("../b.bin")))
        .unwrap();
    for (uri, words) in [
        ("../a.glb", "outside"),
        ("b.gltf", "outside"),
        ("https://a.invalid/a.glb", "not a relative path"),
    ] {
        let root = tileset(json!({"children": [leaf("a.glb"), leaf(uri)]}));
        let outcome = read_tileset(
            &root,
            &FileResolver::new(folder.path()),
            &TilesetOptions::default(),
            &Limits::default(),
        );
        assert_refused(outcome, &[words]);
    }
}

#[test]
fn a_cycle_of_tilesets_is_refused() {
    let folder = Folder::default()
        .with("a.json", tileset(leaf("sub/b.json")))
        .with("sub/b.json", tileset(leaf("../a.json")));
    assert_refused(folder.read(&tileset(leaf("a.json"))), &["cycle", "a.json"]);
}

#[test]
fn limits_span_all_files() {
    let doubling = |levels: usize, limits| {
        let mut folder = Folder { limits, ..Folder::default() }.with("0", tileset(leaf("a.glb")));
        for level in 1..=levels {
            let next = leaf(&(level - 1).to_string());
            folder = folder.with(&level.to_string(), tileset(json!({"children": [next, next]})));
        }
        folder.read(&folder.files[&levels.to_string()])
    };
    let limits = Limits::default();
    let exact = limits.with_triangles(16).with_instances(8).with_tiles(29).with_nesting(7);
    assert_eq!(doubling(3, exact).unwrap().models.len(), 8);
    assert_limit(doubling(3, limits.with_triangles(15)), Limit::Triangles);
    assert_limit(doubling(3, limits.with_instances(7)), Limit::Instances);
    assert_limit(doubling(3, limits.with_tiles(28)), Limit::Tiles);
    assert_limit(doubling(3, limits.with_nesting(6)), Limit::Nesting);
    assert_limit(doubling(60, limits), Limit::Tiles);
}

#[test]
fn tiles_nested_past_the_parsers_depth_are_refused() {
    let root =
        format!(r#"{{"root":{}{{}}{}}}"#, r#"{"children":["#.repeat(9999), "]}".repeat(9999));
    assert_refused(Folder::default().read(root.as_bytes()), &["nesting"]);
}
