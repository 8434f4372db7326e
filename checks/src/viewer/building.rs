//! What a coordinator does with an IFC file: properties, coordinates, categories, plans and cuts.

use std::path::Path;

use anyhow::{Result, ensure};
use serde_json::Value;
use snappick::glam::DVec2;
use snappick_testkit::house::House;
use snappick_testkit::scenes::{cuboid, quad};

use super::display::Display;
use super::measuring::take;
use super::models::{Mode, write_gltf};
use super::window::{Window, hovered, point, shows};

/// The project's (x, y, z) is the world's (x, z, −y).
const ON_DOOR: [f64; 3] = [1.0, 4.0, -0.1];
const EXACT_M: f64 = 1e-6;

pub(super) fn run(display: &Display, binary: &Path) -> Result<()> {
    let house = display.folder.join("house.ifc");
    std::fs::write(
        &house,
        House::default().ifc().replace("Pset_DoorCommon", &"Pset_Long".repeat(9)),
    )?;
    let at_a_door = ["--eye=1,4,9", "--target=1,4,0", &house.to_string_lossy()];
    let mut window = Window::open(display, binary, &at_a_door)?;
    window.step("an IFC file's properties", properties)?;
    window.step("source coordinates", coordinates)?;
    window.step("categories", categories)?;
    window.step("a storey's plan", plan)?;
    window.step("a typed height", typed_height)?;
    drop(window);

    let terrace = display.folder.join("terrace.ifc");
    std::fs::write(&terrace, House { storeys: 8, bays: 20, ..House::default() }.ifc())?;
    Window::open(display, binary, &[&terrace.to_string_lossy()])?
        .step("a drag of the cut", drag)?;

    let leaf = quad([[1.0, 0.0, 1.0], [2.0, 0.0, 1.0], [2.0, 2.0, 1.0], [1.0, 2.0, 1.0]]);
    let nodes = [
        ("Floor", cuboid([0.0, -0.2, 0.0], [3.0, 0.0, 2.0]).into_flattened()),
        ("Door", leaf.as_flattened().to_vec()),
    ];
    let room = write_gltf(display.folder.join("room.gltf"), Mode::Triangles, &nodes)?;
    Window::open(display, binary, &[&room.to_string_lossy()])?
        .step("a door that is no solid", sheet)
}

fn cut_height(state: &Value) -> f64 {
    point(&state["section"]["point"]).y
}

fn is_cut_at(height_m: f64) -> impl Fn(&Value) -> bool {
    move |state| (cut_height(state) - height_m).abs() < EXACT_M
}

fn is_dark(color: [u8; 3]) -> bool {
    color.iter().all(|value| *value < 110)
}

fn properties(window: &mut Window<'_>) -> Result<String> {
    let viewport = window.state["viewport"].clone();
    window.click_at(ON_DOOR)?;
    ensure!(hovered(&window.state) == "Door 1.0", "the door is not picked where it is drawn");
    window.move_to(DVec2::ZERO)?;
    ensure!(window.state["viewport"] == viewport, "a set's long name has moved the canvas");
    let rows =
        [("Category", "IFCDOOR"), ("Storey", "Level 1"), ("Tag", "D1.0"), ("FireRating", "EI30")];
    for (name, value) in rows {
        ensure!(window.beside(name)?.text == value, "its {name} is not {value}");
    }
    Ok(format!("{rows:?}"))
}

/// The map is turned so that the project's x runs along (0.6, 0.8).
fn coordinates(window: &mut Window<'_>) -> Result<String> {
    window.press("m", |state| state["tool"] == "measure")?;
    window.move_to(window.cursor_on([4.0, 5.8, 0.0])?)?;
    window.find("X 4.000  Y 0.000  Z 5.800 m")?;
    let on_map = window.find("EPSG:25833  E 452002.400  N 4539003.200  H 115.800")?;

    // The project's Z is up, and so is the arrow's lock.
    window.click_at([2.5, 4.0, 0.0])?;
    window.key("Up")?;
    take(window, &[[4.0, 5.8, 0.0]], 1.8)?;
    window.find("ΔX 0.000  ΔY 0.000  ΔZ 1.800")?;
    window.press("Delete", |state| state["measures"][0].is_null())?;
    window.press("s", |state| state["tool"] == "select")?;
    Ok(on_map.text)
}

fn categories(window: &mut Window<'_>) -> Result<String> {
    let door = window.cursor_on(ON_DOOR)?;
    window.press("Escape", |state| state["selection"][0].is_null())?;
    let is_brown = |[r, _, b]: [u8; 3]| r.saturating_sub(b) > 50;
    window.move_to(DVec2::ZERO)?;
    window.until_drawn("the door", |screen| is_brown(screen.at(door)))?;
    window.click_on("IFCDOOR")?;
    window.until_drawn("no door", |screen| !is_brown(screen.at(door)))?;
    ensure!(window.move_to(door)?.is_null(), "a hidden door is picked, or a room");
    window.press("r", |state| hovered(state) == "Room 1.0")?;
    window.press("r", |state| state["hover"].is_null())?;
    window.press("a", |state| hovered(state) == "Door 1.0")?;
    Ok("doors and rooms go and come".to_owned())
}

fn plan(window: &mut Window<'_>) -> Result<String> {
    window.click_on("Level 0 0.000")?;
    window.until("the plan of level 0", is_cut_at(1.2))?;
    window.click_on("Level 1 3.000")?;
    window.until("the plan of level 1", is_cut_at(4.2))?;
    ensure!(window.view()?.forward().y < -0.999_999, "the camera does not look down");

    let on_caps = [("Wall 1.0", [2.0, 4.2, -0.1]), ("Door 1.0", [1.0, 4.2, -0.125])];
    let floor = window.cursor_on([1.0, 3.0, -2.0])?;
    for (name, on_cap) in on_caps {
        let cursor = window.cursor_on(on_cap)?;
        window.move_to(DVec2::ZERO)?;
        window.until_drawn("a cap", |screen| {
            is_dark(screen.at(cursor)) && !is_dark(screen.at(floor))
        })?;
        let hover = window.move_to(cursor)?;
        ensure!(hover["item"]["name"] == name, "{name} is not picked");
        ensure!(
            (point(&hover["point"]).y - 4.2).abs() < EXACT_M,
            "{name} is not picked on its cap"
        );
    }
    window.press("m", |state| state["tool"] == "measure")?;
    window.click_on("Area")?;
    take(window, &[on_caps[0].1], 1.0 * 0.2)?;
    window.click_on("Diameter")?;
    take(window, &[[3.15, 4.2, -3.0]], 0.3)?;
    window.click_on("Thickness")?;
    take(window, &[[1.6, 4.2, -0.1]], 0.2)?;
    window.click_on("Distance")?;
    take(window, &[[0.0, 4.2, 0.0], [8.0, 4.2, 0.0]], 8.0)?;
    window.key("t")?;
    window.until_copied(|table| table.contains("\t200.0\tmm") && table.contains("\t8000.0\tmm"))?;

    window.find("Ø 300.0 mm")?;
    window.click_on("Level 0 0.000")?;
    window.until("no measurements of the storey above", |state| !shows(state, "Ø 300.0 mm"))?;
    window.click_on("Level 1 3.000")?;
    window.find("Ø 300.0 mm")?;
    Ok("cut 1.2 m above the floor; caps are drawn, picked and measured".to_owned())
}

fn typed_height(window: &mut Window<'_>) -> Result<String> {
    window.press("c", |state| state["tool"] == "section")?;
    let field = window.beside("Height")?;
    ensure!(field.text == "4.200", "the field has {}", field.text);
    window.enter(&field, "2.596", is_cut_at(2.596))?;
    window.enter(&field, "900 mm", is_cut_at(0.9))?;
    window.enter(&field, "high", |state| state["errors"][0].to_string().contains("high"))?;
    ensure!(is_cut_at(0.9)(&window.state), "a bad height has moved the cut");
    window.enter(&field, "1e308", |state| (5.8..6.0).contains(&cut_height(state)))?;

    // A height that was typed and left must not come back later.
    window.type_into(&field, "2.5")?;
    window.click_on("Select")?;
    window.click_on("Level 0 0.000")?;
    window.press("c", |state| state["tool"] == "section")?;
    window.move_to(DVec2::ZERO)?;
    ensure!(is_cut_at(1.2)(&window.state), "an old text has moved the cut");

    window.click_on("Flip")?;
    window.until("the flip", |state| point(&state["section"]["outward"]).y == -1.0)?;
    window.enter(&field, "1,5", is_cut_at(1.5))?;
    Ok("2.596, 900 mm and 1,5; a word is refused".to_owned())
}

/// A pixel is a decimetre here, since the terrace is 80 m long.
fn drag(window: &mut Window<'_>) -> Result<String> {
    window.press("c", |state| state["section"].is_object())?;
    let mut moves = Vec::new();
    for view in ["1", "2", "3"] {
        let camera = window.state["camera"].clone();
        window.press(view, |state| view == "1" || state["camera"] != camera)?;
        let before = point(&window.state["section"]["point"]);
        let handle = window.cursor_on(before)?;
        window.drag(1, &[0.0, 20.0, 40.0].map(|px| handle + DVec2::Y * px))?;
        let moved = before.y - cut_height(&window.state);
        ensure!((0.5..=1.0 + EXACT_M).contains(&moved), "40 px move the cut by {moved} m");
        moves.push(moved);
    }
    Ok(format!("40 px lower it by {moves:.2?} m, in 3D, a plan and an elevation"))
}

fn sheet(window: &mut Window<'_>) -> Result<String> {
    window.press("2", |state| state["camera"]["height"].is_number())?;
    window.press("x", |state| state["section"].is_object())?;
    window.move_to(DVec2::ZERO)?;
    let door = window.cursor_on([1.5, 1.0, 1.0])?;
    window.until_drawn("the door's outline", |screen| {
        [-1.0, 0.0, 1.0].into_iter().any(|px| is_dark(screen.at(door + DVec2::Y * px)))
    })?;
    ensure!(window.move_to(door + DVec2::Y * 2.0)?["item"]["name"] == "Door", "it is not picked");
    Ok("a plan shows its outline, and picks it".to_owned())
}
