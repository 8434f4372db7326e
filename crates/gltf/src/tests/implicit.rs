use std::f64::consts::PI;

use pick_core::{Camera, View};
use pick_scene::{Limit, Limits};
use serde_json::{Value, json};

use super::file::{data_uri, square_corners, words};
use super::folder::{Folder, shift, tileset};
use super::packed::gzip;
use super::{assert_limit, assert_refused, corners};
use crate::TilesetOptions;

pub(super) fn root(scheme: &str, [subtree_levels, levels]: [u32; 2]) -> Value {
    let z = if scheme == "OCTREE" { ".{z}" } else { "" };
    json!({
        "boundingVolume": {"box": [0, 0, 0, 400, 0, 0, 0, 400, 0, 0, 0, 1]}, "geometricError": 16, "refine": "REPLACE",
        "content": {"uri": format!("{{level}}.{{x}}.{{y}}{z}.glb")},
        "implicitTiling": {
            "subdivisionScheme": scheme, "subtreeLevels": subtree_levels, "availableLevels": levels,
            "subtrees": {"uri": format!("s/{{level}}.{{x}}.{{y}}{z}")},
        },
    })
}

/// With these bits of its tiles, its contents and its child subtrees, in 16 bytes each.
pub(super) fn subtree(bits: [&[u32]; 3]) -> Vec<u8> {
    let views =
        [0, 16, 32].map(|offset| json!({"buffer": 0, "byteOffset": offset, "byteLength": 16}));
    let json = json!({
        "buffers": [{"byteLength": 48}], "bufferViews": views, "tileAvailability": {"bitstream": 0},
        "contentAvailability": [{"bitstream": 1}], "childSubtreeAvailability": {"bitstream": 2},
    })
    .to_string();
    let binary =
        bits.map(|own| own.iter().map(|bit| 1_u128 << bit).sum::<u128>().to_le_bytes()).concat();
    [&b"subt"[..], &words(&[1, json.len(), 0, 48, 0]), json.as_bytes(), &binary].concat()
}

fn constant(subtrees: u32) -> Vec<u8> {
    let json = json!({"tileAvailability": {"constant": 1}, "contentAvailability": [{"constant": 1}], "childSubtreeAvailability": {"constant": subtrees}});
    json.to_string().into()
}

/// Level 1 has (1, 0) and (0, 1). Below the first is a subtree at (3, 1), which has one child, (6, 3).
pub(super) fn sparse() -> Folder {
    Folder::default()
        .with("s/0.0.0", subtree([&[0, 2, 3], &[0, 2, 3], &[7]]))
        .with("s/2.3.1", gzip(&subtree([&[0, 3], &[3], &[0]])))
}

#[test]
fn bits_run_level_after_level_in_morton_order_and_across_subtrees() {
    let mut root = root("QUADTREE", [2, 4]);
    assert_eq!(sparse().names(&root), ["3.6.3.glb", "1.0.1.glb"]);
    root["refine"] = "ADD".into();
    assert_eq!(sparse().names(&root), ["0.0.0.glb", "1.1.0.glb", "3.6.3.glb", "1.0.1.glb"]);
    // The last subtree reaches past the tree's levels.
    root["implicitTiling"]["availableLevels"] = 3.into();
    assert_eq!(sparse().names(&root), ["0.0.0.glb", "1.1.0.glb", "1.0.1.glb"]);

    let octree = Folder::default()
        .with("s/0.0.0.0", subtree([&[0, 7], &[], &[53]]))
        .with("s/2.1.2.3", subtree([&[0], &[0], &[]]));
    assert_eq!(octree.names(&self::root("OCTREE", [2, 9])), ["2.1.2.3.glb"]);
}

#[test]
fn the_root_s_transform_applies_once() {
    let mut root = root("QUADTREE", [2, 4]);
    root["transform"] = shift([5.0, 0.0, 0.0]);
    let models = sparse().read(&tileset(root)).unwrap().models;
    assert_eq!(corners(&models[0]), square_corners(|[x, y, _]| [5.0 + x, 0.0, y]));
}

#[test]
fn a_view_halves_the_volume_and_the_error_at_each_level() {
    let names = |root: &Value, eye| {
        Folder::default().with("s/0.0.0", constant(0)).looking_down_from(eye).names(root)
    };
    let boxed = root("QUADTREE", [3, 3]);
    assert_eq!(names(&boxed, [300.0, -100.0, 502.0]), ["0.0.0.glb"]);
    assert_eq!(names(&boxed, [300.0, -300.0, 252.0]), ["1.1.0.glb"]);
    assert_eq!(names(&boxed, [300.0, -100.0, 50.0]), ["2.3.1.glb"]);

    // The region goes over the date line.
    let mut on_globe = boxed;
    on_globe["boundingVolume"] = json!({"region": [PI - 0.002, 1.0, 0.002 - PI, 1.004, 0, 1]});
    let [eye, ground] =
        [50.0, 0.0].map(|up| pick_geometry::globe::on_globe(0.0015 - PI, 1.0015, up));
    let view = View::new(Camera::perspective(eye, ground, [0.0, 0.0, 1.0], 1.0), [1000.0; 2]);
    let options = TilesetOptions::default().with_view(view.unwrap(), 16.0);
    let folder = Folder { options, ..Folder::default() }.with("s/0.0.0", constant(0));
    assert_eq!(folder.names(&on_globe), ["2.3.1.glb"]);
}

#[test]
fn a_subtree_may_be_json_with_a_buffer_and_of_the_extension_s_first_draft() {
    let json = json!({
        "buffers": [{"uri": "bits.bin"}, {"uri": data_uri(&[0b1_0000])}], "bufferViews": [{"buffer": 0}, {"buffer": 1}],
        "tileAvailability": {"bufferView": 0}, "contentAvailability": {"bufferView": 1}, "childSubtreeAvailability": {"constant": 0},
    });
    let mut root = root("QUADTREE", [2, 0]);
    let mut tiling = root["implicitTiling"].take();
    (tiling["availableLevels"], tiling["maximumLevel"]) = (Value::Null, 1.into());
    root["extensions"] = json!({"3DTILES_implicit_tiling": tiling});
    let folder = Folder::default()
        .with("s/0.0.0", json.to_string().into())
        .with("s/bits.bin", vec![0b1_0011]);
    assert_eq!(folder.names(&root), ["1.1.1.glb"]);
}

#[test]
fn contents_whose_coordinates_are_in_the_query_have_names_of_their_own() {
    let mut root = root("QUADTREE", [2, 4]);
    root["content"]["uri"] = "tile.glb?at={level},{x},{y}".into();
    assert_eq!(sparse().names(&root), ["tile.glb#3/6/3", "tile.glb#1/0/1"]);
}

#[test]
fn a_missing_or_short_subtree_costs_what_is_below_it() {
    let root = tileset(root("QUADTREE", [2, 4]));
    let whole = subtree([&[0], &[0], &[]]);
    for (bytes, word) in
        [(whole[..whole.len() - 48].to_vec(), "cut short"), (b"{}".to_vec(), "tileAvailability")]
    {
        let found = sparse().with("s/2.3.1", bytes).read(&root).unwrap();
        let names = Vec::from_iter(found.models.iter().filter_map(|model| model.content()));
        assert_eq!(names, ["1.1.0.glb", "1.0.1.glb"], "its parent stays");
        assert!(found.warnings[0].message.contains(word), "{found:?}");
    }
    assert_refused(Folder::default().read(&root), &["cannot read \"s/0.0.0\""]);
}

#[test]
fn billions_of_tiles_in_a_few_bytes_are_refused_before_any_content_is_asked_for() {
    for (scheme, levels) in
        [("QUADTREE", [30, 30]), ("OCTREE", [u32::MAX; 2]), ("QUADTREE", [3, 30])]
    {
        let mut root = root(scheme, levels);
        root["implicitTiling"]["subtrees"]["uri"] = "all".into();
        let folder = Folder { limits: Limits::default().with_tiles(100_000), ..Folder::default() }
            .with("all", constant(1));
        assert_limit(folder.read(&tileset(root)), Limit::Tiles);
        assert_eq!(*folder.asked.lock().unwrap(), ["all"]);
    }
}

#[test]
fn a_content_that_is_a_tileset_is_named_as_the_cause() {
    let folder =
        Folder::default().with("s/0.0.0", constant(0)).with("0.0.0.glb", tileset(json!({})));
    assert_refused(folder.read(&tileset(root("QUADTREE", [1, 1]))), &["may not be a tileset"]);
}
