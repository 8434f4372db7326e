//! How polygons are cut.

use std::f32::consts::TAU;

use glam::Quat;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn polygon(loops: &[&[[f32; 2]]]) -> Shell {
    let mut shell = Shell::new(loops.concat().into_iter().map(|[x, y]| [x, y, 0.0]));
    let mut start = 0;
    for points in loops {
        let range = start..start + points.len() as u32;
        shell = if start == 0 { shell.with_face(range) } else { shell.with_hole(range) };
        start += points.len() as u32;
    }
    shell
}

/// The triangles as indices of the shell's points.
fn cut(shell: Shell) -> Vec<[usize; 3]> {
    let index = |corner: DVec3| shell.points.iter().position(|p| p.as_dvec3() == corner).unwrap();
    let triangles = triangles_of(&load(&one_shell(shell.clone())), 1);
    triangles.into_iter().map(|triangle| triangle.map(index)).collect()
}

#[test]
fn a_warped_quad_is_cut_from_corner_1_to_corner_3() {
    let points = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 1.0, 0.3], [0.0, 1.0, 0.0]];
    assert_eq!(cut(Shell::new(points).with_face(0..4)), [[0, 1, 3], [3, 1, 2]]);
}

#[test]
fn a_concave_quad_is_covered_exactly_whichever_corner_is_first() {
    let mut dart = [[0.0, 0.0], [2.0, 1.0], [4.0, 0.0], [2.0, 4.0]];
    for _ in 0..4 {
        dart.rotate_left(1);
        let triangles = triangles_of(&load(&one_shell(polygon(&[&dart]))), 1);
        let areas: Vec<_> = triangles.into_iter().map(area_vector).collect();
        assert_eq!(areas, [DVec3::Z * 3.0; 2]);
    }
}

#[test]
fn a_warped_polygon_is_cut_at_every_other_corner_as_on_screen() {
    let corner = |i: u32| {
        let (sin, cos) = (i as f32 * TAU / 6.0).sin_cos();
        [cos, sin, 0.1 * (i % 2) as f32]
    };
    let hexagon = Shell::new((0..6).map(corner)).with_face(0..6);
    assert_eq!(cut(hexagon), [[4, 5, 0], [0, 1, 2], [2, 3, 4], [4, 0, 2]]);
}

#[test]
fn points_in_a_row_leave_no_open_seam() {
    let outline = [[0.0, 0.0], [3.0, 0.0], [6.0, 0.0], [9.0, 0.0], [9.0, 3.0], [0.0, 3.0]];
    let windows = [1.0, 4.0, 7.0].map(|x| [[x, 1.0], [x, 2.0], [x + 1.0, 2.0], [x + 1.0, 1.0]]);
    let model = load(&one_shell(polygon(&[&outline, &windows[0], &windows[1], &windows[2]])));
    let triangles = triangles_of(&model, 1);
    assert_eq!(triangles.iter().map(|&t| area_vector(t).length()).sum::<f64>(), 24.0);
    assert_eq!((triangles.len(), open_sides(&triangles).len()), (22, 18));
}

#[test]
fn a_triangle_can_have_a_hole_of_either_winding() {
    let outline = [[0.0, 0.0], [8.0, 0.0], [0.0, 8.0]];
    for hole in [[[1.0, 1.0], [1.0, 3.0], [3.0, 1.0]], [[1.0, 1.0], [3.0, 1.0], [1.0, 3.0]]] {
        let triangles = triangles_of(&load(&one_shell(polygon(&[&outline, &hole]))), 1);
        assert_eq!(triangles.into_iter().map(area_vector).sum::<DVec3>(), DVec3::Z * 30.0);
    }
}

#[test]
fn a_face_without_area_is_no_fault() {
    let row = [[0.0, 0.0], [1.0, 0.0], [2.0, 0.0], [3.0, 0.0], [1.5, 0.0]];
    let model = load(&one_shell(polygon(&[&row])));
    assert_eq!((model.triangle_count(), model.warnings()), (0, &[][..]));
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_star_with_holes_is_covered_and_faces_its_front(
        radii in prop::collection::vec(7.0_f32..10.0, 8..150),
        holes in 0_u32..4,
        warp in prop::sample::select(vec![0.0_f32, 0.001]),
        turn in prop::array::uniform3(-3.0_f32..3.0),
    ) {
        let on_circle = |share: f32| Vec3::new((share * TAU).cos(), (share * TAU).sin(), 0.0);
        let count = radii.len() as u32;
        let outline: Vec<Vec3> =
            (0..).zip(&radii).map(|(i, r)| on_circle(i as f32 / count as f32) * *r).collect();
        let centre = |hole: u32| Vec3::new(hole as f32 * 3.0 - 3.0, hole as f32 * 0.4, 0.0);
        let squares = (0..4 * holes).map(|i| centre(i / 4) + on_circle((i % 4) as f32 / -4.0));
        let rotation = Quat::from_scaled_axis(turn.into());
        let points = (0..).zip(outline.iter().copied().chain(squares));
        let points = points.map(|(i, p)| rotation * (p + Vec3::Z * warp * (i % 3) as f32));
        let shell = (0..holes).fold(Shell::new(points).with_face(0..count), |shell, hole| {
            shell.with_hole(count + 4 * hole..count + 4 * hole + 4)
        });

        let model = load(&one_shell(shell));
        prop_assert_eq!(model.warnings(), []);
        let triangles = triangles_of(&model, 1);
        let front = (rotation * Vec3::Z).as_dvec3();
        let areas = || triangles.iter().map(|&triangle| area_vector(triangle).dot(front));
        let sides = outline.iter().zip(outline.iter().cycle().skip(1));
        let enclosed = sides.map(|(a, b)| a.cross(*b).z / 2.0).sum::<f32>() - 2.0 * holes as f32;
        prop_assert!((areas().sum::<f64>() - f64::from(enclosed)).abs() < 1e-3);
        prop_assert!(areas().all(|area| area > -0.05));
        prop_assert_eq!(open_sides(&triangles).len() as u32, count + 4 * holes);
    }
}
