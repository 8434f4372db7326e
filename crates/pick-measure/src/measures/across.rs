//! Distances square to a face: a gap, a bar's cover, a clearance and a thickness.

use glam::DVec3;
use pick_core::{Ray, Spot};
use pick_geometry::order::sort_rising;
use pick_geometry::surface::{Surface, Taper};
use pick_geometry::tolerance::PARALLEL_SINE;
use pick_geometry::winding::each_crossing;
use pick_scene::stage::{Fragment, Placed};

use crate::body::Body;
use crate::setting::Setting;
use crate::site::Site;
use crate::{Measurement, NoAnswer};

/// In a mesh's noise. Faces that are nearer each other touch.
const TOUCHING_NOISES: f64 = 4.0;

fn sites<'a>(
    setting: &Setting<'a>,
    [first, second]: [&Spot; 2],
) -> Result<[Site<'a>; 2], NoAnswer> {
    Ok([Site::of(setting, first)?, Site::of(setting, second)?])
}

/// `sine` is that of the angle by which two things lean from each other.
fn check_parallel(sine: f64) -> Result<(), NoAnswer> {
    if sine.abs() <= PARALLEL_SINE {
        Ok(())
    } else {
        Err(NoAnswer::NotParallel(sine.abs().min(1.0).asin().to_degrees()))
    }
}

/// From the first spot, square to the plane of the second's face.
pub(crate) fn gap(setting: &Setting<'_>, spots: [&Spot; 2]) -> Result<Measurement, NoAnswer> {
    let sites = sites(setting, spots)?;
    if !sites.iter().all(|site| site.surface.is_plane()) {
        return Err(NoAnswer::NotFlat);
    }
    let [(from, own_normal), (to, normal)] = sites.map(|site| site.on_surface());
    check_parallel(own_normal.cross(normal).length())?;
    Ok(Measurement::between(from, from + (to - from).project_onto_normalized(normal)))
}

/// From the true surface of a cylinder, level with its spot. It is 0 where the two overlap.
pub(crate) fn cover(setting: &Setting<'_>, spots: [&Spot; 2]) -> Result<Measurement, NoAnswer> {
    let [first, second] = sites(setting, spots)?;
    let (bar, other) = if matches!(first.surface, Surface::Cylinder(_)) {
        (first, second)
    } else {
        (second, first)
    };
    let Surface::Cylinder(Taper { axis, radius, .. }) = bar.surface else {
        return Err(NoAnswer::NotRound);
    };
    let centre = axis.at(axis.height(bar.point));
    match other.surface {
        Surface::Plane { normal, .. } => check_parallel(normal.dot(axis.direction))?,
        Surface::Cylinder(own) => {
            check_parallel(own.axis.direction.cross(axis.direction).length())?
        }
        _ => return Err(NoAnswer::NotFlat),
    }
    // In the very middle of a round column, any way leads out.
    let aside = other.surface.normal(centre).normalize_or(axis.direction.any_orthonormal_vector());
    let to = centre - aside * other.surface.distance(centre);
    Ok(Measurement::between(centre.move_towards(to, radius), to))
}

/// Where a ray that has met a facet at `point` meets the true surface.
fn on_true_surface<'a>(
    setting: &Setting<'a>,
    placed: &Placed<'a>,
    triangle: Option<u32>,
    point: DVec3,
    direction: DVec3,
) -> DVec3 {
    let surface =
        triangle.and_then(|triangle| setting.tracer.round_surface_under(placed, triangle));
    surface.and_then(|surface| surface.met_near(point, direction)).unwrap_or(point)
}

/// Back faces count too, since they are in the way whether they are drawn or not.
pub(crate) fn clear(setting: &Setting<'_>, spot: &Spot) -> Result<Measurement, NoAnswer> {
    let (site, stage) = (Site::of(setting, spot)?, &setting.tracer.stage);
    let ((from, outward), own_touch) = (site.on_surface(), TOUCHING_NOISES * site.placed.noise());
    let ray = Ray::new(site.point, outward).map_err(|_| NoAnswer::NoFace)?;
    let (whole, mut nearest) = (stage.clipped(ray.within([-own_touch, f64::INFINITY])), None);
    stage.along(&whole, |placed, far| {
        // What lies flush with the face is not before it, unless that is another item which faces it.
        let touch = own_touch + TOUCHING_NOISES * placed.noise();
        let stands_on_it = Fragment::cast(placed, &whole.up_to(touch.min(*far))).filter(|own| {
            !setting.is_part_of(placed, site.placed.target(), site.placed.key().instance)
                && own.front_normal().dot(outward) < 0.0
        });
        let [near, _] = whole.range();
        let beyond =
            || Fragment::cast(&placed.with_both_sides(), &whole.within([near.max(touch), *far]));
        if let Some(found) = stands_on_it.or_else(beyond) {
            (*far, nearest) = (found.distance, Some(found));
        }
    });
    let met = nearest.ok_or(NoAnswer::NothingThere)?;
    let to = on_true_surface(setting, &met.placed, met.triangle(), met.point(&ray), outward);
    Ok(Measurement::between(from, from + outward * outward.dot(to - from).max(0.0)))
}

/// Where a ray passes through a triangle of a body.
struct Crossing {
    distance: f64,
    leaves: bool,
    /// Of the instance.
    index: usize,
    triangle: u32,
}

/// To the first face at which a ray leaves its item for the open air, so it goes on through layers that
/// touch or overlap.
pub(crate) fn thickness(setting: &Setting<'_>, spot: &Spot) -> Result<Measurement, NoAnswer> {
    let (site, body) = (Site::of(setting, spot)?, Body::of(setting, spot)?);
    let ((from, outward), touch) = (site.on_surface(), TOUCHING_NOISES * site.placed.noise());
    let mut crossings: Vec<Crossing> = Vec::new();
    for (index, placed) in body.instances.iter().enumerate() {
        let line = placed.line_in_mesh(site.point, -outward);
        each_crossing(
            placed.triangles(),
            placed.placed_mesh().tree,
            &line,
            [touch, f64::INFINITY],
            |triangle, met| {
                let leaves = met.is_back == (body.signs(index)(triangle) >= 0);
                crossings.push(Crossing { distance: met.t, leaves, index, triangle });
            },
        );
    }
    sort_rising(&mut crossings, |crossing| crossing.distance);
    let is_in_air = |&&Crossing { distance, .. }: &&Crossing| {
        let goes_on =
            |other: &Crossing| !other.leaves && (other.distance - distance).abs() <= touch;
        !crossings.iter().any(goes_on) && !body.holds(site.point - outward * (distance + touch))
    };
    // A sheet has no inside: the next face of its item is one that the ray enters.
    let is_inside = body.holds(site.point - outward * touch)
        || crossings.first().is_some_and(|first| first.leaves);
    let mut exits = crossings.iter().filter(|crossing| crossing.leaves && is_inside);
    let &Crossing { distance, index, triangle, .. } =
        exits.find(is_in_air).ok_or(NoAnswer::Open)?;
    let to = on_true_surface(
        setting,
        &body.instances[index],
        Some(triangle),
        site.point - outward * distance,
        outward,
    );
    Ok(Measurement::between(from, from + (to - from).project_onto_normalized(outward)))
}
