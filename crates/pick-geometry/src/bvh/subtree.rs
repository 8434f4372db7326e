//! A tree node by node, for a search that goes down two at once.

use std::ops::Range;

use glam::DAffine3;

use super::node::{Child, Node};
use super::tree::Bvh;
use crate::Aabb;

/// A node or a leaf.
#[derive(Clone, Copy, Debug)]
pub struct Subtree {
    /// In the tree's own axes, and rounded to f32.
    pub bounds: Aabb,
    child: Child,
}

impl Subtree {
    /// Its entries, if it is a leaf.
    #[inline]
    pub fn entries(&self) -> Option<Range<usize>> {
        self.child.entries()
    }
}

impl Bvh {
    /// What takes the boxes of subtrees into the frame of the tree's user.
    pub fn outer_from_tree(&self) -> DAffine3 {
        self.tree_from_outer()
            .map_or(DAffine3::IDENTITY, |turn| DAffine3::from_mat3(turn.transpose()))
    }

    /// `None` if the tree is empty.
    pub fn root(&self) -> Option<Subtree> {
        let bounds = self.unpadded(self.nodes.first()?.bounds()).non_empty()?;
        Some(Subtree { bounds, child: Child::ROOT })
    }

    /// What hangs in a node. A leaf has nothing.
    #[inline]
    pub fn children(&self, parent: &Subtree) -> impl Iterator<Item = Subtree> + use<'_> {
        let node = parent.child.node().map_or(&Node::EMPTY, |index| &self.nodes[index]);
        let lanes = (0..4).filter(|&lane| node.children[lane] != Child::NONE);
        lanes.map(|lane| Subtree {
            bounds: self.unpadded(node.bounds_of(lane)),
            child: node.children[lane],
        })
    }
}
