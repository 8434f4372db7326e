//! A descent against a walk, and the runs that a tree is cut into.

use std::collections::BTreeSet;

use glam::{DAffine3, DQuat, DVec3};
use pick_geometry::Aabb;
use pick_geometry::bvh::{Branch, Bvh, Line, Next};
use proptest::prelude::*;

use crate::bvh::{EVERYWHERE, boxes, row, visited};
use crate::point;

/// The leaves that a descent comes to, if it enters only the nodes whose boxes are `wanted`.
fn descended(tree: &Bvh, line: &Line, wanted: impl Fn(Aabb) -> bool) -> BTreeSet<usize> {
    let mut leaves = BTreeSet::new();
    let flow = tree.descend(line, EVERYWHERE, |branch| match branch {
        Branch::Node(block) if !wanted(block.bounds()) => Next::Skip,
        Branch::Node(_) => Next::Onward,
        Branch::Leaf(run) => {
            leaves.extend(run);
            Next::Onward
        }
    });
    assert!(flow.is_continue());
    leaves
}

proptest! {
    #[test]
    fn a_descent_that_skips_nothing_comes_to_the_leaves_of_a_walk((boxes, middle) in boxes(), from in point(-100.0..100.0)) {
        let ((tree, _), origin) = (Bvh::over_runs(boxes.iter().copied()), middle + from);
        for bounds in &boxes {
            let line = Line { origin, step: bounds.center() - origin };
            prop_assert_eq!(descended(&tree, &line, |_| true), visited(&tree, &line, EVERYWHERE));
        }
    }

    #[test]
    fn each_box_on_the_way_to_a_leaf_holds_it((boxes, middle) in boxes(), turn in prop::option::of(point(-3.0..3.0).prop_map(|axis| DAffine3::from_quat(DQuat::from_scaled_axis(axis)))), from in point(-100.0..100.0)) {
        let in_tree = boxes.iter().map(|bounds| bounds.transformed(&turn.unwrap_or_default()));
        let tree = Bvh::over_each(in_tree).turned(turn.map(|turn| turn.matrix3));
        for (index, bounds) in boxes.iter().enumerate() {
            let centre = bounds.center();
            let line = Line { origin: middle + from, step: centre - middle - from };
            let holds_centre = |node: Aabb| node.overlaps(&Aabb::around([centre]));
            prop_assert!(descended(&tree, &line, holds_centre).contains(&index));
        }
    }

    #[test]
    fn runs_cover_all_primitives_and_none_is_too_long((boxes, _) in boxes(), size in 4..70_u32) {
        let starts = Bvh::over_runs(boxes.iter().copied()).0.run_starts(size as usize);
        prop_assert_eq!(starts[0], 0);
        prop_assert_eq!(starts.len() == 1, boxes.len() as u32 <= size);
        let ends = starts[1..].iter().copied().chain([boxes.len() as u32]);
        prop_assert!(starts.iter().zip(ends).all(|(&start, end)| start < end && end - start <= size));
    }
}

const BACK_ALONG_THE_ROW: Line = Line { origin: DVec3::new(5000.0, 0.5, 0.5), step: DVec3::NEG_X };

#[test]
fn a_descent_starts_at_the_front_and_stops_where_it_is_told() {
    let mut leaves = Vec::new();
    let flow = Bvh::over_each(row(1000)).descend(&BACK_ALONG_THE_ROW, EVERYWHERE, |branch| {
        if let Branch::Leaf(run) = branch {
            leaves.extend(run);
        }
        if leaves.len() < 3 { Next::Onward } else { Next::Stop }
    });
    assert!(flow.is_break());
    assert_eq!(leaves, [999, 998, 997]);
}

#[test]
fn nothing_under_a_skipped_node_is_shown() {
    assert!(descended(&Bvh::over_each(row(1000)), &BACK_ALONG_THE_ROW, |_| false).is_empty());
}

#[test]
fn an_empty_tree_has_no_branches_and_no_runs() {
    assert!(descended(&Bvh::default(), &BACK_ALONG_THE_ROW, |_| true).is_empty());
    assert!(Bvh::default().run_starts(64).is_empty());
}
