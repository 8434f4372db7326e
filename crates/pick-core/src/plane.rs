use glam::{DAffine3, DVec3};

use crate::InputError;

/// World units. What f64 loses when a building's coordinates are transformed.
const SLACK: f64 = 1e-11;
/// Of the plane's offset: some twenty steps of f64, for planes far from the origin.
const SLACK_SHARE: f64 = 4e-15;

/// A clip plane. It keeps the points where `normal · p + offset ≥ 0`.
///
/// ```
/// # use pick_core::*;
/// let below_3_m = Plane::through([0.0, 3.0, 0.0], [0.0, -1.0, 0.0])?;
/// assert_eq!(below_3_m, Plane::new(below_3_m.normal(), below_3_m.offset())?);
/// assert_eq!(below_3_m.distance([5.0, 1.0, 5.0]), 2.0);
/// # Ok::<(), InputError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plane {
    normal: DVec3,
    offset: f64,
    /// How far behind the plane a point is still kept, so that rounding cannot cut away a face
    /// that lies in it.
    slack: f64,
}

impl Plane {
    /// The plane `normal · p + offset = 0`. The normal need not have unit length.
    ///
    /// # Errors
    /// If the normal is zero, or anything is not finite.
    pub fn new(normal: impl Into<DVec3>, offset: f64) -> Result<Self, InputError> {
        let normal = normal.into();
        let length = normal.length();
        let (normal, offset) = (normal / length, offset / length);
        if length.is_finite() && normal.is_finite() && offset.is_finite() {
            Ok(Self { normal, offset, slack: SLACK + SLACK_SHARE * offset.abs() })
        } else {
            Err(InputError::Plane)
        }
    }

    /// The plane through `point` that keeps the side to which `normal` points.
    ///
    /// # Errors
    /// As [`Plane::new`].
    pub fn through(point: impl Into<DVec3>, normal: impl Into<DVec3>) -> Result<Self, InputError> {
        let normal = normal.into();
        Self::new(normal, -normal.dot(point.into()))
    }

    /// Points to the side that is kept.
    pub const fn normal(&self) -> DVec3 {
        self.normal
    }

    /// The plane's constant term.
    pub const fn offset(&self) -> f64 {
        self.offset
    }

    /// How far `point` lies on the kept side: negative if it is cut away, and exactly 0 if it is
    /// within rounding of the plane.
    #[inline]
    pub fn distance(&self, point: impl Into<DVec3>) -> f64 {
        let distance = self.normal.dot(point.into()) + self.offset;
        if distance.abs() <= self.slack { 0.0 } else { distance }
    }

    /// The same plane for points given in a local frame. Distances stay in world units.
    #[doc(hidden)]
    #[must_use]
    pub fn in_frame(&self, world_from_local: &DAffine3) -> Self {
        Self {
            normal: world_from_local.matrix3.transpose() * self.normal,
            offset: self.normal.dot(world_from_local.translation) + self.offset,
            slack: self.slack,
        }
    }

    /// The same plane for points that rounding may have moved by so much along each axis.
    #[doc(hidden)]
    #[must_use]
    #[inline]
    pub fn for_rounding(&self, rounding: DVec3) -> Self {
        Self { slack: self.slack + self.normal.abs().dot(rounding), ..*self }
    }

    /// How far from it a point still lies in it.
    #[doc(hidden)]
    pub const fn slack(&self) -> f64 {
        self.slack
    }

    /// The same plane, keeping its other side.
    #[doc(hidden)]
    #[must_use]
    pub fn flipped(&self) -> Self {
        Self { normal: -self.normal, offset: -self.offset, ..*self }
    }

    /// The `t` at which `origin + t · direction` is exactly in it. Not finite if they are parallel.
    #[doc(hidden)]
    #[inline]
    pub fn crossing(&self, origin: DVec3, direction: DVec3) -> f64 {
        -(self.normal.dot(origin) + self.offset) / self.normal.dot(direction)
    }

    /// The part of a segment that every plane keeps, as a span from 0 to 1 along it.
    #[doc(hidden)]
    pub fn clip_segment(planes: &[Self], ends: [DVec3; 2]) -> Option<[f64; 2]> {
        kept_span(planes.iter().map(|plane| ends.map(|end| plane.distance(end))))
    }

    /// Narrows `range` to the `t` for which `origin + t · direction` is kept.
    #[doc(hidden)]
    #[inline]
    pub fn clip_range(&self, origin: DVec3, direction: DVec3, range: [f64; 2]) -> [f64; 2] {
        let start = self.normal.dot(origin) + self.offset + self.slack;
        let rate = self.normal.dot(direction);
        if rate > 0.0 {
            [range[0].max(-start / rate), range[1]]
        } else if rate < 0.0 {
            [range[0], range[1].min(-start / rate)]
        } else if start >= 0.0 {
            range
        } else {
            [f64::INFINITY, f64::NEG_INFINITY]
        }
    }
}

/// What several clip planes cut away together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum ClipRule {
    /// What any of them cuts, so that six planes leave a section box.
    #[default]
    Any,
    /// Only what all of them cut, so that three planes take out a corner. This is CesiumJS's default,
    /// and `clipIntersection` in three.js.
    All,
}

impl std::str::FromStr for ClipRule {
    type Err = InputError;

    /// Reads `any` or `all`, whatever its case and surrounding spaces.
    fn from_str(text: &str) -> Result<Self, InputError> {
        match text.trim().to_ascii_lowercase().as_str() {
            "any" => Ok(Self::Any),
            "all" => Ok(Self::All),
            _ => Err(InputError::value("clip_rule", format!("must be any or all, not {text:?}"))),
        }
    }
}

impl ClipRule {
    /// Sorts some planes into those that cut alone, and those that cut only together: a *cutaway*.
    #[doc(hidden)]
    #[inline]
    pub const fn split(self, planes: &[Plane]) -> (&[Plane], &[Plane]) {
        if matches!(self, Self::All) && planes.len() > 1 { (&[], planes) } else { (planes, &[]) }
    }
}

/// The span of a segment, from 0 to 1, on which none of some linear functions is negative, by
/// Liang–Barsky clipping. Each function is given by its values at the two ends.
#[inline]
pub fn kept_span(functions: impl IntoIterator<Item = [f64; 2]>) -> Option<[f64; 2]> {
    let [mut start, mut end] = [0.0_f64, 1.0];
    for [from, to] in functions {
        match (from < 0.0, to < 0.0) {
            (true, true) => return None,
            (true, false) => start = start.max(from / (from - to)),
            (false, true) => end = end.min(from / (from - to)),
            (false, false) => {}
        }
    }
    (start <= end).then_some([start, end])
}
