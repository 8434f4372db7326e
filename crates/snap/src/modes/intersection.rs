//! Where two edges cross in space, and where an edge enters a face of another item.
//!
//! Each edge has a box around its part in the window, and is tried only with what overlaps that.

use glam::DVec3;
use pick_core::Window;
use pick_geometry::shape::Edge;
use pick_geometry::tolerance::flush_gap;
use pick_geometry::{Aabb, projected, segment, triangle};
use pick_scene::stage::{CutEdge, Placed, Shown, Sought, pairs_within};

use crate::SnapMode;
use crate::answer::Answer;
use crate::candidate::Candidate;
use crate::nearby::Nearby;
use crate::screen::Screen;
use crate::search::Search;

pub(super) fn snap(search: &mut Search<'_>) -> Option<Answer> {
    search.nearest_first(Sought::Meetings, nearest)
}

fn nearest<'a>(search: &mut Search<'a>, nearby: &Nearby<'a>) -> Option<Answer> {
    let (screen, budget) = (search.screen, &nearby.tracer.budget);
    let (mut edges, mut candidates) = (Vec::new(), Vec::new());
    nearby.edges(|features, cut| {
        edges.extend(BoxedEdge::new(&nearby.window, [&features.placed; 2], cut))
    });
    let boxes = boxes_of(&edges);
    // Each pair comes both ways round, as either item may be the one that is seen there.
    pairs_within(budget, &boxes, &boxes, |first, second| {
        candidates.extend(edges[first].candidate(&screen, edges[first].meeting(&edges[second])));
    });
    let own = search.nearest_visible(SnapMode::Intersection, &candidates);

    search.or_between_items(own, |search, window| {
        let faces = nearby.faces(window, &mut search.cover, |_| true);
        // Where three items meet, the edge between two of them enters the third.
        for crossing in nearby.crossings(window, &faces, &mut search.cover) {
            edges.extend(BoxedEdge::new(
                window,
                crossing.faces.map(|face| face.placed),
                crossing.piece,
            ));
        }
        let (face_boxes, mut entries): (Vec<Aabb>, _) =
            (faces.iter().map(|face| face.bounds).collect(), Vec::new());
        pairs_within(budget, &boxes_of(&edges), &face_boxes, |edge, face| {
            entries.extend(edges[edge].candidate(&screen, edges[edge].entry(&faces[face])));
        });
        search.nearest_visible(SnapMode::Intersection, &entries)
    })
}

fn boxes_of(edges: &[BoxedEdge<'_>]) -> Vec<Aabb> {
    edges.iter().map(|edge| edge.bounds).collect()
}

/// An edge with a box around its part in the window.
struct BoxedEdge<'a> {
    /// Whose faces it lies on. They differ for an edge between two items.
    owners: [&'a Placed<'a>; 2],
    cut: CutEdge,
    /// How far another may pass from it and still meet it.
    gap: f64,
    bounds: Aabb,
}

impl<'a> BoxedEdge<'a> {
    /// `None` if it misses the window.
    fn new(window: &Window<'_>, owners: [&'a Placed<'a>; 2], cut: CutEdge) -> Option<Self> {
        let ends = cut.drawn_ends();
        let in_region =
            segment::part(ends, projected::clip(window, ends.map(|end| window.in_window(end)))?);
        // How far f32 can have moved it grows with its distance from its mesh's origin.
        let origin = owners[0].world_from_mesh().translation;
        let [from_first, from_second] = ends.map(|end| end.distance(origin));
        let rounding =
            (from_first.max(from_second) * f64::from(f32::EPSILON)).max(owners[0].grid_step());

        let [first_depth, second_depth] = in_region.map(|end| window.view().depth_of(end));
        let gap = flush_gap(window.view().world_per_px(first_depth.max(second_depth)), rounding);
        Some(Self { owners, cut, gap, bounds: Aabb::around(in_region).grown(gap) })
    }

    fn candidate(&self, screen: &Screen<'_>, point: Option<DVec3>) -> Option<Candidate<'a>> {
        let share = segment::nearest(self.cut.edge.ends, point?);
        Candidate::along(screen, self.owners[0], &self.cut, share)
    }

    /// Its point at which it crosses another. Two that merely share an end are a joint, unless they
    /// are chords of different circles that both go on.
    fn meeting(&self, other: &Self) -> Option<DVec3> {
        let (own, others) = (&self.cut.edge, &other.cut.edge);
        let points = segment::closest_points(own.ends, others.ends)?;
        let same = |a: DVec3, b: DVec3| a.distance(b) <= self.gap.max(other.gap);
        let end_at = |edge: &Edge, point: DVec3| edge.ends.iter().position(|end| same(*end, point));
        let crosses = match (end_at(own, points[0]), end_at(others, points[1])) {
            (Some(own_end), Some(other_end)) => {
                own.centre.zip(others.centre).is_some_and(|(a, b)| !same(a, b))
                    && own.goes_on[own_end]
                    && others.goes_on[other_end]
            }
            _ => true,
        };
        (crosses && same(points[0], points[1])).then_some(points[0])
    }

    /// The point at which it passes through a triangle of another item. One that only ends on the
    /// triangle does not, unless its curve goes on from there.
    fn entry(&self, face: &Shown<'_>) -> Option<DVec3> {
        if self.owners.iter().any(|owner| owner.target() == face.placed.target()) {
            return None;
        }
        let (edge, gap) = (&self.cut.edge, self.gap.max(face.flush_gap));
        let heights = edge.ends.map(|end| face.height(end));
        let point = match heights.map(|height| height.abs() <= gap) {
            [false, false] if heights[0] * heights[1] < 0.0 => {
                segment::point_at(edge.ends, heights[0] / (heights[0] - heights[1]))
            }
            [true, false] if edge.goes_on[0] => edge.ends[0],
            [false, true] if edge.goes_on[1] => edge.ends[1],
            _ => return None,
        };
        let is_kept = || face.placed.clip().keeps_within(gap, point);
        (triangle::distance(face.corners, face.normal, point) <= gap && is_kept()).then_some(point)
    }
}
