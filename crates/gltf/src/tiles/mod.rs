//! 3D Tiles 1.0 and 1.1.
//!
//! A content is only known to be a nested tileset once it is fetched, so loading goes in rounds:
//! select contents, read their files in parallel, and select again in the tilesets among them.
//! A file is read once, however many tiles use it.

mod content;
mod schema;
mod select;
mod tree;
mod volume;

use std::collections::HashMap;
use std::sync::Arc;

use pick_scene::{Limit, Limits, Model, Warning, WarningKind};

use self::content::Content;
pub use self::select::TilesetOptions;
use self::select::{Inherited, Selector};
use self::tree::{Link, Tree};
use crate::budget::{Budget, Meter};
use crate::container::Format;
use crate::error::{GltfError, Result, invalid, quoted};
use crate::parallel::in_parallel;
use crate::resolver::Resolver;
use crate::up_axis::UpAxis;
use crate::uri::Folder;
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

/// Reads a `tileset.json`, its nested tilesets and the contents that `options` select.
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
/// When a selected file is missing or broken, tilesets form a cycle, a limit is passed, the
/// screen-space error is negative or NaN, or the finest level holds nothing but content that is not read.
pub fn read_tileset(
    bytes: &[u8],
    resolver: &dyn Resolver,
    options: &TilesetOptions,
    limits: &Limits,
) -> std::result::Result<Tileset, GltfError> {
    if matches!(Format::of(bytes), Format::Glb | Format::B3dm) {
        return Err(invalid!("this is a glTF, not a tileset"));
    }
    options.check()?;
    let root = Tree::parse(bytes, &Folder::new(resolver, ""), limits)?;
    let mut load = Load {
        resolver,
        budget: Budget::new(limits),
        selector: Selector::new(options, limits),
        uses: Vec::new(),
        files: Vec::new(),
        warnings: Warnings::default(),
        first_unread: None,
    };
    root.unread.iter().for_each(|message| load.warn(message.clone()));
    select(&load.selector, &root, None, &mut load.uses)?;
    let file_of_use = load.read_files()?;
    // Each content was seen to fit alone and once, but tiles may repeat it.
    limits.check_room(load.budget.instances.used(), [], 1)?;
    let models = load.models(&file_of_use)?;
    if models.is_empty() && !options.has_view() {
        if let Some(cause) = load.first_unread {
            return Err(GltfError::Unsupported(format!(
                "the tileset holds nothing readable: {cause}"
            )));
        }
        load.warnings.push(Warning::new(
            WarningKind::MissingData,
            "no tile of the finest level has content",
        ));
    }
    load.warnings.add_of_contents(&models);
    Ok(Tileset { models, warnings: load.warnings.into_vec() })
}

/// One selected content.
#[derive(Clone)]
struct Use {
    link: Arc<Link>,
    /// The use that brought in the tileset that holds the link; `None` in the root.
    parent: Option<usize>,
    tile: Inherited,
    up: UpAxis,
}

/// Appends the selected contents of `tree` to `uses`.
fn select(
    selector: &Selector,
    tree: &Tree,
    parent: Option<usize>,
    uses: &mut Vec<Use>,
) -> Result<()> {
    let (tile, up) = parent.map_or((Inherited::ROOT, UpAxis::Y), |i| (uses[i].tile, uses[i].up));
    let up = tree.up.unwrap_or(up);
    selector.select(&tree.root, &tile, &mut |link, &tile| {
        uses.push(Use { link: link.clone(), parent, tile, up });
    })
}

struct Load<'a> {
    resolver: &'a dyn Resolver,
    budget: Budget<'a>,
    selector: Selector<'a>,
    uses: Vec<Use>,
    files: Vec<Content>,
    warnings: Warnings,
    first_unread: Option<String>,
}

impl Load<'_> {
    fn warn(&mut self, message: String) {
        self.first_unread.get_or_insert_with(|| message.clone());
        self.warnings.unsupported(message);
    }

    /// A use, then the uses of the tilesets that lead to it, innermost first.
    fn chain(&self, index: usize) -> impl Iterator<Item = &Use> {
        std::iter::successors(Some(&self.uses[index]), |used| Some(&self.uses[used.parent?]))
    }

    /// Runs the rounds, and returns the index in `files` of every use.
    fn read_files(&mut self) -> Result<Vec<usize>> {
        let mut file_of_use: Vec<usize> = Vec::new();
        // Data URIs are told apart by where they stand, which spares comparing their text.
        let mut known: HashMap<std::result::Result<String, *const Link>, usize> = HashMap::new();
        while file_of_use.len() < self.uses.len() {
            let round = file_of_use.len()..self.uses.len();
            let mut first_uses = Vec::new();
            for index in round.clone() {
                let link = &self.uses[index].link;
                let key = link.path.clone().ok_or(Arc::as_ptr(link));
                file_of_use.push(*known.entry(key).or_insert_with(|| {
                    first_uses.push(index);
                    self.files.len() + first_uses.len() - 1
                }));
            }
            let contents = in_parallel(&first_uses, |&index| self.read_file(index))?;
            for (content, &index) in contents.into_iter().zip(&first_uses) {
                self.warn_of_unread(&content, index);
                self.files.push(content);
            }
            for index in round {
                let file = file_of_use[index];
                match &self.files[file] {
                    Content::Tileset(tree) => {
                        let mut ancestors = self.chain(index).filter_map(|used| used.parent);
                        if ancestors.any(|ancestor| file_of_use[ancestor] == file) {
                            let name = quoted(self.uses[index].link.label());
                            return Err(invalid!("the tilesets form a cycle: {name} holds itself"));
                        }
                        drop(ancestors);
                        select(&self.selector, tree, Some(index), &mut self.uses)?;
                    }
                    Content::Geometry(geometry) => {
                        for (_, asset) in &geometry.assets {
                            self.budget.kept_bytes.charge(MODEL_BYTES)?;
                            if first_uses.binary_search(&index).is_err() {
                                asset.charge_again(&self.budget)?;
                            }
                        }
                    }
                }
            }
        }
        Ok(file_of_use)
    }

    fn read_file(&self, index: usize) -> Result<Content> {
        let link = &self.uses[index].link;
        // What a data URI refers to is relative to the file around it.
        let path_from = |skip| {
            self.chain(index).skip(skip).find_map(|used| used.link.path.as_deref()).unwrap_or("")
        };
        let bytes = Folder::new(self.resolver, path_from(1))
            .read(&link.uri, &Meter::new(self.budget.limits, Limit::InflatedBytes))
            .map_err(|error| error.at(format_args!("a tile's content")))?;
        Content::read(&bytes, &Folder::new(self.resolver, path_from(0)), &self.budget)
            .map_err(|error| error.in_file(link.label()))
    }

    fn warn_of_unread(&mut self, content: &Content, index: usize) {
        let file = quoted(self.uses[index].link.label());
        match content {
            Content::Tileset(tree) => {
                tree.unread.iter().for_each(|cause| self.warn(format!("in {file}: {cause}")));
            }
            Content::Geometry(geometry) => {
                for format in &geometry.unread {
                    self.warn(format!("in {file}: {format} content is not read"));
                }
            }
        }
    }

    fn models(&self, file_of_use: &[usize]) -> Result<Vec<Model>> {
        let mut jobs = Vec::new();
        for (index, &file) in file_of_use.iter().enumerate() {
            if let Content::Geometry(geometry) = &self.files[file] {
                jobs.extend(geometry.assets.iter().map(|asset| (index, asset)));
            }
        }
        let source = pick_scene::Source::unique();
        in_parallel(&jobs, |&(index, (suffix, asset))| {
            let mut names: Vec<&str> = self.chain(index).map(|used| &*used.link.name).collect();
            names.reverse();
            let name = names.join(" > ") + suffix;
            self.budget.kept_bytes.charge(name.len() as u64)?;
            let Use { tile, up, .. } = &self.uses[index];
            let world_from_gltf = tile.world_from_tile * asset.tile_from_gltf(*up);
            asset.to_model(world_from_gltf, source, Some(&name), &self.budget)
        })
    }
}
