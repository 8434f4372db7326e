//! Drives the viewer's real window with a mouse and keys, on a virtual X display.

mod building;
mod dialog;
mod display;
mod far;
mod measuring;
mod models;
mod tiles;
mod tour;
mod window;

use std::path::PathBuf;

use anyhow::Result;
use xtask::shell::{self, install_debian};

use self::display::Display;

const PROGRAMS: [&str; 3] = ["Xvfb", "xdotool", "xclip"];
/// Those programs, and the libraries that winit loads when it starts.
const PACKAGES: [&str; 8] = [
    "xvfb",
    "xdotool",
    "xclip",
    "xkb-data",
    "libx11-xcb1",
    "libxcursor1",
    "libxi6",
    "libxkbcommon-x11-0",
];

pub(crate) fn run(binary: Option<PathBuf>) -> Result<()> {
    let is_there = |name| shell::find_program(name).is_some();
    if is_there("apt-get") || !PROGRAMS.into_iter().all(is_there) {
        install_debian(&PACKAGES, "this test runs on X11; install Xvfb, xdotool and xclip")?;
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
        measuring::run(&display, &binary, engine)?;
    }
    far::run(&display, &binary)?;
    measuring::in_metres(&display, &binary)?;
    building::run(&display, &binary)?;
    tiles::run(&display, &binary)?;
    dialog::run(&display, &binary)
}
