//! Immutable models: items, and the placed meshes that draw them.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use glam::{DAffine3, DVec3};
use pick_core::memory::Memo;
use pick_core::{IntoMatrix, ItemIndex, LocalId};
use pick_geometry::bvh::Bvh;
use pick_geometry::order::sort_rising;
use pick_geometry::parallel::prelude::*;

use crate::state::States;
use crate::transform::{Placement, affine, check_range, is_invertible};
use crate::{
    Aabb, Georeference, ItemInfo, ItemTable, Items, LodRule, Material, Mesh, MeshKind,
    PropertyTable, SceneError, Storeys, Warning, state,
};

/// One placement of a mesh.
///
/// ```
#[doc = include_str!("example_scene.txt")]
/// let pane = model.instances().iter().find(|instance| instance.material().is_glass()).unwrap();
/// let bounds = pane.mesh().bounds().transformed(&pane.model_from_mesh());
/// assert_eq!((pane.local_id(), bounds.center()), (LocalId(2161), [0.5, 1.0, 0.0].into()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Instance {
    model_from_mesh: DAffine3,
    mesh: Arc<Mesh>,
    item: ItemIndex,
    local_id: LocalId,
    material: Material,
    /// Each is [`NONE`] without one. The table is an index into the model's.
    feature_id: u32,
    table: u32,
}

const NONE: u32 = u32::MAX;

/// What a reader says of an instance's features.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, Default)]
pub struct Labels<'a> {
    /// That of the whole instance, in place of its mesh's.
    pub feature_id: Option<u32>,
    /// Has a row for each id.
    pub table: Option<&'a Arc<dyn PropertyTable>>,
}

impl Instance {
    pub(crate) fn with_mesh(&self, mesh: &Arc<Mesh>) -> Self {
        Self { mesh: Arc::clone(mesh), ..*self }
    }

    /// The item that it draws, or a part of.
    pub const fn item(&self) -> ItemIndex {
        self.item
    }

    /// That item's local id.
    pub const fn local_id(&self) -> LocalId {
        self.local_id
    }

    /// Its geometry.
    pub const fn mesh(&self) -> &Arc<Mesh> {
        &self.mesh
    }

    /// Its placement as built, without any move of the item.
    pub const fn model_from_mesh(&self) -> DAffine3 {
        self.model_from_mesh
    }

    /// Its material.
    pub const fn material(&self) -> Material {
        self.material
    }

    /// The feature id of one of its primitives: the instance's own, or else the mesh's.
    ///
    /// ```
    #[doc = include_str!("example_scene.txt")]
    /// assert_eq!(model.instances()[hit.instance as usize].feature_id(hit.primitive), hit.feature_id);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn feature_id(&self, primitive: u32) -> Option<u32> {
        self.own_feature_id().or_else(|| self.mesh.feature_id(primitive))
    }

    /// That of all its primitives, if it has one.
    #[inline]
    pub(crate) fn own_feature_id(&self) -> Option<u32> {
        (self.feature_id != NONE).then_some(self.feature_id)
    }
}

/// Collects the parts of a [`Model`].
///
/// ```
/// use std::sync::Arc;
/// use pick_core::{LocalId, glam::DAffine3};
/// use pick_scene::{ItemInfo, Material, Mesh, ModelBuilder};
///
/// let corners = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
/// let mesh = Arc::new(Mesh::triangles(&corners, &[[0, 1, 2]])?);
/// let mut builder = ModelBuilder::new();
/// let sail = builder.add_item(LocalId(7), ItemInfo::default().with_name("Sail"));
/// builder.add_instance(sail, &mesh, DAffine3::IDENTITY, Material::default())?;
/// assert_eq!(builder.build().triangle_count(), 1);
/// # Ok::<(), pick_scene::SceneError>(())
/// ```
#[derive(Debug, Default)]
pub struct ModelBuilder {
    pub(crate) items: Items,
    instances: Vec<Instance>,
    tables: Vec<Arc<dyn PropertyTable>>,
    pub(crate) item_table: Option<Box<dyn ItemTable>>,
    /// How items and instances start in a scene.
    pub(crate) item_states: States,
    pub(crate) instance_states: States,
    coordinates: Option<DVec3>,
    pub(crate) georeference: Option<Georeference>,
    content: Option<String>,
    guid: Option<String>,
    lod_rule: Option<LodRule>,
    pub(crate) source: Option<Source>,
    warnings: Vec<Warning>,
}

impl ModelBuilder {
    /// An empty model.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds an item. A local id that is already there keeps its index and its properties.
    pub fn add_item(&mut self, local_id: LocalId, info: ItemInfo<'_>) -> ItemIndex {
        self.items.add(local_id, info)
    }

    /// Places a mesh as a part of an item. The transform may mirror, skew or flatten it; a mirrored
    /// mesh keeps its outside.
    ///
    /// # Errors
    /// If the transform is not finite and affine, or the builder has no such item.
    pub fn add_instance(
        &mut self,
        item: ItemIndex,
        mesh: &Arc<Mesh>,
        model_from_mesh: impl IntoMatrix,
        material: Material,
    ) -> Result<(), SceneError> {
        self.add_labelled_instance(item, mesh, model_from_mesh, material, Labels::default())
    }

    /// [`ModelBuilder::add_instance`], with a feature id or properties.
    #[doc(hidden)]
    pub fn add_labelled_instance(
        &mut self,
        item: ItemIndex,
        mesh: &Arc<Mesh>,
        model_from_mesh: impl IntoMatrix,
        material: Material,
        labels: Labels<'_>,
    ) -> Result<(), SceneError> {
        let local_id = self.items.local_id(item).ok_or(SceneError::StrayItem(item))?;
        let mut model_from_mesh = affine(model_from_mesh)?;
        let mut mesh = Arc::clone(mesh);
        // Rays are tested in the mesh's frame, which a flattening transform cannot take them to.
        if !is_invertible(&model_from_mesh) {
            mesh = Arc::new(mesh.baked(&DAffine3::from_mat3(model_from_mesh.matrix3))?);
            model_from_mesh = DAffine3::from_translation(model_from_mesh.translation);
        }
        check_range(&mesh.drawn_bounds().transformed(&model_from_mesh))?;
        let table = labels.table.map_or(NONE, |table| {
            if !self.tables.last().is_some_and(|last| Arc::ptr_eq(last, table)) {
                self.tables.push(Arc::clone(table));
            }
            self.tables.len() as u32 - 1
        });
        let feature_id = labels.feature_id.unwrap_or(NONE);
        self.instances.push(Instance {
            model_from_mesh,
            mesh,
            item,
            local_id,
            material,
            feature_id,
            table,
        });
        Ok(())
    }

    /// Places the mesh of an object, which is its only item. Unlike a model's it is never baked, so that
    /// it can be placed anew.
    pub(crate) fn add_object_instance(
        &mut self,
        mesh: &Arc<Mesh>,
        Placement { transform: model_from_mesh, is_collapsed }: Placement,
        material: Material,
    ) -> Result<(), SceneError> {
        check_range(&mesh.drawn_bounds().transformed(&model_from_mesh))?;
        self.instance_states.set(self.instances.len() as u32, state::COLLAPSED, is_collapsed);
        self.instances.push(Instance {
            model_from_mesh,
            mesh: Arc::clone(mesh),
            item: ItemIndex(0),
            local_id: LocalId(0),
            material,
            feature_id: NONE,
            table: NONE,
        });
        Ok(())
    }

    /// Says how an item starts in a scene, where edits can change that.
    #[doc(hidden)]
    pub fn set_initial_state(&mut self, item: ItemIndex, is_visible: bool, is_pickable: bool) {
        self.item_states.set(item.0, state::HIDDEN, !is_visible);
        self.item_states.set(item.0, state::UNPICKABLE, !is_pickable);
    }

    /// Records the move that took the model from its source coordinates to its own frame. A scene
    /// lines up the models that have one.
    pub fn set_coordinates(&mut self, model_origin_shift: impl Into<DVec3>) {
        self.coordinates = Some(model_origin_shift.into()).filter(|shift| shift.is_finite());
    }

    /// Those added so far.
    #[doc(hidden)]
    pub const fn items(&self) -> &Items {
        &self.items
    }

    /// Names the tile content that the model was read from.
    pub fn set_content(&mut self, content: &str) {
        self.content = Some(content.to_owned());
    }

    /// Says that the items may be pieces of one surface, with each other and with those of any
    /// model of the same source.
    #[doc(hidden)]
    pub fn set_source(&mut self, source: Source) {
        self.source = Some(source);
    }

    /// Records the id that the file gives the model, by which a delta finds its parent.
    pub fn set_guid(&mut self, guid: &str) {
        self.guid = Some(guid.to_owned());
    }

    /// Lets views with level of detail replace those meshes that have a [`LodShape`](crate::LodShape).
    pub fn set_lod_rule(&mut self, rule: LodRule) {
        self.lod_rule = Some(rule);
    }

    /// Records that something was left out.
    pub fn warn(&mut self, warning: Warning) {
        self.warnings.push(warning);
    }

    /// A snap cannot afford to look at all of a large mesh, not even once.
    fn divide_large_meshes(&self) {
        let meshes = self.instances.iter().map(|instance| &*instance.mesh);
        let mut large: Vec<&Mesh> = meshes.filter(|mesh| mesh.is_large()).collect();
        sort_rising(&mut large, |mesh| mesh.key as f64);
        large.dedup_by_key(|mesh| mesh.key);
        large.into_par_iter().for_each(Mesh::divide);
    }

    /// Indexes the instances.
    pub fn build(self) -> Model {
        self.divide_large_meshes();
        self.build_undivided()
    }

    /// Likewise, but a large mesh is divided by the first snap that reaches it.
    pub(crate) fn build_undivided(mut self) -> Model {
        self.items.shrink_to_fit();
        self.instances.shrink_to_fit();
        let boxes: Vec<Aabb> = (self.instances.iter())
            .map(|instance| instance.mesh.drawn_bounds().transformed(&instance.model_from_mesh))
            .collect();
        let meshes = || self.instances.iter().map(|instance| &instance.mesh);
        Model(Arc::new(ModelData {
            tree: Arc::new(Bvh::over_each(boxes.iter().copied())),
            bounds: boxes.into_iter().fold(Aabb::EMPTY, Aabb::union),
            triangle_count: (meshes().filter(|mesh| mesh.kind() == MeshKind::Triangles))
                .map(|mesh| mesh.len() as u64)
                .sum(),
            reach_px: meshes().map(|mesh| mesh.reach_px()).fold(0.0, f32::max),
            has_points: meshes().any(|mesh| mesh.kind() == MeshKind::Points),
            has_masks: meshes().any(|mesh| mesh.is_masked()),
            by_item: Memo::default(),
            storeys: Memo::default(),
            parts: self,
        }))
    }
}

/// One glTF or tileset, as it was read once.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Source(u64);

impl Source {
    /// Unlike any other in the process.
    pub fn unique() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

#[derive(Debug)]
pub(crate) struct ModelData {
    pub(crate) parts: ModelBuilder,
    pub(crate) tree: Arc<Bvh>,
    bounds: Aabb,
    triangle_count: u64,
    /// Above 0 if the model has lines, points or sprites.
    pub(crate) reach_px: f32,
    pub(crate) has_points: bool,
    pub(crate) has_masks: bool,
    /// Instance indices, sorted by item.
    by_item: Memo<Box<[u32]>>,
    pub(crate) storeys: Memo<Storeys>,
}

/// Items and their geometry, ready to be added to any number of scenes. Cheap to clone.
///
/// ```
/// # use {pick_core::*, pick_scene::*};
/// let mut builder = ModelBuilder::new();
/// builder.add_item(LocalId(7), ItemInfo::default().with_guid("2YoIvho6eWxK9sXucRMdd7"));
/// builder.set_guid("east wing");
/// builder.set_content("tiles/east.glb");
/// builder.set_coordinates([-400_000.0, 0.0, 4_500_000.0]);
/// let model = builder.build();
///
/// assert_eq!(model.items().map(|(local_id, _)| local_id).collect::<Vec<_>>(), [LocalId(7)]);
/// assert_eq!(model.item_index(LocalId(7)).and_then(|index| model.local_id(index)), Some(LocalId(7)));
/// assert_eq!((model.guid(), model.content()), (Some("east wing"), Some("tiles/east.glb")));
/// assert!(model.coordinates().is_some() && model.lod_rule().is_none());
/// assert!(model.crs().is_none() && model.storeys().is_empty());
/// ```
#[derive(Clone)]
pub struct Model(pub(crate) Arc<ModelData>);

impl Model {
    /// Every item, with or without geometry, in the order of their indices.
    pub fn items(&self) -> impl ExactSizeIterator<Item = (LocalId, ItemInfo<'_>)> {
        self.0.parts.items.iter()
    }

    /// The category, name and GUID of an item.
    pub fn item(&self, local_id: LocalId) -> Option<ItemInfo<'_>> {
        self.0.parts.items.get(local_id)
    }

    /// The local id of the item at an index, such as one read from a tile's id buffer.
    #[inline]
    pub fn local_id(&self, index: ItemIndex) -> Option<LocalId> {
        self.0.parts.items.local_id(index)
    }

    /// The index of an item.
    pub fn item_index(&self, local_id: LocalId) -> Option<ItemIndex> {
        self.0.parts.items.index(local_id)
    }

    /// Every placed mesh, in the order added.
    #[inline]
    pub fn instances(&self) -> &[Instance] {
        &self.0.parts.instances
    }

    /// In the model's frame; `None` without geometry.
    pub fn bounds(&self) -> Option<Aabb> {
        self.0.bounds.non_empty()
    }

    /// Triangles after instancing.
    pub fn triangle_count(&self) -> u64 {
        self.0.triangle_count
    }

    /// See [`ModelBuilder::set_coordinates`].
    pub fn coordinates(&self) -> Option<DVec3> {
        self.0.parts.coordinates
    }

    /// The tile content that it was read from. The same whichever tiles are loaded.
    pub fn content(&self) -> Option<&str> {
        self.0.parts.content.as_deref()
    }

    /// See [`ModelBuilder::set_guid`].
    pub fn guid(&self) -> Option<&str> {
        self.0.parts.guid.as_deref()
    }

    /// See [`ModelBuilder::set_lod_rule`].
    pub fn lod_rule(&self) -> Option<&LodRule> {
        self.0.parts.lod_rule.as_ref()
    }

    /// What its reader left out.
    pub fn warnings(&self) -> &[Warning] {
        &self.0.parts.warnings
    }

    pub(crate) fn info(&self, index: ItemIndex) -> ItemInfo<'_> {
        self.0.parts.items.info(index)
    }

    /// That of the instance at an index.
    pub(crate) fn table_of(&self, index: u32) -> Option<&dyn PropertyTable> {
        let table = self.instances()[index as usize].table;
        self.0.parts.tables.get(table as usize).map(Arc::as_ref)
    }

    /// The indices of an item's instances.
    pub(crate) fn instances_of(&self, item: ItemIndex) -> &[u32] {
        let item_of = |instance: &u32| self.instances()[*instance as usize].item;
        let sorted = self.0.by_item.get(|| {
            let mut sorted: Box<[u32]> = (0..self.instances().len() as u32).collect();
            sort_rising(&mut sorted, |instance| item_of(instance).0.into());
            sorted
        });
        let rest = &sorted[sorted.partition_point(|i| item_of(i) < item)..];
        &rest[..rest.iter().take_while(|i| item_of(i) == item).count()]
    }
}

impl std::fmt::Debug for Model {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Model")
            .field("items", &self.items().len())
            .field("instances", &self.instances().len())
            .field("triangles", &self.triangle_count())
            .finish_non_exhaustive()
    }
}
