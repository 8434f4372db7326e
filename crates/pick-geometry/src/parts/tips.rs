//! Boxes around the two ends of each piece.
//!
//! A window that looks across a bundle of slivers meets all their boxes, and none of their corners.

use glam::DVec3;

use super::piece::Piece;
use crate::Aabb;

/// Fewer are soon looked through.
const MIN_PIECES: usize = 1024;
/// So many pieces tell what most are like.
const SAMPLED_PIECES: usize = 32;
/// A piece is long if this share of its length has no corner.
const MIN_BARE_SHARE: f64 = 0.6;

/// Two for each piece. `None` unless there are many, and most are long.
pub(super) fn boxes<I: Iterator<Item = DVec3> + Clone>(
    pieces: &[Piece],
    corners_of: impl Fn(&Piece) -> I,
) -> Option<Vec<Aabb>> {
    if pieces.len() < MIN_PIECES {
        return None;
    }
    let ends_of = |piece: &Piece| ends(corners_of(piece));
    let sample = pieces.iter().step_by(pieces.len() / SAMPLED_PIECES);
    let are_long = 2 * sample.clone().map(ends_of).filter(is_long).count() > sample.len();
    are_long.then(|| pieces.iter().flat_map(ends_of).collect())
}

/// The boxes of the points to either side of the middle of their longest extent.
fn ends(points: impl Iterator<Item = DVec3> + Clone) -> [Aabb; 2] {
    let bounds = Aabb::around(points.clone());
    let axis = bounds.size().max_position();
    let middle = bounds.min[axis].midpoint(bounds.max[axis]);
    [true, false].map(|low| Aabb::around(points.clone().filter(|p| (p[axis] < middle) == low)))
}

fn is_long([low, high]: &[Aabb; 2]) -> bool {
    (high.min - low.max).max_element() > MIN_BARE_SHARE * (high.max - low.min).max_element()
}
