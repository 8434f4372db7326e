//! A virtual X display of our own, and what is on it.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, ensure};
use snappick::glam::DVec2;

/// The size at which the viewer opens.
const SIZE_PX: [usize; 2] = [1280, 800];

pub(super) struct Display {
    server: Child,
    name: String,
    /// For the frame buffer, test files and the picture of a failure.
    pub(super) folder: PathBuf,
}

impl Display {
    pub(super) fn start(folder: &Path) -> Result<Self> {
        std::fs::create_dir_all(folder)?;
        let screen = format!("{}x{}x24", SIZE_PX[0], SIZE_PX[1]);
        let mut xvfb = Command::new("Xvfb");
        xvfb.args([
            "-displayfd",
            "1",
            "-screen",
            "0",
            &screen,
            "-nolisten",
            "tcp",
            "-nocursor",
            "-noreset",
        ]);
        let server = xvfb.arg("-fbdir").arg(folder).stdout(Stdio::piped()).spawn();
        let mut display = Self {
            server: server.context("cannot start Xvfb")?,
            name: ":".to_owned(),
            folder: folder.to_owned(),
        };
        // Xvfb takes a free number, and prints it once it is ready.
        BufReader::new(display.server.stdout.take().context("no pipe from Xvfb")?)
            .read_line(&mut display.name)?;
        ensure!(display.name.pop() == Some('\n'), "Xvfb ended before it opened a display");
        Ok(display)
    }

    /// A command whose windows open here, and on no other display.
    pub(super) fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.env("DISPLAY", &self.name).env("WINIT_X11_SCALE_FACTOR", "1");
        // Nor may a file dialog come from the desktop's portal.
        command.env("DBUS_SESSION_BUS_ADDRESS", "disabled:");
        command.env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
        command
    }

    /// The viewer finds no programs but those in here.
    pub(super) fn programs(&self) -> PathBuf {
        self.folder.join("bin")
    }

    pub(super) fn clipboard(&self) -> Result<String> {
        let pasted = self.command("xclip").args(["-out", "-selection", "clipboard"]).output()?;
        Ok(String::from_utf8(pasted.stdout)?)
    }

    /// Reads the frame buffer, which Xvfb keeps as an XWD file: a header, then BGRX pixels.
    pub(super) fn screenshot(&self) -> Result<Screenshot> {
        let bytes = std::fs::read(self.folder.join("Xvfb_screen0"))?;
        let header_len = bytes
            .len()
            .checked_sub(4 * SIZE_PX[0] * SIZE_PX[1])
            .context("Xvfb's frame buffer is too short")?;
        Ok(Screenshot(
            bytes[header_len..].as_chunks().0.iter().map(|&[b, g, r, _]| [r, g, b]).collect(),
        ))
    }
}

impl Drop for Display {
    fn drop(&mut self) {
        // Unlike `Child::kill`, SIGTERM lets it remove its socket.
        if Command::new("sh").args(["-c", &format!("kill {}", self.server.id())]).status().is_ok() {
            self.server.wait().ok();
        }
    }
}

/// RGB, row by row.
pub(super) struct Screenshot(Vec<[u8; 3]>);

impl Screenshot {
    pub(super) fn at(&self, cursor: DVec2) -> [u8; 3] {
        self.0[cursor.y as usize * SIZE_PX[0] + cursor.x as usize]
    }

    pub(super) fn save(&self, path: &Path) -> Result<()> {
        let mut encoder =
            png::Encoder::new(std::fs::File::create(path)?, SIZE_PX[0] as u32, SIZE_PX[1] as u32);
        encoder.set_color(png::ColorType::Rgb);
        Ok(encoder.write_header()?.write_image_data(self.0.as_flattened())?)
    }
}
