use std::ops::Range;

use glam::{DAffine3, DVec3, Vec3};
use pick_core::pixel::{IdPixel, Kind, Owner as PixelOwner};
use pick_core::{Plane, Ray, Target, View, Window};
use smallvec::SmallVec;

use super::Fragment;
use super::triangle::Sheared;
use crate::bvh::{Beam, Line, Probe};
use crate::owner::{Owner, OwnerId};
use crate::{Aabb, Instance, Mesh, MeshKind};

/// This many neighbouring triangles go to the GPU together.
pub const CLUSTER_TRIANGLES: usize = 32;

/// A few clip planes.
pub type Planes = SmallVec<[Plane; 4]>;

/// An instance that takes part in a request, where it stands in the world.
///
/// Primitives are named here by where their mesh stores them; a [`Hit`](pick_core::Hit) has their
/// position in the list that the mesh was made from.
#[derive(Clone, Copy, Debug)]
pub struct Placed<'a> {
    pub(crate) slot: u32,
    pub(crate) index: u32,
    pub(crate) owner: &'a Owner,
    pub(crate) instance: &'a Instance,
    pub(crate) view: Option<&'a View>,
    pub(crate) world_from_mesh: DAffine3,
    pub(crate) is_wire: bool,
    pub(crate) two_sided: bool,
}

impl<'a> Placed<'a> {
    /// The item or object that it draws.
    #[inline]
    pub fn target(&self) -> Target {
        self.owner.target(self.instance.local_id())
    }

    /// Tells instances apart within one version of a scene.
    pub const fn key(&self) -> (u32, u32) {
        (self.slot, self.index)
    }

    /// The id pixel of one of its primitives.
    pub fn pixel(&self, kind: Kind, primitive: u32) -> IdPixel {
        let (owner, id) = match self.owner.id {
            OwnerId::Model(_) => (PixelOwner::Model(self.slot), self.instance.item().0),
            OwnerId::Object(_) => (PixelOwner::Objects, self.slot),
        };
        IdPixel { owner, id, kind, primitive, instance: self.index }
    }

    /// Its geometry.
    #[inline]
    pub fn mesh(&self) -> &'a Mesh {
        self.instance.mesh()
    }

    /// A primitive's position in the list that its mesh was made from. Wires keep their numbers.
    pub fn source_index(&self, primitive: u32) -> u32 {
        let source = self.mesh().source_index.get(primitive as usize).filter(|_| !self.is_wire);
        source.copied().unwrap_or(primitive)
    }

    /// Never the same for two meshes.
    pub fn mesh_key(&self) -> u64 {
        self.mesh().key
    }

    /// Its placement.
    pub const fn world_from_mesh(&self) -> &DAffine3 {
        &self.world_from_mesh
    }

    /// Whether its placement turns the winding round.
    #[inline]
    pub fn is_mirrored(&self) -> bool {
        self.world_from_mesh.matrix3.determinant() < 0.0
    }

    /// Whether its back faces take part.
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
    pub fn world_triangle(&self, primitive: u32) -> [DVec3; 3] {
        let [a, b, c] = self.triangles()[primitive as usize].map(|corner| self.to_world(corner));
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
    pub(crate) fn to_world(self, vertex: Vec3) -> DVec3 {
        self.world_from_mesh.transform_point3(vertex.as_dvec3())
    }

    /// In the mesh's frame: holds what is drawn.
    pub fn bounds(&self) -> Aabb {
        if self.is_wire { self.mesh().drawn_bounds() } else { self.mesh().bounds() }
    }

    /// Whether a point of the world is in that box, give or take a hundredth of its size.
    pub fn encloses(&self, point: DVec3) -> bool {
        let bounds = self.bounds().grown(0.01 * self.bounds().size().length());
        let point = self.world_from_mesh.inverse().transform_point3(point);
        point.cmpge(bounds.min).all() && point.cmple(bounds.max).all()
    }

    /// How far apart f32 vertices can have put a triangle's plane and a point that was in it.
    pub fn rounding_across(&self, primitive: u32) -> f64 {
        let [a, b, c] = self.triangles()[primitive as usize].map(Vec3::as_dvec3);
        let normal = (b - a).cross(c - a).normalize_or_zero();
        let steps = a.abs().max(b.abs()).max(c.abs()) * f64::from(f32::EPSILON);
        steps.dot(normal.abs()) * (self.world_from_mesh.matrix3 * normal).length()
    }

    /// How far f32 vertices can have moved its geometry at a point of the world.
    pub fn rounding_at(&self, point: DVec3) -> f64 {
        point.distance(self.world_from_mesh.translation) * f64::from(f32::EPSILON)
    }

    /// The clip planes of the view and of its model or object, in the world.
    pub fn section_planes(&self) -> impl Iterator<Item = &'a Plane> + use<'a> {
        self.view.map_or(&[][..], View::clip_planes).iter().chain(&*self.owner.planes)
    }

    /// The near and far planes too.
    pub fn planes(&self) -> impl Iterator<Item = &'a Plane> + use<'a> {
        self.view.map_or(&[][..], View::planes).iter().chain(&*self.owner.planes)
    }

    /// Those of [`Placed::planes`] that cut its box, in the mesh's frame. `None` if one of them
    /// leaves nothing.
    pub fn cutting_planes(&self) -> Option<Planes> {
        let bounds = self.bounds();
        let mut cutting = Planes::new();
        for plane in self.planes().map(|plane| plane.in_frame(&self.world_from_mesh)) {
            match bounds.span(&plane) {
                [_, greatest] if greatest < 0.0 => return None,
                [least, _] if least < 0.0 => cutting.push(plane),
                _ => {}
            }
        }
        Some(cutting)
    }

    /// Visits the runs of primitives whose boxes show in the window within a range of depth.
    pub fn runs(&self, window: &Window<'_>, depths: [f64; 2], mut visit: impl FnMut(Range<usize>)) {
        let beam = Beam::of(window).transformed(&self.world_from_mesh.inverse());
        self.mesh().tree.walk(&beam, depths, |run, _| visit(run));
    }

    /// The ray in the mesh's frame. The translation goes first, while both terms are still exact.
    #[inline]
    pub(super) fn local_line(&self, ray: &Ray) -> Line {
        let mesh_from_world = self.world_from_mesh.matrix3.inverse();
        Line {
            origin: mesh_from_world * (ray.origin() - self.world_from_mesh.translation),
            step: mesh_from_world * ray.direction(),
        }
    }

    /// The nearest of its surfaces that the ray meets. Of equally near ones, the first stored.
    #[inline]
    pub fn cast(&self, ray: &Ray) -> Option<Fragment<'a>> {
        let ray = ray.clipped_by(&self.owner.planes);
        let triangles = self.triangles();
        if triangles.is_empty() {
            return Fragment::from_callback(self, &ray);
        }
        let line = self.local_line(&ray);
        let sheared = Sheared::new(&line);
        let [near, _] = ray.range();
        let mut nearest = None;
        let distance = self.mesh().tree.walk(&line, ray.range(), |run, far| {
            for primitive in run {
                if let Some((t, weights)) = sheared.intersect(&triangles[primitive], self.two_sided)
                    && t >= near
                    && (t < *far || t == *far && nearest.is_none_or(|(first, _)| primitive < first))
                {
                    (*far, nearest) = (t, Some((primitive, weights)));
                }
            }
        });
        nearest.map(|(primitive, weights)| Fragment::new(self, primitive as u32, distance, weights))
    }

    /// Where the ray meets a triangle that a rasteriser has named. A ray that passes just outside
    /// meets its plane, or if it grazes that, gets the nearest point of the rim. `None` if there is
    /// no such triangle.
    pub fn refine(&self, ray: &Ray, primitive: u32) -> Option<Fragment<'a>> {
        let corners = self.triangles().get(primitive as usize)?;
        let barycentrics = Sheared::new(&self.local_line(ray)).approach(corners);
        let mut fragment = Fragment::new(self, primitive, 0.0, barycentrics);
        fragment.distance = (fragment.point(ray) - ray.origin()).dot(ray.direction());
        Some(fragment)
    }
}
