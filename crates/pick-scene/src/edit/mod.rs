//! Edits. Each checks its input first, so a failed one changes nothing.

mod clipping;
mod contents;
mod placement;
mod visibility;

use std::sync::Arc;

use pick_core::ModelId;
use pick_core::memory::lasting;

use crate::owner::{Extent, Owner, OwnerId};
use crate::scene::Version;
use crate::{Scene, SceneError, Subject, state};

impl Scene {
    /// Every change goes through this. It makes a new version, if a snapshot shares the present one.
    fn edit<R>(&mut self, change: impl FnOnce(&mut Version) -> R) -> R {
        lasting(|| change(Arc::make_mut(&mut self.0)))
    }

    fn set_state(&mut self, subject: Subject, bit: u8, on: bool) -> Result<(), SceneError> {
        let (slot, _, extent) = self.0.find(subject)?;
        self.edit(|version| {
            version.edit_at(slot, extent, &|owner| owner.set_state(extent, bit, on))
        });
        Ok(())
    }
}

impl Version {
    fn next_model_id(&mut self) -> ModelId {
        self.next_model += 1;
        ModelId(self.next_model - 1)
    }

    fn owner_mut(&mut self, slot: u32) -> &mut Owner {
        Arc::make_mut(self.owners[slot as usize].as_mut().expect("the slot was just looked up"))
    }

    fn slot_of(&self, model: Option<ModelId>) -> Option<u32> {
        self.slots.get(&OwnerId::Model(model?)).copied()
    }

    fn delta_of(&self, slot: u32) -> Option<u32> {
        self.slot_of(self.owner(slot)?.delta)
    }

    /// Edits an extent of an owner. What is done to the whole is done to its delta too.
    fn edit_at(&mut self, slot: u32, extent: Extent, edit: &dyn Fn(&mut Owner)) {
        edit(self.owner_mut(slot));
        if let Some(delta) = self.delta_of(slot).filter(|_| extent == Extent::Whole) {
            self.edit_at(delta, extent, edit);
        }
    }

    fn reindex_family(&mut self, slot: u32) {
        self.reindex(slot);
        if let Some(delta) = self.delta_of(slot) {
            self.reindex_family(delta);
        }
    }

    fn insert(&mut self, owner: Owner) {
        let slot = self.free_slots.pop().unwrap_or_else(|| {
            self.owners.push(None);
            self.owners.len() as u32 - 1
        });
        Arc::make_mut(&mut self.slots).insert(owner.id, slot);
        self.owners[slot as usize] = Some(Arc::new(owner));
        self.reindex(slot);
    }

    fn take(&mut self, id: OwnerId) {
        let Some(slot) = Arc::make_mut(&mut self.slots).remove(&id) else { return };
        let Some(owner) = self.owners[slot as usize].take() else { return };
        self.free_slots.push(slot);
        self.reindex(slot);
        self.features.release(id);
        if let Some(delta) = owner.delta {
            self.take(OwnerId::Model(delta));
        }
        if let Some(parent) = self.slot_of(owner.parent) {
            let parent = self.owner_mut(parent);
            parent.delta = None;
            parent.item_states.clear(state::REPLACED);
        }
        if owner.parent.is_none() && owner.model.coordinates().is_some() {
            self.base.1 -= 1;
        }
    }
}
