//! One shape for each mesh asset in use, and the tasks that index the large ones.

use std::sync::Arc;

use bevy_asset::{AssetEvent, AssetId, Assets};
use bevy_ecs::entity::{EntityHashMap, EntityHashSet};
use bevy_ecs::prelude::*;
use bevy_mesh::Mesh;
use bevy_tasks::futures::check_ready;
use bevy_tasks::{AsyncComputeTaskPool, Task, TaskPool};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::geometry::{Geometry, Unreadable};
use crate::shape::Shape;

/// The [`Geometry::size`] of all that one frame indexes itself: 2,048 triangles, or about a millisecond.
const FRAME_BUDGET: usize = 3 * 2048;

type Indexed = Result<Shape, Unreadable>;

/// It stays as long as its asset, so that an entity which is unpickable for a while loses no work.
#[derive(Debug, Default)]
struct Slot {
    /// While an edited asset is being indexed, that of its last version.
    shape: Option<Arc<Shape>>,
    /// Whether the asset as it is now has been indexed, or is being.
    is_current: bool,
    has_warned: bool,
    users: EntityHashSet,
}

#[derive(Debug, Resource)]
pub(crate) struct Shapes {
    slots: FxHashMap<AssetId<Mesh>, Slot>,
    asset_of: EntityHashMap<AssetId<Mesh>>,
    /// The assets that have users, and may not be current.
    due: FxHashSet<AssetId<Mesh>>,
    /// The assets that Bevy has said are there. One is there up to a frame before that.
    announced: FxHashSet<AssetId<Mesh>>,
    tasks: FxHashMap<AssetId<Mesh>, Task<Indexed>>,
    stroke_width_px: f32,
}

impl Shapes {
    pub(crate) fn new(stroke_width_px: f32) -> Self {
        let (slots, asset_of, due, announced, tasks) = Default::default();
        Self { slots, asset_of, due, announced, tasks, stroke_width_px }
    }

    pub(crate) fn of(&self, entity: Entity) -> Option<&Arc<Shape>> {
        self.slots.get(self.asset_of.get(&entity)?)?.shape.as_ref()
    }

    /// No line or point is picked from farther away.
    pub(crate) fn stroke_reach_px(&self) -> f64 {
        self.stroke_width_px.max(1.0).into()
    }

    /// Whether a task is indexing an entity's asset.
    pub(crate) fn is_awaited_by(&self, entity: Entity) -> bool {
        self.asset_of.get(&entity).is_some_and(|asset| self.tasks.contains_key(asset))
    }

    pub(crate) fn is_indexing(&self) -> bool {
        !self.tasks.is_empty()
    }

    /// Says which asset an entity shows, if any.
    pub(crate) fn assign(&mut self, entity: Entity, asset: Option<AssetId<Mesh>>) {
        if self.asset_of.get(&entity) == asset.as_ref() {
            return;
        }
        if let Some(old) = self.asset_of.remove(&entity) {
            self.slots.entry(old).or_default().users.remove(&entity);
            self.drop_if_idle(old);
        }
        if let Some(asset) = asset {
            self.asset_of.insert(entity, asset);
            self.slots.entry(asset).or_default().users.insert(entity);
            self.due.insert(asset);
        }
    }

    /// Takes note of what has happened to an asset.
    pub(crate) fn note(&mut self, event: &AssetEvent<Mesh>) {
        let (id, is_another) = match *event {
            AssetEvent::Added { id } => (id, !self.announced.insert(id)),
            AssetEvent::Modified { id } => (id, true),
            AssetEvent::Removed { id } | AssetEvent::Unused { id } => {
                self.announced.remove(&id);
                (id, true)
            }
            AssetEvent::LoadedWithDependencies { .. } => return,
        };
        let Some(slot) = self.slots.get_mut(&id) else { return };
        slot.is_current &= !is_another;
        self.due.insert(id);
        self.drop_if_idle(id);
    }

    /// Forgets an asset that has neither a user nor a shape worth keeping.
    fn drop_if_idle(&mut self, asset: AssetId<Mesh>) {
        if self.slots.get(&asset).is_some_and(|slot| slot.users.is_empty() && !slot.is_current) {
            self.slots.remove(&asset);
            self.tasks.remove(&asset);
            self.due.remove(&asset);
        }
    }

    /// Collects what tasks have finished, and starts what is due. Adds to `reshaped` the entities whose shape is
    /// another now.
    pub(crate) fn update(&mut self, assets: &Assets<Mesh>, reshaped: &mut EntityHashSet) {
        let mut finished = Vec::new();
        self.tasks.retain(|&asset, task| {
            check_ready(task).map(|indexed| finished.push((asset, indexed))).is_none()
        });
        let mut budget = FRAME_BUDGET;
        for asset in std::mem::take(&mut self.due) {
            let slot = self.slots.entry(asset).or_default();
            match assets.get(asset) {
                None => {
                    self.tasks.remove(&asset);
                    finished.retain(|&(own, _)| own != asset);
                    (slot.shape, slot.is_current) = (None, false);
                    reshaped.extend(&slot.users);
                }
                Some(_) if slot.is_current => {}
                // A task is never started over, or a mesh that is edited in each frame would never be ready.
                Some(_) if self.tasks.contains_key(&asset) => _ = self.due.insert(asset),
                Some(mesh) => {
                    slot.is_current = true;
                    finished.extend(self.start(asset, mesh, &mut budget).map(|own| (asset, own)));
                }
            }
        }
        for (asset, indexed) in finished {
            let slot = self.slots.entry(asset).or_default();
            slot.finish(asset, indexed);
            reshaped.extend(&slot.users);
        }
    }

    /// Indexes a mesh now if the frame can afford that, and otherwise in a task.
    fn start(&mut self, asset: AssetId<Mesh>, mesh: &Mesh, budget: &mut usize) -> Option<Indexed> {
        let (geometry, stroke_width_px) = (Geometry::of(mesh), self.stroke_width_px);
        let size = geometry.as_ref().map_or(0, Geometry::size);
        let index = move || Shape::index(geometry?, stroke_width_px);
        if let Some(left) = budget.checked_sub(size) {
            *budget = left;
            return Some(index());
        }
        let pool = AsyncComputeTaskPool::get_or_init(TaskPool::new);
        self.tasks.insert(asset, pool.spawn(async move { index() }));
        None
    }
}

impl Slot {
    fn finish(&mut self, asset: AssetId<Mesh>, indexed: Indexed) {
        let loss = match &indexed {
            Ok(Shape { unsound_count: 0, .. }) => None,
            Ok(Shape { unsound_count, .. }) => Some(format!(
                "has {unsound_count} primitives with a vertex that is missing or not finite"
            )),
            Err(cause) => Some(format!("cannot be picked: {cause}")),
        };
        if let Some(loss) = loss.filter(|_| !self.has_warned) {
            let user = self.users.iter().min().map(|user| format!(" of {user}"));
            tracing::warn!("the mesh {asset}{} {loss}", user.unwrap_or_default());
            self.has_warned = true;
        }
        self.shape = indexed.ok().map(Arc::new);
    }
}
