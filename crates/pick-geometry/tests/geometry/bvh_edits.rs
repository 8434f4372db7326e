//! An edited tree against the plain list of its boxes.

use glam::DVec3;
use pick_core::Plane;
use pick_geometry::Aabb;
use pick_geometry::bvh::{Bvh, Line, OnPlane};
use proptest::prelude::*;

use crate::bvh::{boxes, every_leaf, visited};
use crate::point;

/// A tree, kept up as its users must.
struct Edited {
    boxes: Vec<Aabb>,
    tree: Bvh,
    rebuilds: u32,
}

impl Edited {
    fn new(boxes: Vec<Aabb>) -> Self {
        Self { tree: Bvh::over_each(boxes.iter().copied()), boxes, rebuilds: 0 }
    }

    fn set(&mut self, leaf: usize, bounds: Aabb) {
        self.boxes.resize(self.boxes.len().max(leaf + 1), Aabb::EMPTY);
        self.boxes[leaf] = bounds;
        if !self.tree.set(leaf as u32, &bounds) {
            self.tree = Bvh::over_each(self.boxes.iter().copied());
            self.rebuilds += 1;
        }
    }

    fn leaves(&self) -> impl Iterator<Item = (usize, &Aabb)> {
        self.boxes.iter().enumerate().filter(|(_, bounds)| !bounds.is_empty())
    }

    /// It has each leaf once and no other, and a line to a corner of any meets it.
    fn assert_holds_its_boxes(&self, eye: DVec3) {
        assert_eq!(every_leaf(&self.tree), Vec::from_iter(self.leaves().map(|(leaf, _)| leaf)));
        for (leaf, bounds) in self.leaves() {
            let line = Line { origin: eye, step: bounds.corners()[leaf % 8] - eye };
            assert!(visited(&self.tree, &line, [0.0, 1.0]).contains(&leaf), "leaf {leaf}");
            assert_eq!(self.tree.bounds().union(*bounds), self.tree.bounds());
        }
    }
}

#[derive(Clone, Copy, Debug)]
enum Edit {
    /// Adds the leaf, or moves it anywhere.
    Put(DVec3),
    Nudge(DVec3),
    Remove,
}

fn edits() -> impl Strategy<Value = Vec<(usize, Edit)>> {
    let edit = prop_oneof![
        point(-20.0..20.0).prop_map(Edit::Put),
        point(30.0..60.0).prop_map(Edit::Put),
        point(-0.2..0.2).prop_map(Edit::Nudge),
        Just(Edit::Remove),
    ];
    prop::collection::vec((0..250_usize, edit), 1..600)
}

fn cube_at(corner: DVec3) -> Aabb {
    Aabb::new(corner, corner + 1.0)
}

proptest! {
    #[test]
    fn after_any_edits_each_leaf_is_at_its_new_place_only((boxes, middle) in boxes(), edits in edits(), eye in point(-1e3..1e3), normal in point(0.1..1.0)) {
        let mut edited = Edited::new(boxes);
        for some in edits.chunks(100) {
            for &(leaf, edit) in some {
                let old = edited.boxes.get(leaf).copied().unwrap_or(Aabb::EMPTY);
                edited.set(leaf, match edit {
                    Edit::Put(corner) => cube_at(middle + corner),
                    Edit::Nudge(by) => Aabb::new(old.min + by, old.max + by),
                    Edit::Remove => Aabb::EMPTY,
                });
            }
            edited.assert_holds_its_boxes(middle + eye);
        }
        let plane = Plane::through(middle, normal).unwrap();
        for leaf in visited(&edited.tree, &OnPlane(plane), [0.0; 2]) {
            let [least, greatest] = edited.boxes[leaf].span(&plane);
            prop_assert!(least.max(-greatest) < 1e-3, "leaf {leaf} is not at the plane");
        }
    }
}

#[test]
fn the_worst_orders_of_adding_take_few_rebuilds() {
    let orders: [fn(f64) -> Aabb; 4] = [
        |i| cube_at(DVec3::X * 2.0 * i),
        |i| cube_at(DVec3::X * 1e3 * 0.99_f64.powf(i)),
        |i| Aabb::new(DVec3::splat(-i), DVec3::splat(i)),
        |_| cube_at(DVec3::ZERO),
    ];
    for box_of in orders {
        let mut edited = Edited::new(Vec::new());
        (0..2000).for_each(|leaf| edited.set(leaf, box_of(leaf as f64)));
        edited.assert_holds_its_boxes(DVec3::new(3.0, 50.0, 7.0));
        // The tree grows by half between two.
        assert!(f64::from(edited.rebuilds) <= 2000_f64.log(1.5), "{}", edited.rebuilds);
    }
}

#[test]
fn moves_within_a_steady_crowd_never_wear_out_the_whole_tree() {
    // A stride that shares no factor with the number of lots comes to each once, all over the field.
    let lot = |i: usize| i * 7919 % (100 * 100);
    let place =
        |i: usize| cube_at(2.0 * DVec3::new((lot(i) % 100) as f64, (lot(i) / 100) as f64, 0.0));
    let mut edited = Edited::new((0..5000).map(place).collect());
    (5000..25_000).for_each(|step| edited.set(step % 5000, place(step)));
    edited.assert_holds_its_boxes(DVec3::Z * 50.0);
    assert_eq!(edited.rebuilds, 0);
}

#[test]
fn an_emptied_tree_has_no_bounds_and_takes_leaves_again() {
    let mut edited = Edited::new((0..100).map(|i| cube_at(DVec3::X * f64::from(i))).collect());
    (0..100).for_each(|leaf| edited.set(leaf, Aabb::EMPTY));
    assert!(edited.tree.bounds().is_empty() && every_leaf(&edited.tree).is_empty());
    edited.set(7, cube_at(DVec3::splat(6e6)));
    edited.assert_holds_its_boxes(DVec3::ZERO);
}

#[test]
fn endless_moves_do_not_grow_a_tree() {
    let place = |i: usize| cube_at(DVec3::new((i * 7 % 101) as f64, (i * 13 % 97) as f64, 0.0));
    let mut edited = Edited::new((0..1000).map(place).collect());
    let fresh_bytes = edited.tree.heap_bytes();
    for step in 1000..20_000 {
        edited.set(step % 1000, place(step));
        assert!(edited.tree.heap_bytes() <= 4 * fresh_bytes);
    }
    edited.assert_holds_its_boxes(DVec3::Z * 50.0);
}
