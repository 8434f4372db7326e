//! An IFC file opens, and is picked where it is drawn.

use std::path::Path;

use anyhow::{Result, ensure};
use snappick_testkit::scenes;

use super::display::Display;
use super::window::Window;

pub(super) fn run(display: &Display, binary: &Path) -> Result<()> {
    let house = scenes::fixture("house.ifc");
    let at_a_door = ["--eye=1,4,9", "--target=1,4,0", &house.to_string_lossy()];
    Window::open(display, binary, &at_a_door)?.step("an IFC file", |window| {
        let hover = window.move_to(window.cursor_on([1.0, 4.0, -0.1])?)?;
        ensure!(hover["item"]["name"] == "Door 1.0", "at the door is {hover}");
        Ok(hover["item"]["category"].to_string())
    })
}
