//! The face that a hit lies on.

use glam::DVec3;
use pick_geometry::surface::{Surface as Fitted, Taper, Torus};

use crate::setting::Setting;
use crate::site::Site;

/// One face of the shape that a mesh was tessellated from, or a cap.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Face {
    /// What it lies on.
    pub surface: Surface,
    /// Its rim, as the clip planes leave that: for a flat face the outer ring, and then the holes.
    /// A whole sphere has none, and nor has a scan.
    pub rings: Vec<Vec<DVec3>>,
}

/// A true surface in the world. It was fitted to the mesh's vertices, so its facets lie inside it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Surface {
    /// A plane.
    #[non_exhaustive]
    Plane {
        /// Any of its points.
        point: DVec3,
        /// Unit length, and out of the item.
        normal: DVec3,
    },
    /// A circular cylinder.
    #[non_exhaustive]
    Cylinder {
        /// From one end of the face to the other.
        axis: [DVec3; 2],
        /// Its radius.
        radius: f64,
    },
    /// A right circular cone.
    #[non_exhaustive]
    Cone {
        /// From one end of the face to the other.
        axis: [DVec3; 2],
        /// At each of those.
        radii: [f64; 2],
    },
    /// A sphere.
    #[non_exhaustive]
    Sphere {
        /// Its centre.
        center: DVec3,
        /// Its radius.
        radius: f64,
    },
    /// A torus.
    #[non_exhaustive]
    Torus {
        /// Its centre.
        center: DVec3,
        /// The unit direction of its axis.
        normal: DVec3,
        /// From the axis to the middle of its tube.
        major_radius: f64,
        /// That of its tube.
        minor_radius: f64,
    },
    /// Any other.
    Freeform,
}

impl Face {
    pub(crate) fn at<'a>(setting: &Setting<'a>, site: &Site<'a>) -> Self {
        let axis =
            site.triangle.and_then(|triangle| setting.tracer.axis_of_face(&site.placed, triangle));
        let surface = match (site.surface, axis) {
            (Fitted::Plane { .. }, _) => {
                let (point, normal) = site.on_surface();
                Surface::Plane { point, normal }
            }
            (Fitted::Cylinder(Taper { radius, .. }), Some(axis)) => {
                Surface::Cylinder { axis, radius }
            }
            (Fitted::Cone(taper), Some(axis)) => Surface::Cone {
                axis,
                radii: axis.map(|end| taper.radius_at(taper.axis.height(end)).max(0.0)),
            },
            (Fitted::Sphere { centre, radius }, _) => Surface::Sphere { center: centre, radius },
            (Fitted::Torus(Torus { axis, major_radius, minor_radius }), _) => Surface::Torus {
                center: axis.origin,
                normal: axis.direction,
                major_radius,
                minor_radius,
            },
            _ => Surface::Freeform,
        };
        Self { surface, rings: site.region(setting).unwrap_or_default().rings }
    }
}
