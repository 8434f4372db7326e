//! The triangles of one flat face, and its rim, in a time that follows from the size of that face.
//!
//! A mesh does not know its triangles' neighbours. So all in a box around the seed are taken in, and
//! the box grows until the face ends within it. Sides with the same two points join their triangles
//! into patches, with no sorting. Only the few that find no partner are searched for cracks.

use glam::{DVec3, Vec3};
use rustc_hash::FxHashSet;

use super::edges::Edges;
use crate::bvh::{Bvh, Within};
use crate::disjoint_sets::DisjointSets;
use crate::outlines::FaceRule;
use crate::shape::weld::{Side, Welded};
use crate::tolerance::FLAT_COSINE;
use crate::{Aabb, polygon};

/// In the widest crack. Whatever may touch a face, or be welded to what does, is this near.
const MARGIN_CRACKS: f64 = 4.0;

pub(super) struct Face {
    pub(super) triangles: Vec<u32>,
    /// The sides that have the face on their left only.
    pub(super) rim: Vec<[DVec3; 2]>,
    bounds: Aabb,
}

pub(super) struct Flood<'a> {
    triangles: &'a [[Vec3; 3]],
    rule: &'a FaceRule,
    /// The triangles that face the right way, as they were taken in. The first is the seed.
    members: Vec<u32>,
    patches: DisjointSets,
    /// Only its points are used.
    welded: Welded,
    edges: Edges,
}

impl<'a> Flood<'a> {
    /// `crack` is the widest gap that does not part two triangles.
    pub(super) fn face_of(
        seed: u32,
        triangles: &'a [[Vec3; 3]],
        tree: &Bvh,
        rule: &'a FaceRule,
        crack: f64,
    ) -> Face {
        let (members, patches, welded, edges) = Default::default();
        let mut flood = Self { triangles, rule, members, patches, welded, edges };
        flood.take_in(seed);
        let (mut searched, mut taken_runs) = (Aabb::EMPTY, FxHashSet::default());
        loop {
            let face = flood.face_so_far(crack);
            let needed = face.bounds.grown(MARGIN_CRACKS * crack);
            if searched.union(needed) == searched {
                return face;
            }
            // Tripling it makes all earlier rounds together cheaper than the last.
            let tripled = Aabb::new(needed.min - needed.size(), needed.max + needed.size());
            searched = searched.union(tripled);
            tree.walk(&Within(searched), [0.0; 2], |run, _| {
                if taken_runs.insert(run.start as u32) {
                    run.for_each(|triangle| flood.take_in(triangle as u32));
                }
            });
        }
    }

    /// Taking a triangle twice changes nothing, and so nor does a copy of it.
    fn take_in(&mut self, triangle: u32) {
        let corners @ [a, b, c] = self.triangles[triangle as usize].map(Vec3::as_dvec3);
        let area = (b - a).cross(c - a);
        if area.dot(self.rule.normal) <= FLAT_COSINE * area.length() {
            return;
        }
        match self.rule.clip_planes.as_slice() {
            [] => self.add_member(triangle, &corners),
            planes => self.add_member(triangle, &polygon::clip(&corners, planes)),
        }
    }

    #[inline]
    fn add_member(&mut self, triangle: u32, corners: &[DVec3]) {
        let Some((&last, others @ [_, _, ..])) = corners.split_last() else { return };
        let (member, last) = (self.patches.add(), self.welded.point(last));
        self.members.push(triangle);
        let mut from = last;
        for to in others.iter().map(|&corner| self.welded.point(corner)).chain([last]) {
            self.patches.join(self.edges.add(Side { from, to, face: member }), member);
            from = to;
        }
    }

    /// The seed's patch, with those that meet it across a crack or a T-junction.
    fn face_so_far(&self, crack: f64) -> Face {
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
        let is_rim = |sides: &&[Side]| {
            is_own[sides[0].face as usize] && sides.iter().all(|side| side.from == sides[0].from)
        };
        Face {
            bounds: Aabb::around(own_ends.flat_map(|(_, ends)| ends)),
            rim: open.edges().filter(is_rim).map(|sides| open.ends(&sides[0])).collect(),
            triangles: (self.members.iter().zip(&is_own))
                .filter_map(|(&triangle, &is_own)| is_own.then_some(triangle))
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
