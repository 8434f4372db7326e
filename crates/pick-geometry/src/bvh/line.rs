//! Lines against boxes, by the slab test of Kay and Kajiya, "Ray Tracing Complex Scenes" (1986).

use glam::{DAffine3, DVec3, Vec3, Vec4};
use pick_core::Ray;

use super::node::Lanes;
use super::probe::{BoxTest, Probe};
use super::wedges;
use crate::tolerance::{BOX_PADDING_SHARE, F64_SHARE};

/// The points `origin + t · step`.
#[derive(Clone, Copy, Debug)]
pub struct Line {
    /// Where t is 0.
    pub origin: DVec3,
    /// Of any length.
    pub step: DVec3,
}

impl Line {
    /// The line of a ray, on which t is the distance.
    #[inline]
    pub fn of(ray: &Ray) -> Self {
        Self { origin: ray.origin(), step: ray.direction() }
    }

    /// The t nearest to `centre`, and that point relative to it. Restarting there keeps f32
    /// coordinates small, however far away the eye is.
    #[inline]
    pub(super) fn restart(&self, centre: DVec3) -> (f64, DVec3) {
        let start = self.origin - centre;
        let shift = -start.dot(self.step) / self.step.length_squared();
        (shift, start + self.step * shift)
    }
}

/// A reciprocal that is never infinite, so that no product with it is NaN.
#[inline]
pub(super) fn reciprocal(rate: DVec3) -> Vec3 {
    const HUGE: Vec3 = Vec3::splat(1e30);
    rate.as_vec3().recip().clamp(-HUGE, HUGE)
}

/// How a line crosses the two sides of a box that are square to one axis.
struct Axis {
    /// Whether it meets the greater side first.
    runs_down: bool,
    /// Where it starts, moved by the padding so that it enters early and leaves late.
    entry_start: Vec4,
    exit_start: Vec4,
    inverse_step: Vec4,
}

impl Axis {
    #[inline]
    fn new(start: f32, inverse_step: f32, padding: f32) -> Self {
        let ahead = padding.copysign(inverse_step);
        Self {
            runs_down: inverse_step < 0.0,
            entry_start: Vec4::splat(start + ahead),
            exit_start: Vec4::splat(start - ahead),
            inverse_step: Vec4::splat(inverse_step),
        }
    }
}

pub struct LineTest {
    /// The t at which the line was restarted.
    shift: f64,
    near: Vec4,
    axes: [Axis; 3],
    /// For slabs.
    start: Vec3,
    step: Vec3,
    padding: f32,
}

impl Probe for Line {
    type Test = LineTest;

    #[inline]
    fn transformed(&self, local_from_outer: &DAffine3) -> Self {
        Self {
            origin: local_from_outer.transform_point3(self.origin),
            step: local_from_outer.transform_vector3(self.step),
        }
    }

    #[inline(always)]
    fn box_test(&self, origin: DVec3, reach: f64, near: f64) -> LineTest {
        let (shift, start) = self.restart(origin);
        let padding = (BOX_PADDING_SHARE * (reach + start.abs().max_element())
            + F64_SHARE * shift.abs()) as f32;
        let (start, inverse) = (start.as_vec3(), reciprocal(self.step));
        let axes = [
            Axis::new(start.x, inverse.x, padding),
            Axis::new(start.y, inverse.y, padding),
            Axis::new(start.z, inverse.z, padding),
        ];
        LineTest {
            shift,
            near: Vec4::splat((near - shift) as f32),
            axes,
            start,
            step: self.step.as_vec3(),
            padding,
        }
    }
}

impl LineTest {
    /// The t at which each box is entered and left.
    #[inline]
    fn spans(&self, lanes: &Lanes, far: f32) -> (Vec4, Vec4) {
        let (mut entry, mut exit) = (self.near, Vec4::splat(far));
        for (row, axis) in self.axes.iter().enumerate() {
            let flip = 3 * usize::from(axis.runs_down);
            entry = entry.max((lanes[row + flip] - axis.entry_start) * axis.inverse_step);
            exit = exit.min((lanes[row + 3 - flip] - axis.exit_start) * axis.inverse_step);
        }
        (entry, exit)
    }
}

impl BoxTest for LineTest {
    #[inline]
    fn local(&self, t: f64) -> f32 {
        (t - self.shift) as f32
    }

    #[inline]
    fn test(&self, lanes: &Lanes, far: f32) -> (u32, Vec4) {
        let (entry, exit) = self.spans(lanes, far);
        (entry.cmple(exit).bitmask(), entry)
    }

    /// The line misses a slab if it is on one side of that both where it enters and leaves the box.
    #[inline]
    fn test_with_slabs(&self, lanes: &Lanes, slabs: &Lanes, far: f32) -> (u32, Vec4) {
        let ((entry, exit), ([x, y, z], [low, high])) =
            (self.spans(lanes, far), wedges::rows(slabs));
        let along = |vector: Vec3| x * vector.x + y * vector.y + z * vector.z;
        let [first, last] = [entry, exit].map(|t| along(self.start) + along(self.step) * t);
        let padding = 4.0 * self.padding;
        let misses = first.max(last).cmplt(low - padding) | first.min(last).cmpgt(high + padding);
        ((entry.cmple(exit) & !misses).bitmask(), entry)
    }
}
