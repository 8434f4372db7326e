//! Views that draw only feature edges.

use snappick::glam::DVec3;
use snappick::*;
use snappick_testkit::scenes::{cuboid, front_ortho, plate, scene_of, soup};
use snappick_testkit::solids::column;

use crate::{ask, assert_close, assert_near, hit, item, target_at};

fn wireframe() -> View {
    front_ortho().view().with_wireframe(4.0)
}

/// A wall, and a box behind it.
fn hidden_box() -> Scene {
    scene_of(&[plate([-4.0; 2], [4.0; 2], 2.0), cuboid([-1.0; 3], [1.0; 3])])
}

#[test]
fn edges_are_picked_through_surfaces_and_diagonals_are_not() {
    let (scene, view) = (hidden_box(), wireframe());
    let edge = hit(&scene, &view, &Pick::at([601.5, 470.0])).unwrap();
    assert_eq!(
        (edge.target, edge.on, edge.normal, edge.barycentrics),
        (item(1), HitOn::Line, None, None)
    );
    assert_near(edge.point, [1.0, 0.3, 1.0]);
    let [beside, on_diagonal] =
        [[602.5, 470.0], [550.0, 450.0]].map(|at| target_at(&scene, &view, at));
    assert_eq!([beside, on_diagonal], [None; 2]);
    assert_eq!(ask(&scene, &view, &Drill::at([600.0, 470.0])).len(), 1);
    assert_eq!(ask(&scene, &view, &PickRadius::at([610.0, 470.0], 9.0))[0].target, item(1));
    for mode in [SelectMode::Visible, SelectMode::Crossing] {
        let select =
            |to: f64| ask(&scene, &view, &Select::marquee([450.0; 2], [to; 2]).with_mode(mode));
        assert_eq!((select(550.0), select(650.0)), (vec![], vec![item(1)]));
    }
}

#[test]
fn snaps_pass_through_surfaces_and_measures_still_have_them() {
    let (scene, view) = (hidden_box(), wireframe());
    let corner = ask(&scene, &view, &Snap::at([597.0, 403.0])).unwrap();
    assert_near(corner.point, [1.0; 3]);
    assert_eq!(ask(&scene, &view, &Snap::at([520.0, 470.0])), None);
    assert_close(
        Ruler::new(&scene).with_view(&view).measure(Measure::Volume, [&corner]).unwrap().value,
        8.0,
    );
}

#[test]
fn a_large_round_mesh_has_its_rims_alone_and_clip_planes_cut_them() {
    let scene = scene_of(&[column(200, 2.0, [-1.0, 1.0])]);
    let view = wireframe().with_clip_planes([Plane::new(DVec3::NEG_Z, 0.0).unwrap()]);
    assert_near(hit(&scene, &view, &Pick::at([700.0, 500.0])).unwrap().point, [2.0, 0.0, -1.0]);
    assert_eq!(target_at(&scene, &view, [600.0, 500.0]), None);
}

#[test]
fn an_edge_has_the_feature_of_a_triangle_beside_it() {
    let both = [plate([-2.0; 2], [-1.0; 2], 0.0), plate([1.0; 2], [2.0; 2], 0.0)].concat();
    let mut scene = Scene::new();
    scene
        .add_object(
            ObjectId(1),
            Object::new(soup(&both).with_feature_ids(vec![4, 4, 6, 6]).unwrap()),
        )
        .unwrap();
    let features = |scene: &Scene| {
        [[350.0, 600.0], [650.0, 400.0]]
            .map(|at| hit(scene, &wireframe(), &Pick::at(at))?.feature_id)
    };
    assert_eq!(features(&scene), [Some(4), Some(6)]);
    scene.set_features_visible(ObjectId(1), [4], false).unwrap();
    assert_eq!(features(&scene), [None, Some(6)]);
}

#[test]
fn a_feature_that_shares_all_its_edges_is_selected_too() {
    let triangles = cuboid([-1.0; 3], [1.0; 3]);
    let side_of = |&[a, b, c]: &[glam::Vec3; 3]| {
        (b - a).cross(c - a).normalize().dot([1.0, 2.0, 3.0].into()) + 3.0
    };
    let ids = triangles.iter().map(|own| side_of(own).round() as u32).collect();
    let mut scene = Scene::new();
    scene
        .add_object(ObjectId(1), Object::new(soup(&triangles).with_feature_ids(ids).unwrap()))
        .unwrap();
    let all =
        SelectFeatures(Select::marquee([0.0; 2], [1000.0; 2]).with_mode(SelectMode::Crossing));
    assert_eq!(ask(&scene, &wireframe(), &all).len(), 6);
}
