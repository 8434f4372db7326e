//! The visible point of an edge nearest the cursor.
//!
//! Best first: the nearest point of any open range is tested, and if a triangle hides it, that
//! triangle's whole shadow is cut from the range. So a half-hidden edge gives the exact point at
//! which it comes into view.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::DVec3;

use super::{Choice, Contest};
use crate::candidates::{CutEdge, along};
use crate::search::{Scope, Search};
use crate::sight::Stretch;

/// A range of a stretch that may be visible. Distances are never negative, so their bits sort.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Open {
    distance_bits: u64,
    stretch: usize,
    range_bits: [u64; 2],
}

impl<'a> Search<'_, 'a> {
    /// Calls `found` with the nearest visible point of each stretch, nearest first: the stretch's
    /// index and where along its edge. It returns how far from the cursor to go on looking.
    pub(super) fn visible_points(
        &mut self,
        stretches: &[Stretch],
        mut found: impl FnMut(&Self, usize, f64) -> f64,
    ) {
        let open = |stretch: usize, range: [f64; 2]| {
            let distance_bits = stretches[stretch].nearest(range).1.to_bits();
            Reverse(Open { distance_bits, stretch, range_bits: range.map(f64::to_bits) })
        };
        let mut heap: BinaryHeap<_> = (0..stretches.len()).map(|i| open(i, [0.0, 1.0])).collect();
        let mut limit_px = f64::INFINITY;
        while let Some(Reverse(next)) = heap.pop()
            && f64::from_bits(next.distance_bits) <= limit_px
        {
            let (stretch, [from, to]) =
                (&stretches[next.stretch], next.range_bits.map(f64::from_bits));
            let (at, _) = stretch.nearest([from, to]);
            let Some(blocker) = self.sight.blocker(stretch.lifted_at(at)) else {
                limit_px = found(self, next.stretch, stretch.along_edge(at));
                continue;
            };
            let [start, end] = self.sight.shadow(&blocker, stretch, at);
            heap.extend((start > from).then(|| open(next.stretch, [from, start])));
            heap.extend((end < to).then(|| open(next.stretch, [end, to])));
        }
    }

    /// The visible point of one edge nearest the cursor.
    pub(super) fn nearest_visible(&mut self, ends: [DVec3; 2], span: [f64; 2]) -> Option<DVec3> {
        let mut stretches = Vec::new();
        Stretch::split(&self.sight.screen, ends, span, |stretch| stretches.push(stretch));
        let mut nearest = None;
        self.visible_points(&stretches, |_, _, s| {
            nearest = Some(along(ends, s));
            f64::NEG_INFINITY
        });
        nearest
    }

    pub(super) fn edge<'p>(&mut self, scope: &'p Scope<'a>) -> Option<Choice<'p, 'a>> {
        // The edge that won the pixels, once confirmed, leaves only nearer ones to look at.
        let confirmed = self.hints.edge.and_then(|ends| self.nearest_visible(ends, [0.0, 1.0]));
        let screen = self.sight.screen;
        let reach_px = confirmed.map_or(f64::INFINITY, |point| {
            screen.window.offset_px(screen.window.in_window(point)).length() + 0.5
        });
        let size_px = screen.window.half_size_px().min(glam::DVec2::splat(reach_px)) * 2.0;
        let window = pick_core::Window::new(screen.view(), screen.window.center_px(), size_px);

        let (mut stretches, mut owners) = (Vec::new(), Vec::new());
        for source in &scope.sources {
            source.edges(&window, scope.depths, |CutEdge { ends, span, .. }| {
                Stretch::split(&screen, ends, span, |stretch| {
                    stretches.push(stretch);
                    owners.push((&source.placed, ends));
                });
            });
        }
        let mut contest = Contest::new();
        self.visible_points(&stretches, |search, stretch, s| {
            let (placed, ends) = owners[stretch];
            let choice = search.choice(placed, along(ends, s), Some(ends));
            if let Some(choice) = choice.filter(|choice| search.is_sought(choice)) {
                contest.enter(choice, &search.sight.screen);
            }
            contest.limit_px
        });
        contest.winner
    }
}
