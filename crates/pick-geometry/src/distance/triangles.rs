//! The nearest points of two triangles.
//!
//! Unless one passes through the other, they are a corner and its foot on the other's face, or lie on
//! two sides. Each such pair also gives a direction, and once the triangles are far enough apart along
//! that, the other pairs need not be tried.

use std::ops::ControlFlow;

use glam::DVec3;

use super::Nearest;
use crate::segment;
use crate::triangle::{self, Sides};

type Triangle = [DVec3; 3];

impl Nearest {
    /// Takes the nearest points of two triangles if they are nearer. Gives the unit direction that
    /// parts them, if one was found.
    pub(super) fn offer_triangles(&mut self, pair: [Triangle; 2]) -> Option<DVec3> {
        self.try_each(pair).break_value()
    }

    fn try_each(&mut self, pair @ [first, second]: [Triangle; 2]) -> ControlFlow<DVec3> {
        let way = feet_on(first, second, |corner, foot| self.offer([foot, corner]));
        self.stop_if_parted(pair, way)?;
        let way = -feet_on(second, first, |corner, foot| self.offer([corner, foot]));
        self.stop_if_parted(pair, way)?;
        for own in Sides::ALL.of(first) {
            for other in Sides::ALL.of(second) {
                let points @ [from, to] = segment::nearest_points(own, other);
                self.offer(points);
                self.stop_if_parted(pair, (to - from).normalize_or_zero())?;
            }
        }
        ControlFlow::Continue(())
    }

    #[inline]
    fn stop_if_parted(&self, [first, second]: [Triangle; 2], way: DVec3) -> ControlFlow<DVec3> {
        if self.may_yield_to(-reach(&first, way) - reach(&second, -way)) {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(way)
        }
    }
}

/// How far a triangle reaches along a direction.
#[inline]
pub(super) fn reach([a, b, c]: &Triangle, way: DVec3) -> f64 {
    way.dot(*a).max(way.dot(*b)).max(way.dot(*c))
}

/// Visits the corner of `other` that is nearest a face's plane with its foot there, or else each point
/// at which a side passes through that with itself, as far as they are on the face. Gives the face's
/// normal towards that corner.
#[inline]
fn feet_on(face: Triangle, other: Triangle, mut visit: impl FnMut(DVec3, DVec3)) -> DVec3 {
    let normal = triangle::normal(face);
    let heights = other.map(|corner| normal.dot(corner - face[0]));
    let lowest = DVec3::from(heights).abs().min_position();
    let piercings = triangle::cut(other, heights).into_iter().flatten().map(|point| (point, 0.0));
    for (point, height) in piercings.chain([(other[lowest], heights[lowest])]) {
        if triangle::is_under(face, normal, point) {
            visit(point, point - normal * height);
        }
    }
    normal * heights[lowest].signum()
}
