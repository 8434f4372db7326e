//! The host's own meshes, lines, points, sprites and ray callbacks.

use snappick::glam::{DAffine3, DVec3};
use snappick::*;
use snappick_testkit::scenes::{front_ortho, front_perspective, plate, scene_of, soup};
use snappick_testkit::{LookAt, Random};

use crate::{ask, assert_near, engines, hit, item, target_at};

const OWN: Target = Target::Object(ObjectId(1 << 40));

/// An object before a backdrop at z = −1.
fn before_backdrop(object: Object) -> Scene {
    let mut scene = scene_of(&[plate([-4.0; 2], [4.0; 2], -1.0)]);
    scene.add_object(OWN.object().unwrap(), object).unwrap();
    scene
}

/// A ball of radius 1 at the object's origin.
pub(crate) fn ball() -> Object {
    Object::from_ray_callback(Aabb::new([-1.0; 3], [1.0; 3]), |ray| {
        let middle = -ray.origin().dot(ray.direction());
        let distance = middle - (1.0 - ray.at(middle).length_squared()).sqrt();
        Some(RayHit::new(distance, ray.at(distance)).with_primitive(5))
    })
}

#[test]
fn an_instanced_mesh_names_its_instance_primitive_and_weights() {
    let places = [-2.0, 0.0, 2.0].map(|x| DAffine3::from_translation(DVec3::X * x));
    let scene =
        before_backdrop(Object::new(soup(&plate([0.0; 2], [1.0; 2], 0.0))).with_instances(places));
    let found = hit(&scene, &front_ortho().view(), &Pick::at([725.0, 425.0])).unwrap();
    assert_eq!((found.target, found.instance, found.primitive), (OWN, 2, 1));
    assert_near(found.barycentrics.unwrap(), [0.25, 0.25, 0.5]);
}

#[test]
fn lines_are_as_wide_as_they_are_drawn() {
    let corners = [[0.0, 0.0, 0.0], [2.0, 0.0, 0.0], [2.0, 2.0, 0.0]];
    let meshes = [
        (Mesh::lines(&corners, &[[0, 1]], 6.0), 1),
        (Mesh::line_strip(&corners, 6.0), 2),
        (Mesh::line_loop(&corners, 6.0), 3),
    ];
    let view = front_perspective().view();
    for (mesh, segments) in meshes {
        let scene = before_backdrop(Object::new(mesh.unwrap()));
        let found = hit(&scene, &view, &Pick::at([525.0, 502.9])).unwrap();
        assert_eq!((found.target, found.on, found.normal), (OWN, HitOn::Line, None));
        assert_near(found.point, [0.5, 0.0, 0.0]);
        assert_near(found.barycentrics.unwrap(), [0.75, 0.25, 0.0]);
        assert_eq!(target_at(&scene, &view, [525.0, 503.1]), Some(item(0)));
        for (primitive, cursor) in (0..).zip([[550.0, 500.0], [600.0, 450.0], [550.0, 450.0]]) {
            let found = hit(&scene, &view, &Pick::at(cursor)).filter(|hit| hit.target == OWN);
            assert_eq!(found.map(|hit| hit.primitive), (primitive < segments).then_some(primitive));
        }
    }
}

#[test]
fn a_line_on_a_surface_wins_and_one_behind_it_does_not() {
    for (z, expected) in [(-1.0, OWN), (-1.01, item(0))] {
        let line = Mesh::line_strip(&[[-2.0, 0.0, z], [2.0, 0.0, z]], 2.0).unwrap();
        let scene = before_backdrop(Object::new(line));
        assert_eq!(target_at(&scene, &front_perspective().view(), [530.0, 500.4]), Some(expected));
        assert_eq!(
            ask(&scene, &front_perspective().view(), &Drill::at([530.0, 500.0]))[0].target,
            expected
        );
    }
}

#[test]
fn a_line_from_behind_the_eye_is_picked_where_it_shows() {
    let scene = before_backdrop(Object::new(
        Mesh::line_strip(&[[1.0, 0.0, 0.0], [1.0, 0.0, 30.0]], 3.0).unwrap(),
    ));
    let view = front_perspective().view();
    assert_near(hit(&scene, &view, &Pick::at([750.0, 501.0])).unwrap().point, [1.0, 0.0, 8.0]);
    assert_eq!(target_at(&scene, &view, [450.0, 501.0]), Some(item(0)));
}

#[test]
fn points_and_sprites_are_as_large_as_they_are_drawn() {
    let at = [[-2.0, 0.0, 0.0], [1.0, 1.0, 0.0]];
    let meshes = [
        (Mesh::points(&at, 8.0), [4.0, 4.0]),
        (Mesh::sprites(&at, SpriteSize::Pixels([40.0, 10.0])), [20.0, 5.0]),
        (Mesh::sprites(&at, SpriteSize::World([0.4, 1.0])), [10.0, 25.0]),
    ];
    let view = front_perspective().view();
    for (mesh, [right, down]) in meshes {
        let scene = before_backdrop(Object::new(mesh.unwrap()));
        let found = hit(&scene, &view, &Pick::at([549.9 + right, 449.9 + down])).unwrap();
        assert_eq!((found.target, found.on, found.primitive), (OWN, HitOn::Point, 1));
        for outside in [[550.1 + right, 450.0], [550.0, 450.1 + down]] {
            assert_eq!(target_at(&scene, &view, outside), Some(item(0)));
        }
    }
}

#[test]
fn the_engines_agree_on_a_thicket_of_lines_and_points() {
    let mut random = Random(4);
    let mut corners = || [(); 60].map(|()| [(); 3].map(|()| random.between(-6.0, 6.0) as f32));
    let mut scene = before_backdrop(Object::new(Mesh::line_strip(&corners(), 7.0).unwrap()));
    scene.add_object(ObjectId(2), Object::new(Mesh::points(&corners(), 30.0).unwrap())).unwrap();
    let cut = LookAt {
        clip_planes: vec![[0.3, 1.0, 0.2, 2.0]],
        ..LookAt::new([3.0, 2.0, 5.0], [0.0; 3])
    };
    for camera in [front_ortho(), front_perspective(), cut] {
        let batch = PickBatch::at((0..2000).map(|_| random.cursor(camera.size)));
        let [on_gpu, on_cpu] = engines().map(|picker| {
            let hits = picker.query_blocking(&scene, &camera.view(), &batch).unwrap();
            // Two segments of a strip are equally near at their joint, so the point is compared.
            hits.into_iter()
                .map(|hit| hit.map(|hit| (hit.target, hit.on, hit.point)))
                .collect::<Vec<_>>()
        });
        assert!(on_cpu.iter().flatten().filter(|(_, on, _)| *on != HitOn::Surface).count() > 200);
        let differing: Vec<_> = on_gpu.iter().zip(&on_cpu).filter(|(a, b)| a != b).collect();
        assert!(differing.len() <= 2, "{differing:?}");
    }
}

#[test]
fn a_ray_callback_competes_by_distance() {
    let placed =
        DAffine3::from_translation(DVec3::NEG_Z * 2.0) * DAffine3::from_scale(DVec3::splat(2.0));
    let (scene, view) = (before_backdrop(ball().with_transform(placed)), front_ortho().view());
    let found = hit(&scene, &view, &Pick::at([620.0, 500.0])).unwrap();
    assert_eq!((found.target, found.primitive), (OWN, 5));
    assert_near(found.point, [1.2, 0.0, -0.4]);
    assert_near(found.normal.unwrap(), [0.6, 0.0, 0.8]);
    assert_eq!(target_at(&scene, &view, [690.0, 500.0]), Some(item(0)));
    assert_eq!(ask(&scene, &view, &Select::marquee([480.0; 2], [520.0; 2])), [OWN]);
}

#[test]
fn an_unlisted_grid_hides_nothing() {
    let mut scene = before_backdrop(Object::new(soup(&plate([0.0; 2], [1.0; 2], 0.0))));
    scene.add_object(ObjectId(2), Object::new(soup(&plate([-5.0; 2], [5.0; 2], 3.0)))).unwrap();
    let (view, listed) = (front_ortho().view(), Filter::default().include_objects(OWN.object()));
    assert_eq!(target_at(&scene, &view, [520.0, 470.0]), Some(ObjectId(2).into()));
    let targets = [520.0, 420.0].map(|x| {
        hit(&scene, &view, &Pick::at([x, 470.0]).with_filter(listed.clone())).unwrap().target
    });
    assert_eq!(targets, [OWN, item(0)]);
}

#[test]
fn an_object_passes_if_it_passes_every_test_and_list() {
    let mut scene = scene_of(&[plate([-4.0; 2], [4.0; 2], -1.0)]);
    for id in 0..4_u32 {
        let pane = Object::new(soup(&plate([0.0; 2], [1.0; 2], 0.5 * id as f32)));
        scene.add_object(ObjectId(id.into()), pane).unwrap();
    }
    let (view, cursor) = (front_ortho().view(), [520.0, 470.0]);
    let even = Filter::default().retain_objects(|ObjectId(id)| id % 2 == 0);
    for (filter, expected) in [
        (even.clone(), ObjectId(2).into()),
        (even.clone().include_objects([ObjectId(0), ObjectId(3)]), ObjectId(0).into()),
        (even.retain_objects(|ObjectId(id)| id > 2), item(0)),
    ] {
        let picked = hit(&scene, &view, &Pick::at(cursor).with_filter(filter)).unwrap();
        assert_eq!(picked.target, expected);
    }
}

#[test]
fn unusable_geometry_names_its_fault() {
    let message = |mesh: Result<Mesh, SceneError>| mesh.unwrap_err().to_string();
    assert!(message(Mesh::triangles(&[[0.0; 3]], &[[0, 0, 4]])).contains("uses vertex 4"));
    assert!(
        message(Mesh::points(&[[0.0; 3], [f32::NAN; 3]], 1.0)).contains("vertex 1 is not finite")
    );
    assert!(message(Mesh::line_strip(&[[0.0; 3]; 2], 0.0)).contains("above 0"));
}
