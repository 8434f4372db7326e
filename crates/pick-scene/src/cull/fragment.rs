use glam::DVec3;
use pick_core::{Hit, HitOn, Ray};

use super::Placed;

#[derive(Clone, Copy, Debug)]
enum Shape {
    Triangle { barycentrics: DVec3 },
    Callback { normal: DVec3 },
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
    #[inline]
    pub(super) fn new(placed: &Placed<'a>, primitive: u32, distance: f64, weights: DVec3) -> Self {
        Self {
            placed: *placed,
            distance,
            primitive,
            shape: Shape::Triangle { barycentrics: weights },
        }
    }

    /// Asks the host. An answer outside the ray's range is a miss.
    pub(super) fn from_callback(placed: &Placed<'a>, ray: &Ray) -> Option<Self> {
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
        (hit.instance, hit.primitive) = (placed.index, self.primitive);
        let normal = match self.shape {
            Shape::Callback { normal } => normal.normalize_or_zero(),
            Shape::Triangle { barycentrics } => {
                hit.primitive = placed.mesh().source_index[self.primitive as usize];
                hit.feature_id = placed.mesh().feature_id(hit.primitive);
                hit.barycentrics = Some(barycentrics);
                placed.front_normal(self.primitive)
            }
        };
        hit.normal = Some(match normal.dot(ray.direction()) {
            _ if normal == DVec3::ZERO => -ray.direction(),
            // Subtracting from zero gives no negative zeros.
            facing if facing > 0.0 => DVec3::ZERO - normal,
            _ => normal + 0.0,
        });
        hit
    }
}
