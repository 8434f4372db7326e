//! The axis of a cylinder, a cone or a torus.

use glam::{DVec2, DVec3};

/// A line that something turns about.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Axis {
    /// One of its points.
    pub origin: DVec3,
    /// Unit length.
    pub direction: DVec3,
}

impl Axis {
    /// How far along it a point is from the origin.
    pub fn height(&self, point: DVec3) -> f64 {
        self.direction.dot(point - self.origin)
    }

    /// Its point at a height.
    pub fn at(&self, height: f64) -> DVec3 {
        self.origin + self.direction * height
    }

    /// The way to a point from the nearest one of its own.
    pub fn spoke(&self, point: DVec3) -> DVec3 {
        point - self.at(self.height(point))
    }

    /// The unit direction in which a point goes as it turns about it.
    pub(crate) fn around(&self, point: DVec3) -> DVec3 {
        self.direction.cross(self.spoke(point)).normalize_or_zero()
    }

    /// How far a point is from it, and how far along it.
    pub(crate) fn in_profile(&self, point: DVec3) -> DVec2 {
        DVec2::new(self.spoke(point).length(), self.height(point))
    }

    /// Moved by `shift`, with `tilt` added to its direction.
    pub(super) fn nudged(&self, shift: DVec3, tilt: DVec3) -> Self {
        Self { origin: self.origin + shift, direction: (self.direction + tilt).normalize() }
    }
}
