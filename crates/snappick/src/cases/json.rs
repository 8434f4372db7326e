//! Points, curves, faces and measurements as JSON.

use glam::DVec3;
use serde_json::{Value, json};

use crate::{Cap, CircularArc, Curve, Face, Measure, Measurement, NoAnswer, Surface};

pub(super) fn point(point: DVec3) -> Value {
    json!(point.to_array())
}

fn points(points: &[DVec3]) -> Value {
    points.iter().copied().map(point).collect()
}

pub(super) fn polylines(lines: &[impl AsRef<[DVec3]>]) -> Value {
    lines.iter().map(|line| points(line.as_ref())).collect()
}

pub(super) fn arc(arc: &CircularArc) -> Value {
    json!({
        "center": point(arc.center), "normal": point(arc.normal), "radius": arc.radius,
        "start": point(arc.start), "span_degrees": arc.span_radians.to_degrees(),
    })
}

/// `measure` and `value`, with `center`, `points` and `lines`, or where that is null with a `reason`.
pub fn measurement(measure: Measure, result: &Result<Measurement, NoAnswer>) -> Value {
    match result {
        Ok(own) => json!({
            "measure": measure.name(), "value": own.value, "center": point(own.center),
            "points": points(&own.points), "lines": polylines(&own.lines),
        }),
        Err(reason) => {
            json!({ "measure": measure.name(), "value": null, "reason": reason.to_string() })
        }
    }
}

/// Its `kind`, and its `ends`, its `points` or the fields of an arc.
pub fn curve(curve: &Curve) -> Value {
    let (kind, mut value) = match curve {
        Curve::Line(ends) => ("line", json!({ "ends": points(ends) })),
        Curve::Arc(own) => ("arc", arc(own)),
        Curve::Freeform(own) => ("freeform", json!({ "points": points(own) })),
        _ => ("freeform", json!({})),
    };
    value["kind"] = kind.into();
    value
}

/// Its `kind`, its `rings` and the fields of its surface.
pub fn face(face: &Face) -> Value {
    let mut value = match face.surface {
        Surface::Plane { point: own, normal, .. } => {
            json!({ "kind": "plane", "point": point(own), "normal": point(normal) })
        }
        Surface::Cylinder { axis, radius, .. } => {
            json!({ "kind": "cylinder", "axis": points(&axis), "radius": radius })
        }
        Surface::Cone { axis, radii, .. } => {
            json!({ "kind": "cone", "axis": points(&axis), "radii": radii })
        }
        Surface::Sphere { center, radius, .. } => {
            json!({ "kind": "sphere", "center": point(center), "radius": radius })
        }
        Surface::Torus { center, normal, major_radius, minor_radius, .. } => json!({
            "kind": "torus", "center": point(center), "normal": point(normal),
            "major_radius": major_radius, "minor_radius": minor_radius,
        }),
        _ => json!({ "kind": "freeform" }),
    };
    value["rings"] = polylines(&face.rings);
    value
}

/// The fields of its target, and `instance`, `normal`, `rings` and `triangles`.
pub fn cap(cap: &Cap, mut target: Value) -> Value {
    (target["instance"], target["normal"]) = (cap.instance.into(), point(cap.normal));
    (target["rings"], target["triangles"]) = (polylines(&cap.rings), polylines(&cap.triangles));
    target
}
