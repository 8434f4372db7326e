//! The tree, and the ways of making one.

use glam::{DAffine3, DMat3, DVec3, Vec3A};

use super::build::{self, Entry};
use super::ledger::Ledger;
use super::node::{Child, MAX_LEAF, Node};
use super::probe::Probe;
use crate::Aabb;

/// A BVH over boxes that its user keeps.
#[derive(Clone, Debug, Default)]
pub struct Bvh {
    /// The root is first.
    pub(super) nodes: Vec<Node>,
    pub(super) origin: DVec3,
    /// No coordinate of a box is larger. Rounding errors are bounded in terms of it.
    pub(super) reach: f64,
    /// A rotation, if the boxes have other axes than their user.
    tree_from_outer: Option<Box<DAffine3>>,
    /// Only trees that are edited have one.
    pub(super) ledger: Option<Box<Ledger>>,
}

impl Bvh {
    /// A tree whose leaves are runs of primitives, and the order in which to store these.
    pub fn over_runs(boxes: impl Iterator<Item = Aabb> + Clone) -> (Self, Vec<u32>) {
        Self::over_runs_within(boxes.clone().fold(Aabb::EMPTY, Aabb::union), boxes)
    }

    /// Likewise, given the box around `all`.
    pub(super) fn over_runs_within(
        all: Aabb,
        boxes: impl Iterator<Item = Aabb>,
    ) -> (Self, Vec<u32>) {
        let (tree, entries) = Self::build(all, boxes, MAX_LEAF);
        (tree, entries.iter().map(Entry::id).collect())
    }

    /// A tree with a leaf for each box that is not empty, named by its position in `boxes`.
    pub fn over_each(boxes: impl Iterator<Item = Aabb> + Clone) -> Self {
        let (mut tree, entries) =
            Self::build(boxes.clone().fold(Aabb::EMPTY, Aabb::union), boxes, 1);
        build::name_leaves(&mut tree.nodes, &entries);
        tree
    }

    fn build(all: Aabb, boxes: impl Iterator<Item = Aabb>, leaf_size: usize) -> (Self, Vec<Entry>) {
        if all.is_empty() {
            return (Self::default(), Vec::new());
        }
        let origin = all.center();
        let mut entries = Vec::with_capacity(boxes.size_hint().0);
        entries.extend(
            (0..).zip(boxes).filter(|(_, b)| !b.is_empty()).map(|(i, b)| Entry::new(i, &b, origin)),
        );
        let nodes = build::nodes(&mut entries, leaf_size, 0);
        let reach = all.size().max_element() / 2.0;
        (Self { nodes, origin, reach, ..Self::default() }, entries)
    }

    /// Says that the boxes were taken after a rotation. Probes are then turned likewise.
    #[must_use]
    pub fn turned(self, tree_from_outer: Option<DMat3>) -> Self {
        let tree_from_outer = tree_from_outer.map(|turn| Box::new(DAffine3::from_mat3(turn)));
        Self { tree_from_outer, ..self }
    }

    /// What [`Bvh::turned`] was given.
    pub fn tree_from_outer(&self) -> Option<DMat3> {
        self.tree_from_outer.as_ref().map(|turn| turn.matrix3)
    }

    /// Holds everything in the tree.
    pub fn bounds(&self) -> Aabb {
        let own = self.nodes.first().map_or(Aabb::EMPTY, |root| self.padded(root.bounds()));
        self.tree_from_outer.as_ref().map_or(own, |turn| own.transformed(&turn.inverse()))
    }

    /// A box of a node in f64, with what f32 may have taken from it.
    pub(super) fn padded(&self, corners: (Vec3A, Vec3A)) -> Aabb {
        self.unpadded(corners).grown(self.reach * f64::from(f32::EPSILON))
    }

    #[inline]
    pub(super) fn unpadded(&self, (min, max): (Vec3A, Vec3A)) -> Aabb {
        Aabb::new(self.origin + min.as_dvec3(), self.origin + max.as_dvec3())
    }

    /// A probe's test of this tree's boxes, for t from `near` on.
    #[inline(always)]
    pub fn box_test<P: Probe>(&self, probe: &P, near: f64) -> P::Test {
        let turned = self.tree_from_outer.as_ref().map(|turn| probe.transformed(turn));
        turned.as_ref().unwrap_or(probe).box_test(self.origin, self.reach, near)
    }

    /// The same tree over runs from which some primitives were dropped. `kept_before` gives how many
    /// are left before a position. Boxes stay as they were.
    #[must_use]
    pub fn thinned(&self, kept_before: impl Fn(usize) -> usize) -> Self {
        let mut tree = self.clone();
        for node in &mut tree.nodes {
            for lane in 0..4 {
                let Some(run) = node.children[lane].entries() else { continue };
                match kept_before(run.start)..kept_before(run.end) {
                    left if left.is_empty() => node.clear(lane),
                    left => node.children[lane] = Child::leaf(left),
                }
            }
        }
        tree
    }

    /// The memory of its nodes.
    pub fn heap_bytes(&self) -> usize {
        self.nodes.capacity() * size_of::<Node>()
    }
}
