//! What a scene holds: models, their deltas and objects.

use std::sync::Arc;

use glam::DAffine3;
use pick_core::{ItemIndex, LocalId, ModelId, ObjectId};

use crate::owner::features::HiddenFeatures;
use crate::owner::{Extent, Owner, OwnerId};
use crate::transform::{Placement, check_range};
use crate::{Mesh, Model, Object, Scene, SceneError, Subject, state};

impl Scene {
    /// Adds a model. One with [coordinates](Model::coordinates) is lined up with the first such
    /// model, which stays where it is; any other is not moved.
    ///
    /// ```
    #[doc = include_str!("../example_scene.txt")]
    /// let id = scene.add_model(model);
    /// let door = ItemId::new(id, LocalId(2161));
    /// assert!(scene.is_visible(door));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn add_model(&mut self, model: Model) -> ModelId {
        self.edit(|version| {
            let mut world_from_model = DAffine3::IDENTITY;
            if let Some(own) = model.coordinates() {
                let (base, users) = version.base;
                version.base = (if users == 0 { own } else { base }, users + 1);
                world_from_model.translation = version.base.0 - own;
            }
            let id = version.next_model_id();
            version.insert(Owner::new(OwnerId::Model(id), model, world_from_model));
            id
        })
    }

    /// Adds the edits of `parent` as a model of their own, in place of any earlier delta. The delta
    /// follows its parent's placement, state and clip planes, and the parent's items that it holds
    /// stay hidden until it is removed.
    ///
    /// ```
    #[doc = include_str!("../example_scene.txt")]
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
        self.add_deleting_delta(parent, delta, &[])
    }

    /// Likewise, and some more of the parent's items stay hidden with them. Ids that it lacks are passed over.
    #[doc(hidden)]
    pub fn add_deleting_delta(
        &mut self,
        parent: ModelId,
        delta: Model,
        deleted: &[LocalId],
    ) -> Result<ModelId, SceneError> {
        let (slot, &Owner { delta: earlier, .. }, _) = self.0.find(parent.into())?;
        Ok(self.edit(|version| {
            earlier.into_iter().for_each(|earlier| version.take(OwnerId::Model(earlier)));
            let id = version.next_model_id();
            let owner = version.owner_mut(slot);
            owner.delta = Some(id);
            for local_id in
                delta.items().map(|(local_id, _)| local_id).chain(deleted.iter().copied())
            {
                if let Some(item) = owner.model.item_index(local_id) {
                    owner.set_state(Extent::Item(item), state::REPLACED, true);
                }
            }
            let mut child = Owner::new(OwnerId::Model(id), delta, owner.world_from_model);
            (child.parent, child.state, child.cut) = (Some(parent), owner.state, owner.cut.clone());
            version.insert(child);
            id
        }))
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
        let mut owner = Owner::new(OwnerId::Object(id), object.to_model()?, DAffine3::IDENTITY);
        let placement = Placement::new(object.world_from_object, owner.has_only_strokes())?;
        owner.check_place(Extent::Whole, placement.transform)?;
        owner.place(Extent::Whole, placement);
        (owner.material, owner.callback) = (object.material_of_mesh(), object.callback);
        self.edit(|version| {
            version.take(owner.id);
            version.insert(owner);
        });
        Ok(())
    }

    /// Gives an object another mesh, such as a [refitted](Mesh::refitted) one. All else stays as it was
    /// set: its transform, instances, material and clip planes, and what is hidden.
    ///
    /// This may be called in each frame, so it does nothing for snaps. The first that reaches a large mesh
    /// finds out where its edges are.
    ///
    /// ```
    /// # use {pick_core::*, pick_scene::*};
    /// # let mut scene = Scene::new();
    /// let marker = std::sync::Arc::new(Mesh::points(&[[0.0, 1.5, 0.0]], 8.0)?);
    /// scene.add_object(ObjectId(7), Object::new(marker.clone()))?;
    /// scene.set_visible(ObjectId(7), false)?;
    /// scene.set_mesh(ObjectId(7), marker.refitted(&[[0.0, 2.5, 0.0]], &[0])?)?;
    /// assert!(!scene.is_visible(ObjectId(7)));
    /// # Ok::<(), SceneError>(())
    /// ```
    ///
    /// # Errors
    /// If the scene has no such object, that was not made from a mesh, or the new one lies out of range.
    pub fn set_mesh(&mut self, id: ObjectId, mesh: impl Into<Arc<Mesh>>) -> Result<(), SceneError> {
        let (slot, owner, _) = self.0.find(id.into())?;
        let indices = 0..owner.model.instances().len() as u32;
        let material = owner.material.ok_or(SceneError::NoMesh(id))?;
        let placements = indices.map(|index| owner.transform_of(Extent::Instance(index)));
        let object = Object::new(mesh).with_instances(placements).with_material(material);
        let model = object.with_edges_deferred().to_model()?;
        check_range(&model.0.tree.bounds().transformed(&owner.world_from_model))?;
        let ids = Some(owner.hidden_features(ItemIndex(0))).filter(|ids| !ids.is_empty());
        let hidden = ids.map(|ids| HiddenFeatures::of(&model, ItemIndex(0), ids));
        self.edit(|version| {
            let owner = version.owner_mut(slot);
            owner.set_model(model);
            hidden.into_iter().for_each(|hidden| owner.hide_features(hidden));
            version.features.release(OwnerId::Object(id));
            version.reindex(slot);
        });
        Ok(())
    }

    /// Removes a model with its delta, an item, an object or an instance.
    ///
    /// ```
    #[doc = include_str!("../example_scene.txt")]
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
            (_, &Owner { id, .. }, Extent::Whole) => self.edit(|version| version.take(id)),
            _ => self.set_state(subject, state::REMOVED, true)?,
        }
        Ok(())
    }
}
