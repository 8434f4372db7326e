//! Screen space: pixels from the cursor, and a *level* that grows with depth.
//!
//! The level is −1 / depth in perspective and the depth otherwise. That keeps lines straight and
//! planes flat, so every question of what hides what is one of linear functions.

use glam::{DVec2, DVec3, UVec2};
use pick_core::{View, Window, kept_span};

/// How far behind a surface a target may lie and still be visible: a tenth of a millimetre in
/// metres, which the rounded coordinates of flush parts need.
const TOLERANCE: f64 = 1e-4;
/// In other units, or very near or far, the tolerance stays within these shares of a pixel.
const TOLERANCE_PX: [f64; 2] = [4e-4, 0.2];

#[derive(Clone, Copy, Debug)]
pub(crate) struct Screen<'a> {
    /// Centred on the cursor.
    pub(crate) window: Window<'a>,
    /// The part of the window that is inside the viewport.
    pub(crate) min: DVec2,
    pub(crate) max: DVec2,
}

impl<'a> Screen<'a> {
    pub(crate) fn new(view: &'a View, cursor: DVec2, region_px: [u32; 2], margin_px: f64) -> Self {
        let window = Window::new(view, cursor, UVec2::from(region_px).as_dvec2()).grown(margin_px);
        let corner = view.viewport().offset_px() - cursor;
        let half = window.half_size_px();
        Self { window, min: corner.max(-half), max: (corner + view.viewport().size_px()).min(half) }
    }

    pub(crate) const fn view(&self) -> &'a View {
        self.window.view()
    }

    /// From depth to level, and back.
    #[inline]
    pub(crate) fn level(&self, depth: f64) -> f64 {
        if self.view().is_perspective() { -1.0 / depth } else { depth }
    }

    #[inline]
    pub(crate) fn tolerance(&self, depth: f64) -> f64 {
        let px = self.view().world_per_px(depth);
        TOLERANCE.min(TOLERANCE_PX[1] * px).max(TOLERANCE_PX[0] * px)
    }

    /// What the tolerance lacks to cover the `rounding` of a mesh's vertices, as in millimetres.
    pub(crate) fn slack(&self, depth: f64, rounding: f64) -> f64 {
        let most = TOLERANCE_PX[1] * self.view().world_per_px(depth);
        (rounding.min(most) - self.tolerance(depth)).max(0.0)
    }

    /// From window space.
    #[inline]
    pub(crate) fn project(&self, point: DVec3) -> DVec3 {
        self.window.offset_px(point).extend(self.level(point.z))
    }

    /// From window space, moved towards the eye by the tolerance: what lies before that hides.
    #[inline]
    pub(crate) fn lift(&self, point: DVec3) -> DVec3 {
        self.window.offset_px(point).extend(self.level(point.z - self.tolerance(point.z)))
    }

    #[inline]
    pub(crate) fn contains(&self, offset_px: DVec2) -> bool {
        offset_px.cmpge(self.min).all() && offset_px.cmple(self.max).all()
    }

    /// The part of a segment of window space that shows in the region.
    #[inline]
    pub(crate) fn clip(&self, ends: [DVec3; 2]) -> Option<[f64; 2]> {
        let inside = |p: DVec3| {
            let (min, max) = (self.min * self.window.w(p), self.max * self.window.w(p));
            [p.x - min.x, max.x - p.x, p.y - min.y, max.y - p.y]
        };
        kept_span(inside(ends[0]).into_iter().zip(inside(ends[1])))
    }
}
