use glam::DVec3;

/// A circle or a part of one, in the world. It is the true circle, not that inside its chords.
///
/// ```
/// # use pick_core::{*, glam::DVec3};
/// let quarter = CircularArc::new(DVec3::ZERO, DVec3::Z, [2.0, 0.0, 0.0], 90_f64.to_radians());
/// assert_eq!(quarter.radius, 2.0);
/// assert!(quarter.point_at(quarter.span_radians).abs_diff_eq(DVec3::Y * 2.0, 1e-15));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CircularArc {
    /// The circle's centre.
    pub center: DVec3,
    /// Unit length. The arc turns right-handed about it.
    pub normal: DVec3,
    /// The circle's radius.
    pub radius: f64,
    /// Its first point.
    pub start: DVec3,
    /// How far it turns. A whole circle has 2π.
    pub span_radians: f64,
}

impl CircularArc {
    /// The arc that `start` traces as it turns about the unit `normal` through `center`.
    pub fn new(
        center: impl Into<DVec3>,
        normal: impl Into<DVec3>,
        start: impl Into<DVec3>,
        span_radians: f64,
    ) -> Self {
        let (center, normal, start) = (center.into(), normal.into(), start.into());
        Self { center, normal, radius: start.distance(center), start, span_radians }
    }

    /// The point of its circle at an angle from the start.
    pub fn point_at(&self, radians: f64) -> DVec3 {
        let (spoke, (sine, cosine)) = (self.start - self.center, radians.sin_cos());
        self.center + spoke * cosine + self.normal.cross(spoke) * sine
    }

    /// The angle from the start, from 0 to 2π, at which a point lies when seen along the normal.
    #[doc(hidden)]
    pub fn angle_of(&self, point: DVec3) -> f64 {
        let (from, to) = (self.start - self.center, point - self.center);
        self.normal.cross(from).dot(to).atan2(from.dot(to)).rem_euclid(std::f64::consts::TAU)
    }
}
