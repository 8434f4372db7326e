//! Which way is up, and where the scene is.

use snappick::Aabb;
use snappick::glam::{DMat3, DVec3};

/// The share of the points, on each side, that may lie in a scene's outskirts.
const OUTSKIRTS_SHARE: f64 = 0.005;

/// The scene's level axes, and its box along them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Site {
    /// The columns are right, up and towards the front view's eye.
    pub(crate) axes: DMat3,
    pub(crate) bounds: Aabb,
    /// Of the [core](Site::core).
    pub(crate) core_bounds: Aabb,
}

impl Site {
    pub(crate) fn new(up: DVec3, points: &[DVec3]) -> Self {
        let right =
            DVec3::Z.cross(up).try_normalize().filter(|_| up != DVec3::Y).unwrap_or(DVec3::X);
        let axes = DMat3::from_cols(right, up, right.cross(up));
        let empty = Aabb::new([-1.0; 3], [1.0; 3]);
        let mut site = Self { axes, bounds: empty, core_bounds: empty };
        if !points.is_empty() {
            site.bounds = site.box_around(points);
            site.core_bounds = site.box_around(&site.core(points));
        }
        site
    }

    /// Takes in more points, but leaves the core.
    pub(super) fn grow(&mut self, points: &[DVec3]) {
        self.bounds = self.bounds.union(self.box_around(points));
    }

    pub(crate) fn center(&self) -> DVec3 {
        self.axes * self.bounds.center()
    }

    /// Above 0, also for a scene that is one point.
    pub(crate) fn diagonal(&self) -> f64 {
        Some(self.bounds.size().length()).filter(|length| *length > 0.0).unwrap_or(1.0)
    }

    fn box_around(&self, points: &[DVec3]) -> Aabb {
        Aabb::around(points.iter().map(|point| self.axes.transpose() * *point))
    }

    /// The points without those few, of a terrain or a stray item, that would make the rest small.
    pub(crate) fn core(&self, points: &[DVec3]) -> Vec<DVec3> {
        let skipped = (points.len() as f64 * OUTSKIRTS_SHARE) as usize;
        if skipped == 0 {
            return points.to_vec();
        }
        let mut core = points.to_vec();
        for axis in [self.axes.x_axis, self.axes.y_axis, self.axes.z_axis] {
            let mut along: Vec<f64> = points.iter().map(|point| point.dot(axis)).collect();
            let [low, high] = [skipped, points.len() - 1 - skipped]
                .map(|rank| *along.select_nth_unstable_by(rank, f64::total_cmp).1);
            let margin = (high - low) / 4.0;
            core.retain(|point| (low - margin..=high + margin).contains(&point.dot(axis)));
        }
        let [core_size, whole_size] =
            [&core[..], points].map(|points| self.box_around(points).size().length());
        if core_size < whole_size / 2.0 { core } else { points.to_vec() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wide_terrain_is_no_part_of_the_core_but_a_garden_is() {
        let building =
            (0..1000).map(|i| DVec3::new((i % 10).into(), (i / 10 % 10).into(), (i / 100).into()));
        for (reach, core_len, core_reach) in [(200.0, 1000, 9.0), (15.0, 1002, 15.0)] {
            let points: Vec<_> =
                building.clone().chain([DVec3::X * reach, DVec3::Z * reach]).collect();
            let site = Site::new(DVec3::Y, &points);
            assert_eq!((site.core(&points).len(), site.core_bounds.max.x), (core_len, core_reach));
            assert_eq!(site.bounds.max.x, reach);
        }
    }
}
