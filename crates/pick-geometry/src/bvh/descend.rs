//! A walk that shows each box to its caller, who may know that all in it is of no interest.

use std::ops::{ControlFlow, Range};

use arrayvec::ArrayVec;
use glam::{DAffine3, DMat3, Vec4};

use super::node::Child;
use super::probe::{BoxTest, Probe};
use super::tree::Bvh;
use crate::Block;
use crate::order::sort_short;

/// What [`Bvh::descend`] has come to.
#[derive(Clone, Debug)]
pub enum Branch {
    /// An inner node, with its box.
    Node(Block),
    /// A leaf, with its entries.
    Leaf(Range<usize>),
}

/// How [`Bvh::descend`] goes on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Next {
    /// Into the node, or after a leaf.
    Onward,
    /// Past the node.
    Skip,
    /// Not at all.
    Stop,
}

impl Bvh {
    /// Visits the nodes and leaves that a probe may meet within `range`, roughly front to back.
    /// Breaks if it was stopped.
    pub fn descend<P: Probe>(
        &self,
        probe: &P,
        [near, far]: [f64; 2],
        mut visit: impl FnMut(Branch) -> Next,
    ) -> ControlFlow<()> {
        if self.nodes.is_empty() || near > far {
            return ControlFlow::Continue(());
        }
        let test = self.box_test(probe, near);
        Descent { tree: self, limit: test.local(far), test }.enter(0, &mut visit)
    }

    /// What hangs in a lane of a node.
    #[inline]
    pub(super) fn branch(&self, node: usize, lane: usize) -> Option<Branch> {
        let child = self.nodes[node].children[lane];
        let inner = || (child != Child::NONE).then(|| Branch::Node(self.block_of(node, lane)));
        child.entries().map(Branch::Leaf).or_else(inner)
    }

    /// Its box, in the frame around the tree.
    #[inline]
    pub(super) fn block_of(&self, node: usize, lane: usize) -> Block {
        let block = Block::of(&self.padded(self.nodes[node].bounds_of(lane)));
        let turned = |turn: &DMat3| block.transformed(&DAffine3::from_mat3(turn.transpose()));
        self.tree_from_outer().as_ref().map_or(block, turned)
    }

    /// Cuts the primitives of a tree made by [`Bvh::over_runs`] into runs of at most `size`, each
    /// of subtrees that hang in one node. Gives the first primitive of each run, in rising order.
    pub fn run_starts(&self, size: usize) -> Vec<u32> {
        let mut starts = Vec::new();
        if !self.nodes.is_empty()
            && let Some(all) = self.cut_into_runs(Child::ROOT, size, &mut starts)
        {
            starts.push(all.start as u32);
        }
        starts.sort_unstable();
        starts
    }

    /// Gives all the primitives below a child if they are few enough, and else cuts them up.
    fn cut_into_runs(
        &self,
        child: Child,
        size: usize,
        starts: &mut Vec<u32>,
    ) -> Option<Range<usize>> {
        let Some(node) = child.node() else { return child.entries() };
        let children = self.nodes[node].children.into_iter().filter(|child| *child != Child::NONE);
        let count = children.clone().count();
        let mut runs: ArrayVec<Range<usize>, 4> =
            children.filter_map(|child| self.cut_into_runs(child, size, starts)).collect();
        sort_short(&mut runs, |a, b| a.start.cmp(&b.start));
        let (first, last) = (runs.first()?.start, runs.last()?.end);
        if runs.len() == count && last - first <= size {
            return Some(first..last);
        }
        let mut open = 0..0;
        for run in runs {
            if open.is_empty() || run.start != open.end || run.end - open.start > size {
                starts.push(run.start as u32);
                open.start = run.start;
            }
            open.end = run.end;
        }
        None
    }
}

struct Descent<'a, T> {
    tree: &'a Bvh,
    test: T,
    limit: f32,
}

impl<T: BoxTest> Descent<'_, T> {
    fn enter(&self, index: usize, visit: &mut impl FnMut(Branch) -> Next) -> ControlFlow<()> {
        let node = &self.tree.nodes[index];
        let (met, entries) = self.test.test(&node.lanes, self.limit);
        for lane in nearest_first(met, entries) {
            let Some(branch) = self.tree.branch(index, lane) else { continue };
            match (visit(branch), node.children[lane].node()) {
                (Next::Stop, _) => return ControlFlow::Break(()),
                (Next::Onward, Some(below)) => self.enter(below, visit)?,
                _ => {}
            }
        }
        ControlFlow::Continue(())
    }
}

/// The lanes with a bit in `met`. It stands apart so that each kind of visitor does not bring a sort of its own.
fn nearest_first(met: u32, entries: Vec4) -> ArrayVec<usize, 4> {
    let mut lanes: ArrayVec<usize, 4> = (0..4).filter(|lane| met >> lane & 1 == 1).collect();
    sort_short(&mut lanes, |&a, &b| entries[a].total_cmp(&entries[b]));
    lanes
}
