//! Possible answers, and which of the visible ones wins.

use std::cmp::Ordering;

use glam::DVec3;
use pick_core::CircularArc;
use pick_core::rank::TIE_PX;
use pick_geometry::segment;
use pick_geometry::shape::Edge;
use pick_geometry::tolerance::{SAME_DEPTH_SHARE, SAME_DISTANCE_PX};
use pick_scene::stage::{CutEdge, Placed};

use crate::screen::Screen;

/// Of a piece of a bent edge. The next piece leaves its line by less.
const JOINT_SHARE: f64 = 0.01;

/// One face of an instance.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Face {
    Triangle(u32),
    /// With its outward normal.
    Cap(DVec3),
}

/// A possible answer.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Candidate<'a> {
    pub(crate) placed: &'a Placed<'a>,
    pub(crate) point: DVec3,
    /// The edge or axis on which it lies.
    pub(crate) edge: Option<[DVec3; 2]>,
    /// Where it touches its mesh: the point itself, or for a centre a point of the rim.
    pub(crate) touch: DVec3,
    /// Set if it belongs to one face, whatever else is at `touch`.
    pub(crate) face: Option<Face>,
    /// The whole arc that it is on, or is the centre of.
    pub(crate) arc: Option<CircularArc>,
    /// From the cursor. This and the depth are of what it is found by: for a centre, perhaps its rim.
    pub(crate) distance_px: f64,
    pub(crate) depth: f64,
}

impl<'a> Candidate<'a> {
    /// A candidate anywhere on screen. `None` behind the eye.
    #[inline]
    pub(crate) fn new(screen: &Screen<'_>, placed: &'a Placed<'a>, point: DVec3) -> Option<Self> {
        let in_window = screen.window.in_window(point);
        let (distance_px, depth) = (screen.window.offset_px(in_window).length(), in_window.depth);
        let candidate = Self {
            placed,
            point,
            edge: None,
            touch: point,
            face: None,
            arc: None,
            distance_px,
            depth,
        };
        screen.window.is_ahead(in_window).then_some(candidate)
    }

    /// A candidate at a point of an instance, if that is in the region and is not cut away.
    #[inline]
    pub(crate) fn in_region(
        screen: &Screen<'_>,
        placed: &'a Placed<'a>,
        point: DVec3,
    ) -> Option<Self> {
        (screen.contains(point) && placed.keeps(point, 0.0))
            .then(|| Self::new(screen, placed, point))?
    }

    /// A candidate at a share along an edge, if that is drawn and in the region.
    #[inline]
    pub(crate) fn along(
        screen: &Screen<'_>,
        placed: &'a Placed<'a>,
        cut: &CutEdge,
        share: f64,
    ) -> Option<Self> {
        let point = segment::point_at(cut.edge.ends, share);
        if !((cut.span[0]..=cut.span[1]).contains(&share) && screen.contains(point)) {
            return None;
        }
        Some(Self::new(screen, placed, point)?.on_edge(&cut.edge))
    }

    /// A candidate at a share along the whole of which an edge may be a piece, if that is this piece.
    pub(crate) fn along_whole(
        screen: &Screen<'_>,
        placed: &'a Placed<'a>,
        cut: &CutEdge,
        share: f64,
    ) -> Option<Self> {
        let Some(whole) = cut.edge.whole else { return Self::along(screen, placed, cut, share) };
        let point = segment::point_at(whole, share);
        let on_piece = segment::foot(cut.edge.ends, point);
        // At a joint, both pieces must not leave it to each other.
        let is_on_piece = (-JOINT_SHARE..=1.0 + JOINT_SHARE).contains(&on_piece);
        let drawn =
            Self::along(screen, placed, cut, is_on_piece.then_some(on_piece.clamp(0.0, 1.0))?)?;
        Some(Self::new(screen, placed, point)?.on_edge(&cut.edge).touching(drawn.point))
    }

    pub(crate) fn on_edge(self, edge: &Edge) -> Self {
        Self { edge: Some(edge.whole.unwrap_or(edge.ends)), ..self }
    }

    pub(crate) const fn on_arc(self, arc: Option<CircularArc>) -> Self {
        Self { arc, ..self }
    }

    pub(crate) const fn on_face(self, face: Face) -> Self {
        Self { face: Some(face), ..self }
    }

    /// A fitted point that this one of the mesh stands for, such as the centre of its rim. `None`
    /// behind the eye.
    pub(crate) fn standing_for(self, screen: &Screen<'_>, fitted: DVec3) -> Option<Self> {
        let is_ahead = screen.window.is_ahead(screen.window.in_window(fitted));
        is_ahead.then_some(Self { point: fitted, ..self })
    }

    pub(crate) const fn touching(self, touch: DVec3) -> Self {
        Self { touch, ..self }
    }
}

/// Takes visible candidates in order of their distance from the cursor, and keeps the winner.
#[derive(Debug)]
pub(crate) struct Contest<'a> {
    /// Candidates within this distance tie with the first. Farther ones cannot win.
    pub(crate) limit_px: f64,
    pub(crate) winner: Option<Candidate<'a>>,
}

impl<'a> Contest<'a> {
    /// For candidates no farther from the cursor than this, and those that tie with them.
    pub(crate) const fn within(limit_px: f64) -> Self {
        Self { limit_px, winner: None }
    }

    /// Whether a candidate would be the winner so far, if it is visible.
    pub(crate) fn is_led_by(&self, screen: &Screen<'_>, candidate: &Candidate<'_>) -> bool {
        self.winner.is_none_or(|winner| break_tie(screen, candidate, &winner).is_lt())
    }

    pub(crate) fn enter(&mut self, screen: &Screen<'_>, candidate: Candidate<'a>) {
        if self.winner.is_none() {
            self.limit_px = candidate.distance_px + TIE_PX;
        }
        if self.is_led_by(screen, &candidate) {
            self.winner = Some(candidate);
        }
    }
}

/// Orders two candidates that appear at one place. Each rule decides unless it is within rounding,
/// so that the answer does not change when a model is moved or its triangles are shuffled.
fn break_tie(screen: &Screen<'_>, later: &Candidate<'_>, earlier: &Candidate<'_>) -> Ordering {
    let noise = SAME_DEPTH_SHARE * screen.tolerance(later.depth);
    let is_farther = later.distance_px > earlier.distance_px + SAME_DISTANCE_PX;
    compare(later.depth, earlier.depth, noise)
        .then(if is_farther { Ordering::Greater } else { Ordering::Equal })
        .then_with(|| later.placed.target().cmp(&earlier.placed.target()))
        .then_with(|| compare_edges(screen, [later, earlier], noise))
}

/// Of one item's edges that meet at a point: the longest, then the one that leads towards the eye,
/// then to the left, then up.
fn compare_edges(screen: &Screen<'_>, pair: [&Candidate<'_>; 2], noise: f64) -> Ordering {
    let edges = pair.map(|candidate| candidate.edge.unwrap_or([candidate.point; 2]));
    let [first_length, second_length] = edges.map(|[a, b]| a.distance(b));
    let [first, second] = edges.map(|[a, b]| screen.window.in_window(a.midpoint(b)));
    compare(second_length, first_length, noise)
        .then(compare(first.depth, second.depth, noise))
        .then(compare(first.xy.x, second.xy.x, noise))
        .then(compare(first.xy.y, second.xy.y, noise))
}

fn compare(a: f64, b: f64, noise: f64) -> Ordering {
    if (a - b).abs() > noise { a.total_cmp(&b) } else { Ordering::Equal }
}
