//! Planes against boxes.

use glam::{DAffine3, DVec3, Vec3, Vec4};
use pick_core::Plane;

use super::node::Lanes;
use super::probe::{BoxTest, Probe};
use crate::tolerance::BOX_PADDING_SHARE;

/// The points where `normal · p + offset ≥ 0`, padded.
pub struct HalfSpace {
    normal: Vec3,
    offset: f32,
}

impl HalfSpace {
    pub(super) const ALL: Self = Self { normal: Vec3::ZERO, offset: f32::INFINITY };

    #[inline]
    pub(super) fn new(normal: DVec3, offset: f64, reach: f64) -> Self {
        let padding = BOX_PADDING_SHARE * (reach * normal.abs().element_sum() + offset.abs());
        Self { normal: normal.as_vec3(), offset: (offset + padding) as f32 }
    }

    /// A bit for each box whose corner farthest along the normal is inside.
    #[inline]
    pub(super) fn touches(&self, lanes: &Lanes) -> u32 {
        self.greatest_in(lanes).cmpge(Vec4::ZERO).bitmask()
    }

    /// The greatest `normal · p + offset` in each box.
    #[inline]
    pub(super) fn greatest_in(&self, lanes: &Lanes) -> Vec4 {
        let farthest = |axis: usize| {
            let n = self.normal[axis];
            lanes[if n > 0.0 { axis + 3 } else { axis }] * n
        };
        farthest(0) + farthest(1) + farthest(2) + self.offset
    }
}

/// The points of a plane. Everything is met at t = 0.
#[derive(Clone, Copy, Debug)]
pub struct OnPlane(pub Plane);

impl Probe for OnPlane {
    type Test = [HalfSpace; 2];

    fn transformed(&self, local_from_outer: &DAffine3) -> Self {
        Self(self.0.in_frame(&local_from_outer.inverse()))
    }

    fn box_test(&self, origin: DVec3, reach: f64, _near: f64) -> Self::Test {
        let (normal, distance) = (self.0.normal(), self.0.distance(origin));
        [1.0, -1.0].map(|side| HalfSpace::new(normal * side, distance * side, reach))
    }
}

impl BoxTest for [HalfSpace; 2] {
    fn local(&self, t: f64) -> f32 {
        t as f32
    }

    fn test(&self, lanes: &Lanes, _far: f32) -> (u32, Vec4) {
        (self[0].touches(lanes) & self[1].touches(lanes), Vec4::ZERO)
    }
}
