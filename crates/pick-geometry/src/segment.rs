//! Segments, given by their two ends. A *share* is a place on one, from 0 at the first end to 1.

use glam::{DVec2, DVec3};
use pick_core::WindowPoint;
pub use pick_core::kept_span;

use crate::tolerance::MIN_CROSSING_SINE;

/// A point of a space in which straight lines are interpolated linearly.
pub trait Point: Copy {
    /// `self + (other − self) · share`.
    #[must_use]
    fn towards(self, other: Self, share: f64) -> Self;
}

impl Point for DVec2 {
    #[inline]
    fn towards(self, other: Self, share: f64) -> Self {
        self + (other - self) * share
    }
}

impl Point for DVec3 {
    #[inline]
    fn towards(self, other: Self, share: f64) -> Self {
        self + (other - self) * share
    }
}

impl Point for WindowPoint {
    #[inline]
    fn towards(self, other: Self, share: f64) -> Self {
        let depth = self.depth + (other.depth - self.depth) * share;
        Self { xy: self.xy.towards(other.xy, share), depth }
    }
}

/// Where a linear function is 0 on a segment, from its values at the two ends. It is always found from
/// the kept end, so two neighbours get the same bits and stay welded.
#[inline]
pub fn crossing<P: Point>(ends: [P; 2], values: [f64; 2]) -> P {
    debug_assert!((values[0] < 0.0) != (values[1] < 0.0), "the segment does not cross");
    let (kept, cut) = if values[0] >= 0.0 { (0, 1) } else { (1, 0) };
    ends[kept].towards(ends[cut], values[kept] / (values[kept] - values[cut]))
}

/// The point at a share. At 0 and 1 it is exactly an end, so stored vertices stay exact.
#[inline]
pub fn point_at<P: Point>([a, b]: [P; 2], share: f64) -> P {
    if share == 1.0 { b } else { a.towards(b, share) }
}

/// The part between two shares.
#[inline]
pub fn part<P: Point>(ends: [P; 2], span: [f64; 2]) -> [P; 2] {
    span.map(|share| point_at(ends, share))
}

/// The share of the perpendicular's foot on the segment's whole line. 0 if it has no length.
#[inline]
pub fn foot([a, b]: [DVec3; 2], point: DVec3) -> f64 {
    (point - a).dot(b - a) / a.distance_squared(b).max(f64::MIN_POSITIVE)
}

/// The share of the segment's point nearest to `point`.
#[inline]
pub fn nearest(ends: [DVec3; 2], point: DVec3) -> f64 {
    foot(ends, point).clamp(0.0, 1.0)
}

/// [`nearest`] in a plane.
#[inline]
pub fn nearest_2d(ends: [DVec2; 2], point: DVec2) -> f64 {
    nearest(ends.map(|end| end.extend(0.0)), point.extend(0.0))
}

/// How far `point` is from the segment.
#[inline]
pub fn distance(ends: [DVec3; 2], point: DVec3) -> f64 {
    point.distance(point_at(ends, nearest(ends, point)))
}

/// The point of each segment that is nearest to the other's line. `None` if they run together.
pub fn closest_points(first: [DVec3; 2], second: [DVec3; 2]) -> Option<[DVec3; 2]> {
    let (u, v) = (first[1] - first[0], second[1] - second[0]);
    let normal = u.cross(v);
    let least = MIN_CROSSING_SINE.powi(2) * u.length_squared() * v.length_squared();
    if normal.length_squared() <= least {
        return None;
    }
    // Cramer's rule for first[0] + s · u + r · normal = second[0] + t · v.
    let gap = second[0] - first[0];
    let [s, t] = [v, u].map(|other| gap.cross(other).dot(normal) / normal.length_squared());
    Some([point_at(first, s.clamp(0.0, 1.0)), point_at(second, t.clamp(0.0, 1.0))])
}

/// The points of two segments that are nearest each other, by Lumelsky's "On fast computation of
/// distance between line segments" (1985): clamp on one, project onto the other, and back.
#[inline]
pub fn nearest_points(first: [DVec3; 2], second: [DVec3; 2]) -> [DVec3; 2] {
    let (u, v) = (first[1] - first[0], second[1] - second[0]);
    let normal = u.cross(v);
    let free = (second[0] - first[0]).cross(v).dot(normal)
        / normal.length_squared().max(f64::MIN_POSITIVE);
    let on_second = point_at(second, nearest(second, point_at(first, free.clamp(0.0, 1.0))));
    [point_at(first, nearest(first, on_second)), on_second]
}
