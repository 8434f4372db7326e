//! When edits have made a subtree poor enough to be built again.
//!
//! As in Galperin and Rivest's "Scapegoat Trees" (1993), a subtree first takes insertions in
//! proportion to its size, which pay for building it. A small one is then built in any case. A large
//! one would stall its edit, so it must also have grown or become tangled. Moves within a steady
//! crowd do neither.

use glam::Vec3A;

use super::node::{Node, half_area};

/// A subtree takes one insertion for this many leaves that it was built with.
const LEAVES_PER_INSERTION: u32 = 2;
/// Or this many, if that is more.
const MIN_INSERTIONS: u32 = 8;
/// A subtree that was built with no more leaves is built again in a hundredth of a frame.
const MAX_SMALL_LEAVES: u32 = 128;
/// A large one may come to this many times the leaves, or the overlap, that it was built with.
const MAX_GROWTH: f32 = 1.5;

/// What has become of the subtree under a node since it was built.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Wear {
    built_leaves: u32,
    built_overlap: f32,
    leaves: u32,
    insertions: u32,
}

impl Wear {
    /// Of a node that was just built over so many leaves.
    pub(super) fn new(node: &Node, leaves: u32) -> Self {
        Self { built_leaves: leaves, built_overlap: overlap(node), leaves, insertions: 0 }
    }

    pub(super) const fn take_leaf(&mut self) {
        self.leaves += 1;
        self.insertions = self.insertions.saturating_add(1);
    }

    pub(super) const fn lose_leaf(&mut self) {
        self.leaves -= 1;
    }

    pub(super) fn is_worn_out(&self, node: &Node) -> bool {
        let is_paid_for =
            self.insertions >= (self.built_leaves / LEAVES_PER_INSERTION).max(MIN_INSERTIONS);
        is_paid_for
            && (self.built_leaves <= MAX_SMALL_LEAVES
                || self.leaves as f32 >= MAX_GROWTH * self.built_leaves as f32
                || overlap(node) > MAX_GROWTH * self.built_overlap)
    }
}

/// How many of its children a ray that meets a node's box meets on average: their area over its own.
fn overlap(node: &Node) -> f32 {
    let (min, max) = node.bounds();
    let own = half_area((max - min).max(Vec3A::ZERO));
    node.half_areas().element_sum() / own.max(f32::MIN_POSITIVE)
}
