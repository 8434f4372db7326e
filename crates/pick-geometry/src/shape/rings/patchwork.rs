//! Convex polygons, joined where they share a side.
//!
//! Sides with the same two points join their polygons into patches, with no sorting. Only the few that
//! find no partner are searched for cracks.

use glam::DVec3;

use super::edges::Edges;
use crate::Aabb;
use crate::disjoint_sets::DisjointSets;
use crate::shape::weld::{Side, Welded};

/// Polygons that hang together.
pub(super) struct Patch {
    /// The numbers under which they were added.
    pub(super) numbers: Vec<u32>,
    /// The sides that have the patch on their left only.
    pub(super) rim: Vec<[DVec3; 2]>,
    pub(super) bounds: Aabb,
}

#[derive(Default)]
pub(super) struct Patchwork {
    /// The number of each polygon, as they were added.
    members: Vec<u32>,
    patches: DisjointSets,
    /// Only its points are used.
    welded: Welded,
    edges: Edges,
}

impl Patchwork {
    /// Adding a polygon twice changes nothing, and so nor does a copy of it.
    #[inline]
    pub(super) fn add(&mut self, number: u32, corners: &[DVec3]) {
        let Some((&last, others @ [_, _, ..])) = corners.split_last() else { return };
        let (member, last) = (self.patches.add(), self.welded.point(last));
        self.members.push(number);
        let mut from = last;
        for to in others.iter().map(|&corner| self.welded.point(corner)).chain([last]) {
            self.patches.join(self.edges.add(Side { from, to, face: member }), member);
            from = to;
        }
    }

    /// The patch of the first polygon, with those that meet it across a T-junction, or across a gap
    /// no wider than `crack`.
    pub(super) fn first_patch(&self, crack: f64) -> Patch {
        let mut open = self.open_sides();
        let unclosed: Vec<(u32, [DVec3; 2])> =
            open.sides.iter().map(|side| (side.face, open.ends(side))).collect();
        open.close_cracks(|_| crack, |_, _| false);
        // A copy, since a side may be open only for now, and must then join nothing.
        let mut patches = self.patches.clone();
        for [a, b] in open.edges().flat_map(<[_]>::array_windows) {
            patches.join(a.face, b.face);
        }
        let is_own: Vec<bool> =
            (0..self.members.len() as u32).map(|m| patches.root(m) == 0).collect();

        let own_ends = unclosed.into_iter().filter(|(member, _)| is_own[*member as usize]);
        // Closing a crack can fold a sharp tip flat, and then its two sides cancel.
        let rim_of = |sides: &[Side]| {
            let along = |side: &&Side| sides.iter().filter(|other| other.from == side.from).count();
            let side = sides.iter().find(|side| 2 * along(side) > sides.len())?;
            is_own[side.face as usize].then(|| open.ends(side))
        };
        Patch {
            bounds: Aabb::around(own_ends.flat_map(|(_, ends)| ends)),
            rim: open.edges().filter_map(rim_of).collect(),
            numbers: (self.members.iter().zip(&is_own))
                .filter_map(|(&number, &is_own)| is_own.then_some(number))
                .collect(),
        }
    }

    /// Over points of their own. Their faces are members.
    fn open_sides(&self) -> Welded {
        let mut open = Welded::default();
        for side in self.edges.open_sides() {
            let [from, to] = self.welded.ends(&side).map(|end| open.point(end));
            open.sides.push(Side { from, to, ..side });
        }
        open
    }
}
