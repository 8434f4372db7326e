//! The shapes with which a tree is searched, each with its test of four boxes.

use glam::{DAffine3, DVec3, Vec3, Vec4};
use pick_core::{Plane, Ray, Window};

use super::Lanes;

/// Boxes grow by this share of the coordinates involved: several times what f32 rounding can lose.
const PADDING: f64 = 1e-6;

/// A shape along which a parameter t grows away from the viewer. t means the same in every frame.
pub(crate) trait Probe: Sized {
    type Test: BoxTest;

    fn transformed(&self, local_from_outer: &DAffine3) -> Self;

    /// For boxes within `reach` of `origin`, and t from `near` on.
    fn box_test(&self, origin: DVec3, reach: f64, near: f64) -> Self::Test;
}

pub(crate) trait BoxTest {
    /// t as this test counts it.
    fn local(&self, t: f64) -> f32;

    /// A bit for each box that may be met before `far`, and the least t at which each may be.
    fn test(&self, lanes: &Lanes, far: f32) -> (u32, Vec4);
}

/// The points `origin + t · step`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Line {
    pub(crate) origin: DVec3,
    pub(crate) step: DVec3,
}

impl Line {
    pub(crate) fn of(ray: &Ray) -> Self {
        Self { origin: ray.origin(), step: ray.direction() }
    }

    /// The t nearest to `centre`, and that point relative to it. Restarting there keeps f32
    /// coordinates small, however far away the eye is.
    #[inline]
    fn restart(&self, centre: DVec3) -> (f64, DVec3) {
        let start = self.origin - centre;
        let shift = -start.dot(self.step) / self.step.length_squared();
        (shift, start + self.step * shift)
    }
}

/// A reciprocal that is never infinite, so that no product with it is NaN.
#[inline]
fn reciprocal(rate: DVec3) -> Vec3 {
    rate.as_vec3().recip().clamp(Vec3::splat(-1e30), Vec3::splat(1e30))
}

pub(crate) struct LineTest {
    shift: f64,
    near: Vec4,
    /// Per axis: whether the line runs down it, the starts for the near and far side, and 1 / step.
    axes: [(bool, Vec4, Vec4, Vec4); 3],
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

    #[inline]
    fn box_test(&self, origin: DVec3, reach: f64, near: f64) -> LineTest {
        let (shift, start) = self.restart(origin);
        let padding = (PADDING * (reach + start.abs().max_element()) + 1e-14 * shift.abs()) as f32;
        let (start, inverse) = (start.as_vec3(), reciprocal(self.step));
        let axis = |start: f32, inverse: f32| {
            let ahead = padding.copysign(inverse);
            let splat = Vec4::splat;
            (inverse < 0.0, splat(start + ahead), splat(start - ahead), splat(inverse))
        };
        let axes = [axis(start.x, inverse.x), axis(start.y, inverse.y), axis(start.z, inverse.z)];
        LineTest { shift, near: Vec4::splat((near - shift) as f32), axes }
    }
}

impl BoxTest for LineTest {
    #[inline]
    fn local(&self, t: f64) -> f32 {
        (t - self.shift) as f32
    }

    #[inline]
    fn test(&self, lanes: &Lanes, far: f32) -> (u32, Vec4) {
        let (mut entry, mut exit) = (self.near, Vec4::splat(far));
        for (axis, &(down, near_start, far_start, inverse)) in self.axes.iter().enumerate() {
            let flip = 3 * usize::from(down);
            entry = entry.max((lanes[axis + flip] - near_start) * inverse);
            exit = exit.min((lanes[axis + 3 - flip] - far_start) * inverse);
        }
        (entry.cmple(exit).bitmask(), entry)
    }
}

/// What a window sees. t is the depth.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Beam {
    axis: Line,
    /// From the axis to two adjacent sides; per unit of depth if `spreads`.
    half_axes: [DVec3; 2],
    spreads: bool,
}

impl Beam {
    pub(crate) fn of(window: &Window<'_>) -> Self {
        let (origin, step) = window.axis();
        let spreads = window.view().is_perspective();
        Self { axis: Line { origin, step }, half_axes: window.half_axes(), spreads }
    }
}

/// Planes alone keep every long box whose screen rectangle holds a narrow beam, so the axis is also
/// tested against each box grown by the beam's radius.
pub(crate) struct BeamTest {
    shift: f64,
    near: f32,
    /// For each row of [`Lanes`]: t = (row − start) · inverse bounds t, from below if the flag is set.
    slabs: [(f32, f32, bool); 6],
    sides: [HalfSpace; 4],
}

impl Probe for Beam {
    type Test = BeamTest;

    fn transformed(&self, local_from_outer: &DAffine3) -> Self {
        Self {
            axis: self.axis.transformed(local_from_outer),
            half_axes: self.half_axes.map(|half| local_from_outer.transform_vector3(half)),
            spreads: self.spreads,
        }
    }

    fn box_test(&self, origin: DVec3, reach: f64, near: f64) -> BeamTest {
        let (shift, start) = self.axis.restart(origin);
        let [u, v] = self.half_axes;
        let radius = u.abs() + v.abs();
        let (radius, growth) =
            if self.spreads { (radius * shift, radius) } else { (radius, DVec3::ZERO) };
        let radius = radius + PADDING * (reach + (start.abs() + radius.abs()).max_element());
        let (high, high_inverse) =
            ((start + radius).as_vec3(), reciprocal(self.axis.step + growth));
        let (low, low_inverse) = ((start - radius).as_vec3(), reciprocal(self.axis.step - growth));
        let slabs = std::array::from_fn(|row| match row {
            0..3 => (high[row], high_inverse[row], high_inverse[row] > 0.0),
            _ => (low[row - 3], low_inverse[row - 3], low_inverse[row - 3] < 0.0),
        });
        let sides = [(u, v), (-u, v), (v, u), (-v, u)].map(|(out, along)| {
            let Line { origin: apex, step } = self.axis;
            let (through, step) =
                if self.spreads { (apex, step + out) } else { (apex + out, step) };
            let normal = step.cross(along).normalize_or_zero();
            let normal = if normal.dot(out) > 0.0 { -normal } else { normal };
            HalfSpace::new(normal, normal.dot(origin - through), reach)
        });
        BeamTest { shift, near: (near - shift) as f32, slabs, sides }
    }
}

impl BoxTest for BeamTest {
    #[inline]
    fn local(&self, t: f64) -> f32 {
        (t - self.shift) as f32
    }

    #[inline]
    fn test(&self, lanes: &Lanes, far: f32) -> (u32, Vec4) {
        let (mut entry, mut exit) = (Vec4::splat(self.near), Vec4::splat(far));
        for (row, &(start, inverse, from_below)) in lanes.iter().zip(&self.slabs) {
            let t = (*row - start) * inverse;
            if from_below {
                entry = entry.max(t);
            } else {
                exit = exit.min(t);
            }
        }
        let met = entry.cmple(exit).bitmask();
        (self.sides.iter().fold(met, |met, side| met & side.touches(lanes)), entry)
    }
}

/// A probe or test that meets boxes as if they were grown by some times their own diagonal.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Near<P> {
    pub(crate) inner: P,
    pub(crate) diagonals: f32,
}

impl<P: Probe> Probe for Near<P> {
    type Test = Near<P::Test>;

    fn transformed(&self, local_from_outer: &DAffine3) -> Self {
        Self { inner: self.inner.transformed(local_from_outer), ..*self }
    }

    fn box_test(&self, origin: DVec3, reach: f64, near: f64) -> Self::Test {
        let reach = reach * (1.0 + 4.0 * f64::from(self.diagonals));
        Near { inner: self.inner.box_test(origin, reach, near), diagonals: self.diagonals }
    }
}

impl<T: BoxTest> BoxTest for Near<T> {
    fn local(&self, t: f64) -> f32 {
        self.inner.local(t)
    }

    fn test(&self, lanes: &Lanes, far: f32) -> (u32, Vec4) {
        let [x, y, z] = [0, 1, 2].map(|axis| (lanes[axis + 3] - lanes[axis]).max(Vec4::ZERO));
        let margin = (x * x + y * y + z * z).map(f32::sqrt) * self.diagonals;
        let grown = std::array::from_fn(|row| lanes[row] + if row < 3 { -margin } else { margin });
        self.inner.test(&grown, far)
    }
}

/// The points where `normal · p + offset ≥ 0`, padded.
pub(crate) struct HalfSpace {
    normal: Vec3,
    offset: f32,
}

impl HalfSpace {
    fn new(normal: DVec3, offset: f64, reach: f64) -> Self {
        let padding = PADDING * (reach * normal.abs().element_sum() + offset.abs());
        Self { normal: normal.as_vec3(), offset: (offset + padding) as f32 }
    }

    #[inline]
    fn touches(&self, lanes: &Lanes) -> u32 {
        let farthest = |axis: usize| {
            let n = self.normal[axis];
            lanes[if n > 0.0 { axis + 3 } else { axis }] * n
        };
        (farthest(0) + farthest(1) + farthest(2) + self.offset).cmpge(Vec4::ZERO).bitmask()
    }
}

/// The points within `thickness` of a plane. Everything is met at t = 0.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Slab {
    pub(crate) plane: Plane,
    pub(crate) thickness: f64,
}

impl Probe for Slab {
    type Test = [HalfSpace; 2];

    fn transformed(&self, local_from_outer: &DAffine3) -> Self {
        Self { plane: self.plane.in_frame(&local_from_outer.inverse()), ..*self }
    }

    fn box_test(&self, origin: DVec3, reach: f64, _near: f64) -> Self::Test {
        let (normal, distance) = (self.plane.normal(), self.plane.distance(origin));
        [1.0, -1.0]
            .map(|side| HalfSpace::new(normal * side, distance * side + self.thickness, reach))
    }
}

impl BoxTest for [HalfSpace; 2] {
    fn local(&self, _t: f64) -> f32 {
        0.0
    }

    fn test(&self, lanes: &Lanes, _far: f32) -> (u32, Vec4) {
        (self[0].touches(lanes) & self[1].touches(lanes), Vec4::ZERO)
    }
}
