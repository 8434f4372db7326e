//! Slabs at any angle around bundles of long, thin triangles.
//!
//! The slivers of a fan all start at its hub, so the box of each holds those of many others, and a
//! ray that meets the fan meets half of them. But any bundle of neighbours is a narrow wedge. A slab
//! around that, as in the unaligned nodes of Woop et al., "Exploiting Local Orientation Similarity for
//! Efficient Ray Traversal of Hair and Fur" (2014), makes the search logarithmic again.
//!
//! A node's four slabs are stored as one more node, right after it.

use std::ops::Range;

use glam::{DMat3, Vec3, Vec4};

use super::node::{Child, Lanes, Node};
use super::tree::Bvh;
use crate::Aabb;
use crate::order::sort_rising;

/// A smaller tree is quick enough by its boxes.
const MIN_TRIANGLES: usize = 256;
/// And so is a smaller subtree.
const MIN_TRIANGLES_IN_NODE: usize = 24;
/// A sliver's box has this many times its area, or more.
const MIN_EMPTINESS: f64 = 16.0;
/// A slab must leave no more than this share of a box's thickness.
const MAX_THICKNESS_SHARE: f64 = 0.5;

/// The rows of [`Lanes`] that hold the slabs' normals along x, y and z, and then their two sides.
pub(super) const fn rows(lanes: &Lanes) -> ([Vec4; 3], [Vec4; 2]) {
    ([lanes[0], lanes[1], lanes[2]], [lanes[3], lanes[4]])
}

impl Bvh {
    /// The same tree over runs of these triangles, with slabs where they spare a ray many boxes.
    /// It cannot be edited afterwards.
    #[must_use]
    pub fn with_wedges(mut self, triangles: &[[Vec3; 3]]) -> Self {
        if triangles.len() >= MIN_TRIANGLES {
            let turn = self.tree_from_outer().unwrap_or(DMat3::IDENTITY);
            let mut fitter = Fitter { tree: &self, triangles, turn, slabs: Vec::new() };
            fitter.fit(0);
            let slabs = fitter.slabs;
            self.insert(slabs);
        }
        self
    }

    /// Stores each set of slabs after the node whose index it comes with.
    fn insert(&mut self, mut slabs: Vec<(usize, Lanes)>) {
        sort_rising(&mut slabs, |(index, _)| *index as f64);
        for child in self.nodes.iter_mut().flat_map(|node| &mut node.children) {
            if let Some(index) = child.node() {
                *child = match slabs.binary_search_by_key(&index, |(index, _)| *index) {
                    Ok(before) => Child::inner(index + before).with_slabs(),
                    Err(before) => Child::inner(index + before),
                };
            }
        }
        let (mut nodes, mut slabs) =
            (Vec::with_capacity(self.nodes.len() + slabs.len()), slabs.into_iter().peekable());
        for (index, node) in self.nodes.drain(..).enumerate() {
            nodes.push(node);
            nodes.extend(
                slabs
                    .next_if(|(own, _)| *own == index)
                    .map(|(_, lanes)| Node { lanes, ..Node::EMPTY }),
            );
        }
        self.nodes = nodes;
    }
}

struct Fitter<'a> {
    tree: &'a Bvh,
    triangles: &'a [[Vec3; 3]],
    turn: DMat3,
    slabs: Vec<(usize, Lanes)>,
}

impl Fitter<'_> {
    /// Fits the slabs of a node and of all below it, and gives its triangles. The root gets none.
    fn fit(&mut self, index: usize) -> Range<usize> {
        let node = &self.tree.nodes[index];
        let runs = node
            .children
            .map(|child| child.node().map(|below| self.fit(below)).or(child.entries()));
        let all =
            runs.iter().flatten().cloned().reduce(|a, b| a.start.min(b.start)..a.end.max(b.end));
        let all = all.unwrap_or_default();
        if index > 0 && all.len() >= MIN_TRIANGLES_IN_NODE {
            // Without a normal, a slab holds everything.
            let mut lanes =
                [Vec4::ZERO, Vec4::ZERO, Vec4::ZERO, Vec4::NEG_ONE, Vec4::ONE, Vec4::ZERO];
            let mut is_worth_it = false;
            for (lane, run) in runs.into_iter().enumerate() {
                let bounds = self.tree.padded(node.bounds_of(lane));
                if let Some(numbers) = run.and_then(|run| self.slab(run, &bounds)) {
                    lanes.iter_mut().zip(numbers).for_each(|(row, number)| row[lane] = number);
                    is_worth_it = true;
                }
            }
            self.slabs.extend(is_worth_it.then_some((index, lanes)));
        }
        all
    }

    /// The normal and the sides of a slab along the middle one of some triangles, and across its plane.
    fn slab(&self, run: Range<usize>, bounds: &Aabb) -> Option<[f32; 5]> {
        let in_tree = |corner: &Vec3| self.turn * corner.as_dvec3() - self.tree.origin;
        let corners @ [a, b, c] =
            self.triangles[run.start.midpoint(run.end)].each_ref().map(in_tree);
        let front = (b - a).cross(c - a);
        if Aabb::around(corners).half_area() < MIN_EMPTINESS * front.length() / 2.0 {
            return None;
        }
        let longest = [b - a, c - b, a - c]
            .into_iter()
            .max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))?;
        let normal = front.cross(longest).try_normalize()?.as_vec3();
        let (exact, outer) = (normal.as_dvec3(), self.turn.transpose() * normal.as_dvec3());
        let heights =
            self.triangles[run].as_flattened().iter().map(|corner| outer.dot(corner.as_dvec3()));
        let span = heights
            .fold([f64::INFINITY, f64::NEG_INFINITY], |[low, high], h| [low.min(h), high.max(h)]);
        let [low, high] = span.map(|height| height - exact.dot(self.tree.origin));
        (high - low < MAX_THICKNESS_SHARE * exact.abs().dot(bounds.size())).then_some([
            normal.x,
            normal.y,
            normal.z,
            low as f32,
            high as f32,
        ])
    }
}
