//! A line against four triangles at once, in f32. It errs on the side of keeping a triangle, so only
//! the [f64 test](crate::triangle::ShearedLine) of those that are left decides an answer.

use std::ops::Range;

use glam::{Vec3, Vec4};

use crate::bits::set_bits;
use crate::bvh::Line;
use crate::tolerance::{BOX_PADDING_SHARE, F64_SHARE};
use crate::triangle::shear_axes;

/// The same shear as the f64 test's, with a bound on what f32 loses.
#[derive(Clone, Copy, Debug)]
pub struct Sieve {
    /// Those that become x and y, and that along which it looks.
    axes: [usize; 3],
    /// A point appears at `p[x] − slope · p[z] − offset`, and likewise for y.
    slopes: [Vec4; 2],
    offsets: [Vec4; 2],
    /// No such coordinate is farther off.
    error: Vec4,
    two_sided: bool,
}

impl Sieve {
    /// For triangles with no coordinate larger than `magnitude`.
    #[inline]
    pub fn new(line: &Line, magnitude: f64, two_sided: bool) -> Self {
        let axes @ [x, y, z] = shear_axes(line.step);
        let (origin, step) = (line.origin.to_array(), line.step.to_array());
        let slopes = [step[x] / step[z], step[y] / step[z]];
        let offsets = [origin[x] - slopes[0] * origin[z], origin[y] - slopes[1] * origin[z]];
        let error = BOX_PADDING_SHARE * (magnitude + offsets[0].abs() + offsets[1].abs())
            + F64_SHARE * line.origin.abs().element_sum();
        let splat = |value: f64| Vec4::splat(value as f32);
        let (slopes, offsets) = (slopes.map(splat), offsets.map(splat));
        Self { axes, slopes, offsets, error: splat(error), two_sided }
    }

    /// Those of a run of up to four triangles that the line may meet.
    #[inline]
    pub fn kept(&self, triangles: &[[Vec3; 3]], run: Range<usize>) -> impl Iterator<Item = usize> {
        // The lanes past the run hold other triangles, and are masked.
        let first = run.start.min(triangles.len().saturating_sub(4));
        let missed = triangles[first..].first_chunk().map_or(0, |four| self.missed(four));
        let kept = (!missed >> (run.start - first)) & ((1 << run.len()) - 1);
        set_bits(kept).map(move |lane| run.start + lane as usize)
    }

    /// A bit for each triangle that is surely missed. An overflow gives NaN, which is sure of nothing.
    #[inline]
    fn missed(&self, triangles: &[[Vec3; 3]; 4]) -> u32 {
        let [t0, t1, t2, t3]: &[[[f32; 3]; 3]; 4] = bytemuck::cast_ref(triangles);
        let row = |corner: usize, axis: usize| {
            // `min` changes nothing, and spares the bounds checks.
            let axis = self.axes[axis].min(2);
            Vec4::new(t0[corner][axis], t1[corner][axis], t2[corner][axis], t3[corner][axis])
        };
        let flat = |corner: usize| {
            let z = row(corner, 2);
            (
                row(corner, 0) - self.slopes[0] * z - self.offsets[0],
                row(corner, 1) - self.slopes[1] * z - self.offsets[1],
            )
        };
        let ((ax, ay), (bx, by), (cx, cy)) = (flat(0), flat(1), flat(2));
        let [u, v, w] = [cx * by - cy * bx, ax * cy - ay * cx, bx * ay - by * ax];
        // Each product is off by the error times its two factors, and by the error squared.
        let factors = ax.abs() + ay.abs() + bx.abs() + by.abs() + cx.abs() + cy.abs();
        let doubt = self.error * (factors + 2.0 * self.error) + f32::MIN_POSITIVE;
        let misses_front = (u.cmplt(-doubt) | v.cmplt(-doubt) | w.cmplt(-doubt)).bitmask();
        let misses_back = (u.cmpgt(doubt) | v.cmpgt(doubt) | w.cmpgt(doubt)).bitmask();
        if self.two_sided { misses_front & misses_back } else { misses_front }
    }
}
