//! Draw batches for a host renderer, at the level of detail that picks see.
//!
//! A model's instances are put into fixed groups once. A *batch* is those instances of a group
//! that are drawn at one detail, and is baked again only when an instance joins or leaves it.

mod bake;
mod groups;
mod tile;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::DAffine3;
use pick_core::{ItemIndex, LocalId, ModelId, View};
use pick_geometry::parallel::prelude::*;
use pick_scene::{Detail, Instance, Model, Scene};
use rustc_hash::FxHashMap;

use groups::Groups;
pub use tile::{Tile, TileId};

/// What one [`TileSet::update`] changed. Apply the removals first.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct TileChanges {
    /// Tiles to stop drawing, in ascending order.
    pub removed: Vec<TileId>,
    /// Tiles to upload and draw, by ascending id.
    pub added: Vec<Arc<Tile>>,
    /// Items whose last tile has gone, in the model's order.
    pub off_show: Vec<LocalId>,
    /// Items that no tile drew before, in the model's order.
    pub on_show: Vec<LocalId>,
}

impl TileChanges {
    /// Whether there is nothing to do.
    pub fn is_empty(&self) -> bool {
        self.removed.is_empty() && self.added.is_empty()
    }
}

/// The tiles that draw one model of a scene, kept up to date as the view and the scene change.
///
/// They hold what a pick can meet: hidden items and features are left out, moved items are where
/// they were moved to, and the view's level of detail applies. Frustum culling and clip planes are
/// left to the host. The model can come from any reader.
///
/// ```
/// # use {pick_core::*, pick_fragments::*, pick_scene::Scene};
/// # let mut scene = Scene::new();
/// # let model = scene.add_model(read(include_bytes!("../../samples/whole.frag"), &Limits::default())?);
/// # let view = View::new(Camera::perspective([0.0, 0.0, 9.0], [0.0; 3], [0.0, 1.0, 0.0], 1.0), [800.0; 2])?;
/// let mut tiles = TileSet::new();
/// let mut uploaded = std::collections::HashMap::new();
///
/// // In each frame:
/// let changes = tiles.update(&scene, model, &view);
/// for id in changes.removed {
///     uploaded.remove(&id);
/// }
/// for tile in changes.added {
///     uploaded.insert(tile.id(), tile.positions().to_vec());
/// }
/// assert_eq!(uploaded.values().map(Vec::len).sum::<usize>(), 3 * 44);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Default)]
pub struct TileSet {
    state: Option<State>,
    next_tile: u64,
}

impl TileSet {
    /// A set with no tiles.
    pub fn new() -> Self {
        Self::default()
    }

    /// Brings the tiles up to date and reports the difference.
    ///
    /// If the model has left the scene, or is another than last time, all earlier tiles go.
    pub fn update(&mut self, scene: &Scene, model: ModelId, view: &View) -> TileChanges {
        let mut changes = TileChanges::default();
        let current = scene.model(model);
        let is_stale = |state: &mut State| {
            current
                .is_none_or(|current| !std::ptr::eq(current.instances(), state.model.instances()))
        };
        if let Some(state) = self.state.take_if(is_stale) {
            changes.removed.extend(state.tiles().map(|tile| tile.id()));
            changes.off_show.extend(state.items_on_show());
        }
        if let Some(current) = current {
            let state = self.state.get_or_insert_with(|| State::new(current));
            let stale = state.follow(scene, model, view, &mut changes);
            state.rebake(stale, &mut self.next_tile, &mut changes);
        }
        changes.removed.sort_unstable();
        changes
    }

    /// Every current tile. The order is the same for the same tiles.
    pub fn tiles(&self) -> impl Iterator<Item = &Arc<Tile>> {
        self.state.iter().flat_map(State::tiles)
    }

    /// The items that some tile draws, in the model's order.
    ///
    /// ```
    /// # use {pick_core::*, pick_fragments::*, pick_scene::Scene};
    /// # let mut scene = Scene::new();
    /// # let model = scene.add_model(read(include_bytes!("../../samples/whole.frag"), &Limits::default())?);
    /// # let view = View::new(Camera::perspective([0.0, 0.0, 9.0], [0.0; 3], [0.0, 1.0, 0.0], 1.0), [800.0; 2])?;
    /// let mut tiles = TileSet::new();
    /// let changes = tiles.update(&scene, model, &view);
    /// assert_eq!(changes.on_show.len(), 3);
    /// assert!(tiles.items_on_show().eq(changes.on_show));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn items_on_show(&self) -> impl Iterator<Item = LocalId> {
        self.state.iter().flat_map(State::items_on_show)
    }

    /// Whether some tile draws the item.
    pub fn is_on_show(&self, item: LocalId) -> bool {
        self.state.as_ref().is_some_and(|state| {
            state.model.item_index(item).is_some_and(|item| state.drawn_count[item.0 as usize] > 0)
        })
    }
}

/// Names a batch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct BatchKey {
    group: u32,
    /// A moved item is batched apart: dragging it then rebakes nothing else, and a long move does
    /// not cost its former neighbours their precision.
    moved_item: Option<u32>,
    as_wires: bool,
}

#[derive(Debug)]
struct State {
    model: Model,
    groups: Groups,
    /// By instance; `None` while it is not drawn.
    batch_of: Vec<Option<BatchKey>>,
    /// The drawn instances that were moved or lack some features, each with its placement.
    edited: FxHashMap<u32, (Instance, DAffine3)>,
    /// By item: how many of its instances are drawn.
    drawn_count: Vec<u32>,
    batches: BTreeMap<BatchKey, Vec<Arc<Tile>>>,
}

impl State {
    fn new(model: &Model) -> Self {
        Self {
            groups: Groups::new(model),
            batch_of: vec![None; model.instances().len()],
            edited: FxHashMap::default(),
            drawn_count: vec![0; model.items().len()],
            batches: BTreeMap::new(),
            model: model.clone(),
        }
    }

    fn tiles(&self) -> impl Iterator<Item = &Arc<Tile>> {
        self.batches.values().flatten()
    }

    fn items_on_show(&self) -> impl Iterator<Item = LocalId> {
        let drawn = (0..).zip(&self.drawn_count).filter(|&(_, &count)| count > 0);
        drawn.filter_map(|(item, _)| self.model.local_id(ItemIndex(item)))
    }

    fn as_built(&self, index: u32) -> (&Instance, DAffine3) {
        let instance = &self.model.instances()[index as usize];
        (instance, instance.model_from_mesh())
    }

    fn as_baked(&self, index: u32) -> (&Instance, DAffine3) {
        let edited = self.edited.get(&index);
        edited.map_or_else(|| self.as_built(index), |(instance, placement)| (instance, *placement))
    }

    /// Puts each instance in the batch that now draws it, and returns the batches that changed.
    fn follow(
        &mut self,
        scene: &Scene,
        model: ModelId,
        view: &View,
        changes: &mut TileChanges,
    ) -> BTreeSet<BatchKey> {
        let mut stale = BTreeSet::new();
        let mut batch_of = vec![None; self.batch_of.len()];
        let mut edited = FxHashMap::default();
        for drawn in scene.drawn(model, view).filter(|drawn| drawn.detail != Detail::Nothing) {
            let as_wires = drawn.detail == Detail::Wire;
            if bake::primitive_count(drawn.instance.mesh(), as_wires) == 0 {
                continue;
            }
            let is_moved = drawn.model_from_mesh != drawn.instance.model_from_mesh();
            let moved_item = is_moved.then_some(drawn.instance.item().0);
            let key = BatchKey { group: self.groups.of(drawn.index), moved_item, as_wires };
            batch_of[drawn.index as usize] = Some(key);
            let is_drawn_as = |(instance, placement): (&Instance, DAffine3)| {
                Arc::ptr_eq(instance.mesh(), drawn.instance.mesh())
                    && placement == drawn.model_from_mesh
            };
            if !is_drawn_as(self.as_baked(drawn.index)) {
                stale.insert(key);
            }
            if !is_drawn_as(self.as_built(drawn.index)) {
                edited.insert(drawn.index, (drawn.instance.clone(), drawn.model_from_mesh));
            }
        }

        let mut was_on_show = BTreeMap::new();
        for ((old, new), instance) in
            self.batch_of.iter().zip(&batch_of).zip(self.model.instances())
        {
            if old != new {
                stale.extend(old.iter().chain(new));
                let count = &mut self.drawn_count[instance.item().0 as usize];
                was_on_show.entry(instance.item().0).or_insert(*count > 0);
                *count = *count + u32::from(new.is_some()) - u32::from(old.is_some());
            }
        }
        for (item, was) in was_on_show {
            match (was, self.drawn_count[item as usize] > 0) {
                (false, true) => changes.on_show.extend(self.model.local_id(ItemIndex(item))),
                (true, false) => changes.off_show.extend(self.model.local_id(ItemIndex(item))),
                _ => {}
            }
        }
        (self.batch_of, self.edited) = (batch_of, edited);
        stale
    }

    fn rebake(
        &mut self,
        stale: BTreeSet<BatchKey>,
        next_tile: &mut u64,
        changes: &mut TileChanges,
    ) {
        let bake = |key: BatchKey| {
            let members = self.groups.members(key.group).iter();
            let members = members.filter(|&&index| self.batch_of[index as usize] == Some(key));
            let placed = members.map(|&index| self.as_baked(index));
            (key, bake::batch(&self.model, &placed.collect::<Vec<_>>(), key.as_wires))
        };
        let baked: Vec<_> = stale.into_par_iter().map(bake).collect();
        for (key, tiles) in baked {
            let old = self.batches.remove(&key).unwrap_or_default();
            changes.removed.extend(old.iter().map(|tile| tile.id()));
            for mut tile in tiles {
                tile.id = TileId(*next_tile);
                *next_tile += 1;
                let tile = Arc::new(tile);
                changes.added.push(Arc::clone(&tile));
                self.batches.entry(key).or_default().push(tile);
            }
        }
    }
}
