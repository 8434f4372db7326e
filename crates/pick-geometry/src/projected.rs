//! Segments of window space, as they appear on screen.

use glam::DVec2;
use pick_core::{Window, WindowPoint};

use crate::polygon::{self, Polygon};
use crate::segment::{self, kept_span};
use crate::tolerance::END_ON_PX;

/// Perspective-correct interpolation: the share in space of the point that appears `on_screen` of
/// the way between two ends with these w. It is 1 / w that is linear on screen.
#[inline]
pub fn share_in_space(on_screen: f64, [first_w, second_w]: [f64; 2]) -> f64 {
    let weight = on_screen * first_w;
    weight / (weight + (1.0 - on_screen) * second_w)
}

/// The share of the point that appears nearest to an offset from the window's centre. Seen end on,
/// that is the end nearer the eye. Both ends must be ahead of the eye.
pub fn nearest(window: &Window<'_>, ends: [WindowPoint; 2], offset_px: DVec2) -> f64 {
    let ends_px = ends.map(|end| window.offset_px(end));
    if ends_px[0].distance(ends_px[1]) < END_ON_PX {
        return if ends[0].depth <= ends[1].depth { 0.0 } else { 1.0 };
    }
    share_in_space(segment::nearest_2d(ends_px, offset_px), ends.map(|end| window.w(end)))
}

/// The span that shows in a rectangle of offsets from the window's centre.
#[inline]
pub fn clip_to(
    window: &Window<'_>,
    [min_px, max_px]: [DVec2; 2],
    ends: [WindowPoint; 2],
) -> Option<[f64; 2]> {
    // The sides are scaled by w and the points not divided by it, so an end may be behind the eye.
    let [from, to] = ends.map(|end| {
        let (above, below) = (end.xy - min_px * window.w(end), max_px * window.w(end) - end.xy);
        [above.x, below.x, above.y, below.y]
    });
    kept_span((0..4).map(|side| [from[side], to[side]]))
}

/// The span that shows in the window.
#[inline]
pub fn clip(window: &Window<'_>, ends: [WindowPoint; 2]) -> Option<[f64; 2]> {
    clip_to(window, [-window.half_size_px(), window.half_size_px()], ends)
}

/// The part of a convex polygon that shows in the window.
pub fn clip_polygon(window: &Window<'_>, corners: &[WindowPoint]) -> Polygon<WindowPoint> {
    let mut kept = Polygon::from_slice(corners);
    for (axis, sign) in [(0, 1.0), (0, -1.0), (1, 1.0), (1, -1.0)] {
        let half_px = window.half_size_px()[axis];
        let inside = |corner: WindowPoint| half_px * window.w(corner) + sign * corner.xy[axis];
        if kept.iter().any(|&corner| inside(corner) < 0.0) {
            kept = polygon::clip_by(&kept, inside);
        }
    }
    kept
}
