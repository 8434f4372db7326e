//! What is drawn, in how much detail, what is on top, and what can be picked.

use std::sync::Arc;

use pick_core::{Lod, ModelId, ObjectId, Target};

use crate::owner::features::HiddenFeatures;
use crate::owner::{Extent, OwnLod, Owner, OwnerId};
use crate::{Scene, SceneError, Subject, state};

impl Scene {
    /// Hides or shows. What is hidden neither answers nor blocks.
    ///
    /// ```
    #[doc = include_str!("../example_scene.txt")]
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
    #[doc = include_str!("../example_scene.txt")]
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
        let (slot, owner, extent) = self.0.find(target.into().into())?;
        let item = owner.item_of(extent);
        let mut ids = owner.hidden_features(item);
        for id in feature_ids {
            _ = if visible { ids.remove(&id) } else { ids.insert(id) };
        }
        let hidden = HiddenFeatures::of(&owner.model, item, ids);
        self.edit(|version| version.owner_mut(slot).hide_features(hidden));
        Ok(())
    }

    /// Shows everything that was hidden.
    ///
    /// ```
    #[doc = include_str!("../example_scene.txt")]
    /// scene.set_visible(ModelId(0), false)?;
    /// scene.show_all();
    /// assert!(scene.is_visible(ModelId(0)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn show_all(&mut self) {
        self.edit(|version| {
            version.owners.iter_mut().flatten().map(Arc::make_mut).for_each(Owner::show_all)
        });
    }

    /// Shows some subjects, and hides all else. [`Scene::show_all`] undoes it.
    ///
    /// Models are hidden item by item, so that any item can then be shown alone. To bring a whole model back, list it.
    ///
    /// ```
    #[doc = include_str!("../example_scene.txt")]
    /// scene.add_object(ObjectId(7), Object::new(pane))?;
    /// scene.isolate([door])?;
    /// assert!(scene.is_visible(door) && !scene.is_visible(ObjectId(7)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the scene lacks one of them.
    pub fn isolate(
        &mut self,
        subjects: impl IntoIterator<Item = impl Into<Subject>>,
    ) -> Result<(), SceneError> {
        let place_of =
            |subject: Subject| self.0.find(subject).map(|(slot, _, extent)| (slot, extent));
        let shown: Vec<(u32, Extent)> =
            subjects.into_iter().map(Into::into).map(place_of).collect::<Result<_, _>>()?;
        self.edit(|version| {
            version.owners.iter_mut().flatten().map(Arc::make_mut).for_each(hide_all);
            for (slot, extent) in shown {
                version.edit_at(slot, extent, &|owner| show_only(owner, extent));
            }
        });
        Ok(())
    }

    /// What is not pickable neither answers nor blocks, but [`Scene::drawn`] still lists it.
    ///
    /// ```
    #[doc = include_str!("../example_scene.txt")]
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

    /// Gives a model a level of detail of its own, or with `None` full detail, in the views that have one.
    /// Its delta keeps that of the view.
    ///
    /// ```
    #[doc = include_str!("../example_scene.txt")]
    /// scene.set_lod(ModelId(0), Lod::default().with_quality(1.0))?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the scene has no such model.
    pub fn set_lod(
        &mut self,
        model: ModelId,
        lod: impl Into<Option<Lod>>,
    ) -> Result<(), SceneError> {
        let ((slot, ..), lod) = (self.0.find(model.into())?, lod.into());
        self.edit(|version| version.owner_mut(slot).lod = lod.map_or(OwnLod::Full, OwnLod::Own));
        Ok(())
    }

    /// Draws an object over all that is not on top, as a gizmo is. It then answers before whatever hides it.
    /// Objects on top hide each other as usual. Rays that belong to no cursor take no notice.
    ///
    /// ```
    #[doc = include_str!("../example_scene.txt")]
    /// # let (gizmo, arrows) = (ObjectId(7), pane);
    /// scene.add_object(gizmo, Object::new(arrows))?;
    /// scene.set_on_top(gizmo, true)?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the scene has no such object.
    pub fn set_on_top(&mut self, object: ObjectId, on_top: bool) -> Result<(), SceneError> {
        let (slot, ..) = self.0.find(object.into())?;
        self.edit(|version| {
            version.owner_mut(slot).is_on_top = on_top;
            version.reindex(slot);
        });
        Ok(())
    }
}

/// Hides a model item by item, so that any of them can be shown again alone.
fn hide_all(owner: &mut Owner) {
    match owner.id {
        OwnerId::Model(_) => set_items_hidden(owner, true),
        OwnerId::Object(_) => owner.set_state(Extent::Whole, state::HIDDEN, true),
    }
    owner.instance_states.clear(state::HIDDEN);
}

fn set_items_hidden(owner: &mut Owner, hidden: bool) {
    // From the last, so that the list of states grows once.
    for item in (0..owner.model.items().len() as u32).rev() {
        owner.item_states.set(item, state::HIDDEN, hidden);
    }
}

/// Shows an extent of an owner, after [`hide_all`]. It hides nothing that an earlier call has shown.
fn show_only(owner: &mut Owner, extent: Extent) {
    let item = owner.item_of(extent);
    let own_item =
        if matches!(owner.id, OwnerId::Model(_)) { Extent::Item(item) } else { Extent::Whole };
    if extent == Extent::Whole {
        set_items_hidden(owner, false);
        owner.instance_states.clear(state::HIDDEN);
    } else {
        let is_alone = extent != own_item;
        // Unless an earlier entry has already shown a part of the item, or all of it.
        if !is_alone || owner.state_of(own_item) & state::HIDDEN != 0 {
            for &index in owner.model.clone().instances_of(item) {
                owner.instance_states.set(index, state::HIDDEN, is_alone);
            }
        }
        owner.set_state(own_item, state::HIDDEN, false);
        owner.set_state(extent, state::HIDDEN, false);
    }
    owner.set_state(Extent::Whole, state::HIDDEN, false);
}
