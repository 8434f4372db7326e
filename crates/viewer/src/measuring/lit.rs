//! The edge, arc or face that a snap lies on, as something to draw.

use std::f64::consts::TAU;

use snappick::glam::{DVec2, DVec3};
use snappick::{Aabb, CircularArc, Curve, Face, Ruler, Scene, SnapHit, SnapMode, Surface};

/// Of a face's diagonal: how far a vertex may be from the fitted surface, or outside the rim's box.
const ON_FACE_SHARE: f64 = 2e-3;
/// The cosine of 45°. A facet leans less than that from its surface, and a cylinder's flat end more.
const FACET_COSINE: f64 = 0.7;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Lit {
    pub(crate) lines: Vec<Vec<DVec3>>,
    pub(crate) triangles: Vec<[DVec3; 3]>,
}

impl Lit {
    pub(super) fn of(snap: &SnapHit, scene: &Scene, ruler: &Ruler) -> Self {
        // A lock moves the point, but what is lit is the target.
        let mut target = snap.clone();
        target.point = snap.unlocked_point.unwrap_or(snap.point);
        let lines = if snap.edge.is_some() || snap.arc.is_some() {
            match ruler.curve(&target) {
                Ok(Curve::Line(ends)) => vec![ends.into()],
                Ok(Curve::Arc(arc)) => vec![chords(&arc)],
                Ok(Curve::Freeform(points)) => vec![points],
                _ => snap.edge.map(Vec::from).into_iter().collect(),
            }
        } else if snap.kind == SnapMode::Vertex {
            Vec::new()
        } else {
            return ruler
                .face(&target)
                .map_or_else(|_| Self::default(), |face| Self::of_face(&face, &target, scene));
        };
        Self { lines, triangles: Vec::new() }
    }

    fn of_face(face: &Face, snap: &SnapHit, scene: &Scene) -> Self {
        let triangles = match face.surface {
            Surface::Plane { normal, .. } => fill(&face.rings, normal),
            _ => facets(face, snap, scene).unwrap_or_default(),
        };
        // A freeform face has only its rim to show.
        let closed = |ring: &Vec<DVec3>| ring.iter().chain(ring.first()).copied().collect();
        let lines = face.rings.iter().filter(|_| triangles.is_empty()).map(closed).collect();
        Self { lines, triangles }
    }
}

fn chords(arc: &CircularArc) -> Vec<DVec3> {
    let count = (64.0 * arc.span_radians / TAU).ceil().max(1.0);
    (0..=count as u32).map(|end| arc.point_at(arc.span_radians * f64::from(end) / count)).collect()
}

/// Triangulates a flat face by ear clipping. Its outer ring is first.
fn fill(rings: &[Vec<DVec3>], normal: DVec3) -> Vec<[DVec3; 3]> {
    let (corners, (u, v)) = (rings.concat(), normal.any_orthonormal_pair());
    let ring_ends = rings.iter().scan(0, |end, ring| {
        *end += ring.len();
        Some(*end)
    });
    let hole_starts: Vec<usize> = ring_ends.filter(|end| *end < corners.len()).collect();
    let flat = corners.iter().map(|corner| [u, v].map(|axis| axis.dot(*corner - corners[0])));
    let mut indices = Vec::new();
    earcut::Earcut::new().earcut(flat, &hole_starts, &mut indices);
    indices.as_chunks().0.iter().map(|triangle| triangle.map(|index| corners[index])).collect()
}

/// The triangles of a curved face: those of its mesh that lie on its surface, within its rim's box.
fn facets(face: &Face, snap: &SnapHit, scene: &Scene) -> Option<Vec<[DVec3; 3]>> {
    let model = snap.target.item()?.model;
    let instance = scene.model(model)?.instances().get(snap.instance as usize)?;
    let world_from_mesh = scene.transform(model)? * instance.model_from_mesh();
    let bounds = match face.surface {
        Surface::Cylinder { .. } | Surface::Cone { .. } if face.rings.len() > 1 => {
            Aabb::around(face.rings.concat())
        }
        // A dome or a fillet bulges beyond its rim, and a cone's tip is no part of it.
        _ => instance.mesh().bounds().transformed(&world_from_mesh),
    };
    let slack = ON_FACE_SHARE * bounds.size().length();
    let is_on_face = |corner: DVec3| {
        corner.distance(corner.clamp(bounds.min, bounds.max)) <= slack
            && nearest(&face.surface, corner).is_some_and(|(distance, _)| distance <= slack)
    };
    let is_facet = |&[a, b, c]: &[DVec3; 3]| {
        let own_normal = (b - a).cross(c - a).normalize_or_zero();
        [a, b, c].into_iter().all(is_on_face)
            && nearest(&face.surface, (a + b + c) / 3.0)
                .is_some_and(|(_, normal)| normal.dot(own_normal).abs() > FACET_COSINE)
    };
    let triangles = instance.mesh().primitives().filter_map(|(_, corners)| {
        Some(corners.as_array()?.map(|corner| world_from_mesh.transform_point3(corner.into())))
    });
    Some(triangles.filter(is_facet).collect())
}

/// The distance to a curved surface, and its normal there. Cylinders and cones end with their axes.
fn nearest(surface: &Surface, point: DVec3) -> Option<(f64, DVec3)> {
    let about = |center: DVec3, radius: f64| {
        Some(((point.distance(center) - radius).abs(), (point - center).normalize_or_zero()))
    };
    let ([base, top], radii) = match *surface {
        Surface::Sphere { center, radius, .. } => return about(center, radius),
        Surface::Torus { center, normal, major_radius, minor_radius, .. } => {
            let outward = (point - center).reject_from_normalized(normal).normalize_or_zero();
            return about(center + outward * major_radius, minor_radius);
        }
        Surface::Cylinder { axis, radius, .. } => (axis, [radius; 2]),
        Surface::Cone { axis, radii, .. } => (axis, radii),
        _ => return None,
    };
    // In the half-plane through the axis and the point, the surface is a segment.
    let (along, length) = (top - base).normalize_and_length();
    let (outward, reach) = (point - base).reject_from_normalized(along).normalize_and_length();
    let offset = DVec2::new((point - base).dot(along), reach - radii[0]);
    let side = DVec2::new(length, radii[1] - radii[0]);
    let foot = side * (offset.dot(side) / side.length_squared()).clamp(0.0, 1.0);
    Some((offset.distance(foot), (outward * side.x - along * side.y).normalize_or_zero()))
}
