//! The least distance between two meshes, by branch and bound over pairs of their BVHs' nodes
//! (Larsen, Gottschalk, Lin and Manocha, "Fast Proximity Queries with Swept Sphere Volumes", 1999).
//!
//! A pair is bounded by the gap between its boxes, and by its gap along the best answer so far. That
//! second bound is exact for the parallel faces that buildings are made of, however they are turned.

use arrayvec::ArrayVec;
use glam::{DAffine3, DMat3, DVec3, Vec3};

use crate::bvh::{Bvh, Subtree};
use crate::triangle::{self, Sides};
use crate::{Block, segment};

/// A pair that could be nearer by only this share is passed over, or each of the many that are
/// equally near would be looked into.
const SAME_DISTANCE_SHARE: f64 = 1e-9;

/// A mesh where it stands. Lines and points count as triangles without area.
#[derive(Clone, Copy, Debug)]
pub struct PlacedMesh<'a> {
    /// In the order of the tree's leaves.
    pub vertices: &'a [Vec3],
    /// How many of them each primitive has.
    pub stride: usize,
    /// Over runs of the primitives.
    pub tree: &'a Bvh,
    /// Its placement.
    pub world_from_mesh: DAffine3,
}

impl PlacedMesh<'_> {
    /// A primitive's corners after the placement.
    #[inline]
    pub fn corners(&self, primitive: usize) -> [DVec3; 3] {
        let own = &self.vertices[primitive * self.stride..][..self.stride];
        let corner = |i: usize| own[i.min(self.stride - 1)].as_dvec3();
        [0, 1, 2].map(|i| self.world_from_mesh.transform_point3(corner(i)))
    }
}

/// The nearest two points that have been found.
#[derive(Clone, Copy, Debug)]
pub struct Nearest {
    /// One on each.
    pub points: [DVec3; 2],
    /// Between them.
    pub distance: f64,
}

impl Nearest {
    /// Any two points are nearer.
    pub const NONE: Self = Self { points: [DVec3::ZERO; 2], distance: f64::INFINITY };

    /// Takes two points if they are nearer.
    #[inline]
    pub fn offer(&mut self, points @ [a, b]: [DVec3; 2]) {
        if a.distance_squared(b) < self.distance * self.distance {
            *self = Self { points, distance: a.distance(b) };
        }
    }

    /// Whether things that are at least so far apart may still be nearer.
    #[inline]
    pub fn may_yield_to(&self, gap: f64) -> bool {
        gap < self.distance * (1.0 - SAME_DISTANCE_SHARE)
    }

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
        let way = turn_back * (self.points[1] - self.points[0]).normalize_or_zero();
        let mut search = Search { meshes, frames, nearest: *self, way };
        if let [Some(first), Some(second)] = meshes.map(|mesh| mesh.tree.root()) {
            search.descend([search.boxed(0, first), search.boxed(1, second)]);
        }
        if search.nearest.distance < self.distance {
            let points =
                search.nearest.points.map(|point| world_from_frame.transform_point3(point));
            *self = Self { points, ..search.nearest };
        }
    }

    /// Likewise of two triangles.
    ///
    /// Unless one passes through the other, the nearest points are on two sides, or are a corner and
    /// its foot on the other's face.
    pub fn offer_triangles(&mut self, [first, second]: [[DVec3; 3]; 2]) {
        for a in Sides::ALL.of(first) {
            Sides::ALL.of(second).for_each(|b| self.offer(segment::nearest_points(a, b)));
        }
        feet_on(second, first, |corner, foot| self.offer([corner, foot]));
        feet_on(first, second, |corner, foot| self.offer([foot, corner]));
    }
}

/// Visits each corner of `other` that is over a face with its foot there, and each point at which a
/// side of `other` passes through the face with itself.
fn feet_on(face: [DVec3; 3], other: [DVec3; 3], mut visit: impl FnMut(DVec3, DVec3)) {
    let normal = triangle::normal(face);
    let heights = other.map(|corner| normal.dot(corner - face[0]));
    let corners = other.into_iter().zip(heights);
    let piercings = triangle::cut(other, heights).into_iter().flatten().map(|point| (point, 0.0));
    for (point, height) in corners.chain(piercings) {
        if triangle::is_under(face, normal, point) {
            visit(point, point - normal * height);
        }
    }
}

/// The rotation that keeps a matrix's first axis, and the plane of its first two.
fn rotation_of(matrix: &DMat3) -> DMat3 {
    let (x, z) = (matrix.x_axis.normalize(), matrix.x_axis.cross(matrix.y_axis).normalize());
    DMat3::from_cols(x, z.cross(x), z)
}

/// A subtree, with its box in the search's frame.
#[derive(Clone, Copy)]
struct Boxed {
    subtree: Subtree,
    block: Block,
    /// Half the size of the upright box around that.
    half_size: DVec3,
}

struct Search<'a> {
    meshes: [PlacedMesh<'a>; 2],
    /// What takes each tree's boxes into the search's frame.
    frames: [DAffine3; 2],
    nearest: Nearest,
    /// The unit direction from the first of the nearest points to the second, or zero.
    way: DVec3,
}

impl Search<'_> {
    #[inline]
    fn boxed(&self, side: usize, subtree: Subtree) -> Boxed {
        let block = Block::of(&subtree.bounds).transformed(&self.frames[side]);
        Boxed { subtree, block, half_size: block.half_axes.abs() * DVec3::ONE }
    }

    #[inline]
    fn gap(&self, [a, b]: [&Boxed; 2]) -> f64 {
        let step = b.block.centre - a.block.centre;
        let upright = (step.abs() - a.half_size - b.half_size).max(DVec3::ZERO).length();
        let reach = |own: &Boxed| (own.block.half_axes.transpose() * self.way).abs().element_sum();
        upright.max(step.dot(self.way) - reach(a) - reach(b))
    }

    /// Opens the larger of two subtrees, and goes on with its nearest children first.
    fn descend(&mut self, pair: [Boxed; 2]) {
        let side = match pair.map(|own| own.subtree.entries()) {
            [Some(first), Some(second)] => return self.leaves(first, second),
            [None, Some(_)] => 0,
            [Some(_), None] => 1,
            [None, None] => {
                usize::from(pair[1].half_size.length_squared() > pair[0].half_size.length_squared())
            }
        };
        let mut children: ArrayVec<(f64, Boxed), 4> = ArrayVec::new();
        for child in self.meshes[side].tree.children(&pair[side].subtree) {
            let child = self.boxed(side, child);
            let gap = self.gap(if side == 0 { [&child, &pair[1]] } else { [&pair[0], &child] });
            children.extend(self.nearest.may_yield_to(gap).then_some((gap, child)));
        }
        children.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        for (gap, child) in children {
            if self.nearest.may_yield_to(gap) {
                self.descend(if side == 0 { [child, pair[1]] } else { [pair[0], child] });
            }
        }
    }

    fn leaves(&mut self, first: std::ops::Range<usize>, second: std::ops::Range<usize>) {
        let others: ArrayVec<[DVec3; 3], 4> = second.map(|i| self.meshes[1].corners(i)).collect();
        for own in first.map(|index| self.meshes[0].corners(index)).collect::<ArrayVec<_, 4>>() {
            for &other in &others {
                if self.nearest.may_yield_to(gap_of_triangles([own, other], self.way)) {
                    let before = self.nearest.distance;
                    self.nearest.offer_triangles([own, other]);
                    if self.nearest.distance < before {
                        let [from, to] = self.nearest.points;
                        self.way = (to - from).normalize_or_zero();
                    }
                }
            }
        }
    }
}

/// The same two bounds as for boxes.
#[inline]
fn gap_of_triangles([[a, b, c], [p, q, r]]: [[DVec3; 3]; 2], way: DVec3) -> f64 {
    let apart = (p.min(q).min(r) - a.max(b).max(c)).max(a.min(b).min(c) - p.max(q).max(r));
    let along =
        way.dot(p).min(way.dot(q)).min(way.dot(r)) - way.dot(a).max(way.dot(b)).max(way.dot(c));
    apart.max(DVec3::ZERO).length().max(along)
}
