//! Adding, moving and removing one leaf of a tree, in about logarithmic time.
//!
//! A leaf goes down to the child whose box it grows least, after Goldsmith and Salmon, "Automatic
//! Creation of Object Hierarchies for Ray Tracing" (1987). Such choices add up to a poor tree, so
//! all below a node is built again once that is [worn](super::wear).

use std::iter::successors;

use glam::{Vec3A, Vec4};

use super::build::{self, Entry, MAX_BUILT_DEPTH};
use super::ledger::{Ledger, Place};
use super::node::{Child, MAX_DEPTH, Node};
use super::tree::Bvh;
use super::wear::Wear;
use crate::Aabb;

impl Bvh {
    /// Does now what the first [`Bvh::set`] would have to.
    #[must_use]
    pub fn ready_for_edits(mut self) -> Self {
        self.editor();
        self
    }

    /// Gives a leaf of a tree made by [`Bvh::over_each`] a box, or with an empty one removes it.
    ///
    /// `false` if edits have worn out the whole tree. It must then be built again.
    #[must_use]
    pub fn set(&mut self, leaf: u32, bounds: &Aabb) -> bool {
        let entry = Entry::new(leaf, bounds, self.origin);
        if bounds.is_empty() {
            self.editor().remove(leaf);
            return true;
        }
        let (min, max) = entry.corners();
        self.reach = self.reach.max(min.abs().max(max.abs()).max_element().into());
        let mut editor = self.editor();
        editor.refit(&entry) || {
            editor.remove(leaf);
            editor.insert(&entry)
        }
    }

    fn editor(&mut self) -> Editor<'_> {
        let (is_new, count) = (self.ledger.is_none(), self.nodes.len());
        let ledger = self.ledger.get_or_insert_default();
        let mut editor = Editor { nodes: &mut self.nodes, ledger };
        if is_new && count > 0 {
            editor.ledger.of_node = vec![Place::NOWHERE; count];
            editor.ledger.wear = vec![Wear::default(); count];
            editor.enrol(0);
        }
        editor
    }
}

struct Editor<'a> {
    nodes: &'a mut Vec<Node>,
    ledger: &'a mut Ledger,
}

impl Editor<'_> {
    /// Enters all below a new node in the ledger, and returns how many leaves that is.
    fn enrol(&mut self, node: usize) -> u32 {
        let mut leaves = 0;
        for (lane, child) in self.nodes[node].children.into_iter().enumerate() {
            self.record(child, Place::new(node, lane));
            leaves += child.node().map_or(u32::from(child != Child::NONE), |node| self.enrol(node));
        }
        self.ledger.wear[node] = Wear::new(&self.nodes[node], leaves);
        leaves
    }

    fn record(&mut self, child: Child, place: Place) {
        let Ledger { of_leaf, of_node, .. } = self.ledger;
        if let Some(node) = child.node() {
            of_node[node] = place;
        } else if let Some(leaf) = child.entries() {
            of_leaf.resize(of_leaf.len().max(leaf.end), Place::NOWHERE);
            of_leaf[leaf.start] = place;
        }
    }

    fn place_of(&self, leaf: u32) -> Option<(usize, usize)> {
        self.ledger.of_leaf.get(leaf as usize)?.node_and_lane()
    }

    /// Hangs a child in a lane, and fits the boxes above it.
    fn hang(&mut self, node: usize, lane: usize, child: Child, mut bounds: (Vec3A, Vec3A)) {
        let mut place = Place::new(node, lane);
        self.nodes[node].children[lane] = child;
        self.record(child, place);
        while let Some((node, lane)) = place.node_and_lane() {
            self.nodes[node].set_bounds(lane, bounds.0, bounds.1);
            (bounds, place) = (self.nodes[node].bounds(), self.ledger.of_node[node]);
        }
    }

    /// Leaves a leaf where it hangs, if its new box is within that of its node.
    fn refit(&mut self, entry: &Entry) -> bool {
        let Some((node, lane)) = self.place_of(entry.id()) else { return false };
        let ((low, high), (min, max)) = (self.nodes[node].bounds(), entry.corners());
        let fits = low.cmple(min).all() && high.cmpge(max).all();
        if fits {
            self.hang(node, lane, entry.leaf(), (min, max));
        }
        fits
    }

    fn remove(&mut self, leaf: u32) {
        let Some((node, lane)) = self.place_of(leaf) else { return };
        self.ledger.of_leaf[leaf as usize] = Place::NOWHERE;
        self.hang(node, lane, Child::NONE, Node::EMPTY.bounds());
        let Ledger { of_node, wear, .. } = self.ledger;
        successors(Some(node), |&below| Some(of_node[below].node_and_lane()?.0))
            .for_each(|above| wear[above].lose_leaf());
        // A node with one child gives way to that.
        let mut left = self.nodes[node].children.into_iter().filter(|child| *child != Child::NONE);
        if let (Some(only), None) = (left.next(), left.next())
            && let Some((parent, lane)) = self.ledger.of_node[node].node_and_lane()
        {
            self.hang(parent, lane, only, self.nodes[node].bounds());
            self.ledger.free_nodes.push(node);
        }
    }

    /// `false` if the root would have to be built again.
    fn insert(&mut self, entry: &Entry) -> bool {
        let mut node = 0;
        for depth in 0..MAX_DEPTH - MAX_BUILT_DEPTH {
            let Some(wear) = self.ledger.wear.get_mut(node) else { break };
            if wear.is_worn_out(&self.nodes[node]) {
                return self.rebuild(node, depth, entry);
            }
            wear.take_leaf();
            let lane = best_lane(&self.nodes[node], entry);
            match self.nodes[node].children[lane].node() {
                Some(below) => node = below,
                None => {
                    self.insert_at(node, lane, entry);
                    return true;
                }
            }
        }
        false
    }

    /// Adds a leaf beside the leaf in a lane, or where there is room.
    fn insert_at(&mut self, node: usize, lane: usize, entry: &Entry) {
        let children = self.nodes[node].children;
        if let Some(free) = children.iter().position(|child| *child == Child::NONE) {
            return self.hang(node, free, entry.leaf(), entry.corners());
        }
        let (pair, bounds) = (self.new_node(), self.nodes[node].bounds_of(lane));
        self.hang(node, lane, Child::inner(pair), bounds);
        self.hang(pair, 0, children[lane], bounds);
        self.hang(pair, 1, entry.leaf(), entry.corners());
        self.enrol(pair);
    }

    fn new_node(&mut self) -> usize {
        let node = self.ledger.free_nodes.pop().unwrap_or_else(|| {
            self.nodes.push(Node::EMPTY);
            self.ledger.of_node.push(Place::NOWHERE);
            self.ledger.wear.push(Wear::default());
            self.nodes.len() - 1
        });
        self.nodes[node] = Node::EMPTY;
        node
    }

    /// Builds a subtree again, with one more leaf. `false` for the root.
    fn rebuild(&mut self, node: usize, depth: u32, entry: &Entry) -> bool {
        let Some((parent, lane)) = self.ledger.of_node[node].node_and_lane() else { return false };
        let mut entries = vec![*entry];
        self.take_apart(node, &mut entries);
        let mut built = build::nodes(&mut entries, 1, depth);
        build::name_leaves(&mut built, &entries);
        let homes: Vec<usize> = built.iter().map(|_| self.new_node()).collect();
        for (mut node, &home) in built.into_iter().zip(&homes) {
            node.renumber(|index| homes[index]);
            self.nodes[home] = node;
        }
        self.enrol(homes[0]);
        self.hang(parent, lane, Child::inner(homes[0]), self.nodes[homes[0]].bounds());
        true
    }

    /// Frees the nodes of a subtree, and lists its leaves.
    fn take_apart(&mut self, node: usize, entries: &mut Vec<Entry>) {
        self.ledger.free_nodes.push(node);
        for (lane, child) in self.nodes[node].children.into_iter().enumerate() {
            if let Some(below) = child.node() {
                self.take_apart(below, entries);
            } else if let Some(leaf) = child.entries() {
                entries.push(Entry::of(leaf.start as u32, self.nodes[node].bounds_of(lane)));
            }
        }
    }
}

/// The lane to which a new leaf adds the least area. In an empty one, that is its own.
fn best_lane(node: &Node, entry: &Entry) -> usize {
    let ((min, max), lanes) = (entry.corners(), &node.lanes);
    let [x, y, z] = [0, 1, 2].map(|axis| {
        lanes[axis + 3].max(Vec4::splat(max[axis])) - lanes[axis].min(Vec4::splat(min[axis]))
    });
    // Of lanes that hold it already, the smallest.
    const OWN_SHARE: f32 = 1e-3;
    (x * y + y * z + z * x - node.half_areas() * (1.0 - OWN_SHARE)).min_position()
}
