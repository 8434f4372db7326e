//! The axes in which a mesh's boxes are small.
//!
//! A long primitive that lies across the axes has a box that is nearly empty, and overlaps those of
//! all its neighbours. Such primitives mostly lie side by side: the strips of a sloping pipe, or the
//! walls of a building that was turned to the north. One rotation of the whole tree mends that.

use glam::{DMat3, Vec3};

use crate::Aabb;
use crate::order::{sort_rising, sort_short};

/// A smaller mesh is quick in any axes.
const MIN_PRIMITIVES: usize = 64;
const SAMPLES: usize = 32;
/// This many of them propose their own axes.
const PROPOSALS: usize = 3;
/// Turning each probe costs a little, so the boxes must shrink to this share of their area.
const MAX_AREA_SHARE: f64 = 0.5;

/// A rotation after which the boxes of some primitives, of `stride` vertices each, are much smaller.
pub fn snug_turn(vertices: &[Vec3], stride: usize) -> Option<DMat3> {
    let count = vertices.len() / stride;
    if stride < 2 || count < MIN_PRIMITIVES {
        return None;
    }
    // An odd step, since primitives come in pairs.
    let samples = vertices.chunks_exact(stride).step_by((count / SAMPLES) | 1);
    let area_after =
        |turn: &DMat3| -> f64 { samples.clone().map(|corners| half_area(corners, turn)).sum() };
    let mut largest: Vec<&[Vec3]> = samples.clone().collect();
    sort_rising(&mut largest, |corners| -half_area(corners, &DMat3::IDENTITY));
    let proposals = largest.into_iter().filter_map(own_axes).take(PROPOSALS);
    let (area, turn) =
        proposals.map(|turn| (area_after(&turn), turn)).min_by(|a, b| a.0.total_cmp(&b.0))?;
    (area < MAX_AREA_SHARE * area_after(&DMat3::IDENTITY)).then_some(turn)
}

fn half_area(corners: &[Vec3], turn: &DMat3) -> f64 {
    Aabb::around(corners.iter().map(|corner| *turn * corner.as_dvec3())).half_area()
}

/// The rotation that lays a primitive along x and in the xy plane. The longest side of a triangle is
/// mostly the diagonal of a rectangle, so it is the middle one that counts.
fn own_axes(corners: &[Vec3]) -> Option<DMat3> {
    let corner = |i: usize| corners[i % corners.len()].as_dvec3();
    let mut sides = [0, 1, 2].map(|i| corner(i + 1) - corner(i));
    sort_short(&mut sides, |a, b| a.length_squared().total_cmp(&b.length_squared()));
    let x = sides[1].try_normalize()?;
    let z = x.cross(sides[0]).try_normalize().unwrap_or_else(|| x.any_orthonormal_vector());
    // Rounding leaves the normal of a sliver askew, so it is made square again.
    let y = z.cross(x).try_normalize()?;
    Some(DMat3::from_cols(x, y, x.cross(y)).transpose())
}
