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

use crate::occlusion::Occlusion;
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
        while let Some(Open { stretch: index, range: [from, to], place, .. }) =
            self.open.pop().filter(|open| open.distance_px <= limit_px)
        {
            if occlusion.budget.cuts_short() {
                return None;
            }
            occlusion.budget.spend(Work::Placing, 1);
            let stretch = &self.stretches[index];
            let Some(blocker) = occlusion.blocker(stretch.lifted_at(place)) else {
                let (number, ends) = self.edges[index];
                return Some((number, segment::point_at(ends, stretch.share_of_edge(place))));
            };
            let [start, end] = stretch.hidden_range(&blocker, place);
            debug_assert!(start < place && place < end, "the search must move on");
            if start > from {
                self.open.push(open(&self.stretches, index, [from, start]));
            }
            if end < to {
                self.open.push(open(&self.stretches, index, [end, to]));
            }
        }
        None
    }
}

fn open(stretches: &[Stretch], stretch: usize, range: [f64; 2]) -> Open {
    let (place, distance_px) = stretches[stretch].nearest(range);
    Open { stretch, range, place, distance_px }
}
