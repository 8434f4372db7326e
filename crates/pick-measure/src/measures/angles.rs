//! Angles and slopes. A spot that has a straight edge stands for that, and any other for its face.

use glam::DVec3;
use pick_core::Spot;
use pick_geometry::tolerance::MIN_CROSSING_SINE;

use crate::setting::{Setting, point_of, points_of};
use crate::site::Site;
use crate::{Measurement, NoAnswer};

/// What a spot stands for: a point, and the unit direction of its edge or its face's outward normal.
#[derive(Clone, Copy)]
enum Element {
    Edge(DVec3, DVec3),
    Face(DVec3, DVec3),
}

impl Element {
    fn of(setting: &Setting<'_>, spot: &Spot) -> Result<Self, NoAnswer> {
        match spot.edge {
            Some([from, to]) => Ok(Self::Edge(from.midpoint(to), direction(to - from)?)),
            None => Site::of(setting, spot)
                .map(|site| site.on_surface())
                .map(|(point, normal)| Self::Face(point, normal)),
        }
    }
}

fn direction(step: DVec3) -> Result<DVec3, NoAnswer> {
    step.try_normalize().ok_or(NoAnswer::SamePoint)
}

pub(crate) fn angle(setting: &Setting<'_>, spots: &[Spot]) -> Result<Measurement, NoAnswer> {
    if let [first, apex, second] = points_of(spots)?[..] {
        direction(first - apex).and(direction(second - apex))?;
        return Ok(Measurement::at_apex(apex, [first - apex, second - apex]));
    }
    let [first, second] = [point_of(&spots[0])?, point_of(&spots[1])?];
    Ok(match [Element::of(setting, &spots[0])?, Element::of(setting, &spots[1])?] {
        [Element::Face(p, m), Element::Face(q, n)] => between_faces([p, q], [m, n]),
        [Element::Edge(p, u), Element::Edge(q, v)] => {
            between_edges([p, q], [u, v], [first, second])
        }
        [Element::Edge(point, along), Element::Face(_, normal)]
        | [Element::Face(_, normal), Element::Edge(point, along)] => {
            from_plane(point, along * arm_length(first.distance(second)), normal)
        }
    })
}

/// An arm is drawn as long as the spots are apart, if they are.
fn arm_length(apart: f64) -> f64 {
    if apart > 0.0 { apart } else { 1.0 }
}

/// It is drawn as both normals, from the middle between the two spots.
fn between_faces([first, second]: [DVec3; 2], normals: [DVec3; 2]) -> Measurement {
    let length = arm_length(first.distance(second)) / 2.0;
    Measurement::at_apex(first.midpoint(second), normals.map(|normal| normal * length))
}

/// The apex is where the two lines meet or pass, and each arm runs from there towards its spot, or if
/// that is the apex, towards the middle of its edge.
fn between_edges(
    middles @ [p, q]: [DVec3; 2],
    [u, v]: [DVec3; 2],
    spots: [DVec3; 2],
) -> Measurement {
    let (normal, apart) = (u.cross(v), arm_length(spots[0].distance(spots[1])));
    if normal.length() < MIN_CROSSING_SINE.powi(2) {
        return Measurement::at_apex(spots[0], [u * apart, v * apart * u.dot(v).signum()]);
    }
    let apex = p + u * ((q - p).cross(v).dot(normal) / normal.length_squared());
    let arm = |along: DVec3, own: usize| {
        let reaches = [spots[own], middles[own]].map(|point| along.dot(point - apex));
        along
            * reaches
                .into_iter()
                .find(|reach| reach.abs() > MIN_CROSSING_SINE * apart)
                .unwrap_or(apart)
    };
    Measurement::at_apex(apex, [arm(u, 0), arm(v, 1)])
}

/// Between a step and the plane with a unit normal.
fn from_plane(apex: DVec3, step: DVec3, normal: DVec3) -> Measurement {
    let level = step.reject_from_normalized(normal);
    let is_square = level.length() <= f64::EPSILON.sqrt() * step.length();
    Measurement::at_apex(
        apex,
        [step, if is_square { normal.any_orthonormal_vector() * step.length() } else { level }],
    )
}

/// A face's is that of the line in which water runs down it.
pub(crate) fn slope(
    setting: &Setting<'_>,
    spots: &[Spot],
    up: DVec3,
) -> Result<Measurement, NoAnswer> {
    let ends = match (&points_of(spots)?[..], spots[0].edge) {
        (&[from, to], _) | (_, Some([from, to])) => [from, to],
        (_, None) => {
            let site = Site::of(setting, &spots[0])?;
            let (point, normal) = site.on_surface();
            let uphill =
                normal.cross(up.cross(normal)).normalize_or(normal.any_orthonormal_vector());
            let length = site.placed.block().bounds().size().length() / 8.0;
            return Ok(from_plane(point, uphill * length, up));
        }
    };
    let [low, high] = if up.dot(ends[1] - ends[0]) >= 0.0 { ends } else { [ends[1], ends[0]] };
    direction(high - low).map(|_| from_plane(low, high - low, up))
}
