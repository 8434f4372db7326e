//! Where a ray meets one instance.

use glam::DVec3;
use pick_core::{Hit, HitOn, Plane, Ray, Target, Window};
use pick_geometry::polygon::Polygon;
use pick_geometry::sieve::Sieve;
use pick_geometry::triangle::{Intersection, ShearedLine};

use super::budget::Budget;
use super::caps::CapHit;
use super::clipping::Ranges;
use super::placed::{InstanceKey, Placed};

#[derive(Clone, Copy, Debug)]
enum Shape {
    Triangle { barycentrics: DVec3 },
    Callback { normal: DVec3 },
    Cap { plane: Plane },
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

    /// Likewise among its caps alone.
    pub(super) fn cast_at_caps(placed: &Placed<'a>, ray: &Ray) -> Option<Self> {
        let rounding = placed.may_have_caps().then(|| placed.rounding())?;
        let ranges = placed.kept_ranges(ray, rounding);
        Self::on_cap(placed, placed.first_cap(ray, &ranges, rounding)?, &ranges)
    }

    fn on_cap(placed: &Placed<'a>, cap: CapHit, ranges: &Ranges) -> Option<Self> {
        let CapHit { plane, distance, triangle: primitive, .. } = cap;
        let is_reached = distance <= ranges.last()?[1];
        is_reached.then_some(Self {
            placed: *placed,
            distance,
            primitive,
            shape: Shape::Cap { plane },
        })
    }

    /// As [`Fragment::cast`], as `judge` says of each triangle. `at_leaf` is called for each leaf that is tested.
    #[inline]
    pub(super) fn search(
        placed: &Placed<'a>,
        ray: &Ray,
        judge: impl Fn(u32) -> Met,
        at_leaf: impl Fn(),
    ) -> Option<Self> {
        if placed.has_clip_planes() {
            Self::search_clipped(placed, ray, &judge, &at_leaf)
        } else {
            Self::search_range(placed, ray, &judge, &at_leaf)
        }
    }

    #[inline(never)]
    fn search_clipped(
        placed: &Placed<'a>,
        ray: &Ray,
        judge: &dyn Fn(u32) -> Met,
        at_leaf: &dyn Fn(),
    ) -> Option<Self> {
        let rounding = placed.rounding();
        let ranges = placed.kept_ranges(ray, rounding);
        let cap =
            placed.may_have_caps().then(|| placed.first_cap(ray, &ranges, rounding)).flatten();
        let before_cap = cap.map_or(f64::INFINITY, |cap| cap.distance - cap.depth);
        let in_range = |&range| {
            Self::search_range(placed, &ray.within(range).up_to(before_cap), judge, at_leaf)
        };
        ranges.iter().find_map(in_range).or_else(|| Self::on_cap(placed, cap?, &ranges))
    }

    /// Whatever the clip planes cut.
    #[inline]
    fn search_range(
        placed: &Placed<'a>,
        ray: &Ray,
        judge: impl Fn(u32) -> Met,
        at_leaf: impl Fn(),
    ) -> Option<Self> {
        let triangles = placed.triangles();
        if triangles.is_empty() {
            return Self::from_callback(placed, ray);
        }
        let line = placed.line_in_mesh(ray.origin(), ray.direction());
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
                    && placed
                        .mask_of(primitive as u32)
                        .is_none_or(|mask| mask.is_solid(met.barycentrics))
                {
                    (nearest, *far) = match judge(primitive as u32) {
                        Met::Competes => (Some((primitive, met)), met.t),
                        Met::Ends => (Some((primitive, met)), f64::NEG_INFINITY),
                        Met::Ignored => continue,
                    };
                }
            }
        });
        let (primitive, Intersection { t: distance, barycentrics, .. }) = nearest?;
        let shape = Shape::Triangle { barycentrics };
        Some(Self { placed: *placed, distance, primitive: primitive as u32, shape })
    }

    /// Where a ray meets a triangle that a rasteriser has named, even if it passes just outside.
    /// `None` if there is no such triangle.
    pub fn on_triangle(placed: &Placed<'a>, ray: &Ray, primitive: u32) -> Option<Self> {
        let corners = placed.triangles().get(primitive as usize)?;
        let barycentrics =
            ShearedLine::new(&placed.line_in_mesh(ray.origin(), ray.direction())).approach(corners);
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

    /// The triangle, unless it is a cap or a callback answered.
    pub const fn triangle(&self) -> Option<u32> {
        match self.shape {
            Shape::Triangle { .. } => Some(self.primitive),
            Shape::Callback { .. } | Shape::Cap { .. } => None,
        }
    }

    /// Whether it is on a cap.
    pub const fn is_cap(&self) -> bool {
        matches!(self.shape, Shape::Cap { .. })
    }

    /// Of surfaces at exactly one distance, the least by this is the one that is seen. Caps come first,
    /// the smallest solid's before all, so that a bar shows in the concrete around it.
    pub fn tie_order(&self) -> (u64, (Target, InstanceKey)) {
        let size = if self.is_cap() {
            self.placed.block().half_axes.determinant().abs()
        } else {
            f64::INFINITY
        };
        // The bits of numbers that are not negative sort as the numbers do.
        (size.to_bits(), self.placed.tie_order())
    }

    /// The unit normal of its front. That of a callback may be zero.
    #[inline]
    pub fn front_normal(&self) -> DVec3 {
        match self.shape {
            Shape::Triangle { .. } => self.placed.front_normal(self.primitive),
            Shape::Callback { normal } => normal.normalize_or_zero(),
            Shape::Cap { plane } => -plane.normal(),
        }
    }

    /// A convex part of its triangle or cap that is drawn, and holds the point that `ray` has met. A
    /// cap's may end a pixel outside the window. `None` for a callback, and for a triangle with holes.
    pub fn polygon(&self, ray: &Ray, window: &Window<'_>, budget: &Budget) -> Option<Polygon> {
        let (placed, point) = (&self.placed, self.point(ray));
        match self.shape {
            Shape::Triangle { .. } if placed.is_masked() => None,
            Shape::Triangle { .. } => Some(
                placed.clip_in_view()?.piece_around(&placed.world_triangle(self.primitive), point),
            ),
            Shape::Cap { plane } => {
                Some(placed.cell_of_cap(&plane, point, &window.grown(1.0), budget))
            }
            Shape::Callback { .. } => None,
        }
    }

    /// In the world. It is made from the triangle's corners, so a face at x = 2 gives exactly 2.
    #[inline]
    pub fn point(&self, ray: &Ray) -> DVec3 {
        let barycentrics = match self.shape {
            Shape::Triangle { barycentrics } => barycentrics,
            Shape::Callback { .. } => return ray.at(self.distance),
            Shape::Cap { plane } => {
                // Likewise a cap at y = 1.2 gives exactly 1.2.
                let (point, normal) = (ray.at(self.distance), plane.normal());
                return point.reject_from_normalized(normal) - normal * plane.offset();
            }
        };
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
        if !placed.is_callback() {
            hit.primitive = placed.mesh().source_index.at(self.primitive as usize);
            (hit.feature_id, hit.is_cap) =
                (placed.instance.feature_id(hit.primitive), self.is_cap());
        }
        if let Shape::Triangle { barycentrics } = self.shape {
            hit.barycentrics = Some(barycentrics);
        }
        let normal = self.front_normal();
        hit.normal =
            Some(if normal == DVec3::ZERO { -ray.direction() } else { ray.opposing(normal) });
        hit
    }
}
