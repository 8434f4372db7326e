//! Every measuring tool, the locks, the list and the units, on a part that was exported in millimetres.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use snappick::glam::{DVec2, DVec3};

use super::display::Display;
use super::models::{PIN_DIAMETER_MM, bracket};
use super::window::{Text, Window, point, shows, texts};

/// Of a value: the file holds f32.
const EXACT_SHARE: f64 = 1e-5;

const PLATE_CORNER: [f64; 3] = [0.0, 10.0, 80.0];
const ON_PLATE: [f64; 3] = [60.0, 10.0, 60.0];
const ON_BACK: [f64; 3] = [20.0, 45.0, 5.0];
const BACK_TOP_LEFT: [f64; 3] = [0.0, 60.0, 5.0];
const BACK_TOP_RIGHT: [f64; 3] = [120.0, 60.0, 5.0];
const BACK_FOOT_RIGHT: [f64; 3] = [120.0, 10.0, 5.0];
const ON_RAMP: [f64; 3] = [60.0, 21.547, 20.0];
const ON_WEDGE_END: [f64; 3] = [80.0, 20.0, 20.0];
const ON_BLOCK_END: [f64; 3] = [115.0, 22.0, 20.0];
const ON_LEFT_PIN: [f64; 3] = [22.83, 19.0, 64.9];
const LEFT_PIN_RIM: [f64; 3] = [20.0, 30.0, 65.665];
const RIGHT_PIN_RIM: [f64; 3] = [100.0, 30.0, 65.665];

pub(super) fn run(display: &Display, binary: &Path, engine: &str) -> Result<()> {
    let part = bracket(&display.folder, 1.0)?;
    let args =
        ["--engine", engine, "--eye=150,190,210", "--target=60,25,40", &part.to_string_lossy()];
    let mut window = Window::open(display, binary, &args)?;
    window.press("m", |state| state["tool"] == "measure")?;
    window.step("units", units)?;
    window.step("lit arcs and faces", lit)?;
    window.step("every measuring tool", tools)?;
    window.step("labels", labels)?;
    window.step("axis locks", locks)?;
    window.step("delete, undo and the table", list)?;
    window.step("second clicks", second_clicks)?;
    window.step("a dimension on a drawing", flat)?;
    window.step("a section along a face", along_face)
}

/// A small part in a file that is in metres, as glTF says, and the same by the option.
pub(super) fn in_metres(display: &Display, binary: &Path) -> Result<()> {
    for (units_per_mm, unit) in [(1e-3, "--file-unit=m"), (1.0, "--file-unit=mm")] {
        let part = bracket(&display.folder, units_per_mm as f32)?;
        Window::open(display, binary, &[unit, &part.to_string_lossy()])?.step(unit, |window| {
            window.press("m", |state| state["tool"] == "measure")?;
            window.click_on("Diameter")?;
            window.click_at(DVec3::from(ON_LEFT_PIN) * units_per_mm)?;
            Ok(window.find("Ø 11.33 mm")?.text)
        })?;
    }
    Ok(())
}

fn values(state: &Value) -> Vec<f64> {
    let measures = state["measures"].as_array().into_iter().flatten();
    measures.filter_map(|measure| measure["value"].as_f64()).collect()
}

/// Clicks on these points, which must add one measurement of this value.
pub(super) fn take(window: &mut Window<'_>, clicks: &[[f64; 3]], expected: f64) -> Result<()> {
    let count = values(&window.state).len();
    clicks.iter().try_for_each(|point| window.click_at(*point))?;
    let values = values(&window.state);
    ensure!(values.len() == count + 1, "clicks on {clicks:?} measure nothing");
    ensure!(
        (values[count] - expected).abs() <= EXACT_SHARE * expected,
        "clicks on {clicks:?} measure {}, not {expected}",
        values[count]
    );
    Ok(())
}

fn clear(window: &mut Window<'_>) -> Result<()> {
    window.press("ctrl+Delete", |state| values(state).is_empty())
}

fn units(window: &mut Window<'_>) -> Result<String> {
    take(window, &[LEFT_PIN_RIM, RIGHT_PIN_RIM], 80.0)?;
    window.find("80.000 m")?;
    window.find("Size 120.000 × 60.000 × 80.000 m")?;
    window.choose("The file is in", "mm")?;
    window.find("80.00 mm")?;
    window.choose("Show in", "in")?;
    window.find("3.150 in")?;
    window.choose("Decimals", "1")?;
    window.find("3.1 in")?;
    window.choose("Show in", "mm")?;
    window.find("80.0 mm")?;
    window.move_to(window.cursor_on(BACK_TOP_RIGHT)?)?;
    window.find("X 120.0  Y 60.0  Z 5.0 mm")?;
    clear(window)?;
    Ok("80.000 m, 80.00 mm, 3.150 in, 3.1 in, 80.0 mm".to_owned())
}

fn lit(window: &mut Window<'_>) -> Result<String> {
    let is_lit = |[r, g, _]: [u8; 3]| g.saturating_sub(r) > 25;
    let beside_facet = window.cursor_on([25.4, 15.0, 61.5])?;
    let pin_top = window.cursor_on([20.0, 30.0, 60.0])?;
    let (plate, back) = (window.cursor_on(ON_PLATE)?, window.cursor_on(ON_BACK)?);
    window.move_to(window.cursor_on([50.0, 10.0, 45.0])?)?;
    window.until_drawn("one flat face lit", |screen| {
        is_lit(screen.at(plate)) && !is_lit(screen.at(back))
    })?;

    // Without `center`, the marker stays on the rim and hides nothing of its far side.
    window.press("F3", |state| !state["snap_modes"].to_string().contains("center"))?;
    window.move_to(window.cursor_on(LEFT_PIN_RIM)?)?;
    let far_rim = window.cursor_on([20.0, 30.0, 60.0 - PIN_DIAMETER_MM / 2.0])?;
    window.until_drawn("the whole rim lit", |screen| {
        is_lit(screen.at(far_rim)) && !is_lit(screen.at(plate))
    })?;
    window.press("F3", |state| state["snap_modes"].to_string().contains("center"))?;

    window.click_on("Cover")?;
    window.move_to(window.cursor_on(ON_LEFT_PIN)?)?;
    window.until_drawn("the cylinder lit, and not its end", |screen| {
        is_lit(screen.at(beside_facet)) && !is_lit(screen.at(pin_top))
    })?;
    Ok("a plane, a circle and a cylinder".to_owned())
}

fn tools(window: &mut Window<'_>) -> Result<String> {
    let radius = PIN_DIAMETER_MM / 2.0;
    let corners = [BACK_TOP_LEFT, BACK_TOP_RIGHT, BACK_FOOT_RIGHT];
    let wedge_edges = [[60.0, 21.547, 30.0], [80.0, 26.0, 30.0]];
    let tools: [(&str, &[[f64; 3]], f64); 19] = [
        ("Distance", &[PLATE_CORNER, BACK_TOP_LEFT], 50_f64.hypot(75.0)),
        // A second click on the last point, or on a polygon's first, ends it.
        ("Path", &[&corners[..], &[BACK_FOOT_RIGHT]].concat(), 170.0),
        ("Polygon", &[&corners[..], &[BACK_TOP_LEFT]].concat(), 3000.0),
        ("Edge", &[[40.0, 10.0, 80.0]], 120.0),
        ("Radius", &[ON_LEFT_PIN], radius),
        ("Diameter", &[RIGHT_PIN_RIM], PIN_DIAMETER_MM),
        ("Thickness", &[ON_BACK], 5.0),
        ("Angle", &wedge_edges, 60.0),
        ("Angle", &[ON_RAMP, ON_PLATE], 30.0),
        (
            "3-point angle",
            &[BACK_TOP_RIGHT, BACK_TOP_LEFT, BACK_FOOT_RIGHT],
            50_f64.atan2(120.0).to_degrees(),
        ),
        ("Slope", &[ON_RAMP], 30.0),
        ("Gap", &[ON_WEDGE_END, ON_BLOCK_END], 35.0),
        ("Clearance", &[ON_WEDGE_END], 25.0),
        ("Cover", &[ON_LEFT_PIN, ON_BACK], 55.0 - radius),
        ("Area", &[ON_BACK], 6000.0),
        ("Perimeter", &[ON_BLOCK_END], 90.0),
        ("Volume", &[ON_BLOCK_END], 5000.0),
        ("Surface", &[ON_BLOCK_END], 1900.0),
        ("Shortest", &[ON_RAMP, ON_BACK], 5.0),
    ];
    // A click without an answer says why, and takes nothing.
    window.click_on("Radius")?;
    window.click_at(ON_PLATE)?;
    window.find("No answer: this is no arc, cylinder or sphere")?;
    ensure!(values(&window.state).is_empty(), "a plane has a radius");
    for (tool, clicks, expected) in tools {
        let button = texts(&window.state).into_iter().find(|shown| shown.text == tool);
        window.click(button.context("there is no such tool")?.center())?;
        take(window, clicks, expected).context(tool)?;
    }
    Ok(format!("{} values within {EXACT_SHARE} of the part's", tools.len()))
}

fn labels(window: &mut Window<'_>) -> Result<String> {
    window.move_to(DVec2::ZERO)?;
    let viewport = *window.view()?.viewport();
    let (least, most) = (viewport.offset_px(), viewport.offset_px() + viewport.size_px());
    let is_label = |text: &Text| text.min.cmpge(least).all() && text.max.cmple(most).all();
    let labels: Vec<Text> = texts(&window.state).into_iter().filter(is_label).collect();
    // The hint is one more.
    ensure!(labels.len() == values(&window.state).len() + 1, "these are the labels: {labels:?}");
    for (index, a) in labels.iter().enumerate() {
        let overlaps = |b: &&Text| a.min.cmplt(b.max).all() && b.min.cmplt(a.max).all();
        let other = labels[..index].iter().find(overlaps);
        ensure!(other.is_none(), "{a:?} overlaps {other:?}");
    }
    for text in
        ["R 5.7 mm", "5000.0 mm³\nBlock", "30.0°\n57.7 %", "30.0°\nof normals; 150.0° at the joint"]
    {
        window.find(text)?;
    }
    let label = window.find("R 5.7 mm")?.center();
    ensure!(
        label.distance(window.cursor_on(ON_LEFT_PIN)?) < 80.0,
        "the radius is far from its pin"
    );
    let on_edge = window.cursor_on([100.0, 10.0, 80.0])?;
    window.until_drawn("the measured edge", |screen| {
        matches!(screen.at(on_edge), [190..=255, 0..=120, _])
    })?;
    clear(window)?;
    Ok(format!("none of {} overlaps another", labels.len()))
}

fn locks(window: &mut Window<'_>) -> Result<String> {
    window.click_on("Distance")?;
    for (key, expected) in [("Right", 120.0), ("Up", 50.0), ("Left", 75.0)] {
        window.click_at(PLATE_CORNER)?;
        window.move_to(window.cursor_on(BACK_TOP_RIGHT)?)?;
        window.find("150.1 mm\nΔX 120.0  ΔY 50.0  ΔZ 75.0")?;
        window.press(key, |state| shows(state, &format!("{expected:.1} mm")))?;
        take(window, &[BACK_TOP_RIGHT], expected)?;
    }
    window.find("ΔX 0.0  ΔY 0.0  ΔZ 75.0")?;
    Ok("120, 50 and 75 of a diagonal".to_owned())
}

fn list(window: &mut Window<'_>) -> Result<String> {
    let is = |expected: &'static [f64]| move |state: &Value| values(state) == expected;
    window.key("t")?;
    let table = [
        "No.\tMeasure\tValue\tUnit\tΔX\tΔY\tΔZ\tItems",
        "1\tDistance\t120.0\tmm\t120.0\t0.0\t0.0\t'=1+1 plate to Back",
        "2\tDistance\t50.0\tmm\t0.0\t50.0\t0.0\t'=1+1 plate to Back",
        "3\tDistance\t75.0\tmm\t0.0\t0.0\t75.0\t'=1+1 plate to Back",
    ];
    window.until_copied(|copied| copied.lines().eq(table))?;

    let cross = window.beside("2. Distance   50.0 mm")?;
    window.click(cross.center())?;
    window.until("the second to go", is(&[120.0, 75.0]))?;
    window.press("ctrl+z", is(&[120.0, 50.0, 75.0]))?;
    window.press("ctrl+y", is(&[120.0, 75.0]))?;

    // Undo takes back an unfinished click first.
    window.click_at(PLATE_CORNER)?;
    window.press("ctrl+z", |state| state["anchor"].is_null() && values(state).len() == 2)?;
    window.press("s", |state| state["tool"] == "select")?;
    window.click_on("120.0 mm")?;
    window.press("Delete", is(&[75.0]))?;
    clear(window)?;
    window.press("ctrl+z", is(&[75.0]))?;
    clear(window)?;
    Ok("by its cross and by its label; a name that is a formula stays text".to_owned())
}

fn second_clicks(window: &mut Window<'_>) -> Result<String> {
    window.press("m", |state| state["tool"] == "measure")?;
    window.click_on("Area")?;
    take(window, &[ON_BACK, ON_BACK], 6000.0)?;
    window.click_on("Gap")?;
    take(window, &[ON_WEDGE_END, ON_WEDGE_END, ON_BLOCK_END], 35.0)?;
    window.click_on("Distance")?;
    window.click_at(PLATE_CORNER)?;
    window.press("BackSpace", |state| state["anchor"].is_null() && values(state).len() == 2)?;
    clear(window)?;
    Ok("a double click counts once, and Backspace takes back a point".to_owned())
}

/// The two corners are one above the other on screen, and 75 apart in depth.
fn flat(window: &mut Window<'_>) -> Result<String> {
    window.press("3", |state| state["camera"]["height"].is_number())?;
    take(window, &[PLATE_CORNER, BACK_TOP_LEFT], 50.0)?;
    window.key("Down")?;
    take(window, &[PLATE_CORNER, BACK_TOP_LEFT], 50_f64.hypot(75.0))?;
    window.find("90.1 mm\nΔY 50.0  ΔZ 75.0")?;
    Ok("it is the rise, or else says how deep it runs".to_owned())
}

fn along_face(window: &mut Window<'_>) -> Result<String> {
    window.press("2", |state| point(&state["camera"]["up"]).z < -0.99)?;
    window.press("c", |state| state["section"].is_object())?;
    window.click_on("Clicked face")?;
    window.until("the whole part", |state| state["section"].is_null())?;
    // The middle of the ramp's edge is near, and must not be taken in the face's place.
    window.click_at([60.0, 21.547, 29.0])?;
    let outward = point(&window.state["section"]["outward"]);
    let normal = DVec3::new(-0.5, 0.75_f64.sqrt(), 0.0);
    ensure!(outward.distance(normal) < EXACT_SHARE, "it faces {outward}");
    Ok(format!("it faces {outward:.3}"))
}
