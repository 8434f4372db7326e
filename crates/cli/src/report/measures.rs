//! Curves, faces and measurements.

use snappick::{Curve, Face, Measure, Measurement, NoAnswer, Surface};

use super::text::{Block, ends, number, vector};

/// Lines to go under those of a hit.
pub(crate) fn geometry(curve: Option<&Curve>, face: Option<&Face>) -> String {
    let curve = curve.map(|curve| match curve {
        Curve::Line(own) => format!("line from {}", ends(*own)),
        Curve::Arc(arc) => format!(
            "arc of {}° and radius {} about {}",
            number(arc.span_radians.to_degrees()),
            number(arc.radius),
            vector(arc.center)
        ),
        _ => "freeform".to_owned(),
    });
    let surface = face.map(|face| match face.surface {
        Surface::Plane { .. } => match face.rings.len() {
            0 | 1 => "plane".to_owned(),
            2 => "plane with a hole".to_owned(),
            rings => format!("plane with {} holes", rings - 1),
        },
        Surface::Cylinder { axis, radius, .. } => {
            format!("cylinder of radius {} from {}", number(radius), ends(axis))
        }
        Surface::Cone { axis, radii: [from, to], .. } => {
            format!("cone of radius {} to {} from {}", number(from), number(to), ends(axis))
        }
        Surface::Sphere { center, radius, .. } => {
            format!("sphere of radius {} about {}", number(radius), vector(center))
        }
        Surface::Torus { center, major_radius, minor_radius, .. } => format!(
            "torus of radii {} and {} about {}",
            number(major_radius),
            number(minor_radius),
            vector(center)
        ),
        _ => "freeform".to_owned(),
    });
    Block::default().with("curve", curve).with("face", surface).0
}

/// One line.
pub(crate) fn measurement(what: Measure, result: &Result<Measurement, NoAnswer>) -> String {
    let noun = match what {
        Measure::Clear => "clear distance".to_owned(),
        Measure::Least => "least distance".to_owned(),
        _ => what.name().replace('_', " "),
    };
    let (value, center, marks) = match result {
        Ok(own) => (number(own.value), vector(own.center), &own.points[..]),
        Err(NoAnswer::NoItem) if what == Measure::Distance => {
            return "No distance: an end has no snap\n".to_owned();
        }
        Err(reason) => return format!("No {noun}: {reason}\n"),
    };
    let rest = match (what, marks) {
        (Measure::Distance, [from, .., to]) => {
            format!("{value}  (along the axes {})", vector(*to - *from))
        }
        (Measure::Angle | Measure::Slope, _) => format!("{value}°"),
        (Measure::Radius | Measure::Diameter, _) => format!("{value}  (centre {center})"),
        (Measure::Area | Measure::SurfaceArea | Measure::Volume, _) => {
            format!("{value}  (centroid {center})")
        }
        (Measure::Bounds, &[min, max]) => {
            format!("{}  (size {})", ends([min, max]), vector(max - min))
        }
        (Measure::Length | Measure::Perimeter, _) => value,
        (_, &[from, to]) => format!("{value}  (from {})", ends([from, to])),
        _ => value,
    };
    format!("{}{} {rest}\n", noun[..1].to_uppercase(), &noun[1..])
}
