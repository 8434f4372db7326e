//! The area and the perimeter of a face, or of a polygon.

use glam::DVec3;
use pick_core::Spot;
use pick_geometry::moments::Moments;
use pick_geometry::polygon::area_normal;
use pick_geometry::tolerance::PARALLEL_SINE;
use pick_geometry::{Aabb, bvh};

use crate::measurement::length;
use crate::setting::{Setting, points_of};
use crate::site::Site;
use crate::{Measurement, NoAnswer};

pub(crate) fn area(setting: &Setting<'_>, spots: &[Spot]) -> Result<Measurement, NoAnswer> {
    if let [spot] = spots {
        let site = Site::of(setting, spot)?;
        let region = site.region(setting)?;
        let moments = region.moments();
        return Ok(Measurement::of_rings(
            moments.size,
            moments.centroid().unwrap_or(site.point),
            &region.rings,
        ));
    }
    let corners = points_of(spots)?;
    let (normal, mut moments) = (plane_normal(&corners)?, Moments::default());
    check_untangled(&corners, normal)?;
    moments.add_polygon(&corners, normal);
    Ok(of_polygon(moments.size.abs(), moments.centroid(), corners))
}

pub(crate) fn perimeter(setting: &Setting<'_>, spots: &[Spot]) -> Result<Measurement, NoAnswer> {
    let outline = match spots {
        [_] => area(setting, spots)?,
        _ => of_polygon(0.0, None, points_of(spots)?),
    };
    Ok(Measurement { value: outline.lines.iter().map(|ring| length(ring)).sum(), ..outline })
}

fn of_polygon(value: f64, centroid: Option<DVec3>, corners: Vec<DVec3>) -> Measurement {
    let center = centroid.unwrap_or_else(|| Aabb::around(corners.iter().copied()).center());
    Measurement { points: corners.clone(), ..Measurement::of_rings(value, center, &[corners]) }
}

/// The unit normal of the plane that holds some corners. Zero if they are in a row.
fn plane_normal(corners: &[DVec3]) -> Result<DVec3, NoAnswer> {
    let farthest = |size: &dyn Fn(DVec3) -> f64| {
        let steps = corners.iter().map(|corner| *corner - corners[0]);
        steps.max_by(|a, b| size(*a).total_cmp(&size(*b))).unwrap_or_default()
    };
    // The halves of a bow tie cancel, so its own area gives no normal.
    let long = farthest(&|step| step.length());
    let normal = long.cross(farthest(&|step| step.cross(long).length())).normalize_or_zero();
    let height = normal.dot(farthest(&|step| step.dot(normal).abs())).abs();
    if height <= PARALLEL_SINE * long.length() {
        Ok(area_normal(corners).normalize_or(normal))
    } else {
        Err(NoAnswer::Warped)
    }
}

/// Sides that only touch do not cross.
fn check_untangled(corners: &[DVec3], normal: DVec3) -> Result<(), NoAnswer> {
    let sides: Vec<[DVec3; 2]> =
        corners.iter().zip(corners.iter().cycle().skip(1)).map(|(a, b)| [*a, *b]).collect();
    let reach = PARALLEL_SINE * Aabb::around(corners.iter().copied()).size().length();
    let boxes: Vec<Aabb> = sides.iter().map(|side| Aabb::around(*side).grown(reach)).collect();
    let parts = |[from, to]: [DVec3; 2], other: [DVec3; 2]| {
        let [first, second] =
            other.map(|end| normal.cross(to - from).normalize_or_zero().dot(end - from));
        first * second < 0.0 && first.abs().min(second.abs()) > PARALLEL_SINE * reach
    };
    let mut is_tangled = false;
    bvh::overlaps(&boxes, &boxes, |a, b| {
        is_tangled |= parts(sides[a], sides[b]) && parts(sides[b], sides[a])
    });
    if is_tangled { Err(NoAnswer::Tangled) } else { Ok(()) }
}
