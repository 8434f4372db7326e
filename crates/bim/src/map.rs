//! `IfcMapConversion`, read as its author meant it.
//!
//! Its scale should turn project units into map units. Exporters also leave that out or invert it,
//! and misstate the map's unit. But a map projection stretches the ground by very little, and no map
//! is larger than the Earth, so the numbers show which was meant.

use glam::{DAffine3, DMat3, DVec2, DVec3};
use pick_scene::{Georeference, ModelBuilder, Warning, WarningKind};

/// How far from 1 the scale factor of a map's grid may be. UTM's is within 0.001.
const MOST_STRETCH: f64 = 0.1;
/// An easting, a northing or a height beyond these metres is in millimetres. Eastings that start with the
/// number of their zone reach 6.1e7, and the northings of Mercator's map 2.1e7.
const LARGEST_ORIGIN_M: DVec3 = DVec3::new(1e8, 2.1e7, 1e4);

/// The numbers as a file has them.
#[derive(Clone, Debug)]
pub struct MapConversion {
    /// The name of the projected coordinate reference system.
    pub crs: Option<String>,
    /// The easting, northing and height of the project's origin, in the map's unit.
    pub origin: DVec3,
    /// The project's x axis on the map, of any length.
    pub x_axis: DVec2,
    /// See the module's page.
    pub scale: f64,
    /// Further factors along the project's axes.
    pub factors: DVec3,
    /// The metres in the map's unit, if the file states one.
    pub map_unit_m: Option<f64>,
    /// The metres in the project's unit.
    pub project_unit_m: f64,
}

fn is_near_one(factor: f64) -> bool {
    (factor - 1.0).abs() <= MOST_STRETCH
}

/// Whether it is the metre, or the metre with a prefix.
fn is_metric(unit_m: f64) -> bool {
    [1e-3, 1e-2, 1e-1, 1.0, 1e3].iter().any(|metric| (unit_m / metric - 1.0).abs() < 1e-9)
}

impl MapConversion {
    /// Gives a model its map, or a warning that says why not.
    pub fn apply_to(self, builder: &mut ModelBuilder) {
        let unit_m = self.unit_m();
        // The change of unit may be in the factors too.
        let (scale, proportions) = (self.scale * self.factors.x, self.factors / self.factors.x);
        let as_specified = scale * unit_m / self.project_unit_m;
        let inverted = scale * self.project_unit_m / unit_m;
        let readings = [as_specified, scale, inverted, scale / self.project_unit_m];
        let stretch = readings.into_iter().find(|own| is_near_one(*own)).unwrap_or(as_specified);

        let answer_unit_m = if is_metric(unit_m) { 1.0 } else { unit_m };
        let east = self.x_axis.normalize_or(DVec2::X);
        let turn = DMat3::from_cols(east.extend(0.0), east.perp().extend(0.0), DVec3::Z);
        let map_from_project = DAffine3::from_mat3_translation(
            turn * DMat3::from_diagonal(proportions * stretch / answer_unit_m),
            self.origin * (unit_m / answer_unit_m),
        );
        let mut warn =
            |message: &str| builder.warn(Warning::new(WarningKind::MissingData, message));
        if !(map_from_project.is_finite() && map_from_project.matrix3.determinant().is_normal()) {
            return warn(
                "the map conversion has an unusable number, so there are no map coordinates",
            );
        }
        if !is_near_one(stretch) {
            warn("the scale of the map conversion fits no units, so map coordinates may be wrong");
        }
        builder.set_georeference(Georeference::Map { crs: self.crs, map_from_project });
    }

    /// The metres in the unit of the origin.
    fn unit_m(&self) -> f64 {
        // By the standard an unstated unit is the project's, but metric projects mean metres.
        let is_in_metres = is_metric(self.project_unit_m)
            || is_near_one(self.scale * self.factors.x / self.project_unit_m);
        let stated =
            self.map_unit_m.unwrap_or(if is_in_metres { 1.0 } else { self.project_unit_m });
        if stated == 1.0 && self.origin.abs().cmpgt(LARGEST_ORIGIN_M).any() { 1e-3 } else { stated }
    }
}
