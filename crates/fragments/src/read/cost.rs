//! Holds a model against the limits before anything is allocated for its geometry.

use pick_scene::{Limit, LimitError, Limits};

/// Above this many points, the square in a polygon's triangulation time starts to show.
const LARGE_POLYGON_POINTS: u64 = 2048;

/// What it takes to decode one shape.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Cost {
    triangles: u64,
    most_polygon_points: u64,
    /// The sum of the squared point counts of large polygons.
    large_polygon_work: u64,
}

impl Cost {
    pub(super) fn of_triangles(triangles: u64) -> Self {
        Self { triangles, ..Self::default() }
    }

    /// `points` includes those of the holes.
    pub(super) fn add_polygon(&mut self, points: u64, holes: u64) {
        self.triangles += (points + 2 * holes).saturating_sub(2);
        self.most_polygon_points = self.most_polygon_points.max(points);
        if points > LARGE_POLYGON_POINTS {
            self.large_polygon_work =
                self.large_polygon_work.saturating_add(points.saturating_mul(points));
        }
    }
}

/// Checks all the shapes of a model, each with its number of instances.
pub(super) fn check(shapes: &[(Cost, u64)], limits: &Limits) -> Result<(), LimitError> {
    let (mut unique, mut instanced, mut work) = (0_u64, 0_u64, 0_u64);
    for &(cost, instances) in shapes {
        limits.check(Limit::PolygonPoints, cost.most_polygon_points)?;
        unique = unique.saturating_add(cost.triangles);
        instanced = instanced.saturating_add(cost.triangles.saturating_mul(instances));
        work = work.saturating_add(cost.large_polygon_work);
    }
    // Many large polygons count as the single one that would take as long.
    limits.check(Limit::PolygonPoints, work.isqrt())?;
    limits.check(Limit::Triangles, instanced)?;
    limits.check(Limit::InflatedBytes, unique.saturating_mul(Limits::BYTES_PER_TRIANGLE))?;
    let corner_bytes =
        shapes.iter().map(|(cost, _)| cost.triangles.saturating_mul(Limits::BYTES_PER_TRIANGLE));
    let instances = shapes.iter().map(|(_, instances)| instances).sum();
    limits.check_room(instances, corner_bytes, pick_geometry::parallel::current_num_threads())
}
