//! Shells: the sets of primitives that hang together, found by union-find over their corners.

use glam::DVec3;
use rustc_hash::FxHashMap;

use super::folds::Marks;
use super::primitives::Primitives;
use crate::disjoint_sets::DisjointSets;
use crate::fingerprint::fingerprint;
use crate::triangle::Sides;

/// Of two points within a cell's side over this, one of as many grids, each shifted along the
/// diagonal, has both in one cell (Chan, "Approximate Nearest Neighbor Queries Revisited", 1998).
const GRIDS: u32 = 4;

/// For each primitive, the first of its shell. Primitives hang together by the ends of the sides
/// that `joining` gives, and across cracks of up to `slack` by those of their open sides.
pub(super) fn first_of_each(
    primitives: &Primitives<'_>,
    marks: &[Marks],
    joining: impl Fn(Marks) -> Sides,
    slack: f64,
) -> Vec<u32> {
    let mut shells = DisjointSets::apart(marks.len() as u32);
    let mut first_at: FxHashMap<u64, u32> = FxHashMap::default();
    let mut loose = Vec::new();
    for (index, &marks) in (0..).zip(marks).filter(|(_, marks)| joining(**marks).0 != 0) {
        let (corners, [joined, open]) =
            (primitives.corners(index), [joining(marks), marks.open].map(corners_of));
        for corner in (0..3).filter(|corner| joined >> corner & 1 == 1) {
            shells.join(index, *first_at.entry(fingerprint(corners[corner])).or_insert(index));
            loose.extend((open >> corner & 1 == 1).then_some((index, corners[corner])));
        }
    }
    let cells_per_length = (f64::from(GRIDS) * slack).max(f64::MIN_POSITIVE).recip();
    for shift in (0..GRIDS).map(|grid| DVec3::splat(f64::from(grid) / f64::from(GRIDS))) {
        let mut first_in = FxHashMap::default();
        for &(index, point) in &loose {
            let cell = fingerprint((point * cells_per_length + shift).floor());
            shells.join(index, *first_in.entry(cell).or_insert(index));
        }
    }
    (0..marks.len() as u32).map(|index| shells.root(index)).collect()
}

/// A bit for each corner at which one of some sides ends.
const fn corners_of(Sides(bits): Sides) -> u8 {
    (bits | bits << 1 | bits >> 2) & 0b111
}
