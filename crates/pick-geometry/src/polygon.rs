//! Convex polygons, as clip planes leave them of triangles.
//!
//! Clipping is by Sutherland and Hodgman, "Reentrant Polygon Clipping" (1974): one plane at a time.

use glam::{DVec2, DVec3};
use pick_core::Plane;
use smallvec::SmallVec;

use crate::segment::Point;

/// The corners of a convex polygon, in order.
pub type Polygon<P = DVec3> = SmallVec<[P; 8]>;

/// Where a linear function is 0 on a side, from its values at the two ends. It is always found from
/// the kept end, so two neighbours get the same bits and stay welded.
#[inline]
pub fn crossing<P: Point>(ends: [P; 2], values: [f64; 2]) -> P {
    debug_assert!((values[0] < 0.0) != (values[1] < 0.0), "the side does not cross");
    let (kept, cut) = if values[0] >= 0.0 { (0, 1) } else { (1, 0) };
    ends[kept].towards(ends[cut], values[kept] / (values[kept] - values[cut]))
}

/// The part where a linear function is not negative.
#[inline]
pub fn clip_by<P: Point>(corners: &[P], value: impl Fn(P) -> f64) -> Polygon<P> {
    let mut kept = Polygon::new();
    let Some(&last) = corners.last() else { return kept };
    let (mut previous, mut before) = (last, value(last));
    for &corner in corners {
        let here = value(corner);
        if (before > 0.0 && here < 0.0) || (before < 0.0 && here > 0.0) {
            kept.push(crossing([previous, corner], [before, here]));
        }
        if here >= 0.0 {
            kept.push(corner);
        }
        (previous, before) = (corner, here);
    }
    kept
}

/// Writes the parts where a linear function is not negative, and where it is not positive.
#[inline]
pub fn split<P: Point>(
    corners: &[P],
    value: impl Fn(P) -> f64,
    [above, below]: [&mut Polygon<P>; 2],
) {
    above.clear();
    below.clear();
    let Some(&last) = corners.last() else { return };
    let (mut previous, mut before) = (last, value(last));
    for &corner in corners {
        let here = value(corner);
        if before * here < 0.0 {
            let point = crossing([previous, corner], [before, here]);
            above.push(point);
            below.push(point);
        }
        if here >= 0.0 {
            above.push(corner);
        }
        if here <= 0.0 {
            below.push(corner);
        }
        (previous, before) = (corner, here);
    }
}

/// The part that every plane keeps. With under three corners nothing is left.
pub fn clip<'p>(corners: &[DVec3], planes: impl IntoIterator<Item = &'p Plane>) -> Polygon {
    let mut kept = Polygon::from_slice(corners);
    for plane in planes {
        if kept.iter().any(|&corner| plane.distance(corner) < 0.0) {
            kept = clip_by(&kept, |corner| plane.distance(corner));
        }
    }
    kept
}

/// The part inside a rectangle.
pub fn clip_to_rectangle(corners: &[DVec2], [min, max]: [DVec2; 2]) -> Polygon<DVec2> {
    let mut kept = Polygon::from_slice(corners);
    for axis in 0..2 {
        kept = clip_by(&kept, |corner| corner[axis] - min[axis]);
        kept = clip_by(&kept, |corner| max[axis] - corner[axis]);
    }
    kept
}

/// Twice the area, along the normal of the counter-clockwise side.
pub fn area_normal(corners: &[DVec3]) -> DVec3 {
    corners.windows(2).map(|side| (side[0] - corners[0]).cross(side[1] - corners[0])).sum()
}

/// The corners of a rectangle, turning from x towards y.
pub const fn rectangle([min, max]: [DVec2; 2]) -> [DVec2; 4] {
    [min, DVec2::new(max.x, min.y), max, DVec2::new(min.x, max.y)]
}

/// The mean of the corners, which lies inside.
pub fn middle(corners: &[DVec2]) -> DVec2 {
    corners.iter().sum::<DVec2>() / corners.len() as f64
}

/// The least and greatest corner of the rectangle around some points.
pub fn bounds(points: &[DVec2]) -> [DVec2; 2] {
    let [mut min, mut max] = [DVec2::INFINITY, DVec2::NEG_INFINITY];
    for &point in points {
        (min, max) = (min.min(point), max.max(point));
    }
    [min, max]
}
