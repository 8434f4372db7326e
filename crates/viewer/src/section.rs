//! The section plane.

use snappick::glam::DVec3;
use snappick::{Aabb, Plane};

use crate::site::Site;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Facing {
    #[default]
    Level,
    Front,
    Side,
    /// Parallel to the face that is clicked next.
    Face,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Section {
    /// In the plane. The handle is here.
    pub(crate) point: DVec3,
    /// Of unit length, towards what is cut away.
    pub(crate) outward: DVec3,
}

impl Section {
    /// Through the middle of the scene, open towards the eye.
    pub(crate) fn new(site: &Site, facing: Facing, towards_eye: DVec3) -> Self {
        let axis = match facing {
            Facing::Level | Facing::Face => site.axes.y_axis,
            Facing::Front => site.axes.z_axis,
            Facing::Side => site.axes.x_axis,
        };
        let is_behind = facing != Facing::Level && axis.dot(towards_eye) < -1e-6;
        Self {
            point: site.axes * site.core_bounds.center(),
            outward: if is_behind { -axis } else { axis },
        }
    }

    pub(crate) fn plane(&self) -> Option<Plane> {
        Plane::through(self.point, -self.outward).ok()
    }

    /// Moves it outward, but not far past the scene.
    pub(crate) fn slide(&mut self, site: &Site, distance: f64) {
        let along = |corner: DVec3| DVec3::X * (site.axes * corner - self.point).dot(self.outward);
        let reach = Aabb::around(site.bounds.corners().map(along));
        let margin = 0.01 * site.diagonal();
        self.point += self.outward * distance.clamp(reach.min.x - margin, reach.max.x + margin);
    }

    /// The corners of a rectangle in the plane that spans the scene's core.
    pub(crate) fn frame(&self, site: &Site) -> [DVec3; 4] {
        let level = site.axes.y_axis.cross(self.outward);
        let u = if level.length() > 1e-6 { level.normalize() } else { site.axes.x_axis };
        let v = self.outward.cross(u);
        let in_plane = |corner: DVec3| {
            let offset = site.axes * corner - self.point;
            DVec3::new(offset.dot(u), offset.dot(v), 0.0)
        };
        let Aabb { min, max, .. } = Aabb::around(site.core_bounds.corners().map(in_plane));
        [[min.x, min.y], [max.x, min.y], [max.x, max.y], [min.x, max.y]]
            .map(|[a, b]| self.point + u * a + v * b)
    }
}
