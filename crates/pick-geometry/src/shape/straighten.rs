//! Which points of a polyline are only splits in a straight edge.

use glam::DVec3;

use crate::segment;

/// The indices of the points that stay, the first and the last included. `tolerance` gives how far a
/// point may be off a line, from the length of its shorter neighbouring step.
pub(super) fn kept_points(points: &[DVec3], tolerance: impl Fn(f64) -> f64) -> Vec<usize> {
    // Each edge runs on while the points that it passes stay on it. Testing the last of them catches
    // a corner and testing the middle one a slow curve, so this takes linear time.
    let mut kept = vec![0];
    for last in 1..points.len() - 1 {
        let start = kept[kept.len() - 1];
        let longer = [points[start], points[last + 1]];
        let strays = |point: DVec3| {
            let to_nearer_end = point.distance(longer[0]).min(point.distance(longer[1]));
            segment::distance(longer, point) > tolerance(to_nearer_end)
        };
        if strays(points[last]) || strays(points[(start + last).div_ceil(2)]) {
            kept.push(last);
        }
    }
    kept.push(points.len() - 1);
    kept
}

/// The point of a loop that is farthest from its first. It is a true corner, and so a safe start.
pub(super) fn surest_corner(points: &[DVec3]) -> usize {
    let from_first = |i: usize| points[i].distance_squared(points[0]);
    (0..points.len()).max_by(|&a, &b| from_first(a).total_cmp(&from_first(b))).unwrap_or(0)
}

/// The corners of a ring that has its first point again at the end.
pub(super) fn straight_ring(mut ring: Vec<DVec3>, noise: f64) -> Vec<DVec3> {
    ring.pop();
    let start = surest_corner(&ring);
    ring.rotate_left(start);
    ring.push(ring[0]);
    kept_points(&ring, |_| noise)[1..].iter().map(|&i| ring[i]).collect()
}
