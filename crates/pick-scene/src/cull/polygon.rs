//! Convex polygons, as clip planes leave them of triangles.

use glam::DVec3;
use pick_core::Plane;
use smallvec::SmallVec;

/// The corners of a convex polygon, in order.
pub type Polygon = SmallVec<[DVec3; 8]>;

/// Where the side from `a` to `b` crosses 0. The same to the bit from either end, so that
/// neighbours stay welded.
pub(crate) fn crossing((a, at_a): (DVec3, f64), (b, at_b): (DVec3, f64)) -> DVec3 {
    let (kept, cut, at_kept, at_cut) =
        if at_a >= 0.0 { (a, b, at_a, at_b) } else { (b, a, at_b, at_a) };
    kept + (cut - kept) * (at_kept / (at_kept - at_cut))
}

/// The part of a convex polygon where an affine function is not negative.
#[inline]
pub fn clip_polygon_by(corners: &[DVec3], value: impl Fn(DVec3) -> f64) -> Polygon {
    let mut kept = Polygon::new();
    let Some(&last) = corners.last() else { return kept };
    let mut previous = (last, value(last));
    for &corner in corners {
        let current = (corner, value(corner));
        if (previous.1 > 0.0 && current.1 < 0.0) || (previous.1 < 0.0 && current.1 > 0.0) {
            kept.push(crossing(previous, current));
        }
        if current.1 >= 0.0 {
            kept.push(corner);
        }
        previous = current;
    }
    kept
}

/// The part of a convex polygon that every plane keeps. With under three corners nothing is left.
pub fn clip_polygon(corners: &[DVec3], planes: &[Plane]) -> Polygon {
    planes.iter().fold(Polygon::from_slice(corners), |polygon, plane| {
        clip_polygon_by(&polygon, |corner| plane.distance(corner))
    })
}

/// Twice the area, along the normal of the counter-clockwise side.
pub(crate) fn area_normal(corners: &[DVec3]) -> DVec3 {
    corners.windows(2).map(|side| (side[0] - corners[0]).cross(side[1] - corners[0])).sum()
}

/// The distance of `point` from the segment between `a` and `b`.
pub(crate) fn segment_distance(point: DVec3, a: DVec3, b: DVec3) -> f64 {
    let s = (point - a).dot(b - a) / a.distance_squared(b).max(f64::MIN_POSITIVE);
    point.distance(a + (b - a) * s.clamp(0.0, 1.0))
}
