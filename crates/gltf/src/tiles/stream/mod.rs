//! A tileset that is kept open and follows a view. It does no I/O of its own.

mod cache;
mod inbox;
mod plan;

use std::fmt;

use pick_core::{ModelId, View};
use pick_scene::{Limits, Scene, Source, Warning};
use rustc_hash::FxHashMap;

use self::cache::Cache;
use self::inbox::Inbox;
use self::plan::Plan;
use super::file::{File, Role};
use super::options::Lens;
use super::select::Selector;
use crate::address::{Address, is_relative};
use crate::budget::Budget;
use crate::error::{GltfError, Result, quoted};
use crate::warnings::Warnings;

const DEFAULT_BUDGET_BYTES: u64 = 512 << 20;
const DEFAULT_MAX_ERROR_PX: f64 = 16.0;

/// A file that a [`TileStream`] wants.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TileRequest {
    /// Whole, with its query, and resolved against the URI that the stream was opened with.
    pub uri: String,
    /// As a [`Resolver`](crate::Resolver) takes it: from the tileset's folder, and percent-decoded.
    /// `None` for the tileset itself, for a URL and for an absolute path.
    pub path: Option<String>,
}

/// What [`TileStream::update`] has done, and what it waits for.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct TileUpdate {
    /// All that is still to be supplied for this view, the most urgent first. A file stays listed while it is on its way.
    pub wanted: Vec<TileRequest>,
    /// The models that have come into the scene.
    pub added: Vec<ModelId>,
    /// Those that have left it.
    pub removed: Vec<ModelId>,
    /// What was left out of the files that were read.
    pub warnings: Vec<Warning>,
    /// Whether the budget keeps the tiles coarser than was asked.
    pub is_over_budget: bool,
}

/// A tileset that follows a moving view. It says which files it wants, takes their bytes whenever the
/// host has them, and swaps levels in a scene with no hole and no double.
///
/// ```
/// # use {pick_core::*, pick_gltf::*, pick_scene::*};
/// # std::env::set_current_dir("../../fixtures")?;
/// # let (eye, target) = ([6_378_138.0, 1e6, 50.0], [6_378_138.0, 1e6, 0.0]);
/// # let view = View::new(Camera::perspective(eye, target, [0.0, 1.0, 0.0], 1.0), [800.0; 2])?;
/// let (mut scene, mut stream) = (Scene::new(), TileStream::new("tileset.json").with_budget_bytes(256 << 20));
/// for _frame in 0..3 {
///     for request in stream.update(&mut scene, &view)?.wanted {
///         stream.supply(&request.uri, std::fs::read(&request.uri));
///     }
/// }
/// assert!(scene.models().count() > 0 && stream.byte_len() <= 256 << 20);
/// stream.close(&mut scene);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct TileStream {
    address: Address,
    top: Option<File>,
    limits: Limits,
    budget_bytes: u64,
    max_error_px: f64,
    inbox: Inbox,
    cache: Cache,
    shown: Shown,
    /// That of the last plan.
    repeated_bytes: u64,
    plan_count: u64,
}

impl TileStream {
    /// The stream of the `tileset.json` at a URI, which is the first file that it wants.
    pub fn new(uri: &str) -> Self {
        Self {
            address: Address::of_top(uri),
            top: None,
            limits: Limits::default(),
            budget_bytes: DEFAULT_BUDGET_BYTES,
            max_error_px: DEFAULT_MAX_ERROR_PX,
            inbox: Inbox::default(),
            cache: Cache::default(),
            shown: Shown { models: FxHashMap::default(), surface: Source::unique() },
            repeated_bytes: 0,
            plan_count: 0,
        }
    }

    /// The most that [`TileStream::byte_len`] is after an update, unless the `tileset.json` alone takes more. 512 MiB by default.
    #[must_use]
    pub fn with_budget_bytes(self, budget_bytes: u64) -> Self {
        Self { budget_bytes, ..self }
    }

    /// A tile is refined while its geometric error covers more pixels than this. 16 by default.
    ///
    /// ```
    /// let fine = pick_gltf::TileStream::new("tileset.json").with_max_error_px(4.0);
    /// let careful = fine.with_limits(pick_scene::Limits::default().with_tiles(50_000));
    /// ```
    #[must_use]
    pub fn with_max_error_px(self, max_error_px: f64) -> Self {
        Self { max_error_px, ..self }
    }

    /// They hold for each file alone. `tiles` and `nesting` hold for each update.
    #[must_use]
    pub fn with_limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Hands over a file, or why it cannot be had. The next update reads it, or drops it if it is no longer wanted.
    pub fn supply(&mut self, uri: &str, bytes: std::result::Result<Vec<u8>, impl fmt::Display>) {
        self.inbox.add(uri, bytes.map_err(|cause| cause.to_string()));
    }

    /// About how much memory its tiles and their models hold, without bytes that are still to be read.
    pub fn byte_len(&self) -> u64 {
        self.top_byte_len() + self.cache.byte_len + self.repeated_bytes
    }

    fn top_byte_len(&self) -> u64 {
        self.top.as_ref().map_or(0, File::byte_len)
    }

    /// Reads what has arrived, brings the scene up to date with a view, and evicts what the budget has
    /// no room for. The view is in the tileset's frame. A tile that is missing or broken costs only itself.
    ///
    /// # Errors
    /// If the tileset itself cannot be read, which is then wanted again; if tilesets form a cycle, the
    /// view's tiles pass a limit, or the error in pixels is negative or NaN. The scene is as it was.
    pub fn update(
        &mut self,
        scene: &mut Scene,
        view: &View,
    ) -> std::result::Result<TileUpdate, GltfError> {
        let lens = Lens::new(view, self.max_error_px)?;
        let (mut update, mut warnings) = (TileUpdate::default(), Warnings::default());
        loop {
            self.take_in(&mut warnings)?;
            let room = self.budget_bytes.saturating_sub(self.top_byte_len());
            let Some(top) = self.top.as_ref().and_then(File::tree) else { break };
            let files = &|address: &Address| self.cache.get(address)?.file.as_ref();
            let selection =
                Selector { lens: Some(&lens), limits: &self.limits, files }.select(top)?;
            self.plan_count += 1;
            let plan = Plan::new(selection, &self.cache, room, self.plan_count);
            self.inbox.wait_for(plan.lacking());
            // Data URIs are there at once, and so is what a host has supplied unasked.
            if !self.inbox.has_any_ready() {
                self.shown.follow(&plan, &self.limits, scene, &mut update, &mut warnings);
                (update.is_over_budget, self.repeated_bytes) = (plan.is_cut(), plan.repeated_bytes);
                self.cache.shrink(room.saturating_sub(self.repeated_bytes), self.plan_count);
                self.inbox.tidy();
                break;
            }
        }
        let request = |address: &Address| TileRequest {
            uri: address.uri.clone(),
            path: Some(address.path.clone()).filter(|path| !path.is_empty() && is_relative(path)),
        };
        Ok(TileUpdate {
            wanted: self.inbox.lacking().map(request).collect(),
            warnings: warnings.into_vec(),
            ..update
        })
    }

    /// Takes its models out of a scene.
    pub fn close(self, scene: &mut Scene) {
        self.shown.models.into_values().for_each(|models| remove(&models, scene));
    }

    fn take_in(&mut self, warnings: &mut Warnings) -> Result<()> {
        if self.top.is_none() {
            self.inbox.wait_for([(self.address.clone(), Role::Top)].into_iter());
        }
        for (address, file) in self.inbox.read_ready(&self.limits) {
            let file = match file {
                Err(error) if self.top.is_none() => {
                    self.inbox.tidy();
                    return Err(error);
                }
                file => file.unwrap_or_else(File::lost),
            };
            file.warnings_of_losses().for_each(|warning| warnings.push(warning));
            for mut warning in file.pieces().iter().flat_map(|(_, piece)| piece.warnings()).cloned()
            {
                warning.message = format!("in {}: {}", quoted(address.label()), warning.message);
                warnings.push(warning);
            }
            match self.top {
                None => self.top = Some(file),
                Some(_) => self.cache.insert(address, file),
            }
        }
        Ok(())
    }
}

impl fmt::Debug for TileStream {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TileStream")
            .field("uri", &self.address.uri)
            .field("byte_len", &self.byte_len())
            .finish_non_exhaustive()
    }
}

/// The models that a stream has in its scene.
struct Shown {
    /// By their content's name.
    models: FxHashMap<String, Vec<ModelId>>,
    surface: Source,
}

impl Shown {
    fn follow(
        &mut self,
        plan: &Plan<'_>,
        limits: &Limits,
        scene: &mut Scene,
        update: &mut TileUpdate,
        warnings: &mut Warnings,
    ) {
        let mut leaving = std::mem::take(&mut self.models);
        self.models.reserve(leaving.len());
        for index in plan.shown() {
            let name = plan.selection.name(index);
            let models = leaving.remove(&name).unwrap_or_else(|| {
                let (frame, first) = (&plan.selection.uses[index].frame, update.added.len());
                for (suffix, piece) in plan.file(index).into_iter().flat_map(File::pieces) {
                    match piece.to_model(
                        frame,
                        self.surface,
                        Some(&[&*name, suffix].concat()),
                        &Budget::new(limits),
                    ) {
                        Ok(model) => update.added.push(scene.add_model(model)),
                        Err(error) => {
                            warnings.push(error.in_file(&name).to_warning("that is left out"))
                        }
                    }
                }
                update.added[first..].to_vec()
            });
            self.models.entry(name).and_modify(|same| same.extend(&models)).or_insert(models);
        }
        update.removed.extend(leaving.into_values().flatten());
        update.removed.sort_unstable();
        remove(&update.removed, scene);
    }
}

/// The host may have removed some itself.
fn remove(models: &[ModelId], scene: &mut Scene) {
    models.iter().for_each(|&model| _ = scene.remove(model));
}
