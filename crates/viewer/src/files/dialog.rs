//! The system's file dialog, which must not stop the frames.

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use eframe::egui;

const EXTENSIONS: [&str; 12] =
    ["ifc", "IFC", "ifczip", "frag", "glb", "gltf", "json", "3tz", "b3dm", "i3dm", "pnts", "cmpt"];
/// rfd answers alike when the user cancels and when there is no dialog. No user is this quick.
const NEVER_SHOWN: Duration = Duration::from_millis(250);
const NO_DIALOG: &str = "There is no file dialog: on Linux it needs a desktop portal or zenity. \
    Drop a file on the window, or type its path under Files.";

pub(crate) struct Dialog(Receiver<Result<Vec<PathBuf>, &'static str>>);

impl Dialog {
    pub(crate) fn open(context: egui::Context) -> Self {
        let (start, (sender, receiver)) = (Instant::now(), mpsc::channel());
        // macOS wants the dialog made on this thread, but any may wait for it.
        let choice = rfd::AsyncFileDialog::new()
            .add_filter("Models", &EXTENSIONS)
            .add_filter("All files", &["*"])
            .pick_files();
        std::thread::spawn(move || {
            let paths = match pollster::block_on(choice) {
                None if start.elapsed() < NEVER_SHOWN => Err(NO_DIALOG),
                files => Ok(files.into_iter().flatten().map(PathBuf::from).collect()),
            };
            // Nobody listens once the window has closed.
            sender.send(paths).ok();
            context.request_repaint();
        });
        Self(receiver)
    }

    /// The chosen files, once it has closed.
    pub(crate) fn poll(&self) -> Option<Result<Vec<PathBuf>, &'static str>> {
        self.0.try_recv().ok()
    }
}
