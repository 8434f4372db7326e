//! New boxes for a tree whose primitives have moved. Its shape stays, so this takes linear time, and the
//! tree stays good for as long as neighbours stay together, as they do under a skin.

use glam::{DVec3, Vec3};

use super::node::{Child, Node};
use super::tree::Bvh;
use crate::aabb::corners_of;

impl Bvh {
    /// The same tree over runs of primitives, of `stride` vertices each and grown by `margin`.
    /// It has no turn and no slabs, which suited only the old places.
    #[must_use]
    pub fn refitted(&self, vertices: &[Vec3], stride: usize, margin: f32) -> Self {
        let mut nodes = self.nodes.clone();
        // A node's children are stored after it.
        for index in (0..nodes.len()).rev() {
            for lane in 0..4 {
                let child = nodes[index].children[lane];
                let (min, max) = if let Some(run) = child.entries() {
                    let (min, max) = corners_of(&vertices[run.start * stride..run.end * stride]);
                    (min - margin, max + margin)
                } else if let Some(below) = child.node() {
                    nodes[index].children[lane] = Child::inner(below);
                    nodes[below].bounds()
                } else {
                    continue;
                };
                nodes[index].set_bounds(lane, min, max);
            }
        }
        let (min, max) = nodes.first().map(Node::bounds).unwrap_or_default();
        let mut tree = Self::default();
        (tree.nodes, tree.origin) = (nodes, DVec3::ZERO);
        tree.reach = min.abs().max(max.abs()).max_element().into();
        tree
    }
}
