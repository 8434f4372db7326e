//! The watertight ray–triangle test, in f64.
//!
//! Vertices are sheared so that the ray becomes an axis. An edge's side test then depends on its two
//! vertices alone and is exactly negated for the neighbour, so no ray passes between triangles.

use glam::{DVec2, DVec3, Vec3};

use crate::bvh::Line;

#[derive(Clone, Copy, Debug)]
pub(super) struct Sheared {
    origin: DVec3,
    /// The rows of the shear. Each has a 1 and a 0, so products with them add no rounding.
    across: [DVec3; 2],
    along: DVec3,
}

impl Sheared {
    #[inline]
    pub(super) fn new(line: &Line) -> Self {
        let z = line.step.abs().max_position();
        let (mut x, mut y) = ((z + 1) % 3, (z + 2) % 3);
        if line.step[z] < 0.0 {
            (x, y) = (y, x);
        }
        let along = DVec3::AXES[z] / line.step[z];
        let across = [x, y].map(|axis| DVec3::AXES[axis] - along * line.step[axis]);
        Self { origin: line.origin, across, along }
    }

    /// The unscaled weights of the vertices, none negative if the line meets the triangle's front
    /// and none positive if it meets the back, and the t of each vertex.
    #[inline]
    pub(super) fn weigh(&self, corners: &[Vec3; 3]) -> (DVec3, [DVec3; 3]) {
        let relative = corners.map(|corner| corner.as_dvec3() - self.origin);
        let [a, b, c] = relative.map(|p| DVec2::new(self.across[0].dot(p), self.across[1].dot(p)));
        (DVec3::new(c.perp_dot(b), a.perp_dot(c), b.perp_dot(a)), relative)
    }

    /// The t and the barycentrics of the point that the weights give.
    #[inline]
    pub(super) fn locate(&self, weights: DVec3, relative: &[DVec3; 3]) -> (f64, DVec3) {
        let barycentrics = weights / weights.element_sum();
        (barycentrics.dot(DVec3::from(relative.map(|p| self.along.dot(p)))), barycentrics)
    }

    #[inline]
    pub(super) fn intersect(&self, corners: &[Vec3; 3], two_sided: bool) -> Option<(f64, DVec3)> {
        let (weights, relative) = self.weigh(corners);
        let inside =
            weights.cmpge(DVec3::ZERO).all() || (two_sided && weights.cmple(DVec3::ZERO).all());
        (inside && !is_edge_on(weights, &relative)).then(|| self.locate(weights, &relative))
    }

    /// The barycentrics of the point that stands for a line on or just beside the triangle.
    ///
    /// Clamping the weights would not do: on a sliver it moves the point by much of its length.
    pub(super) fn approach(&self, corners: &[Vec3; 3]) -> DVec3 {
        /// How many times the gap the plane may be met from the rim: down to an angle of 0.6°.
        const MAX_SLIDE: f64 = 100.0;
        let (weights, relative) = self.weigh(corners);
        let on_plane = weights / weights.element_sum();
        if on_plane.cmpge(DVec3::ZERO).all() && !is_edge_on(weights, &relative) {
            return on_plane;
        }
        let flat = relative.map(|p| DVec2::new(self.across[0].dot(p), self.across[1].dot(p)));
        let on_side = |[i, j]: [usize; 2]| {
            let side = flat[j] - flat[i];
            let s =
                (-flat[i].dot(side) / side.length_squared().max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
            ((flat[i] + side * s).length(), DVec3::AXES[i].lerp(DVec3::AXES[j], s))
        };
        let [first, rest @ ..] = [[0, 1], [1, 2], [2, 0]].map(on_side);
        let (gap, on_rim) = rest.into_iter().fold(first, |a, b| if b.0 < a.0 { b } else { a });
        let [a, b, c] = relative;
        let slide = (b - a) * (on_plane.y - on_rim.y) + (c - a) * (on_plane.z - on_rim.z);
        if slide.length() <= MAX_SLIDE * gap { on_plane } else { on_rim }
    }
}

/// Whether the triangle shows no more area than rounding gives it. Its weights are then noise, and
/// would put the hit anywhere on it.
#[inline]
fn is_edge_on(weights: DVec3, [a, b, c]: &[DVec3; 3]) -> bool {
    let size = (*b - *a).abs().max((*c - *a).abs()).max_element();
    weights.element_sum().abs() <= 4.0 * f64::EPSILON * size * (size + a.abs().max_element())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_beside_a_sliver_gets_a_point_near_the_line() {
        let corners = [Vec3::ZERO, Vec3::new(60.0, 0.0, 0.0), Vec3::new(60.0, 0.002, 0.0)];
        let beside = DVec3::new(30.0, 0.0012, 0.0);
        let point_for = |step: DVec3| {
            let weights = Sheared::new(&Line { origin: beside - step, step }).approach(&corners);
            corners[1].as_dvec3() * weights.y + corners[2].as_dvec3() * weights.z
        };
        assert!(point_for(DVec3::new(3.0, 1.0, -9.0)).distance(beside) < 1e-9);
        // This one grazes the plane, and passes just under the sliver 6 m farther on.
        let step = DVec3::new(1.0, 0.0, -1e-5);
        let grazing = point_for(step) - beside;
        assert!(grazing.reject_from(step).length() < 1e-4);
    }
}
