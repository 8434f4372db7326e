//! The true surfaces that faces lie on, and their fits to vertices.
//!
//! A tessellator puts its vertices on the true surface and its triangles inside it, so only vertices
//! are fitted.

mod axis;
mod silhouette;
mod taper;
mod torus;

use glam::{DAffine3, DVec3};

pub use axis::Axis;
pub use silhouette::Eye;
pub use taper::Taper;
pub use torus::Torus;

use self::taper::{CONE, CYLINDER, UPRIGHT_CONE};
use crate::least_squares::{LeastSquares, common_normal, mean};
use crate::tolerance::FACET_LEAN_SINE;

/// What a face lies on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Surface {
    /// A plane.
    Plane {
        /// Any of its points.
        point: DVec3,
        /// Unit length.
        normal: DVec3,
    },
    /// A circular cylinder, which has no slope.
    Cylinder(Taper),
    /// A right circular cone.
    Cone(Taper),
    /// A sphere.
    Sphere {
        /// Its centre.
        centre: DVec3,
        /// Its radius.
        radius: f64,
    },
    /// A torus.
    Torus(Torus),
    /// Any other.
    Freeform,
}

impl Surface {
    /// Whether it is flat.
    pub const fn is_plane(&self) -> bool {
        matches!(self, Self::Plane { .. })
    }

    /// Its axis and radius, if it is a cylinder or a cone.
    pub const fn taper(&self) -> Option<&Taper> {
        match self {
            Self::Cylinder(taper) | Self::Cone(taper) => Some(taper),
            _ => None,
        }
    }

    /// Its radius, if it is a cylinder or a sphere.
    pub const fn radius(&self) -> Option<f64> {
        match *self {
            Self::Cylinder(Taper { radius, .. }) | Self::Sphere { radius, .. } => Some(radius),
            _ => None,
        }
    }

    /// Whether it is a cylinder, a cone, a sphere or a torus.
    pub const fn is_round(&self) -> bool {
        !matches!(self, Self::Plane { .. } | Self::Freeform)
    }

    /// The same surface after a transform, which must keep angles unless it is a plane.
    #[must_use]
    pub fn transformed(&self, transform: &DAffine3) -> Self {
        let linear = transform.matrix3;
        let placed = |axis: Axis| {
            let (direction, stretch) = (linear * axis.direction).normalize_and_length();
            let across = (linear.determinant().abs() / stretch).sqrt();
            (Axis { origin: transform.transform_point3(axis.origin), direction }, stretch, across)
        };
        let placed_taper = |taper: Taper| {
            let (axis, along, across) = placed(taper.axis);
            Taper { axis, radius: taper.radius * across, slope: taper.slope * across / along }
        };
        match *self {
            Self::Plane { point, normal } => Self::Plane {
                point: transform.transform_point3(point),
                normal: (linear.inverse().transpose() * normal).normalize(),
            },
            Self::Cylinder(taper) => Self::Cylinder(placed_taper(taper)),
            Self::Cone(taper) => Self::Cone(placed_taper(taper)),
            Self::Sphere { centre, radius } => Self::Sphere {
                centre: transform.transform_point3(centre),
                radius: radius * linear.determinant().abs().cbrt(),
            },
            Self::Torus(Torus { axis, major_radius, minor_radius }) => {
                let (axis, _, scale) = placed(axis);
                Self::Torus(Torus {
                    axis,
                    major_radius: major_radius * scale,
                    minor_radius: minor_radius * scale,
                })
            }
            Self::Freeform => Self::Freeform,
        }
    }

    /// Its point that is nearest to one near it. NaN if it is freeform.
    pub fn nearest(&self, point: DVec3) -> DVec3 {
        point - self.normal(point) * self.distance(point)
    }

    /// Where a line meets it, found by Newton's method from a point of the line that is near there.
    /// `None` if it is freeform, or the line only grazes it.
    pub fn met_near(&self, mut point: DVec3, direction: DVec3) -> Option<DVec3> {
        const STEPS: usize = 6;
        for _ in 0..STEPS {
            let rate = Some(self.normal(point).dot(direction))
                .filter(|rate| rate.abs() > FACET_LEAN_SINE)?;
            point -= direction * (self.distance(point) / rate);
        }
        Some(point)
    }

    /// Its axis, if it is a cylinder, a cone or a torus.
    pub(crate) const fn axis(&self) -> Option<Axis> {
        match *self {
            Self::Cylinder(taper) | Self::Cone(taper) => Some(taper.axis),
            Self::Torus(torus) => Some(torus.axis),
            _ => None,
        }
    }

    /// How far a point is outside it, or before a plane. NaN if it is freeform.
    pub fn distance(&self, point: DVec3) -> f64 {
        match *self {
            Self::Plane { point: origin, normal } => normal.dot(point - origin),
            Self::Cylinder(taper) | Self::Cone(taper) => taper.distance(point),
            Self::Sphere { centre, radius } => point.distance(centre) - radius,
            Self::Torus(torus) => self.spoke(point).length() - torus.minor_radius,
            Self::Freeform => f64::NAN,
        }
    }

    /// How far from it the farthest of some points is, on either side.
    pub(crate) fn greatest_distance(&self, points: impl IntoIterator<Item = DVec3>) -> f64 {
        points.into_iter().map(|point| self.distance(point).abs()).fold(0.0, f64::max)
    }

    /// The unit direction in which [`Surface::distance`] grows. NaN if it is freeform.
    pub fn normal(&self, point: DVec3) -> DVec3 {
        match *self {
            Self::Plane { normal, .. } => normal,
            Self::Cylinder(taper) | Self::Cone(taper) => {
                let outward = taper.axis.spoke(point).normalize_or_zero();
                (outward - taper.axis.direction * taper.slope).normalize_or_zero()
            }
            Self::Sphere { .. } | Self::Torus(_) => self.spoke(point).normalize_or_zero(),
            Self::Freeform => DVec3::NAN,
        }
    }

    /// The way to a point from the nearest point of its axis, or from its centre, or from that of
    /// a torus's arc.
    pub(crate) fn spoke(&self, point: DVec3) -> DVec3 {
        match *self {
            Self::Cylinder(taper) | Self::Cone(taper) => taper.axis.spoke(point),
            Self::Sphere { centre, .. } => point - centre,
            Self::Torus(torus) => point - torus.arc_centre(point),
            Self::Plane { .. } | Self::Freeform => DVec3::NAN,
        }
    }

    /// The cylinder through some points, among which it has roughly these normals.
    pub(crate) fn cylinder_through(points: &[DVec3], normals: &[DVec3]) -> Option<Self> {
        let axis = common_normal(normals.iter().copied())?;
        Self::Cylinder(Taper { slope: 0.0, ..Taper::along(axis, points) }).fitted_to(points)
    }

    /// Likewise a cone. Its normals, all to one side, end on a circle about its axis.
    pub(crate) fn cone_through(points: &[DVec3], normals: &[DVec3]) -> Option<Self> {
        let middle = mean(normals);
        let axis = common_normal(normals.iter().map(|normal| *normal - middle))?;
        Self::Cone(Taper::along(axis, points)).fitted_to(points)
    }

    /// The cone that is nearest some points, of those whose axis has this unit direction.
    pub(crate) fn cone_along(axis: DVec3, points: &[DVec3]) -> Option<Self> {
        Taper::along(axis, points).refined(points, UPRIGHT_CONE).map(Self::Cone)
    }

    /// By Kåsa's fit, as for a [circle](crate::circle::Circle::fitted_centre).
    pub(crate) fn sphere_through(points: &[DVec3]) -> Option<Self> {
        let middle = mean(points);
        let offsets = points.iter().map(|point| *point - middle);
        let equations = offsets.map(|p| ([1.0, p.x, p.y, p.z], p.length_squared() / 2.0));
        let [_, x, y, z] = LeastSquares::of(equations).solve();
        let centre = middle + DVec3::new(x, y, z);
        let radius = points.iter().map(|p| p.distance(centre)).sum::<f64>() / points.len() as f64;
        radius.is_finite().then_some(Self::Sphere { centre, radius })
    }

    /// The curved surface of the same kind that is nearest some points, which this one is near.
    pub(crate) fn fitted_to(&self, points: &[DVec3]) -> Option<Self> {
        match self {
            Self::Cylinder(taper) => taper.refined(points, CYLINDER).map(Self::Cylinder),
            Self::Cone(taper) => taper.refined(points, CONE).map(Self::Cone),
            Self::Sphere { .. } => Self::sphere_through(points),
            Self::Torus(torus) => {
                Some(Self::Torus(Torus::about(torus.axis, points)?.refined(points)))
            }
            Self::Plane { .. } | Self::Freeform => None,
        }
    }
}
