//! Meshes whose vertices move.

use std::sync::Arc;

use snappick::glam::{DAffine3, DVec3, Quat, Vec3};
use snappick::*;
use snappick_testkit::Random;
use snappick_testkit::scenes::{front_ortho, front_perspective, plate, soup};
use snappick_testkit::solids::{ball, column};

use crate::{ask, assert_near, hit, target_at};

const ID: ObjectId = ObjectId(1);

fn in_order(vertices: &[Vec3]) -> Vec<u32> {
    (0..vertices.len() as u32).collect()
}

fn alone(mesh: Mesh) -> Scene {
    let mut scene = Scene::new();
    scene.add_object(ID, Object::new(mesh)).unwrap();
    scene
}

/// A ball has a plain tree, a slanting column a turned one, and its ends are fans with slabs.
#[test]
fn a_refitted_mesh_answers_as_one_that_is_built_anew() {
    let (view, mut random) = (front_perspective().view(), Random(19));
    let slant = |vertex: &Vec3| Quat::from_scaled_axis(Vec3::new(0.5, 0.7, 0.0)) * *vertex;
    let twist = |vertex: &Vec3| Quat::from_rotation_y(vertex.y * 0.4) * *vertex * 1.3 + Vec3::X;
    for solid in [ball(40, 2.0), column(400, 0.3, [-3.0, 3.0]), column(400, 3.0, [0.0, 0.1])] {
        let before: Vec<Vec3> = solid.as_flattened().iter().map(slant).collect();
        let after: Vec<Vec3> = before.iter().map(twist).collect();
        let mesh = soup(before.as_chunks().0);
        let moved = mesh.refitted(&after, &in_order(&after)).unwrap();
        let (mut scene, fresh) = (alone(mesh), alone(soup(after.as_chunks().0)));
        let cursors: Vec<_> = (0..3000).map(|_| random.cursor([1000.0; 2])).collect();
        let batch = PickBatch::at(cursors.iter().copied());
        let stale = ask(&scene, &view, &batch);
        scene.set_mesh(ID, moved).unwrap();
        let hits = ask(&scene, &view, &batch);
        assert!(hits != stale && hits.iter().flatten().count() > 10);
        assert_eq!(hits, ask(&fresh, &view, &batch));
    }
}

#[test]
fn an_object_keeps_all_that_was_set_for_it() {
    let square = plate([0.0; 2], [1.0; 2], 0.0).concat();
    let mesh = Arc::new(soup(square.as_chunks().0).with_feature_ids(vec![4, 6]).unwrap());
    let right = |x: f64| DAffine3::from_translation(DVec3::X * x);
    let (mut scene, view) = (Scene::new(), front_ortho().view());
    scene
        .add_object(ID, Object::new(mesh.clone()).with_instances([0.0, -4.0, 9.0].map(right)))
        .unwrap();
    scene.set_transform(ID, DAffine3::from_translation(DVec3::Z)).unwrap();
    scene.set_visible(Subject::Instance(ID.into(), 1), false).unwrap();
    scene.set_transform(Subject::Instance(ID.into(), 2), right(2.5)).unwrap();
    scene.set_features_visible(ID, [6], false).unwrap();
    scene.set_clip_planes(ID, [Plane::new(DVec3::Y, -0.2).unwrap()]).unwrap();
    let (earlier, _traced) = (scene.clone(), ask(&scene, &view, &Snap::at([598.0, 402.0])));

    let doubled: Vec<Vec3> = square.iter().map(|vertex| *vertex * 2.0).collect();
    scene.set_mesh(ID, mesh.refitted(&doubled, &in_order(&doubled)).unwrap()).unwrap();
    assert_eq!(scene.edge_cache_bytes(), 0);
    let found = hit(&scene, &view, &Pick::at([930.0, 450.0])).unwrap();
    assert_eq!((found.instance, found.feature_id), (2, Some(4)));
    assert_near(found.point, [4.3, 0.5, 1.0]);
    assert_near(ask(&scene, &view, &Snap::at([698.0, 302.0])).unwrap().point, [2.0, 2.0, 1.0]);
    let [hidden, other_feature, cut] = [[280.0, 450.0], [520.0, 350.0], [680.0, 490.0]];
    assert_eq!([hidden, other_feature, cut].map(|at| target_at(&scene, &view, at)), [None; 3]);
    assert_eq!(target_at(&earlier, &view, [930.0, 450.0]), None);
}

#[test]
fn lines_and_sprites_are_refitted_too() {
    let (before, after) = ([[0.0; 3], [1.0, 0.0, 0.0]], [[0.0, 2.0, 0.0], [1.0, 2.0, 0.0]]);
    let meshes =
        [Mesh::line_strip(&before, 110.0), Mesh::sprites(&before, SpriteSize::World([1.1; 2]))];
    for mesh in meshes {
        let scene = alone(mesh.unwrap().refitted(&after, &[0, 1]).unwrap());
        let found =
            [[600.0, 350.0], [600.0, 500.0]].map(|at| target_at(&scene, &front_ortho().view(), at));
        assert_eq!(found, [Some(ID.into()), None]);
    }
}

#[test]
fn what_does_not_fit_is_refused() {
    let corners = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::NAN];
    let mesh = Mesh::triangles(&corners, &[[0, 1, 2]]).unwrap();
    let refusal = |indices: &[u32]| mesh.refitted(&corners, indices).unwrap_err().to_string();
    assert_eq!(
        refusal(&[0, 1]),
        "there are 2 indices, and the mesh has 3; only its vertices can move"
    );
    assert_eq!(refusal(&[0, 1, 3]), "vertex 3 is not finite");
    assert_eq!(refusal(&[0, 1, 4]), "primitive 0 uses vertex 4, but there are only 4 vertices");
    let mut scene = Scene::new();
    let mesh = Arc::new(mesh);
    scene
        .add_object(ID, Object::new(mesh.clone()).with_instances([DAffine3::IDENTITY; 0]))
        .unwrap();
    scene.set_mesh(ID, mesh.clone()).unwrap();
    scene.add_object(ID, Object::drawn_by_host()).unwrap();
    assert_eq!(scene.set_mesh(ID, mesh), Err(SceneError::NoMesh(ID)));
}
