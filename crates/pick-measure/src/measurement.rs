use std::f64::consts::TAU;

use glam::DVec3;
use pick_core::CircularArc;

/// A value, and what a viewer needs to draw it. All is in the world.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Measurement {
    /// In the world's unit, its square or its cube, or for an angle and a slope in degrees.
    pub value: f64,
    /// The place for a label: the middle of a distance, the apex of an angle, the centre of a circle,
    /// or the centroid of a face or an item.
    pub center: DVec3,
    /// The points to mark: the ends of a distance, the arms and the apex of an angle, or two opposite
    /// corners of a box.
    pub points: Vec<DVec3>,
    /// The polylines to draw. One that is closed has its first point again at the end.
    pub lines: Vec<Vec<DVec3>>,
}

impl Measurement {
    /// The distance between two points.
    pub(crate) fn between(from: DVec3, to: DVec3) -> Self {
        Self::along(vec![from, to])
    }

    /// The length of a polyline.
    pub(crate) fn along(points: Vec<DVec3>) -> Self {
        let value = length(&points);
        let (mut center, mut left) = (points[0], value / 2.0);
        for &next in &points {
            (center, left) =
                (center.move_towards(next, left), (left - center.distance(next)).max(0.0));
        }
        Self { value, center, lines: vec![points.clone()], points }
    }

    /// The angle at `apex`, between two arms that have some length.
    pub(crate) fn at_apex(apex: DVec3, [first, second]: [DVec3; 2]) -> Self {
        // Unlike an arc cosine, this keeps its digits near 0° and 180°.
        let value = first.cross(second).length().atan2(first.dot(second)).to_degrees();
        let points = vec![apex + first, apex, apex + second];
        Self { value, center: apex, lines: vec![points.clone()], points }
    }

    /// A value that is drawn as some rings.
    pub(crate) fn of_rings(value: f64, center: DVec3, rings: &[Vec<DVec3>]) -> Self {
        let closed = |ring: &Vec<DVec3>| ring.iter().chain(ring.first()).copied().collect();
        Self { value, center, points: Vec::new(), lines: rings.iter().map(closed).collect() }
    }
}

pub(crate) fn length(polyline: &[DVec3]) -> f64 {
    polyline.array_windows().map(|[from, to]| from.distance(*to)).sum()
}

/// A polyline that looks like an arc.
pub(crate) fn drawn(arc: &CircularArc) -> Vec<DVec3> {
    const CHORDS_PER_CIRCLE: f64 = 64.0;
    let chords = (CHORDS_PER_CIRCLE * arc.span_radians / TAU).round().clamp(1.0, CHORDS_PER_CIRCLE);
    (0..=chords as u32)
        .map(|end| arc.point_at(arc.span_radians * f64::from(end) / chords))
        .collect()
}
