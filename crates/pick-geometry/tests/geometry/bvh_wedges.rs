//! A tree with slabs around its slivers, against a test of every triangle.

use std::f64::consts::TAU;

use glam::{DAffine3, DMat3, DVec3, Vec3};
use pick_geometry::Aabb;
use pick_geometry::bvh::{Bvh, Line};
use pick_geometry::triangle::ShearedLine;
use proptest::prelude::*;

use crate::bvh::{EVERYWHERE, every_leaf, visited};
use crate::{point, rigid_move};

/// Slivers from a hub at some height to a circle of radius 10.
fn fan(count: u32, height: f64, placement: &DAffine3) -> Vec<[Vec3; 3]> {
    let rim = |i: u32| DMat3::from_rotation_z(TAU * f64::from(i) / f64::from(count)).x_axis * 10.0;
    let placed = |corner: DVec3| placement.transform_point3(corner).as_vec3();
    (0..count).map(|i| [DVec3::Z * height, rim(i), rim(i + 1)].map(placed)).collect()
}

/// A tree without slabs, and the triangles in its order.
fn tree_over(triangles: &[[Vec3; 3]], turn: Option<DMat3>) -> (Bvh, Vec<[Vec3; 3]>) {
    let in_tree = |corner: Vec3| turn.unwrap_or(DMat3::IDENTITY) * corner.as_dvec3();
    let (tree, order) = Bvh::over_runs(triangles.iter().map(|t| Aabb::around(t.map(in_tree))));
    (tree.turned(turn), order.iter().map(|&source| triangles[source as usize]).collect())
}

/// Barycentrics, many of them of a corner or on a side.
fn weights() -> impl Strategy<Value = DVec3> {
    let weights = point(-0.7..1.0).prop_map(|weights| weights.max(DVec3::ZERO));
    weights.prop_filter_map("no weight", |w| (w != DVec3::ZERO).then(|| w / w.element_sum()))
}

proptest! {
    #[test]
    fn a_line_comes_to_every_sliver_that_it_meets(
        (count, height) in (300..900_u32, prop_oneof![Just(0.0), 0.0..30.0]),
        (placement, distance) in (rigid_move(), prop_oneof![Just(0.0), Just(3e3), Just(1e5)]),
        turn in prop::option::of(rigid_move().prop_map(|turn| turn.matrix3)),
        dropped_every in prop::option::of(2..9_usize),
        aims in prop::collection::vec((any::<prop::sample::Index>(), weights(), point(-1.0..1.0), -2..7), 20),
    ) {
        let placement = DAffine3::from_translation(DVec3::new(0.6, -0.3, 0.7) * distance) * placement;
        let (tree, mut triangles) = tree_over(&fan(count, height, &placement), turn);
        let mut tree = tree.with_wedges(&triangles);
        if let Some(period) = dropped_every {
            tree = tree.thinned(|position| position - position.div_ceil(period));
            triangles = (0..).zip(triangles).filter(|(i, _)| i % period != 0).map(|(_, t)| t).collect();
        }
        prop_assert_eq!(every_leaf(&tree), Vec::from_iter(0..triangles.len()));
        for (aim, weights, back, exponent) in aims {
            let [a, b, c] = aim.get(&triangles).map(|corner| corner.as_dvec3());
            let step = back * 10_f64.powi(exponent);
            let line = Line { origin: DMat3::from_cols(a, b, c) * weights - step, step };
            let (sheared, whole) = (ShearedLine::new(&line), visited(&tree, &line, EVERYWHERE));
            for (index, corners) in triangles.iter().enumerate() {
                if let Some(met) = sheared.intersect(corners, true).filter(|met| met.t >= 0.0) {
                    prop_assert!(whole.contains(&index));
                    prop_assert!(visited(&tree, &line, [0.0, met.t]).contains(&index));
                }
            }
        }
    }
}

#[test]
fn slabs_spare_a_line_most_of_the_slivers_whose_boxes_it_meets() {
    let (plain, triangles) = tree_over(&fan(4000, 0.0, &DAffine3::IDENTITY), None);
    let near_the_hub = Line { origin: DVec3::new(1.0, 1.5, 5.0), step: DVec3::NEG_Z };
    let [by_boxes, by_slabs] = [plain.clone(), plain.with_wedges(&triangles)]
        .map(|tree| visited(&tree, &near_the_hub, EVERYWHERE).len());
    assert!(by_boxes > 500 && by_slabs * 10 < by_boxes, "{by_boxes} and {by_slabs}");
}
