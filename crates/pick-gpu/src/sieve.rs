//! The last step of the cull: single triangles that cannot win a texel are not sent.

use glam::{DAffine3, DVec2, Vec3};
use pick_core::{Plane, Window};
use pick_scene::cull::Placed;

use crate::Job;

pub(crate) struct Sieve<'a> {
    window: &'a Window<'a>,
    window_from_mesh: DAffine3,
    /// In the mesh's frame.
    planes: &'a [Plane],
    /// The sign of a back face's area on screen, or 0 to pass both sides.
    back_sign: f64,
    texels_per_px: DVec2,
    last_texel: DVec2,
    margin_texels: f64,
}

impl<'a> Sieve<'a> {
    pub(crate) fn new(
        window: &'a Window<'a>,
        job: &Job<'_>,
        placed: &Placed<'_>,
        planes: &'a [Plane],
    ) -> Self {
        let window_from_mesh = window.window_from(placed.world_from_mesh());
        let handedness = window_from_mesh.matrix3.determinant().signum();
        let size_texels = job.size_texels;
        Self {
            window,
            window_from_mesh,
            planes,
            back_sign: if placed.is_two_sided() { 0.0 } else { handedness },
            texels_per_px: size_texels.as_dvec2() / window.half_size_px() / 2.0,
            last_texel: size_texels.as_dvec2() - 1.0,
            margin_texels: job.margin_texels,
        }
    }

    #[inline]
    pub(crate) fn passes(&self, triangle: &[Vec3; 3]) -> bool {
        let corners = triangle.map(Vec3::as_dvec3);
        if self
            .planes
            .iter()
            .any(|plane| corners.iter().all(|corner| plane.distance(*corner) < 0.0))
        {
            return false;
        }
        let corners = corners.map(|corner| self.window_from_mesh.transform_point3(corner));
        let [a, b, c] = corners.map(|corner| corner.with_z(self.window.w(corner)));
        if a.dot((b - a).cross(c - a)) * self.back_sign > 0.0 {
            return false;
        }
        if a.z.min(b.z).min(c.z) <= 0.0 {
            return true;
        }
        self.covers_a_texel(corners.map(|corner| {
            self.window.offset_px(corner) * self.texels_per_px + self.last_texel / 2.0
        }))
    }

    /// For corners in texels, with the texels' centres at whole numbers.
    #[inline]
    fn covers_a_texel(&self, [a, b, c]: [DVec2; 3]) -> bool {
        let first = (a.min(b).min(c) - self.margin_texels).max(DVec2::ZERO);
        let last = (a.max(b).max(c) + self.margin_texels).min(self.last_texel);
        if !first.cmple(last).all() {
            return false;
        }
        // The box of a slanting sliver is nearly empty, so each row of centres is cut by its sides.
        let inward = (b - a).perp_dot(c - a).signum();
        // Each side that is not level bounds x, from the left or the right, by a line in y.
        let (mut left, mut right) = ([DVec2::new(0.0, first.x); 3], [DVec2::new(0.0, last.x); 3]);
        for (i, (from, to)) in [(a, b), (b, c), (c, a)].into_iter().enumerate() {
            let normal = (to - from).perp() * inward;
            let offset = normal.dot(from) - self.margin_texels * normal.abs().element_sum();
            if normal.x != 0.0 {
                let bounds = if normal.x > 0.0 { &mut left } else { &mut right };
                bounds[i] = DVec2::new(-normal.y, offset) / normal.x;
            }
        }
        (first.y as u32..=last.y as u32).any(|row| {
            let at = |line: &DVec2| line.x * f64::from(row) + line.y;
            let (from, to) = (
                left.iter().map(at).fold(first.x, f64::max),
                right.iter().map(at).fold(last.x, f64::min),
            );
            to >= from && f64::from(to as u32) >= from && f64::from(row) >= first.y
        })
    }
}
