//! The edges that belong to no mesh: where the faces of two items cross.
//!
//! They are found in the window that is asked about. Each pair of triangles whose boxes overlap is
//! tried by Möller's interval test ("A fast triangle-triangle intersection test", 1997): each is cut
//! by the other's plane, and the two cuts overlap on one line.

use glam::DVec3;
use pick_core::{CircularArc, Plane, View, Window};
use pick_geometry::bvh::{Line, Probe};
use pick_geometry::clip::Clip;
use pick_geometry::order::sort_short;
use pick_geometry::shape::Edge;
use pick_geometry::tolerance::{FACET_LEAN_SINE, FLAT_COSINE, MIN_CROSSING_SINE};
use pick_geometry::{Aabb, projected, segment, triangle};

use super::budget::{Budget, Work, pairs_within};
use super::cut_edge::CutEdge;
use super::features::{InstanceFeatures, surroundings};
use super::placed::Placed;
use super::shown::Shown;
use super::tracer::Tracer;

/// Where two triangles cross.
#[derive(Clone, Copy, Debug)]
pub struct Crossing<'a> {
    /// That of the lesser item is first.
    pub faces: [Shown<'a>; 2],
    /// Only the piece that lies in both triangles.
    pub piece: CutEdge,
}

/// The crossings among some triangles that show in a window, of the pieces that are `wanted`. `features` are those of their instances.
pub fn crossings<'a>(
    tracer: &Tracer<'a>,
    window: &Window<'_>,
    shown: &[Shown<'a>],
    features: &[InstanceFeatures<'_>],
    mut wanted: impl FnMut([DVec3; 2]) -> bool,
) -> Vec<Crossing<'a>> {
    // No item crosses itself, so that with the most triangles need not be in the tree.
    let items = shown.chunk_by(|a, b| a.placed.target() == b.placed.target());
    let Some(largest) = items.max_by_key(|item| item.len()).map(|item| item[0].placed.target())
    else {
        return Vec::new();
    };
    let others: Vec<&Shown<'a>> =
        shown.iter().filter(|face| face.placed.target() != largest).collect();
    let all_boxes: Vec<Aabb> = shown.iter().map(|face| face.bounds).collect();
    let other_boxes: Vec<Aabb> = others.iter().map(|face| face.bounds).collect();
    let mut found = Vec::new();
    pairs_within(&tracer.budget, &all_boxes, &other_boxes, |first, second| {
        let (a, b) = (&shown[first], others[second]);
        let is_lesser = a.placed.target() < b.placed.target();
        if (is_lesser || a.placed.target() == largest) && !tracer.budget.cuts_short() {
            let faces = if is_lesser { [a, b] } else { [b, a] };
            let Some(ends) = crossing_of(tracer, faces, &mut wanted) else { return };
            for piece in CutEdge::pieces(window.view(), &clip_of(faces), Edge::line(ends)) {
                let crossing = Crossing { faces: faces.map(|face| *face), piece };
                if crossing.is_long(window.view(), &tracer.budget) {
                    tracer.budget.spend(Work::Ray, 3);
                    found.extend((!crossing.is_own_edge(window, features)).then_some(crossing));
                }
            }
        }
    });
    found
}

/// The ends of the segment in which two triangles cross, if that is `wanted`.
fn crossing_of<'a>(
    tracer: &Tracer<'a>,
    [a, b]: [&Shown<'a>; 2],
    wanted: impl FnOnce([DVec3; 2]) -> bool,
) -> Option<[DVec3; 2]> {
    let (along, sine) = a.normal.cross(b.normal).normalize_and_length();
    if sine < MIN_CROSSING_SINE {
        return None;
    }
    let (first, second) = (cut_by(a.corners, b)?, cut_by(b.corners, a)?);
    let line = Line { origin: first[0], step: along };
    let [[from, to], [other_from, other_to]] = [first, second].map(|cut| range_on(&line, cut));
    let range = [from.max(other_from), to.min(other_to)];
    let ends = range.map(|t| line.origin + line.step * t);
    let lean = |face: &Shown<'a>| {
        if tracer.is_on_plane(face.placed, face.triangle) { 0.0 } else { FACET_LEAN_SINE }
    };
    let only_touch = || sine < 2.0 * FACET_LEAN_SINE && sine < lean(a) + lean(b);
    (range[0] < range[1] && wanted(ends) && !only_touch()).then_some(ends)
}

impl<'a> Crossing<'a> {
    /// Faces that stand flush on each other cross for as long as rounding lets them.
    fn is_long(&self, view: &View, budget: &Budget) -> bool {
        let gap = self.faces[0].flush_gap.max(self.faces[1].flush_gap);
        let is_long = |CutEdge { edge: Edge { ends: [from, to], .. }, .. }| from.distance(to) > gap;
        is_long(self.piece) || is_long(self.whole(view, budget))
    }

    /// Whether one face only stands on the other, with an edge of its own.
    fn is_own_edge(&self, window: &Window<'_>, features: &[InstanceFeatures<'_>]) -> bool {
        let ([a, b], ends) = (&self.faces, self.piece.drawn_ends());
        let gap = a.flush_gap.max(b.flush_gap);
        let Some([from, to]) = projected::clip(window, ends.map(|end| window.in_window(end)))
        else {
            return true;
        };
        let point = segment::point_at(ends, from.midpoint(to));
        let passes_through = |own: &Shown<'_>, other: &Shown<'_>| {
            let heights = DVec3::from(own.corners.map(|corner| other.height(corner)));
            heights.min_element() < -gap && heights.max_element() > gap
        };
        let has_edge_there = |own: &Shown<'_>| {
            let ((around, depths), mut nearest) =
                (surroundings(window, point, 2.0 * gap), f64::INFINITY);
            for features in features.iter().filter(|of| of.placed.key() == own.placed.key()) {
                features.edges(&around, depths, |cut| {
                    nearest = nearest.min(segment::distance(cut.edge.ends, point))
                });
            }
            nearest <= 2.0 * gap
        };
        [[a, b], [b, a]]
            .into_iter()
            .any(|[own, other]| !passes_through(own, other) && has_edge_there(own))
    }

    /// The whole straight edge of which it is a piece, as far as both faces stay in their planes.
    pub fn whole(&self, view: &View, budget: &Budget) -> CutEdge {
        let ([a, b], [from, to]) = (&self.faces, self.piece.edge.ends);
        let line = Line { origin: from.midpoint(to), step: a.normal.cross(b.normal).normalize() };
        let [first, second] = [extent(a, b, &line, budget), extent(b, a, &line, budget)];
        let range = [first[0].max(second[0]), first[1].min(second[1])];
        let (edge, clip) =
            (Edge::line(range.map(|t| line.origin + line.step * t)), clip_of([a, b]));
        let off_piece = |cut: &CutEdge| segment::distance(cut.edge.ends, line.origin);
        let pieces = CutEdge::pieces(view, &clip, edge).filter(|_| range[0] < range[1]);
        pieces.min_by(|a, b| off_piece(a).total_cmp(&off_piece(b))).unwrap_or(self.piece)
    }

    /// Whether both faces are flat, so that it is no chord.
    pub fn is_straight(&self, tracer: &Tracer<'a>) -> bool {
        self.faces.iter().all(|face| tracer.is_on_plane(face.placed, face.triangle))
    }

    /// Where something round passes through a plane: that instance, and the whole arc.
    pub fn arc(
        &self,
        tracer: &Tracer<'a>,
        window: &Window<'_>,
    ) -> Option<(&'a Placed<'a>, CircularArc)> {
        let [a, b] = &self.faces;
        let of = |[own, flat]: [&Shown<'a>; 2]| {
            Some((own.placed, self.arc_of(tracer, window, own, flat)?))
        };
        [[a, b], [b, a]].into_iter().find_map(of)
    }

    fn arc_of(
        &self,
        tracer: &Tracer<'a>,
        window: &Window<'_>,
        own: &Shown<'a>,
        flat: &Shown<'a>,
    ) -> Option<CircularArc> {
        if !tracer.is_on_plane(flat.placed, flat.triangle) {
            return None;
        }
        let plane = Plane::through(flat.corners[0], flat.normal).ok()?;
        let outline = tracer.round_section(own.placed, own.triangle, &plane)?;
        let (middle, mut arc) = (segment::point_at(self.piece.edge.ends, 0.5), None);
        outline.edges(window, window.depth_range(), |CutEdge { edge: chord, .. }| {
            if segment::distance(chord.ends, middle) <= own.flush_gap {
                arc = arc.or_else(|| outline.arc(chord.curve));
            }
        });
        arc
    }
}

fn cut_by(corners: [DVec3; 3], face: &Shown<'_>) -> Option<[DVec3; 2]> {
    triangle::cut(corners, corners.map(|corner| face.height(corner)))
}

/// From where to where a segment lies along a line of unit step.
fn range_on(line: &Line, ends: [DVec3; 2]) -> [f64; 2] {
    let [a, b] = ends.map(|end| line.step.dot(end - line.origin));
    [a.min(b), a.max(b)]
}

fn clip_of(faces: [&Shown<'_>; 2]) -> Clip {
    let [first, second] = faces.map(|face| face.placed.clip());
    first.and(second)
}

/// How far to each side of its origin a line stays in the triangles that share a plane with `own`.
fn extent(own: &Shown<'_>, other: &Shown<'_>, line: &Line, budget: &Budget) -> [f64; 2] {
    budget.spend(Work::Clipping, 1);
    let (placed, mut ranges) = (own.placed, Vec::new());
    let in_mesh = line.transformed(&placed.world_from_mesh().inverse());
    placed.mesh().tree.walk(&in_mesh, [f64::NEG_INFINITY, f64::INFINITY], |run, _| {
        budget.spend(Work::Branch, run.len());
        for corners in run.map(|index| placed.world_triangle(index as u32)) {
            let is_in_plane = |cut: &[DVec3; 2]| {
                triangle::normal(corners).dot(own.normal).abs() >= FLAT_COSINE
                    && cut.iter().all(|&end| own.height(end).abs() <= own.flush_gap)
            };
            ranges
                .extend(cut_by(corners, other).filter(is_in_plane).map(|cut| range_on(line, cut)));
        }
    });
    sort_short(&mut ranges, |a, b| a[0].total_cmp(&b[0]));
    ranges.dedup_by(|next, kept| {
        let touches = next[0] <= kept[1] + own.flush_gap;
        kept[1] = if touches { kept[1].max(next[1]) } else { kept[1] };
        touches
    });
    ranges.into_iter().find(|range| range[1] >= 0.0).unwrap_or_default()
}
