//! The *contour* of a mesh: the smooth sides whose two triangles both lie to one hand of them on screen.
//!
//! Unlike a change from front to back faces, that does not depend on how the triangles are wound.

use glam::DVec3;

use crate::fingerprint::fingerprint;
use crate::tolerance::EDGE_ON_COSINE;

/// The sides of the contour among some numbered triangles, each with the two that it is between.
/// `sight_to` gives the direction in which a point is seen.
pub fn contour(
    triangles: &[(u32, [DVec3; 3])],
    sight_to: impl Fn(DVec3) -> DVec3,
    smooth_cosine: f64,
) -> Vec<([DVec3; 2], [u32; 2])> {
    // Each side: what it has in common with its twin, its triangle's index, and its first corner.
    let mut sides: Vec<(u64, u32, u8)> = Vec::with_capacity(3 * triangles.len());
    for (index, &(_, [a, b, c])) in (0..).zip(triangles) {
        let [a, b, c] = [fingerprint(a), fingerprint(b), fingerprint(c)];
        sides.extend([
            (a.wrapping_add(b), index, 0),
            (b.wrapping_add(c), index, 1),
            (c.wrapping_add(a), index, 2),
        ]);
    }
    sides.sort_unstable();
    let from_first = |&(_, index, first): &(u64, u32, u8)| {
        let (number, [a, b, c]) = triangles[index as usize];
        (number, [[a, b, c], [b, c, a], [c, a, b]][usize::from(first)])
    };
    let mut found = Vec::new();
    for [own, twin] in sides.array_windows().filter(|[own, twin]| own.0 == twin.0) {
        let ((own, [from, to, third]), (twin, [.., opposite])) =
            (from_first(own), from_first(twin));
        let inward = |corner: DVec3| (corner - from).reject_from(to - from);
        let (first, second) = (inward(third), inward(opposite));
        let aside = sight_to(from).cross(to - from);
        if hand(first, aside) + hand(second, aside) != 0.0
            && -first.normalize_or_zero().dot(second.normalize_or_zero()) >= smooth_cosine
        {
            // The lesser end is first, whichever triangle names it.
            let ends = if from.to_array() < to.to_array() { [from, to] } else { [to, from] };
            found.push((ends, [own, twin]));
        }
    }
    found
}

/// 1 if a direction leans `aside`, and −1 if away. A facet that is seen edge on lies to neither hand,
/// so both its borders count.
#[inline]
fn hand(inward: DVec3, aside: DVec3) -> f64 {
    let lean = inward.dot(aside);
    let edge_on = EDGE_ON_COSINE.powi(2) * inward.length_squared() * aside.length_squared();
    if lean * lean > edge_on { lean.signum() } else { 0.0 }
}
