//! A best-first search, by any measure that the caller has of a box.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::descend::{Branch, Next};
use super::probe::{BoxTest, Probe};
use super::tree::Bvh;
use crate::Block;

impl Bvh {
    /// Visits the nodes and leaves that a probe may meet within `range`, by rising `rank`, each with
    /// its own. No rank may be negative, or less than that of a box around it.
    pub fn best_first<P: Probe>(
        &self,
        probe: &P,
        [near, far]: [f64; 2],
        rank: impl Fn(&Block) -> f64,
        mut visit: impl FnMut(Branch, f64) -> Next,
    ) {
        if self.nodes.is_empty() || near > far {
            return;
        }
        let test = self.box_test(probe, near);
        let (mut entered, mut open) = (Some(0), BinaryHeap::new());
        loop {
            if let Some(index) = entered {
                let (met, _) = test.test(&self.nodes[index].lanes, test.local(far));
                for lane in (0..4).filter(|lane| met >> lane & 1 == 1) {
                    // The bits of numbers that are not negative sort as the numbers do.
                    open.push(Reverse((rank(&self.block_of(index, lane)).to_bits(), index, lane)));
                }
            }
            let Some(Reverse((bits, index, lane))) = open.pop() else { return };
            let Some(branch) = self.branch(index, lane) else {
                entered = None;
                continue;
            };
            entered = match visit(branch, f64::from_bits(bits)) {
                Next::Onward => self.nodes[index].children[lane].node(),
                Next::Skip => None,
                Next::Stop => return,
            };
        }
    }
}
