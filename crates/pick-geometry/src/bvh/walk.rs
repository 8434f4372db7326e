//! Walking a tree: depth first, and among a node's children the nearest first.

use std::ops::Range;

use arrayvec::ArrayVec;
use glam::Vec4;

use super::node::{Child, MAX_DEPTH};
use super::probe::{BoxTest, Probe};
use super::tree::Bvh;

/// A child that was met, and the t at which it is entered.
#[derive(Clone, Copy)]
struct Met {
    child: Child,
    entry: f32,
}

/// Each level leaves up to three children for later.
type Stack = ArrayVec<Met, { 3 * MAX_DEPTH as usize }>;

impl Bvh {
    /// Calls `visit` with every leaf that the probe may meet within `range`, roughly front to back.
    /// `visit` may lower the far end, which it is handed, to skip what lies behind. Returns that end.
    #[inline]
    pub fn walk<P: Probe>(
        &self,
        probe: &P,
        [near, mut far]: [f64; 2],
        mut visit: impl FnMut(Range<usize>, &mut f64),
    ) -> f64 {
        if self.nodes.is_empty() || near > far {
            return far;
        }
        let test = self.box_test(probe, near);
        let (mut child, mut limit, mut later) = (Child::ROOT, test.local(far), Stack::new());
        loop {
            if let Some(index) = child.node() {
                let node = &self.nodes[index];
                let (met, entries) = if child.has_slabs() {
                    test.test_with_slabs(&node.lanes, &self.nodes[index + 1].lanes, limit)
                } else {
                    test.test(&node.lanes, limit)
                };
                if met != 0 {
                    child = nearest(met, &node.children, entries, &mut later);
                    continue;
                }
            } else if let Some(entries) = child.entries() {
                visit(entries, &mut far);
                limit = test.local(far);
            }
            child = loop {
                match later.pop() {
                    Some(met) if met.entry > limit => {}
                    Some(met) => break met.child,
                    None => return far,
                }
            };
        }
    }

    /// Whether the probe may meet a leaf within `range` that `counts`.
    #[inline]
    pub fn meets<P: Probe>(
        &self,
        probe: &P,
        range: [f64; 2],
        mut counts: impl FnMut(Range<usize>) -> bool,
    ) -> bool {
        let mut is_met = false;
        self.walk(probe, range, |leaf, far| {
            if counts(leaf) {
                (is_met, *far) = (true, f64::NEG_INFINITY);
            }
        });
        is_met
    }
}

/// The nearest of the children with a bit in `met`. The others are left for `later`, the farthest
/// first. Each count has its own sorting network, since nearly always one or two are met.
#[inline(always)]
fn nearest(mut met: u32, children: &[Child; 4], entries: Vec4, later: &mut Stack) -> Child {
    let entries = entries.to_array();
    let next = |met: &mut u32| {
        // `& 3` changes nothing, and spares the bounds checks.
        let lane = met.trailing_zeros() as usize & 3;
        *met &= *met - 1;
        Met { child: children[lane], entry: entries[lane] }
    };
    let a = next(&mut met);
    if met == 0 {
        return a.child;
    }
    let (a, b) = in_order(a, next(&mut met));
    if met == 0 {
        later.push(b);
        return a.child;
    }
    let (b, c) = in_order(b, next(&mut met));
    let (a, b) = in_order(a, b);
    if met == 0 {
        later.push(c);
        later.push(b);
        return a.child;
    }
    let (c, d) = in_order(c, next(&mut met));
    let (b, c) = in_order(b, c);
    let (a, b) = in_order(a, b);
    later.push(d);
    later.push(c);
    later.push(b);
    a.child
}

#[inline(always)]
fn in_order(a: Met, b: Met) -> (Met, Met) {
    std::hint::select_unpredictable(b.entry < a.entry, (b, a), (a, b))
}
