//! Edges as the clip planes leave them.

use glam::DVec3;
use pick_core::{Plane, View};
use pick_geometry::segment;
use pick_geometry::shape::Edge;
use pick_geometry::tolerance::{F64_SHARE, IN_PLANE};

use super::placed::Placed;

/// What the clip planes leave of an edge.
#[derive(Clone, Copy, Debug)]
pub struct CutEdge {
    /// In the world, with the ends that the clip planes give it.
    pub edge: Edge,
    /// Whether a clip plane made that end.
    pub is_cut: [bool; 2],
    /// The part that is drawn. The near and far planes make no ends.
    pub span: [f64; 2],
}

impl CutEdge {
    /// `None` if the section planes and the view's depth range leave nothing of it.
    #[inline]
    pub fn new<'p>(
        view: &View,
        section_planes: impl Iterator<Item = &'p Plane> + Clone,
        edge: Edge,
    ) -> Option<Self> {
        let [start, end] = kept_span(section_planes.clone(), edge.ends)?;
        if start >= end {
            return None;
        }
        let (ends, is_cut) = (segment::part(edge.ends, [start, end]), [start > 0.0, end < 1.0]);
        let goes_on = [0, 1].map(|end| edge.goes_on[end] && !is_cut[end]);
        let span = kept_span(view.depth_planes().iter(), ends)?;
        let whole = edge
            .whole
            .and_then(|whole| Some(segment::part(whole, kept_span(section_planes, whole)?)));
        Some(Self { edge: Edge { ends, goes_on, whole, ..edge }, is_cut, span })
    }

    /// All of a straight line.
    pub const fn line(ends: [DVec3; 2]) -> Self {
        Self { edge: Edge::line(ends), is_cut: [false; 2], span: [0.0, 1.0] }
    }

    /// The ends of what is drawn of it.
    #[inline]
    pub fn drawn_ends(&self) -> [DVec3; 2] {
        segment::part(self.edge.ends, self.span)
    }
}

impl Placed<'_> {
    /// Whether every plane keeps a point of the world.
    pub fn keeps(&self, point: DVec3) -> bool {
        self.planes().all(|plane| kept_by(plane, point) >= 0.0)
    }
}

/// How far a point is on a plane's kept side. A section outline lies in its plane only to within
/// the rounding of world coordinates, and must not be cut away for that.
#[inline]
fn kept_by(plane: &Plane, point: DVec3) -> f64 {
    let distance = plane.distance(point);
    let rounding = IN_PLANE + F64_SHARE * point.abs().max_element();
    if distance.abs() <= rounding { 0.0 } else { distance }
}

#[inline]
fn kept_span<'p>(planes: impl Iterator<Item = &'p Plane>, ends: [DVec3; 2]) -> Option<[f64; 2]> {
    segment::kept_span(planes.map(|plane| ends.map(|end| kept_by(plane, end))))
}
