//! The outline of the flat face of which a triangle is a part.

mod edges;
mod flood;

use std::collections::BTreeMap;

use glam::{DVec3, Vec3};
use pick_core::Plane;

use self::flood::Flood;
use super::rules::Rules;
use super::straighten::straight_ring;
use super::weld::Welded;
use crate::bvh::Bvh;
use crate::outlines::{FaceRule, Outlines, Rings};
use crate::polygon::area_normal;
use crate::tolerance::FACE_NORMAL_STEP;
use crate::triangle;

/// The rings around the triangles that are joined to `seed` and face its way, as `clip_planes` leave
/// them: the outer ring, counter-clockwise from the front, and then the holes.
///
/// `tree` is over runs of `triangles`, and `known` belongs to them too. It changes no answer.
pub fn face_rings(
    triangles: &[[Vec3; 3]],
    tree: &Bvh,
    rules: &Rules,
    seed: u32,
    clip_planes: &[Plane],
    known: &Outlines,
) -> Rings {
    let normal = triangle::normal(triangles[seed as usize].map(Vec3::as_dvec3));
    let bounds = tree.bounds();
    let rule = FaceRule {
        normal: (normal / FACE_NORMAL_STEP).round().normalize_or_zero(),
        clip_planes: clip_planes.iter().copied().filter(|p| bounds.span(p)[0] < 0.0).collect(),
    };
    if let Some(rings) = known.recall(&rule, seed) {
        return rings;
    }
    let face = Flood::face_of(seed, triangles, tree, &rule, rules.noise);
    let straight = chained(face.rim).into_iter().map(|ring| straight_ring(ring, rules));
    let mut rings: Rings = straight.filter(|ring| ring.len() >= 3).collect();
    rings.sort_by(|a, b| area_normal(b).length().total_cmp(&area_normal(a).length()));
    known.remember(rule, &face.triangles, &rings);
    rings
}

/// The closed rings that some sides make, each with its first point again at the end.
fn chained(mut sides: Vec<[DVec3; 2]>) -> Rings {
    // The order in which a flood met them depends on its seed, and the rings must not.
    sides.sort_unstable_by_key(|ends| ends.map(|end| end.to_array().map(f64::to_bits)));
    let (mut welded, mut onward) = (Welded::default(), BTreeMap::<u32, Vec<u32>>::new());
    for [from, to] in sides.into_iter().map(|ends| ends.map(|end| welded.point(end))) {
        onward.entry(from).or_default().push(to);
    }
    let mut rings = Vec::new();
    for start in onward.keys().copied().collect::<Vec<u32>>() {
        let mut ring = vec![start];
        while let Some(next) = onward.get_mut(&ring[ring.len() - 1]).and_then(Vec::pop) {
            ring.push(next);
            if next == start {
                rings.push(ring.drain(..).map(|point| welded.points[point as usize]).collect());
                ring.push(start);
            }
        }
    }
    rings
}
