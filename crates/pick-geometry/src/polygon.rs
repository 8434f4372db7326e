//! Convex polygons, as clip planes leave them of triangles.
//!
//! Clipping is by Sutherland and Hodgman, "Reentrant Polygon Clipping" (1974): one plane at a time.

use glam::{DAffine3, DVec2, DVec3};
use pick_core::Plane;
use smallvec::SmallVec;

use crate::segment::{Point, crossing};
use crate::triangle;

/// The corners of a convex polygon, in order.
pub type Polygon<P = DVec3> = SmallVec<[P; 8]>;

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

/// Whether a convex polygon has no more area than a triangle of its length and this width.
pub fn is_narrower(corners: &[DVec3], width: f64) -> bool {
    let length = crate::Aabb::around(corners.iter().copied()).size().length();
    area_normal(corners).length() <= width * length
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

/// Whether a polygon of any shape holds a point, by the even–odd rule.
pub fn holds(corners: &[DVec2], point: DVec2) -> bool {
    let sides = corners.iter().zip(corners.iter().cycle().skip(1));
    let passes_left = |(a, b): &(&DVec2, &DVec2)| {
        (a.y <= point.y) != (b.y <= point.y)
            && a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x) < point.x
    };
    sides.filter(passes_left).count() % 2 == 1
}

/// The triangles from its first corner to each other side.
pub fn fan(corners: &[DVec3]) -> impl Iterator<Item = [DVec3; 3]> + '_ {
    corners.get(1..).unwrap_or_default().array_windows().map(|&[b, c]| [corners[0], b, c])
}

/// How far a point is from it.
pub fn distance(corners: &[DVec3], point: DVec3) -> f64 {
    let distances = fan(corners).map(|own| triangle::distance(own, triangle::normal(own), point));
    distances.fold(f64::INFINITY, f64::min)
}

/// Moves its corners. A mirror would turn its front to the inside of a solid, so that reverses them.
pub fn transform(corners: &mut [DVec3], transform: &DAffine3) {
    corners.iter_mut().for_each(|corner| *corner = transform.transform_point3(*corner));
    if transform.matrix3.determinant() < 0.0 {
        corners.reverse();
    }
}

/// A square in a plane, which reaches so far from the foot of a point.
pub fn square_in(plane: &Plane, point: DVec3, reach: f64) -> [DVec3; 4] {
    let normal = plane.normal().normalize();
    let (centre, (x, y)) =
        (point + normal * plane.crossing(point, normal), normal.any_orthonormal_pair());
    [-x - y, x - y, x + y, y - x].map(|way| centre + way * reach)
}

/// The mean of its corners. It is summed from one of them, so that a face at x = 2 gives exactly 2.
#[inline]
pub fn inner_point(corners: &[DVec3]) -> DVec3 {
    crate::least_squares::mean(corners)
}
