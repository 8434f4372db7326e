//! A drawn triangle, as the part of screen space that it hides.

use glam::{DVec2, DVec3};
use pick_core::kept_span;
use pick_scene::cull::{Placed, Planes, Polygon, clip_polygon};
use smallvec::SmallVec;

use crate::screen::Screen;

/// A triangle that shows less area than this is seen edge on, and has no usable plane.
const MIN_AREA_PX2: f64 = 1e-9;
/// Rounding counts for more along a grazing ray, up to the inverse of this cosine.
const MIN_FACING: f64 = 0.1;

#[derive(Clone, Debug)]
pub(crate) struct Occluder {
    /// `side · (x, y, 1)` is the distance inside, in pixels. Sides clear of the region are left out.
    pub(crate) sides: SmallVec<[DVec3; 4]>,
    /// `plane · (x, y, 1)` is its level.
    plane: DVec3,
    /// How much deeper than the triangle that plane lies for its rounding: in depth, and in level.
    pub(crate) slack: f64,
    slack_level: f64,
}

/// The value of a side or plane at a point of the screen.
#[inline]
pub(crate) fn value(function: DVec3, point: DVec3) -> f64 {
    function.x * point.x + function.y * point.y + function.z
}

impl Occluder {
    pub(crate) fn new(screen: &Screen<'_>, placed: &Placed<'_>, primitive: u32) -> Option<Self> {
        let planes: Planes = placed.planes().copied().collect();
        let mut corners: Polygon = clip_polygon(&placed.world_triangle(primitive), &planes);
        for corner in &mut corners {
            let in_window = screen.window.in_window(*corner);
            *corner = screen.project(Some(in_window).filter(|p| screen.window.w(*p) > 0.0)?);
        }
        let first = *corners.first()?;
        let normal: DVec3 =
            corners.windows(2).map(|side| (side[0] - first).cross(side[1] - first)).sum();
        if normal.z.abs() < MIN_AREA_PX2 || !normal.is_finite() {
            return None;
        }
        let slope = -normal.truncate() / normal.z;
        let level = first.z - slope.dot(first.truncate());
        let depth = screen.level(level);
        let facing = placed.front_normal(primitive).dot(screen.window.axis().1.normalize()).abs();
        let rounding = placed.rounding_across(primitive) / facing.max(MIN_FACING);
        let is_ahead = depth > 0.0 || !screen.view().is_perspective();
        let slack = if is_ahead { screen.slack(depth, rounding) } else { 0.0 };
        let slack_level = if slack > 0.0 { screen.level(depth + slack) - level } else { 0.0 };
        let plane = slope.extend(level + slack_level);

        let half = screen.window.half_size_px();
        let sides = (0..corners.len()).filter_map(|i| {
            let (a, b) = (corners[i].truncate(), corners[(i + 1) % corners.len()].truncate());
            let inward = (b - a).try_normalize()?.perp() * normal.z.signum();
            let side = inward.extend(-inward.dot(a));
            (side.z <= inward.abs().dot(half)).then_some(side)
        });
        Some(Self { sides: sides.collect(), plane, slack, slack_level })
    }

    #[inline]
    pub(crate) fn level_at(&self, offset_px: DVec2) -> f64 {
        value(self.plane, offset_px.extend(0.0))
    }

    #[inline]
    pub(crate) fn is_before(&self, point: DVec3) -> bool {
        value(self.plane, point) < point.z
    }

    /// Whether it surely hides a point. On its very rim it leaves that to a ray.
    #[inline]
    pub(crate) fn hides(&self, point: DVec3) -> bool {
        self.is_before(point) && self.sides.iter().all(|side| value(*side, point) > 1e-7)
    }

    /// The part of a segment that it hides, from 0 to 1 along that on screen.
    pub(crate) fn shadow(&self, [a, b]: [DVec3; 2]) -> Option<[f64; 2]> {
        // A hair's breadth of rim, so that a segment that runs along a side is hidden as its ray is.
        let sides = self.sides.iter().map(|side| (value(*side, a) + 1e-9, value(*side, b) + 1e-9));
        kept_span(sides.chain([(a.z - value(self.plane, a), b.z - value(self.plane, b))]))
    }

    /// Where a segment passes through its plane, from 0 to 1 along that on screen.
    pub(crate) fn piercing(&self, [a, b]: [DVec3; 2]) -> f64 {
        let (from, to) = (a.z - value(self.plane, a), b.z - value(self.plane, b));
        from / (from - to)
    }

    /// Likewise for the triangle itself, without the slack.
    pub(crate) fn exact_piercing(&self, ends: [DVec3; 2]) -> f64 {
        self.piercing(ends.map(|end| end + DVec3::Z * self.slack_level))
    }
}
