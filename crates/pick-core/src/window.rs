//! The projection, narrowed to a few pixels.
//!
//! *Window space* is an affine frame of the world. A point is (x, y, depth), and (x, y) / w is its
//! offset in pixels from the window's centre, y down; w is the depth in perspective and 1 otherwise.
//! Straight lines and planes stay straight and flat in it, so clipping there is exact.

use glam::{DAffine3, DMat4, DVec2, DVec3};

use crate::{Plane, Ray, View};

/// The width of a pick's window. Narrower than a pixel, so that a rasteriser with few sub-pixel
/// bits still samples at the cursor.
#[doc(hidden)]
pub const PICK_SIZE_PX: f64 = 1.0 / 16.0;

/// A rectangle of a [`View`], with the projection narrowed to it.
#[derive(Clone, Copy, Debug)]
pub struct Window<'a> {
    view: &'a View,
    centre_px: DVec2,
    half_size_px: DVec2,
    window_from_eye: DAffine3,
}

impl<'a> Window<'a> {
    /// The window of `size_px` around `centre_px`. It may reach outside the viewport.
    pub fn new(view: &'a View, centre_px: DVec2, size_px: DVec2) -> Self {
        let shift = (view.centre_px - centre_px).extend(0.0);
        let mut window_from_screen = DAffine3::IDENTITY;
        if view.is_perspective() {
            window_from_screen.matrix3.z_axis += shift;
        } else {
            window_from_screen.translation = shift;
        }
        let window_from_eye = window_from_screen * view.screen_from_eye;
        Self { view, centre_px, half_size_px: size_px / 2.0, window_from_eye }
    }

    /// The same window, wider by `margin_px` on every side.
    #[must_use]
    pub fn grown(self, margin_px: f64) -> Self {
        Self { half_size_px: self.half_size_px + margin_px, ..self }
    }

    /// The view that this is a part of.
    pub const fn view(&self) -> &'a View {
        self.view
    }

    /// The cursor at its centre.
    pub const fn center_px(&self) -> DVec2 {
        self.centre_px
    }

    /// Half its width and height.
    pub const fn half_size_px(&self) -> DVec2 {
        self.half_size_px
    }

    /// The pick matrix M. For the host's projection P, M · P draws this window over a whole target.
    pub fn pick_matrix(&self) -> DMat4 {
        let half_viewport = self.view.viewport().size_px() / 2.0;
        let shift = (self.view.centre_px - self.centre_px) / self.half_size_px;
        DMat4::from_translation(DVec3::new(shift.x, -shift.y, 0.0))
            * DMat4::from_scale((half_viewport / self.half_size_px).extend(1.0))
    }

    /// Composes a placement with the window, relative to the eye, so that distance from the origin
    /// costs no precision.
    #[doc(hidden)]
    #[inline]
    pub fn window_from(&self, world_from_local: &DAffine3) -> DAffine3 {
        let translation = world_from_local.translation - self.view.eye;
        self.window_from_eye * DAffine3 { translation, ..*world_from_local }
    }

    /// Takes a world point into window space.
    #[doc(hidden)]
    #[inline]
    pub fn in_window(&self, point: DVec3) -> DVec3 {
        self.window_from_eye.transform_point3(point - self.view.eye)
    }

    /// The divisor that takes a point of window space to pixels.
    #[doc(hidden)]
    #[inline]
    pub const fn w(&self, point: DVec3) -> f64 {
        self.view.w(point.z)
    }

    /// How far from the centre a point of window space appears.
    #[doc(hidden)]
    #[inline]
    pub fn offset_px(&self, point: DVec3) -> DVec2 {
        point.truncate() / self.w(point)
    }

    /// The ray at an offset from the centre, cut by all of the view's planes.
    #[inline]
    pub fn ray(&self, offset_px: DVec2) -> Ray {
        self.view.ray_anywhere(self.centre_px + offset_px)
    }

    /// The centre line: its point at depth 0, and its step per unit of depth.
    #[doc(hidden)]
    pub fn axis(&self) -> (DVec3, DVec3) {
        self.view.line_under(self.centre_px)
    }

    /// From the centre line to the right and bottom sides, where w is 1.
    #[doc(hidden)]
    pub fn half_axes(&self) -> [DVec3; 2] {
        let world_per_px = &self.view.eye_from_screen.matrix3;
        [world_per_px.x_axis * self.half_size_px.x, world_per_px.y_axis * self.half_size_px.y]
    }

    /// The least and greatest depth that the view's planes leave anywhere in the window.
    #[doc(hidden)]
    pub fn depth_range(&self) -> [f64; 2] {
        const ALL: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];
        let corners = [(-1.0, -1.0), (1.0, -1.0), (-1.0, 1.0), (1.0, 1.0)].map(|sign| {
            self.view.line_under(self.centre_px + self.half_size_px * DVec2::from(sign))
        });
        let start = if self.view.is_perspective() { [0.0, f64::INFINITY] } else { ALL };
        self.view.planes().iter().fold(start, |[near, far], plane| {
            let ranges = corners.map(|(origin, step)| plane.clip_range(origin, step, ALL));
            let least = ranges.iter().map(|range| range[0]).fold(f64::INFINITY, f64::min);
            let greatest = ranges.iter().map(|range| range[1]).fold(f64::NEG_INFINITY, f64::max);
            [near.max(least), far.min(greatest)]
        })
    }

    /// The four sides as world planes that keep the inside.
    #[doc(hidden)]
    pub fn side_planes(&self) -> impl Iterator<Item = Plane> + '_ {
        [(0, 1.0), (0, -1.0), (1, 1.0), (1, -1.0)].into_iter().filter_map(|(axis, sign)| {
            let (half, m) = (self.half_size_px[axis], &self.window_from_eye);
            let (mut normal, mut offset) = (sign * m.matrix3.row(axis), sign * m.translation[axis]);
            if self.view.is_perspective() {
                normal += half * self.view.forward();
            } else {
                offset += half;
            }
            Plane::new(normal, offset - normal.dot(self.view.eye)).ok()
        })
    }

    /// The part of a segment of window space that shows in the window, from 0 to 1 along it.
    #[doc(hidden)]
    #[inline]
    pub fn clip_segment(&self, ends: [DVec3; 2]) -> Option<[f64; 2]> {
        let inside = |p: DVec3| {
            let limit = self.half_size_px * self.w(p);
            [limit.x - p.x, limit.x + p.x, limit.y - p.y, limit.y + p.y]
        };
        crate::plane::kept_span(inside(ends[0]).into_iter().zip(inside(ends[1])))
    }

    /// Where along the segment from `a` to `b` of window space it appears nearest to `offset_px`,
    /// from 0 to 1 and perspective-correct. Seen end on, that is the end nearer the eye.
    #[doc(hidden)]
    pub fn nearest_on_segment(&self, [a, b]: [DVec3; 2], offset_px: DVec2) -> f64 {
        /// Shorter than this on screen, a segment has no direction but rounding's.
        const END_ON_PX: f64 = 1e-6;
        let start = self.offset_px(a);
        let along = self.offset_px(b) - start;
        if along.length_squared() < END_ON_PX * END_ON_PX {
            return if a.z <= b.z { 0.0 } else { 1.0 };
        }
        let on_screen = ((offset_px - start).dot(along) / along.length_squared()).clamp(0.0, 1.0);
        let weight = on_screen * self.w(a);
        weight / (weight + (1.0 - on_screen) * self.w(b))
    }
}
