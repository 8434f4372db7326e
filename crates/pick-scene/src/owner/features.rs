//! The features of an item that are hidden, and what they leave of its instances.

use std::sync::Arc;

use pick_core::ItemIndex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Owner;
use crate::{Instance, Mesh, Model, state};

/// Some features of an item, and what they leave of its meshes. Those are copied
/// before any edit, which must not need much memory.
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

impl Owner {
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
}
