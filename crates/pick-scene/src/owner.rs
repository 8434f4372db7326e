//! A model or object as one version of a scene holds it.

use std::sync::Arc;

use glam::DAffine3;
use pick_core::{
    ClipRule, ItemId, ItemIndex, LocalId, Lod, ModelId, ObjectId, Plane, Target, View,
};
use pick_geometry::bvh::Bvh;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::object::Callback;
use crate::state::{self, States};
use crate::transform::{Placement, check_range};
use crate::{Aabb, Detail, Instance, LodView, Material, Mesh, Model, SceneError};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum OwnerId {
    Model(ModelId),
    Object(ObjectId),
}

/// How much of an owner a [`Subject`](crate::Subject) is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Extent {
    Whole,
    Item(ItemIndex),
    Instance(u32),
}

/// Clip planes in the world, and what they cut together.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Cut {
    pub(crate) planes: Arc<[Plane]>,
    pub(crate) rule: ClipRule,
}

/// Some features of an item, and what they leave of its meshes. Those are copied before any edit, which must not need much memory.
pub(crate) struct HiddenFeatures {
    item: ItemIndex,
    ids: FxHashSet<u32>,
    /// By a mesh's key; `None` if it has none of them.
    left_of_mesh: FxHashMap<u64, Option<Arc<Mesh>>>,
}

impl HiddenFeatures {
    pub(crate) fn of(model: &Model, item: ItemIndex, ids: FxHashSet<u32>) -> Self {
        let mut left_of_mesh = FxHashMap::default();
        let instances =
            model.instances_of(item).iter().map(|&index| &model.instances()[index as usize]);
        for mesh in instances.filter(|own| own.own_feature_id().is_none()).map(Instance::mesh) {
            left_of_mesh
                .entry(mesh.key)
                .or_insert_with(|| mesh.without_features(&ids).map(Arc::new));
        }
        Self { item, ids, left_of_mesh }
    }
}

/// A model's level of detail, in the views that have one.
#[derive(Clone, Copy, Debug)]
pub(crate) enum OwnLod {
    AsView,
    Full,
    Own(Lod),
}

/// Every large field is shared with older versions until it is edited.
#[derive(Clone, Debug)]
pub(crate) struct Owner {
    pub(crate) id: OwnerId,
    pub(crate) model: Model,
    pub(crate) world_from_model: DAffine3,
    pub(crate) model_from_world: DAffine3,
    pub(crate) state: u8,
    pub(crate) is_on_top: bool,
    pub(crate) lod: OwnLod,
    /// That of an object which was made from a mesh.
    pub(crate) material: Option<Material>,
    pub(crate) cut: Cut,
    pub(crate) item_cuts: Arc<FxHashMap<ItemIndex, Cut>>,
    pub(crate) item_states: States,
    pub(crate) instance_states: States,
    moves: Arc<FxHashMap<ItemIndex, DAffine3>>,
    /// By index: what stands in place of an instance's own transform.
    placements: Arc<FxHashMap<u32, DAffine3>>,
    hidden_features: Arc<FxHashMap<ItemIndex, FxHashSet<u32>>>,
    /// By index: what is left of the instances of partial items, if anything is.
    partial: Arc<FxHashMap<u32, Instance>>,
    pub(crate) tree: Arc<Bvh>,
    pub(crate) parent: Option<ModelId>,
    pub(crate) delta: Option<ModelId>,
    pub(crate) callback: Option<Callback>,
}

impl Owner {
    pub(crate) fn new(id: OwnerId, model: Model, world_from_model: DAffine3) -> Self {
        Self {
            id,
            tree: Arc::clone(&model.0.tree),
            item_states: model.0.parts.item_states.clone(),
            instance_states: model.0.parts.instance_states.clone(),
            model,
            world_from_model,
            model_from_world: world_from_model.inverse(),
            state: 0,
            is_on_top: false,
            lod: OwnLod::AsView,
            material: None,
            cut: Cut::default(),
            item_cuts: Arc::default(),
            moves: Arc::default(),
            placements: Arc::default(),
            hidden_features: Arc::default(),
            partial: Arc::default(),
            parent: None,
            delta: None,
            callback: None,
        }
    }

    /// Gives an object another model with as many instances, which stand where the old ones do.
    pub(crate) fn set_model(&mut self, model: Model) {
        (self.tree, self.model) = (Arc::clone(&model.0.tree), model);
        if !self.placements.is_empty() {
            self.placements = Arc::default();
            (0..self.model.instances().len() as u32)
                .for_each(|index| self.instance_states.set(index, state::MOVED, false));
        }
    }

    #[inline]
    pub(crate) fn target(&self, local_id: LocalId) -> Target {
        match self.id {
            OwnerId::Model(model) => Target::Item(ItemId::new(model, local_id)),
            OwnerId::Object(object) => Target::Object(object),
        }
    }

    /// Quick and a little loose.
    pub(crate) fn world_bounds(&self) -> Aabb {
        let is_collapsed = self.state & state::COLLAPSED != 0;
        if is_collapsed {
            Aabb::EMPTY
        } else {
            self.tree.bounds().transformed(&self.world_from_model)
        }
    }

    /// The item that an extent is, or is a part of. An object is its only item.
    pub(crate) fn item_of(&self, extent: Extent) -> ItemIndex {
        match extent {
            Extent::Whole => ItemIndex(0),
            Extent::Item(item) => item,
            Extent::Instance(index) => self.model.instances()[index as usize].item(),
        }
    }

    #[inline]
    pub(crate) fn item_state(&self, item: ItemIndex) -> u8 {
        self.item_states.of(item.0)
    }

    /// The bits of an instance and of its item.
    #[inline]
    pub(crate) fn instance_state(&self, index: u32, instance: &Instance) -> u8 {
        self.item_state(instance.item()) | self.instance_states.of(index)
    }

    /// The bits of an extent and of all that holds it.
    pub(crate) fn state_of(&self, extent: Extent) -> u8 {
        self.state
            | match extent {
                Extent::Whole => 0,
                Extent::Item(item) => self.item_state(item),
                Extent::Instance(index) => {
                    self.instance_state(index, &self.model.instances()[index as usize])
                }
            }
    }

    pub(crate) fn set_state(&mut self, extent: Extent, bit: u8, on: bool) {
        match extent {
            Extent::Whole => state::set(&mut self.state, bit, on),
            Extent::Item(item) => self.item_states.set(item.0, bit, on),
            Extent::Instance(index) => self.instance_states.set(index, bit, on),
        }
    }

    /// The instance at an index, without any hidden features.
    #[inline]
    pub(crate) fn instance(&self, index: u32) -> Option<&Instance> {
        let whole = self.model.instances().get(index as usize)?;
        if self.item_state(whole.item()) & state::PARTIAL == 0 {
            Some(whole)
        } else {
            self.partial.get(&index)
        }
    }

    /// The features of an item that are hidden.
    pub(crate) fn hidden_features(&self, item: ItemIndex) -> FxHashSet<u32> {
        self.hidden_features.get(&item).cloned().unwrap_or_default()
    }

    pub(crate) fn hide_features(
        &mut self,
        HiddenFeatures { item, ids, left_of_mesh }: HiddenFeatures,
    ) {
        let partial = Arc::make_mut(&mut self.partial);
        for &index in self.model.instances_of(item) {
            let whole = &self.model.instances()[index as usize];
            if ids.is_empty() || whole.own_feature_id().is_some_and(|id| ids.contains(&id)) {
                partial.remove(&index);
            } else {
                let left = left_of_mesh
                    .get(&whole.mesh().key)
                    .filter(|_| whole.own_feature_id().is_none());
                partial.insert(
                    index,
                    whole.with_mesh(left.and_then(Option::as_ref).unwrap_or(whole.mesh())),
                );
            }
        }
        self.item_states.set(item.0, state::PARTIAL, !ids.is_empty());
        Arc::make_mut(&mut self.hidden_features).insert(item, ids);
    }

    pub(crate) fn show_all(&mut self) {
        state::set(&mut self.state, state::HIDDEN, false);
        self.item_states.clear(state::HIDDEN | state::PARTIAL);
        self.instance_states.clear(state::HIDDEN);
        (self.hidden_features, self.partial) = Default::default();
    }

    /// What [`Owner::place`] sets.
    pub(crate) fn transform_of(&self, extent: Extent) -> DAffine3 {
        match extent {
            Extent::Whole => self.world_from_model,
            Extent::Item(item) => self.moves.get(&item).copied().unwrap_or(DAffine3::IDENTITY),
            Extent::Instance(index) => (self.placements.get(&index).copied())
                .unwrap_or_else(|| self.model.instances()[index as usize].model_from_mesh()),
        }
    }

    /// Whether it has only lines or points, which are drawn even when they are pressed onto a line.
    pub(crate) fn has_only_strokes(&self) -> bool {
        self.model.0.reach_px > 0.0 && self.model.triangle_count() == 0
    }

    /// Whether a transform would leave all of an extent in range.
    pub(crate) fn check_place(
        &self,
        extent: Extent,
        transform: DAffine3,
    ) -> Result<(), SceneError> {
        let check = |index: u32, model_from_mesh: DAffine3| {
            check_range(&self.bounds_of(index, &model_from_mesh))
        };
        match extent {
            Extent::Whole => check_range(&self.tree.bounds().transformed(&transform)),
            Extent::Item(item) => self.model.instances_of(item).iter().try_for_each(|&index| {
                check(index, transform * self.transform_of(Extent::Instance(index)))
            }),
            Extent::Instance(index) => {
                check(index, self.transform_of(Extent::Item(self.item_of(extent))) * transform)
            }
        }
    }

    /// Places the whole in the world, moves an item within that, or places an instance within its item.
    pub(crate) fn place(
        &mut self,
        extent: Extent,
        Placement { transform, is_collapsed }: Placement,
    ) {
        self.set_state(extent, state::COLLAPSED, is_collapsed);
        let moved: SmallVec<[u32; 4]> = match extent {
            Extent::Whole => {
                self.world_from_model = transform;
                self.model_from_world =
                    if is_collapsed { DAffine3::IDENTITY } else { transform.inverse() };
                return;
            }
            Extent::Item(item) => {
                Arc::make_mut(&mut self.moves).insert(item, transform);
                self.model.instances_of(item).into()
            }
            Extent::Instance(index) => {
                Arc::make_mut(&mut self.placements).insert(index, transform);
                SmallVec::from_slice(&[index])
            }
        };
        self.set_state(extent, state::MOVED, true);
        let is_refitted = moved.into_iter().all(|index| {
            let bounds = self.present_bounds(index);
            Arc::make_mut(&mut self.tree).set(index, &bounds)
        });
        if !is_refitted {
            let indices = 0..self.model.instances().len() as u32;
            let boxes: Vec<Aabb> = indices.map(|index| self.present_bounds(index)).collect();
            self.tree = Arc::new(Bvh::over_each(boxes.iter().copied()));
        }
    }

    fn bounds_of(&self, index: u32, model_from_mesh: &DAffine3) -> Aabb {
        self.model.instances()[index as usize].mesh().drawn_bounds().transformed(model_from_mesh)
    }

    fn present_bounds(&self, index: u32) -> Aabb {
        self.bounds_of(index, &self.model_from_mesh(index, &self.model.instances()[index as usize]))
    }

    /// Where the instance at an index stands now.
    #[inline]
    pub(crate) fn model_from_mesh(&self, index: u32, instance: &Instance) -> DAffine3 {
        let is_moved = self.instance_state(index, instance) & state::MOVED != 0;
        if is_moved { self.moved_placement(index, instance) } else { instance.model_from_mesh() }
    }

    #[inline(never)]
    fn moved_placement(&self, index: u32, instance: &Instance) -> DAffine3 {
        self.transform_of(Extent::Item(instance.item()))
            * self.transform_of(Extent::Instance(index))
    }

    #[inline]
    pub(crate) fn lod_view(&self, view: &View) -> Option<LodView> {
        let own = match self.lod {
            OwnLod::AsView => view.lod()?,
            OwnLod::Full => return None,
            OwnLod::Own(own) => own,
        };
        LodView::of(view, own, &self.model_from_world)
    }

    #[inline]
    pub(crate) fn detail(
        &self,
        instance: &Instance,
        model_from_mesh: &DAffine3,
        view: Option<&LodView>,
    ) -> Detail {
        let Some(view) = view else { return Detail::Full };
        match (self.model.lod_rule(), instance.mesh().lod()) {
            (Some(rule), Some(shape)) => rule.detail(shape, model_from_mesh, view),
            _ => Detail::Full,
        }
    }
}
