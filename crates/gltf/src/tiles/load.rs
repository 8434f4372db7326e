//! A tileset that is read at once.
//!
//! What lies below a nested tileset or a subtree is only known once that is fetched, so loading goes
//! in rounds: choose tiles, and read the files that they lack in parallel. A file is read once,
//! however many tiles use it.

use std::collections::HashMap;

use pick_geometry::order::sort_rising;
use pick_scene::{Limits, Model, Warning, WarningKind};

use super::file::{File, Role};
use super::options::{Lens, TilesetOptions};
use super::select::Selector;
use super::selection::Selection;
use super::tree::Tree;
use crate::address::Address;
use crate::archive::Archive;
use crate::budget::{Budget, Meter};
use crate::container::Format;
use crate::error::{GltfError, Result, invalid};
use crate::parallel::in_parallel;
use crate::piece::{Frame, Piece};
use crate::resolver::Resolver;
use crate::source::{Source, unpacked};
use crate::tile_formats::Reader;
use crate::up_axis::UpAxis;
use crate::warnings::Warnings;

/// Charged for each model, so that a mass of empty ones is not free.
const MODEL_BYTES: u64 = 512;

/// The loaded contents of a tileset.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tileset {
    /// One model for each content, in the tileset's Z-up frame. Each has a content name that is
    /// the same whichever tiles are loaded. Those of nested tilesets follow their parent file's.
    pub models: Vec<Model>,
    /// Everything that was left out, the models' own warnings included, each with its content's name.
    pub warnings: Vec<Warning>,
}

/// Reads a `tileset.json` or a `.3tz`, with the nested tilesets and contents that `options` select, or
/// a lone `.cmpt`. A tile that is missing or broken costs only itself, with a warning.
///
/// ```
/// # use {pick_gltf::*, pick_scene::{Limits, Scene}};
/// # std::env::set_current_dir("../..")?;
/// let bytes = std::fs::read("fixtures/tileset.json")?;
/// let files = FileResolver::new("fixtures");
/// let tileset = read_tileset(&bytes, &files, &TilesetOptions::default(), &Limits::default())?;
///
/// let mut scene = Scene::new();
/// for model in tileset.models {
///     scene.add_model(model);
/// }
/// assert_eq!(scene.models().count(), 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// When the top file is broken, nothing that was selected can be read, a path leads outside,
/// tilesets form a cycle, a limit is passed, or the screen-space error is negative or NaN.
pub fn read_tileset(
    bytes: &[u8],
    resolver: &dyn Resolver,
    options: &TilesetOptions,
    limits: &Limits,
) -> std::result::Result<Tileset, GltfError> {
    let (lens, meter) = (options.lens()?, Meter::of_file(limits));
    let bytes = unpacked(bytes, &meter)?;
    if Format::of(&bytes) != Format::Archive {
        return read(&bytes, &resolver, lens.as_ref(), limits);
    }
    let archive = Archive::open(&bytes)?;
    read(&unpacked(&archive.top_file(&meter)?, &meter)?, &archive, lens.as_ref(), limits)
}

/// A model to make: of what, where, and under which name.
type Job<'f> = (&'f Piece, Frame, String);

fn read(
    bytes: &[u8],
    source: &dyn Source,
    lens: Option<&Lens<'_>>,
    limits: &Limits,
) -> Result<Tileset> {
    let (reader, address) = (Reader::new(source, limits), Address::default());
    let top = match Format::of(bytes) {
        Format::Composite => File::of_content(bytes, &address, &reader)?,
        Format::Glb | Format::B3dm | Format::I3dm | Format::Pnts => {
            return Err(invalid!("this is a glTF or one tile, not a tileset"));
        }
        _ => File::of_tileset(bytes, &address, &reader)?,
    };
    let mut files = Files::default();
    let jobs = match top.tree() {
        Some(tree) => {
            files.read_all(tree, lens, &reader)?;
            files.jobs(&files.select(tree, lens, limits)?, &reader.budget)?
        }
        None => top
            .pieces()
            .iter()
            .map(|(suffix, piece)| (piece, Frame::alone(UpAxis::Y), format!("cmpt{suffix}")))
            .collect(),
    };
    // Each content was seen to fit alone and once, but tiles may repeat it.
    limits.check_room(reader.budget.instances.used(), [], 1)?;
    let surface = pick_scene::Source::unique();
    let models = in_parallel(&jobs, |(piece, frame, name)| {
        piece.to_model(frame, surface, Some(name), &reader.budget)
    })?;
    finish(models, [top].into_iter().chain(files.read).collect(), lens.is_some())
}

/// Those below the top one, in the order in which they were first used.
#[derive(Default)]
struct Files {
    read: Vec<File>,
    places: HashMap<Address, usize>,
}

impl Files {
    fn get(&self, address: &Address) -> Option<&File> {
        Some(&self.read[*self.places.get(address)?])
    }

    fn select<'f>(
        &'f self,
        top: &'f Tree,
        lens: Option<&Lens<'_>>,
        limits: &Limits,
    ) -> Result<Selection<'f>> {
        let files = &|address: &Address| self.get(address);
        let mut selection = Selector { lens, limits, files }.select(top)?;
        if self.read.iter().any(|file| !file.losses.is_empty()) {
            let used: Vec<_> = selection.uses.iter().map(|used| files(&used.address())).collect();
            selection.keep_parents_of_lost(|index| used[index]);
        }
        Ok(selection)
    }

    fn read_all(&mut self, top: &Tree, lens: Option<&Lens<'_>>, reader: &Reader) -> Result<()> {
        loop {
            let selection = self.select(top, lens, reader.budget.limits)?;
            let is_unread = |&index: &usize| self.get(&selection.uses[index].address()).is_none();
            let mut lacking =
                Vec::from_iter(selection.files_of(selection.kept().filter(is_unread)));
            // The tree is counted to its end before any geometry is decoded.
            let is_subtree = |(_, role): &(Address, Role)| matches!(role, Role::Subtree(_));
            if lacking.iter().any(is_subtree) {
                lacking.retain(is_subtree);
            }
            if lacking.is_empty() {
                return Ok(());
            }
            let read = in_parallel(&lacking, |(address, role)| {
                match File::read(address, *role, reader) {
                    Err(error) if !error.is_fatal() => Ok(File::lost(error)),
                    outcome => outcome,
                }
            })?;
            self.places
                .extend(lacking.into_iter().map(|(address, _)| address).zip(self.read.len()..));
            self.read.extend(read);
        }
    }

    /// Those of nested tilesets follow their parent file's.
    fn jobs(&self, selection: &Selection<'_>, budget: &Budget) -> Result<Vec<Job<'_>>> {
        let mut order: Vec<usize> = selection.kept().collect();
        sort_rising(&mut order, |&index| selection.chain(index).count() as f64);
        let (mut jobs, mut is_used) = (Vec::new(), vec![false; self.read.len()]);
        for index in order {
            let place = self.places[&*selection.uses[index].address()];
            let was_used = std::mem::replace(&mut is_used[place], true);
            for (suffix, piece) in self.read[place].pieces() {
                let name = selection.name(index) + suffix;
                budget.kept_bytes.charge(MODEL_BYTES + name.len() as u64)?;
                if was_used {
                    piece.charge_again(budget)?;
                }
                jobs.push((piece, selection.uses[index].frame, name));
            }
        }
        Ok(jobs)
    }
}

/// With no model, the first loss is the error. A view may just have missed what is not read.
fn finish(models: Vec<Model>, files: Vec<File>, has_view: bool) -> Result<Tileset> {
    let mut warnings = Warnings::default();
    files.iter().flat_map(File::warnings_of_losses).for_each(|warning| warnings.push(warning));
    if models.is_empty() {
        let (unread, broken): (Vec<GltfError>, Vec<GltfError>) =
            files.into_iter().flat_map(|file| file.losses).partition(GltfError::is_unsupported);
        match (broken.into_iter().next(), unread.first()) {
            (Some(cause), _) => return Err(cause),
            _ if has_view => {}
            (None, Some(cause)) => {
                return Err(GltfError::Unsupported(format!(
                    "the tileset holds nothing readable: {cause}"
                )));
            }
            (None, None) => warnings.push(Warning::new(
                WarningKind::MissingData,
                "no tile of the finest level has content",
            )),
        }
    }
    warnings.add_of_contents(&models);
    Ok(Tileset { models, warnings: warnings.into_vec() })
}
