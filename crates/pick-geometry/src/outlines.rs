//! The last few outlines of a mesh's large flat faces, so that a hover does not trace one again.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use glam::DVec3;
use pick_core::memory::make_lasting;

use crate::clip::Clip;

/// A face of fewer triangles is traced in a small part of a frame.
const MIN_TRIANGLES: usize = 512;
/// Each takes a bit for each triangle of the mesh, and its rings.
const MAX_OUTLINES: usize = 8;

/// Closed polygons, each without its first corner repeated.
pub type Rings = Vec<Vec<DVec3>>;

/// All that says which triangles of a mesh make faces together.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct FaceRule {
    pub(crate) normal: DVec3,
    pub(crate) clip: Clip,
}

#[derive(Debug)]
struct Outline {
    rule: FaceRule,
    /// A bit for each triangle, the lowest first. Under that rule each in the face gives these rings.
    is_in_face: Vec<u32>,
    rings: Arc<Rings>,
}

impl Outline {
    fn holds(&self, triangle: u32) -> bool {
        self.is_in_face
            .get(triangle as usize / 32)
            .is_some_and(|word| word >> (triangle % 32) & 1 == 1)
    }
}

/// What [`face_rings`](crate::shape::face_rings) remembers of one mesh, the last used first.
#[derive(Debug, Default)]
pub struct Outlines(Mutex<Vec<Outline>>);

impl Outlines {
    pub(crate) fn recall(&self, rule: &FaceRule, seed: u32) -> Option<Rings> {
        let mut outlines = self.lock();
        let found = outlines.iter().position(|own| own.holds(seed) && own.rule == *rule)?;
        outlines[..=found].rotate_right(1);
        let rings = Arc::clone(&outlines[0].rings);
        // The copy may run out of memory, which must not leave the lock held.
        drop(outlines);
        Some(Rings::clone(&rings))
    }

    pub(crate) fn remember(&self, rule: FaceRule, triangles: &[u32], rings: &Rings) {
        if triangles.len() < MIN_TRIANGLES {
            return;
        }
        let make = || {
            let mut is_in_face =
                vec![0; triangles.iter().max().map_or(0, |&last| last as usize / 32 + 1)];
            for &triangle in triangles {
                is_in_face[triangle as usize / 32] |= 1 << (triangle % 32);
            }
            Outline { rule: rule.clone(), is_in_face, rings: Arc::new(rings.clone()) }
        };
        make_lasting(make, |outline| {
            let mut outlines = self.lock();
            outlines.truncate(MAX_OUTLINES - 1);
            outlines.insert(0, outline);
        });
    }

    fn lock(&self) -> MutexGuard<'_, Vec<Outline>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_used_large_faces_are_recalled_from_their_own_triangles_and_rule() {
        let rule = |normal: DVec3| FaceRule { normal, clip: Clip::default() };
        let (known, rings_of) =
            (Outlines::default(), |face: u32| vec![vec![DVec3::splat(face.into())]]);
        let remember = |face: u32, size: u32| {
            known.remember(
                rule(DVec3::Z),
                &Vec::from_iter(1000 * face..1000 * face + size),
                &rings_of(face),
            );
        };
        let recall = |seed: u32| known.recall(&rule(DVec3::Z), seed);
        (0..8).for_each(|face| remember(face, 600));
        assert_eq!([599, 600].map(recall), [Some(rings_of(0)), None]);
        assert_eq!(known.recall(&rule(DVec3::X), 0), None);
        remember(8, 600);
        remember(9, 2);
        let is_known = [0, 1000, 2000, 8000, 9000].map(|seed| recall(seed).is_some());
        assert_eq!(is_known, [true, false, true, true, false]);
    }
}
