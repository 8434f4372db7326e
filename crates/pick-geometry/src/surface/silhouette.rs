//! Where a line of sight only touches a true surface.

use glam::DVec3;

use super::{Surface, Taper};

/// From where something is seen.
#[derive(Clone, Copy, Debug)]
pub enum Eye {
    /// A point.
    At(DVec3),
    /// Infinitely far back along a direction.
    Along(DVec3),
}

impl Eye {
    /// A step from a point towards it.
    pub fn from(self, point: DVec3) -> DVec3 {
        match self {
            Self::At(eye) => eye - point,
            Self::Along(direction) => -direction,
        }
    }

    /// The homogeneous coordinate: 1 for a point, and 0 for a direction.
    const fn w(self) -> f64 {
        match self {
            Self::At(_) => 1.0,
            Self::Along(_) => 0.0,
        }
    }
}

impl Surface {
    /// The point of its silhouette that is level with a point near that: at the same height on the
    /// axis of a cylinder or a cone, and on the same side of a sphere. `None` for other surfaces, and
    /// if it has no silhouette.
    pub fn silhouette_near(&self, point: DVec3, eye: Eye) -> Option<DVec3> {
        match *self {
            Self::Cylinder(taper) | Self::Cone(taper) => ruling_near(&taper, point, eye),
            Self::Sphere { centre, radius } => {
                let (towards, distance) = eye.from(centre).normalize_and_length();
                let aside = (point - centre).reject_from_normalized(towards).try_normalize()?;
                Some(centre + turned(towards, aside, radius * eye.w() / distance)? * radius)
            }
            _ => None,
        }
    }
}

/// The normal at the unit spoke s is s − slope · axis. It is square to the line of sight where
/// s · e = w · radius + slope · axis · e, with e the step from the axis to the eye.
fn ruling_near(taper: &Taper, point: DVec3, eye: Eye) -> Option<DVec3> {
    let (axis, height) = (taper.axis.direction, taper.axis.height(point));
    let (centre, radius) = (taper.axis.at(height), taper.radius_at(height));
    let step = eye.from(centre);
    let (towards, distance) = step.reject_from_normalized(axis).normalize_and_length();
    let aside = axis.cross(towards);
    let cosine = (eye.w() * radius + taper.slope * axis.dot(step)) / distance;
    Some(centre + turned(towards, aside * aside.dot(point - centre).signum(), cosine)? * radius)
}

/// The unit vector that has this cosine with `from`, on the side of `aside`.
fn turned(from: DVec3, aside: DVec3, cosine: f64) -> Option<DVec3> {
    (cosine.abs() < 1.0).then(|| from * cosine + aside * (1.0 - cosine * cosine).sqrt())
}
