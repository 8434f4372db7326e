//! The WGS 84 ellipsoid.

use glam::{DMat3, DVec3};

pub(crate) const EQUATOR_RADIUS_M: f64 = 6_378_137.0;
const ECCENTRICITY_SQUARED: f64 = 6.694_379_990_141_317e-3;

pub(crate) fn surface_normal(longitude: f64, latitude: f64) -> DVec3 {
    DVec3::new(latitude.cos() * longitude.cos(), latitude.cos() * longitude.sin(), latitude.sin())
}

pub(crate) fn on_globe(longitude: f64, latitude: f64, height: f64) -> DVec3 {
    let normal = surface_normal(longitude, latitude);
    let radius = EQUATOR_RADIUS_M / (1.0 - ECCENTRICITY_SQUARED * normal.z * normal.z).sqrt();
    normal * (radius * DVec3::new(1.0, 1.0, 1.0 - ECCENTRICITY_SQUARED) + height)
}

/// The axes of the ground at a point. At a pole, east is along y.
pub(crate) fn east_north_up(point: DVec3) -> DMat3 {
    let up = point.with_z(point.z / (1.0 - ECCENTRICITY_SQUARED)).normalize_or(DVec3::Z);
    let east = DVec3::new(-point.y, point.x, 0.0).normalize_or(DVec3::Y);
    DMat3::from_cols(east, up.cross(east), up)
}
