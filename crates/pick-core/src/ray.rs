use glam::DVec3;

use crate::{Hit, InputError, Plane};

/// World units, and a share of the coordinates. A hit is no farther from its face, as f64 rounds it.
const ON_FACE: f64 = 1e-9;
const ON_FACE_SHARE: f64 = 1e-14;

/// A ray in the world, and the range of distances along it that count.
///
/// ```
/// # use pick_core::*;
/// let down = Ray::new([0.0, 10.0, 0.0], [0.0, -5.0, 0.0])?.with_range(1.0, 50.0)?;
/// assert_eq!(down.at(4.0), down.origin() + down.direction() * 4.0);
/// assert_eq!(down.up_to(20.0).range(), [1.0, 20.0]);
/// # Ok::<(), InputError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    pub(crate) origin: DVec3,
    pub(crate) direction: DVec3,
    pub(crate) range: [f64; 2],
}

impl Ray {
    /// The ray from `origin` to infinity. `direction` need not have unit length.
    ///
    /// # Errors
    /// If the direction is zero, or anything is not finite.
    pub fn new(origin: impl Into<DVec3>, direction: impl Into<DVec3>) -> Result<Self, InputError> {
        let origin = origin.into();
        match direction.into().try_normalize() {
            Some(direction) if origin.is_finite() => {
                Ok(Self { origin, direction, range: [0.0, f64::INFINITY] })
            }
            _ => Err(InputError::Ray),
        }
    }

    /// The ray that starts at a hit, and does not meet the face that it starts on.
    ///
    /// ```
    /// # use pick_core::*;
    /// # let mut floor = Hit::new(ObjectId(1).into(), HitOn::Surface, [2.0, 0.0, 3.0].into(), 9.0);
    /// # floor.normal = Some(glam::DVec3::Y);
    /// let up = Ray::from_hit(&floor, [0.0, 1.0, 0.0])?;
    /// assert!(up.origin() == floor.point && up.range()[0] > 0.0);
    /// # Ok::<(), InputError>(())
    /// ```
    ///
    /// # Errors
    /// As [`Ray::new`].
    pub fn from_hit(hit: &Hit, direction: impl Into<DVec3>) -> Result<Self, InputError> {
        /// A ray that leaves its face at less runs along it.
        const MIN_SINE: f64 = 1e-4;
        let ray = Self::new(hit.point, direction)?;
        let sine = hit.normal.map_or(1.0, |normal| normal.dot(ray.direction).abs().max(MIN_SINE));
        let rounding = ON_FACE + ON_FACE_SHARE * hit.point.abs().max_element();
        ray.with_range(rounding / sine, f64::INFINITY)
    }

    /// Counts only distances from `min` to `max`, which may be negative or infinite.
    ///
    /// # Errors
    /// If either is NaN.
    pub fn with_range(self, min: f64, max: f64) -> Result<Self, InputError> {
        if min.is_nan() || max.is_nan() {
            return Err(InputError::Ray);
        }
        Ok(Self { range: [min, max], ..self })
    }

    /// The part of the ray no farther than `distance`.
    #[must_use]
    pub fn up_to(self, distance: f64) -> Self {
        Self { range: [self.range[0], self.range[1].min(distance)], ..self }
    }

    /// The part of the ray that every plane keeps.
    #[doc(hidden)]
    #[must_use]
    #[inline]
    pub fn clipped_by(mut self, planes: &[Plane]) -> Self {
        for plane in planes {
            self.range = plane.clip_range(self.origin, self.direction, self.range);
        }
        self
    }

    /// The same ray with another range, neither end of which is NaN.
    #[doc(hidden)]
    #[must_use]
    #[inline]
    pub const fn within(self, range: [f64; 2]) -> Self {
        Self { range, ..self }
    }

    /// A normal or its opposite, whichever faces the ray's origin.
    #[doc(hidden)]
    #[inline]
    pub fn opposing(&self, normal: DVec3) -> DVec3 {
        // Neither sum gives a negative zero, which would be printed as "-0".
        if normal.dot(self.direction) > 0.0 { DVec3::ZERO - normal } else { normal + 0.0 }
    }

    /// Where distance 0 is.
    pub const fn origin(&self) -> DVec3 {
        self.origin
    }

    /// Unit length.
    pub const fn direction(&self) -> DVec3 {
        self.direction
    }

    /// The least and greatest distance that count. Nothing counts if the first is the greater.
    pub const fn range(&self) -> [f64; 2] {
        self.range
    }

    /// The point at `distance`.
    #[inline]
    pub fn at(&self, distance: f64) -> DVec3 {
        self.origin + self.direction * distance
    }
}
