//! Ear clipping that visits corners in the order of the Fragments viewer: from the outline's last
//! point onwards, skipping one corner after each cut. The `earcut` crate has since left that
//! order, and so gives a warped face another surface than the one on screen.
//!
//! This handles sound polygons only, and says when it has met another kind.

use std::ops::Range;

use glam::DVec2;
use pick_geometry::order::sort_rising;

/// The index ranges of a face's outline and holes.
pub(super) fn loops(points: usize, hole_starts: &[u32]) -> impl Iterator<Item = Range<u32>> {
    let starts = [0].into_iter().chain(hole_starts.iter().copied());
    let ends = hole_starts.iter().copied().chain([points as u32]);
    starts.zip(ends).map(|(start, end)| start..end)
}

/// Twice the area of a loop, positive if it runs counter-clockwise.
pub(super) fn doubled_area(points: &[DVec2]) -> f64 {
    points.windows(2).map(|side| turn(points[0], side[0], side[1])).sum()
}

/// Positive if the path from `a` over `b` to `c` turns left.
pub(super) fn turn(a: DVec2, b: DVec2, c: DVec2) -> f64 {
    (b - a).perp_dot(c - b)
}

/// Replaces `corners` by the triangles of the face, or returns false. `ring` is scratch space.
pub(super) fn clip(
    flat: &[DVec2],
    hole_starts: &[u32],
    ring: &mut Vec<u32>,
    corners: &mut Vec<u32>,
) -> bool {
    corners.clear();
    ring.clear();
    let mut loops = loops(flat.len(), hole_starts);
    ring.extend(loops.next().into_iter().flatten());
    start_at_last(flat, ring);
    let mut holes: Vec<_> = loops.map(|range| clockwise_from_leftmost(flat, range)).collect();
    sort_rising(&mut holes, |hole| flat[hole[0] as usize].x);
    let mut ring = Ring { flat, ring };
    holes.iter().all(|hole| ring.join(hole)) && ring.cut(corners)
}

/// A last point that repeats the first is dropped, and the loop then starts at the first.
fn start_at_last(flat: &[DVec2], ring: &mut Vec<u32>) {
    if flat[ring[0] as usize] == flat[ring[ring.len() - 1] as usize] {
        ring.pop();
    } else {
        ring.rotate_right(1);
    }
}

fn clockwise_from_leftmost(flat: &[DVec2], range: Range<u32>) -> Vec<u32> {
    let is_clockwise = doubled_area(&flat[range.start as usize..range.end as usize]) <= 0.0;
    let mut hole: Vec<u32> = if is_clockwise { range.collect() } else { range.rev().collect() };
    start_at_last(flat, &mut hole);
    let key = |at: usize| flat[hole[at] as usize].to_array();
    let leftmost = (1..hole.len()).fold(0, |best, at| if key(at) < key(best) { at } else { best });
    hole.rotate_left(leftmost);
    hole
}

/// What is left of the face, as one counter-clockwise loop of indices into `flat`.
struct Ring<'a> {
    flat: &'a [DVec2],
    ring: &'a mut Vec<u32>,
}

impl Ring<'_> {
    fn point(&self, at: usize) -> DVec2 {
        self.flat[self.ring[at] as usize]
    }

    /// The position `at` with the ones before and after it.
    fn around(&self, at: usize) -> [usize; 3] {
        let last = self.ring.len() - 1;
        [if at == 0 { last } else { at - 1 }, at, if at == last { 0 } else { at + 1 }]
    }

    fn corner(&self, at: usize) -> [DVec2; 3] {
        self.around(at).map(|at| self.point(at))
    }

    fn turn_at(&self, at: usize) -> f64 {
        let [a, b, c] = self.corner(at);
        turn(a, b, c)
    }

    fn cut(&mut self, corners: &mut Vec<u32>) -> bool {
        let (mut at, mut misses) = (0, 0);
        let mut straightened = false;
        while self.ring.len() > 2 {
            if self.is_ear(at) {
                corners.extend(self.around(at).map(|at| self.ring[at]));
                self.ring.remove(at);
                (at, misses) = ((at + 1) % self.ring.len(), 0);
            } else if misses + 1 < self.ring.len() {
                (at, misses) = (self.around(at)[2], misses + 1);
            } else if straightened {
                return false;
            } else {
                (at, misses) = (self.drop_straight_corners(self.around(at)[2]), 0);
                straightened = true;
            }
        }
        true
    }

    /// A convex corner whose triangle holds no corner that is reflex or straight. The twin that
    /// a bridge makes of one of its own corners counts too, as it does in the viewer.
    fn is_ear(&self, at: usize) -> bool {
        let (own, triangle) = (self.around(at), self.corner(at));
        self.turn_at(at) > 0.0
            && !(0..self.ring.len()).any(|other| {
                holds(triangle, self.point(other))
                    && !own.contains(&other)
                    && self.turn_at(other) <= 0.0
            })
    }

    /// Returns the position to go on from: the corner before the last one dropped.
    fn drop_straight_corners(&mut self, mut at: usize) -> usize {
        let mut kept = 0;
        while kept < self.ring.len() && self.ring.len() > 2 {
            if self.turn_at(at) == 0.0 {
                self.ring.remove(at);
                (at, kept) = (self.around(at)[0], 0);
            } else {
                (at, kept) = (self.around(at)[2], kept + 1);
            }
        }
        at
    }

    /// Makes a hole part of the ring, by a bridge that is walked in both directions.
    fn join(&mut self, hole: &[u32]) -> bool {
        let Some(at) = self.bridge_from(self.flat[hole[0] as usize]) else { return false };
        let back = [hole[0], self.ring[at]];
        self.ring.splice(at + 1..at + 1, hole.iter().copied().chain(back));
        // The viewer's starting corner moves on with each hole.
        self.ring.rotate_left(if at == 0 { 2 } else { 1 });
        true
    }

    /// Eberly's rule: go left to the nearest side, and take its left end, unless a corner is in
    /// the way; then the corner that lies nearest to straight left.
    fn bridge_from(&self, from: DVec2) -> Option<usize> {
        let mut nearest: Option<(f64, usize)> = None;
        for at in 0..self.ring.len() {
            let next = self.around(at)[2];
            let (upper, lower) = (self.point(at), self.point(next));
            if upper.y > lower.y && (lower.y..=upper.y).contains(&from.y) {
                let x = upper.x + (from.y - upper.y) * (lower.x - upper.x) / (lower.y - upper.y);
                if x <= from.x && nearest.is_none_or(|(best, _)| x > best) {
                    nearest = Some((x, if upper.x < lower.x { at } else { next }));
                }
            }
        }
        let (x, end) = nearest?;
        let (met, target) = (DVec2::new(x, from.y), self.point(end));
        let sight = if target.y > from.y { [from, target, met] } else { [met, target, from] };
        let steepness = |p: DVec2| [(p.y - from.y).abs() / (from.x - p.x), -p.x];
        let in_sight = (0..self.ring.len()).filter(|&at| {
            let p = self.point(at);
            (target.x..from.x).contains(&p.x) && holds(sight, p) && self.opens_to(at, from)
        });
        let flatter = |best, at| {
            if steepness(self.point(at)) < steepness(self.point(best)) { at } else { best }
        };
        Some(in_sight.reduce(flatter).unwrap_or(end))
    }

    /// Whether the line from a corner to `target` starts into the face.
    fn opens_to(&self, at: usize, target: DVec2) -> bool {
        let [before, corner, after] = self.corner(at);
        let sides = [turn(before, corner, target), turn(corner, after, target)];
        if turn(before, corner, after) > 0.0 {
            sides.iter().all(|&side| side >= 0.0)
        } else {
            sides.iter().any(|&side| side > 0.0)
        }
    }
}

/// Whether a counter-clockwise triangle holds `p`, its sides included.
fn holds([a, b, c]: [DVec2; 3], p: DVec2) -> bool {
    let (a, b, c) = (a - p, b - p, c - p);
    c.perp_dot(a) >= 0.0 && a.perp_dot(b) >= 0.0 && b.perp_dot(c) >= 0.0
}
