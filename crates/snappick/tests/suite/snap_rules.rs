//! What is visible, what a snap does not depend on, and what is refused.

use proptest::array::uniform3;
use proptest::prelude::*;
use snappick::SnapMode::{Edge, Face, Perpendicular, Vertex};
use snappick::glam::{DAffine3, DQuat, DVec2, DVec3, Vec3};
use snappick::*;
use snappick_testkit::scenes::{
    self, DOOR, DOOR_CORNERS, cuboid, front_ortho, front_perspective, plate, scene_of,
};
use snappick_testkit::{Lens, LookAt, Random};

use crate::{ask, assert_near, engines, gpu, item};

#[test]
fn a_corner_a_millimetre_behind_a_wall_is_hidden_and_a_flush_one_is_not() {
    let view = LookAt::new([0.0, 0.0, 55.0], [0.0; 3]).view();
    for (z, kind) in [(-0.001, Face), (0.0, Vertex)] {
        let scene =
            scene_of(&[plate([-9.0; 2], [9.0; 2], 0.0), cuboid([0.0, 0.0, -1.0], [2.0, 2.0, z])]);
        assert_eq!(ask(&scene, &view, &Snap::at([637.0, 363.0])).unwrap().kind, kind);
    }
}

#[test]
fn flush_parts_snap_in_millimetres_too() {
    let wall = cuboid([-4000.0, -1500.0, -250.0], [4000.0, 1500.0, 0.0]);
    let panel = cuboid([0.0, 0.0, -100.0], [900.0, 2000.0, 0.0]);
    for turn in (0..12).map(|i| 0.1 + 0.5 * f64::from(i)) {
        let by = DAffine3::from_rotation_translation(
            DQuat::from_rotation_y(turn),
            [160e3, 0.0, 120e3].into(),
        );
        let bake = |corners: &[Vec3; 3]| corners.map(|c| by.transform_point3(c.into()).as_vec3());
        let scene = scene_of(&[&wall, &panel].map(|item| item.iter().map(bake).collect()));
        for (target, mode) in [(DVec3::ZERO, Vertex), (DVec3::Y * 1500.0, SnapMode::Intersection)] {
            let camera = LookAt {
                far: 1e6,
                ..LookAt::new(target + DVec3::new(-300.0, -200.0, 1000.0), target)
            };
            let snap = Snap::at([643.0, 362.0]).with_modes([mode]);
            let snap = ask(&scene, &camera.moved(&by).view(), &snap).unwrap();
            assert!(snap.point.distance(by.transform_point3(target)) < 0.02, "{turn} {mode:?}");
        }
    }
}

#[test]
fn a_corner_exactly_behind_a_silhouette_is_hidden_wherever_the_cursor_is() {
    let slab = cuboid([-4.0, -3.0, 3.0], [4.0, 3.0, 3.25]);
    let mut scene = scene_of(&[slab, cuboid([3.5, 0.0, 0.0], [4.0, 0.5, 3.0])]);
    let mut random = Random(3);
    for turn in [0.0, 0.4, 2.3] {
        let by = DAffine3::from_rotation_z(turn);
        scene.set_transform(ModelId(0), by).unwrap();
        let corner = front_ortho().project(by.transform_point3([4.0, 0.5, 0.0].into()));
        for _ in 0..20 {
            let cursor = corner + DVec2::from(random.cursor([12.0; 2])) - 6.0;
            let snap = ask(&scene, &front_ortho().view(), &Snap::at(cursor)).unwrap();
            assert_eq!((snap.target, snap.kind), (item(0), Edge));
        }
    }
}

#[test]
fn the_far_corner_of_a_face_that_is_nearly_edge_on_is_visible() {
    let scene = scene_of(&[cuboid([0.0, -1.0, -20.0], [5.0, 0.0, 0.0])]);
    let camera = LookAt::new([2.0, 0.002, 1.0], [2.0, 0.0, -20.0]);
    let snap = ask(&scene, &camera.view(), &Snap::at(camera.project([5.0, 0.0, -20.0]) - 2.0));
    assert_eq!(snap.unwrap().point, DVec3::new(5.0, 0.0, -20.0));
}

#[test]
fn of_two_equal_edges_at_a_corner_the_one_towards_the_eye_is_named() {
    let scene = scene_of(&[plate([0.0; 2], [1.0; 2], 0.0)]);
    let corner = DVec3::new(1.0, 1.0, 0.0);
    for (eye, nearer_end) in [([-3.0, 1.0, 9.0], DVec3::Y), ([1.0, -3.0, 9.0], DVec3::X)] {
        let camera = LookAt::new(eye, corner.to_array());
        let snap = Snap::at(camera.project(corner.to_array()) + DVec2::new(5.0, -5.0));
        let snap = ask(&scene, &camera.view(), &snap.with_modes([Edge])).unwrap();
        assert_eq!((snap.point, snap.edge), (corner, Some([nearer_end, corner])));
    }
}

#[test]
fn a_half_hidden_edge_snaps_where_it_comes_into_view() {
    let mut scene = scene_of(&[plate([-2.0; 2], [2.0, 0.0], 0.0)]);
    // A ray callback has no edges of its own to win instead.
    scene
        .add_object(
            ObjectId(1),
            crate::objects::ball().with_transform(DAffine3::from_translation(DVec3::Z * 2.0)),
        )
        .unwrap();
    let snap = ask(&scene, &front_ortho().view(), &Snap::at([595.0, 501.0])).unwrap();
    assert_eq!((snap.target, snap.kind), (item(0), Edge));
    assert!((1.0..1.002).contains(&snap.point.x), "{}", snap.point);
}

#[test]
fn a_large_mesh_is_traced_only_once_an_edge_of_it_shows() {
    let tile = |i: u16| [f32::from(i % 30), f32::from(i / 30)].map(|c| c / 8.0);
    let tiles = (0..900).flat_map(|i| plate(tile(i), tile(i).map(|c| c + 0.125), 0.0));
    let (scene, view) = (scene_of(&[tiles.collect()]), front_ortho().view());
    assert_eq!(ask(&scene, &view, &Snap::at([700.0, 300.0])).unwrap().kind, Face);
    assert_eq!(scene.edge_cache_bytes(), 0);
    let rim = ask(&scene, &view, &Snap::at([700.0, 495.0])).unwrap();
    assert_eq!(rim.edge, Some([DVec3::ZERO, DVec3::X * 3.75]));
}

#[test]
fn in_a_plan_view_the_corner_nearest_the_eye_wins() {
    let snap = ask(
        &scene_of(&[cuboid([0.0; 3], [1.0, 1.0, 3.0])]),
        &front_ortho().view(),
        &Snap::at([604.0, 397.0]),
    );
    assert_eq!(snap.unwrap().point, DVec3::new(1.0, 1.0, 3.0));
}

#[test]
fn in_a_wireframe_view_surfaces_hide_nothing() {
    let scene = scene_of(&[plate([-4.0; 2], [4.0; 2], 1.0), plate([0.0; 2], [1.0; 2], 0.0)]);
    let wireframe = |cursor: [f64; 2]| {
        ask(&scene, &front_ortho().view(), &Snap::at(cursor).with_surfaces(false))
    };
    assert_eq!(wireframe([604.0, 397.0]).unwrap().point, DVec3::new(1.0, 1.0, 0.0));
    assert_eq!(wireframe([300.0, 300.0]), None);
}

#[test]
fn one_corner_has_the_same_coordinates_from_2_m_and_300_m_at_any_scale() {
    let mut scene = scenes::building();
    scene.set_transform(ModelId(0), DAffine3::from_rotation_y(0.3)).unwrap();
    let corner = DAffine3::from_rotation_y(0.3).transform_point3(DOOR_CORNERS[1]);
    let only_door = Filter::default().include_items([DOOR]);
    let points = [(2.0, 1.0), (2.0, 2.0), (300.0, 1.0), (300.0, 2.0)].map(|(distance, scale)| {
        let camera = LookAt::new(corner + DVec3::new(0.0, -0.28, 0.96) * distance, corner);
        let view = View::new(camera.camera(), Viewport::from(camera.size).with_scale_factor(scale))
            .unwrap();
        ask(&scene, &view, &Snap::at([640.04, 359.9]).with_filter(only_door.clone())).unwrap().point
    });
    assert_near(points[0], corner);
    assert_eq!(points, [points[0]; 4]);
}

#[test]
fn regions_of_any_size_are_in_flight_together() {
    let (scene, view) = (scene_of(&[plate([0.0; 2], [4.0; 2], 0.0)]), front_ortho().view());
    let regions = [
        ([1, 1], Face),
        ([25, 25], Face),
        ([62, 4], Edge),
        ([60, 100], Edge),
        ([61, 82], Vertex),
        ([512, 512], Vertex),
    ];
    for picker in engines() {
        let tickets = regions.map(|([width, height], _)| {
            picker.request(&scene, &view, &Snap::at([530.2, 459.5]).with_region(width, height))
        });
        let kinds = tickets.map(|ticket| ticket.unwrap().wait_blocking().unwrap().unwrap().kind);
        assert_eq!(kinds, regions.map(|(_, kind)| kind));
    }
}

#[test]
fn nothing_off_screen_is_snapped_to() {
    let scene = scene_of(&[plate([-5.03, 0.0], [0.0, 3.0], 0.0)]);
    let snap = ask(&scene, &front_ortho().view(), &Snap::at([2.0, 497.0])).unwrap();
    assert_eq!(snap.kind, Edge);
    assert_eq!(ask(&scene, &front_ortho().view(), &Snap::at([-2.0, 497.0])), None);
}

#[test]
fn the_previous_snap_holds_within_its_margin() {
    let (scene, view) = (scene_of(&[plate([0.0; 2], [0.2, 1.0], 0.0)]), front_ortho().view());
    let left = ask(&scene, &view, &Snap::at([509.0, 503.0])).unwrap();
    let held =
        |x: f64| ask(&scene, &view, &Snap::at([x, 503.0]).with_previous(&left, 4.0)).unwrap().point;
    assert_near(ask(&scene, &view, &Snap::at([511.0, 503.0])).unwrap().point, [0.2, 0.0, 0.0]);
    assert_eq!([held(511.0), held(485.0)], [DVec3::ZERO; 2]);
    assert_near(held(514.0), [0.2, 0.0, 0.0]);
}

#[test]
fn the_raw_answer_is_a_pixel_on_the_edge() {
    let scene = scene_of(&[plate([-2.0; 2], [2.0, 1.005], 0.0)]);
    let raw = gpu().query_blocking(
        &scene,
        &front_perspective().view(),
        &Snap::at([520.0, 456.0]).with_raw(true),
    );
    let raw = raw.unwrap().unwrap();
    assert_eq!((raw.target, raw.kind, raw.screen_px), (item(0), Edge, DVec2::new(520.0, 450.0)));
    assert_near(raw.point, [0.4, 1.0, 0.0]);
}

#[test]
fn an_unusable_request_is_a_clear_error() {
    let at = || Snap::at([5.0, 5.0]);
    let refused = [
        (at().with_modes([]), "at least one mode"),
        (at().with_modes([Perpendicular]), "needs a finite `anchor`"),
        (at().with_region(0, 25), "1 to 512 px"),
        (at().with_region(25, 513), "1 to 512 px"),
        (at().with_crease_degrees(f64::NAN), "crease angle"),
        (Snap::at([f64::INFINITY, 0.0]), "not finite"),
    ];
    for picker in engines() {
        for (snap, words) in &refused {
            let error = picker.request(&Scene::new(), &front_ortho().view(), snap).unwrap_err();
            assert!(error.to_string().contains(words), "{error}");
        }
    }
}

/// Boxes that overlap and hide each other.
fn boxes(random: &mut Random) -> Vec<Vec<[Vec3; 3]>> {
    let mut one = || {
        let min = [(); 3].map(|()| random.between(-1.5, 0.5) as f32);
        cuboid(min, min.map(|low| low + random.between(0.1, 1.5) as f32))
    };
    (0..6).map(|_| one()).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: proptest::test_runner::RngSeed::Fixed(5), ..Default::default() })]

    #[test]
    fn reordering_triangles_or_moving_the_world_changes_no_snap(
        seed: u64, turn in uniform3(-3.0..3.0_f64), shift in uniform3(-5e6..5e6_f64), orthographic: bool, cut: bool,
    ) {
        let mut random = Random(seed);
        let mut items = boxes(&mut random);
        let mut camera = LookAt { size: [160.0, 120.0], ..LookAt::new([2.0, 1.7, 3.0], [0.0; 3]) };
        camera.lens = if orthographic { Lens::Orthographic(4.0) } else { camera.lens };
        camera.clip_planes.extend(cut.then_some([-0.3, -0.5, -0.8, 0.2]));
        let scene = scene_of(&items);

        for triangles in &mut items {
            triangles.sort_by_cached_key(|_| random.between(0.0, 1e9) as u32);
            triangles.iter_mut().for_each(|corners| corners.rotate_left(random.between(0.0, 3.0) as usize));
        }
        let by = DAffine3::from_rotation_translation(DQuat::from_scaled_axis(turn.into()), shift.into());
        let (mut moved, moved_view) = (scene_of(&items), camera.moved(&by).view());
        moved.set_transform(ModelId(0), by).unwrap();

        // Quadrants go by the world's axes, which do not turn with the model.
        for &mode in SnapMode::ALL.iter().filter(|&&mode| mode != SnapMode::Quadrant).cycle().take(36) {
            let snap = Snap::at(random.cursor(camera.size)).with_modes([mode]);
            let plain = Picker::cpu().query_blocking(&scene, &camera.view(), &snap.clone().with_anchor(DVec3::ZERO)).unwrap();
            for picker in engines() {
                let other = picker.query_blocking(&moved, &moved_view, &snap.clone().with_anchor(shift)).unwrap();
                let apart = plain.as_ref().zip(other.as_ref()).map(|(a, b)| by.transform_point3(a.point).distance(b.point));
                prop_assert!(apart.map_or(plain == other, |apart| apart < 2e-5), "{snap:?} {plain:?} {other:?}");
            }
        }
    }
}

#[test]
fn a_line_that_lies_exactly_before_a_hairline_crack_is_visible() {
    let mut scene =
        scene_of(&[plate([-2.0; 2], [2.0, -1e-12], 0.0), plate([-2.0, 1e-12], [2.0; 2], 0.0)]);
    let line = Mesh::line_strip(&[[0.0, 0.0, 1.0], [1.0, 0.0, 1.0]], 2.0).unwrap();
    scene.add_object(ObjectId(1), Object::new(line)).unwrap();
    let snap = ask(&scene, &front_ortho().view(), &Snap::at([503.0, 497.0])).unwrap();
    assert_eq!((snap.kind, snap.point), (Vertex, DVec3::Z));
}

#[test]
fn a_snap_on_the_gpu_casts_no_more_rays_than_one_on_the_cpu() {
    use std::sync::Arc;
    use std::sync::atomic::{AtomicUsize, Ordering};

    // A callback that is never hit sees every ray that passes through its box.
    let rays = Arc::new(AtomicUsize::new(0));
    let counted = Arc::clone(&rays);
    let counter =
        Object::from_ray_callback(Aabb::new([-9.0, -9.0, 5.0], [9.0, 9.0, 6.0]), move |_| {
            counted.fetch_add(1, Ordering::Relaxed);
            None
        });
    let mut scene = scene_of(&[plate([-3.0; 2], [3.0; 2], -1.0), plate([0.0; 2], [1.0; 2], 0.0)]);
    scene.add_object(ObjectId(1), counter).unwrap();
    let [on_gpu, on_cpu] = crate::engines().map(|picker| {
        let snap = picker.query_blocking(&scene, &front_ortho().view(), &Snap::at([503.0, 497.0]));
        assert_eq!(snap.unwrap().unwrap().point, DVec3::ZERO);
        rays.swap(0, Ordering::Relaxed)
    });
    assert!(on_cpu > 5 && on_gpu == on_cpu, "{on_gpu} and {on_cpu}");
}
