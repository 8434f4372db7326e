//! Branch and bound over pairs of two BVHs' nodes (Larsen, Gottschalk, Lin and Manocha, "Fast
//! Proximity Queries with Swept Sphere Volumes", 1999).
//!
//! A pair is bounded by the gap between its boxes, and by its gaps along two directions: that of the
//! best answer so far, and that which parted the last two triangles. These are exact for the parallel
//! faces and pipes that buildings are made of, however they are turned.

use arrayvec::ArrayVec;
use glam::{DAffine3, DVec3};

use super::{Nearest, PlacedMesh, triangles};
use crate::bvh::Subtree;
use crate::order::sort_short;
use crate::rotation::rotation_of;
use crate::{Aabb, Block};

impl Nearest {
    /// Takes the nearest points of two meshes if they are nearer.
    pub fn offer_meshes(&mut self, meshes: [PlacedMesh<'_>; 2]) {
        // In the frame of the first tree its own boxes are tight, and no coordinate is large.
        let first_tree = meshes[0].world_from_mesh * meshes[0].tree.outer_from_tree();
        let world_from_frame = DAffine3 { matrix3: rotation_of(&first_tree.matrix3), ..first_tree };
        let turn_back = world_from_frame.matrix3.transpose();
        let meshes = meshes.map(|mesh| {
            let DAffine3 { matrix3, translation } = mesh.world_from_mesh;
            let translation = turn_back * (translation - world_from_frame.translation);
            PlacedMesh {
                world_from_mesh: DAffine3 { matrix3: turn_back * matrix3, translation },
                ..mesh
            }
        });
        let frames = meshes.map(|mesh| mesh.world_from_mesh * mesh.tree.outer_from_tree());
        let [Some(first), Some(second)] = meshes.map(|mesh| mesh.tree.root()) else { return };
        let roots = [Piece::of_subtree(first, &frames[0]), Piece::of_subtree(second, &frames[1])];
        let rounding = roots.iter().map(Piece::rounding).sum();
        let ways = [turn_back * self.way(); 2];
        let mut search = Search { meshes, frames, nearest: Self { rounding, ..*self }, ways };
        search.descend(roots.each_ref());
        let found = search.nearest;
        if found.distance < self.distance {
            *self = Self {
                points: found.points.map(|own| world_from_frame.transform_point3(own)),
                ..found
            };
        }
    }
}

/// Some of a mesh, in the search's frame.
struct Piece {
    hull: Hull,
    bounds: Aabb,
}

enum Hull {
    Subtree(Subtree, Block),
    Triangle([DVec3; 3]),
}

impl Piece {
    #[inline]
    fn of_subtree(subtree: Subtree, frame_from_tree: &DAffine3) -> Self {
        let block = Block::of(&subtree.bounds).transformed(frame_from_tree);
        Self { hull: Hull::Subtree(subtree, block), bounds: block.bounds() }
    }

    #[inline]
    fn of_triangle(corners: [DVec3; 3]) -> Self {
        Self { hull: Hull::Triangle(corners), bounds: Aabb::around(corners) }
    }

    /// The middle one of its box's three sides.
    #[inline]
    fn width(&self) -> f64 {
        let size = self.bounds.size();
        size.x.min(size.y).max(size.x.max(size.y).min(size.z))
    }

    /// A step of f32, at the rim of something of its size.
    fn rounding(&self) -> f64 {
        f64::from(f32::EPSILON) * self.bounds.size().max_element() / 2.0
    }

    /// How far it reaches along a direction.
    #[inline]
    fn reach(&self, way: DVec3) -> f64 {
        match &self.hull {
            Hull::Subtree(_, block) => way.dot(block.centre) + block.half_width(way),
            Hull::Triangle(corners) => triangles::reach(corners, way),
        }
    }
}

struct Search<'a> {
    meshes: [PlacedMesh<'a>; 2],
    /// What takes each tree's boxes into the search's frame.
    frames: [DAffine3; 2],
    nearest: Nearest,
    /// The two directions, from the first mesh to the second. Either may be zero.
    ways: [DVec3; 2],
}

impl Search<'_> {
    /// Opens the wider of two pieces. The longer would not do: the triangles of an extrusion are as
    /// long as all of it, so each would be tried against the loose box of the other mesh.
    fn descend(&mut self, pair: [&Piece; 2]) {
        let is_parted =
            |way: &DVec3| !self.nearest.may_yield_to(-pair[0].reach(*way) - pair[1].reach(-*way));
        if self.ways.iter().any(is_parted) {
            return;
        }
        match (&pair[0].hull, &pair[1].hull) {
            (Hull::Triangle(first), Hull::Triangle(second)) => self.settle([*first, *second]),
            (Hull::Subtree(..), Hull::Subtree(second, _)) if pair[1].width() > pair[0].width() => {
                self.open(1, second, pair[0])
            }
            (Hull::Subtree(first, _), _) => self.open(0, first, pair[1]),
            (_, Hull::Subtree(second, _)) => self.open(1, second, pair[0]),
        }
    }

    /// Goes on with what a subtree of one mesh holds, the nearest to `other` first. Of those that
    /// overlap it, the deepest most likely touches.
    fn open(&mut self, side: usize, subtree: &Subtree, other: &Piece) {
        let (mesh, mut pieces) = (&self.meshes[side], ArrayVec::<Piece, 4>::new());
        for index in subtree.entries().unwrap_or_default() {
            pieces.push(Piece::of_triangle(mesh.corners(index)));
        }
        for child in mesh.tree.children(subtree) {
            pieces.push(Piece::of_subtree(child, &self.frames[side]));
        }
        let mut gaps = ArrayVec::<(f64, &Piece), 4>::new();
        pieces.iter().for_each(|own| gaps.push((own.bounds.signed_gap(&other.bounds), own)));
        sort_short(&mut gaps, |a, b| a.0.total_cmp(&b.0));
        for (gap, own) in gaps {
            if self.nearest.may_yield_to(gap) {
                self.descend(if side == 0 { [own, other] } else { [other, own] });
            }
        }
    }

    fn settle(&mut self, triangles: [[DVec3; 3]; 2]) {
        let before = self.nearest.distance;
        self.ways[1] = self.nearest.offer_triangles(triangles).unwrap_or(self.ways[1]);
        if self.nearest.distance < before {
            self.ways[0] = self.nearest.way();
        }
    }
}
