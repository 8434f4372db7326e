//! The triangles of one flat face, and its rim, in a time that follows from the size of that face.
//!
//! A mesh does not know its triangles' neighbours. So all in a box around the seed are taken in, and
//! the box grows until the face ends within it.

use glam::Vec3;
use rustc_hash::FxHashSet;

use super::patchwork::{Patch, Patchwork};
use crate::Aabb;
use crate::bvh::{Bvh, Within};
use crate::outlines::FaceRule;
use crate::tolerance::FLAT_COSINE;

/// In the widest crack. Whatever may touch a face, or be welded to what does, is this near.
const MARGIN_CRACKS: f64 = 4.0;

/// `crack` is the widest gap that does not part two triangles.
pub(super) fn face_of(
    seed: u32,
    triangles: &[[Vec3; 3]],
    tree: &Bvh,
    rule: &FaceRule,
    crack: f64,
) -> Patch {
    let take_in = |patchwork: &mut Patchwork, triangle: u32| {
        let corners @ [a, b, c] = triangles[triangle as usize].map(Vec3::as_dvec3);
        let area = (b - a).cross(c - a);
        if area.dot(rule.normal) <= FLAT_COSINE * area.length() {
            return;
        }
        if rule.clip.is_empty() {
            return patchwork.add(triangle, &corners);
        }
        rule.clip.pieces(&corners).iter().for_each(|piece| patchwork.add(triangle, piece));
    };
    let mut patchwork = Patchwork::default();
    take_in(&mut patchwork, seed);
    let (mut searched, mut taken_runs) = (Aabb::EMPTY, FxHashSet::default());
    loop {
        let face = patchwork.first_patch(crack);
        let needed = face.bounds.grown(MARGIN_CRACKS * crack);
        if searched.union(needed) == searched {
            return face;
        }
        // Tripling it makes all earlier rounds together cheaper than the last.
        let tripled = Aabb::new(needed.min - needed.size(), needed.max + needed.size());
        searched = searched.union(tripled);
        tree.walk(&Within(searched), [0.0; 2], |run, _| {
            if taken_runs.insert(run.start as u32) {
                run.for_each(|triangle| take_in(&mut patchwork, triangle as u32));
            }
        });
    }
}
