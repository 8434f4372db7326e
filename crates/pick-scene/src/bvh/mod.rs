//! A four-wide bounding volume hierarchy.
//!
//! Boxes are f32, relative to an f64 origin, and are tested four at a time. Every test errs on the
//! side of keeping a box, so only the f64 tests at the leaves decide an answer.

mod build;
mod probe;

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use glam::{DVec3, Vec3A, Vec4};

pub(crate) use self::build::Entry;
pub(crate) use self::probe::{Beam, BoxTest, Line, Near, Probe, Slab};
use crate::Aabb;

/// A child is an inner node's index, or `LEAF | first << 2 | count - 1`, or `NO_CHILD`.
const LEAF: u32 = 1 << 31;
const NO_CHILD: u32 = u32::MAX;
/// The most that the two count bits of a leaf can say.
const MAX_LEAF: usize = 4;

/// The boxes of four children: min x, y and z, then max x, y and z.
pub(crate) type Lanes = [Vec4; 6];

#[derive(Clone, Debug)]
struct Node {
    lanes: Lanes,
    children: [u32; 4],
}

impl Node {
    /// Lanes without a child hold a box that is inside out, and so fail every test.
    const EMPTY: Self = {
        let (min, max) = (Vec4::INFINITY, Vec4::NEG_INFINITY);
        Self { lanes: [min, min, min, max, max, max], children: [NO_CHILD; 4] }
    };

    fn set_bounds(&mut self, lane: usize, min: Vec3A, max: Vec3A) {
        for axis in 0..3 {
            self.lanes[axis][lane] = min[axis];
            self.lanes[axis + 3][lane] = max[axis];
        }
    }

    fn bounds(&self) -> (Vec3A, Vec3A) {
        let min = [0, 1, 2].map(|axis| self.lanes[axis].min_element());
        let max = [3, 4, 5].map(|axis| self.lanes[axis].max_element());
        (min.into(), max.into())
    }
}

/// Where each leaf and node hangs, as `node << 2 | lane`. Only trees that are refitted need it.
#[derive(Debug)]
struct Parents {
    of_leaf: Vec<u32>,
    of_node: Vec<u32>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Bvh {
    nodes: Vec<Node>,
    origin: DVec3,
    /// No coordinate of a box is larger. Rounding errors are bounded in terms of it.
    reach: f64,
    parents: OnceLock<Arc<Parents>>,
}

impl Bvh {
    /// A tree whose leaves are runs of primitives, and the order in which to store these.
    pub(crate) fn over_runs(boxes: impl Iterator<Item = Aabb> + Clone) -> (Self, Vec<u32>) {
        let (tree, entries) = Self::build(boxes, MAX_LEAF);
        (tree, entries.iter().map(Entry::id).collect())
    }

    /// A tree with a leaf for each box that is not empty, named by its position in `boxes`.
    pub(crate) fn over_each(boxes: impl Iterator<Item = Aabb> + Clone) -> Self {
        let (mut tree, entries) = Self::build(boxes, 1);
        for child in tree.nodes.iter_mut().flat_map(|node| &mut node.children) {
            if *child != NO_CHILD && *child & LEAF != 0 {
                *child = LEAF | entries[leaf_range(*child).start].id() << 2;
            }
        }
        tree
    }

    fn build(boxes: impl Iterator<Item = Aabb> + Clone, leaf_size: usize) -> (Self, Vec<Entry>) {
        let Some(all) = boxes.clone().fold(Aabb::EMPTY, Aabb::union).non_empty() else {
            return (Self::default(), Vec::new());
        };
        let origin = all.center();
        let mut entries = Vec::with_capacity(boxes.size_hint().0);
        entries.extend(
            (0..).zip(boxes).filter(|(_, b)| !b.is_empty()).map(|(i, b)| Entry::new(i, &b, origin)),
        );
        let nodes = build::nodes(&mut entries, leaf_size);
        let reach = all.size().max_element() / 2.0;
        (Self { nodes, origin, reach, parents: OnceLock::new() }, entries)
    }

    /// Holds everything in the tree.
    pub(crate) fn bounds(&self) -> Aabb {
        self.nodes.first().map_or(Aabb::EMPTY, |root| {
            let (min, max) = root.bounds();
            Aabb::new(self.origin + min.as_dvec3(), self.origin + max.as_dvec3())
                .grown(self.reach * f64::from(f32::EPSILON))
        })
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        self.nodes.capacity() * size_of::<Node>()
    }

    /// Gives a leaf of a tree made by [`Bvh::over_each`] a new box.
    pub(crate) fn refit(&mut self, leaf: u32, bounds: &Aabb) {
        let parents = self.parents.get_or_init(|| Arc::new(Parents::new(&self.nodes)));
        let Some(mut place) = parents.of_leaf.get(leaf as usize).copied() else { return };
        let (mut min, mut max) = Entry::new(leaf, bounds, self.origin).corners();
        self.reach = self.reach.max(min.abs().max(max.abs()).max_element().into());
        while place != NO_CHILD {
            let index = (place >> 2) as usize;
            self.nodes[index].set_bounds((place & 3) as usize, min, max);
            (min, max) = self.nodes[index].bounds();
            place = parents.of_node[index];
        }
    }

    /// Calls `visit` with every leaf that the probe may meet within `range`, roughly front to back.
    /// `visit` may lower the far end, which it is handed, to skip what lies behind. Returns that end.
    #[inline]
    pub(crate) fn walk<P: Probe>(
        &self,
        probe: &P,
        [near, mut far]: [f64; 2],
        mut visit: impl FnMut(Range<usize>, &mut f64),
    ) -> f64 {
        if !self.nodes.is_empty() && near <= far {
            let test = probe.box_test(self.origin, self.reach, near);
            self.descend(0, &test, &mut far, &mut visit);
        }
        far
    }

    fn descend<T: BoxTest>(
        &self,
        mut child: u32,
        test: &T,
        far: &mut f64,
        visit: &mut impl FnMut(Range<usize>, &mut f64),
    ) {
        while child & LEAF == 0 {
            let node = &self.nodes[child as usize];
            let (mut met, entry) = test.test(&node.lanes, test.local(*far));
            // All but the farthest child recurse; that one continues the loop.
            loop {
                if met == 0 {
                    return;
                }
                let mut lane = met.trailing_zeros() as usize & 3;
                let mut others = met & (met - 1);
                if others == 0 {
                    child = node.children[lane];
                    if entry[lane] > test.local(*far) {
                        return;
                    }
                    break;
                }
                while others != 0 {
                    let other = others.trailing_zeros() as usize & 3;
                    lane = if entry[other] < entry[lane] { other } else { lane };
                    others &= others - 1;
                }
                if entry[lane] > test.local(*far) {
                    return;
                }
                self.descend(node.children[lane], test, far, visit);
                met &= !(1 << lane);
            }
        }
        if child != NO_CHILD {
            visit(leaf_range(child), far);
        }
    }
}

#[inline]
fn leaf_range(child: u32) -> Range<usize> {
    let first = ((child & !LEAF) >> 2) as usize;
    first..first + (child & 3) as usize + 1
}

impl Parents {
    fn new(nodes: &[Node]) -> Self {
        let mut parents = Self { of_leaf: Vec::new(), of_node: vec![NO_CHILD; nodes.len()] };
        for (place, &child) in (0..).zip(nodes.iter().flat_map(|node| &node.children)) {
            if child & LEAF == 0 {
                parents.of_node[child as usize] = place;
            } else if child != NO_CHILD {
                let leaf = leaf_range(child).start;
                parents.of_leaf.resize(parents.of_leaf.len().max(leaf + 1), NO_CHILD);
                parents.of_leaf[leaf] = place;
            }
        }
        parents
    }
}
