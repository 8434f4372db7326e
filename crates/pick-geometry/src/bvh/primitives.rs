//! The tree of a mesh, from its unindexed vertices.

use glam::{DMat3, Vec3};

use super::tree::Bvh;
use super::turn::snug_turn;
use crate::Aabb;

impl Bvh {
    /// A tree over runs of primitives, of `stride` vertices each and grown by `margin`. With it come the
    /// vertices in the order of its leaves, and where each primitive was before.
    pub fn over_primitives(
        vertices: &[Vec3],
        stride: usize,
        margin: f32,
    ) -> (Self, Vec<Vec3>, Vec<u32>) {
        match stride {
            3 => Self::over::<3>(vertices, margin),
            2 => Self::over::<2>(vertices, margin),
            _ => Self::over::<1>(vertices, margin),
        }
    }

    fn over<const N: usize>(vertices: &[Vec3], margin: f32) -> (Self, Vec<Vec3>, Vec<u32>) {
        let (primitives, turn) = (vertices.as_chunks::<N>().0, snug_turn(vertices, N));
        let around = |corners: &[Vec3]| Aabb::around_vertices(corners).grown(margin.into());
        let (tree, order) = match turn {
            Some(turn) => Self::over_turned(vertices, N, &turn),
            None => {
                Self::over_runs_within(around(vertices), primitives.iter().map(|own| around(own)))
            }
        };
        let sorted: Vec<[Vec3; N]> =
            order.iter().map(|&source| primitives[source as usize]).collect();
        let sorted = sorted.into_flattened();
        let triangles = if N == 3 { sorted.as_chunks().0 } else { &[] };
        (tree.turned(turn).with_wedges(triangles), sorted, order)
    }

    fn over_turned(vertices: &[Vec3], stride: usize, turn: &DMat3) -> (Self, Vec<u32>) {
        let around =
            |corners: &[Vec3]| Aabb::around(corners.iter().map(|own| *turn * own.as_dvec3()));
        Self::over_runs(vertices.chunks_exact(stride).map(around))
    }
}

/// The position of the first vertex that is NaN or infinite.
pub fn first_non_finite(vertices: &[Vec3]) -> Option<usize> {
    vertices.iter().position(|vertex| !vertex.is_finite())
}
