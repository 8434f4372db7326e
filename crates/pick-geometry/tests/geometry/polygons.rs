use std::f64::consts::TAU;

use glam::{DVec2, DVec3};
use pick_core::{Camera, Plane, View, Viewport};
use pick_geometry::lasso::{Lasso, cuts};
use pick_geometry::mask::Mask;
use pick_geometry::polygon::{self, area_normal};
use pick_geometry::segment;
use proptest::array::{uniform2, uniform3};
use proptest::prelude::*;

use crate::point;

proptest! {
    #[test]
    fn the_two_sides_of_a_plane_share_a_triangle_between_them(corners in uniform3(point(-5.0..5.0)), normal in point(0.1..1.0), offset in -3.0..3.0) {
        let sides = [1.0, -1.0].map(|side| Plane::new(normal * side, offset * side).unwrap());
        let [above, below] = sides.map(|plane| polygon::clip(&corners, [&plane]));
        prop_assert!((area_normal(&above) + area_normal(&below)).distance(area_normal(&corners)) < 1e-9);
        prop_assert!(above.iter().all(|corner| sides[0].distance(*corner) >= 0.0));
    }

    #[test]
    fn neighbours_are_cut_at_the_same_bits(ends in [point(-5.0..5.0), point(-5.0..5.0)], above in 0.001..9.0, below in -9.0..-0.001) {
        let [a, b] = ends;
        prop_assert_eq!(segment::crossing([a, b], [above, below]), segment::crossing([b, a], [below, above]));
    }

    #[test]
    fn a_mask_holds_the_pixels_whose_centres_are_in_the_lasso(corners in prop::collection::vec(uniform2(-20.0..80.0), 3..9), scale in 0.5..2.5) {
        let camera = Camera::perspective(DVec3::Z, DVec3::ZERO, DVec3::Y, 1.0);
        let viewport = Viewport::new(50.0, 40.0).with_offset([7.0, 3.0]).with_scale_factor(scale);
        let lasso = Lasso::new(&corners).unwrap().unwrap();
        let mask = Mask::new(&View::new(camera, viewport).unwrap(), &lasso).unwrap();
        for texel in 0..mask.grid.texel_count() {
            let cursor = mask.grid.cursor(texel);
            prop_assert!(viewport.contains(cursor));
            prop_assert_eq!(mask.holds(texel), lasso.contains(cursor));
        }
    }

    #[test]
    fn a_long_lasso_answers_as_a_loop_over_its_sides(steps in prop::collection::vec(uniform2(-4.0..4.0), 3..600), shapes in prop::collection::vec((uniform2(-40.0..40.0), uniform3(uniform2(-3.0..3.0))), 50)) {
        let corners: Vec<DVec2> = steps.iter().scan(DVec2::ZERO, |at, step| {
            *at += DVec2::from(*step);
            Some(*at)
        }).collect();
        let sides: Vec<[DVec2; 2]> = (0..corners.len()).map(|i| [corners[i], corners[(i + 1) % corners.len()]]).collect();
        let lasso = Lasso::new(&corners).unwrap().unwrap();
        prop_assert_eq!(lasso.bounds(), polygon::bounds(&corners));
        for (at, offsets) in shapes {
            let (at, shape) = (DVec2::from(at), offsets.map(|offset| DVec2::from(at) + DVec2::from(offset)));
            let turns = sides.iter().map(|[a, b]| (a - at).angle_to(b - at)).sum::<f64>() / TAU;
            prop_assert_eq!(lasso.contains(at), turns.round() % 2.0 != 0.0);
            prop_assert_eq!(lasso.cuts(&shape), sides.iter().any(|side| cuts(*side, &shape)));
            prop_assert!(lasso.passes_through(polygon::bounds(&shape)) || !lasso.cuts(&shape));
        }
    }
}

#[test]
fn a_rectangle_keeps_what_is_inside_it() {
    let diamond = [[2.0, 0.0], [0.0, 2.0], [-2.0, 0.0], [0.0, -2.0]].map(DVec2::from);
    let kept = polygon::clip_to_rectangle(&diamond, [DVec2::ZERO, DVec2::splat(1.5)]);
    let in_space: Vec<DVec3> = kept.iter().map(|corner| corner.extend(0.0)).collect();
    assert_eq!(area_normal(&in_space).z / 2.0, 1.75);
    assert_eq!(polygon::bounds(&kept), [DVec2::ZERO, DVec2::splat(1.5)]);
}

#[test]
fn a_lasso_goes_by_the_even_odd_rule() {
    let star = [[0.0, 10.0], [6.0, -8.0], [-9.5, 3.0], [9.5, 3.0], [-6.0, -8.0]];
    let lasso = Lasso::new(&star).unwrap().unwrap();
    let [in_a_point, in_the_middle] = [[0.0, 7.0], [0.0, 0.0]].map(|at| lasso.contains(at.into()));
    assert!(in_a_point && !in_the_middle);

    let there_and_back = [[0.0, 0.0], [9.0, 0.0], [9.0, 9.0], [9.0, 0.0]];
    assert!(Lasso::new(&there_and_back).unwrap().is_none());
    assert!(Lasso::new(&[[0.0, 0.0], [9.0, 0.0], [f64::NAN, 9.0]]).is_err());
}

#[test]
fn a_side_cuts_a_shape_only_if_it_passes_through() {
    let square = polygon::rectangle([DVec2::ZERO, DVec2::ONE]);
    let cuts = |side: [[f64; 2]; 2]| cuts(side.map(DVec2::from), &square);
    assert!(cuts([[-1.0, 0.5], [0.2, 0.5]]));
    let (along_its_rim, short_of_it) = ([[-1.0, 0.0], [2.0, 0.0]], [[-1.0, 0.5], [-0.1, 0.5]]);
    assert!(!cuts(along_its_rim) && !cuts(short_of_it));
}
