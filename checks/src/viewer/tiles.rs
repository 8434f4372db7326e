//! A tileset that streams, one on the globe, and a point cloud.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use snappick::glam::{DMat4, DVec2, DVec3, Vec3};
use snappick_testkit::city::{self, City};
use snappick_testkit::{clouds, scenes};

use super::display::Display;
use super::measuring::take;
use super::models::{Mode, bracket, write_gltf};
use super::window::{Window, point, texts};

/// Of the city. A tile's ground is as many metres high as its level.
const FINEST_LEVEL: f64 = 7.0;

pub(super) fn run(display: &Display, binary: &Path) -> Result<()> {
    let open = |path: PathBuf| Window::open(display, binary, &[&path.to_string_lossy()]);
    open(write_city(&display.folder.join("city"))?)?.step("a streamed city", stream)?;
    let mut window = open(write_on_globe(&display.folder)?)?;
    window.step("a tileset on the globe", globe)?;
    window.step("files that lie far apart", far_apart)?;
    drop(window);

    let ground = clouds::grid(0.5, 5.0, 0.0, 0.0).into_iter().map(|at| Vec3::new(at.x, 0.0, at.y));
    let nodes = [("Scan", ground.chain([Vec3::new(0.0, 4.0, -5.0)]).collect())];
    open(write_gltf(display.folder.join("scan.gltf"), Mode::Points, &nodes)?)?
        .step("a point cloud", cloud)
}

fn write_city(folder: &Path) -> Result<PathBuf> {
    let cells = (0..=FINEST_LEVEL as u32).flat_map(|level| {
        let side = 0..1_u32 << level;
        side.clone().flat_map(move |x| side.clone().map(move |y| format!("{level}/{x}/{y}")))
    });
    let names =
        cells.flat_map(|cell| [format!("tiles/{cell}.glb"), format!("subtrees/{cell}.subtree")]);
    for name in names.chain([city::TOP.to_owned()]) {
        if let Some(bytes) = City(2).file(&name) {
            let path = folder.join(name);
            std::fs::create_dir_all(path.parent().context("it is in the folder")?)?;
            std::fs::write(path, bytes)?;
        }
    }
    Ok(folder.join(city::TOP))
}

/// As the list of files has it.
fn tile_count(state: &Value) -> Result<usize> {
    let count =
        texts(state).into_iter().find_map(|shown| shown.text.split_once(" tile")?.0.parse().ok());
    count.context("no count of tiles is shown")
}

fn stream(window: &mut Window<'_>) -> Result<String> {
    let height = |state: &Value| point(&state["hover"]["point"]).z.round();
    window.press("2", |state| state["camera"]["height"].is_number())?;
    let far = window.state["camera"].clone();
    let cursor = window.cursor_on([5000.0, 2500.0, 0.0])?;
    window.click(cursor)?;
    let (coarse, coarse_count) = (height(&window.state), tile_count(&window.state)?);
    ensure!(coarse < FINEST_LEVEL - 2.0, "from afar the ground is of level {coarse}");
    ensure!(window.state["selection"][0]["feature_id"].is_number(), "a click takes a whole tile");
    window.press("h", |state| state["hover"].is_null())?;

    window.scroll_up(25)?;
    window.until("the finest tiles", |state| height(state) == FINEST_LEVEL)?;
    let fine_count = tile_count(&window.state)?;
    ensure!(coarse_count.max(fine_count) < City::tile_count() / 50, "{fine_count} tiles are shown");

    // The coarse tile has left the scene and comes back, with its ground still hidden.
    window.until_still()?;
    window.press("2", |state| state["camera"]["height"] == far["height"])?;
    ensure!(window.state["hover"].is_null(), "what was hidden is back");
    window.press("a", |state| height(state) == coarse)?;
    Ok(format!(
        "{coarse_count} tiles from afar and {fine_count} from near, of {}",
        City::tile_count()
    ))
}

/// East, north, up and the origin, at 50° N and 10° E on the WGS 84 ellipsoid.
fn globe_from_site() -> DMat4 {
    const SEMI_MAJOR_M: f64 = 6_378_137.0;
    const ECCENTRICITY_SQUARED: f64 = 6.694_379_990_14e-3;
    let [longitude, latitude] =
        [10_f64, 50.0].map(|degrees| DVec2::from_angle(degrees.to_radians()));
    let (up, east) = ((longitude * latitude.x).extend(latitude.y), longitude.perp().extend(0.0));
    let radius_m = SEMI_MAJOR_M / (1.0 - ECCENTRICITY_SQUARED * latitude.y.powi(2)).sqrt();
    let origin = radius_m * up.with_z(up.z * (1.0 - ECCENTRICITY_SQUARED));
    DMat4::from_cols(
        east.extend(0.0),
        up.cross(east).extend(0.0),
        up.extend(0.0),
        origin.extend(1.0),
    )
}

/// The bracket, 120 m long. Its geometric error is so small that a stream leaves it out of a view
/// that it fills, and the viewer must show it all the same.
fn write_on_globe(folder: &Path) -> Result<PathBuf> {
    bracket(folder, 1.0)?;
    let tileset = json!({
        "asset": { "version": "1.1" }, "geometricError": 0.5,
        "root": {
            "transform": globe_from_site().to_cols_array(), "geometricError": 0, "refine": "ADD",
            "boundingVolume": { "sphere": [60, -40, 30, 80] }, "content": { "uri": "bracket.gltf" },
        },
    });
    let path = folder.join("On the globe.json");
    std::fs::write(&path, tileset.to_string())?;
    Ok(path)
}

fn globe(window: &mut Window<'_>) -> Result<String> {
    let on_globe = |at: [f64; 3]| globe_from_site().transform_point3(DVec3::from(at)).to_array();
    window.press("m", |state| state["tool"] == "measure")?;
    take(window, &[on_globe([120.0, -5.0, 10.0]), on_globe([120.0, -5.0, 60.0])], 50.0)?;
    // Towards the Earth's centre, that edge would lean by 0.17 m.
    window.choose("Decimals", "2")?;
    let deltas = window.find("ΔE 0.00  ΔN 0.00  ΔH 50.00")?;
    window.move_to(window.cursor_on(on_globe([0.0, 0.0, 60.0]))?)?;
    let place = window.find("Lat 50.00000000°  Lon 10.00000000°  H 60.00 m")?;
    Ok(format!("{}; {}", deltas.text, place.text))
}

fn far_apart(window: &mut Window<'_>) -> Result<String> {
    let house = scenes::fixture("house.ifc");
    window.open_file(&house, |state| state["files"][1] == "house.ifc")?;
    let notice = window.state["errors"][0].to_string();
    ensure!(notice.contains("On the globe.json lies 6365"), "the notice is {notice}");
    window.click_on("Level 1 3.00")?;
    window.until("the house's plan", |state| point(&state["section"]["outward"]) == DVec3::Y)?;
    let on_wall = window.cursor_on([2.0, 4.2, -0.1])?;
    ensure!(window.move_to(on_wall)?["item"]["name"] == "Wall 1.0", "the house is not in view");

    // A file at the same place leaves the plan as it is, and the same file is refused.
    let camera = window.state["camera"].clone();
    let near = bracket(&window.display.folder, 1.0)?;
    window.open_file(&near, |state| state["files"][2].is_string())?;
    ensure!(window.state["camera"] == camera, "the camera has moved");
    window.open_file(&house, |state| state["errors"][0].to_string().contains("already open"))?;

    window.click_on("On the globe.json")?;
    window.until("the globe", |state| point(&state["camera"]["eye"]).length() > 6e6)?;
    window.move_to(
        window.cursor_on(globe_from_site().transform_point3(DVec3::new(0.0, 0.0, 60.0)))?,
    )?;
    window.find("Lat 50.00000000°  Lon 10.00000000°  H 60.00 m")?;
    Ok(notice)
}

fn cloud(window: &mut Window<'_>) -> Result<String> {
    let [low, high] = [[3.0, 0.0, -5.0], [0.0, 4.0, -5.0]];
    window.find("442 points")?;
    window.move_to(DVec2::ZERO)?;
    let [at_low, at_high] = [window.cursor_on(low)?, window.cursor_on(high)?];
    window.until_drawn("a blue point below and a yellow one above", |screen| {
        let is_blue = |[r, _, b]: [u8; 3]| b.saturating_sub(r) > 40;
        let is_yellow = |[r, _, b]: [u8; 3]| r.saturating_sub(b) > 40;
        is_blue(screen.at(at_low)) && is_yellow(screen.at(at_high))
    })?;
    window.press("m", |state| state["tool"] == "measure")?;
    take(window, &[low, high], 5.0)?;
    Ok("its points are coloured by height, and snapped to".to_owned())
}
