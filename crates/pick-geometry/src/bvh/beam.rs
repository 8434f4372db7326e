//! A narrow frustum against boxes.
//!
//! Its four planes alone keep every long box whose screen rectangle holds it. So there is a slab
//! test too, of a box around its cross-section that moves and grows with depth.

use glam::{DAffine3, DVec3, Vec4};
use pick_core::Window;

use super::line::{Line, reciprocal};
use super::node::Lanes;
use super::plane::HalfSpace;
use super::probe::{BoxTest, Probe};
use crate::tolerance::{BOX_PADDING_SHARE, F64_SHARE};

/// What a window sees. t is the depth.
#[derive(Clone, Copy, Debug)]
pub struct Beam {
    axis: Line,
    /// From the axis to two adjacent sides; per unit of depth if `spreads`.
    half_axes: [DVec3; 2],
    spreads: bool,
    /// Under a pixel across, where its planes would drop next to nothing that the slab test keeps.
    is_thin: bool,
}

impl Beam {
    /// The frustum of a window.
    pub fn of(window: &Window<'_>) -> Self {
        let (origin, step) = window.axis();
        let spreads = window.view().is_perspective();
        let is_thin = window.half_size_px().max_element() < 0.5;
        Self { axis: Line { origin, step }, half_axes: window.half_axes(), spreads, is_thin }
    }

    /// The direction in which it looks at a point, of any length.
    #[inline]
    pub fn towards(&self, point: DVec3) -> DVec3 {
        if self.spreads { point - self.axis.origin } else { self.axis.step }
    }

    /// How depth grows with place. `None` if the window is a mere line.
    fn depth_gradient(&self) -> Option<DVec3> {
        let across = self.half_axes[0].cross(self.half_axes[1]);
        Some(across / across.dot(self.axis.step)).filter(|gradient| gradient.is_finite())
    }

    /// A point and the inward normal of the side that lies `out` from the axis and runs `along`.
    #[inline]
    fn side(&self, out: DVec3, along: DVec3) -> (DVec3, DVec3) {
        let Line { origin: apex, step } = self.axis;
        let (through, step) = if self.spreads { (apex, step + out) } else { (apex + out, step) };
        let normal = step.cross(along).normalize_or_zero();
        (through, normal * -1.0_f64.copysign(normal.dot(out)))
    }
}

/// t = (side − start) · inverse_step, at which the beam's box reaches one side of a box.
struct Crossing {
    start: f32,
    inverse_step: f32,
    /// Whether the two overlap after that, or else before it.
    is_entry: bool,
}

pub struct BeamTest {
    /// The t at which the axis was restarted.
    shift: f64,
    near: f32,
    /// One for each row of [`Lanes`].
    crossings: [Crossing; 6],
    planes: Option<Planes>,
}

struct Planes {
    sides: [HalfSpace; 4],
    /// Its value is how far a point lies before `shift`. The slab test alone lets a wide beam enter a
    /// box early by its own width, and in a point cloud that much depth can hold millions.
    before: HalfSpace,
}

impl Probe for Beam {
    type Test = BeamTest;

    fn transformed(&self, local_from_outer: &DAffine3) -> Self {
        Self {
            axis: self.axis.transformed(local_from_outer),
            half_axes: self.half_axes.map(|half| local_from_outer.transform_vector3(half)),
            ..*self
        }
    }

    fn box_test(&self, origin: DVec3, reach: f64, near: f64) -> BeamTest {
        let (shift, start) = self.axis.restart(origin);
        let [u, v] = self.half_axes;
        // Far from the origin, f64 may lose more than a small tree's boxes are padded by.
        let f64_padding =
            F64_SHARE * (self.axis.origin.abs().max_element() + origin.abs().max_element());
        // The box around the beam's cross-section at `shift`, and its growth per unit of depth.
        let radius = u.abs() + v.abs();
        let (radius, growth) =
            if self.spreads { (radius * shift, radius) } else { (radius, DVec3::ZERO) };
        let f32_padding = BOX_PADDING_SHARE * (reach + (start.abs() + radius.abs()).max_element());
        let radius = radius + f32_padding + f64_padding;
        let (high, high_inverse) =
            ((start + radius).as_vec3(), reciprocal(self.axis.step + growth));
        let (low, low_inverse) = ((start - radius).as_vec3(), reciprocal(self.axis.step - growth));
        // Its high corner must be above a box's low sides, and its low corner below the high ones.
        let crossings = std::array::from_fn(|row| {
            let axis = row % 3;
            if row < 3 {
                let inverse_step = high_inverse[axis];
                Crossing { start: high[axis], inverse_step, is_entry: inverse_step > 0.0 }
            } else {
                let inverse_step = low_inverse[axis];
                Crossing { start: low[axis], inverse_step, is_entry: inverse_step < 0.0 }
            }
        });
        let side = |out: DVec3, along: DVec3| {
            let (through, inward) = self.side(out, along);
            HalfSpace::new(inward, inward.dot(origin - through) + f64_padding, reach)
        };
        let planes = (!self.is_thin).then(|| Planes {
            sides: [side(u, v), side(-u, v), side(v, u), side(-v, u)],
            before: self.depth_gradient().map_or(HalfSpace::ALL, |deeper| {
                let padding = f64_padding * deeper.abs().element_sum();
                HalfSpace::new(-deeper, deeper.dot(start) + padding, reach)
            }),
        });
        BeamTest { shift, near: (near - shift) as f32, crossings, planes }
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
        for (side, crossing) in lanes.iter().zip(&self.crossings) {
            let t = (*side - crossing.start) * crossing.inverse_step;
            if crossing.is_entry {
                entry = entry.max(t);
            } else {
                exit = exit.min(t);
            }
        }
        let met = entry.cmple(exit).bitmask();
        let Some(planes) = self.planes.as_ref().filter(|_| met != 0) else { return (met, entry) };
        let entry = entry.max(-planes.before.greatest_in(lanes));
        let met = met & entry.cmple(Vec4::splat(far)).bitmask();
        (planes.sides.iter().fold(met, |met, side| met & side.touches(lanes)), entry)
    }
}
