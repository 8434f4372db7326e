//! The walk down the BVH's upper two levels, to the instances that a request can see.

use std::ops::ControlFlow;

use glam::DVec3;
use pick_core::pixel::{IdPixel, Owner as PixelOwner};
use pick_core::rank::Unit;
use pick_core::{ItemIndex, ObjectId, Ray, Target, View, Window};
use pick_geometry::Block;
use pick_geometry::bvh::{Around, Beam, Branch, Line, Next, Probe};

use super::placed::{InstanceKey, Placed};
use crate::owner::Owner;
use crate::scene::Version;
use crate::{Detail, Filter, LodView, MeshKind, Scene, state};

/// What [`Stage::descend`] has come to.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Reached<'a> {
    /// With its box in the world.
    Node(Block),
    Instance(Placed<'a>),
}

/// A scene as one request sees it.
#[derive(Clone, Copy, Debug)]
pub struct Stage<'a> {
    pub(super) scene: &'a Version,
    filter: &'a Filter,
    view: Option<&'a View>,
    /// Set if meshes are seen as their wireframes.
    wireframe_px: Option<f32>,
    is_top_layer: bool,
}

impl<'a> Stage<'a> {
    /// Without a view there is no level of detail and no view-wide clip plane.
    #[inline]
    pub fn new(scene: &'a Scene, view: Option<&'a View>, filter: &'a Filter) -> Self {
        let wireframe_px = view.and_then(View::wireframe_px);
        Self { scene: &scene.0, filter, view, wireframe_px, is_top_layer: false }
    }

    /// With each mesh as itself, even in a wireframe view: for those who trace its edges or measure it.
    #[must_use]
    pub const fn with_faces(self) -> Self {
        Self { wireframe_px: None, ..self }
    }

    /// Only the objects that are drawn on top. `None` if there are none, or this is that layer.
    #[inline]
    pub fn top_layer(&self) -> Option<Self> {
        let is_there = self.scene.index().has_top_layer && !self.is_top_layer;
        is_there.then_some(Self { is_top_layer: true, ..*self })
    }

    /// What the request lists only once.
    pub const fn unit(&self) -> Unit {
        self.filter.unit()
    }

    /// What a ray that belongs to no cursor must be, to be cast here: cut by the view's planes.
    pub fn clipped(&self, ray: Ray) -> Ray {
        ray.clipped_by(self.view.map_or(&[], View::planes))
    }

    /// Builds the scene's index now, so that the tasks of a parallel query do not each build it.
    #[must_use]
    pub fn indexed(self) -> Self {
        self.scene.index();
        self
    }

    /// Visits, roughly front to back, the instances whose boxes the ray meets. The visitor may lower
    /// the greatest distance that is still of interest.
    #[inline]
    pub fn along(&self, ray: &Ray, visit: impl FnMut(&Placed<'a>, &mut f64)) {
        self.walk(&Line::of(ray), ray.range(), visit);
    }

    /// Visits, roughly front to back, the instances whose boxes show in the window before `far`.
    pub fn within(&self, window: &Window<'_>, far: f64, mut visit: impl FnMut(&Placed<'a>)) {
        let [near, end] = window.depth_range();
        self.walk(&Beam::of(window), [near, end.min(far)], |placed, _| visit(placed));
    }

    /// `false` if a window surely holds no triangle, cap or ray callback.
    pub fn may_show_surfaces(&self, window: &Window<'_>) -> bool {
        let (beam, depths, mut may_show) = (Beam::of(window), window.depth_range(), false);
        self.walk(&beam, depths, |placed, far| {
            let in_mesh = beam.transformed(&placed.world_from_mesh.inverse());
            let has_triangles = !placed.triangles().is_empty();
            if placed.is_callback()
                || placed.may_have_caps()
                    && placed.clip_of_box().is_some_and(|clip| !clip.is_empty())
                || has_triangles && placed.mesh().tree.meets(&in_mesh, depths, |_| true)
            {
                (may_show, *far) = (true, f64::NEG_INFINITY);
            }
        });
        may_show
    }

    /// Visits the nodes of the upper two levels and the instances that a probe may meet, roughly
    /// front to back. Breaks if it was stopped.
    pub(crate) fn descend<P: Probe>(
        &self,
        probe: &P,
        range: [f64; 2],
        mut visit: impl FnMut(Reached<'a>) -> Next,
    ) -> ControlFlow<()> {
        self.scene.index().tree.descend(probe, range, |branch| {
            let slot = match branch {
                Branch::Node(block) => return visit(Reached::Node(block)),
                Branch::Leaf(slots) => slots.start as u32,
            };
            let Some(owner) = self.owner(slot) else { return Next::Onward };
            let (lod, probe) = (self.lod_view(owner), probe.transformed(&owner.model_from_world));
            let flow = owner.tree.descend(&probe, range, |branch| match branch {
                Branch::Node(block) => {
                    visit(Reached::Node(block.transformed(&owner.world_from_model)))
                }
                Branch::Leaf(instances) => {
                    (self.place(slot, owner, instances.start as u32, lod.as_ref()))
                        .map_or(Next::Onward, |placed| visit(Reached::Instance(placed)))
                }
            });
            if flow.is_break() { Next::Stop } else { Next::Onward }
        })
    }

    /// Every instance that the request can see.
    pub(crate) fn instances(self) -> impl Iterator<Item = Placed<'a>> {
        let owners = (0..self.scene.owners.len() as u32)
            .filter_map(move |slot| Some((slot, self.owner(slot)?)));
        owners.flat_map(move |(slot, owner)| {
            let indices = 0..owner.model.instances().len() as u32;
            indices.filter_map(move |index| self.place(slot, owner, index, None))
        })
    }

    /// How far lines, points and wires reach past their vertices on screen. `None` without any.
    #[inline]
    pub fn stroke_reach_px(&self) -> Option<f64> {
        let index = self.scene.index();
        let wires = self.view.is_some_and(|view| view.lod().is_some());
        let reach = index.reach_px.max(if wires { index.wire_width_px } else { 0.0 });
        let reach = reach.max(self.wireframe_px.unwrap_or(0.0));
        (reach > 0.0).then_some(reach.into())
    }

    /// Whether there may be surfaces that no pass draws as they are seen: ray callbacks, caps, masked meshes,
    /// and objects on top.
    pub fn has_undrawn_surfaces(&self) -> bool {
        let index = self.scene.index();
        index.has_undrawn || index.has_top_layer || self.view.is_some_and(View::has_caps)
    }

    /// Whether there may be a point cloud.
    pub fn has_points(&self) -> bool {
        self.scene.index().has_points
    }

    #[inline]
    pub(super) fn walk<P: Probe>(
        &self,
        probe: &P,
        [near, far]: [f64; 2],
        mut visit: impl FnMut(&Placed<'a>, &mut f64),
    ) {
        self.scene.index().tree.walk(probe, [near, far], |slots, far| {
            let slot = slots.start as u32;
            let Some(owner) = self.owner(slot) else { return };
            let lod = self.lod_view(owner);
            let probe = probe.transformed(&owner.model_from_world);
            *far = owner.tree.walk(&probe, [near, *far], |instances, far| {
                if let Some(placed) = self.place(slot, owner, instances.start as u32, lod.as_ref())
                {
                    visit(&placed, far);
                }
            });
        });
    }

    #[inline]
    fn owner(&self, slot: u32) -> Option<&'a Owner> {
        let owner = self.scene.owner(slot)?;
        let is_in_layer = owner.is_on_top || !self.is_top_layer;
        (owner.state & state::NOT_PICKED == 0 && is_in_layer && self.filter.passes_owner(owner))
            .then_some(owner)
    }

    #[inline]
    fn lod_view(&self, owner: &Owner) -> Option<LodView> {
        owner.lod_view(self.view?)
    }

    #[inline(always)]
    fn place(
        &self,
        slot: u32,
        owner: &'a Owner,
        index: u32,
        lod: Option<&LodView>,
    ) -> Option<Placed<'a>> {
        let instance = owner.instance(index)?;
        let bits = owner.instance_state(index, instance);
        if bits & state::NOT_PICKED != 0 || !self.filter.passes_instance(owner, instance) {
            return None;
        }
        let model_from_mesh = owner.model_from_mesh(index, instance);
        let detail = owner.detail(instance, &model_from_mesh, lod);
        let has_faces =
            || instance.mesh().kind() == MeshKind::Triangles && owner.callback.is_none();
        let shows_edges_only = self.wireframe_px.is_some() && detail == Detail::Full && has_faces();
        (detail != Detail::Nothing).then(|| Placed {
            key: InstanceKey { slot, instance: index },
            owner,
            instance,
            mesh: if shows_edges_only { instance.mesh().wireframe() } else { instance.mesh() },
            view: self.view,
            world_from_mesh: owner.world_from_model * model_from_mesh,
            is_wire: detail == Detail::Wire,
            shows_edges_only,
            is_item_cut: bits & state::CUT != 0,
            two_sided: self.filter.is_two_sided(instance.material()),
        })
    }

    /// Every pickable instance of the same item or object, `placed` included.
    pub fn siblings(&self, placed: &Placed<'a>) -> impl Iterator<Item = Placed<'a>> + use<'a> {
        let (stage, slot, owner) = (*self, placed.key.slot, placed.owner);
        let lod = self.lod_view(owner);
        let instances = owner.model.instances_of(placed.instance.item());
        instances.iter().filter_map(move |&index| stage.place(slot, owner, index, lod.as_ref()))
    }

    /// Every instance of an item or object that the request can see, in full detail.
    pub fn instances_of(&self, target: Target) -> Vec<Placed<'a>> {
        let found =
            self.scene.find(target.into()).ok().filter(|(slot, ..)| self.owner(*slot).is_some());
        let Some((slot, owner, extent)) = found else { return Vec::new() };
        let indices = owner.model.instances_of(owner.item_of(extent));
        indices.iter().filter_map(|&index| self.place(slot, owner, index, None)).collect()
    }

    /// Visits the instances whose boxes are within `reach` of a point, roughly the nearest first. The
    /// visitor may lower that reach.
    pub fn around(&self, point: DVec3, reach: f64, visit: impl FnMut(&Placed<'a>, &mut f64)) {
        self.walk(&Around::point(point), [0.0, reach], visit);
    }

    fn slot_and_item(pixel: &IdPixel) -> (u32, ItemIndex) {
        match pixel.owner {
            PixelOwner::Model(slot) => (slot, ItemIndex(pixel.id)),
            PixelOwner::Objects => (pixel.id, ItemIndex(0)),
        }
    }

    /// The instance with a key, if the request can see it.
    pub fn instance(&self, key: InstanceKey) -> Option<Placed<'a>> {
        let owner = self.owner(key.slot)?;
        self.place(key.slot, owner, key.instance, self.lod_view(owner).as_ref())
    }

    /// The instance that drew a pixel. `None` if the host drew it.
    pub fn drawer_of(&self, pixel: &IdPixel) -> Option<Placed<'a>> {
        let (slot, item) = Self::slot_and_item(pixel);
        let placed = self.instance(InstanceKey { slot, instance: pixel.instance })?;
        (!placed.is_callback() && placed.instance.item() == item).then_some(placed)
    }

    /// The item or object that a pixel names, from the tables alone.
    pub fn target(&self, pixel: &IdPixel) -> Option<Target> {
        let (slot, item) = Self::slot_and_item(pixel);
        self.target_at(slot, item)
    }

    /// The item or object at an index of a slot.
    pub fn target_at(&self, slot: u32, item: ItemIndex) -> Option<Target> {
        let owner = self.scene.owner(slot)?;
        Some(owner.target(owner.model.local_id(item)?))
    }

    /// How many items each slot has. An object has one.
    pub fn item_counts(&self) -> impl Iterator<Item = u32> + use<'a> {
        let count = |owner: &Option<std::sync::Arc<Owner>>| {
            owner.as_ref().map_or(0, |owner| owner.model.items().len() as u32)
        };
        self.scene.owners.iter().map(count)
    }

    /// The id under which the host draws an object into the pick pass, if the request can see it.
    /// An object with a mesh has none: its pixels would be taken for that mesh's triangles.
    pub fn object_slot(&self, object: ObjectId) -> Option<u32> {
        let (slot, ..) = self.scene.find(object.into()).ok()?;
        let owner = self.owner(slot)?;
        (owner.callback.is_some() || owner.model.instances().is_empty()).then_some(slot)
    }
}
