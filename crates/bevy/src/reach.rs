//! The part of the world that a query can touch.

use bevy_math::{DVec2, DVec3};
use snappick::{Aabb, Ray, View};

/// World units, and a share of the coordinates. It keeps a flat box that a ray meets within that ray's reach.
const RAY_MARGIN: f64 = 1e-6;

/// What is on the inner side of some planes.
#[derive(Debug)]
pub(crate) struct Reach<const N: usize>([Side; N]);

/// It keeps the points `p` with `inward · p ≥ least`.
#[derive(Clone, Copy, Debug)]
struct Side {
    inward: DVec3,
    least: f64,
}

impl Reach<0> {
    pub(crate) const EVERYWHERE: Self = Self([]);
}

impl Reach<4> {
    /// All that a view shows within some pixels of a cursor.
    pub(crate) fn around(view: &View, cursor: DVec2, radius_px: f64) -> Self {
        Self::on_screen(view, cursor - radius_px, cursor + radius_px)
    }

    /// All that a view shows, or would within some pixels of its viewport.
    pub(crate) fn in_view(view: &View, margin_px: f64) -> Self {
        let (min, size) = (view.viewport().offset_px(), view.viewport().size_px());
        Self::on_screen(view, min - margin_px, min + size + margin_px)
    }

    /// Between two corners on screen, at any depth.
    fn on_screen(view: &View, min: DVec2, max: DVec2) -> Self {
        let corners = [min, DVec2::new(max.x, min.y), max, DVec2::new(min.x, max.y)];
        // Any depths would give the same planes. These keep their digits beside the eye's coordinates.
        let depth = 1.0 + view.eye().length();
        let inside = view.unproject(min.midpoint(max), depth);
        Self(std::array::from_fn(|i| {
            let [from, to] = [i, (i + 1) % 4].map(|own| view.unproject(corners[own], depth));
            let normal = (to - from).cross(view.unproject(corners[i], 2.0 * depth) - from);
            let inward = normal * normal.dot(inside - from).signum();
            Side { inward, least: inward.dot(from) }
        }))
    }

    /// A thin beam around a ray's line.
    pub(crate) fn along(ray: &Ray) -> Self {
        let (right, up) = ray.direction().any_orthonormal_pair();
        let margin = RAY_MARGIN * (1.0 + ray.origin().length());
        let side = |inward: DVec3| Side { inward, least: inward.dot(ray.origin()) - margin };
        Self([right, -right, up, -up].map(side))
    }
}

impl<const N: usize> Reach<N> {
    /// It errs towards yes, also for a box that is not finite.
    pub(crate) fn may_touch(&self, bounds: &Aabb) -> bool {
        !self.0.iter().any(|side| {
            let innermost = DVec3::select(side.inward.cmpgt(DVec3::ZERO), bounds.max, bounds.min);
            side.inward.dot(innermost) < side.least
        })
    }
}

#[cfg(test)]
mod tests {
    use snappick::Camera;

    use super::*;

    /// Of boxes with sides of 1, by their centres.
    fn touched<const N: usize>(reach: &Reach<4>, centres: [DVec3; N]) -> [bool; N] {
        centres.map(|centre| reach.may_touch(&Aabb::new(centre - 0.5, centre + 0.5)))
    }

    #[test]
    fn only_what_is_under_an_area_is_touched() {
        for eye in [DVec3::ZERO, DVec3::splat(6e6)] {
            let (target, up) = (eye - DVec3::Z, DVec3::Y);
            for camera in [
                Camera::perspective(eye, target, up, 1.0),
                Camera::orthographic(eye, target, up, 20.0),
            ] {
                let view = View::new(camera, [800.0, 600.0]).unwrap();
                let reach = Reach::around(&view, DVec2::new(605.0, 105.0), 5.0);
                let at = |x: f64, y: f64| view.unproject([x, y], 20.0);
                let around =
                    [at(560.0, 105.0), at(650.0, 105.0), at(605.0, 60.0), at(605.0, 150.0)];
                assert_eq!(touched(&reach, [at(605.0, 105.0), at(620.0, 120.0)]), [true; 2]);
                assert_eq!(touched(&reach, around), [false; 4]);
            }
        }
    }

    #[test]
    fn a_ray_touches_what_it_passes_through() {
        let reach = Reach::along(&Ray::new([0.0; 3], [1.0, 0.0, 0.0]).unwrap());
        let centres = [[9.0, 0.5, -0.5], [9.0, 0.6, 0.0], [9.0, 0.0, -0.6], [f64::NAN; 3]];
        assert_eq!(touched(&reach, centres.map(DVec3::from)), [true, false, false, true]);
    }
}
