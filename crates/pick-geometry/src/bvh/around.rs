//! Distances from a point to boxes.

use glam::{DAffine3, DVec3, Vec3, Vec4};

use super::node::Lanes;
use super::probe::{BoxTest, Probe};
use crate::tolerance::BOX_PADDING_SHARE;

/// A sphere that grows from a point. t is its radius, in the frame in which it was made.
#[derive(Clone, Copy, Debug)]
pub struct Around {
    centre: DVec3,
    /// No unit of that frame is longer in this one.
    stretch: f64,
}

impl Around {
    /// Its t is the distance from `centre`.
    pub const fn point(centre: DVec3) -> Self {
        Self { centre, stretch: 1.0 }
    }
}

/// [`Around`] in f32.
pub struct AroundTest {
    centre: Vec3,
    padding: f32,
    stretch: f64,
}

impl Probe for Around {
    type Test = AroundTest;

    fn transformed(&self, local_from_outer: &DAffine3) -> Self {
        // Gershgorin's bound on the greatest singular value, which is exact if angles are kept.
        let linear = local_from_outer.matrix3;
        let stretch = ((linear.transpose() * linear).abs() * DVec3::ONE).max_element().sqrt();
        Self {
            centre: local_from_outer.transform_point3(self.centre),
            stretch: self.stretch * stretch,
        }
    }

    fn box_test(&self, origin: DVec3, reach: f64, _near: f64) -> AroundTest {
        let centre = self.centre - origin;
        let padding = (BOX_PADDING_SHARE * (reach + centre.abs().max_element())) as f32;
        AroundTest { centre: centre.as_vec3(), padding, stretch: self.stretch }
    }
}

impl BoxTest for AroundTest {
    fn local(&self, t: f64) -> f32 {
        (t * self.stretch) as f32
    }

    fn test(&self, lanes: &Lanes, far: f32) -> (u32, Vec4) {
        let [x, y, z] = [0, 1, 2].map(|axis| {
            let outside =
                (lanes[axis] - self.centre[axis]).max(self.centre[axis] - lanes[axis + 3]);
            (outside - self.padding).max(Vec4::ZERO)
        });
        // The greatest of the three stands in where their squares overflow.
        let length = (x * x + y * y + z * z).map(f32::sqrt);
        let distances = Vec4::select(length.is_finite_mask(), length, x.max(y).max(z));
        ((distances.cmple(Vec4::splat(far)) & lanes[0].cmple(lanes[3])).bitmask(), distances)
    }
}
