//! Versions of a scene, and what can be read from one. `edit.rs` makes new versions.

use std::sync::{Arc, OnceLock};

use glam::{DAffine3, DVec3};
use pick_core::{ItemId, ItemIndex, ModelId, Target, View};
use pick_geometry::bvh::Bvh;
use pick_geometry::order::sort_rising;
use rustc_hash::FxHashMap;

use crate::feature_cache::FeatureCache;
use crate::owner::{Owner, OwnerId};
use crate::{Aabb, Detail, Instance, ItemInfo, LodView, Model, SceneError, Subject, state};

/// Models and objects, placed in one world.
///
/// A clone is an immutable snapshot that costs one reference count. An edit copies only what it
/// changes, and only while a snapshot shares it.
#[derive(Clone, Debug, Default)]
pub struct Scene(pub(crate) Arc<Version>);

#[derive(Clone, Debug, Default)]
pub(crate) struct Version {
    /// By slot. Id pixels name slots, which is why a request keeps its version.
    pub(crate) owners: Vec<Option<Arc<Owner>>>,
    pub(crate) free_slots: Vec<u32>,
    pub(crate) slots: Arc<FxHashMap<OwnerId, u32>>,
    pub(crate) next_model: u32,
    /// The coordinates of the first model that had any, and how many such models there are.
    pub(crate) base: (DVec3, usize),
    /// Built by the first query, and from then on kept up by each edit.
    pub(crate) index: OnceLock<Index>,
    pub(crate) features: Arc<FeatureCache>,
}

/// The top level of the BVH, and what a cull may skip altogether. Removing an owner leaves the
/// latter as it was, which costs a little time and no answer.
#[derive(Clone, Debug)]
pub(crate) struct Index {
    pub(crate) tree: Arc<Bvh>,
    /// How far lines, points and sprites reach on screen; 0 if there are none.
    pub(crate) reach_px: f32,
    pub(crate) wire_width_px: f32,
    /// Whether there are ray callbacks or masked meshes.
    pub(crate) has_undrawn: bool,
    pub(crate) has_points: bool,
}

impl Index {
    fn note(&mut self, owner: &Owner) {
        let wire_width_px = owner.model.lod_rule().map_or(0.0, |rule| rule.wire_width_px);
        self.reach_px = self.reach_px.max(owner.model.0.reach_px);
        self.wire_width_px = self.wire_width_px.max(wire_width_px);
        self.has_undrawn |= owner.callback.is_some() || owner.model.0.has_masks;
        self.has_points |= owner.model.0.has_points;
    }
}

/// An instance that a view draws.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct DrawnInstance<'a> {
    /// Its position in [`Model::instances`].
    pub index: u32,
    /// Its mesh, item and material.
    pub instance: &'a Instance,
    /// Its placement, with any move of its item.
    pub model_from_mesh: DAffine3,
    /// What the level of detail leaves of it.
    pub detail: Detail,
}

impl Version {
    #[inline]
    pub(crate) fn index(&self) -> &Index {
        self.index.get().unwrap_or_else(|| {
            // Built outside the lock: rayon may meanwhile run another query of this scene on this
            // very thread, which would wait for itself.
            let index = self.build_index();
            self.index.get_or_init(|| index)
        })
    }

    #[cold]
    fn build_index(&self) -> Index {
        let boxes: Vec<Aabb> = (self.owners.iter())
            .map(|owner| owner.as_ref().map_or(Aabb::EMPTY, |owner| owner.world_bounds()))
            .collect();
        let tree = Arc::new(Bvh::over_each(boxes.iter().copied()).ready_for_edits());
        let mut index = Index {
            tree,
            reach_px: 0.0,
            wire_width_px: 0.0,
            has_undrawn: false,
            has_points: false,
        };
        self.owners.iter().flatten().for_each(|owner| index.note(owner));
        index
    }

    /// Brings the index up to date with what a slot holds now.
    pub(crate) fn reindex(&mut self, slot: u32) {
        let Some(index) = self.index.get_mut() else { return };
        let owner = self.owners[slot as usize].as_deref();
        owner.inspect(|owner| index.note(owner));
        let bounds = owner.map_or(Aabb::EMPTY, Owner::world_bounds);
        if !Arc::make_mut(&mut index.tree).set(slot, &bounds) {
            self.index = OnceLock::from(self.build_index());
        }
    }

    #[inline]
    pub(crate) fn owner(&self, slot: u32) -> Option<&Owner> {
        self.owners.get(slot as usize)?.as_deref()
    }

    /// The subject's slot and owner, and its index if it is an item.
    pub(crate) fn find(
        &self,
        subject: Subject,
    ) -> Result<(u32, &Owner, Option<ItemIndex>), SceneError> {
        let find = || {
            let (id, local_id) = match subject {
                Subject::Model(model) => (OwnerId::Model(model), None),
                Subject::Target(Target::Item(item)) => {
                    (OwnerId::Model(item.model), Some(item.local_id))
                }
                Subject::Target(target) => (OwnerId::Object(target.object()?), None),
            };
            let slot = *self.slots.get(&id)?;
            let owner = self.owner(slot)?;
            let Some(local_id) = local_id else { return Some((slot, owner, None)) };
            let item = owner.model.item_index(local_id)?;
            (owner.item_state(item) & state::REMOVED == 0).then_some((slot, owner, Some(item)))
        };
        find().ok_or(SceneError::Unknown(subject))
    }
}

impl Scene {
    /// An empty scene.
    pub fn new() -> Self {
        Self::default()
    }

    /// Every model, by id.
    ///
    /// ```
    #[doc = include_str!("example_scene.txt")]
    /// let triangles: u64 = scene.models().map(|(_, model)| model.triangle_count()).sum();
    /// assert_eq!(triangles, 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn models(&self) -> impl Iterator<Item = (ModelId, &Model)> {
        let mut models: Vec<(ModelId, &Model)> = (self.0.owners.iter().flatten())
            .filter_map(|owner| match owner.id {
                OwnerId::Model(id) => Some((id, &owner.model)),
                OwnerId::Object(_) => None,
            })
            .collect();
        sort_rising(&mut models, |(id, _)| id.0.into());
        models.into_iter()
    }

    /// A model, unless it was removed.
    ///
    /// ```
    #[doc = include_str!("example_scene.txt")]
    /// let tile = scene.model(door.model).and_then(Model::content);
    /// assert_eq!(tile, Some("tiles/east.glb"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn model(&self, id: ModelId) -> Option<&Model> {
        self.0.find(id.into()).ok().map(|(_, owner, _)| &owner.model)
    }

    /// The category, name and GUID of an item.
    ///
    /// ```
    #[doc = include_str!("example_scene.txt")]
    /// let name = hit.target.item().and_then(|item| scene.item(item)?.name);
    /// assert_eq!(name, Some("Door"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn item(&self, id: ItemId) -> Option<ItemInfo<'_>> {
        let (_, owner, item) = self.0.find(id.into()).ok()?;
        Some(owner.model.info(item?))
    }

    /// Whether the subject is in the scene and drawn.
    ///
    /// ```
    #[doc = include_str!("example_scene.txt")]
    /// # scene.add_object(ObjectId(7), Object::new(pane))?;
    /// let mut selection: Vec<Target> = vec![door.into(), ObjectId(7).into()];
    /// scene.set_visible(door, false)?;
    /// selection.retain(|target| scene.is_visible(*target));
    /// assert_eq!(selection, [ObjectId(7).into()]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn is_visible(&self, subject: impl Into<Subject>) -> bool {
        self.0.find(subject.into()).is_ok_and(|(_, owner, item)| {
            (owner.state | item.map_or(0, |item| owner.item_state(item))) & state::NOT_DRAWN == 0
        })
    }

    /// What [`Scene::set_transform`] sets.
    ///
    /// ```
    #[doc = include_str!("example_scene.txt")]
    /// let world_from_model = scene.transform(ModelId(0));
    /// assert_eq!(world_from_model, Some(glam::DAffine3::IDENTITY));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn transform(&self, subject: impl Into<Subject>) -> Option<DAffine3> {
        let (_, owner, item) = self.0.find(subject.into()).ok()?;
        Some(item.map_or(owner.world_from_model, |item| owner.item_move(item)))
    }

    /// Holds all geometry, hidden or not. `None` if there is none.
    ///
    /// ```
    #[doc = include_str!("example_scene.txt")]
    /// let pivot = scene.bounds().map(|bounds| bounds.center());
    /// assert_eq!(pivot, Some([0.5, 1.0, 0.0].into()));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn bounds(&self) -> Option<Aabb> {
        let boxes = self.0.owners.iter().flatten().map(|owner| owner.world_bounds());
        boxes.fold(Aabb::EMPTY, Aabb::union).non_empty()
    }

    /// The instances of a model that are not hidden, each with the detail that a pick in `view`
    /// gives it. Nothing is culled. For hosts that draw what can be picked.
    ///
    /// ```
    #[doc = include_str!("example_scene.txt")]
    /// let in_full = scene.drawn(ModelId(0), &view).filter(|drawn| drawn.detail == Detail::Full);
    /// assert_eq!(in_full.count(), 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn drawn(
        &self,
        model: ModelId,
        view: &View,
    ) -> impl Iterator<Item = DrawnInstance<'_>> + use<'_> {
        let owner = self.0.find(model.into()).ok().map(|(_, owner, _)| owner);
        let owner = owner.filter(|owner| owner.state & state::NOT_DRAWN == 0);
        let lod = owner.and_then(|owner| LodView::new(view, &owner.model_from_world));
        owner.into_iter().flat_map(move |owner| {
            (0..owner.model.instances().len() as u32)
                .filter_map(|index| Some((index, owner.instance(index)?)))
                .filter(|(_, instance)| owner.item_state(instance.item()) & state::NOT_DRAWN == 0)
                .map(move |(index, instance)| {
                    let model_from_mesh = owner.model_from_mesh(instance);
                    let detail = owner.detail(instance, &model_from_mesh, lod.as_ref());
                    DrawnInstance { index, instance, model_from_mesh, detail }
                })
        })
    }
}
