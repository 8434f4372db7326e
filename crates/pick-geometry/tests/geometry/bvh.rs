//! A walk may visit too much, but never too little.

use std::collections::BTreeSet;

use glam::{DAffine3, DMat3, DVec2, DVec3, Vec3};
use pick_core::{Camera, Plane, View, Window};
use pick_geometry::Aabb;
use pick_geometry::bvh::{Beam, Bvh, Line, Near, OnPlane, Probe, Within, snug_turn};
use proptest::prelude::*;

use crate::{point, rigid_move};

pub(crate) const EVERYWHERE: [f64; 2] = [0.0, f64::INFINITY];
const ON_EARTH: DVec3 = DVec3::new(4e6, -1e6, 5e6);

/// Boxes near the origin or at the Earth's radius, some of them flat, and their middle.
pub(crate) fn boxes() -> impl Strategy<Value = (Vec<Aabb>, DVec3)> {
    let corners = prop::collection::vec((point(-20.0..20.0), point(-1.0..2.0)), 1..200);
    (corners, any::<bool>()).prop_map(|(corners, is_far)| {
        let middle = if is_far { ON_EARTH } else { DVec3::ZERO };
        let around = |(min, size): (DVec3, DVec3)| {
            Aabb::new(middle + min, middle + min + size.max(DVec3::ZERO))
        };
        (corners.into_iter().map(around).collect(), middle)
    })
}

pub(crate) fn visited(tree: &Bvh, probe: &impl Probe, range: [f64; 2]) -> BTreeSet<usize> {
    let mut visited = BTreeSet::new();
    tree.walk(probe, range, |leaf, _| visited.extend(leaf));
    visited
}

/// Sorted, and as often as a walk comes to each.
pub(crate) fn every_leaf(tree: &Bvh) -> Vec<usize> {
    let everything = Within(Aabb::new([-1e30; 3], [1e30; 3]));
    let mut leaves = Vec::new();
    tree.walk(&everything, [0.0; 2], |leaf, _| leaves.extend(leaf));
    leaves.sort_unstable();
    leaves
}

fn view_of(target: DVec3, to_eye: DVec3, is_perspective: bool) -> View {
    let camera = if is_perspective {
        Camera::perspective(target + to_eye, target, DVec3::Y, 1.0)
    } else {
        Camera::orthographic(target + to_eye, target, DVec3::Y, 60.0)
    };
    View::new(camera, [800.0, 600.0]).unwrap()
}

proptest! {
    #[test]
    fn a_line_through_any_corner_meets_its_box((boxes, middle) in boxes(), from in point(-1e5..1e5), corner in 0..8_usize) {
        let (tree, origin) = (Bvh::over_each(boxes.iter().copied()), middle + from);
        for (index, bounds) in boxes.iter().enumerate() {
            let line = Line { origin, step: bounds.corners()[corner] - origin };
            prop_assert!(visited(&tree, &line, [0.0, 1.0]).contains(&index));
        }
    }

    #[test]
    fn a_beam_meets_every_box_with_a_corner_in_its_window((boxes, middle) in boxes(), eye in point(30.0..300.0), is_perspective: bool, offset_px in -12.0..12.0) {
        let (view, tree) = (view_of(middle, eye, is_perspective), Bvh::over_each(boxes.iter().copied()));
        for (index, bounds) in boxes.iter().enumerate() {
            let cursor = view.project(bounds.min).unwrap() + DVec2::new(offset_px, 12.5);
            let beam = Beam::of(&Window::new(&view, cursor, DVec2::splat(25.0)));
            prop_assert!(visited(&tree, &beam, EVERYWHERE).contains(&index));
        }
    }

    #[test]
    fn a_beam_meets_a_lone_point_on_its_rim_at_the_earths_radius(spot in point(-20.0..20.0), eye in point(30.0..300.0), is_perspective: bool, size_px in prop_oneof![Just(0.5), Just(25.0)], offset in -0.5..0.5) {
        let view = view_of(ON_EARTH, eye, is_perspective);
        let tree = Bvh::over_each([Aabb::around([ON_EARTH + spot])].into_iter());
        let cursor = view.project(ON_EARTH + spot).unwrap() + DVec2::new(offset, 0.5) * size_px;
        let beam = Beam::of(&Window::new(&view, cursor, DVec2::splat(size_px)));
        prop_assert!(visited(&tree, &beam, EVERYWHERE).contains(&0));
    }

    #[test]
    fn a_wide_beam_ends_at_its_depth(spot in point(-20.0..20.0), eye in point(30.0..300.0), is_perspective: bool, offset_px in -99.0..99.0) {
        let (view, spot) = (view_of(ON_EARTH, eye, is_perspective), ON_EARTH + spot);
        let tree = Bvh::over_each([Aabb::around([spot])].into_iter());
        let beam = Beam::of(&Window::new(&view, view.project(spot).unwrap() + offset_px, DVec2::splat(200.0)));
        prop_assert!(visited(&tree, &beam, [EVERYWHERE[0], view.depth_of(spot)]).contains(&0));
        prop_assert!(visited(&tree, &beam, [EVERYWHERE[0], view.depth_of(spot) - 0.01]).is_empty());
    }

    #[test]
    fn a_plane_meets_the_boxes_that_it_cuts_and_none_far_from_it((boxes, middle) in boxes(), normal in point(0.1..1.0)) {
        let plane = Plane::through(middle, normal).unwrap();
        let met = visited(&Bvh::over_each(boxes.iter().copied()), &OnPlane(plane), [0.0; 2]);
        for (index, bounds) in boxes.iter().enumerate() {
            let [least, greatest] = bounds.span(&plane);
            let gap = least.max(-greatest);
            let is_right = if met.contains(&index) { gap < 1e-3 } else { gap > 0.0 };
            prop_assert!(is_right, "box {index} is {gap} from the plane");
        }
    }

    #[test]
    fn a_thinned_tree_names_what_is_left_where_it_is_now_stored((boxes, middle) in boxes(), keeps in prop::collection::vec(any::<bool>(), 200), from in point(-100.0..100.0)) {
        let ((tree, order), origin) = (Bvh::over_runs(boxes.iter().copied()), middle + from);
        let thinned = tree.thinned(|position| keeps[..position].iter().filter(|keep| **keep).count());
        let left: Vec<Aabb> = order.iter().zip(keeps).filter(|(_, keep)| *keep).map(|(&id, _)| boxes[id as usize]).collect();
        prop_assert_eq!(every_leaf(&thinned), Vec::from_iter(0..left.len()));
        for (position, bounds) in left.iter().enumerate() {
            let line = Line { origin, step: bounds.max - origin };
            prop_assert!(visited(&thinned, &line, [0.0, 1.0]).contains(&position));
        }
    }

    #[test]
    fn a_turned_tree_is_met_by_every_kind_of_probe(placement in rigid_move(), is_far: bool, from in point(100.0..300.0)) {
        let far = DAffine3::from_translation(if is_far { DVec3::new(3e3, -1e3, 2e3) } else { DVec3::ZERO });
        let (vertices, eye) = (slats(&(far * placement)), far.translation + from);
        // Slats that happen to lie along the axes need no turn, and any turn must do.
        let turn = snug_turn(&vertices, 3).unwrap_or(placement.matrix3);
        let tree = tree_after(turn, &vertices).turned(Some(turn));
        let view = View::new(Camera::perspective(eye, far.translation, DVec3::Y, 1.5), [800.0, 600.0]).unwrap();
        for (index, vertex) in vertices.iter().map(|vertex| vertex.as_dvec3()).enumerate() {
            let beam = Beam::of(&Window::new(&view, view.project(vertex).unwrap() + 2.0, DVec2::splat(4.0)));
            let plane = Plane::through(vertex, from).unwrap();
            let line = Line { origin: eye, step: vertex - eye };
            prop_assert!(visited(&tree, &line, [0.0, 1.0]).contains(&(index / 3)));
            prop_assert!(visited(&tree, &beam, EVERYWHERE).contains(&(index / 3)));
            prop_assert!(visited(&tree, &OnPlane(plane), [0.0; 2]).contains(&(index / 3)));
            prop_assert_eq!(tree.bounds().union(Aabb::around([vertex])), tree.bounds());
        }
    }
}

/// The triangles of 50 strips of 40 × 0.1, which lie along x and side by side until they are placed.
fn slats(placement: &DAffine3) -> Vec<Vec3> {
    let corners = [[0.0, 0.0], [40.0, 0.0], [40.0, 0.1], [0.0, 0.0], [40.0, 0.1], [0.0, 0.1]];
    let slat = |i: u32| corners.map(|[x, y]| DVec3::new(x, y + 0.2 * f64::from(i), 0.0));
    (0..50).flat_map(slat).map(|corner| placement.transform_point3(corner).as_vec3()).collect()
}

fn tree_after(turn: DMat3, vertices: &[Vec3]) -> Bvh {
    let around = |corners: &[Vec3]| Aabb::around(corners.iter().map(|v| turn * v.as_dvec3()));
    Bvh::over_each(vertices.chunks(3).map(around))
}

#[test]
fn a_turn_is_a_rotation_that_parts_long_diagonal_triangles() {
    let placement = DAffine3::from_axis_angle(DVec3::new(1.0, 2.0, 3.0).normalize(), 0.9);
    let vertices = slats(&placement);
    let turn = snug_turn(&vertices, 3).unwrap();
    assert!((turn * turn.transpose()).abs_diff_eq(DMat3::IDENTITY, 1e-12));
    assert!(turn.determinant() > 0.0);

    let through_one_slat =
        Line { origin: DVec3::new(20.0, 5.05, -1.0), step: DVec3::Z }.transformed(&placement);
    let met = |tree: Bvh| visited(&tree, &through_one_slat, EVERYWHERE);
    assert_eq!(met(tree_after(DMat3::IDENTITY, &vertices)).len(), 100);
    assert_eq!(met(tree_after(turn, &vertices).turned(Some(turn))), BTreeSet::from([50, 51]));
}

#[test]
fn what_a_turn_would_not_help_gets_none() {
    let diagonal = slats(&DAffine3::from_rotation_z(0.7));
    assert_eq!(snug_turn(&slats(&DAffine3::IDENTITY), 3), None, "along the axes");
    assert_eq!(snug_turn(&diagonal[..30], 3), None, "few");
    assert_eq!(snug_turn(&diagonal, 1), None, "points");
    assert_eq!(snug_turn(&[Vec3::ONE; 300], 3), None, "without size");
}

/// Unit boxes in a row along x, a unit apart.
pub(crate) fn row(count: u32) -> impl Iterator<Item = Aabb> + Clone {
    (0..count)
        .map(|i| Aabb::new([2.0 * f64::from(i), 0.0, 0.0], [2.0 * f64::from(i) + 1.0, 1.0, 1.0]))
}

#[test]
fn runs_hold_every_box_once_even_if_all_are_the_same() {
    let along = Line { origin: DVec3::new(-1.0, 0.5, 0.5), step: DVec3::X };
    // The first is built in parallel.
    for boxes in [row(40_000).collect(), vec![Aabb::new([0.0; 3], [1.0; 3]); 1000]] {
        let (tree, mut order) = Bvh::over_runs(boxes.iter().copied());
        assert_eq!(visited(&tree, &along, EVERYWHERE).len(), boxes.len());
        order.sort_unstable();
        assert!(order.into_iter().eq(0..boxes.len() as u32));
    }
}

#[test]
fn a_walk_starts_at_the_front_and_stops_where_it_is_told() {
    let tree = Bvh::over_each(row(1000));
    let backwards = Line { origin: DVec3::new(5000.0, 0.5, 0.5), step: DVec3::NEG_X };
    let mut leaves = Vec::new();
    tree.walk(&backwards, EVERYWHERE, |leaf, far| {
        leaves.push(leaf.start);
        *far = 3001.5;
    });
    assert_eq!(leaves, [999]);
}

#[test]
fn a_near_probe_meets_a_box_from_beside_it() {
    let tree = Bvh::over_each(row(1));
    let beside = |y: f64| Line { origin: DVec3::new(-9.0, y, 0.5), step: DVec3::X };
    let met = [4.0, 5.0]
        .map(|y| visited(&tree, &Near { inner: beside(y), diagonals: 2.0 }, EVERYWHERE).len());
    assert_eq!((visited(&tree, &beside(4.0), EVERYWHERE).len(), met), (0, [1, 0]));
}

#[test]
fn empty_boxes_are_left_out() {
    let tree = Bvh::over_each([Aabb::EMPTY, Aabb::new([0.0; 3], [1.0; 3])].into_iter());
    let line = Line { origin: DVec3::splat(-1.0), step: DVec3::ONE };
    assert_eq!(visited(&tree, &line, EVERYWHERE), BTreeSet::from([1]));
    assert!(Bvh::over_each([Aabb::EMPTY].into_iter()).bounds().is_empty());
}
