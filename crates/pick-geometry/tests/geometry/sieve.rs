//! The f32 sieve may keep too much, but never drops what the f64 test meets.

use glam::{DVec3, Vec3};
use pick_geometry::bvh::Line;
use pick_geometry::sieve::Sieve;
use pick_geometry::triangle::ShearedLine;
use proptest::array::uniform3;
use proptest::prelude::*;

use crate::point;

/// Ten to a power in a range.
fn power_of_ten(exponents: std::ops::Range<f64>) -> impl Strategy<Value = f64> {
    exponents.prop_map(|exponent| 10_f64.powf(exponent))
}

/// From well shaped to a sliver as thin as f32 allows, and up to a million of its sizes from the origin.
fn triangle() -> impl Strategy<Value = [DVec3; 3]> {
    let place = (point(-1.0..1.0), power_of_ten(-1.0..6.0));
    (uniform3(point(-1.0..1.0)), power_of_ten(-7.0..0.0), place).prop_map(
        |([a, b, c], width, (towards, distance))| {
            [a, b, a.midpoint(b).lerp(c, width)].map(|corner| corner + towards * distance)
        },
    )
}

fn kept(triangles: &[[Vec3; 3]], line: &Line, two_sided: bool, first: usize) -> Vec<usize> {
    let coordinates = triangles.as_flattened().iter().map(|corner| corner.abs().max_element());
    let sieve = Sieve::new(line, coordinates.fold(0.0, f32::max).into(), two_sided);
    sieve.kept(triangles, first..triangles.len().min(first + 4)).collect()
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(5000))]

    #[test]
    fn a_triangle_that_is_met_is_kept(
        corners in triangle(),
        unit in prop_oneof![Just(1.0), power_of_ten(-30.0..30.0)],
        (towards, distance) in (point(-1.0..1.0), power_of_ten(-3.0..9.0)),
        share in 0.0..1.0,
        two_sided: bool,
    ) {
        let corners = corners.map(|corner| (corner * unit).as_vec3());
        let [a, b, c] = corners.map(Vec3::as_dvec3);
        // Corners and sides are where rounding decides.
        for aim in [a, b, c, a.lerp(b, share), b.lerp(c, share), c.lerp(a, share), (a + b + c) / 3.0] {
            let line = Line { origin: aim - towards * distance * unit, step: towards };
            if ShearedLine::new(&line).intersect(&corners, two_sided).is_some() {
                prop_assert_eq!(kept(&[corners; 4], &line, two_sided, 0), [0, 1, 2, 3]);
            }
        }
    }
}

#[test]
fn each_run_keeps_only_its_own_triangles_that_face_the_line() {
    let at = |i: u8| [Vec3::ZERO, Vec3::X, Vec3::Y].map(|v| v + Vec3::X * 2.0 * f32::from(i));
    let row: Vec<[Vec3; 3]> = (0..7).map(at).collect();
    for (target, first) in (0..7).flat_map(|target| (0..7).map(move |first| (target, first))) {
        let origin = DVec3::new(2.0 * target as f64 + 0.25, 0.25, 0.0);
        let [front, back] = [DVec3::NEG_Z, DVec3::Z].map(|step| Line { origin, step });
        let expected = Vec::from_iter((first..first + 4).find(|i| *i == target));
        assert_eq!(kept(&row, &front, false, first), expected);
        assert_eq!(kept(&row, &back, true, first), expected);
        assert_eq!(kept(&row, &back, false, first), []);
    }
}

#[test]
fn a_mesh_of_under_four_triangles_is_kept_whole() {
    let line = Line { origin: DVec3::new(0.25, 0.25, 1.0), step: DVec3::NEG_Z };
    assert_eq!(kept(&[[Vec3::ZERO, Vec3::X, Vec3::Y]; 3], &line, false, 0), [0, 1, 2]);
}
