//! The last resort of a snap: a bound on its work.
//!
//! Work is counted and not timed, so that answers repeat. A shape counts as if it were traced anew
//! for each snap, so that they do not depend on the cache.

use std::cell::Cell;

use pick_geometry::Aabb;
use pick_geometry::bvh::{Bvh, Within};

/// What a search may do, and what tracing may add to that. A unit takes about a nanosecond.
const ALLOWANCES: [u64; 2] = [7_000_000, 20_000_000];
/// Each later mode gets at least one in this many.
const RENEWED_PARTS: u64 = 8;
/// No one shape counts for more. A shell cannot be traced in parts, so a few large ones would
/// else cut every snap short, long after they were cached.
const MAX_TRACING: u64 = 1_000_000;

/// A step of a search. Its value is what it costs.
#[derive(Clone, Copy, Debug)]
pub enum Work {
    /// Testing a primitive, a vertex or a known occluder.
    Glance = 30,
    /// Reaching a box of a tree, or a cell of the cover.
    Branch = 70,
    /// Placing an instance or an edge, or trying a pair.
    Placing = 150,
    /// Clipping a polygon, or looking up a shape.
    Clipping = 350,
    /// Starting a ray, or building a crossing.
    Ray = 800,
}

/// One snap's work.
#[derive(Debug)]
pub struct Budget {
    /// Both as [`ALLOWANCES`].
    spent: [Cell<u64>; 2],
    limits: [Cell<u64>; 2],
    has_cut: Cell<bool>,
}

impl Budget {
    /// Enough for about a frame, and for two more where nothing is cached.
    pub fn of_hover() -> Self {
        Self::up_to(ALLOWANCES)
    }

    /// Never spent.
    pub fn unlimited() -> Self {
        Self::up_to([u64::MAX; 2])
    }

    fn up_to(limits: [u64; 2]) -> Self {
        Self { spent: Default::default(), limits: limits.map(Cell::new), has_cut: Cell::new(false) }
    }

    /// Counts some steps.
    #[inline]
    pub fn spend(&self, work: Work, count: usize) {
        self.spent[0].update(|spent| spent + work as u64 * count as u64);
    }

    /// What all steps have cost so far.
    pub(super) fn spent_on_search(&self) -> u64 {
        self.spent[0].get()
    }

    /// Counts the tracing of a shape from some primitives.
    pub(super) fn spend_on_tracing(&self, primitives: usize) {
        self.spent[1].update(|spent| spent + tracing_cost(primitives));
    }

    /// Asks whether work that is still to do must be left undone. If so, the snap is cut short.
    #[inline]
    pub fn cuts_short(&self) -> bool {
        let is_spent = self.spent.iter().zip(&self.limits).any(|(spent, limit)| spent >= limit);
        self.has_cut.update(|has_cut| has_cut || is_spent);
        is_spent
    }

    /// Lets the next mode do a little, whatever the earlier ones have spent.
    pub fn renew(&self) {
        for ((spent, limit), allowance) in self.spent.iter().zip(&self.limits).zip(ALLOWANCES) {
            limit.update(|limit| limit.max(spent.get() + allowance / RENEWED_PARTS));
        }
    }

    /// Whether nothing was left undone.
    pub fn is_complete(&self) -> bool {
        !self.has_cut.get()
    }
}

/// What the tracing of a shape from some primitives counts for.
pub(super) fn tracing_cost(primitives: usize) -> u64 {
    (10_000 + 3_500 * primitives as u64).min(MAX_TRACING)
}

/// Visits the indices of each box of `first` and each of `second` that may overlap it, as far as the
/// budget allows. `second` should be the shorter list.
pub fn pairs_within(
    budget: &Budget,
    first: &[Aabb],
    second: &[Aabb],
    mut visit: impl FnMut(usize, usize),
) {
    if first.is_empty() || second.is_empty() || budget.cuts_short() {
        return;
    }
    budget.spend(Work::Placing, first.len() + second.len());
    let tree = Bvh::over_each(second.iter().copied());
    for (index, bounds) in first.iter().enumerate().take_while(|_| !budget.cuts_short()) {
        tree.walk(&Within(*bounds), [0.0; 2], |leaf, _| {
            budget.spend(Work::Branch, 1);
            visit(index, leaf.start);
        });
    }
}
