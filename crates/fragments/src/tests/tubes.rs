//! How tubes are tessellated.

use super::*;
use crate::schema::{KIND_TUBE, Representation};

fn surface(radius: f64, parts: Vec<TubePart>) -> Vec<[DVec3; 3]> {
    triangles_of(&load(&one_tube(radius, parts)), 1)
}

#[test]
fn ordinary_rebar_is_a_closed_hexagonal_prism() {
    for end in [[0.0, 0.0, 2.0], [0.0, 0.0, -2.0], [2.0, 0.0, 0.0], [0.0, 1.2, -1.6]] {
        let triangles = surface(0.01, vec![segment([0.0; 3], end)]);
        let volume: f64 = triangles.iter().map(|&[a, b, c]| a.dot(b.cross(c)) / 6.0).sum();
        assert_eq!((triangles.len(), open_sides(&triangles).len()), (20, 0));
        assert!((volume - 1.5 * 3.0_f64.sqrt() * 1e-4 * 2.0).abs() < 1e-8, "{end:?}: {volume}");
    }
}

#[test]
fn a_ring_starts_at_plus_y_turned_the_shortest_way() {
    for (end, corner) in [
        ([0.0, 0.0, 1.0], [0.0, 0.01, 0.0]),
        ([0.0, 0.0, -1.0], [0.0, 0.01, 0.0]),
        ([0.0, 1.0, 0.0], [0.0, 0.0, -0.01]),
    ] {
        let first = surface(0.01, vec![segment([0.0; 3], end)])[0][0];
        assert!(first.abs_diff_eq(corner.into(), 1e-8), "{end:?}: {first}");
    }
}

#[test]
fn sides_and_chords_follow_the_radii() {
    for (radius, bend_radius, sides, chords) in
        [(0.01, 0.1, 6, 3), (0.05, 2.0, 10, 12), (0.5, 100.0, 30, 31)]
    {
        let triangles = surface(radius, vec![bend(bend_radius)]);
        assert_eq!(triangles.len(), 2 * sides * chords + 2 * (sides - 2));
    }
}

#[test]
fn parts_are_stitched_only_where_an_arc_meets_its_neighbour() {
    let lead_in = |gap: f32| segment([0.1, -1.0, 0.0], [0.1, -gap, 0.0]);
    let (band, cap) = (12, 4);
    for (parts, count) in [
        (vec![lead_in(0.0), bend(0.1)], 5 * band + 2 * cap),
        (vec![lead_in(0.001), bend(0.1)], 4 * band + 4 * cap),
        // The importer lists parts in an order in which they do not meet.
        (vec![bend(0.1), lead_in(0.0)], 4 * band + 4 * cap),
        (vec![lead_in(0.0), segment([0.1, 0.0, 0.0], [1.0, 0.0, 0.0])], 2 * band + 4 * cap),
        (vec![TubePart::Polyline(vec![Vec3::ZERO, Vec3::X, Vec3::ONE])], 2 * band + 4 * cap),
        (vec![segment([1.0; 3], [1.0; 3])], band + 2 * cap),
    ] {
        assert_eq!(surface(0.01, parts.clone()).len(), count, "{parts:?}");
    }
}

#[test]
fn a_stored_box_that_is_too_small_does_not_bound_the_tube() {
    let mut document = one_tube(0.01, vec![bend(1.0)]);
    let (min, max) = (Vec3::ZERO.into(), Vec3::splat(0.1).into());
    document.representations[0] = Representation::new(0, &min, &max, KIND_TUBE);
    let model = load(&document);
    assert!(model.bounds().unwrap().max.abs_diff_eq(DVec3::new(1.0, 1.0, 0.0), 0.0101));
    let wires = model.instances()[0].mesh().lod().unwrap().wires();
    assert_eq!((wires.len(), wires[0][0]), (5, Vec3::X));
    assert!(wires[4][1].abs_diff_eq(Vec3::Y, 1e-6));
}
