use glam::{DAffine3, DMat3, DVec3};
use pick_core::Plane;

use crate::Aabb;

/// A box in any axes, as a placement leaves an [`Aabb`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Block {
    /// Its middle.
    pub centre: DVec3,
    /// From there to the middles of three faces.
    pub half_axes: DMat3,
}

impl Block {
    /// The same box, which must not be empty.
    #[inline]
    pub fn of(bounds: &Aabb) -> Self {
        Self { centre: bounds.center(), half_axes: DMat3::from_diagonal(bounds.size() / 2.0) }
    }

    /// The same box in another frame.
    #[inline]
    #[must_use]
    pub fn transformed(&self, transform: &DAffine3) -> Self {
        let centre = transform.transform_point3(self.centre);
        Self { centre, half_axes: transform.matrix3 * self.half_axes }
    }

    /// The least axis-aligned box that holds it.
    #[inline]
    pub fn bounds(&self) -> Aabb {
        let half = self.half_axes.abs() * DVec3::ONE;
        Aabb::new(self.centre - half, self.centre + half)
    }

    /// How far it reaches from its middle along a unit direction.
    #[inline]
    pub(crate) fn half_width(&self, direction: DVec3) -> f64 {
        (self.half_axes.transpose() * direction).abs().element_sum()
    }

    /// The least and greatest distance of its points from a plane.
    #[inline]
    pub fn span(&self, plane: &Plane) -> [f64; 2] {
        let half = self.half_width(plane.normal());
        [-half, half].map(|offset| plane.distance(self.centre) + offset)
    }

    /// Whether it is a rod whose cross-section has a shorter diagonal than `width`.
    #[inline]
    pub fn is_thinner(&self, width: f64) -> bool {
        let squares = DVec3::from([0, 1, 2].map(|axis| self.half_axes.col(axis).length_squared()));
        4.0 * (squares.element_sum() - squares.max_element()) < width * width
    }

    /// The corners of the face at one end of an axis. `side` is 1 or −1.
    #[inline]
    pub fn face(&self, axis: usize, side: f64) -> [DVec3; 4] {
        let [out, u, v] = [0, 1, 2].map(|turn| self.half_axes.col((axis + turn) % 3));
        let middle = self.centre + out * side;
        [middle - u - v, middle + u - v, middle + u + v, middle - u + v]
    }
}
