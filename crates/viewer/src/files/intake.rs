//! Collects files from drops, the dialog and the command line, and opens them one lot at a time.

use std::path::PathBuf;

use eframe::egui;
use snappick::Scene;

use super::{Dialog, Opened, Opening, Source};

pub(crate) struct Intake {
    pub(crate) dialog: Option<Dialog>,
    pub(crate) opening: Option<Opening>,
    /// To be opened next.
    pub(crate) waiting: Vec<PathBuf>,
}

impl Intake {
    pub(crate) const fn new(paths: Vec<PathBuf>) -> Self {
        Self { dialog: None, opening: None, waiting: paths }
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.dialog.is_some() || self.opening.is_some() || !self.waiting.is_empty()
    }

    pub(crate) fn can_start(&self) -> bool {
        self.opening.is_none() && !self.waiting.is_empty()
    }

    /// Starts adding the files that wait to a scene, which has these sources.
    pub(crate) fn start(&mut self, scene: Scene, sources: &[Source], context: &egui::Context) {
        let open = sources.iter().map(|source| source.path.clone()).collect();
        let paths = std::mem::take(&mut self.waiting);
        self.opening = Some(Opening::start(paths, (scene, open), context.clone()));
    }

    /// The outcome of a lot, or of a dialog that has failed.
    pub(crate) fn poll(&mut self, context: &egui::Context) -> Option<Opened> {
        context.input(|input| {
            self.waiting.extend(input.raw.dropped_files.iter().map(|file| file.path().to_owned()))
        });
        if let Some(chosen) = self.dialog.as_ref().and_then(Dialog::poll) {
            self.dialog = None;
            match chosen {
                Ok(paths) => self.waiting.extend(paths),
                Err(error) => {
                    return Some(Opened { errors: vec![error.into()], ..Opened::default() });
                }
            }
        }
        self.opening.as_mut()?.poll().inspect(|_| self.opening = None)
    }
}
