//! IFC files, and what and where their items are.

use std::path::PathBuf;

use serde_json::{Value, json};

use crate::{command, refused, root, succeeds};

/// Looks straight at the middle of the upper left door.
const AT_DOOR: &str = "--at 640,360 --eye 1,4,20 --target 1,4,0 --ortho-height 7.2";

fn house() -> PathBuf {
    root().join("fixtures/house.ifc")
}

fn hit(words: &str, rest: &[&str]) -> Value {
    let printed = succeeds(command(&format!("{words} {AT_DOOR} --json"), &house(), rest));
    serde_json::from_str::<Value>(&printed).unwrap()["hit"].take()
}

#[test]
fn a_pick_prints_the_storey_and_the_point_on_the_site_and_on_request_the_properties() {
    let (folder, text) = (tempfile::tempdir().unwrap(), std::fs::read_to_string(house()).unwrap());
    let path = folder.path().join("HOUSE.IFC");
    std::fs::write(&path, text.replace("EI30", r"\X\1B[2JEI30")).unwrap();

    let plain = succeeds(command(&format!("pick {AT_DOOR}"), &path, &[]));
    let place = "  storey     Level 1\n  point      1, 4, -0.1\n  project    1, 0.1, 4\n  \
                 map        E 452000.52, N 4539000.86, H 114 (EPSG:25833)\n";
    assert!(plain.starts_with("IFCDOOR  Door 1.0\n") && plain.contains(place), "{plain}");

    let full = succeeds(command(&format!("pick {AT_DOOR} --properties"), &path, &[]));
    let properties =
        Vec::from_iter(full.strip_prefix(&plain).unwrap().lines().map(|line| &line[13..]));
    let attributes = ["Name: Door 1.0", "OverallHeight: 2.0", "OverallWidth: 1.0", "Tag: D1.0"];
    let set = ["Pset_DoorCommon", r"  FireRating: \u{1b}[2JEI30", "  IsExternal: true"];
    assert_eq!(properties, [&attributes[..], &set].concat());
}

#[test]
fn the_json_of_a_pick_or_a_snap_has_the_same() {
    for words in ["pick", "snap"] {
        let (plain, full) = (hit(words, &[]), hit(words, &["--properties"]));
        assert_eq!([&plain["storey"], &plain["source"]["crs"]], ["Level 1", "EPSG:25833"]);
        let heights =
            ["project", "map"].map(|system| plain["source"][system][2].as_f64().unwrap().round());
        assert_eq!(heights, [4.0, 114.0]);
        assert!(
            plain["properties"].is_null()
                && full["properties"]["Pset_DoorCommon"]["IsExternal"] == true
        );
    }
}

#[test]
fn storeys_are_listed_and_can_be_left_out() {
    let printed = succeeds(command("info", &house(), &[]));
    assert!(
        printed
            .contains("storeys    +0.000    Level 0 (12)\n             +3.000    Level 1 (12)\n")
    );
    let info: Value =
        serde_json::from_str(&succeeds(command("info --json", &house(), &[]))).unwrap();
    let upper = &info["models"][0]["storeys"][1];
    assert_eq!(
        json!([upper["name"], upper["elevation"], upper["items_with_geometry"]]),
        json!(["Level 1", 3.0, 12])
    );

    assert_eq!(hit("pick", &["--storey", "Level 1"])["name"], "Door 1.0");
    assert!(hit("pick", &["--storey", "Level 0"]).is_null());
    assert!(hit("pick", &["--exclude-storey", "Level 1"]).is_null());
    let unknown = command("pick --at 1,1", &house(), &["--storey", "Attic"]).output().unwrap();
    assert_eq!(unknown.stderr, b"warning: `info` lists no storey \"Attic\"\n");
}

#[test]
fn a_limit_names_its_flag_and_the_version_carries_the_notice() {
    assert!(
        refused(command("info --set-limit instances=9", &house(), &[]))
            .contains("--set-limit instances=N")
    );
    assert!(succeeds(command("--version", &house(), &[])).contains("Mozilla Public License 2.0"));
}

#[test]
fn a_panic_in_ifc_lite_is_one_line_too() {
    let (folder, text) = (tempfile::tempdir().unwrap(), std::fs::read_to_string(house()).unwrap());
    let path = folder.path().join("wide.ifc");
    std::fs::write(&path, text.replacen(",1.,0.4)", ",1.E30,0.4)", 1)).unwrap();
    assert!(refused(command("info", &path, &[])).contains("could not be built (a panic: "));
}
