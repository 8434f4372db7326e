//! A tileset on disk that follows the camera.
//!
//! Reading and decoding tiles would stall frames. So a worker keeps the `TileStream` with a scene
//! of its own, and sends the models that come and go, which costs a reference count each.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::io;
use std::path::Path;
use std::sync::mpsc::{self, Receiver, Sender};

use eframe::egui;
use snappick::glam::DVec3;
use snappick::gltf::{FileResolver, GltfError, Resolver, TileStream};
use snappick::{Camera, Model, ModelId, Scene, SceneError, View};

/// As in CesiumJS.
const MAX_ERROR_PX: f64 = 16.0;
/// So many files are read before the worker looks for a newer view.
const FILES_PER_STEP: usize = 8;
/// A survey sees the whole globe, in an orthographic view of one pixel.
const SURVEY_SIDE_M: f64 = 3e7;
/// It ends with so many tiles, since a root alone may be only a part of its tileset.
const SURVEY_TILES: usize = 8;

/// What the worker has done, by the ids of its own scene.
#[derive(Default)]
struct Step {
    added: Vec<(ModelId, Model)>,
    removed: Vec<ModelId>,
    warnings: Vec<String>,
    /// The serial number of the view that now has all of its tiles.
    settled: Option<u64>,
}

/// The tiles that have come into the document's scene.
#[derive(Debug, Default)]
pub(crate) struct Swap {
    pub(crate) added: Vec<ModelId>,
    /// The old and the new id of those that were there before.
    pub(crate) returned: Vec<(ModelId, ModelId)>,
}

pub(super) struct Stream {
    /// The tiles of the survey.
    pub(super) coarse: Vec<Model>,
    /// Those, in the document, while the worker shows none. A tileset would otherwise vanish from afar.
    stand_ins: Vec<ModelId>,
    views: Sender<(u64, View)>,
    steps: Receiver<Step>,
    last_view: Option<View>,
    /// The serial numbers of the last view that was sent, and of the last that has its tiles.
    asked: u64,
    settled: u64,
    /// From the worker's ids to the document's.
    ids: BTreeMap<ModelId, ModelId>,
    /// By its name, the id that each tile had last.
    last_ids: HashMap<String, ModelId>,
}

impl Stream {
    /// Adds a tileset's coarsest tiles to a scene. `None` if it has none that show from afar.
    pub(super) fn open(
        (path, bytes): (&Path, Vec<u8>),
        scene: &mut Scene,
        warnings: &mut BTreeSet<String>,
        context: egui::Context,
    ) -> anyhow::Result<Option<Self>> {
        const TOP: &str = "tileset.json";
        let mut tiles = TileStream::new(TOP);
        tiles.supply(TOP, io::Result::Ok(bytes));
        let files = FileResolver::new(path.parent().unwrap_or(Path::new(".")));
        let mut worker = Worker { tiles, scene: Scene::new(), files };
        worker.survey(warnings)?;
        let first: Vec<_> = worker.scene.models().map(|(id, tile)| (id, tile.clone())).collect();
        if first.is_empty() {
            return Ok(None);
        }
        worker.set_max_error_px(MAX_ERROR_PX);

        let ((views, asked_views), (done_steps, steps)) = (mpsc::channel(), mpsc::channel());
        std::thread::spawn(move || worker.run(&asked_views, &done_steps, &context));
        let mut stream = Self {
            coarse: first.iter().map(|(_, tile)| tile.clone()).collect(),
            stand_ins: Vec::new(),
            views,
            steps,
            last_view: None,
            asked: 0,
            settled: 0,
            ids: BTreeMap::new(),
            last_ids: HashMap::new(),
        };
        stream.add_from_worker(scene, first, &mut Swap::default());
        Ok(Some(stream))
    }

    pub(super) const fn is_busy(&self) -> bool {
        self.asked == 0 || self.settled < self.asked
    }

    pub(super) fn models(&self) -> impl Iterator<Item = ModelId> {
        self.ids.values().chain(&self.stand_ins).copied()
    }

    pub(super) fn ask(&mut self, view: &View) {
        if self.last_view.as_ref() != Some(view) {
            (self.last_view, self.asked) = (Some(view.clone()), self.asked + 1);
            self.views.send((self.asked, view.clone())).expect("a worker ends only by a panic");
        }
    }

    /// Repeats in a scene what the worker has done in its own. Never waits.
    pub(super) fn take_in(
        &mut self,
        scene: &mut Scene,
        warnings: &mut BTreeSet<String>,
    ) -> Result<Swap, SceneError> {
        let mut swap = Swap::default();
        while let Ok(step) = self.steps.try_recv() {
            for gone in step.removed.iter().filter_map(|id| self.ids.remove(id)) {
                scene.remove(gone)?;
            }
            self.add_from_worker(scene, step.added, &mut swap);
            warnings.extend(step.warnings);
            self.settled = step.settled.unwrap_or(self.settled);
        }
        if !self.ids.is_empty() {
            self.stand_ins.drain(..).try_for_each(|id| scene.remove(id))?;
        } else if self.stand_ins.is_empty() {
            let coarse = self.coarse.clone().into_iter();
            self.stand_ins = coarse.map(|tile| self.add(scene, tile, &mut swap)).collect();
        }
        Ok(swap)
    }

    fn add_from_worker(
        &mut self,
        scene: &mut Scene,
        tiles: Vec<(ModelId, Model)>,
        swap: &mut Swap,
    ) {
        for (workers_id, tile) in tiles {
            let id = self.add(scene, tile, swap);
            self.ids.insert(workers_id, id);
        }
    }

    fn add(&mut self, scene: &mut Scene, tile: Model, swap: &mut Swap) -> ModelId {
        let name = tile.content().unwrap_or_default().to_owned();
        let id = scene.add_model(tile);
        swap.added.push(id);
        swap.returned.extend(self.last_ids.insert(name, id).map(|old| (old, id)));
        id
    }
}

struct Worker {
    tiles: TileStream,
    scene: Scene,
    files: FileResolver,
}

impl Worker {
    fn set_max_error_px(&mut self, max_error_px: f64) {
        let tiles = std::mem::replace(&mut self.tiles, TileStream::new(""));
        self.tiles = tiles.with_max_error_px(max_error_px);
    }

    /// A camera needs the tileset's extent, and a stream needs a camera. So this looks at the whole
    /// globe, ever more finely.
    fn survey(&mut self, warnings: &mut BTreeSet<String>) -> anyhow::Result<()> {
        let eye = DVec3::Z * SURVEY_SIDE_M / 2.0;
        let camera = Camera::orthographic(eye, DVec3::ZERO, DVec3::Y, SURVEY_SIDE_M);
        let view = View::new(camera.with_depth_range(0.0, SURVEY_SIDE_M), [1.0, 1.0])?;
        for error_m in (-10..=24).rev().map(|power| 2_f64.powi(power)) {
            self.set_max_error_px(error_m / SURVEY_SIDE_M);
            let mut step = Step::default();
            while step.settled.is_none() {
                step = self.step(0, &view)?;
                warnings.extend(step.warnings.drain(..));
            }
            if self.scene.models().count() >= SURVEY_TILES {
                break;
            }
        }
        Ok(())
    }

    /// Until the stream is dropped.
    fn run(mut self, views: &Receiver<(u64, View)>, steps: &Sender<Step>, context: &egui::Context) {
        let mut unsettled: Option<(u64, View)> = None;
        while let Some((serial, view)) =
            views.try_iter().last().or(unsettled).or_else(|| views.recv().ok())
        {
            let step = self.step(serial, &view).unwrap_or_else(|error| Step {
                warnings: vec![error.to_string()],
                settled: Some(serial),
                ..Step::default()
            });
            unsettled = step.settled.is_none().then_some((serial, view));
            if steps.send(step).is_err() {
                return;
            }
            context.request_repaint();
        }
    }

    fn step(&mut self, serial: u64, view: &View) -> Result<Step, GltfError> {
        let update = self.tiles.update(&mut self.scene, view)?;
        for request in update.wanted.iter().take(FILES_PER_STEP) {
            let path = (request.path.as_deref())
                .ok_or_else(|| io::Error::other("the viewer reads only the tileset's folder"));
            self.tiles.supply(&request.uri, path.and_then(|path| self.files.read(path)));
        }
        let added = update.added.iter().filter_map(|&id| Some((id, self.scene.model(id)?.clone())));
        let mut warnings: Vec<String> = update.warnings.iter().map(ToString::to_string).collect();
        if update.is_over_budget {
            warnings.push("some views get coarser tiles, since finer ones do not fit".to_owned());
        }
        let settled = update.wanted.is_empty().then_some(serial);
        Ok(Step { added: added.collect(), removed: update.removed, warnings, settled })
    }
}
