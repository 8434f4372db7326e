//! A model or object as one version of a scene holds it.

use std::sync::Arc;

use glam::DAffine3;
use pick_core::{ClipRule, ItemId, ItemIndex, LocalId, ModelId, ObjectId, Plane, Target};
use pick_geometry::bvh::Bvh;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::object::Callback;
use crate::{Aabb, Detail, Instance, LodView, Model, SceneError, state};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum OwnerId {
    Model(ModelId),
    Object(ObjectId),
}

/// Every large field is shared with older versions until it is edited.
#[derive(Clone, Debug)]
pub(crate) struct Owner {
    pub(crate) id: OwnerId,
    pub(crate) model: Model,
    pub(crate) world_from_model: DAffine3,
    pub(crate) model_from_world: DAffine3,
    pub(crate) state: u8,
    pub(crate) planes: Arc<[Plane]>,
    pub(crate) clip_rule: ClipRule,
    /// May end before the last item.
    item_states: Arc<Vec<u8>>,
    moves: Arc<FxHashMap<ItemIndex, DAffine3>>,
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
            item_states: Arc::clone(&model.0.parts.item_states),
            model,
            world_from_model,
            model_from_world: world_from_model.inverse(),
            state: 0,
            planes: Arc::default(),
            clip_rule: ClipRule::Any,
            moves: Arc::default(),
            hidden_features: Arc::default(),
            partial: Arc::default(),
            parent: None,
            delta: None,
            callback: None,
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
        self.tree.bounds().transformed(&self.world_from_model)
    }

    #[inline]
    pub(crate) fn item_state(&self, item: ItemIndex) -> u8 {
        self.item_states.get(item.0 as usize).copied().unwrap_or(0)
    }

    pub(crate) fn set_item_state(&mut self, item: ItemIndex, bit: u8, on: bool) {
        let states = Arc::make_mut(&mut self.item_states);
        states.resize(self.model.items().len(), 0);
        state::set(&mut states[item.0 as usize], bit, on);
    }

    pub(crate) fn clear_item_states(&mut self, bit: u8) {
        if self.item_states.iter().any(|state| state & bit != 0) {
            Arc::make_mut(&mut self.item_states).iter_mut().for_each(|state| *state &= !bit);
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

    pub(crate) fn set_features_visible(
        &mut self,
        item: ItemIndex,
        features: impl Iterator<Item = u32>,
        visible: bool,
    ) {
        let hidden = Arc::make_mut(&mut self.hidden_features).entry(item).or_default();
        if visible {
            features.for_each(|feature| _ = hidden.remove(&feature));
        } else {
            hidden.extend(features);
        }
        let is_partial = !hidden.is_empty();
        let (partial, mut left_of_mesh) = (Arc::make_mut(&mut self.partial), FxHashMap::default());
        for &index in self.model.instances_of(item) {
            let whole = &self.model.instances()[index as usize];
            let own_id = whole.own_feature_id();
            if !is_partial || own_id.is_some_and(|id| hidden.contains(&id)) {
                partial.remove(&index);
            } else if own_id.is_some() {
                partial.insert(index, whole.clone());
            } else {
                let mesh = whole.mesh();
                let left = left_of_mesh.entry(mesh.key).or_insert_with(|| {
                    mesh.without_features(hidden).map_or_else(|| Arc::clone(mesh), Arc::new)
                });
                partial.insert(index, whole.with_mesh(left));
            }
        }
        self.set_item_state(item, state::PARTIAL, is_partial);
    }

    pub(crate) fn show_all(&mut self) {
        state::set(&mut self.state, state::HIDDEN, false);
        self.clear_item_states(state::HIDDEN | state::PARTIAL);
        (self.hidden_features, self.partial) = Default::default();
    }

    /// The item's move within the model.
    pub(crate) fn item_move(&self, item: ItemIndex) -> DAffine3 {
        self.moves.get(&item).copied().unwrap_or(DAffine3::IDENTITY)
    }

    pub(crate) fn move_item(&mut self, item: ItemIndex, moved: DAffine3) -> Result<(), SceneError> {
        let model = self.model.clone();
        let indices = model.instances_of(item);
        let bounds_of = |&index: &u32| {
            let instance = &model.instances()[index as usize];
            instance.mesh().drawn_bounds().transformed(&(moved * instance.model_from_mesh()))
        };
        let boxes: smallvec::SmallVec<[Aabb; 4]> = indices.iter().map(bounds_of).collect();
        boxes.iter().try_for_each(crate::transform::check_range)?;
        Arc::make_mut(&mut self.moves).insert(item, moved);
        self.set_item_state(item, state::MOVED, true);
        let tree = Arc::make_mut(&mut self.tree);
        if !indices.iter().zip(&boxes).all(|(&index, bounds)| tree.set(index, bounds)) {
            self.rebuild_tree();
        }
        Ok(())
    }

    fn rebuild_tree(&mut self) {
        let bounds_of = |instance: &Instance| {
            instance.mesh().drawn_bounds().transformed(&self.model_from_mesh(instance))
        };
        let boxes: Vec<Aabb> = self.model.instances().iter().map(bounds_of).collect();
        self.tree = Arc::new(Bvh::over_each(boxes.iter().copied()));
    }

    #[inline]
    pub(crate) fn model_from_mesh(&self, instance: &Instance) -> DAffine3 {
        if self.item_state(instance.item()) & state::MOVED == 0 {
            instance.model_from_mesh()
        } else {
            self.item_move(instance.item()) * instance.model_from_mesh()
        }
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
