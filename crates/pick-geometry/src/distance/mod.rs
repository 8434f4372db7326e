//! The least distance between two meshes.

mod search;
mod triangles;

use glam::{DAffine3, DVec3, Vec3};

use crate::bvh::Bvh;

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
        let placed = |corner: Vec3| self.world_from_mesh.transform_point3(corner.as_dvec3());
        [placed(own[0]), placed(own[self.stride / 2]), placed(own[self.stride - 1])]
    }
}

/// The nearest two points that have been found.
#[derive(Clone, Copy, Debug)]
pub struct Nearest {
    /// One on each.
    pub points: [DVec3; 2],
    /// Between them.
    pub distance: f64,
    /// How far f32 may have moved the vertices of the two meshes. A pair that could be nearer by only
    /// so much is passed over, or each of the many that are equally near would be looked into.
    rounding: f64,
}

impl Nearest {
    /// Any two points are nearer.
    pub const NONE: Self =
        Self { points: [DVec3::ZERO; 2], distance: f64::INFINITY, rounding: 0.0 };

    /// Takes two points if they are nearer. Those that only rounding parts are one.
    #[inline]
    pub fn offer(&mut self, points @ [a, b]: [DVec3; 2]) {
        if a.distance_squared(b) < self.distance * self.distance {
            let distance = a.distance(b);
            (self.points, self.distance) =
                if distance <= self.rounding { ([a; 2], 0.0) } else { (points, distance) };
        }
    }

    /// Whether things that are at least so far apart may still be nearer.
    #[inline]
    pub fn may_yield_to(&self, gap: f64) -> bool {
        gap.max(0.0) + self.rounding < self.distance
    }

    /// The unit direction from the first point to the second, or zero.
    fn way(&self) -> DVec3 {
        (self.points[1] - self.points[0]).normalize_or_zero()
    }
}
