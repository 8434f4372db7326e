//! The WGS 84 ellipsoid. Points are Earth-centred, in metres, and angles are in radians.

use glam::{DMat3, DVec3};

/// The semi-major axis.
pub const EQUATOR_RADIUS_M: f64 = 6_378_137.0;
const ECCENTRICITY_SQUARED: f64 = 6.694_379_990_141_317e-3;

/// Which way is up at a place.
pub fn surface_normal(longitude: f64, latitude: f64) -> DVec3 {
    DVec3::new(latitude.cos() * longitude.cos(), latitude.cos() * longitude.sin(), latitude.sin())
}

/// The distance along the normal from the surface to the polar axis.
fn prime_vertical_radius_m(sin_latitude: f64) -> f64 {
    EQUATOR_RADIUS_M / (1.0 - ECCENTRICITY_SQUARED * sin_latitude * sin_latitude).sqrt()
}

/// The point at a height above the ellipsoid.
pub fn on_globe(longitude: f64, latitude: f64, height: f64) -> DVec3 {
    let normal = surface_normal(longitude, latitude);
    let radius = prime_vertical_radius_m(normal.z);
    normal * (radius * DVec3::new(1.0, 1.0, 1.0 - ECCENTRICITY_SQUARED) + height)
}

/// The inverse of [`on_globe`]: longitude, latitude and height.
///
/// A fixed-point iteration on where the point's normal meets the polar axis (Heiskanen and Moritz
/// 1967). Unlike the usual form it divides by nothing that vanishes at a pole.
pub fn geodetic(point: DVec3) -> [f64; 3] {
    /// Near the surface each one divides the error by 150, and the first is at most 43 km.
    const ROUNDS: usize = 8;
    let (mut from_axis, mut radius) = (point, EQUATOR_RADIUS_M);
    for _ in 0..ROUNDS {
        let sin_latitude = from_axis.normalize_or_zero().z;
        radius = prime_vertical_radius_m(sin_latitude);
        from_axis.z = point.z + radius * ECCENTRICITY_SQUARED * sin_latitude;
    }
    let latitude = from_axis.z.atan2(point.truncate().length());
    [point.y.atan2(point.x), latitude, from_axis.length() - radius]
}

/// The axes of the ground at a point. At a pole, east is along y.
pub fn east_north_up(point: DVec3) -> DMat3 {
    let up = point.with_z(point.z / (1.0 - ECCENTRICITY_SQUARED)).normalize_or(DVec3::Z);
    let east = DVec3::new(-point.y, point.x, 0.0).normalize_or(DVec3::Y);
    DMat3::from_cols(east, up.cross(east), up)
}

#[cfg(test)]
mod tests {
    use std::f64::consts::FRAC_PI_2;

    use super::*;

    #[test]
    fn the_ellipsoid_has_the_radii_of_wgs_84() {
        assert!(on_globe(0.0, 0.0, 10.0).distance(DVec3::X * 6_378_147.0) < 1e-6);
        assert!(on_globe(1.0, FRAC_PI_2, 0.0).distance(DVec3::Z * 6_356_752.314_245) < 1e-5);
    }

    #[test]
    fn a_place_is_found_again_from_a_trench_to_an_orbit_and_at_the_poles() {
        for latitude in [-FRAC_PI_2, -1.2, 0.0, 1e-9, 0.7, FRAC_PI_2 - 1e-9, FRAC_PI_2] {
            for height in [-11_000.0, 0.0, 8_848.0, 4e5] {
                let [east, north, up] = geodetic(on_globe(-2.5, latitude, height));
                assert!((east + 2.5).abs().max((north - latitude).abs()) < 1e-14, "{latitude}");
                assert!((up - height).abs() < 1e-8, "{latitude}, {height}");
            }
        }
    }
}
