//! The crate's routines against brute force, and against shapes whose answers are known.
#![allow(clippy::unwrap_used, reason = "a test's helpers may panic")]

mod bvh;
mod bvh_descent;
mod bvh_edits;
mod bvh_wedges;
mod faces;
mod parts;
mod polygons;
mod rings;
mod segments;
mod shapes;
mod sieve;
mod solids;
mod triangles;

use std::ops::Range;

use glam::{DAffine3, DQuat, DVec3};
use proptest::array::uniform3;
use proptest::prelude::*;

fn point(coordinates: Range<f64>) -> impl Strategy<Value = DVec3> {
    uniform3(coordinates).prop_map(DVec3::from)
}

/// Any turn, and a move of a few units.
fn rigid_move() -> impl Strategy<Value = DAffine3> {
    (point(-3.0..3.0), point(-5.0..5.0)).prop_map(|(turn, shift)| {
        DAffine3::from_rotation_translation(DQuat::from_scaled_axis(turn), shift)
    })
}
