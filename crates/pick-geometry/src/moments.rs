//! Sums of areas or volumes, with their centroid.

use glam::DVec3;

use crate::{polygon, triangle};

/// A size, and its first moment about the first point that was added, so that distance from the
/// world's origin costs no precision.
#[derive(Clone, Copy, Debug, Default)]
pub struct Moments {
    /// The area or the volume so far.
    pub size: f64,
    origin: Option<DVec3>,
    moment: DVec3,
}

impl Moments {
    /// Adds the area of a flat polygon. It counts as negative where it turns against `normal`.
    pub fn add_polygon(&mut self, corners: &[DVec3], normal: DVec3) {
        for [a, b, c] in polygon::fan(corners) {
            self.add((b - a).cross(c - a).dot(normal) / 2.0, a, (b - a + (c - a)) / 3.0);
        }
    }

    /// Adds the area of a convex polygon, whichever way it faces.
    #[inline]
    pub fn add_surface(&mut self, corners: &[DVec3]) {
        for own @ [a, b, c] in polygon::fan(corners) {
            self.add(triangle::area(own), a, (b - a + (c - a)) / 3.0);
        }
    }

    /// Adds what an outward triangle of a closed shell gives to its volume: a tetrahedron, by the
    /// divergence theorem.
    #[inline]
    pub fn add_under(&mut self, corners: [DVec3; 3]) {
        let apex = *self.origin.get_or_insert(corners[0]);
        let to_middle = corners.iter().map(|corner| *corner - apex).sum::<DVec3>() / 4.0;
        self.add(triangle::volume_under(corners, apex), apex, to_middle);
    }

    #[inline]
    fn add(&mut self, size: f64, corner: DVec3, to_middle: DVec3) {
        self.size += size;
        self.moment += (corner - *self.origin.get_or_insert(corner) + to_middle) * size;
    }

    /// `None` without any size.
    pub fn centroid(&self) -> Option<DVec3> {
        Some(self.origin? + self.moment / self.size).filter(|centroid| centroid.is_finite())
    }
}
