//! From loose segments to straight edges, vertices and circles.

use glam::DVec3;

use super::circles;
use super::weld::{Side, Welded};
use crate::cull::polygon::segment_distance;

/// What counts as the same and as smooth.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rules {
    /// Points this close are one, and a point this close to a line is on it.
    pub(super) noise: f64,
    /// The cosine of the crease angle.
    pub(super) smooth_cosine: f64,
}

#[derive(Debug, Default)]
pub(super) struct Traced {
    /// Ends, and an index into `circles`.
    pub(super) edges: Vec<([DVec3; 2], Option<u32>)>,
    pub(super) vertices: Vec<DVec3>,
    pub(super) circles: Vec<DVec3>,
}

const NONE: usize = usize::MAX;

/// Segment `i` has the ends `2i` and `2i + 1`.
struct Graph {
    points: Vec<DVec3>,
    point_of_end: Vec<u32>,
    /// The end with which a chain goes on from each end.
    partner: Vec<usize>,
    /// Where chains end or branch.
    is_junction: Vec<bool>,
}

impl Graph {
    fn new(segments: &[[DVec3; 2]], &Rules { noise, smooth_cosine }: &Rules) -> Self {
        let mut welded = Welded::with_capacity(segments.len() * 4);
        for &[a, b] in segments {
            let side = Side { from: welded.point(a), to: welded.point(b), face: 0 };
            welded.sides.push(side);
        }
        welded.merge_near((0..welded.points.len() as u32).collect(), noise);
        let point_of_end: Vec<u32> = welded.edges().flat_map(|e| [e[0].from, e[0].to]).collect();
        let points = welded.points;

        let mut ends: Vec<usize> = (0..point_of_end.len()).collect();
        ends.sort_unstable_by_key(|&end| point_of_end[end]);
        let mut partner = vec![NONE; ends.len()];
        let mut is_junction = vec![false; points.len()];
        for meeting in ends.chunk_by(|&a, &b| point_of_end[a] == point_of_end[b]) {
            let at = point_of_end[meeting[0]] as usize;
            is_junction[at] = meeting.len() != 2;
            let far = |end: usize| points[point_of_end[end ^ 1] as usize];
            // The cap bounds the work at a fan's hub.
            let meeting = &meeting[..meeting.len().min(32)];
            pair_up(&mut partner, meeting, |a, b| {
                !is_junction[at] || segment_distance(points[at], far(a), far(b)) <= noise
            });
            // Lines that only overlap here do not branch.
            let runs_along_first = |&end: &usize| {
                let ways = [meeting[0], partner[meeting[0]]];
                partner[end] != NONE
                    && ways
                        .iter()
                        .any(|&way| segment_distance(points[at], far(end), far(way)) <= noise)
            };
            is_junction[at] = is_junction[at] && !meeting.iter().all(runs_along_first);
            // A rim goes on past the spokes and seams that meet it, by chords of one length.
            pair_up(&mut partner, meeting, |a, b| {
                let (before, after) = (points[at] - far(a), far(b) - points[at]);
                circles::are_even(before.length(), after.length(), noise)
                    && before.dot(after) >= smooth_cosine * before.length() * after.length()
            });
        }
        Self { points, point_of_end, partner, is_junction }
    }
}

/// Makes partners of those ends in `meeting` that have none and that go on into each other.
fn pair_up(partner: &mut [usize], meeting: &[usize], go_on: impl Fn(usize, usize) -> bool) {
    for (i, &a) in meeting.iter().enumerate() {
        for &b in &meeting[i + 1..] {
            if partner[a] == NONE && partner[b] == NONE && go_on(a, b) {
                (partner[a], partner[b]) = (b, a);
            }
        }
    }
}

/// Drops the points of a polyline that lie on the straight line between those that stay. A closed
/// one has its first point again at the end, and keeps that so.
pub(super) fn straighten(line: &[DVec3], noise: f64) -> Vec<DVec3> {
    if line.len() <= 2 {
        return line.to_vec();
    }
    let mut line = line.to_vec();
    if line.first() == line.last() {
        // The point farthest from any other is a true corner, and so a safe place to start.
        line.pop();
        let from_first = |i: &usize| line[*i].distance_squared(line[0]);
        let start = (0..line.len()).max_by(|a, b| from_first(a).total_cmp(&from_first(b)));
        line.rotate_left(start.unwrap_or(0));
        line.push(line[0]);
    }
    // Each edge runs on while the points that it passes stay on it. Testing the last and the middle
    // one catches both a corner and a slow curve.
    let mut kept = vec![line[0]];
    let mut start = 0;
    for i in 1..line.len() - 1 {
        let off = |passed: usize| segment_distance(line[passed], line[start], line[i + 1]) > noise;
        if off(i) || off((start + i).div_ceil(2)) {
            kept.push(line[i]);
            start = i;
        }
    }
    kept.push(line[line.len() - 1]);
    kept
}

pub(super) fn trace(segments: &[[DVec3; 2]], rules: &Rules) -> Traced {
    let graph = Graph::new(segments, rules);
    let mut traced = Traced::default();
    let junctions = graph.points.iter().zip(&graph.is_junction).filter(|(_, is)| **is);
    traced.vertices.extend(junctions.map(|(point, _)| *point));

    let ends = 0..graph.partner.len();
    let mut done = vec![false; ends.len() / 2];
    let mut chain = Vec::new();
    // Open chains first; what is then left are loops.
    for start in ends.clone().filter(|&end| graph.partner[end] == NONE).chain(ends) {
        let point = |end: usize| graph.points[graph.point_of_end[end] as usize];
        chain.clear();
        chain.push(point(start));
        let mut end = start;
        while end != NONE && !std::mem::replace(&mut done[end / 2], true) {
            chain.push(point(end ^ 1));
            end = graph.partner[end ^ 1];
        }
        if chain.len() > 1 {
            traced.add_chain(&straighten(&chain, rules.noise), rules);
        }
    }
    traced
}

impl Traced {
    fn add_chain(&mut self, chain: &[DVec3], rules: &Rules) {
        let count = chain.len() - 1;
        let closed = count > 2 && chain[0] == chain[count];
        let step = |i: usize| chain[i + 1] - chain[i];
        // Whether the chain turns sharply into segment `i`.
        let sharp = |i: usize| {
            let before = step((i + count - 1) % count);
            before.normalize_or_zero().dot(step(i).normalize_or_zero()) < rules.smooth_cosine
        };
        let corners: Vec<usize> = (usize::from(!closed)..count).filter(|&i| sharp(i)).collect();
        self.vertices.extend(corners.iter().map(|&i| chain[i]));

        // A loop is opened where no arc can pass: at a corner, or else at its longest segment.
        let longest = || (0..count).max_by(|&a, &b| step(a).length().total_cmp(&step(b).length()));
        let first = if closed { corners.first().copied().or_else(longest).unwrap_or(0) } else { 0 };
        let mut run = vec![chain[first]];
        for i in (0..count).map(|i| (first + i) % count) {
            if run.len() > 1 && corners.binary_search(&i).is_ok() {
                self.add_smooth_run(&run, rules);
                run.drain(..run.len() - 1);
            }
            run.push(chain[i + 1]);
        }
        self.add_smooth_run(&run, rules);
    }

    fn add_smooth_run(&mut self, run: &[DVec3], rules: &Rules) {
        let first = self.edges.len();
        self.edges.extend(run.windows(2).map(|pair| ([pair[0], pair[1]], None)));
        for (chords, centre) in circles::find(run, rules.noise) {
            for edge in &mut self.edges[first..][chords] {
                edge.1 = Some(self.circles.len() as u32);
            }
            self.circles.push(centre);
        }
    }
}
