//! The visible points of edges, nearest the cursor first.
//!
//! This is a best-first search over the ranges that may still be visible. The nearest point of any
//! is tested, and if a triangle hides it, that triangle's whole shadow is cut from the range. So a
//! half-hidden edge gives the exact point at which it comes into view.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use glam::DVec3;
use pick_geometry::segment;
use pick_scene::stage::{CutEdge, Work};

use crate::occlusion::{Blocker, Occlusion};
use crate::screen::Screen;
use crate::stretch::Stretch;

/// A range of a stretch that may be visible.
struct Open {
    stretch: usize,
    range: [f64; 2],
    /// Its place nearest the cursor, and how near that is.
    place: f64,
    distance_px: f64,
}

/// The nearest is the greatest, since that is what a heap gives first.
impl Ord for Open {
    fn cmp(&self, other: &Self) -> Ordering {
        (other.distance_px.total_cmp(&self.distance_px))
            .then(other.stretch.cmp(&self.stretch))
            .then(other.range[0].total_cmp(&self.range[0]))
    }
}

impl PartialOrd for Open {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Open {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Open {}

#[derive(Default)]
pub(crate) struct VisiblePoints {
    stretches: Vec<Stretch>,
    /// For each stretch, the caller's number for its edge and that edge's ends.
    edges: Vec<(usize, [DVec3; 2])>,
    open: BinaryHeap<Open>,
    /// The range of the point that was last given.
    last: Option<Open>,
}

impl VisiblePoints {
    /// Adds an edge under a number, and says whether any of it is in the region.
    pub(crate) fn add(&mut self, screen: &Screen<'_>, cut: &CutEdge, number: usize) -> bool {
        let before = self.stretches.len();
        Stretch::split(screen, cut, |stretch| {
            self.stretches.push(stretch);
            self.edges.push((number, cut.edge.ends));
            self.open.push(open(&self.stretches, self.stretches.len() - 1, [0.0, 1.0]));
        });
        self.stretches.len() > before
    }

    /// The next within `limit_px` of the cursor, with the number of its edge.
    pub(crate) fn next(
        &mut self,
        occlusion: &mut Occlusion<'_>,
        limit_px: f64,
    ) -> Option<(usize, DVec3)> {
        while let Some(nearest) = self.open.pop().filter(|open| open.distance_px <= limit_px) {
            if occlusion.budget.cuts_short() {
                return None;
            }
            occlusion.budget.spend(Work::Placing, 1);
            let (stretch, place) = (&self.stretches[nearest.stretch], nearest.place);
            let Some(blocker) = occlusion.blocker(stretch.lifted_at(place)) else {
                let (number, ends) = self.edges[nearest.stretch];
                let point = segment::point_at(ends, stretch.share_of_edge(place));
                self.last = Some(nearest);
                return Some((number, point));
            };
            self.reopen(&nearest, &blocker);
        }
        None
    }

    /// Goes on along the edge of the last point, as if that had been hidden.
    pub(crate) fn pass_last(&mut self) {
        if let Some(last) = self.last.take() {
            self.reopen(&last, &Blocker::Shapeless);
        }
    }

    /// Adds what a blocker at its nearest place leaves of a range.
    fn reopen(
        &mut self,
        &Open { stretch, range: [from, to], place, .. }: &Open,
        blocker: &Blocker<'_>,
    ) {
        let [start, end] = self.stretches[stretch].hidden_range(blocker, place);
        debug_assert!(start < place && place < end, "the search must move on");
        if start > from {
            self.open.push(open(&self.stretches, stretch, [from, start]));
        }
        if end < to {
            self.open.push(open(&self.stretches, stretch, [end, to]));
        }
    }
}

fn open(stretches: &[Stretch], stretch: usize, range: [f64; 2]) -> Open {
    let (place, distance_px) = stretches[stretch].nearest(range);
    Open { stretch, range, place, distance_px }
}
