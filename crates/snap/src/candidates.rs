//! The features that lie in a window, cut by the clip planes.

use glam::{DVec2, DVec3};
use pick_core::pixel::{EdgeStroke, Kind};
use pick_core::{Plane, Window, kept_span};
use pick_scene::cull::{Placed, Stage};
use pick_scene::edges::{Edge, PlacedEdges};

/// How far a point is on a plane's kept side. A section outline lies in its plane only to within
/// the rounding of world coordinates, and must not be cut away for that.
#[inline]
fn kept_by(plane: &Plane, point: DVec3) -> f64 {
    let distance = plane.distance(point);
    if distance.abs() <= 1e-10 + 1e-14 * point.abs().max_element() { 0.0 } else { distance }
}

fn clip<'p>(planes: impl Iterator<Item = &'p Plane>, [a, b]: [DVec3; 2]) -> Option<[f64; 2]> {
    kept_span(planes.map(|plane| (kept_by(plane, a), kept_by(plane, b))))
}

/// The point at `s` along a segment; at 0 and 1 exactly its ends.
#[inline]
pub(crate) fn along([a, b]: [DVec3; 2], s: f64) -> DVec3 {
    if s == 1.0 { b } else { a + (b - a) * s }
}

/// One set of features of an instance that may show.
#[derive(Clone, Debug)]
pub(crate) struct Source<'a> {
    pub(crate) placed: Placed<'a>,
    pub(crate) features: PlacedEdges,
}

/// What the clip planes leave of an edge.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CutEdge {
    pub(crate) ends: [DVec3; 2],
    /// Whether a clip plane made that end.
    pub(crate) is_cut: [bool; 2],
    /// The part between the near and far planes.
    pub(crate) span: [f64; 2],
    pub(crate) centre: Option<DVec3>,
}

impl CutEdge {
    pub(crate) fn new(window: &Window<'_>, placed: &Placed<'_>, edge: Edge) -> Option<Self> {
        let kept = clip(placed.section_planes(), edge.ends).filter(|[start, end]| start < end)?;
        let ends = kept.map(|s| along(edge.ends, s));
        let span = clip(window.view().depth_planes().iter(), ends)?;
        Some(Self { ends, is_cut: [kept[0] > 0.0, kept[1] < 1.0], span, centre: edge.centre })
    }
}

impl Source<'_> {
    pub(crate) fn keeps(&self, point: DVec3) -> bool {
        self.placed.planes().all(|plane| kept_by(plane, point) >= 0.0)
    }

    pub(crate) fn edges(
        &self,
        window: &Window<'_>,
        depths: [f64; 2],
        mut visit: impl FnMut(CutEdge),
    ) {
        self.features.edges(window, depths, |edge| {
            CutEdge::new(window, &self.placed, edge).into_iter().for_each(&mut visit);
        });
    }
}

pub(crate) fn add_sources<'a>(
    stage: &Stage<'a>,
    placed: &Placed<'a>,
    crease_degrees: f64,
    sources: &mut Vec<Source<'a>>,
) {
    if placed.cutting_planes().is_some() {
        stage.features(placed, crease_degrees, |features| {
            sources.push(Source { placed: *placed, features })
        });
    }
}

pub(crate) fn feature_edges(
    sources: &[Source<'_>],
    window: &Window<'_>,
    depths: [f64; 2],
    shows: impl Fn([DVec3; 2]) -> bool,
) -> Vec<EdgeStroke> {
    let mut edges = Vec::new();
    for source in sources {
        source.edges(window, depths, |edge| {
            let ends = edge.span.map(|s| along(edge.ends, s));
            if shows(ends) {
                edges.push(EdgeStroke {
                    ends,
                    id: source.placed.pixel(Kind::Edge, edges.len() as u32),
                });
            }
        });
    }
    edges
}

/// Keeps those nearest the window's centre on screen, and numbers them again.
pub(crate) fn keep_nearest(edges: &mut Vec<EdgeStroke>, window: &Window<'_>, count: usize) {
    if edges.len() > count {
        edges.sort_by_cached_key(|edge| {
            let ends = edge.ends.map(|end| window.in_window(end));
            let nearest = along(ends, window.nearest_on_segment(ends, DVec2::ZERO));
            window.offset_px(nearest).length_squared().to_bits()
        });
        edges.truncate(count);
        (0..).zip(edges).for_each(|(index, edge)| edge.id.primitive = index);
    }
}

/// Every feature edge in a window, hidden or not.
pub fn edges_in(stage: &Stage<'_>, window: &Window<'_>, crease_degrees: f64) -> Vec<EdgeStroke> {
    let mut sources = Vec::new();
    stage.within(window, f64::INFINITY, |placed| {
        add_sources(stage, placed, crease_degrees, &mut sources)
    });
    let shows =
        |ends: [DVec3; 2]| window.clip_segment(ends.map(|end| window.in_window(end))).is_some();
    feature_edges(&sources, window, window.depth_range(), shows)
}
