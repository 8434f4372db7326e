//! A model or object as one version of a scene holds it.

pub(crate) mod features;
mod placing;

use std::sync::Arc;

use glam::DAffine3;
use pick_core::{
    ClipRule, ItemId, ItemIndex, LocalId, Lod, ModelId, ObjectId, Plane, Target, View,
};
use pick_geometry::bvh::Bvh;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::object::Callback;
use crate::state::{self, States};
use crate::{Aabb, Detail, Instance, LodView, Material, Model};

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

    pub(crate) fn show_all(&mut self) {
        state::set(&mut self.state, state::HIDDEN, false);
        self.item_states.clear(state::HIDDEN | state::PARTIAL);
        self.instance_states.clear(state::HIDDEN);
        (self.hidden_features, self.partial) = Default::default();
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
