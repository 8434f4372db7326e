//! Which triangles of a mesh meet, and whether its surface goes on smoothly from one to the next.

use glam::DVec3;

use super::rules::Rules;
use super::weld::{Side, Welded};
use crate::tolerance::FLAT_COSINE;
use crate::triangle::Sides;

/// More triangles than this on one edge make it a crease without a closer look.
const MAX_TRIANGLES_ON_EDGE: usize = 16;

#[derive(Clone, Copy, Debug)]
pub(super) struct Triangle {
    pub(super) corners: [u32; 3],
    /// Of its front, with unit length. Zero if it is too thin to have one, and then it has no sides.
    pub(super) normal: DVec3,
    /// By how many radians rounding may have turned the normal.
    pub(super) doubt: f64,
    /// Whether it is a sliver on a curved face, so that its normal says nothing.
    pub(super) is_askew: bool,
    pub(super) area: f64,
    /// Its least height.
    pub(super) width: f64,
}

/// Triangles over welded points. The `face` of a [`Side`] is an index into `triangles`.
#[derive(Debug)]
pub(super) struct Topology {
    pub(super) welded: Welded,
    pub(super) triangles: Vec<Triangle>,
}

impl Topology {
    /// Each triangle comes with those of its sides that count.
    pub(super) fn new(
        triangles: impl ExactSizeIterator<Item = ([DVec3; 3], Sides)>,
        rules: &Rules,
    ) -> Self {
        let mut welded = Welded::with_capacity(triangles.len() * 3);
        let add = |(index, ([a, b, c], sides)): (usize, ([DVec3; 3], Sides))| {
            let corners = [a, b, c].map(|corner| welded.point(corner));
            let (mut normal, doubled_area) = (b - a).cross(c - a).normalize_and_length();
            let longest =
                a.distance_squared(b).max(b.distance_squared(c)).max(c.distance_squared(a));
            let width = doubled_area / longest.sqrt().max(f64::MIN_POSITIVE);
            // A sliver's normal is noise. Without it there is a crack, which closes like any other.
            if width > rules.rounding {
                let side = |[from, to]: [u32; 2]| Side { from, to, face: index as u32 };
                welded.sides.extend(sides.of(corners).map(side));
            } else {
                normal = DVec3::ZERO;
            }
            Triangle {
                corners,
                normal,
                doubt: 0.0,
                is_askew: false,
                area: doubled_area / 2.0,
                width,
            }
        };
        let triangles: Vec<Triangle> = triangles.enumerate().map(add).collect();
        let at = |index: u32| &triangles[index as usize];
        welded.close_cracks(
            // What is thinner than the slack is no crack, if triangles fill it.
            |triangle| (at(triangle).width / 2.0).min(rules.slack).max(rules.rounding),
            |a, b| at(a).normal.dot(at(b).normal) < -FLAT_COSINE,
        );
        Self { welded, triangles }
    }

    /// Gives each triangle its own normal again, in place of its facet's.
    pub(super) fn restore_normals(&mut self) {
        for triangle in self.triangles.iter_mut().filter(|triangle| triangle.normal != DVec3::ZERO)
        {
            let corners = triangle.corners.map(|corner| self.welded.points[corner as usize]);
            (triangle.normal, triangle.doubt) = (crate::triangle::normal(corners), 0.0);
        }
    }

    pub(super) fn triangle(&self, side: &Side) -> &Triangle {
        &self.triangles[side.face as usize]
    }

    pub(super) fn corners(&self, triangle: &Triangle) -> [DVec3; 3] {
        triangle.corners.map(|corner| self.welded.points[corner as usize])
    }

    /// The unit direction from a side into its triangle.
    pub(super) fn inward(&self, side: &Side) -> DVec3 {
        let [from, to] = self.welded.ends(side);
        self.triangle(side).normal.cross(to - from).normalize_or_zero()
    }

    /// Whether the surface goes on across an edge, and every triangle on it keeps to that surface
    /// within the angle of `smooth_cosine`.
    pub(super) fn is_smooth(&self, sides: &[Side], smooth_cosine: f64) -> bool {
        if sides.len() > MAX_TRIANGLES_ON_EDGE {
            return false;
        }
        // With each normal signed by the direction of its side, two triangles that go on smoothly
        // have opposite ones however they are wound, and two that lie on each other have equal ones.
        let signed = |side: &Side| {
            let normal = self.triangle(side).normal;
            if side.from < side.to { normal } else { -normal }
        };
        let mut goes_on = false;
        for other in &sides[1..] {
            let cosine = signed(other).dot(signed(&sides[0]));
            let doubt = self.triangle(other).doubt + self.triangle(&sides[0]).doubt;
            // To second order, the cosine of an angle that is less by the doubt.
            let sine = (1.0 - cosine * cosine).max(0.0).sqrt();
            let doubt = doubt.min(sine);
            if cosine.abs() * (1.0 - doubt * doubt / 2.0) + sine * doubt < smooth_cosine {
                return false;
            }
            goes_on |= cosine <= -smooth_cosine.min(0.0);
        }
        goes_on
    }
}
