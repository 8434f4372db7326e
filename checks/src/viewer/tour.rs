//! What a user does with the sample building, and what must come of it.

use std::path::Path;

use anyhow::{Result, ensure};
use serde_json::{Value, json};
use snappick::glam::{DVec2, DVec3};

use super::display::Display;
use super::window::{Window, hovered, point};

const DOOR: &str = "Entrance door";
const WALL: &str = "South wall, ground floor";
const DOOR_MIDDLE: DVec3 = DVec3::new(-2.6, 1.4, 7.02);
const DOOR_DIAGONAL: [DVec3; 2] = [DVec3::new(-2.95, 0.05, 7.02), DVec3::new(-2.05, 2.15, 7.02)];
const ON_WALL: DVec3 = DVec3::new(-3.7, 2.5, 7.0);
/// A hundredth of a millimetre: the file holds f32.
const EXACT_M: f64 = 1e-5;
/// Snaps are asked for from beside their targets.
const ASIDE_PX: DVec2 = DVec2::new(3.0, -2.0);

pub(super) fn run(display: &Display, binary: &Path, engine: &str) -> Result<()> {
    let mut window =
        Window::open(display, binary, &["--engine", engine, "--eye=3,7,24", "--target=-1,3.5,7"])?;
    window.step("start", |window| {
        ensure!(window.state["engine"] == engine, "another engine answers");
        Ok(format!("the {engine} engine"))
    })?;
    window.step("hover", hover)?;
    window.step("click", click)?;
    window.step("hide and isolate", hide)?;
    window.step("measure", measure)?;
    window.step("section", section)?;
    window.step("orbit, pan and zoom", navigate)?;
    window.step("marquee and lasso", enclose)?;
    window.step("overlay", overlay)?;
    window.step("files", |window| files(window, &display.folder))
}

fn selected(state: &Value) -> Vec<&str> {
    state["selection"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(|item| item["name"].as_str())
        .collect()
}

fn is_near(value: &Value, expected: DVec3) -> bool {
    point(value).distance(expected) < EXACT_M
}

fn hover(window: &mut Window<'_>) -> Result<String> {
    let (door, wall) = (window.cursor_on(DOOR_MIDDLE)?, window.cursor_on(ON_WALL)?);
    window.move_to(wall)?;
    ensure!(hovered(&window.state) == WALL, "the wall is not hovered");
    let is_teal = |[r, g, b]: [u8; 3]| r < 50 && g > 80 && b > g;
    window.until_drawn("the door in its own colour", |screen| is_teal(screen.at(door)))?;

    let hover = window.move_to(door)?;
    ensure!(hovered(&window.state) == DOOR, "the door is not hovered");
    ensure!(
        (point(&hover["point"]).z - DOOR_MIDDLE.z).abs() < EXACT_M,
        "the point is not on the door"
    );
    window.until_drawn("the door lit", |screen| screen.at(door)[0] > 70)?;
    Ok(format!("{DOOR} at {:.3}", point(&hover["point"])))
}

fn click(window: &mut Window<'_>) -> Result<String> {
    window.click(window.cursor_on(DOOR_MIDDLE)?)?;
    let door = &window.state["selection"][0];
    let facts = json!(["category", "name", "guid", "local_id"].map(|key| &door[key]));
    ensure!(
        facts == json!(["IFCDOOR", DOOR, "3H6gDu8Z2OBhsee7JqM2bZ", 2161]),
        "the door is not selected"
    );
    window.press("n", |state| selected(state) == ["Ground floor slab"])?;
    Ok(format!("{facts}, and the floor behind it"))
}

fn hide(window: &mut Window<'_>) -> Result<String> {
    window.click(window.cursor_on(DOOR_MIDDLE)?)?;
    window.press("h", |state| hovered(state) == "Ground floor slab")?;
    window.press("a", |state| hovered(state) == DOOR)?;

    window.click(window.cursor_on(DOOR_MIDDLE)?)?;
    let wall = window.cursor_on(ON_WALL)?;
    window.move_to(wall)?;
    window.press("i", |state| state["hover"].is_null())?;
    window
        .until_drawn("the background", |screen| screen.at(wall).iter().all(|value| *value > 220))?;
    let beside = window.cursor_on(DOOR_MIDDLE.with_x(-2.95))? - DVec2::new(3.0, 0.0);
    ensure!(window.move_to(beside)?["item"]["name"] == DOOR, "a near miss is not forgiven");
    window.move_to(wall)?;
    window.press("a", |state| hovered(state) == WALL)?;
    window.press("Escape", |state| selected(state).is_empty())?;
    Ok("what is hidden is neither drawn nor picked".to_owned())
}

fn measure(window: &mut Window<'_>) -> Result<String> {
    window.press("m", |state| state["tool"] == "measure")?;
    for corner in DOOR_DIAGONAL {
        window.click(window.cursor_on(corner)? + ASIDE_PX)?;
    }
    let measured = window.state["measurements"][0].clone();
    ensure!(
        is_near(&measured["from"], DOOR_DIAGONAL[0]) && is_near(&measured["to"], DOOR_DIAGONAL[1]),
        "the ends are not the door's corners"
    );
    let (distance, expected) =
        (measured["distance"].as_f64().unwrap_or(f64::NAN), 0.9_f64.hypot(2.1));
    ensure!((distance - expected).abs() < EXACT_M, "the diagonal is not {expected}");

    ensure!(window.state["hover"]["kind"] == "vertex", "the corner is not a vertex");
    // The door laps into the wall, whose face its edge enters 2 cm behind the corner.
    window.press("F1", |state| state["hover"]["kind"] == "intersection")?;
    let entry = DOOR_DIAGONAL[1].with_z(7.0);
    ensure!(is_near(&window.state["hover"]["point"], entry), "the edge does not enter the wall");
    window.press("F2", |state| state["hover"]["kind"] == "edge")?;
    window.press("F2", |state| state["hover"]["kind"] == "intersection")?;
    window.press("F1", |state| state["hover"]["kind"] == "vertex")?;
    window.press("Delete", |state| state["measurements"] == json!([]))?;
    Ok(format!("the door's diagonal is {distance:.6} m, of {expected:.6} m"))
}

fn section(window: &mut Window<'_>) -> Result<String> {
    window.press("c", |state| state["section"].is_object())?;
    let before = point(&window.state["section"]["point"]);
    let handle = window.cursor_on(before)?;
    let lower = window.cursor_on(before - DVec3::Y)?;
    window.drag(1, &[handle, handle.midpoint(lower).round(), lower])?;
    let moved = point(&window.state["section"]["point"]) - before;
    // A pixel is 2.4 cm there.
    ensure!(moved.distance(DVec3::NEG_Y) < 0.05, "the plane moved by {moved}, not a metre down");

    // A click puts the plane through a snap: the middle of the door's left edge.
    let middle = DVec3::new(-2.95, 1.1, 7.02);
    window.click(window.cursor_on(middle)? + ASIDE_PX)?;
    ensure!(is_near(&window.state["section"]["point"], middle), "the plane is not at the midpoint");

    // The cut makes a corner on the right edge. The one at the door's back is just above it.
    window.press("m", |state| state["tool"] == "measure")?;
    let corner = middle.with_x(-2.05);
    let snap = window.move_to(window.cursor_on(corner)? + DVec2::new(0.0, 4.0))?;
    ensure!(snap["kind"] == "vertex" && is_near(&snap["point"], corner), "the cut has no corner");
    let axis = DVec3::new(4.0, 1.1, 6.5);
    let snap = window.move_to(window.cursor_on(axis)? + DVec2::new(0.0, 6.0))?;
    ensure!(snap["kind"] == "center" && is_near(&snap["point"], axis), "the column has no centre");

    window.press("s", |state| state["tool"] == "select")?;
    let upstairs = window.cursor_on([-3.7, 8.0, 7.0])?;
    ensure!(window.move_to(upstairs)?.is_null(), "what is cut away is picked");
    window.until_drawn("the cut", |screen| screen.at(upstairs).iter().all(|value| *value > 220))?;
    window.press("x", |state| hovered(state) == "South wall, second floor")?;
    window.press("x", |state| is_near(&state["section"]["point"], middle))?;
    window.press("x", |state| state["section"].is_null())?;
    Ok(format!("dragged {:.3} m, snapped to y = 1.1, with a vertex on the cut", -moved.y))
}

fn navigate(window: &mut Window<'_>) -> Result<String> {
    let door = window.cursor_on(DOOR_MIDDLE)?;
    let grip = point(&window.move_to(door)?["point"]);
    let eye = window.view()?.eye();
    window.drag(1, &[door, door + DVec2::new(40.0, 10.0)])?;
    ensure!(window.view()?.eye().distance(eye) > 1.0, "the camera did not orbit");
    ensure!(window.cursor_on(grip)? == door, "the pivot moved on screen");

    let to = door + DVec2::new(60.0, -50.0);
    window.drag(3, &[door, to])?;
    ensure!(window.cursor_on(grip)? == to, "the pan did not follow the cursor");

    let distance = window.view()?.eye().distance(grip);
    window.scroll_up(3)?;
    window.until("the zoom", |state| {
        point(&state["camera"]["eye"]).distance(grip) < 0.8 * distance
    })?;
    ensure!(window.cursor_on(grip)? == to, "the zoom left the cursor");
    Ok("the picked point stays put".to_owned())
}

fn enclose(window: &mut Window<'_>) -> Result<String> {
    window.press("3", |state| state["camera"]["height"].is_number())?;
    window.press("b", |state| state["tool"] == "marquee")?;
    let on_front = |window: &Window<'_>, corners: &[[f64; 2]]| -> Result<Vec<DVec2>> {
        corners.iter().map(|&[x, y]| window.cursor_on([x, y, 7.0])).collect()
    };
    window.drag(1, &on_front(window, &[[-3.4, 3.25], [-1.6, 0.6]])?)?;
    let mut names = selected(&window.state);
    names.sort_unstable();
    ensure!(names == [DOOR, "First floor slab", WALL], "the marquee took {names:?}");
    let names = names.join("; ");

    // The box around this triangle would take the door too.
    window.press("l", |state| state["tool"] == "lasso")?;
    window.drag(1, &on_front(window, &[[-3.9, 1.6], [-3.9, 2.9], [-2.4, 2.9]])?)?;
    ensure!(selected(&window.state) == [WALL], "the lasso took more or less than the wall");
    window.press("Escape", |state| selected(state).is_empty())?;
    Ok(names)
}

fn overlay(window: &mut Window<'_>) -> Result<String> {
    let door = window.cursor_on(DOOR_MIDDLE)?;
    for channel in ["id", "depth", "normal"] {
        window.press("v", |state| state["overlay"] == channel)?;
    }
    let is_plus_z = |[r, g, b]: [u8; 3]| r.abs_diff(128) < 2 && g.abs_diff(128) < 2 && b == 255;
    window.until_drawn("the door's normal", |screen| is_plus_z(screen.at(door)))?;
    window.press("v", |state| state["overlay"] == "edges")?;
    window.press("v", |state| state["overlay"].is_null())?;
    Ok("id, depth, normal, edges".to_owned())
}

fn files(window: &mut Window<'_>, folder: &Path) -> Result<String> {
    window.click(window.cursor_on(DOOR_MIDDLE)?)?;
    let (good, bad) = (snappick_testkit::scenes::building_path(), folder.join("truncated.frag"));
    std::fs::write(&bad, &std::fs::read(&good)?[..1000])?;
    let before = window.state.clone();
    window.open_file(&bad, |state| state["errors"][0].is_string())?;
    let error = window.state["errors"][0].to_string();
    ensure!(error.contains("truncated.frag"), "the message does not name the file");
    ensure!(selected(&window.state) == [DOOR], "the selection was lost");
    ensure!(
        ["files", "camera"].iter().all(|key| window.state[key] == before[key]),
        "the scene has changed"
    );

    window.open_file(&good, |state| state["files"] == json!(["building.frag"]))?;
    ensure!(window.state["errors"] == json!([]), "the old error is still shown");
    Ok("a bad one is named and changes nothing, a good one opens".to_owned())
}
