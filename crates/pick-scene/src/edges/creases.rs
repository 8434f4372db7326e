//! Which edges of a triangle mesh are boundaries or creases.

use glam::DVec3;
use smallvec::SmallVec;

use super::chains::Rules;
use super::face::FLAT_COSINE;
use super::weld::Welded;

/// More faces than this on one edge make it a feature without a closer look.
const MAX_WINGS: usize = 16;

pub(super) fn feature_sides(
    triangles: impl ExactSizeIterator<Item = [DVec3; 3]>,
    rules: &Rules,
) -> Vec<[DVec3; 2]> {
    let mut welded = Welded::with_capacity(triangles.len() * 3);
    let mut normals = Vec::with_capacity(triangles.len());
    for [a, b, c] in triangles {
        let normal = (b - a).cross(c - a);
        let longest = a.distance_squared(b).max(b.distance_squared(c)).max(c.distance_squared(a));
        // A sliver's normal is noise. Without it there is a crack, which closes like any other.
        if normal.length_squared() > rules.noise * rules.noise * longest {
            welded.add_face(normals.len() as u32, &[a, b, c]);
            normals.push(normal.normalize());
        }
    }
    welded.close_cracks(rules.noise, |a, b| {
        normals[a as usize].dot(normals[b as usize]) < -FLAT_COSINE
    });

    let features = welded.edges().filter(|sides| {
        // A wing is a face's normal, signed by the direction of its side. Faces that go on smoothly
        // across the edge have opposite wings, however they are wound.
        let wings: SmallVec<[DVec3; 4]> = (sides.iter().take(MAX_WINGS))
            .map(|side| normals[side.face as usize] * if side.from < side.to { 1.0 } else { -1.0 })
            .collect();
        let cosines = || wings[1..].iter().map(|wing| wing.dot(wings[0]));
        let smooth = sides.len() <= MAX_WINGS
            && cosines().any(|cosine| cosine <= -rules.smooth_cosine)
            && cosines().all(|cosine| cosine.abs() >= rules.smooth_cosine);
        !smooth
    });
    features.map(|sides| welded.ends(&sides[0])).collect()
}
