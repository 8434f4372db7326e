//! The circles and arcs that a smooth polyline traces.

use std::ops::Range;

use glam::{DMat2, DVec2, DVec3};

use crate::cull::polygon::segment_distance;

/// A point may leave the circle by this share of the bend over one chord. An ellipse or a spline
/// changes its bend faster than that, and rounded coordinates less.
const BEND_SHARE: f64 = 0.01;
/// Where an arc ends, the next point leaves it by at least this share. At the apex of an ellipse a
/// few chords fit a circle too, but the rest drift off it slowly.
const BREAK_SHARE: f64 = 0.1;
/// Of an arc's longest chord, what three must reach.
const LEAST_CHORD_SHARE: f64 = 0.1;
/// A loop may leave its circle by this share of the radius, as quantised coordinates do.
const LOOP_SHARE: f64 = 0.01;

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

/// Whether a run bends enough to have a centre. One that is straight but for rounding fits any
/// large circle.
fn bends(run: &[DVec3], noise: f64) -> bool {
    segment_distance(run[run.len() / 2], run[0], run[run.len() - 1]) > 25.0 * noise
}

/// Whether two chords are as equal as those of a regular polygon.
pub(super) fn are_even(first: f64, second: f64, noise: f64) -> bool {
    (first - second).abs() <= 2.0 * noise + 1e-3 * first.max(second)
}

/// A smooth polyline. Chord `i` goes from point `i` to the next.
#[derive(Clone, Copy)]
struct Run<'a> {
    points: &'a [DVec3],
    noise: f64,
}

impl Run<'_> {
    fn chord(self, i: usize) -> f64 {
        self.points[i].distance(self.points[i + 1])
    }

    fn are_even(self, a: usize, b: usize) -> bool {
        are_even(self.chord(a), self.chord(b), self.noise)
    }

    /// A cut through a faceted circle ends inside it, so where most chords are even only their
    /// ends are fitted.
    fn centre(self, circle: &Circle, chords: Range<usize>) -> DVec3 {
        let pairs = (chords.start + 1..chords.end).filter(|&i| self.are_even(i - 1, i));
        let mut regular: Vec<usize> = pairs.flat_map(|i| i - 1..=i + 1).collect();
        regular.sort_unstable();
        regular.dedup();
        if regular.len() < 4 || regular.len() <= chords.len() / 2 {
            return circle.fitted_centre(&self.points[chords.start..=chords.end]);
        }
        circle.fitted_centre(&regular.iter().map(|&i| self.points[i]).collect::<Vec<DVec3>>())
    }

    /// The centre, if all of a long run lies on one circle. This bears coarser rounding than
    /// growing an arc point by point does.
    fn whole_circle(self) -> Option<DVec3> {
        let chords = 0..self.points.len() - 1;
        let circle =
            (chords.len() > 4 && bends(self.points, self.noise)).then(|| span(self.points))??;
        let shortest = chords.clone().map(|i| self.chord(i)).fold(f64::INFINITY, f64::min);
        let slack = 4.0 * self.noise + BREAK_SHARE * shortest.powi(2) / circle.radius;
        let fits = self.points.iter().all(|point| circle.distance(*point) <= slack);
        fits.then(|| self.centre(&circle, chords))
    }

    /// The centre of a loop that is round, although its chords are too short to show it.
    fn round_loop(self) -> Option<DVec3> {
        let (last, corners) = self.points.split_last()?;
        let rough = (corners.len() > 4 && *last == corners[0]).then(|| span(self.points))??;
        let centre = rough.fitted_centre(corners);
        let radius = corners.iter().map(|p| p.distance(centre)).sum::<f64>() / corners.len() as f64;
        let circle = Circle { centre, radius, ..rough };
        corners.iter().all(|point| circle.distance(*point) <= LOOP_SHARE * radius).then_some(centre)
    }

    /// Whether the chord `outer` breaks the rhythm of three even ones, as a cut chord does. The
    /// chords of an ellipse change their length little by little.
    fn breaks_rhythm(self, outer: usize, [a, b, c]: [usize; 3]) -> bool {
        let step = |i: usize, j: usize| (self.chord(i) - self.chord(j)).abs();
        self.are_even(a, b)
            && self.are_even(b, c)
            && step(outer, a) > 10.0 * step(a, b).max(step(b, c)) + 4.0 * self.noise
    }

    /// The last point of the circle that starts at the point `first`.
    fn grow(self, first: usize) -> usize {
        let mut last = first + 2;
        while let Some(&next) = self.points.get(last + 1)
            && let Some(circle) = span(&self.points[first..=last])
        {
            let bend = self.chord(last).min(self.chord(last - 1)).powi(2) / circle.radius;
            if circle.distance(next) > 4.0 * self.noise + BEND_SHARE * bend {
                break;
            }
            last += 1;
        }
        last
    }

    /// The circle of the points from `first` to `last`, if they are a whole arc of three chords or more.
    fn arc(self, first: usize, last: usize) -> Option<Circle> {
        // Any three chords that are symmetric lie on a circle, so three must also be equal.
        let is_long = last - first > 3
            || (last - first == 3 && (first..last).all(|i| self.are_even(first, i)));
        // Nor do chords count that are lost beside the longest, as a fillet's are beside a side.
        let longest = (first..last).map(|i| self.chord(i)).fold(0.0, f64::max);
        let telling = (first..last).filter(|&i| self.chord(i) >= LEAST_CHORD_SHARE * longest);
        let points = &self.points[first..=last];
        let circle = (is_long && telling.count() >= 3 && bends(points, self.noise))
            .then(|| span(points))??;
        let bend = self.chord(first).min(self.chord(last - 1)).powi(2) / circle.radius;
        let leaves = |point: usize| circle.distance(self.points[point]) > BREAK_SHARE * bend;
        let starts = first == 0
            || leaves(first - 1)
            || self.breaks_rhythm(first - 1, [first, first + 1, first + 2]);
        let ends = last + 1 == self.points.len()
            || leaves(last + 1)
            || self.breaks_rhythm(last, [last - 1, last - 2, last - 3]);
        (starts && ends).then_some(circle)
    }

    fn arcs(self) -> Vec<(Range<usize>, DVec3)> {
        let mut arcs: Vec<(Range<usize>, DVec3)> = Vec::new();
        let mut first = 0;
        while first + 3 < self.points.len() {
            // A chord that is cut just short of its end still fits, and hides where the arc ends.
            let grown = self.grow(first);
            let found = [grown, grown - 1].into_iter().find_map(|l| Some((l, self.arc(first, l)?)));
            let Some((last, circle)) = found else {
                first += 1;
                continue;
            };
            let is_cut = |chord: usize, far_end: usize, whole: usize| {
                let sag = self.chord(whole).powi(2) / (8.0 * circle.radius);
                self.chord(chord) < self.chord(whole)
                    && circle.distance(self.points[far_end]) <= 1.1 * sag + self.noise
            };
            let is_free = first > arcs.last().map_or(0, |(chords, _)| chords.end);
            let start = first - usize::from(is_free && is_cut(first - 1, first - 1, first));
            let goes_on = last + 1 < self.points.len() && is_cut(last, last + 1, last - 1);
            arcs.push((start..last + usize::from(goes_on), self.centre(&circle, first..last)));
            first = last;
        }
        arcs
    }
}

/// Each arc's chords, as segment indices, and its centre.
pub(super) fn find(points: &[DVec3], noise: f64) -> Vec<(Range<usize>, DVec3)> {
    let (run, all) = (Run { points, noise }, 0..points.len() - 1);
    if let Some(centre) = run.whole_circle() {
        return vec![(all, centre)];
    }
    // On rounded coordinates a few chords fit some circle by chance.
    let arcs = run.arcs();
    let covered: usize = arcs.iter().map(|(chords, _)| chords.len()).sum();
    let loose = (4 * covered < 3 * all.len()).then(|| run.round_loop()).flatten();
    loose.map_or(arcs, |centre| vec![(all, centre)])
}
