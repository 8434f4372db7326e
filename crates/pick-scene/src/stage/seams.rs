//! Seams: where one surface was cut into tiles, chunks or materials, and only goes on in another mesh.
//!
//! Each mesh has an open border there, and neither is an edge. They are paired in the window that is
//! asked about, so that no mesh's shape depends on which others are loaded or shown.

use glam::DVec3;
use pick_core::Window;
use pick_geometry::bvh::{Beam, Next, overlaps};
use pick_geometry::order::sort_short;
use pick_geometry::shape::SurfaceKind::{Flat, Freeform, Round};
use pick_geometry::shape::{Edge, OpenBorder};
use pick_geometry::{Aabb, segment};

use super::cut_edge::CutEdge;
use super::features::{InstanceFeatures, surroundings};
use super::placed::Placed;
use super::sight::features_in;
use super::tracer::Tracer;
use super::walk::Reached;

/// Freeform surfaces go on across a seam that folds by less than 35°, as across any of their facets.
const SMOOTH_COSINE: f32 = 0.819;
/// Others go on within 3°. A chunk of gentle ground may be taken for a plane, at its border too.
const GENTLE_COSINE: f32 = 0.9986;
/// A plane and a round surface go on within 1°. The first facet of a fillet folds by more.
const TANGENT_COSINE: f32 = 0.999_85;
/// Two round surfaces are one if their curvatures differ by less than this share.
const SAME_CURVATURE_SHARE: f32 = 0.02;

/// Visits the edges of some instances that may show in a window, without their seams.
pub fn edges_of<'f, 'a>(
    all: &'f [InstanceFeatures<'a>],
    window: &Window<'_>,
    depths: [f64; 2],
    mut visit: impl FnMut(&'f InstanceFeatures<'a>, CutEdge),
) {
    let mut borders = Vec::new();
    for features in all {
        features.edges(window, depths, |cut| match cut.edge.border {
            Some(border) => borders.push(Open { features, cut, border }),
            None => visit(features, cut),
        });
    }
    let mut seams = seams(&borders).into_iter().peekable();
    for (index, Open { features, cut, border }) in borders.into_iter().enumerate() {
        // What is left between seams is an edge, unless it is only as long as a crack is wide.
        let crack = f64::from(border.reach) / cut.edge.ends[0].distance(cut.edge.ends[1]);
        let mut visit_part = |span: [f64; 2]| {
            let span = [span[0].max(cut.span[0]), span[1].min(cut.span[1])];
            if span[1] - span[0] > crack {
                visit(features, CutEdge { span, ..cut });
            }
        };
        let mut from = None;
        while let Some((_, [start, end])) = seams.next_if(|(own, _)| *own == index) {
            visit_part([from.unwrap_or(0.0), start]);
            from = Some(end.max(from.unwrap_or(0.0)));
        }
        match from {
            Some(from) => visit_part([from, 1.0]),
            None => visit(features, cut),
        }
    }
}

/// Whether a vertex of some features may be one only because seams end there. So it counts too if
/// the budget ends before that is known.
pub fn is_made_by_seams<'a>(
    tracer: &Tracer<'a>,
    own: &InstanceFeatures<'a>,
    window: &Window<'_>,
    vertex: DVec3,
) -> bool {
    if own.seam_reach().is_none() {
        return false;
    }
    let ((around, depths), mut reach) = (surroundings(window, vertex, 0.0), None);
    own.edges(&around, depths, |CutEdge { edge, .. }| {
        if let Some(border) = edge.border.filter(|_| edge.ends.contains(&vertex)) {
            reach = Some(f64::from(border.reach));
        }
    });
    let Some(reach) = reach else { return false };
    let (around, depths) = surroundings(window, vertex, reach);
    if !has_kin_at(tracer, &own.placed, &around, depths) {
        return false;
    }
    let mut family = features_in(tracer, around, depths);
    family.retain(|other| {
        other.placed.key() == own.placed.key() || other.placed.is_kin_of(&own.placed)
    });
    if family.is_empty() {
        return true;
    }

    // The directions in which edges leave the vertex: first with the seams, and then without.
    let ways_of = |ends: [DVec3; 2]| {
        let far_ends = ends.into_iter().filter(move |end| {
            segment::distance(ends, vertex) <= reach && end.distance(vertex) > reach
        });
        far_ends.map(|end| (end - vertex).normalize())
    };
    let (mut with_seams, mut ways) = (0, Vec::new());
    for features in &family {
        features.edges(&around, depths, |cut| with_seams += ways_of(cut.drawn_ends()).count());
    }
    edges_of(&family, &around, depths, |_, cut| ways.extend(ways_of(cut.drawn_ends())));
    let is_along = |way: &DVec3, sign: f64| sign * way.dot(ways[0]) > f64::from(SMOOTH_COSINE);
    let goes_through = || {
        ways.iter().any(|way| is_along(way, -1.0))
            && ways.iter().all(|way| is_along(way, 1.0) || is_along(way, -1.0))
    };
    ways.len() < with_seams && (ways.is_empty() || goes_through())
}

/// Whether a window holds an instance that may carry on the surface of `own`.
fn has_kin_at(
    tracer: &Tracer<'_>,
    own: &Placed<'_>,
    window: &Window<'_>,
    depths: [f64; 2],
) -> bool {
    let flow = tracer.stage.descend(&Beam::of(window), depths, |reached| match reached {
        Reached::Instance(other) if other.is_kin_of(own) => Next::Stop,
        _ => Next::Onward,
    });
    flow.is_break()
}

/// An edge that is an open border.
struct Open<'f, 'a> {
    features: &'f InstanceFeatures<'a>,
    cut: CutEdge,
    border: OpenBorder,
}

/// Each span of a border that is a seam, with that border's index, in order of both.
fn seams(borders: &[Open<'_, '_>]) -> Vec<(usize, [f64; 2])> {
    let mut seams = Vec::new();
    if borders.iter().all(|open| open.features.placed.key() == borders[0].features.placed.key()) {
        return seams;
    }
    let around =
        |open: &Open<'_, '_>| Aabb::around(open.cut.edge.ends).grown(open.border.reach.into());
    let boxes: Vec<Aabb> = borders.iter().map(around).collect();
    overlaps(&boxes, &boxes, |own, other| {
        let (first, second) = (&borders[own], &borders[other]);
        if first.features.placed.is_kin_of(&second.features.placed)
            && goes_on(first.border, second.border)
        {
            let reach = f64::from(first.border.reach.max(second.border.reach));
            seams.extend(
                shared_span(&first.cut.edge, &second.cut.edge, reach).map(|span| (own, span)),
            );
        }
    });
    sort_short(&mut seams, |a, b| a.0.cmp(&b.0).then(a.1[0].total_cmp(&b.1[0])));
    seams
}

/// Whether two surfaces that meet are one. A ridge or a tangent edge stays, in two meshes as in one.
fn goes_on(first: OpenBorder, second: OpenBorder) -> bool {
    let cosine = -first.inward.dot(second.inward);
    match (first.surface, second.surface) {
        (Freeform, Freeform) => cosine >= SMOOTH_COSINE,
        (Round, Round) => {
            let change = first.curvature.distance(second.curvature);
            cosine > 0.0 && change <= SAME_CURVATURE_SHARE * first.curvature.length()
        }
        (Flat, Round) | (Round, Flat) => cosine >= TANGENT_COSINE,
        _ => cosine >= GENTLE_COSINE,
    }
}

/// The span of an edge along which another runs, within `reach` of it.
fn shared_span(own: &Edge, other: &Edge, reach: f64) -> Option<[f64; 2]> {
    let [a, b] = other.ends.map(|end| segment::nearest(own.ends, end));
    let shared = segment::part(own.ends, [a, b]);
    let runs_along = shared.iter().all(|&point| segment::distance(other.ends, point) <= reach);
    (runs_along && shared[0].distance(shared[1]) > reach).then_some([a.min(b), a.max(b)])
}
