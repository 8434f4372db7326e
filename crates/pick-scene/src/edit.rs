//! Edits. Each checks its input first, so a failed one changes nothing.

use std::sync::Arc;

use glam::DAffine3;
use pick_core::{ClipRule, IntoMatrix, ItemIndex, ModelId, ObjectId, Plane, Target};

use crate::owner::{Owner, OwnerId};
use crate::scene::Version;
use crate::transform::{check_range, invertible};
use crate::{Model, Object, Scene, SceneError, Subject, state};

impl Scene {
    /// Adds a model. One with [coordinates](Model::coordinates) is lined up with the first such
    /// model, which stays where it is; any other is not moved.
    ///
    /// ```
    #[doc = include_str!("example_scene.txt")]
    /// let id = scene.add_model(model);
    /// let door = ItemId::new(id, LocalId(2161));
    /// assert!(scene.is_visible(door));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn add_model(&mut self, model: Model) -> ModelId {
        let version = Arc::make_mut(&mut self.0);
        let mut world_from_model = DAffine3::IDENTITY;
        if let Some(own) = model.coordinates() {
            let (base, users) = version.base;
            version.base = (if users == 0 { own } else { base }, users + 1);
            world_from_model.translation = version.base.0 - own;
        }
        let id = version.next_model_id();
        version.insert(Owner::new(OwnerId::Model(id), model, world_from_model));
        id
    }

    /// Adds the edits of `parent` as a model of their own, in place of any earlier delta. The delta
    /// follows its parent's placement, state and clip planes, and the parent's items that it holds
    /// stay hidden until it is removed.
    ///
    /// ```
    #[doc = include_str!("example_scene.txt")]
    /// # let (parent, edits) = (door.model, model);
    /// let delta = scene.add_delta(parent, edits)?;
    /// assert!(!scene.is_visible(door)); // The delta has its own.
    /// scene.remove(delta)?;
    /// assert!(scene.is_visible(door));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the scene has no such parent.
    pub fn add_delta(&mut self, parent: ModelId, delta: Model) -> Result<ModelId, SceneError> {
        let (slot, owner, _) = self.0.find(parent.into())?;
        if let Some(earlier) = owner.delta {
            self.remove(earlier)?;
        }
        let version = Arc::make_mut(&mut self.0);
        let id = version.next_model_id();
        let owner = version.owner_mut(slot);
        owner.delta = Some(id);
        let mut child = Owner::new(OwnerId::Model(id), delta.clone(), owner.world_from_model);
        (child.parent, child.state) = (Some(parent), owner.state);
        (child.planes, child.clip_rule) = (owner.planes.clone(), owner.clip_rule);
        for (local_id, _) in delta.items() {
            if let Some(item) = owner.model.item_index(local_id) {
                owner.set_item_state(item, state::REPLACED, true);
            }
        }
        version.insert(child);
        Ok(id)
    }

    /// Adds one of the host's objects, in place of any that has this id.
    ///
    /// ```
    /// # use {pick_core::*, pick_scene::*};
    /// # let mut scene = Scene::new();
    /// let marker = Mesh::points(&[[0.0, 1.5, 0.0]], 8.0)?;
    /// scene.add_object(ObjectId(7), Object::new(marker))?;
    /// assert!(scene.is_visible(ObjectId(7)));
    /// # Ok::<(), SceneError>(())
    /// ```
    ///
    /// # Errors
    /// If a transform or the bounds of the object are unusable.
    pub fn add_object(&mut self, id: ObjectId, object: Object) -> Result<(), SceneError> {
        let world_from_object = invertible(object.world_from_object)?;
        let mut owner = Owner::new(OwnerId::Object(id), object.to_model()?, world_from_object);
        check_range(&owner.world_bounds())?;
        owner.callback = object.callback;
        let version = Arc::make_mut(&mut self.0);
        version.take(owner.id);
        version.insert(owner);
        Ok(())
    }

    /// Removes a model with its delta, an item or an object.
    ///
    /// ```
    #[doc = include_str!("example_scene.txt")]
    /// # scene.add_object(ObjectId(7), Object::new(pane))?;
    /// scene.remove(ModelId(0))?;
    /// scene.remove(ObjectId(7))?;
    /// assert!(scene.bounds().is_none());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the scene has no such subject.
    pub fn remove(&mut self, subject: impl Into<Subject>) -> Result<(), SceneError> {
        let subject = subject.into();
        match self.0.find(subject)? {
            (_, _, Some(_)) => self.set_state(subject, state::REMOVED, true),
            (_, &Owner { id, .. }, None) => {
                Arc::make_mut(&mut self.0).take(id);
                Ok(())
            }
        }
    }

    /// Hides or shows. What is hidden neither answers nor blocks.
    ///
    /// ```
    #[doc = include_str!("example_scene.txt")]
    /// scene.set_visible(hit.target, false)?;
    /// assert!(!scene.is_visible(hit.target));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the scene has no such subject.
    pub fn set_visible(
        &mut self,
        subject: impl Into<Subject>,
        visible: bool,
    ) -> Result<(), SceneError> {
        self.set_state(subject.into(), state::HIDDEN, !visible)
    }

    /// Hides or shows the primitives of an item that have certain
    /// [feature ids](pick_core::Hit::feature_id), such as one building of a tile. The rest of each
    /// mesh that has them is copied, so this costs more than hiding an item.
    ///
    /// ```
    #[doc = include_str!("example_scene.txt")]
    /// scene.set_features_visible(hit.target, hit.feature_id, false)?;
    /// let triangles = scene.drawn(ModelId(0), &view).map(|drawn| drawn.instance.mesh().len());
    /// assert_eq!(triangles.sum::<usize>(), 1); // Of two, each a feature.
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the scene has no such item or object.
    pub fn set_features_visible(
        &mut self,
        target: impl Into<Target>,
        feature_ids: impl IntoIterator<Item = u32>,
        visible: bool,
    ) -> Result<(), SceneError> {
        let (slot, _, item) = self.0.find(target.into().into())?;
        let owner = Arc::make_mut(&mut self.0).owner_mut(slot);
        owner.set_features_visible(item.unwrap_or(ItemIndex(0)), feature_ids.into_iter(), visible);
        Ok(())
    }

    /// Shows everything that was hidden.
    ///
    /// ```
    #[doc = include_str!("example_scene.txt")]
    /// scene.set_visible(ModelId(0), false)?;
    /// scene.show_all();
    /// assert!(scene.is_visible(ModelId(0)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn show_all(&mut self) {
        for owner in Arc::make_mut(&mut self.0).owners.iter_mut().flatten() {
            Arc::make_mut(owner).show_all();
        }
    }

    /// What is not pickable neither answers nor blocks, but [`Scene::drawn`] still lists it.
    ///
    /// ```
    #[doc = include_str!("example_scene.txt")]
    /// # let site_model = door.model;
    /// scene.set_pickable(site_model, false)?;
    /// assert_eq!(scene.drawn(site_model, &view).count(), 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the scene has no such subject.
    pub fn set_pickable(
        &mut self,
        subject: impl Into<Subject>,
        pickable: bool,
    ) -> Result<(), SceneError> {
        self.set_state(subject.into(), state::UNPICKABLE, !pickable)
    }

    /// Places a model or object in the world, or moves an item within its model's frame from where
    /// it was built. Transforms replace each other; they do not add up.
    ///
    /// ```
    #[doc = include_str!("example_scene.txt")]
    /// let lifted = glam::DAffine3::from_translation([0.0, 3.0, 0.0].into());
    /// scene.set_transform(hit.target, lifted)?;
    /// assert_eq!(scene.transform(hit.target), Some(lifted));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the scene has no such subject, or the transform is not finite, affine and invertible.
    pub fn set_transform(
        &mut self,
        subject: impl Into<Subject>,
        transform: impl IntoMatrix,
    ) -> Result<(), SceneError> {
        let transform = invertible(transform)?;
        let (slot, owner, item) = self.0.find(subject.into())?;
        if item.is_none() {
            check_range(&owner.tree.bounds().transformed(&transform))?;
        }
        let version = Arc::make_mut(&mut self.0);
        match item {
            Some(item) => version.owner_mut(slot).move_item(item, transform)?,
            None => version.edit_family(slot, |owner| {
                (owner.world_from_model, owner.model_from_world) = (transform, transform.inverse());
            }),
        }
        version.reindex_family(slot);
        Ok(())
    }

    /// Cuts one model or object by planes in world coordinates, besides those of the view.
    ///
    /// ```
    #[doc = include_str!("example_scene.txt")]
    /// let below_3_m = Plane::through([0.0, 3.0, 0.0], [0.0, -1.0, 0.0])?;
    /// scene.set_clip_planes(ModelId(0), [below_3_m])?;
    /// assert!(scene.set_clip_planes(door, [below_3_m]).is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the scene has no such subject, or it is an item.
    pub fn set_clip_planes(
        &mut self,
        subject: impl Into<Subject>,
        planes: impl IntoIterator<Item = Plane>,
    ) -> Result<(), SceneError> {
        let planes: Arc<[Plane]> = planes.into_iter().collect();
        self.edit_clipping(subject.into(), |owner| owner.planes = Arc::clone(&planes))
    }

    /// Says what the planes of [`Scene::set_clip_planes`] cut away together.
    ///
    /// ```
    #[doc = include_str!("example_scene.txt")]
    /// let corner = [Plane::new([-1.0, 0.0, 0.0], 0.5)?, Plane::new([0.0, -1.0, 0.0], 1.0)?];
    /// scene.set_clip_planes(ModelId(0), corner)?;
    /// scene.set_clip_rule(ModelId(0), ClipRule::All)?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As [`Scene::set_clip_planes`].
    pub fn set_clip_rule(
        &mut self,
        subject: impl Into<Subject>,
        rule: ClipRule,
    ) -> Result<(), SceneError> {
        self.edit_clipping(subject.into(), |owner| owner.clip_rule = rule)
    }

    fn edit_clipping(
        &mut self,
        subject: Subject,
        edit: impl Fn(&mut Owner),
    ) -> Result<(), SceneError> {
        let (slot, _, None) = self.0.find(subject)? else {
            return Err(SceneError::NotForItems(subject));
        };
        Arc::make_mut(&mut self.0).edit_family(slot, edit);
        Ok(())
    }

    fn set_state(&mut self, subject: Subject, bit: u8, on: bool) -> Result<(), SceneError> {
        let (slot, _, item) = self.0.find(subject)?;
        let version = Arc::make_mut(&mut self.0);
        match item {
            Some(item) => version.owner_mut(slot).set_item_state(item, bit, on),
            None => version.edit_family(slot, |owner| state::set(&mut owner.state, bit, on)),
        }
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

    /// Edits an owner and its delta.
    fn edit_family(&mut self, slot: u32, edit: impl Fn(&mut Owner)) {
        edit(self.owner_mut(slot));
        if let Some(delta) = self.delta_of(slot) {
            self.edit_family(delta, edit);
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
            parent.clear_item_states(state::REPLACED);
        }
        if owner.parent.is_none() && owner.model.coordinates().is_some() {
            self.base.1 -= 1;
        }
    }
}
