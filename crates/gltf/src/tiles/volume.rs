//! Bounding volumes in the world, for choosing tiles. They may be too large, never too small.

use std::f64::consts::{FRAC_PI_2, TAU};

use glam::{DAffine3, DMat3, DVec3};
use pick_core::Plane;
use pick_geometry::globe::{EQUATOR_RADIUS_M, on_globe, surface_normal};
use pick_geometry::order::sort_rising;

/// A volume as a tileset gives it.
#[derive(Clone, Copy, Default)]
pub(super) enum Bounds {
    /// Its centre and three half axes.
    Box([DVec3; 4]),
    /// West, south, east, north, and the least and greatest height.
    Region([f64; 6]),
    Sphere([f64; 4]),
    /// None, a broken one, or one of a kind that is not read. It holds everything.
    #[default]
    Unknown,
}

impl Bounds {
    /// One of the equal parts that it has along each axis, counted from the least.
    pub(super) fn part(self, index: DVec3, counts: DVec3) -> Self {
        match self {
            Self::Box([center, x, y, z]) => {
                let steps = DMat3::from_cols(x / counts.x, y / counts.y, z / counts.z);
                Self::Box([
                    center + steps * (2.0 * index + 1.0 - counts),
                    steps.x_axis,
                    steps.y_axis,
                    steps.z_axis,
                ])
            }
            Self::Region([west, south, east, north, low, high]) => {
                let width = if east < west { east + TAU - west } else { east - west };
                let step = DVec3::new(width, north - south, high - low) / counts;
                let min = DVec3::new(west, south, low) + step * index;
                let max = min + step;
                Self::Region([min.x, min.y, max.x, max.y, min.z, max.z])
            }
            other => other,
        }
    }
}

/// A box with square corners, grown by a radius. A sphere is a box of no size.
pub(super) struct Volume {
    center: DVec3,
    /// Orthonormal.
    axes: DMat3,
    half_size: DVec3,
    radius: f64,
}

impl Volume {
    pub(super) fn new(bounds: &Bounds, world_from_tile: &DAffine3) -> Option<Self> {
        Some(match *bounds {
            Bounds::Box([center, half_axes @ ..]) => {
                let half_axes = half_axes.map(|half| world_from_tile.transform_vector3(half));
                Self::around_box(world_from_tile.transform_point3(center), half_axes)
            }
            // Regions are on the globe already, whatever the tile's transform.
            Bounds::Region(region) => Self::around_region(region),
            Bounds::Sphere([x, y, z, radius]) => {
                let center = world_from_tile.transform_point3(DVec3::new(x, y, z));
                Self::sphere(center, radius * largest_scale(world_from_tile))
            }
            Bounds::Unknown => return None,
        })
    }

    fn sphere(center: DVec3, radius: f64) -> Self {
        Self { center, axes: DMat3::IDENTITY, half_size: DVec3::ZERO, radius }
    }

    /// The half axes may be skewed, and zero for a flat tile.
    fn around_box(center: DVec3, mut half_axes: [DVec3; 3]) -> Self {
        sort_rising(&mut half_axes, |axis| -axis.length_squared());
        let x = half_axes[0].normalize_or(DVec3::X);
        let (u, v) = x.any_orthonormal_pair();
        let (sin, cos) = half_axes[1].dot(v).atan2(half_axes[1].dot(u)).sin_cos();
        let y = cos * u + sin * v;
        let axes = DMat3::from_cols(x, y, x.cross(y));
        let half_size = half_axes.iter().map(|&half| (axes.transpose() * half).abs()).sum();
        Self { center, axes, half_size, radius: 0.0 }
    }

    fn around_region([west, south, mut east, north, low, high]: [f64; 6]) -> Self {
        if east < west {
            east += TAU;
        }
        if east - west > FRAC_PI_2 || north - south > FRAC_PI_2 {
            return Self::sphere(DVec3::ZERO, EQUATOR_RADIUS_M + high);
        }
        let (longitude, latitude) = (west.midpoint(east), south.midpoint(north));
        let up = surface_normal(longitude, latitude);
        let eastward = DVec3::new(-longitude.sin(), longitude.cos(), 0.0);
        let axes = DMat3::from_cols(eastward, up.cross(eastward), up);
        // Along these axes a patch this small reaches furthest at its rim, its middle or the equator.
        let (mut min, mut max) = (DVec3::INFINITY, DVec3::NEG_INFINITY);
        for longitude in [west, longitude, east] {
            for latitude in [south, latitude, south.max(0.0).min(north), north] {
                for height in [low, high] {
                    let local = axes.transpose() * on_globe(longitude, latitude, height);
                    (min, max) = (min.min(local), max.max(local));
                }
            }
        }
        Self { center: axes * min.midpoint(max), axes, half_size: (max - min) / 2.0, radius: 0.0 }
    }

    /// Zero inside.
    pub(super) fn distance_to(&self, point: DVec3) -> f64 {
        let local = self.axes.transpose() * (point - self.center);
        ((local.abs() - self.half_size).max(DVec3::ZERO).length() - self.radius).max(0.0)
    }

    /// Whether the plane cuts all of it away.
    pub(super) fn is_behind(&self, plane: Plane) -> bool {
        let normal = plane.normal();
        let reach = (self.axes.transpose() * normal).abs().dot(self.half_size);
        plane.distance(self.center) + reach + self.radius < 0.0
    }
}

pub(super) fn largest_scale(transform: &DAffine3) -> f64 {
    let DMat3 { x_axis, y_axis, z_axis } = transform.matrix3;
    x_axis.length().max(y_axis.length()).max(z_axis.length())
}

#[cfg(test)]
mod tests {
    use std::f64::consts::PI;

    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn a_small_region_gets_a_tight_box() {
        let volume = Volume::around_region([1.0, 0.7, 1.0001, 0.7001, 0.0, 20.0]);
        assert!((volume.distance_to(on_globe(1.00005, 0.70005, 120.0)) - 100.0).abs() < 1e-6);
        assert!(volume.half_size.z < 10.1);
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 2000,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn a_region_holds_all_its_points(
            west in -PI..PI, width in 0.0..2.0_f64, south in -FRAC_PI_2..FRAC_PI_2, span in 0.0..2.0,
            at in prop::array::uniform3(prop_oneof![Just(0.0), Just(1.0), 0.0..1.0]),
        ) {
            let north = f64::min(south + span, FRAC_PI_2);
            let east = (west + width + PI).rem_euclid(TAU) - PI;
            let volume = Volume::around_region([west, south, east, north, -100.0, 900.0]);
            let latitude = south + at[1] * (north - south);
            let point = on_globe(west + at[0] * width, latitude, at[2] * 1000.0 - 100.0);
            prop_assert!(volume.distance_to(point) < 1e-6);
        }

        #[test]
        fn a_skewed_or_flat_box_holds_its_corners(
            numbers in prop::array::uniform9(prop_oneof![Just(0.0), -5.0..5.0]),
            signs in prop::array::uniform3(prop_oneof![Just(-1.0), Just(1.0)]),
        ) {
            let half = DMat3::from_cols_array(&numbers);
            let volume = Volume::around_box(DVec3::ONE, [half.x_axis, half.y_axis, half.z_axis]);
            prop_assert!(volume.distance_to(DVec3::ONE + half * DVec3::from(signs)) < 1e-12);
        }
    }
}
