//! The outlines of faces and of caps.

mod cap;
mod edges;
mod flood;
mod patchwork;

use std::collections::{BTreeMap, VecDeque};

pub use cap::cap_regions;
use glam::{DAffine3, DVec3, Vec3};

use self::patchwork::Patchwork;
use super::rules::Rules;
use super::straighten::straight_ring;
use super::weld::Welded;
use crate::bvh::Bvh;
use crate::clip::Clip;
use crate::moments::Moments;
use crate::order::sort_rising;
use crate::outlines::{FaceRule, Outlines, Rings};
use crate::polygon::{self, Polygon, area_normal};
use crate::tolerance::FACE_NORMAL_STEP;
use crate::{segment, triangle};

/// The rings around the triangles that are joined to `seed` and face its way, as `clip` leaves them:
/// the outer ring, counter-clockwise from the front, and then the holes.
///
/// `tree` is over runs of `triangles`, and `known` belongs to them too. It changes no answer.
pub fn face_rings(
    triangles: &[[Vec3; 3]],
    tree: &Bvh,
    rules: &Rules,
    seed: u32,
    clip: Clip,
    known: &Outlines,
) -> Rings {
    let normal = triangle::normal(triangles[seed as usize].map(Vec3::as_dvec3));
    let rule = FaceRule { normal: (normal / FACE_NORMAL_STEP).round().normalize_or_zero(), clip };
    if let Some(rings) = known.recall(&rule, seed) {
        return rings;
    }
    let face = flood::face_of(seed, triangles, tree, &rule, rules.noise);
    let rings = rings_of(face.rim, rules.noise);
    known.remember(rule, &face.numbers, &rings);
    rings
}

/// A face, or as much of it as hangs together after clip planes have cut it.
#[derive(Clone, Debug, Default)]
pub struct Region {
    /// Convex polygons that fill it, each counter-clockwise from the front.
    pub pieces: Vec<Polygon>,
    /// Its rim, the largest ring first.
    pub rings: Rings,
}

impl Region {
    /// Takes the first of some pieces, and those that are joined to it across gaps no wider than `crack`.
    pub fn take_from(pieces: &mut Vec<Polygon>, crack: f64) -> Self {
        let mut patchwork = Patchwork::default();
        (0..).zip(&*pieces).for_each(|(number, piece)| patchwork.add(number, piece));
        let patch = patchwork.first_patch(crack);
        let (mut own, mut rest) = (Vec::new(), Vec::new());
        for (number, piece) in (0..).zip(pieces.drain(..)) {
            if patch.numbers.binary_search(&number).is_ok() { &mut own } else { &mut rest }
                .push(piece);
        }
        *pieces = rest;
        Self { pieces: own, rings: rings_of(patch.rim, crack) }
    }

    /// The same region in another frame, with its front on the same side of the solid.
    #[must_use]
    pub fn transformed(mut self, transform: &DAffine3) -> Self {
        let pieces = self.pieces.iter_mut().map(|piece| &mut piece[..]);
        pieces
            .chain(self.rings.iter_mut().map(|ring| &mut ring[..]))
            .for_each(|own| polygon::transform(own, transform));
        self
    }

    /// How far a point is from it.
    pub fn distance(&self, point: DVec3) -> f64 {
        self.pieces
            .iter()
            .map(|piece| polygon::distance(piece, point))
            .fold(f64::INFINITY, f64::min)
    }

    /// Its area and centroid.
    pub fn moments(&self) -> Moments {
        let mut moments = Moments::default();
        self.pieces.iter().for_each(|piece| moments.add_surface(piece));
        moments
    }
}

/// The rings that the sides of a rim make, the largest first, without points that are within `noise`
/// of a straight edge.
fn rings_of(rim: Vec<[DVec3; 2]>, noise: f64) -> Rings {
    let straight = chained(rim).into_iter().map(|ring| straight_ring(ring, noise));
    largest_first(straight.filter(|ring| ring.len() >= 3).collect())
}

fn largest_first(mut rings: Rings) -> Rings {
    sort_rising(&mut rings, |ring| -area_normal(ring).length());
    rings
}

/// The closed rings that some sides make, each with its first point again at the end. Where rings touch
/// they are parted, so none passes a point twice.
fn chained(mut sides: Vec<[DVec3; 2]>) -> Rings {
    // The order in which a flood met them depends on its seed, and the rings must not.
    sides.sort_unstable_by_key(|ends| ends.map(|end| end.to_array().map(f64::to_bits)));
    let (mut welded, mut onward) = (Welded::default(), BTreeMap::<u32, Vec<u32>>::new());
    for [from, to] in sides.into_iter().map(|ends| ends.map(|end| welded.point(end))) {
        onward.entry(from).or_default().push(to);
    }
    let (mut rings, mut places) = (Vec::new(), vec![0; welded.points.len()]);
    for start in onward.keys().copied().collect::<Vec<u32>>() {
        let mut path = vec![start];
        places[start as usize] = 0;
        while let Some(next) = onward.get_mut(&path[path.len() - 1]).and_then(Vec::pop) {
            let place = places[next as usize];
            if path.get(place) == Some(&next) {
                let ring = path.drain(place..).chain([next]);
                rings.push(ring.map(|point| welded.points[point as usize]).collect());
            }
            places[next as usize] = path.len();
            path.push(next);
        }
    }
    rings
}

/// The polyline that some segments make, each from its first end, as far as it goes on both ways from
/// the segment nearest a point.
pub fn polyline_through(
    segments: impl Iterator<Item = [DVec3; 2]>,
    point: DVec3,
) -> Option<Vec<DVec3>> {
    let mut welded = Welded::default();
    let sides: Vec<[u32; 2]> = segments
        .map(|ends| ends.map(|end| welded.point(end)))
        .filter(|[from, to]| from != to)
        .collect();
    let away =
        |side: &&[u32; 2]| segment::distance(side.map(|end| welded.points[end as usize]), point);
    let mut line = VecDeque::from(*sides.iter().min_by(|a, b| away(a).total_cmp(&away(b)))?);
    let mut onward: BTreeMap<u32, u32> = sides.iter().map(|&[from, to]| (from, to)).collect();
    let mut back: BTreeMap<u32, u32> = sides.iter().map(|&[from, to]| (to, from)).collect();
    while line.front() != line.back()
        && let Some(next) = onward.remove(line.back()?)
    {
        line.push_back(next);
    }
    while line.front() != line.back()
        && let Some(before) = back.remove(line.front()?)
    {
        line.push_front(before);
    }
    Some(line.into_iter().map(|point| welded.points[point as usize]).collect())
}
