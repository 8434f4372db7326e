//! What a shape must offer for a tree to be searched with it.

use glam::{DAffine3, DVec3, Vec4};

use super::node::Lanes;

/// A shape along which a parameter t grows away from the viewer. t means the same in every frame.
pub trait Probe: Sized {
    /// Its test of four boxes.
    type Test: BoxTest;

    /// The same shape in another frame.
    #[must_use]
    fn transformed(&self, local_from_outer: &DAffine3) -> Self;

    /// For boxes within `reach` of `origin`, and t from `near` on.
    fn box_test(&self, origin: DVec3, reach: f64, near: f64) -> Self::Test;
}

/// A probe in f32, relative to one tree's origin.
pub trait BoxTest {
    /// t as this test counts it.
    fn local(&self, t: f64) -> f32;

    /// A bit for each box that may be met before `far`, and the least t at which each may be.
    fn test(&self, lanes: &Lanes, far: f32) -> (u32, Vec4);

    /// Likewise for what lies in both a box and a slab. It may as well test the boxes alone.
    fn test_with_slabs(&self, lanes: &Lanes, _slabs: &Lanes, far: f32) -> (u32, Vec4) {
        self.test(lanes, far)
    }
}
