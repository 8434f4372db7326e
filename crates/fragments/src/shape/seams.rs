//! Puts back the points that ear clipping skipped because they lie in a row.
//!
//! A triangle whose side runs past such a point shares that side with no other triangle, and the
//! search for snap edges would take it for a boundary, even in the middle of a wall.

use glam::DVec2;
use rustc_hash::FxHashSet;

use super::ears::{loops, turn};

/// Each open side is compared with each open point, so this bounds the time for one face.
const MOST_OPEN_SIDES: usize = 4096;
/// How far from a side, as a share of its length, a point on it may seem to be in f64.
const ON_SIDE_SHARE: f64 = 1e-12;

/// Splits the triangles in `corners` at every point of the face that lies on one of their sides.
pub(super) fn close(flat: &[DVec2], hole_starts: &[u32], corners: &mut Vec<u32>) {
    let full_count = flat.len() + 2 * hole_starts.len() - 2;
    if corners.len() >= 3 * full_count || corners.is_empty() {
        return;
    }
    let mut sides: FxHashSet<[u32; 2]> = corners.as_chunks().0.iter().flat_map(sides_of).collect();
    let mut unmet = Vec::new();
    for range in loops(flat.len(), hole_starts) {
        for a in range.clone() {
            let b = if a + 1 == range.end { range.start } else { a + 1 };
            // Holes come in either winding.
            if !(sides.remove(&[a, b]) | sides.remove(&[b, a])) {
                unmet.push([a, b]);
            }
        }
    }
    let mut open: FxHashSet<[u32; 2]> =
        sides.iter().copied().filter(|&[a, b]| !sides.contains(&[b, a])).collect();
    if open.len() + unmet.len() > MOST_OPEN_SIDES {
        return;
    }
    let mut loose: Vec<u32> = open.iter().chain(&unmet).flatten().copied().collect();
    loose.sort_unstable();
    loose.dedup();

    let mut at = 0;
    // A sound face ends at the full count; stopping there keeps any other from growing.
    while at < corners.len() && corners.len() < 3 * full_count {
        let triangle = [corners[at], corners[at + 1], corners[at + 2]];
        let split = sides_of(&triangle).into_iter().enumerate().find_map(|(k, [a, b])| {
            let middle = open.remove(&[a, b]).then(|| point_between(flat, &loose, a, b))??;
            Some((a, middle, b, triangle[(k + 2) % 3]))
        });
        match split {
            Some((a, middle, b, apex)) => {
                corners[at..at + 3].copy_from_slice(&[a, middle, apex]);
                corners.extend([middle, b, apex]);
                open.extend([[a, middle], [middle, b]]);
            }
            None => at += 3,
        }
    }
}

fn sides_of(&[a, b, c]: &[u32; 3]) -> [[u32; 2]; 3] {
    [[a, b], [b, c], [c, a]]
}

fn point_between(flat: &[DVec2], candidates: &[u32], a: u32, b: u32) -> Option<u32> {
    let (a, b) = (flat[a as usize], flat[b as usize]);
    candidates.iter().copied().find(|&index| {
        let p = flat[index as usize];
        (p - a).dot(b - p) > 0.0 && turn(a, p, b).abs() <= ON_SIDE_SHARE * a.distance_squared(b)
    })
}
