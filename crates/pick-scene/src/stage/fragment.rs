//! Where a ray meets one instance.

use glam::DVec3;
use pick_core::{Hit, HitOn, Ray};
use pick_geometry::bvh::Line;
use pick_geometry::sieve::Sieve;
use pick_geometry::triangle::{Intersection, ShearedLine};

use super::placed::Placed;

#[derive(Clone, Copy, Debug)]
enum Shape {
    Triangle { barycentrics: DVec3 },
    Callback { normal: DVec3 },
}

/// What a search makes of a triangle that its ray has met.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Met {
    /// It is the answer, unless there is a nearer one.
    Competes,
    /// It is the answer.
    Ends,
    Ignored,
}

/// Where a ray meets a surface, with the means to look at that surface.
#[derive(Clone, Copy, Debug)]
pub struct Fragment<'a> {
    /// The instance.
    pub placed: Placed<'a>,
    /// Along the ray.
    pub distance: f64,
    primitive: u32,
    shape: Shape,
}

impl<'a> Fragment<'a> {
    /// The nearest of an instance's surfaces that a ray meets. Of equally near ones, the first stored.
    #[inline]
    pub fn cast(placed: &Placed<'a>, ray: &Ray) -> Option<Self> {
        Self::search(placed, ray, |_| Met::Competes, || {})
    }

    /// Likewise, as `judge` says of each triangle. `at_leaf` is called for each leaf that is tested.
    #[inline]
    pub(super) fn search(
        placed: &Placed<'a>,
        ray: &Ray,
        judge: impl Fn(u32) -> Met,
        at_leaf: impl Fn(),
    ) -> Option<Self> {
        let ray = ray.clipped_by(&placed.owner.planes);
        let triangles = placed.triangles();
        if triangles.is_empty() {
            return Self::from_callback(placed, &ray);
        }
        let line = line_in_mesh(placed, &ray);
        let sieve = Sieve::new(&line, placed.mesh().magnitude, placed.two_sided);
        let ([near, _], mut nearest) = (ray.range(), None);
        placed.mesh().tree.walk(&line, ray.range(), |run, far| {
            at_leaf();
            for primitive in sieve.kept(triangles, run) {
                if let Some(met) =
                    ShearedLine::new(&line).intersect(&triangles[primitive], placed.two_sided)
                    && met.t >= near
                    && (met.t < *far
                        || met.t == *far && nearest.is_none_or(|(first, _)| primitive < first))
                {
                    (nearest, *far) = match judge(primitive as u32) {
                        Met::Competes => (Some((primitive, met)), met.t),
                        Met::Ends => (Some((primitive, met)), f64::NEG_INFINITY),
                        Met::Ignored => continue,
                    };
                }
            }
        });
        let (primitive, Intersection { t: distance, barycentrics }) = nearest?;
        let shape = Shape::Triangle { barycentrics };
        Some(Self { placed: *placed, distance, primitive: primitive as u32, shape })
    }

    /// Where a ray meets a triangle that a rasteriser has named, even if it passes just outside.
    /// `None` if there is no such triangle.
    pub fn on_triangle(placed: &Placed<'a>, ray: &Ray, primitive: u32) -> Option<Self> {
        let corners = placed.triangles().get(primitive as usize)?;
        let barycentrics = ShearedLine::new(&line_in_mesh(placed, ray)).approach(corners);
        let shape = Shape::Triangle { barycentrics };
        let mut fragment = Self { placed: *placed, distance: 0.0, primitive, shape };
        fragment.distance = (fragment.point(ray) - ray.origin()).dot(ray.direction());
        Some(fragment)
    }

    /// Asks the host. An answer outside the ray's range is a miss.
    fn from_callback(placed: &Placed<'a>, ray: &Ray) -> Option<Self> {
        let callback = placed.owner.callback.as_ref()?;
        let object_from_world = &placed.owner.model_from_world;
        let step = object_from_world.transform_vector3(ray.direction());
        let [near, far] = ray.range().map(|distance| distance * step.length());
        let local = Ray::new(object_from_world.transform_point3(ray.origin()), step).ok()?;
        let hit = (callback.cast)(&local.with_range(near, far).ok().filter(|_| near <= far)?)?;
        (hit.distance.is_finite() && (near..=far).contains(&hit.distance)).then(|| Self {
            placed: *placed,
            distance: hit.distance / step.length(),
            primitive: hit.primitive,
            shape: Shape::Callback { normal: object_from_world.matrix3.transpose() * hit.normal },
        })
    }

    /// The triangle, unless a callback answered.
    pub const fn triangle(&self) -> Option<u32> {
        match self.shape {
            Shape::Triangle { .. } => Some(self.primitive),
            Shape::Callback { .. } => None,
        }
    }

    /// In the world. It is made from the triangle's corners, so a face at x = 2 gives exactly 2.
    #[inline]
    pub fn point(&self, ray: &Ray) -> DVec3 {
        let Shape::Triangle { barycentrics } = self.shape else { return ray.at(self.distance) };
        let [a, b, c] = self.placed.triangles()[self.primitive as usize].map(|v| v.as_dvec3());
        let local = a + (b - a) * barycentrics.y + (c - a) * barycentrics.z;
        self.placed.world_from_mesh.transform_point3(local)
    }

    /// The answer for the ray that found this.
    #[inline]
    pub fn hit(&self, ray: &Ray) -> Hit {
        let placed = &self.placed;
        let mut hit = Hit::new(placed.target(), HitOn::Surface, self.point(ray), self.distance);
        (hit.instance, hit.primitive) = (placed.key.instance, self.primitive);
        let normal = match self.shape {
            Shape::Callback { normal } => normal.normalize_or_zero(),
            Shape::Triangle { barycentrics } => {
                hit.primitive = placed.mesh().source_index.at(self.primitive as usize);
                hit.feature_id = placed.mesh().feature_id(hit.primitive);
                hit.barycentrics = Some(barycentrics);
                placed.front_normal(self.primitive)
            }
        };
        hit.normal =
            Some(if normal == DVec3::ZERO { -ray.direction() } else { ray.opposing(normal) });
        hit
    }
}

/// The ray in the mesh's frame. The translation goes first, while both terms are still exact.
#[inline]
pub(super) fn line_in_mesh(placed: &Placed<'_>, ray: &Ray) -> Line {
    let mesh_from_world = placed.world_from_mesh.matrix3.inverse();
    Line {
        origin: mesh_from_world * (ray.origin() - placed.world_from_mesh.translation),
        step: mesh_from_world * ray.direction(),
    }
}
