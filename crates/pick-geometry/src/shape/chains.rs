//! From loose segments to straight edges, and the vertices between them.
//!
//! A *chain* is a polyline of segments that continue each other. It is straightened into edges, and
//! cut at its vertices into *runs*, each of which `curves` reads as lines, arcs or a free curve.

use glam::DVec3;
use rustc_hash::FxHashSet;

use super::curves::{self, Reading};
use super::edge::{Arc, Edge};
use super::faces::Faces;
use super::graph::{End, Graph, opposite, united};
use super::rules::{Method, Rules};
use super::sketch::{Course, Fronts, Segment};
use super::straighten::{kept_points, surest_corner};
use crate::segment;

/// An edge, with what the segments that it was made of tell.
#[derive(Clone, Debug)]
pub(super) struct TracedEdge {
    pub(super) edge: Edge,
    /// What is drawn of it, if that is not straight.
    pieces: Vec<Edge>,
    fronts: Fronts,
    course: Course,
    /// At each end.
    faces: [[u32; 2]; 2],
}

#[derive(Debug, Default)]
pub(super) struct Traced {
    pub(super) edges: Vec<TracedEdge>,
    /// Where curves end or meet.
    pub(super) vertices: Vec<(DVec3, Fronts)>,
    pub(super) arcs: Vec<(Arc, Fronts)>,
    /// The number of the last curve.
    curve: u32,
}

pub(super) fn trace(segments: Vec<Segment>, faces: &Faces, rules: &Rules) -> Traced {
    let mut graph = Graph::new(segments, rules);
    let mut traced = Traced { vertices: std::mem::take(&mut graph.junctions), ..Traced::default() };
    let ends = 0..graph.partners.len();
    let mut is_traced = vec![false; ends.len() / 2];
    // Open chains are followed from a free end. What is left after them are loops.
    let free_ends = ends.clone().filter(|&end| graph.partners[end].is_none());
    for start in free_ends.chain(ends) {
        if !is_traced[start / 2] {
            let chain = follow(&graph, start, &mut is_traced);
            traced.add_chain(straightened(&graph, chain, rules), faces, rules);
        }
    }
    // A chain may turn sharply just where another ends on it.
    let mut is_known = FxHashSet::default();
    traced.vertices.retain(|(point, _)| is_known.insert(point.to_array().map(f64::to_bits)));
    traced
}

/// The first end of each segment of the chain that starts at `start`. They are marked.
fn follow(graph: &Graph, start: End, is_traced: &mut [bool]) -> Vec<End> {
    let (mut chain, mut next) = (Vec::new(), Some(start));
    while let Some(end) = next.filter(|end| !is_traced[end / 2]) {
        is_traced[end / 2] = true;
        chain.push(end);
        next = graph.partners[opposite(end)];
    }
    chain
}

/// The edges of a chain. None passes from one course to another: a fillet's first chord may leave a
/// long line by less than a coarse grid's step.
fn straightened(graph: &Graph, mut chain: Vec<End>, rules: &Rules) -> Vec<TracedEdge> {
    let are_alike = |a: &End, b: &End| {
        let (a, b) = (graph.segment(*a), graph.segment(*b));
        a.course == b.course
            && a.border.is_some() == b.border.is_some()
            && (a.course != Course::Round || a.faces == b.faces)
    };
    let points_of = |ends: &[End]| -> Vec<DVec3> {
        let last = opposite(ends[ends.len() - 1]);
        ends.iter().chain([&last]).map(|&end| graph.point(end)).collect()
    };
    if graph.point(chain[0]) == graph.point(opposite(chain[chain.len() - 1])) {
        let change = chain.array_windows().position(|[a, b]| !are_alike(a, b));
        let start =
            change.map_or_else(|| surest_corner(&points_of(&chain)) % chain.len(), |i| i + 1);
        chain.rotate_left(start);
    }
    let mut edges = Vec::new();
    for piece in chain.chunk_by(are_alike) {
        let (points, first) = (points_of(piece), graph.segment(piece[0]));
        let tolerance = |length: f64| match first.course {
            Course::Round => rules.rounding,
            Course::Straight => rules.tolerance(length),
            _ if first.border.is_some() => rules.tolerance(length),
            Course::Free | Course::Unknown => rules.noise,
        };
        for &[from, to] in kept_points(&points, tolerance).array_windows() {
            edges.push(TracedEdge::new(graph, &piece[from..to], &points[from..=to], rules));
        }
    }
    edges
}

impl TracedEdge {
    /// Of some segments, and the points between and around them.
    fn new(graph: &Graph, ends: &[End], points: &[DVec3], rules: &Rules) -> Self {
        let segments = ends.iter().map(|&end| graph.segment(end));
        let (first, last) = (graph.segment(ends[0]), graph.segment(ends[ends.len() - 1]));
        let mut edge = Edge::line([points[0], points[points.len() - 1]]);
        let is_bent =
            points.iter().any(|&point| segment::distance(edge.ends, point) > rules.rounding);
        let piece = |(segment, &ends): (&Segment, &[DVec3; 2])| Edge {
            border: segment.border,
            whole: Some(edge.ends),
            ..Edge::line(ends)
        };
        let pieces = if is_bent {
            segments.clone().zip(points.array_windows()).map(piece).collect()
        } else {
            Vec::new()
        };
        edge.border = graph.segment(ends[ends.len() / 2]).border;
        let fronts = united(segments.map(|segment| &segment.fronts));
        Self { edge, pieces, fronts, course: first.course, faces: [first.faces, last.faces] }
    }

    /// Itself, or its pieces.
    pub(super) fn into_drawn(self) -> impl Iterator<Item = (Edge, Fronts)> {
        let Self { edge: edge @ Edge { centre, curve, is_chord, .. }, pieces, fronts, .. } = self;
        let whole = pieces.is_empty().then_some(edge);
        let pieces = pieces.into_iter().map(move |piece| Edge { centre, curve, is_chord, ..piece });
        whole.into_iter().chain(pieces).map(move |drawn| (drawn, fronts.clone()))
    }

    fn step(&self) -> DVec3 {
        self.edge.ends[1] - self.edge.ends[0]
    }

    /// Whether there is a vertex between this edge and the next.
    fn ends_before(&self, next: &Self, rules: &Rules) -> bool {
        /// In radians. However short two edges are, they make a corner at 20° over the crease angle.
        const MAX_DOUBT: f64 = 0.35;
        let [(before, first), (after, second)] =
            [self, next].map(|edge| edge.step().normalize_and_length());
        let doubt = ((rules.noise - rules.rounding) * (1.0 / first + 1.0 / second)).min(MAX_DOUBT);
        before.dot(after) + doubt * before.cross(after).length() < rules.smooth_cosine
            || self.faces[1] != next.faces[0]
    }
}

impl Traced {
    /// Cuts a chain into runs.
    fn add_chain(&mut self, mut edges: Vec<TracedEdge>, faces: &Faces, rules: &Rules) {
        let count = edges.len();
        let is_closed = count > 2 && edges[0].edge.ends[0] == edges[count - 1].edge.ends[1];
        let are_one_run =
            |a: &TracedEdge, b: &TracedEdge| a.course == b.course && !a.ends_before(b, rules);
        let before = |i: usize| &edges[(i + count - 1) % count];
        for i in
            (usize::from(!is_closed)..count).filter(|&i| before(i).ends_before(&edges[i], rules))
        {
            self.add_vertex(before(i), &edges[i]);
        }
        if is_closed {
            // A loop is opened where no arc can pass: between runs, or else at its longest edge.
            let length = |i: usize| edges[i].step().length();
            let between_runs = (0..count).find(|&i| !are_one_run(before(i), &edges[i]));
            let start = between_runs
                .or_else(|| (0..count).max_by(|&a, &b| length(a).total_cmp(&length(b))));
            edges.rotate_left(start.unwrap_or(0));
            if between_runs.is_some()
                && rules.method != Method::Angle
                && self.add_regular_ring(&mut edges, rules)
            {
                return self.edges.append(&mut edges);
            }
        }
        for run in edges.chunk_by_mut(are_one_run) {
            self.add_run(run, faces, rules);
        }
        self.edges.append(&mut edges);
    }

    fn add_vertex(&mut self, before: &TracedEdge, after: &TracedEdge) {
        self.vertices
            .push((after.edge.ends[0], united([&before.fronts, &after.fronts].into_iter())));
    }

    fn add_arc(&mut self, arc: Arc, chords: &[TracedEdge]) {
        let arc = Arc { curve: self.curve, ..arc };
        self.arcs.push((arc, united(chords.iter().map(|chord| &chord.fronts))));
    }

    /// Gives a loop with corners its centre if it is a regular polygon, and says whether it was.
    fn add_regular_ring(&mut self, ring: &mut [TracedEdge], rules: &Rules) -> bool {
        let Some(arc) = curves::regular_ring(&points_of(ring), rules) else { return false };
        self.curve += 1;
        for TracedEdge { edge, .. } in &mut *ring {
            (edge.centre, edge.curve, edge.goes_on) =
                (Some(arc.circle.centre), self.curve, [true; 2]);
        }
        self.add_arc(arc, ring);
        true
    }

    fn add_run(&mut self, run: &mut [TracedEdge], faces: &Faces, rules: &Rules) {
        let (points, course) = (points_of(run), run[0].course);
        let surfaces = run[0].faces[0].map(|face| faces.surface(face));
        let readings = curves::read(&points, course, surfaces, rules);
        let is_one_loop = readings.len() == 1 && points[0] == points[run.len()];
        for Reading { edges, arc, is_curve } in &readings {
            self.curve += 1;
            for i in edges.clone() {
                let edge = &mut run[i].edge;
                (edge.centre, edge.curve) = (arc.map(|arc| arc.circle.centre), self.curve);
                edge.is_chord = *is_curve && rules.method != Method::Angle;
                edge.goes_on =
                    [i > edges.start, i + 1 < edges.end].map(|inner| inner || is_one_loop);
            }
            if let Some(arc) = arc {
                self.add_arc(*arc, &run[edges.clone()]);
            }
        }
        // No face tells where one curve of a drawing gives way to the next.
        if course == Course::Unknown && rules.method != Method::Angle && !is_one_loop {
            let is_open = points[0] != points[run.len()];
            for start in
                readings.iter().skip(usize::from(is_open)).map(|reading| reading.edges.start)
            {
                self.add_vertex(&run[(start + run.len() - 1) % run.len()], &run[start]);
            }
        }
    }
}

fn points_of(edges: &[TracedEdge]) -> Vec<DVec3> {
    let ends = edges.iter().map(|traced| traced.edge.ends[1]);
    std::iter::once(edges[0].edge.ends[0]).chain(ends).collect()
}
