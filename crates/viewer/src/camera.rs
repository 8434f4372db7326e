//! A turntable camera, in f64.

use std::f64::consts::{FRAC_PI_2, PI};

use snappick::glam::{DAffine3, DMat3, DMat4, DVec2, DVec3, DVec4};
use snappick::{Aabb, Camera};

use crate::document::Site;

pub(crate) const FOV_Y_RADIANS: f64 = 40.0 * PI / 180.0;
/// The near plane, as a share of the distance to the target. Reversed f32 depth allows any.
const NEAR_SHARE: f64 = 1e-3;
/// How much of the viewport a fitted scene takes.
const FILL: f64 = 0.88;
/// The least and greatest distance to the target, in scene diagonals.
const ZOOM_RANGE: [f64; 2] = [1e-7, 1e3];

/// A standard direction to look from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    Corner,
    Plan,
    Front,
    Right,
    Back,
    Left,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Turntable {
    pub(crate) site: Site,
    pub(crate) target: DVec3,
    distance: f64,
    yaw: f64,
    /// Above the horizon.
    pitch: f64,
    pub(crate) is_orthographic: bool,
}

impl Turntable {
    pub(crate) fn new(site: Site) -> Self {
        let (target, distance) = (site.center(), site.diagonal());
        let mut camera =
            Self { site, target, distance, yaw: 0.0, pitch: 0.0, is_orthographic: false };
        camera.look_from(Side::Corner);
        camera
    }

    /// Plans and elevations are orthographic.
    pub(crate) fn look_from(&mut self, side: Side) {
        (self.yaw, self.pitch) = match side {
            Side::Corner => (0.6, 0.42),
            Side::Plan => (0.0, FRAC_PI_2),
            Side::Front => (0.0, 0.0),
            Side::Right => (FRAC_PI_2, 0.0),
            Side::Back => (PI, 0.0),
            Side::Left => (-FRAC_PI_2, 0.0),
        };
        self.is_orthographic = side != Side::Corner;
    }

    pub(crate) fn is_plan(&self) -> bool {
        self.is_orthographic && self.pitch == FRAC_PI_2
    }

    pub(crate) fn look_at(&mut self, eye: DVec3, target: DVec3) {
        let back = self.site.axes.transpose() * (eye - target);
        (self.target, self.distance) = (target, back.length());
        (self.yaw, self.pitch) = (back.x.atan2(back.z), back.y.atan2(back.x.hypot(back.z)));
    }

    /// The columns are the screen's right, its up, and the way back to the eye.
    pub(crate) fn axes(&self) -> DMat3 {
        self.site.axes * DMat3::from_rotation_y(self.yaw) * DMat3::from_rotation_x(-self.pitch)
    }

    pub(crate) fn eye(&self) -> DVec3 {
        self.target + self.axes().z_axis * self.distance
    }

    /// What is seen from top to bottom at the target, in either projection.
    pub(crate) fn height(&self) -> f64 {
        2.0 * self.distance * (FOV_Y_RADIANS / 2.0).tan()
    }

    /// Turns about `pivot`, which keeps its place on screen.
    pub(crate) fn orbit(&mut self, pivot: DVec3, radians: DVec2) {
        let in_view = self.axes().transpose() * (self.target - pivot);
        self.yaw -= radians.x;
        self.pitch = (self.pitch + radians.y).clamp(-FRAC_PI_2, FRAC_PI_2);
        self.target = pivot + self.axes() * in_view;
    }

    /// Scales the view about `point`, which keeps its place on screen. Below 1 is nearer.
    pub(crate) fn zoom(&mut self, point: DVec3, factor: f64) {
        let (eye, back) = (self.eye(), self.axes().z_axis);
        let depth = (eye - point).dot(back);
        // The target goes to the point's depth, which moves nothing on screen.
        if self.is_orthographic {
            self.target = eye - back * depth;
        } else if depth > 0.0 {
            (self.target, self.distance) = (eye - back * depth, depth);
        }
        let [nearest, farthest] =
            ZOOM_RANGE.map(|share| share * self.site.diagonal() / self.distance);
        let factor = factor.clamp(nearest.min(1.0), farthest.max(1.0));
        self.target = point + (self.target - point) * factor;
        self.distance *= factor;
    }

    /// Shows all of the points, without turning.
    pub(crate) fn fit(&mut self, points: &[DVec3], aspect: f64) {
        let axes = self.axes();
        let in_view = || points.iter().map(|point| axes.transpose() * *point);
        let bounds = Aabb::around(in_view());
        if bounds.is_empty() {
            return;
        }
        let slopes = DVec2::new(aspect, 1.0) * FILL * (FOV_Y_RADIANS / 2.0).tan();
        let spread = if self.is_orthographic { DVec2::ZERO } else { slopes };
        // Each side of the frustum is pushed against the points.
        let (mut low, mut high) = (DVec2::INFINITY, DVec2::NEG_INFINITY);
        for point in in_view() {
            let margin = spread * (point.z - bounds.center().z);
            (low, high) = (low.min(point.truncate() - margin), high.max(point.truncate() + margin));
        }
        let distance = ((high - low) / 2.0 / slopes).max_element();
        self.distance = if distance > 0.0 { distance } else { self.site.diagonal() };
        self.target = axes * low.midpoint(high).extend(bounds.center().z);
    }

    /// An orthographic view holds the whole scene, behind the eye too.
    fn depth_range(&self) -> [f64; 2] {
        let middle = (self.eye() - self.site.center()).dot(self.axes().z_axis);
        if self.is_orthographic {
            [middle - self.site.diagonal(), middle + self.site.diagonal()]
        } else {
            [NEAR_SHARE * self.distance, f64::INFINITY]
        }
    }

    /// For picking. It sees what the two matrices draw.
    pub(crate) fn camera(&self) -> Camera {
        let (up, [near, far]) = (self.axes().y_axis, self.depth_range());
        let camera = if self.is_orthographic {
            Camera::orthographic(self.eye(), self.target, up, self.height())
        } else {
            Camera::perspective(self.eye(), self.target, up, FOV_Y_RADIANS)
        };
        camera.with_depth_range(near, far)
    }

    pub(crate) fn world_from_view(&self) -> DAffine3 {
        DAffine3::from_mat3_translation(self.axes(), self.eye())
    }

    /// With reversed depth.
    pub(crate) fn clip_from_view(&self, aspect: f64) -> DMat4 {
        let [near, far] = self.depth_range();
        let (scale, z, w) = if self.is_orthographic {
            (2.0 / self.height(), DVec4::Z / (far - near), DVec4::Z * far / (far - near) + DVec4::W)
        } else {
            (2.0 * self.distance / self.height(), DVec4::NEG_W, DVec4::Z * near)
        };
        DMat4::from_cols(DVec4::X * scale / aspect, DVec4::Y * scale, z, w)
    }
}

#[cfg(test)]
mod tests {
    use snappick::View;

    use super::*;

    const SIZE_PX: DVec2 = DVec2::new(800.0, 500.0);

    /// Both projections, fitted to a box on the globe, and the box's corners.
    fn cameras() -> [(Turntable, [DVec3; 8]); 2] {
        let place = DVec3::new(1_215_000.0, -4_736_000.0, 4_081_000.0);
        let corners = Aabb::new(place, place + DVec3::new(30.0, 10.0, 20.0)).corners();
        [false, true].map(|is_orthographic| {
            let mut camera = Turntable {
                is_orthographic,
                ..Turntable::new(Site::new(place.normalize(), &corners))
            };
            camera.fit(&corners, SIZE_PX.x / SIZE_PX.y);
            (camera, corners)
        })
    }

    fn on_screen(camera: &Turntable, point: DVec3) -> DVec2 {
        View::new(camera.camera(), SIZE_PX.to_array()).unwrap().project(point).unwrap()
    }

    #[test]
    fn what_is_drawn_is_where_it_is_picked_and_a_fit_fills_the_view() {
        for (camera, corners) in cameras() {
            let clip_from_world =
                camera.clip_from_view(SIZE_PX.x / SIZE_PX.y) * camera.world_from_view().inverse();
            let mut reach = 0.0_f64;
            for corner in corners {
                let ndc = clip_from_world.project_point3(corner);
                let drawn = (DVec2::new(ndc.x, -ndc.y) + 1.0) / 2.0 * SIZE_PX;
                assert!(drawn.distance(on_screen(&camera, corner)) < 1e-4);
                assert!(ndc.z > 0.0 && ndc.z < 1.0);
                reach = reach.max(ndc.truncate().abs().max_element());
            }
            assert!((reach - FILL).abs() < 1e-6, "{reach}");
        }
    }

    #[test]
    fn the_pivot_keeps_its_place_on_screen() {
        for (mut camera, [pivot, other, ..]) in cameras() {
            let before = [pivot, other].map(|point| on_screen(&camera, point));
            camera.orbit(pivot, DVec2::new(0.7, -0.3));
            camera.zoom(pivot, 0.8);
            assert!(on_screen(&camera, pivot).distance(before[0]) < 1e-4);
            assert!(on_screen(&camera, other).distance(before[1]) > 10.0);
        }
    }
}
