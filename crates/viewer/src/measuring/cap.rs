//! The thickness of a wall in a plan. That lies in the cap's plane, whereas a face's runs along its normal.

use snappick::glam::DVec3;
use snappick::{Measure, Measurement, NoAnswer, Ruler, SnapHit};

/// Only so many of the sides nearest the point give a direction to try.
const NEAREST_SIDES: usize = 16;

/// The shortest chord of the cap through a point that is square to one of its sides.
pub(super) fn width(snap: &SnapHit, ruler: &Ruler) -> Result<Measurement, NoAnswer> {
    let (rings, point) = (ruler.face(snap)?.rings, snap.point);
    let normal = snap.normal.ok_or(NoAnswer::NoFace)?;
    let of_ring = |ring: &Vec<DVec3>| {
        Vec::from_iter(
            ring.iter().zip(ring.iter().cycle().skip(1)).map(|(a, b)| [a - point, b - point]),
        )
    };
    let mut sides: Vec<[DVec3; 2]> = rings.iter().flat_map(of_ring).collect();
    sides.sort_by(|a, b| distance_from_origin(*a).total_cmp(&distance_from_origin(*b)));
    let chords = sides.iter().take(NEAREST_SIDES).filter_map(|[from, to]| {
        let along = (to - from).try_normalize()?;
        let across = normal.cross(along);
        let [back, forth] = chord(&sides, along, across)?;
        Some([point + across * back, point + across * forth])
    });
    let shortest = chords.min_by(|[a, b], [c, d]| a.distance(*b).total_cmp(&c.distance(*d)));
    ruler.measure(Measure::Distance, shortest.ok_or(NoAnswer::NoFace)?)
}

fn distance_from_origin([from, to]: [DVec3; 2]) -> f64 {
    from.lerp(to, (from.dot(from - to) / from.distance_squared(to)).clamp(0.0, 1.0)).length()
}

/// How far from the origin, backwards and forwards, a line `across` first meets a side.
fn chord(sides: &[[DVec3; 2]], along: DVec3, across: DVec3) -> Option<[f64; 2]> {
    let crossings = sides.iter().filter_map(|[from, to]| {
        let [start, end] = [from, to].map(|corner| corner.dot(along));
        ((start > 0.0) != (end > 0.0)).then(|| from.lerp(*to, start / (start - end)).dot(across))
    });
    let (behind, ahead): (Vec<f64>, Vec<f64>) = crossings.partition(|reach| *reach < 0.0);
    Some([behind.into_iter().reduce(f64::max)?, ahead.into_iter().reduce(f64::min)?])
}
