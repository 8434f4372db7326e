//! Drives the viewer's real window with a mouse and keys, on a virtual X display.

mod display;
mod far;
mod ifc;
mod tour;
mod window;

use std::path::PathBuf;

use anyhow::Result;
use xtask::shell::{self, install_debian};

use self::display::Display;

/// Xvfb and xdotool, and the libraries that winit loads when it starts.
const PACKAGES: [&str; 7] =
    ["xvfb", "xdotool", "xkb-data", "libx11-xcb1", "libxcursor1", "libxi6", "libxkbcommon-x11-0"];

pub(crate) fn run(binary: Option<PathBuf>) -> Result<()> {
    if ["apt-get", "Xvfb", "xdotool"].map(|name| shell::find_program(name).is_some())
        != [false, true, true]
    {
        install_debian(&PACKAGES, "this test runs on X11; install Xvfb and xdotool")?;
    }
    crate::adapter::gpu_picker()?;
    let binary = match binary {
        Some(binary) => binary,
        None => {
            shell::build_in_workspace(&["--bin", "snappick-viewer"])?;
            shell::target_dir().join("debug/snappick-viewer")
        }
    };

    let display = Display::start(&shell::target_dir().join("test-viewer"))?;
    for engine in ["gpu", "cpu"] {
        tour::run(&display, &binary, engine)?;
    }
    far::run(&display, &binary)?;
    ifc::run(&display, &binary)
}
