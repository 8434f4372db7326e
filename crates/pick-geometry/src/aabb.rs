use glam::{DAffine3, DVec3, Vec3, Vec3A};
use pick_core::Plane;

/// An axis-aligned box.
///
/// ```
/// # use pick_core::glam::DAffine3;
/// # use pick_geometry::Aabb;
/// assert!(Aabb::EMPTY.is_empty());
/// let both = Aabb::new([0.0; 3], [1.0; 3]).union(Aabb::around([[4.0, 2.0, 2.0]]));
/// assert_eq!(both.size() / 2.0, both.center());
/// let lifted = both.transformed(&DAffine3::from_translation([0.0, 3.0, 0.0].into()));
/// assert!(lifted.corners().iter().all(|corner| corner.y >= 3.0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aabb {
    /// The least corner.
    pub min: DVec3,
    /// The greatest corner.
    pub max: DVec3,
}

impl Aabb {
    /// Holds nothing; the start of a union.
    pub const EMPTY: Self = Self { min: DVec3::INFINITY, max: DVec3::NEG_INFINITY };

    /// The box between two corners.
    pub fn new(min: impl Into<DVec3>, max: impl Into<DVec3>) -> Self {
        Self { min: min.into(), max: max.into() }
    }

    /// The least box that holds the points.
    pub fn around(points: impl IntoIterator<Item = impl Into<DVec3>>) -> Self {
        points
            .into_iter()
            .map(Into::into)
            .fold(Self::EMPTY, |sum, point: DVec3| sum.union(Self::new(point, point)))
    }

    /// Likewise around f32 vertices, four numbers at a time.
    #[doc(hidden)]
    pub fn around_vertices(vertices: &[Vec3]) -> Self {
        let (min, max) = corners_of(vertices);
        Self { min: min.as_dvec3(), max: max.as_dvec3() }
    }

    /// Whether it holds no point.
    pub fn is_empty(&self) -> bool {
        !self.min.cmple(self.max).all()
    }

    /// The least box that holds both.
    #[must_use]
    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Its middle.
    #[inline]
    pub fn center(&self) -> DVec3 {
        (self.min + self.max) / 2.0
    }

    /// Its extent along each axis.
    #[inline]
    pub fn size(&self) -> DVec3 {
        self.max - self.min
    }

    /// Half the area of its six faces.
    pub(crate) fn half_area(&self) -> f64 {
        let size = self.size();
        size.dot(DVec3::new(size.y, size.z, size.x))
    }

    /// Its eight corners.
    pub fn corners(&self) -> [DVec3; 8] {
        std::array::from_fn(|i| {
            DVec3::select(glam::BVec3::new(i & 1 != 0, i & 2 != 0, i & 4 != 0), self.max, self.min)
        })
    }

    /// The least axis-aligned box that holds this one after a transform.
    #[must_use]
    pub fn transformed(&self, transform: &DAffine3) -> Self {
        if self.is_empty() {
            return Self::EMPTY;
        }
        let centre = transform.transform_point3(self.center());
        let half = transform.matrix3.abs() * (self.size() / 2.0);
        Self { min: centre - half, max: centre + half }
    }

    /// Larger by `margin` on every side.
    #[doc(hidden)]
    #[must_use]
    #[inline]
    pub fn grown(&self, margin: f64) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// What lies in both. It may be empty.
    #[doc(hidden)]
    #[must_use]
    #[inline]
    pub fn intersection(&self, other: &Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    /// Whether some point lies in both.
    #[doc(hidden)]
    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        !self.intersection(other).is_empty()
    }

    /// The least distance between its points and those of another.
    #[doc(hidden)]
    #[inline]
    pub fn gap(&self, other: &Self) -> f64 {
        self.signed_gap(other).max(0.0)
    }

    /// Likewise, but negative by how deeply they overlap.
    #[inline]
    pub(crate) fn signed_gap(&self, other: &Self) -> f64 {
        let apart = (self.min - other.max).max(other.min - self.max);
        apart.max(DVec3::ZERO).length() + apart.max_element().min(0.0)
    }

    /// Whether a point lies in it.
    #[doc(hidden)]
    #[inline]
    pub fn holds(&self, point: DVec3) -> bool {
        point.cmpge(self.min).all() && point.cmple(self.max).all()
    }

    /// The least and greatest distance of its points from a plane.
    #[doc(hidden)]
    #[inline]
    pub fn span(&self, plane: &Plane) -> [f64; 2] {
        let up = plane.normal().cmpge(DVec3::ZERO);
        [DVec3::select(up, self.min, self.max), DVec3::select(up, self.max, self.min)]
            .map(|corner| plane.distance(corner))
    }

    /// `None` if it holds no point.
    #[doc(hidden)]
    #[inline]
    pub fn non_empty(self) -> Option<Self> {
        (!self.is_empty()).then_some(self)
    }
}

/// The least and the greatest corner of the box around some vertices.
#[inline]
pub(crate) fn corners_of(vertices: &[Vec3]) -> (Vec3A, Vec3A) {
    let nothing = (Vec3A::INFINITY, Vec3A::NEG_INFINITY);
    vertices.iter().fold(nothing, |(min, max), &own| (min.min(own.into()), max.max(own.into())))
}
