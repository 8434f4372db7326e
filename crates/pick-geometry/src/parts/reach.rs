//! How far from a shell the centre of one of its arcs can lie, told without tracing it.
//!
//! An arc is a row of like bends, so its radius is about theirs.

use glam::{DMat3, DVec3};

use super::bend::Bend;
use super::folds::{Folds, Marks};
use super::primitives::Primitives;
use crate::fingerprint::fingerprint;
use crate::shape::Rules;
use crate::tolerance::FLAT_COSINE;
use crate::triangle::Sides;

/// The centre of a flatter arc, which spans under about 30°, is found from its rim only.
pub const MAX_RADIUS_PER_LENGTH: f64 = 2.0;
/// The chords of the flattest such arc turn by this much in all, and at least twice.
const MIN_TURN_RADIANS: f32 = 0.25;
/// Chords are not all of one length, and the shorter of two gives a bend its radius.
const RADIUS_MARGIN: f64 = 1.5;
/// Bounds the work at the hub of a fan.
const MAX_SIDES_AT_POINT: usize = 8;
/// Sides meet if they end in one cell of a grid that is this many times the mesh's noise. That
/// bridges most cracks, and an arc has bends to spare.
const CELL_NOISES: f64 = 8.0;
/// Keeps round coordinates off the walls of those cells.
const CELL_SHIFT: f64 = 0.382;

/// [`Part::centre_reach`](super::Part::centre_reach) for a mesh that is one part. `rules` must seek faces.
pub fn centre_reach(primitives: &Primitives<'_>, rules: &Rules) -> Option<f32> {
    let Folds { marks, mut bends } = Folds::new(primitives, &DMat3::IDENTITY, rules);
    add_turns(primitives, &marks, Marks::beside_openings, rules.noise, &mut bends);
    of_shell(&mut bends, primitives.bounds(0..marks.len() as u32).size().length())
}

/// Adds the bends between the `loose` sides that meet.
pub(super) fn add_turns(
    primitives: &Primitives<'_>,
    marks: &[Marks],
    loose: impl Fn(Marks) -> Sides,
    noise: f64,
    bends: &mut Vec<Bend>,
) {
    let cell_of = |point: DVec3| fingerprint((point / (CELL_NOISES * noise) + CELL_SHIFT).floor());
    // Each end of each side: its cell, its primitive, and the step to the other end.
    let mut ends: Vec<(u64, u32, DVec3)> = Vec::new();
    for (index, &marks) in (0..).zip(marks).filter(|(_, marks)| loose(**marks).0 != 0) {
        for [a, b] in loose(marks).of(primitives.corners(index)) {
            ends.extend([(cell_of(a), index, b - a), (cell_of(b), index, a - b)]);
        }
    }
    ends.sort_unstable_by_key(|&(cell, index, _)| (cell, index));
    for meeting in ends.chunk_by(|a, b| a.0 == b.0) {
        let meeting = &meeting[..meeting.len().min(MAX_SIDES_AT_POINT)];
        let pairs = (0..meeting.len())
            .flat_map(|i| meeting[..i].iter().map(move |other| [other, &meeting[i]]));
        let turns = pairs.filter_map(|[&(_, index, from), &(_, next, to)]| {
            let [(before, a), (after, b)] = [-from, to].map(DVec3::normalize_and_length);
            let bend =
                Bend::new([index, next], [before, after].map(DVec3::as_vec3), [a as f32, b as f32]);
            bend.filter(|_| before.dot(after) < FLAT_COSINE)
        });
        bends.extend(turns.max_by(|a, b| a.radius.total_cmp(&b.radius)));
    }
}

/// The greatest radius at which some bends turn by enough. `None` if they are too few for an arc.
pub(super) fn of_shell(bends: &mut [Bend], diagonal: f64) -> Option<f32> {
    bends.sort_unstable_by(|a, b| b.radius.total_cmp(&a.radius));
    let mut turn_radians = 0.0;
    let widest = bends.iter().find(|bend| {
        turn_radians += bend.radians.min(MIN_TURN_RADIANS / 2.0);
        turn_radians >= MIN_TURN_RADIANS
    });
    let radius = widest.map_or(0.0, |bend| f64::from(bend.radius));
    let reach = (RADIUS_MARGIN * radius).min(MAX_RADIUS_PER_LENGTH * diagonal);
    (bends.len() >= 2).then_some(reach as f32)
}
