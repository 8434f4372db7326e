//! The curves of drawn lines and of sections.

use glam::{DAffine3, DMat3, DVec3, Vec3};
use pick_core::Plane;
use pick_geometry::circle::Circle;
use pick_geometry::lattice;
use pick_geometry::shape::{Features, Sketch, split_distortion};
use proptest::prelude::*;

use crate::rigid_move;
use crate::solids::{Mesh, Shape, corner, prism};

fn section(mesh: &Mesh, plane: &Plane) -> Shape {
    let faces = mesh.shape().faces;
    let triangles = (0..).zip(mesh.triangles.iter().map(|corners| corners.map(Vec3::as_dvec3)));
    let sketch = Sketch::of_section(triangles, plane, &DMat3::IDENTITY, &faces, &mesh.rules);
    Shape { features: Features::new(sketch, &faces, &mesh.rules), faces }
}

proptest! {
    #[test]
    fn a_section_of_a_column_is_one_round_loop(sides in 11..60_usize, height in 0.1..1.9, placement in rigid_move()) {
        let (mesh, middle) = (Mesh::new(&prism(sides), &placement), placement.transform_point3(DVec3::Z * height));
        let found = section(&mesh, &Plane::through(middle, placement.matrix3.z_axis).unwrap());
        prop_assert_eq!(found.counts(), [0, sides, 0, 1]);
        prop_assert!(found.has_centre(middle, 1e-5));
    }

    #[test]
    fn a_slanting_section_of_a_column_is_no_circle(slope in 0.2..0.5, height in 0.0..1.0, placement in rigid_move()) {
        let normal = placement.transform_vector3(DVec3::new(slope, 0.0, 1.0));
        let plane = Plane::through(placement.transform_point3(DVec3::Z * height), normal).unwrap();
        let [_, chords, _, arcs] = section(&Mesh::new(&prism(32), &placement), &plane).counts();
        prop_assert!(chords >= 16 && arcs == 0);
    }

    #[test]
    fn an_arc_between_two_straight_legs_has_its_centre_and_its_ends(chords in 4..30_usize, placement in rigid_move()) {
        let arc = (0..=chords).map(|i| corner(i, 4 * chords, 0.0));
        let polyline = [DVec3::new(1.0, -3.0, 0.0)].into_iter().chain(arc).chain([DVec3::new(-3.0, 1.0, 0.0)]);
        let found = Shape::along(&polyline.map(|point| placement.transform_point3(point)).collect::<Vec<DVec3>>());
        prop_assert_eq!(found.counts(), [2, chords, 4, 1]);
        prop_assert!(found.has_centre(placement.translation, 1e-5) && found.has_vertex(placement.transform_point3(DVec3::X)));
    }

    #[test]
    fn the_fit_finds_the_centre_of_any_part_of_a_circle(last in 3..24_usize, placement in rigid_move()) {
        let points: Vec<DVec3> = (0..=last).map(|i| placement.transform_point3(corner(i, 24, 0.0))).collect();
        let circle = Circle::through(points[0], points[1], points[2]).unwrap();
        prop_assert!((circle.radius - 1.0).abs() < 1e-9 && circle.distance(points[last]) < 1e-9);
        let off = Circle { centre: circle.centre + 0.3 * placement.matrix3.x_axis, ..circle };
        prop_assert!(off.fitted_centre(&points).distance(placement.translation) < 1e-9);
    }

    #[test]
    fn points_show_the_grid_that_they_were_rounded_to(step in 1e-3..1e-2_f64, placement in rigid_move()) {
        let clean: Vec<DVec3> = (0..200).map(|i| placement.transform_point3(corner(i, 200, i as f64 / 200.0))).collect();
        let rounded: Vec<DVec3> = clean.iter().map(|point| ((*point / step).round() * step).as_vec3().as_dvec3()).collect();
        prop_assert!(lattice::step(&rounded, 2e-6).is_some_and(|found| (found / step - 1.0).abs() < 1e-3));
        prop_assert_eq!(lattice::step(&clean, 1e-12), None);
    }
}

#[test]
fn an_ellipse_has_no_centre_but_a_roughly_rounded_circle_has() {
    let ring = |change: &dyn Fn(DVec3) -> DVec3| {
        Shape::along(&(0..=48).map(|i| change(corner(i, 48, 0.0))).collect::<Vec<DVec3>>()).counts()
    };
    for width in [1.5, 1.015] {
        assert_eq!(ring(&|point| point * DVec3::new(width, 1.0, 1.0)), [0, 48, 0, 0]);
    }
    assert_eq!(ring(&|point| (point * 200.0).round() / 200.0), [0, 48, 0, 1]);
}

#[test]
fn a_line_that_ends_on_another_makes_a_vertex_and_does_not_split_it() {
    let found = Shape::of_lines(&[
        [DVec3::NEG_X, DVec3::ZERO],
        [DVec3::ZERO, DVec3::X],
        [DVec3::ZERO, DVec3::Y],
    ]);
    assert!(found.counts() == [2, 0, 4, 0] && found.has_vertex(DVec3::ZERO));
}

#[test]
fn only_a_placement_that_changes_angles_is_a_distortion() {
    let turned = DAffine3::from_rotation_x(0.7) * DAffine3::from_scale(DVec3::splat(-1000.0));
    assert_eq!(split_distortion(&turned), (DMat3::IDENTITY, turned));
    let stretched = DAffine3::from_scale(DVec3::new(1.0, 2.0, 1.0));
    assert_eq!(split_distortion(&stretched), (stretched.matrix3, DAffine3::IDENTITY));
    let turn = DAffine3::from_rotation_y(0.7);
    let (distortion, rest) = split_distortion(&(turn * stretched));
    assert!(distortion.abs_diff_eq(stretched.matrix3, 1e-12) && rest.abs_diff_eq(turn, 1e-12));
}
