//! Objects that are drawn on top of everything.

use snappick::glam::DVec3;
use snappick::*;
use snappick_testkit::scenes::{front_ortho, plate, scene_of, soup};

use crate::{ask, assert_near, item, target_at};

const NEAR: Target = Target::Object(ObjectId(1));
const FAR: Target = Target::Object(ObjectId(2));

/// A wall with a small panel before it, and behind both two handles that are on top. One covers the panel's corner at (1, 1).
fn gizmo() -> Scene {
    let mut scene = scene_of(&[plate([-4.0; 2], [4.0; 2], 0.0), plate([1.0; 2], [3.0; 2], 1.0)]);
    for (id, handle) in
        [(1, plate([-1.0; 2], [0.0; 2], -1.0)), (2, plate([-0.5; 2], [1.5; 2], -2.0))]
    {
        scene.add_object(ObjectId(id), Object::new(soup(&handle))).unwrap();
        scene.set_on_top(ObjectId(id), true).unwrap();
    }
    scene
}

#[test]
fn they_answer_before_what_hides_them_and_hide_each_other() {
    let (mut scene, view) = (gizmo(), front_ortho().view());
    let (on_both, on_far, beside) = ([480.0, 520.0], [620.0, 380.0], [700.0, 300.0]);
    assert_eq!(
        [on_both, on_far, beside].map(|at| target_at(&scene, &view, at)),
        [NEAR, FAR, item(1)].map(Some)
    );
    let drilled = |limit| {
        Vec::from_iter(
            ask(&scene, &view, &Drill::at(on_both).with_limit(limit)).iter().map(|hit| hit.target),
        )
    };
    assert_eq!((drilled(9), drilled(1)), (vec![NEAR, FAR, item(0)], vec![NEAR]));
    assert_eq!(ask(&scene, &view, &Select::marquee([610.0, 360.0], [640.0, 390.0])), [FAR]);
    let ray = Ray::new([-0.2, -0.2, 9.0], DVec3::NEG_Z).unwrap();
    assert_eq!(cast(&scene, &ray, &Filter::default()).unwrap().target, item(0));

    scene.set_on_top(ObjectId(1), false).unwrap();
    scene.set_visible(FAR, false).unwrap();
    assert_eq!(target_at(&scene, &view, on_both), Some(item(0)));
}

#[test]
fn snaps_reach_them_and_not_what_they_cover() {
    let (scene, view) = (gizmo(), front_ortho().view());
    let snap = |cursor: [f64; 2]| ask(&scene, &view, &Snap::at(cursor)).unwrap();
    assert_near(snap([403.0, 597.0]).point, [-1.0, -1.0, -1.0]);
    let over_the_corner = snap([602.0, 398.0]);
    assert_eq!((over_the_corner.target, over_the_corner.kind), (FAR, SnapMode::Face));
    // Between an edge on top and one below, the nearer wins.
    assert_eq!([[660.0, 397.0], [653.0, 390.0]].map(|at| snap(at).target), [item(1), FAR]);
}
