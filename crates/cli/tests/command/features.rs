//! Features and their properties.

use std::path::Path;

use serde_json::{Value, json};

use crate::{command, succeeds};

/// Looks down on the points, at 100 px to the metre with the first at (640, 360).
const ABOVE: &str = "--eye 0,0,9 --target 0,0,0 --up 0,1,0 --ortho-height 7.2";

/// A pnts of three points along x, a metre apart. The name of the second holds a terminal's escape.
fn write_trees(path: &Path) {
    let layout = json!({"POINTS_LENGTH": 3, "POSITION": {"byteOffset": 0}}).to_string();
    let points = [0.0_f32, 1.0, 2.0].map(|x| [x, 0.0, 0.0].map(f32::to_le_bytes)).concat().concat();
    let table = json!({"kind": ["oak", "\u{1b}[2Jash", "elm"], "height": [9, 12.5, 7]}).to_string();
    let parts = [layout.as_bytes(), &points, table.as_bytes(), &[]];
    let header = [1, 28 + parts.concat().len()].into_iter().chain(parts.map(<[u8]>::len));
    let header: Vec<u8> = header.flat_map(|word| (word as u32).to_le_bytes()).collect();
    std::fs::write(path, [b"pnts".to_vec(), header, parts.concat()].concat()).unwrap();
}

fn ask(words: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    write_trees(&folder.path().join("trees.pnts"));
    succeeds(command(&format!("{words} {ABOVE}"), &folder.path().join("trees.pnts"), &[]))
}

fn ask_for_json(words: &str) -> Value {
    serde_json::from_str(&ask(&format!("{words} --json"))).unwrap()
}

#[test]
fn a_pick_and_a_snap_print_properties_as_text() {
    for words in ["pick --at 740,360", "snap --at 745,365"] {
        let printed = ask(words);
        assert!(printed.contains("height: 12.5") && printed.contains("[2Jash"), "{printed}");
        assert!(!printed.contains('\u{1b}'));
        let hit = &ask_for_json(words)["hit"];
        assert_eq!(hit["properties"], json!({"kind": "\u{1b}[2Jash", "height": 12.5}));
    }
}

#[test]
fn a_selection_names_the_features_that_are_inside_and_shown() {
    for mode in ["visible", "crossing", "window"] {
        let words = format!("select --features --mode {mode} --from 700,300 --to 900,400");
        assert!(ask(&words).starts_with("2 selected"));
        let reply = ask_for_json(&format!("{words} --hide 0/1"));
        let features = reply["features"].as_array().unwrap();
        assert_eq!(features.len(), 1, "{reply}");
        assert_eq!(features[0]["feature_id"], 2);
        assert_eq!(features[0]["properties"]["kind"], "elm");
    }
}

#[test]
fn a_tileset_on_the_globe_gives_longitude_latitude_and_height_and_a_local_one_does_not() {
    // From PROJ, for 75.61° W, 40.04° N and 123.5 m.
    let [x, y, z] = [1_215_253.4782632, -4_736_531.6119913, 4_081_466.3359902];
    let folder = tempfile::tempdir().unwrap();
    write_trees(&folder.path().join("trees.pnts"));
    let root = json!({
        "transform": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, z, 1], "geometricError": 0,
        "boundingVolume": {"sphere": [0, 0, 0, 3]}, "content": {"uri": "trees.pnts"},
    });
    let tileset = folder.path().join("tileset.json");
    std::fs::write(
        &tileset,
        json!({"asset": {"version": "1.0"}, "geometricError": 9, "root": root}).to_string(),
    )
    .unwrap();

    let words =
        format!("pick --at 640,360 --eye {x},{y},{} --target {x},{y},{z} --up 0,1,0", z + 9.0);
    let printed = succeeds(command(&words, &tileset, &[]));
    assert!(
        printed.contains("globe      lon -75.610000000°, lat 40.040000000°, H 123.5\n"),
        "{printed}"
    );
    // Two points along one meridian's tangent are level, though the Earth's centre is not square under them.
    let ([sin_lon, cos_lon], [sin_lat, cos_lat]): ([f64; 2], [f64; 2]) =
        ((-75.61_f64).to_radians().sin_cos().into(), 40.04_f64.to_radians().sin_cos().into());
    let north =
        [x - sin_lat * cos_lon, y - sin_lat * sin_lon, z + cos_lat].map(|own| own.to_string());
    let words =
        format!("measure --what slope --json --point {x},{y},{z} --point {}", north.join(","));
    let slope: Value = serde_json::from_str(&succeeds(command(&words, &tileset, &[]))).unwrap();
    assert!(slope["value"].as_f64().unwrap() < 1e-4, "{slope}");

    let local = ask_for_json("pick --at 640,360");
    assert!(local["hit"]["point"].is_array() && local["hit"]["source"].is_null());
}
