//! Screen space: pixels from the cursor, and a *level* that grows with depth.
//!
//! The level is −1 / depth in perspective and the depth otherwise, as in a z-buffer. That keeps lines
//! straight and planes flat, so every question of what hides what is one of linear functions.

use glam::{DVec2, DVec3, UVec2};
use pick_core::{Ray, View, Window, WindowPoint};
use pick_geometry::projected;
use pick_geometry::segment::{self, Point};
use pick_geometry::tolerance::flush_gap;

/// A point of screen space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct ScreenPoint {
    /// From the cursor.
    pub(crate) offset_px: DVec2,
    pub(crate) level: f64,
}

impl Point for ScreenPoint {
    #[inline]
    fn towards(self, other: Self, share: f64) -> Self {
        let level = self.level + (other.level - self.level) * share;
        Self { offset_px: self.offset_px.towards(other.offset_px, share), level }
    }
}

impl ScreenPoint {
    /// The mean of some corners, which lies inside them.
    pub(crate) fn mean(corners: &[Self]) -> Self {
        let sum: DVec3 = corners.iter().map(|corner| corner.offset_px.extend(corner.level)).sum();
        let mean = sum / corners.len() as f64;
        Self { offset_px: mean.truncate(), level: mean.z }
    }
}

/// The region around the cursor, and the way into its screen space.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Screen<'a> {
    /// Centred on the cursor.
    pub(crate) window: Window<'a>,
    /// The least and greatest offset that is in both the window and the viewport.
    pub(crate) bounds_px: [DVec2; 2],
}

impl<'a> Screen<'a> {
    pub(crate) fn new(view: &'a View, cursor: DVec2, region_px: [u32; 2], margin_px: f64) -> Self {
        Self::of_window(
            Window::new(view, cursor, UVec2::from(region_px).as_dvec2()).grown(margin_px),
        )
    }

    pub(crate) fn grown(&self, margin_px: f64) -> Self {
        Self::of_window(self.window.grown(margin_px))
    }

    fn of_window(window: Window<'a>) -> Self {
        let (viewport, half) = (window.view().viewport(), window.half_size_px());
        let corner = viewport.offset_px() - window.center_px();
        Self { window, bounds_px: [corner.max(-half), (corner + viewport.size_px()).min(half)] }
    }

    /// All of a view.
    pub(crate) fn of_viewport(view: &'a View) -> Self {
        let (corner, half) = (view.viewport().offset_px(), view.viewport().size_px() / 2.0);
        Self { window: Window::new(view, corner + half, 2.0 * half), bounds_px: [-half, half] }
    }

    pub(crate) const fn view(&self) -> &'a View {
        self.window.view()
    }

    /// The part of the window that is within some pixels of the cursor along each axis.
    pub(crate) fn window_within(&self, reach_px: f64) -> Window<'a> {
        let half_size_px = self.window.half_size_px().min(DVec2::splat(reach_px));
        Window::new(self.view(), self.window.center_px(), 2.0 * half_size_px)
    }

    #[inline]
    pub(crate) fn level_of(&self, depth: f64) -> f64 {
        if self.view().is_perspective() { -1.0 / depth } else { depth }
    }

    #[inline]
    pub(crate) fn depth_of(&self, level: f64) -> f64 {
        // Either function is its own inverse.
        self.level_of(level)
    }

    /// The occlusion tolerance: how far behind a surface a target at this depth is still visible.
    #[inline]
    pub(crate) fn tolerance(&self, depth: f64) -> f64 {
        flush_gap(self.view().world_per_px(depth), 0.0)
    }

    /// What must be added to the tolerance to cover the `rounding` of a mesh's f32 vertices, as in
    /// a model in millimetres.
    pub(crate) fn extra_tolerance(&self, depth: f64, rounding: f64) -> f64 {
        flush_gap(self.view().world_per_px(depth), rounding) - self.tolerance(depth)
    }

    #[inline]
    pub(crate) fn project(&self, point: WindowPoint) -> ScreenPoint {
        ScreenPoint { offset_px: self.window.offset_px(point), level: self.level_of(point.depth) }
    }

    /// Projects a target, *lifted* towards the eye by the tolerance. Whatever is before the lifted
    /// point hides the target, so occlusion tests need no tolerance of their own.
    #[inline]
    pub(crate) fn lift(&self, point: WindowPoint) -> ScreenPoint {
        let level = self.level_of(point.depth - self.tolerance(point.depth));
        ScreenPoint { offset_px: self.window.offset_px(point), level }
    }

    /// The ray from the eye that ends at a point.
    pub(crate) fn ray_to(&self, point: ScreenPoint) -> Ray {
        let ray = self.window.ray(point.offset_px);
        ray.up_to(self.depth_of(point.level) / ray.direction().dot(self.view().forward()))
    }

    /// Whether a point of the world appears in the region.
    #[inline]
    pub(crate) fn contains(&self, point: DVec3) -> bool {
        let (point, [min, max]) = (self.window.in_window(point), self.bounds_px);
        let offset_px = self.window.offset_px(point);
        self.window.is_ahead(point) && offset_px.cmpge(min).all() && offset_px.cmple(max).all()
    }

    /// The point of a segment that appears nearest the cursor. Both ends must be ahead of the eye.
    pub(crate) fn nearest_on(&self, ends: [DVec3; 2]) -> DVec3 {
        let in_window = ends.map(|end| self.window.in_window(end));
        segment::point_at(ends, projected::nearest(&self.window, in_window, DVec2::ZERO))
    }

    /// The span of a segment that appears in the region.
    #[inline]
    pub(crate) fn clip(&self, ends: [WindowPoint; 2]) -> Option<[f64; 2]> {
        projected::clip_to(&self.window, self.bounds_px, ends)
    }
}
