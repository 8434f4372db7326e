//! How a model's own frame relates to the coordinates that its authors and surveyors use.

use glam::{DAffine3, DMat3, DVec3};

/// Coordinates in which the source of a model states places.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CoordinateSystem {
    /// Those of the IFC project behind a BIM model: metres, with Z up, and not recentred.
    Project,
    /// Easting, northing and height, for a BIM model with a map conversion. They are in metres, or
    /// in feet if the map is. [`Model::crs`](crate::Model::crs) names the map.
    Map,
    /// Longitude and latitude in degrees and the height in metres above the WGS 84 ellipsoid, for 3D
    /// Tiles that lie on the globe.
    Geographic,
}

impl CoordinateSystem {
    /// Every one.
    pub const ALL: &[Self] = &[Self::Project, Self::Map, Self::Geographic];

    /// Its name in JSON, such as `project`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Project => "project",
            Self::Map => "map",
            Self::Geographic => "geographic",
        }
    }
}

/// Turns IFC's (x, y, z) into the (x, z, −y) of a BIM model.
#[doc(hidden)]
pub const Y_UP_FROM_Z_UP: DAffine3 = DAffine3 {
    matrix3: DMat3::from_cols(DVec3::X, DVec3::NEG_Z, DVec3::Y),
    translation: DVec3::ZERO,
};

/// What ties a model to the Earth.
#[doc(hidden)]
#[derive(Debug)]
pub enum Georeference {
    /// A projected coordinate reference system.
    Map {
        /// Such as `EPSG:25832`.
        crs: Option<String>,
        /// Invertible.
        map_from_project: DAffine3,
    },
    /// The frame of 3D Tiles, which is Earth-centred unless the model is a small local one.
    Tiles,
}
