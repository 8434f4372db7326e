//! The circles and arcs that a smooth polyline traces.

use std::ops::Range;

use glam::{DMat2, DVec2, DVec3};

/// A point may leave the circle by this share of the bend over one chord. An ellipse or a spline
/// changes its bend faster than that, and rounded coordinates less.
const BEND_SHARE: f64 = 0.01;
/// Where an arc ends, the next point leaves it by at least this share. At the apex of an ellipse a
/// few chords fit a circle too, but the rest drift off it slowly.
const BREAK_SHARE: f64 = 0.1;

struct Circle {
    centre: DVec3,
    normal: DVec3,
    radius: f64,
}

impl Circle {
    fn through(a: DVec3, b: DVec3, c: DVec3) -> Option<Self> {
        let (u, v) = (b - a, c - a);
        let normal = u.cross(v);
        let to_centre = (v * u.length_squared() - u * v.length_squared()).cross(normal)
            / (2.0 * normal.length_squared());
        let normal = normal.try_normalize()?;
        Some(Self { centre: a + to_centre, normal, radius: to_centre.length() })
    }

    fn distance(&self, point: DVec3) -> f64 {
        let offset = point - self.centre;
        offset.dot(self.normal).hypot(offset.length() - self.radius)
    }

    /// The centre by least squares over all the points, in the circle's plane.
    fn fitted_centre(&self, points: &[DVec3]) -> DVec3 {
        let mean = points.iter().map(|p| *p - self.centre).sum::<DVec3>() / points.len() as f64;
        let (x, y) = self.normal.any_orthonormal_pair();
        let (mut moments, mut pull) = (DMat2::ZERO, DVec2::ZERO);
        for point in points {
            let offset = *point - self.centre - mean;
            let p = DVec2::new(offset.dot(x), offset.dot(y));
            moments += DMat2::from_cols(p * p.x, p * p.y);
            pull += p * p.length_squared() / 2.0;
        }
        let shift = moments.inverse() * pull;
        if shift.is_finite() { self.centre + mean + x * shift.x + y * shift.y } else { self.centre }
    }
}

/// The circle through the ends and the middle of a run, or its thirds if it nearly closes.
fn span(run: &[DVec3]) -> Option<Circle> {
    let last = run.len() - 1;
    if run[0].distance(run[last]) < run[0].distance(run[last / 2]) {
        Circle::through(run[0], run[last.div_ceil(3)], run[(2 * last).div_ceil(3)])
    } else {
        Circle::through(run[0], run[last / 2], run[last])
    }
}

/// The centre, if all of a long run lies on one circle. This bears coarser rounding than growing an
/// arc point by point does.
fn whole_circle(points: &[DVec3], noise: f64) -> Option<DVec3> {
    let circle = (points.len() > 5).then(|| span(points))??;
    let shortest =
        points.windows(2).map(|pair| pair[0].distance(pair[1])).fold(f64::INFINITY, f64::min);
    let slack = 4.0 * noise + BREAK_SHARE * shortest.powi(2) / circle.radius;
    points
        .iter()
        .all(|point| circle.distance(*point) <= slack)
        .then(|| circle.fitted_centre(points))
}

/// Whether two chords are as equal as those of a regular polygon.
pub(super) fn are_even(first: f64, second: f64, noise: f64) -> bool {
    (first - second).abs() <= 2.0 * noise + 1e-3 * first.max(second)
}

/// Each arc's chords, as segment indices, and its centre.
pub(super) fn find(points: &[DVec3], noise: f64) -> Vec<(Range<usize>, DVec3)> {
    if let Some(centre) = whole_circle(points, noise) {
        return vec![(0..points.len() - 1, centre)];
    }
    let mut arcs = Vec::new();
    let mut first = 0;
    while first + 3 < points.len() {
        let chord = |i: usize| points[i].distance(points[i + 1]);
        let mut last = first + 2;
        while let Some(&next) = points.get(last + 1)
            && let Some(circle) = span(&points[first..=last])
        {
            let bend = chord(last).min(chord(last - 1)).powi(2) / circle.radius;
            if circle.distance(next) > 4.0 * noise + BEND_SHARE * bend {
                break;
            }
            last += 1;
        }
        // Any three chords that are symmetric lie on a circle, so three must also be equal.
        let even = |i: usize| are_even(chord(first), chord(i), noise);
        let is_arc = last - first > 3 || (last - first == 3 && (first..last).all(even));
        let ends_cleanly = |circle: &Circle| {
            let bend = chord(first).min(chord(last - 1)).powi(2) / circle.radius;
            let neighbours = [first.checked_sub(1), Some(last + 1)].map(|i| points.get(i?));
            neighbours
                .into_iter()
                .flatten()
                .all(|point| circle.distance(*point) > BREAK_SHARE * bend)
        };
        match span(&points[first..=last]).filter(|circle| is_arc && ends_cleanly(circle)) {
            Some(circle) => {
                arcs.push((first..last, circle.fitted_centre(&points[first..=last])));
                first = last;
            }
            None => first += 1,
        }
    }
    arcs
}
