//! Boxes against boxes.

use glam::{DAffine3, DVec3, Vec3, Vec4};

use super::node::Lanes;
use super::probe::{BoxTest, Probe};
use super::tree::Bvh;
use crate::Aabb;
use crate::tolerance::BOX_PADDING_SHARE;

/// The points in a box. Everything is met at t = 0.
#[derive(Clone, Copy, Debug)]
pub struct Within(pub Aabb);

impl Probe for Within {
    type Test = [Vec3; 2];

    fn transformed(&self, local_from_outer: &DAffine3) -> Self {
        Self(self.0.transformed(local_from_outer))
    }

    fn box_test(&self, origin: DVec3, reach: f64, _near: f64) -> Self::Test {
        let padded = self.0.grown(BOX_PADDING_SHARE * reach);
        [padded.min, padded.max].map(|corner| (corner - origin).as_vec3())
    }
}

impl BoxTest for [Vec3; 2] {
    fn local(&self, t: f64) -> f32 {
        t as f32
    }

    fn test(&self, lanes: &Lanes, _far: f32) -> (u32, Vec4) {
        let [min, max] = self;
        let overlap = |axis: usize| {
            lanes[axis].cmple(Vec4::splat(max[axis]))
                & lanes[axis + 3].cmpge(Vec4::splat(min[axis]))
        };
        ((overlap(0) & overlap(1) & overlap(2)).bitmask(), Vec4::ZERO)
    }
}

/// Visits the indices of each box of `first` and each of `second` that may overlap it. The tree is
/// built over `second`, so that should be the shorter list.
pub fn overlaps(first: &[Aabb], second: &[Aabb], mut visit: impl FnMut(usize, usize)) {
    if first.is_empty() || second.is_empty() {
        return;
    }
    let tree = Bvh::over_each(second.iter().copied());
    for (index, bounds) in first.iter().enumerate() {
        tree.walk(&Within(*bounds), [0.0; 2], |leaf, _| visit(index, leaf.start));
    }
}
