//! Edges as the clip planes leave them.

use glam::DVec3;
use pick_core::View;
use pick_geometry::clip::Clip;
use pick_geometry::segment;
use pick_geometry::shape::Edge;

/// A piece that the clip planes leave of an edge.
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
    /// What the clip planes and the view's depth range leave of an edge.
    #[inline]
    pub fn pieces<'c>(
        view: &'c View,
        clip: &'c Clip,
        edge: Edge,
    ) -> impl Iterator<Item = Self> + 'c {
        let spans = clip.spans(edge.ends).into_iter().filter(|[start, end]| start < end);
        spans.filter_map(move |[start, end]| {
            let (ends, is_cut) = (segment::part(edge.ends, [start, end]), [start > 0.0, end < 1.0]);
            let goes_on = [0, 1].map(|end| edge.goes_on[end] && !is_cut[end]);
            let depths =
                view.depth_planes().iter().map(|plane| ends.map(|end| plane.distance(end)));
            let span = segment::kept_span(depths)?;
            let whole =
                edge.whole.and_then(|whole| clip.part_around(whole, ends[0].midpoint(ends[1])));
            Some(Self { edge: Edge { ends, goes_on, whole, ..edge }, is_cut, span })
        })
    }

    /// The ends of what is drawn of it.
    #[inline]
    pub fn drawn_ends(&self) -> [DVec3; 2] {
        segment::part(self.edge.ends, self.span)
    }
}
