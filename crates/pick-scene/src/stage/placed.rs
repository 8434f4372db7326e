//! One instance in the world: its identity and its triangles.

use std::ops::Range;

use glam::{DAffine3, DMat3, DVec3, Vec3};
use pick_core::pixel::{IdPixel, Kind, Owner as PixelOwner};
use pick_core::{Target, View, Window};
use pick_geometry::bvh::{Beam, Line, Probe};
use pick_geometry::distance::PlacedMesh;
use pick_geometry::shape::Solid;
use pick_geometry::tolerance::LOST_GRID_SHARE;
use pick_geometry::{Block, polygon, shape};

use crate::owner::{Owner, OwnerId};
use crate::tracing::{EdgeRule, Tracing};
use crate::{Aabb, Instance, Mesh, MeshKind};

/// Tells instances apart within one snapshot of a scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct InstanceKey {
    /// Of its model or object.
    pub(super) slot: u32,
    /// Its position among their instances.
    pub instance: u32,
}

/// An instance that a request can see, where it stands in the world.
///
/// Primitives are named here by where their mesh stores them; a [`Hit`](pick_core::Hit) has their
/// position in the list that the mesh was made from.
#[derive(Clone, Copy, Debug)]
pub struct Placed<'a> {
    pub(super) key: InstanceKey,
    pub(crate) owner: &'a Owner,
    pub(super) instance: &'a Instance,
    /// The instance's, or its wireframe.
    pub(super) mesh: &'a Mesh,
    pub(super) view: Option<&'a View>,
    pub(super) world_from_mesh: DAffine3,
    /// Whether the wires of a low level of detail stand in for it.
    pub(super) is_wire: bool,
    /// Whether a wireframe view has put its feature edges in place of its mesh.
    pub(super) shows_edges_only: bool,
    pub(super) is_item_cut: bool,
    pub(super) two_sided: bool,
}

impl<'a> Placed<'a> {
    /// The item or object that it draws.
    #[inline]
    pub fn target(&self) -> Target {
        self.owner.target(self.instance.local_id())
    }

    /// Which instance it is.
    pub const fn key(&self) -> InstanceKey {
        self.key
    }

    /// Of instances at exactly one depth, the least by this is the one that is seen.
    #[inline]
    pub fn tie_order(&self) -> (Target, InstanceKey) {
        (self.target(), self.key)
    }

    /// Whether another instance may carry on its surface: one of the same item, glTF or tileset.
    pub(super) fn is_kin_of(&self, other: &Placed<'_>) -> bool {
        let [own, others] = [self.owner, other.owner].map(|owner| owner.model.0.parts.source);
        self.key != other.key
            && (self.target() == other.target() || (own.is_some() && own == others))
    }

    /// Whether it is not alone in its item, glTF or tileset.
    pub(super) fn may_have_kin(&self) -> bool {
        self.owner.model.0.parts.source.is_some() || self.owner.model.instances().len() > 1
    }

    /// Whether any of its faces may be round, or any of its edges an arc.
    pub fn may_be_round(&self) -> bool {
        match self.mesh().parts() {
            Some(parts) => parts.has_round_parts(),
            None => self.mesh().centre_reach().is_some(),
        }
    }

    /// Triangles that meet at an angle of at least this cosine may be of one curved face.
    pub fn smooth_cosine(&self) -> f64 {
        Tracing::plain(self.mesh()).rules().smooth_cosine
    }

    /// Whether another instance draws just the same in the same place.
    pub(super) fn is_copy_of(&self, other: &Placed<'_>) -> bool {
        (self.world_from_mesh, self.is_wire, self.two_sided)
            == (other.world_from_mesh, other.is_wire, other.two_sided)
            && (&self.owner.cut, self.item_cut()) == (&other.owner.cut, other.item_cut())
            && self.mesh().is_copy_of(other.mesh())
    }

    /// The id pixel of one of its primitives.
    pub fn pixel(&self, kind: Kind, primitive: u32) -> IdPixel {
        let (owner, id) = match self.owner.id {
            OwnerId::Model(_) => (PixelOwner::Model(self.key.slot), self.instance.item().0),
            OwnerId::Object(_) => (PixelOwner::Objects, self.key.slot),
        };
        IdPixel { owner, id, kind, primitive, instance: self.key.instance }
    }

    /// Its geometry.
    #[inline]
    pub const fn mesh(&self) -> &'a Mesh {
        self.mesh
    }

    /// A primitive's position in the list that its mesh was made from. Wires keep their numbers.
    pub fn source_index(&self, primitive: u32) -> u32 {
        let (sources, position) = (&self.mesh().source_index, primitive as usize);
        if self.is_wire || position >= sources.len() { primitive } else { sources.at(position) }
    }

    /// The feature id of a primitive, or without one that of the whole instance.
    pub fn feature_id(&self, primitive: Option<u32>) -> Option<u32> {
        let of_mesh =
            || self.mesh().feature_id(self.source_index(primitive.filter(|_| !self.is_wire)?));
        self.instance.own_feature_id().or_else(of_mesh)
    }

    /// Whether its primitives may differ in their feature ids.
    pub fn has_many_features(&self) -> bool {
        self.instance.own_feature_id().is_none() && self.mesh().has_feature_ids() && !self.is_wire
    }

    /// Never the same for two meshes.
    pub fn mesh_key(&self) -> u64 {
        self.mesh().key
    }

    /// For a cache that holds something under that key.
    pub fn watch_mesh(&self) -> crate::MeshWatch {
        self.mesh().presence.watch()
    }

    /// Its placement.
    pub const fn world_from_mesh(&self) -> &DAffine3 {
        &self.world_from_mesh
    }

    /// In the world: a step of the grid that its vertices were rounded to, or else 0.
    pub fn grid_step(&self) -> f64 {
        self.mesh().grid_step() * self.scale()
    }

    /// In the world: how far that grid, or f32, may have moved a vertex.
    pub fn noise(&self) -> f64 {
        let Aabb { min, max } = self.mesh().bounds();
        let rounding = f64::from(f32::EPSILON) * min.abs().max(max.abs()).max_element();
        self.mesh().grid_step().max(rounding) * self.scale()
    }

    /// In the world: how wide a crack in it may be.
    pub fn slack(&self) -> f64 {
        let diagonal = self.mesh().bounds().size().length() * self.scale();
        (LOST_GRID_SHARE * diagonal).max(2.0 * self.noise())
    }

    /// In the world: holds what is drawn, and has some thickness along every axis.
    pub fn block(&self) -> Block {
        Block::of(&self.bounds().grown(self.mesh().padding())).transformed(&self.world_from_mesh)
    }

    /// The most by which its placement stretches an axis.
    pub(super) fn scale(&self) -> f64 {
        let linear = &self.world_from_mesh.matrix3;
        [0, 1, 2]
            .map(|axis| linear.col(axis).length_squared())
            .into_iter()
            .fold(0.0, f64::max)
            .sqrt()
    }

    /// Whether its placement turns the winding round.
    #[inline]
    pub fn is_mirrored(&self) -> bool {
        self.world_from_mesh.matrix3.determinant() < 0.0
    }

    /// Whether its back faces are drawn.
    pub const fn is_two_sided(&self) -> bool {
        self.two_sided
    }

    /// Whether wires stand in for it.
    pub const fn is_wire(&self) -> bool {
        self.is_wire
    }

    /// Whether it is a ray callback, with no primitives of its own.
    #[inline]
    pub const fn is_callback(&self) -> bool {
        self.owner.callback.is_some()
    }

    /// The same instance with its back faces too.
    #[must_use]
    pub const fn with_both_sides(self) -> Self {
        Self { two_sided: true, ..self }
    }

    /// The same instance without the level of detail.
    #[must_use]
    pub const fn in_full(self) -> Self {
        Self { is_wire: false, ..self }
    }

    /// The triangles that are drawn, in the mesh's frame.
    #[inline]
    pub fn triangles(&self) -> &'a [[Vec3; 3]] {
        let drawn =
            self.mesh().kind() == MeshKind::Triangles && !self.is_wire && !self.is_callback();
        if drawn { self.mesh().vertices.as_chunks().0 } else { &[] }
    }

    /// A triangle in the world, counter-clockwise from its front.
    #[inline]
    pub fn world_triangle(&self, primitive: u32) -> [DVec3; 3] {
        let [a, b, c] = self.triangles()[primitive as usize];
        let [a, b, c] = [self.to_world(a), self.to_world(b), self.to_world(c)];
        if self.is_mirrored() { [a, c, b] } else { [a, b, c] }
    }

    /// The unit normal of a triangle's front.
    pub fn front_normal(&self, primitive: u32) -> DVec3 {
        let [a, b, c] = self.triangles()[primitive as usize].map(Vec3::as_dvec3);
        let linear = &self.world_from_mesh.matrix3;
        let normal = (*linear * (b - a)).cross(*linear * (c - a)).normalize_or_zero();
        if self.is_mirrored() { -normal } else { normal }
    }

    #[inline]
    pub(super) fn to_world(self, vertex: Vec3) -> DVec3 {
        self.world_from_mesh.transform_point3(vertex.as_dvec3())
    }

    /// A line of the world in the mesh's frame. The translation goes first, while both terms are still exact.
    #[inline]
    pub fn line_in_mesh(&self, origin: DVec3, step: DVec3) -> Line {
        let mesh_from_world = self.world_from_mesh.matrix3.inverse();
        Line {
            origin: mesh_from_world * (origin - self.world_from_mesh.translation),
            step: mesh_from_world * step,
        }
    }

    /// In the mesh's frame: holds what is drawn.
    pub fn bounds(&self) -> Aabb {
        if self.is_wire { self.mesh().drawn_bounds() } else { self.mesh().bounds() }
    }

    /// Visits the runs of primitives whose boxes show in the window within a range of depth.
    pub fn runs(&self, window: &Window<'_>, depths: [f64; 2], mut visit: impl FnMut(Range<usize>)) {
        let beam = Beam::of(window).transformed(&self.world_from_mesh.inverse());
        self.mesh().tree.walk(&beam, depths, |run, _| visit(run));
    }

    /// The rings of the flat face that a triangle is part of, as the clip planes leave it: the outer
    /// one, counter-clockwise from the front, and then the holes.
    pub fn face_rings(&self, primitive: u32) -> Vec<Vec<DVec3>> {
        let (mesh, triangles) = (self.mesh(), self.in_full().triangles());
        let Some(clip) = self.clip_of_box() else { return Vec::new() };
        let clip = clip.in_frame(&self.world_from_mesh);
        let rules = Tracing { mesh, distortion: DMat3::IDENTITY, rule: EdgeRule::Shape }.rules();
        let mut rings =
            shape::face_rings(triangles, &mesh.tree, &rules, primitive, clip, &mesh.outlines);
        rings.iter_mut().for_each(|ring| polygon::transform(ring, &self.world_from_mesh));
        rings
    }

    /// Its primitives and their tree, for a search that goes down two meshes at once.
    pub fn placed_mesh(&self) -> PlacedMesh<'a> {
        let (mesh, world_from_mesh) = (self.mesh(), self.world_from_mesh);
        PlacedMesh {
            vertices: &mesh.vertices,
            stride: mesh.kind().vertex_count(),
            tree: &mesh.tree,
            world_from_mesh,
        }
    }

    /// The closed shells of its mesh.
    pub fn solid(&self) -> &'a Solid {
        self.mesh().solid()
    }

    /// If it is a tube: the segments of its axis, and its radius, in the world.
    pub fn tube(&self) -> Option<(impl Iterator<Item = [DVec3; 2]>, f64)> {
        let (axis, radius) = self.mesh().tube()?;
        let radius = f64::from(radius) * self.world_from_mesh.matrix3.x_axis.length();
        Some((axis.iter().map(|ends| ends.map(|end| self.to_world(end))), radius))
    }
}
