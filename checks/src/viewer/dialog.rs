//! The file dialog. With no desktop portal it is the program zenity, for which a script stands in.

use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use serde_json::json;
use snappick_testkit::scenes;
use xtask::shell;

use super::display::Display;
use super::models::bracket;
use super::window::Window;

pub(super) fn run(display: &Display, binary: &Path) -> Result<()> {
    let zenity = display.programs().join("zenity");
    std::fs::create_dir_all(display.programs())?;
    // An earlier run may have left one.
    std::fs::remove_file(&zenity).ok();
    Window::open(display, binary, &[])?.step("the file dialog", |window| {
        window
            .press("ctrl+o", |state| state["errors"][0].to_string().contains("no file dialog"))?;

        let chosen = [scenes::fixture("house.ifc"), bracket(&display.folder, 1e-3)?];
        std::fs::write(
            display.programs().join("chosen"),
            format!("{}\n{}\n", chosen[0].display(), chosen[1].display()),
        )?;
        std::fs::write(&zenity, "#!/bin/sh\nexec /bin/cat \"$PATH/chosen\"\n")?;
        shell::run(Command::new("chmod").arg("+x").arg(&zenity))?;
        window.click_on("Open…")?;
        window
            .until("both files", |state| state["files"] == json!(["house.ifc", "bracket.gltf"]))?;
        ensure!(window.state["errors"] == json!([]), "the old error is still shown");
        Ok("it opens two files, and says so if there is none".to_owned())
    })
}
