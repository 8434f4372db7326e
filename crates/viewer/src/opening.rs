//! Reads files on another thread, into a copy of the scene.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, TryRecvError};

use eframe::egui;
use snappick::{Loaded, Loader, Scene};

use crate::document::{Document, Source};

const SAMPLE: &[u8] = include_bytes!("../building.frag");

pub(crate) fn sample() -> Result<Document, snappick::Error> {
    let mut scene = Scene::new();
    let loaded = Loader::new().add_bytes(&mut scene, SAMPLE)?;
    Ok(Document::new(scene, vec![source("Sample building".to_owned(), loaded)])?)
}

fn source(name: String, loaded: Loaded) -> Source {
    Source {
        name,
        models: loaded.models,
        warnings: loaded.warnings.iter().map(ToString::to_string).collect(),
    }
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

#[derive(Debug, Default)]
pub(crate) struct Opened {
    /// `None` if no file could be read.
    pub(crate) document: Option<Document>,
    pub(crate) errors: Vec<String>,
}

#[derive(Debug)]
enum Step {
    Reading(usize),
    /// The share of that file which is read.
    Progress(f64),
    Done(Box<Opened>),
}

#[derive(Debug)]
pub(crate) struct Opening {
    names: Vec<String>,
    current: usize,
    share: f64,
    steps: Receiver<Step>,
}

impl Opening {
    /// Starts adding files to what a document holds, or to nothing.
    pub(crate) fn start(
        paths: Vec<PathBuf>,
        base: Option<&Document>,
        context: egui::Context,
    ) -> Self {
        let names = paths.iter().map(|path| name_of(path)).collect();
        let (mut scene, mut sources) =
            base.map(|base| (base.scene().clone(), base.sources.clone())).unwrap_or_default();
        let (sender, steps) = mpsc::channel();
        std::thread::spawn(move || {
            let tell = move |step| {
                // Nobody listens once the window has closed.
                sender.send(step).ok();
                context.request_repaint();
            };
            let (mut opened, tell_share) = (Opened::default(), tell.clone());
            let loader =
                Loader::new().with_progress(move |share| tell_share(Step::Progress(share)));
            for (index, path) in paths.iter().enumerate() {
                tell(Step::Reading(index));
                match loader.add_file(&mut scene, path) {
                    Ok(loaded) => sources.push(source(name_of(path), loaded)),
                    Err(error) => opened.errors.push(error.to_string()),
                }
            }
            if opened.errors.len() < paths.len() {
                match Document::new(scene, sources) {
                    Ok(document) => opened.document = Some(document),
                    Err(error) => opened.errors.push(error.to_string()),
                }
            }
            tell(Step::Done(Box::new(opened)));
        });
        Self { names, current: 0, share: 0.0, steps }
    }

    /// The outcome, once there is one.
    pub(crate) fn poll(&mut self) -> Option<Opened> {
        loop {
            match self.steps.try_recv() {
                Ok(Step::Reading(index)) => (self.current, self.share) = (index, 0.0),
                Ok(Step::Progress(share)) => self.share = share,
                Ok(Step::Done(opened)) => return Some(*opened),
                Err(TryRecvError::Empty) => return None,
                Err(TryRecvError::Disconnected) => {
                    let error =
                        format!("{}: the reader crashed, which is a bug", self.names[self.current]);
                    return Some(Opened { document: None, errors: vec![error] });
                }
            }
        }
    }

    pub(crate) fn progress(&self) -> String {
        let percent = (self.share > 0.0).then(|| format!(", {:.0} %", 100.0 * self.share));
        format!(
            "Opening {} ({} of {}){}",
            self.names[self.current],
            self.current + 1,
            self.names.len(),
            percent.unwrap_or_default()
        )
    }
}
