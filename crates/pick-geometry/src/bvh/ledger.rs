//! Where each leaf and node of an edited tree hangs.

use super::wear::Wear;

/// A lane of a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Place(u32);

impl Place {
    /// Of the root, and of a leaf that is not in the tree.
    pub(super) const NOWHERE: Self = Self(u32::MAX);

    pub(super) const fn new(node: usize, lane: usize) -> Self {
        Self((node << 2 | lane) as u32)
    }

    pub(super) fn node_and_lane(self) -> Option<(usize, usize)> {
        (self != Self::NOWHERE).then_some((self.0 as usize >> 2, self.0 as usize & 3))
    }
}

/// What edits must know beside the nodes.
#[derive(Clone, Debug, Default)]
pub(super) struct Ledger {
    /// Where each leaf and node hangs.
    pub(super) of_leaf: Vec<Place>,
    pub(super) of_node: Vec<Place>,
    /// Of each node.
    pub(super) wear: Vec<Wear>,
    pub(super) free_nodes: Vec<usize>,
}
