//! Versions of a scene, and what can be read from one. `edit` makes new versions.

use std::sync::Arc;

use glam::{DAffine3, DVec3};
use pick_core::memory::Memo;
use pick_core::{ItemId, ModelId, Target, View};
use pick_geometry::bvh::Bvh;
use pick_geometry::order::sort_rising;
use rustc_hash::FxHashMap;

use crate::feature_cache::FeatureCache;
use crate::owner::{Extent, Owner, OwnerId};
use crate::{Aabb, Detail, Instance, ItemInfo, Model, SceneError, Subject, state};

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
    pub(crate) index: Memo<Index>,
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
    pub(crate) has_top_layer: bool,
}

impl Index {
    fn note(&mut self, owner: &Owner) {
        let wire_width_px = owner.model.lod_rule().map_or(0.0, |rule| rule.wire_width_px);
        self.reach_px = self.reach_px.max(owner.model.0.reach_px);
        self.wire_width_px = self.wire_width_px.max(wire_width_px);
        self.has_undrawn |= owner.callback.is_some() || owner.model.0.has_masks;
        self.has_points |= owner.model.0.has_points;
        self.has_top_layer |= owner.is_on_top;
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
    /// Its placement, with any move of itself or its item.
    pub model_from_mesh: DAffine3,
    /// What the level of detail leaves of it.
    pub detail: Detail,
}

impl Version {
    #[inline]
    pub(crate) fn index(&self) -> &Index {
        self.index.get(|| self.build_index())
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
            has_top_layer: false,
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
            self.index = Memo::default();
            self.index();
        }
    }

    #[inline]
    pub(crate) fn owner(&self, slot: u32) -> Option<&Owner> {
        self.owners.get(slot as usize)?.as_deref()
    }

    /// The subject's slot and owner, and how much of that it is.
    pub(crate) fn find(&self, subject: Subject) -> Result<(u32, &Owner, Extent), SceneError> {
        let found = match subject {
            Subject::Model(model) => self.find_whole(OwnerId::Model(model)),
            Subject::Target(target) => self.find_target(target),
            Subject::Instance(target, index) => self.find_instance(target, index),
        };
        let is_there = |(_, owner, extent): &(u32, &Owner, Extent)| {
            owner.state_of(*extent) & state::REMOVED == 0
        };
        found.filter(is_there).ok_or(SceneError::Unknown(subject))
    }

    fn find_whole(&self, id: OwnerId) -> Option<(u32, &Owner, Extent)> {
        let slot = *self.slots.get(&id)?;
        Some((slot, self.owner(slot)?, Extent::Whole))
    }

    fn find_target(&self, target: Target) -> Option<(u32, &Owner, Extent)> {
        let Some(item) = target.item() else {
            return self.find_whole(OwnerId::Object(target.object()?));
        };
        let (slot, owner, _) = self.find_whole(OwnerId::Model(item.model))?;
        Some((slot, owner, Extent::Item(owner.model.item_index(item.local_id)?)))
    }

    fn find_instance(&self, target: Target, index: u32) -> Option<(u32, &Owner, Extent)> {
        let (slot, owner, extent) = self.find_target(target)?;
        let instance = owner.model.instances().get(index as usize)?;
        let is_own = instance.item() == owner.item_of(extent) && owner.callback.is_none();
        is_own.then_some((slot, owner, Extent::Instance(index)))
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
        let (_, owner, extent) = self.0.find(id.into()).ok()?;
        Some(owner.model.info(owner.item_of(extent)))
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
        let found = self.0.find(subject.into());
        found.is_ok_and(|(_, owner, extent)| owner.state_of(extent) & state::NOT_DRAWN == 0)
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
        let (_, owner, extent) = self.0.find(subject.into()).ok()?;
        Some(owner.transform_of(extent))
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
        let lod = owner.and_then(|owner| owner.lod_view(view));
        owner.into_iter().flat_map(move |owner| {
            (0..owner.model.instances().len() as u32)
                .filter_map(|index| Some((index, owner.instance(index)?)))
                .filter(|&(index, own)| owner.instance_state(index, own) & state::NOT_DRAWN == 0)
                .map(move |(index, instance)| {
                    let model_from_mesh = owner.model_from_mesh(index, instance);
                    let detail = owner.detail(instance, &model_from_mesh, lod.as_ref());
                    DrawnInstance { index, instance, model_from_mesh, detail }
                })
        })
    }
}
