//! One cursor, one answer.

use std::sync::Arc;

use snappick::glam::{DAffine3, DVec3};
use snappick::*;
use snappick_testkit::scenes::{
    self, DOOR, cuboid, front_ortho, front_perspective, plate, scene_of, soup,
};
use snappick_testkit::{LookAt, Random, percentile};

use crate::{assert_near, engines, gpu, hit, item, own_gpu, target_at};

#[test]
fn a_hit_describes_one_fragment() {
    let scene = scene_of(&[plate([-3.0; 2], [3.0; 2], -1.0), plate([0.0; 2], [2.0; 2], 0.0)]);
    let found = hit(&scene, &front_perspective().view(), &Pick::at([575.0, 475.0])).unwrap();
    assert_eq!((found.target, found.on, found.normal), (item(1), HitOn::Surface, Some(DVec3::Z)));
    assert_eq!((found.instance, found.primitive), (1, 0));
    assert_near(found.point, [1.5, 0.5, 0.0]);
    assert_near(found.barycentrics.unwrap(), [0.25, 0.5, 0.25]);
    assert!((found.distance - 102.5_f64.sqrt()).abs() < 1e-12);
}

#[test]
fn the_fixture_door_has_its_properties() {
    let (scene, camera) = (scenes::building(), LookAt::new([-2.5, 1.2, 12.0], [-2.5, 1.2, 7.0]));
    assert_eq!(target_at(&scene, &camera.view(), [640.3, 360.2]), Some(DOOR.into()));
    let info = scene.item(DOOR).unwrap();
    assert_eq!((info.category, info.name), (Some("IFCDOOR"), Some("Entrance door")));
}

#[test]
fn three_hundred_models_and_a_huge_local_id_take_one_pass_and_one_map() {
    let mesh = Arc::new(soup(&plate([0.0; 2], [0.3, 0.3], 0.0)));
    let place =
        |i: u32| DVec3::new(f64::from(i % 20) * 0.4 - 4.0, f64::from(i / 20) * 0.4 - 4.0, 0.0);
    let mut scene = Scene::new();
    for i in 0..300 {
        let mut builder = ModelBuilder::new();
        let item = builder.add_item(LocalId(4_000_000_000 + i), ItemInfo::default());
        builder
            .add_instance(item, &mesh, DAffine3::from_translation(place(i)), Material::default())
            .unwrap();
        scene.add_model(builder.build());
    }
    let all: Vec<Target> =
        (0..300).map(|i| ItemId::new(ModelId(i), LocalId(4_000_000_000 + i)).into()).collect();
    let (camera, counted) = (front_ortho(), own_gpu());
    for picker in [&counted, &Picker::cpu()] {
        for (i, expected) in (0..).zip(&all) {
            let pick = Pick::at(camera.project(place(i) + DVec3::new(0.1, 0.2, 0.0)));
            let found = picker.query_blocking(&scene, &camera.view(), &pick).unwrap();
            assert_eq!(found.unwrap().target, *expected);
        }
    }
    assert_eq!((counted.gpu_stats().passes, counted.gpu_stats().maps), (300, 300));

    for mode in [SelectMode::Visible, SelectMode::Crossing, SelectMode::Window] {
        let marquee = Select::marquee([10.0, 10.0], [990.0, 990.0]).with_mode(mode);
        assert_eq!(crate::ask(&scene, &camera.view(), &marquee), all);
    }
}

#[test]
fn back_faces_follow_the_material_unless_the_request_wants_both() {
    let mut scene = scene_of(&[plate([-1.0; 2], [1.0; 2], 0.0)]);
    let from_behind = LookAt::new([0.0, 0.0, -5.0], [0.0; 3]).view();
    let (cursor, both) = ([650.0, 340.0], Filter::default().with_two_sided(true));
    assert_eq!(target_at(&scene, &from_behind, cursor), None);
    let back = hit(&scene, &from_behind, &Pick::at(cursor).with_filter(both)).unwrap();
    assert_eq!(back.normal, Some(DVec3::NEG_Z));

    let sheet = Object::new(soup(&plate([-1.0; 2], [1.0; 2], 1.0)));
    scene
        .add_object(ObjectId(1), sheet.with_material(Material::default().with_two_sided(true)))
        .unwrap();
    assert_eq!(target_at(&scene, &from_behind, cursor), Some(ObjectId(1).into()));
}

#[test]
fn a_mirrored_solid_keeps_its_outside() {
    let mut scene = scene_of(&[cuboid([0.5, -1.0, -1.0], [2.0, 1.0, 1.0])]);
    scene.set_transform(ModelId(0), DAffine3::from_scale(DVec3::new(-1.0, 1.0, 1.0))).unwrap();
    let found = hit(&scene, &front_ortho().view(), &Pick::at([400.0, 450.0])).unwrap();
    assert_near(found.point, [-1.0, 0.5, 1.0]);
    assert_eq!(found.normal, Some(DVec3::Z));
}

#[test]
fn what_is_cut_away_neither_answers_nor_blocks() {
    let scene = scene_of(&[plate([-3.0; 2], [3.0; 2], 0.0), plate([-3.0; 2], [3.0; 2], 2.0)]);
    let slanted = LookAt { clip_planes: vec![[1.0, 0.0, -1.0, 1.0]], ..front_ortho() }.view();
    let across = [350.0, 450.0, 650.0].map(|x| target_at(&scene, &slanted, [x, 480.0]));
    assert_eq!(across, [None, Some(item(0)), Some(item(1))]);
    for (near, far, expected) in [(9.0, 20.0, Some(item(0))), (1.0, 7.0, None)] {
        let view = LookAt { near, far, ..front_perspective() }.view();
        assert_eq!(target_at(&scene, &view, [510.0, 480.0]), expected);
    }
    let in_the_plane = LookAt { clip_planes: vec![[0.0, 0.0, -1.0, 2.0]], ..front_ortho() }.view();
    assert_eq!(target_at(&scene, &in_the_plane, [510.0, 480.0]), Some(item(1)));
}

#[test]
fn coincident_faces_give_the_same_item_every_time() {
    let scene = scene_of(&vec![plate([-1.0; 2], [1.0; 2], 0.0); 5]);
    for picker in engines() {
        let pick = || {
            picker.query_blocking(&scene, &front_perspective().view(), &Pick::at([510.0, 480.0]))
        };
        let first = pick().unwrap();
        assert!(first.is_some() && (0..20).all(|_| pick().unwrap() == first));
    }
}

#[test]
fn the_attachments_alone_give_the_item_the_point_and_the_normal() {
    let (scene, (_, camera)) = (scenes::building(), scenes::building_views().remove(0));
    let (mut random, mut errors, mut degrees) = (Random(1), Vec::new(), Vec::new());
    for cursor in (0..200).map(|_| random.cursor(camera.size)) {
        let [raw, exact] = [true, false].map(|raw| {
            gpu().query_blocking(&scene, &camera.view(), &Pick::at(cursor).with_raw(raw)).unwrap()
        });
        assert_eq!(
            raw.map(|hit| (hit.target, hit.primitive)),
            exact.map(|hit| (hit.target, hit.primitive))
        );
        if let Some((raw, exact)) = raw.zip(exact) {
            errors.push(raw.point.distance(exact.point));
            degrees.push(raw.normal.unwrap().distance(exact.normal.unwrap()).to_degrees());
        }
    }
    let median = percentile(&errors, 0.5);
    assert!(errors.len() > 50 && median > 0.0 && median < 9e-5, "{median}");
    assert!(percentile(&degrees, 1.0) < 0.1);
}

#[test]
fn a_long_sliver_has_its_true_depth() {
    // 60 m long and 1 mm wide, with a backdrop 3 mm behind it.
    let sliver = vec![[[-30.0, -7.0, 0.0], [30.0, 7.0, 0.0], [30.0, 7.001, 0.0]].map(Into::into)];
    let scene = scene_of(&[sliver, plate([-40.0; 2], [40.0; 2], -0.003)]);
    let camera = LookAt::new([41.0, 19.0, 13.0], [20.0, 4.0, 0.0]);
    for x in 15..29 {
        let x = f64::from(x);
        let point = DVec3::new(x, x * 7.0 / 30.0 + 0.0004, 0.0);
        let raw = gpu().query_blocking(
            &scene,
            &camera.view(),
            &Pick::at(camera.project(point)).with_raw(true),
        );
        let raw = raw.unwrap().unwrap();
        assert!(raw.target == item(0) && raw.point.distance(point) < 9e-5, "{raw:?}");
    }
}

#[test]
fn a_batch_is_its_single_picks_in_one_pass() {
    let (scene, (_, camera)) = (scenes::building(), scenes::building_views().remove(0));
    let mut random = Random(2);
    let mut cursors: Vec<[f64; 2]> = (0..1500).map(|_| random.cursor(camera.size)).collect();
    cursors[7] = [-1.0, 5.0];
    let (counted, view) = (own_gpu(), camera.view());
    for picker in [&counted, &Picker::cpu()] {
        let batch = picker.query_blocking(&scene, &view, &PickBatch::at(cursors.clone())).unwrap();
        assert_eq!((counted.gpu_stats().passes, counted.gpu_stats().maps), (1, 1));
        let single = if picker.engine() == Engine::Gpu { gpu() } else { Picker::cpu() };
        for (cursor, found) in cursors.iter().zip(batch).step_by(7) {
            assert_eq!(found, single.query_blocking(&scene, &view, &Pick::at(*cursor)).unwrap());
        }
        assert_eq!(
            picker.query_blocking(&scene, &view, &PickBatch::at([[0.0; 2]; 0])).unwrap(),
            []
        );
    }
}

#[test]
fn any_ray_can_be_cast_alone_or_in_a_batch() {
    let scene = scene_of(&[cuboid([0.0; 3], [1.0; 3]), cuboid([2.0, 0.0, 0.0], [3.0, 1.0, 1.0])]);
    let (ray, all) = (Ray::new([-1.0, 0.3, 0.6], [5.0, 0.0, 0.0]).unwrap(), Filter::default());
    let faces: Vec<f64> = cast_all(&scene, &ray, &all).iter().map(|hit| hit.point.x).collect();
    assert_eq!(faces, [0.0, 2.0]);
    let rays = [ray, ray.with_range(1.5, 9.0).unwrap(), ray.up_to(0.5)].repeat(100);
    let targets: Vec<_> =
        cast_batch(&scene, &rays, &all).iter().map(|hit| hit.map(|hit| hit.target)).collect();
    assert_eq!(targets, [Some(item(0)), Some(item(1)), None].repeat(100));
}

#[test]
fn an_empty_scene_is_a_miss() {
    assert_eq!(target_at(&Scene::new(), &front_ortho().view(), [500.0, 500.0]), None);
}
