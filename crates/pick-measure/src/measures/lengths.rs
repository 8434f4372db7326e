//! Distances, lengths and radii.

use std::f64::consts::TAU;

use glam::DVec3;
use pick_core::{CircularArc, Spot};
use pick_geometry::surface::Surface;

use crate::measurement::drawn;
use crate::setting::{Setting, point_of, points_of};
use crate::site::Site;
use crate::{Curve, Measurement, NoAnswer};

pub(crate) fn distance(spots: &[Spot]) -> Result<Measurement, NoAnswer> {
    points_of(spots).map(Measurement::along)
}

/// A curve that is given twice counts once.
pub(crate) fn length(setting: &Setting<'_>, spots: &[Spot]) -> Result<Measurement, NoAnswer> {
    let mut parts: Vec<Measurement> = Vec::new();
    for spot in spots {
        let part = of_curve(Curve::at(setting, spot)?);
        let is_same = |other: &Measurement| {
            other.center.distance(part.center) + (other.value - part.value).abs()
                <= SAME_SHARE * part.value
        };
        if !parts.iter().any(is_same) {
            parts.push(part);
        }
    }
    Ok(Measurement {
        value: parts.iter().map(|part| part.value).sum(),
        center: parts[parts.len() / 2].center,
        points: parts.iter().flat_map(|part| part.points.clone()).collect(),
        lines: parts.into_iter().flat_map(|part| part.lines).collect(),
    })
}

/// Of a curve's length. Two whose middles and lengths differ by less are one.
const SAME_SHARE: f64 = 1e-9;

fn of_curve(curve: Curve) -> Measurement {
    let mut measurement = match curve {
        Curve::Line([from, to]) => Measurement::between(from, to),
        Curve::Arc(arc) => {
            Measurement { value: arc.radius * arc.span_radians, ..Measurement::along(drawn(&arc)) }
        }
        Curve::Freeform(points) => Measurement::along(points),
    };
    measurement.points.drain(1..measurement.points.len() - 1);
    measurement
}

pub(crate) fn radius(setting: &Setting<'_>, spot: &Spot) -> Result<Measurement, NoAnswer> {
    let (arc, on_rim) = circle_at(setting, spot)?;
    Ok(across_circle(&arc, [arc.center, on_rim], arc.radius))
}

pub(crate) fn diameter(setting: &Setting<'_>, spot: &Spot) -> Result<Measurement, NoAnswer> {
    let (arc, on_rim) = circle_at(setting, spot)?;
    Ok(across_circle(&arc, [arc.center + (arc.center - on_rim), on_rim], 2.0 * arc.radius))
}

fn across_circle(arc: &CircularArc, ends: [DVec3; 2], value: f64) -> Measurement {
    Measurement {
        value,
        center: arc.center,
        points: ends.into(),
        lines: vec![ends.into(), drawn(arc)],
    }
}

/// A spot's arc, or else a circle through it on its cylinder or sphere, and the point of that which is nearest.
fn circle_at(setting: &Setting<'_>, spot: &Spot) -> Result<(CircularArc, DVec3), NoAnswer> {
    if let Some(arc) = spot.arc {
        return Ok((arc, arc.point_at(arc.angle_of(point_of(spot)?).min(arc.span_radians))));
    }
    let site = Site::of(setting, spot)
        .map_err(|why| if why == NoAnswer::NoFace { NoAnswer::NotRound } else { why })?;
    let (on_rim, outward) = site.on_surface();
    let (center, normal, radius) = match site.surface {
        Surface::Cylinder(own) => {
            (own.axis.at(own.axis.height(on_rim)), own.axis.direction, own.radius)
        }
        Surface::Sphere { centre, radius } => (centre, outward.any_orthonormal_vector(), radius),
        _ => return Err(NoAnswer::NotRound),
    };
    let mut circle = CircularArc::new(center, normal, on_rim, TAU);
    circle.radius = radius;
    Ok((circle, on_rim))
}
