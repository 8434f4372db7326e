//! Reads files on another thread, into a copy of the scene.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, TryRecvError};

use anyhow::anyhow;
use eframe::egui;
use snappick::{Aabb, Loader, ModelId, Scene, gltf};

use super::Source;
use super::stream::Stream;

const SAMPLE: &[u8] = include_bytes!("../../building.frag");

pub(crate) fn sample() -> Result<Opened, snappick::Error> {
    let mut scene = Scene::new();
    let loaded = Loader::new().add_bytes(&mut scene, SAMPLE)?;
    let name = "Sample building".to_owned();
    let sources = vec![Source { name, ..source(Path::new(""), loaded.models, &scene) }];
    Ok(Opened { scene, sources, errors: Vec::new() })
}

/// A tileset's JSON is streamed, and all else is read at once.
fn open(
    path: &Path,
    loader: &Loader,
    scene: &mut Scene,
    context: &egui::Context,
) -> anyhow::Result<Source> {
    let is_json = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"));
    if is_json
        && let Ok(bytes) = std::fs::read(path)
        && gltf::is_tileset(&bytes)
    {
        let mut warnings = BTreeSet::new();
        let stream = Stream::open((path, bytes), scene, &mut warnings, context.clone())
            .map_err(|error| anyhow!("{}: {error}", path.display()))?;
        if let Some(stream) = stream {
            let source = source(path, stream.models(), scene);
            return Ok(Source { warnings, stream: Some(stream), ..source });
        }
    }
    let loaded = loader.add_file(scene, path)?;
    let warnings = loaded.warnings.iter().map(ToString::to_string).collect();
    Ok(Source { warnings, ..source(path, loaded.models, scene) })
}

fn source(path: &Path, models: impl IntoIterator<Item = ModelId>, scene: &Scene) -> Source {
    let models: BTreeSet<ModelId> = models.into_iter().collect();
    let placed =
        |id: &ModelId| Some(scene.model(*id)?.bounds()?.transformed(&scene.transform(*id)?));
    Source {
        name: name_of(path),
        path: path.canonicalize().unwrap_or_default(),
        bounds: models.iter().filter_map(placed).fold(Aabb::EMPTY, Aabb::union),
        models,
        warnings: BTreeSet::new(),
        stream: None,
    }
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

#[derive(Default)]
pub(crate) struct Opened {
    /// The one that the files were added to.
    pub(crate) scene: Scene,
    /// The files that could be read.
    pub(crate) sources: Vec<Source>,
    pub(crate) errors: Vec<String>,
}

enum Step {
    Reading(usize),
    /// The share of that file which is read.
    Progress(f64),
    Done(Box<Opened>),
}

pub(crate) struct Opening {
    names: Vec<String>,
    current: usize,
    share: f64,
    steps: Receiver<Step>,
}

impl Opening {
    /// Starts adding files to a scene. Those that are `already_open` in it would be doubled.
    pub(super) fn start(
        paths: Vec<PathBuf>,
        (scene, mut already_open): (Scene, Vec<PathBuf>),
        context: egui::Context,
    ) -> Self {
        let names = paths.iter().map(|path| name_of(path)).collect();
        let (sender, steps) = mpsc::channel();
        let window = context.clone();
        let tell = move |step| {
            // Nobody listens once the window has closed.
            sender.send(step).ok();
            window.request_repaint();
        };
        std::thread::spawn(move || {
            let (mut opened, tell_share) = (Opened { scene, ..Opened::default() }, tell.clone());
            let loader =
                Loader::new().with_progress(move |share| tell_share(Step::Progress(share)));
            for (index, path) in paths.iter().enumerate() {
                tell(Step::Reading(index));
                if path.canonicalize().is_ok_and(|path| already_open.contains(&path)) {
                    opened.errors.push(format!("{} is already open", path.display()));
                    continue;
                }
                match open(path, &loader, &mut opened.scene, &context) {
                    Ok(source) => {
                        already_open.push(source.path.clone());
                        opened.sources.push(source);
                    }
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
                    return Some(Opened { errors: vec![error], ..Opened::default() });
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
