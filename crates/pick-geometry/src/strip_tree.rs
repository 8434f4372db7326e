//! The sides of a long polyline, indexed for finding those in a rectangle.
//!
//! Sides that follow each other lie near each other, so halving the list again and again gives a
//! hierarchy with no sorting. That is Ballard's "Strip Trees" (1981), with upright strips.

use glam::DVec2;

use crate::polygon;

const SIDES_PER_LEAF: usize = 8;

#[derive(Clone, Debug)]
pub(crate) struct StripTree {
    sides: Vec<[DVec2; 2]>,
    /// The least and greatest corner of each node. The root is 1, and node `i` has the children
    /// `2i` and `2i + 1`. The second half are the leaves.
    strips: Vec<[DVec2; 2]>,
}

impl StripTree {
    pub(crate) fn new(sides: Vec<[DVec2; 2]>) -> Self {
        let leaves = sides.len().div_ceil(SIDES_PER_LEAF).next_power_of_two();
        let mut strips = vec![polygon::bounds(&[]); 2 * leaves];
        for (strip, run) in strips[leaves..].iter_mut().zip(sides.chunks(SIDES_PER_LEAF)) {
            *strip = polygon::bounds(run.as_flattened());
        }
        for node in (1..leaves).rev() {
            let [left, right] = [strips[2 * node], strips[2 * node + 1]];
            strips[node] = [left[0].min(right[0]), left[1].max(right[1])];
        }
        Self { sides, strips }
    }

    /// The least and greatest corner of the rectangle around all sides.
    pub(crate) fn bounds(&self) -> [DVec2; 2] {
        self.strips[1]
    }

    /// Visits the sides whose own rectangles meet this one.
    pub(crate) fn each_near(&self, rectangle: [DVec2; 2], mut visit: impl FnMut([DVec2; 2])) {
        self.any_near(rectangle, |side| {
            visit(side);
            false
        });
    }

    /// Whether one of those `counts`.
    pub(crate) fn any_near(
        &self,
        rectangle: [DVec2; 2],
        mut counts: impl FnMut([DVec2; 2]) -> bool,
    ) -> bool {
        self.any_below(1, rectangle, &mut counts)
    }

    fn any_below(
        &self,
        node: usize,
        rectangle @ [min, max]: [DVec2; 2],
        counts: &mut impl FnMut([DVec2; 2]) -> bool,
    ) -> bool {
        let is_near = |[low, high]: [DVec2; 2]| low.cmple(max).all() && high.cmpge(min).all();
        if !is_near(self.strips[node]) {
            return false;
        }
        match node.checked_sub(self.strips.len() / 2) {
            Some(leaf) => (self.sides.iter().skip(leaf * SIDES_PER_LEAF).take(SIDES_PER_LEAF))
                .any(|&[a, b]| is_near([a.min(b), a.max(b)]) && counts([a, b])),
            None => (2 * node..2 * node + 2).any(|child| self.any_below(child, rectangle, counts)),
        }
    }
}
