//! A *bend* is a fold between the facets of a round face, or a turn of a border or a line.

use glam::Vec3;

/// The facets of anything round fold by less than 80°, even those of a tube.
const MIN_BEND_COSINE: f32 = 0.17;
/// Chords that differ by a greater factor are not of one arc, or are its cut ends.
const MAX_CHORD_RATIO: f32 = 2.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Bend {
    /// Those to either side.
    pub(super) primitives: [u32; 2],
    pub(super) radians: f32,
    /// Of the circle on which such bends would follow each other. 0 if its chords are unlike.
    pub(super) radius: f32,
}

impl Bend {
    /// Between two unit normals or directions, with the chords to either side. `None` if it is sharp.
    pub(super) fn new(
        primitives: [u32; 2],
        [before, after]: [Vec3; 2],
        [a, b]: [f32; 2],
    ) -> Option<Self> {
        let radians = before.distance(after);
        let radius = if a.max(b) <= MAX_CHORD_RATIO * a.min(b) { a.min(b) / radians } else { 0.0 };
        (before.dot(after) > MIN_BEND_COSINE).then_some(Self { primitives, radians, radius })
    }
}

/// Gives each fold the least radius at its two triangles. A surface that is curved both ways, or a
/// strip whose quads are a little twisted, has wide bends that no edge follows.
pub(super) fn tighten(folds: &mut [Bend], triangles: usize) {
    let mut least = vec![f32::INFINITY; if folds.is_empty() { 0 } else { triangles }];
    for fold in folds.iter().filter(|fold| fold.radius > 0.0) {
        for triangle in fold.primitives {
            least[triangle as usize] = fold.radius.min(least[triangle as usize]);
        }
    }
    for fold in folds {
        fold.radius =
            fold.primitives.iter().fold(fold.radius, |r, &own| r.min(least[own as usize]));
    }
}
