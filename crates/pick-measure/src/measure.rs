//! The measures by name, and the reasons why one may have no value.

use std::str::FromStr;

/// What can be measured.
///
/// ```
/// # use pick_measure::*;
/// assert_eq!("Surface-Area".parse(), Ok(Measure::SurfaceArea));
/// assert!(Measure::ALL.iter().any(|measure| measure.name() == "gap"));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Measure {
    /// Along a line through some points, in order.
    Distance,
    /// Of a whole edge, arc or curve, or the sum of a chain of those.
    Length,
    /// Of an arc, a cylinder or a sphere.
    Radius,
    /// Twice that.
    Diameter,
    /// In degrees: between two faces' outward normals, two edges or an edge and a face, or at the second of
    /// three points.
    Angle,
    /// In degrees from level: of a face, an edge, or the line between two points.
    Slope,
    /// Between two parallel flat faces.
    Gap,
    /// From a bar, pipe or column to a flat face that it runs along, or to another that is parallel.
    Cover,
    /// Along a face's outward normal, to the next surface that is drawn.
    Clear,
    /// Along a face's inward normal, to where its item ends.
    Thickness,
    /// Of a face less its holes, or of a flat polygon.
    Area,
    /// Of a face with the rims of its holes, or of a polygon.
    Perimeter,
    /// Of all the triangles of an item.
    SurfaceArea,
    /// Of an item that is closed. Its centroid is the [`center`](crate::Measurement::center).
    Volume,
    /// The diagonal of the least upright box around an item. Its [`points`](crate::Measurement::points) are the
    /// least and the greatest corner.
    Bounds,
    /// The least distance between two items, or from a point to an item. With one point alone, from there to
    /// any other item.
    Least,
}

impl Measure {
    /// Every measure.
    pub const ALL: &[Self] = &[
        Self::Distance,
        Self::Length,
        Self::Radius,
        Self::Diameter,
        Self::Angle,
        Self::Slope,
        Self::Gap,
        Self::Cover,
        Self::Clear,
        Self::Thickness,
        Self::Area,
        Self::Perimeter,
        Self::SurfaceArea,
        Self::Volume,
        Self::Bounds,
        Self::Least,
    ];

    /// Its name in lower case, which [`str::parse`] reads back.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Distance => "distance",
            Self::Length => "length",
            Self::Radius => "radius",
            Self::Diameter => "diameter",
            Self::Angle => "angle",
            Self::Slope => "slope",
            Self::Gap => "gap",
            Self::Cover => "cover",
            Self::Clear => "clear",
            Self::Thickness => "thickness",
            Self::Area => "area",
            Self::Perimeter => "perimeter",
            Self::SurfaceArea => "surface_area",
            Self::Volume => "volume",
            Self::Bounds => "bounds",
            Self::Least => "least",
        }
    }

    /// What it is taken of, in words.
    pub(crate) const fn takes(self) -> &'static str {
        match self {
            Self::Distance => "two points or more",
            Self::Length => "one edge or more",
            Self::Radius | Self::Diameter => "one arc or face",
            Self::Angle => "two faces or edges, or three points",
            Self::Slope => "one face or edge, or two points",
            Self::Gap | Self::Cover => "two faces",
            Self::Clear | Self::Thickness => "one face",
            Self::Area | Self::Perimeter => "one face, or three points or more",
            Self::SurfaceArea | Self::Volume | Self::Bounds => "one item",
            Self::Least => "two items or points, or one point",
        }
    }

    /// Whether it can be taken of so many spots.
    ///
    /// # Errors
    /// [`NoAnswer::Count`] if not.
    #[doc(hidden)]
    pub const fn check_count(self, count: usize) -> Result<(), NoAnswer> {
        let fits = match self {
            Self::Distance => count >= 2,
            Self::Length => count >= 1,
            Self::Angle => matches!(count, 2 | 3),
            Self::Slope | Self::Least => matches!(count, 1 | 2),
            Self::Gap | Self::Cover => count == 2,
            Self::Area | Self::Perimeter => count == 1 || count >= 3,
            _ => count == 1,
        };
        if fits { Ok(()) } else { Err(NoAnswer::Count(self, count)) }
    }
}

impl FromStr for Measure {
    type Err = NoAnswer;

    /// Ignores case and surrounding spaces, and takes `-` for `_`.
    fn from_str(text: &str) -> Result<Self, NoAnswer> {
        let name = text.trim().to_ascii_lowercase().replace('-', "_");
        let found = Self::ALL.iter().copied().find(|measure| measure.name() == name);
        found.ok_or_else(|| NoAnswer::UnknownMeasure(text.to_owned()))
    }
}

/// Why a measure has no value. Each message is a short sentence for the user.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum NoAnswer {
    /// A name is no measure.
    #[error("{0:?} is no measure; use one of {names}", names = names())]
    UnknownMeasure(String),
    /// The measure is not taken of so many spots.
    #[error("`{measure}` is taken of {takes}, but was given {1}", measure = .0.name(), takes = .0.takes())]
    Count(Measure, usize),
    /// A spot is a whole item where a point is needed, or its point is not finite.
    #[error("this needs a place on an item, or a finite point")]
    NoPoint,
    /// A spot is a bare point where an item is needed. Or its item is gone, hidden or filtered out, or has no mesh.
    #[error("there is no item with a mesh there")]
    NoItem,
    /// A spot is on a line or a point, or its item has moved since it was found.
    #[error("there is no face there")]
    NoFace,
    /// A spot is on a scan or terrain, which has no faces with a rim.
    #[error("this surface is not divided into faces")]
    Faceless,
    /// A spot is in the middle of a face.
    #[error("there is no edge there")]
    NoEdge,
    /// A radius was asked of a plane, a cone, a torus or a freeform face.
    #[error("this is no arc, cylinder or sphere")]
    NotRound,
    /// A gap was asked of a curved face.
    #[error("a face is not flat")]
    NotFlat,
    /// The faces of a gap or a cover lean by so many degrees.
    #[error("they are not parallel, but {0:.2}° apart")]
    NotParallel(f64),
    /// A volume or a thickness was asked of a mesh with a hole in its skin, or of a sheet.
    #[error("the mesh is open, so it has no inside")]
    Open,
    /// A ray or a search has met nothing.
    #[error("there is no other surface to measure to")]
    NothingThere,
    /// An angle or a slope has an arm without length.
    #[error("two of the points are the same")]
    SamePoint,
    /// A polygon's corners are not in one plane.
    #[error("the polygon is not flat")]
    Warped,
    /// Two of a polygon's sides cross.
    #[error("the polygon crosses itself")]
    Tangled,
}

fn names() -> String {
    Vec::from_iter(Measure::ALL.iter().map(|measure| measure.name())).join(", ")
}
