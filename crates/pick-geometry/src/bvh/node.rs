//! A node: four boxes, and what lies in each.

use std::ops::Range;

use glam::{Vec3A, Vec4};

/// The most entries in a leaf, which is what its two count bits can say.
pub(super) const MAX_LEAF: usize = 4;

/// No path from the root has more nodes.
pub(super) const MAX_DEPTH: u32 = 80;

/// The boxes of four children, one to a SIMD lane: min x, y and z, then max x, y and z.
pub(super) type Lanes = [Vec4; 6];

/// An inner node's index, perhaps with the bit `SLABS`; or a leaf, as `LEAF | first << 2 | count − 1`; or nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Child(u32);

impl Child {
    const LEAF: u32 = 1 << 31;
    const SLABS: u32 = 1 << 30;
    pub(super) const NONE: Self = Self(u32::MAX);
    pub(super) const ROOT: Self = Self(0);

    pub(super) fn inner(node: usize) -> Self {
        debug_assert!(node < Self::SLABS as usize);
        Self(node as u32)
    }

    pub(super) fn leaf(entries: Range<usize>) -> Self {
        debug_assert!((1..=MAX_LEAF).contains(&entries.len()) && entries.start < 1 << 29);
        Self(Self::LEAF | (entries.start << 2 | (entries.len() - 1)) as u32)
    }

    /// Its index, if it is an inner node.
    #[inline]
    pub(super) fn node(self) -> Option<usize> {
        (self.0 & Self::LEAF == 0).then_some((self.0 & !Self::SLABS) as usize)
    }

    /// Says that the node after this inner one holds its [slabs](super::wedges).
    pub(super) const fn with_slabs(self) -> Self {
        Self(self.0 | Self::SLABS)
    }

    /// Only of an inner node.
    #[inline]
    pub(super) const fn has_slabs(self) -> bool {
        self.0 & Self::SLABS != 0
    }

    /// Its entries, if it is a leaf.
    #[inline]
    pub(super) fn entries(self) -> Option<Range<usize>> {
        let first = ((self.0 & !Self::LEAF) >> 2) as usize;
        let is_leaf = self.0 & Self::LEAF != 0 && self != Self::NONE;
        is_leaf.then(|| first..first + (self.0 & 3) as usize + 1)
    }
}

#[derive(Clone, Debug)]
pub(super) struct Node {
    pub(super) lanes: Lanes,
    pub(super) children: [Child; 4],
}

impl Node {
    /// Lanes without a child hold a box that is inside out, and so fail every test.
    pub(super) const EMPTY: Self = {
        let (min, max) = (Vec4::INFINITY, Vec4::NEG_INFINITY);
        Self { lanes: [min, min, min, max, max, max], children: [Child::NONE; 4] }
    };

    pub(super) fn set_bounds(&mut self, lane: usize, min: Vec3A, max: Vec3A) {
        for axis in 0..3 {
            self.lanes[axis][lane] = min[axis];
            self.lanes[axis + 3][lane] = max[axis];
        }
    }

    pub(super) fn clear(&mut self, lane: usize) {
        self.set_bounds(lane, Vec3A::INFINITY, Vec3A::NEG_INFINITY);
        self.children[lane] = Child::NONE;
    }

    /// Gives the inner nodes among its children other indices.
    pub(super) fn renumber(&mut self, new_index: impl Fn(usize) -> usize) {
        for child in &mut self.children {
            *child = child.node().map_or(*child, |index| Child::inner(new_index(index)));
        }
    }

    #[inline]
    pub(super) fn bounds_of(&self, lane: usize) -> (Vec3A, Vec3A) {
        let [x, y, z, far_x, far_y, far_z] = &self.lanes;
        (Vec3A::new(x[lane], y[lane], z[lane]), Vec3A::new(far_x[lane], far_y[lane], far_z[lane]))
    }

    /// Of each lane's box, and 0 without one.
    pub(super) fn half_areas(&self) -> Vec4 {
        let side = |axis: usize| (self.lanes[axis + 3] - self.lanes[axis]).max(Vec4::ZERO);
        let [x, y, z] = [0, 1, 2].map(side);
        x * y + y * z + z * x
    }

    pub(super) fn bounds(&self) -> (Vec3A, Vec3A) {
        let min = [0, 1, 2].map(|axis| self.lanes[axis].min_element());
        let max = [3, 4, 5].map(|axis| self.lanes[axis].max_element());
        (min.into(), max.into())
    }
}

/// Half the area of a box of this size.
#[inline]
pub(super) fn half_area(size: Vec3A) -> f32 {
    size.dot(Vec3A::new(size.y, size.z, size.x))
}
