//! Where an instance's alpha mask leaves it undrawn.

use glam::{DVec3, Vec3};
use pick_geometry::bvh::Around;
use pick_geometry::triangle;

use super::placed::Placed;
use crate::MaskedTriangle;

/// A target lies on a triangle's rim, where a texture that repeats has begun again. So it is judged
/// this share of the way to the middle.
const INWARD_SHARE: f64 = 1e-4;

impl<'a> Placed<'a> {
    /// Whether its triangles have holes. No pass draws those, and they hide nothing as a whole.
    #[inline]
    pub fn is_masked(&self) -> bool {
        self.mesh().is_masked()
    }

    /// The mask of one of its triangles.
    #[inline]
    pub fn mask_of(&self, triangle: u32) -> Option<MaskedTriangle<'a>> {
        Some(self.mesh().mask()?.triangle(self.mesh().source_index.at(triangle as usize)))
    }

    /// Whether a point of the world lies on some of its triangles, and is a hole in each.
    pub fn is_cut_out(&self, point: DVec3) -> bool {
        if !self.is_masked() || self.triangles().is_empty() {
            return false;
        }
        let (mesh, mut is_touched) = (self.mesh(), false);
        let in_mesh = self.line_in_mesh(point, DVec3::ZERO).origin;
        let reach = self.slack() / self.scale();
        let is_solid = mesh.tree.meets(&Around::point(in_mesh), [0.0, reach], |mut run| {
            run.any(|index| {
                let corners = self.triangles()[index].map(Vec3::as_dvec3);
                let nearest = triangle::nearest(corners, triangle::normal(corners), in_mesh);
                let weights = triangle::barycentrics(corners, nearest);
                let touches = weights.is_finite() && nearest.distance(in_mesh) <= reach;
                is_touched |= touches;
                let inside = weights.lerp(DVec3::splat(1.0 / 3.0), INWARD_SHARE);
                touches && self.mask_of(index as u32).is_some_and(|mask| mask.is_solid(inside))
            })
        });
        is_touched && !is_solid
    }
}
