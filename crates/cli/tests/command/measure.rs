//! Measures, locks and caps, mostly on the entrance door: a leaf of 0.9 × 2.1 × 0.06 m, and a handle
//! of 0.03 × 0.4 × 0.05 m.

use serde_json::{Value, json};

use crate::{AT_DOOR, DOOR, at_door, building, command, refused, succeeds};

#[track_caller]
fn assert_close(actual: &Value, expected: f64) {
    assert!((actual.as_f64().unwrap() - expected).abs() < 1e-5, "{actual} is not {expected}");
}

fn in_words(words: &str) -> String {
    succeeds(command(&format!("{words} {AT_DOOR}"), &building(), &[]))
}

#[test]
fn a_measure_is_taken_of_cursors_items_and_points() {
    for (words, expected) in [
        ("area --at 650,340", 1.89),
        ("perimeter --at 650,340", 6.0),
        ("thickness --at 650,340", 0.06),
        ("slope --at 650,340", 90.0),
        ("slope --at 650,340 --vertical 0,1,1", 45.0),
        ("distance --at 683,257 --point -2.95,0,7.02 --anchor -2.95,0,7.02 --lock y", 2.15),
        ("length --at 640,257 --at 683,360", 3.0),
        ("angle --at 597,257 --at 683,257 --at 683,463", 90.0),
        ("volume --item 0:2161", 0.9 * 2.1 * 0.06 + 0.03 * 0.4 * 0.05),
        ("least --item 2161 --point -2.9,1.1,9.02", 2.0),
        ("area --point 0,0,0 --point 4,0,0 --point 0,3,0", 6.0),
    ] {
        assert_close(&at_door(&format!("measure --what {words}"))["value"], expected);
    }
    let area = in_words("measure --what area --at 650,340");
    assert!(
        area.contains("Entrance door") && area.ends_with("Area 1.89  (centroid -2.5, 1.1, 7.02)\n"),
        "{area}"
    );
}

#[test]
fn a_measure_without_a_value_says_why_and_a_wrong_request_is_refused() {
    let radius = at_door("measure --what radius --at 650,340");
    assert_eq!(
        (&radius["value"], &radius["reason"]),
        (&Value::Null, &json!("this is no arc, cylinder or sphere"))
    );
    assert!(
        in_words("measure --what radius --at 650,340")
            .ends_with("No radius: this is no arc, cylinder or sphere\n")
    );
    for (words, cause) in [
        ("measure --what gap --at 1,1", "two faces"),
        ("measure --what volume --item 999999", "no item 999999"),
        ("snap --at 1,1 --lock y", "--anchor"),
        ("measure --at 1,1 --point 0,0,0 --lock y", "--anchor"),
        ("measure --what area --at 1,1 --lock y", "snapped"),
        ("snap --at 1,1 --modes keypoint --divisions 0", "1 to 1000"),
    ] {
        let message = refused(command(words, &building(), &[]));
        assert!(message.contains(cause), "{words}: {message}");
    }
}

#[test]
fn a_lock_keeps_one_part_of_a_diagonal() {
    for (lock, expected) in [("x", 0.9), ("y", 2.1), ("yz", 2.1), ("0,-3,0", 2.1)] {
        assert_close(
            &at_door(&format!("measure --from 597,463 --to 683,257 --lock {lock}"))["distance"],
            expected,
        );
    }
}

#[test]
fn a_hit_gives_its_geometry_and_an_edge_its_keypoints() {
    let top = at_door("snap --at 626,257 --modes keypoint --divisions 3 --geometry");
    assert_close(&top["hit"]["point"][0], -2.65);
    assert_eq!(
        (&top["hit"]["curve"]["kind"], &top["hit"]["face"]["kind"]),
        (&json!("line"), &json!("plane"))
    );
    assert!(in_words("pick --at 650,340 --geometry").ends_with("  face       plane\n"));
}

#[test]
fn a_cut_door_has_a_cap_to_pick_measure_and_draw() {
    let cut = "--clip 0,0,-1,6.99";
    assert_ne!(at_door(&format!("pick --at 650,340 {cut}"))["hit"]["local_id"], DOOR);
    let on_cap = at_door(&format!("pick --at 650,340 {cut} --caps"));
    assert_eq!((&on_cap["hit"]["local_id"], &on_cap["hit"]["cap"]), (&json!(DOOR), &json!(true)));
    assert_close(
        &at_door(&format!("measure --what area --at 650,340 {cut} --caps"))["value"],
        1.89,
    );

    let caps = at_door(&format!("caps {cut}"));
    let own = caps["caps"].as_array().unwrap().iter().find(|cap| cap["local_id"] == DOOR).unwrap();
    assert_eq!(own["rings"][0].as_array().unwrap().len(), 4);
    assert!(in_words(&format!("caps {cut}")).contains("area 1.89        IFCDOOR  Entrance door"));
}

#[test]
fn planes_that_must_all_cut_take_out_a_corner() {
    let is_door = |at: &str, rule: &str| {
        let words =
            format!("pick --at {at} --clip -1,0,0,-2.5 --clip 0,-1,0,1.1 --clip-rule {rule}");
        at_door(&words)["hit"]["local_id"] == DOOR
    };
    let quarters = ["620,400", "660,400", "620,300", "660,300"];
    assert_eq!(quarters.map(|at| is_door(at, "any")), [true, false, false, false]);
    assert_eq!(quarters.map(|at| is_door(at, "all")), [true, true, true, false]);
}

#[test]
fn a_case_file_has_measures() {
    let case = json!({
        "models": [building()], "viewport": [1280, 720],
        "camera": {"eye": [-2.5, 1.1, 20], "target": [-2.5, 1.1, 0], "up": [0, 1, 0], "ortho_height": 7.2, "near": 0.1, "far": 100},
        "measures": [
            {"measure": "area", "cursors": [[650, 340]]},
            {"measure": "length", "cursors": [[640, 257]], "modes": ["edge"]},
            {"measure": "radius", "cursors": [[650, 340]]},
        ],
    });
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, case.to_string()).unwrap();
    let reply: Value = serde_json::from_str(&succeeds(command("query", file.path(), &[]))).unwrap();
    assert_close(&reply["measures"][0]["value"], 1.89);
    assert_close(&reply["measures"][1]["value"], 0.9);
    assert!(reply["measures"][2]["value"].is_null() && reply["measures"][2]["reason"].is_string());
}
