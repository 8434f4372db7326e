//! Points hide what is behind them. In `front_ortho` a pixel is 1 cm.

use snappick::SnapMode::{Edge, Face, Vertex};
use snappick::glam::{DVec2, DVec3, Vec3};
use snappick::*;
use snappick_testkit::clouds::{grid, scan, scene_of_clouds};
use snappick_testkit::scenes::{cuboid, front_ortho, front_perspective, soup};
use snappick_testkit::{LookAt, Random};

use crate::{ask, assert_near};

fn snap(scene: &Scene, view: &View, snap: Snap) -> Option<SnapHit> {
    let report = ask(scene, view, &ReportedSnap(snap));
    assert!(report.is_complete);
    report.hit
}

/// Of the points that are in the region, the one nearest a cursor.
fn nearest(points: &[Vec3], camera: &LookAt, cursor: DVec2) -> DVec3 {
    let away = |point: &DVec3| camera.project(*point).distance(cursor);
    points.iter().map(|point| point.as_dvec3()).min_by(|a, b| away(a).total_cmp(&away(b))).unwrap()
}

#[test]
fn a_snap_does_not_slip_through_a_wall_of_points_8_px_apart() {
    let random = &mut Random(1);
    for (camera, spacing_px) in [front_ortho(), front_perspective()]
        .into_iter()
        .flat_map(|own| [1.5, 5.0, 8.0].map(|px| (own.clone(), px)))
    {
        let (view, px) = (camera.view(), camera.view().world_per_px(camera.eye.z));
        for turn in [0.0, 0.3, std::f64::consts::FRAC_PI_4] {
            let wall = grid(spacing_px * px, 60.0 * px, turn, 0.0);
            let mut scene =
                scene_of_clouds(&[wall.clone(), grid(0.3 * px, 50.0 * px, 0.1, -25.0 * px)]);
            scene
                .add_object(
                    ObjectId(9),
                    Object::new(soup(&cuboid([-0.1, -0.1, -0.47], [0.1, 0.1, -0.46]))),
                )
                .unwrap();
            for _ in 0..20 {
                let cursor = camera.project(random.point(20.0 * px).with_z(0.0));
                assert_eq!(
                    snap(&scene, &view, Snap::at(cursor)).unwrap().point,
                    nearest(&wall, &camera, cursor)
                );
                assert_eq!(
                    snap(
                        &scene,
                        &view,
                        Snap::at(cursor).with_modes([Edge, Face]).with_region(9, 9)
                    ),
                    None
                );
            }
        }
    }
}

#[test]
fn what_is_beside_a_wall_behind_a_sparse_one_or_flush_with_it_is_snapped() {
    let (camera, corner) = (front_ortho(), DVec3::new(0.53, 0.03, -1.0));
    let block = Object::new(soup(&cuboid([0.53, 0.03, -2.0], [2.0, 2.0, -1.0])));
    for wall in [grid(0.01, 0.5, 0.0, 0.0), grid(0.2, 2.0, 0.0, 0.0), grid(0.08, 2.0, 0.0, -0.95)] {
        let mut scene = scene_of_clouds(&[wall]);
        scene.add_object(ObjectId(9), block.clone()).unwrap();
        assert_near(
            snap(&scene, &camera.view(), Snap::at(camera.project(corner))).unwrap().point,
            corner,
        );
    }
}

#[test]
fn a_wall_that_is_hidden_filtered_or_cut_away_hides_nothing() {
    let (view, behind) = (front_ortho().view(), [0.04, 0.04, -1.0]);
    let mut scene =
        scene_of_clouds(&[grid(0.08, 1.0, 0.0, 0.0), vec![DVec3::from(behind).as_vec3()]]);
    let at = || Snap::at(front_ortho().project(behind));
    assert_eq!(snap(&scene, &view, at()).unwrap().point.z, 0.0);
    assert_near(
        snap(&scene, &view, at().with_filter(Filter::default().exclude_objects([ObjectId(0)])))
            .unwrap()
            .point,
        behind,
    );
    assert_near(snap(&scene, &view, at().with_surfaces(false)).unwrap().point, behind);
    scene.set_clip_planes(ObjectId(0), [Plane::new([1.0, 0.0, 0.0], -0.5).unwrap()]).unwrap();
    assert_near(snap(&scene, &view, at()).unwrap().point, behind);
}

#[test]
fn a_scan_does_not_hide_its_own_slopes_or_the_corner_of_its_room() {
    let floor = grid(0.03, 1.5, 0.0, 0.0).into_iter().map(|point| point + Vec3::new(1.5, 1.5, 0.0));
    let room: Vec<Vec3> = floor
        .flat_map(|Vec3 { x, y, z }| [[x, y, z], [x, z, y], [z, x, y]].map(Vec3::from))
        .collect();
    let (scene, random) = (scene_of_clouds(std::slice::from_ref(&room)), &mut Random(2));
    let camera = LookAt::new([6.0, 5.0, 7.0], [0.0; 3]);
    for cursor in (0..200).map(|i| camera.project(random.point(0.002 * f64::from(i)))) {
        let found = snap(&scene, &camera.view(), Snap::at(cursor)).unwrap();
        let least_px = camera.project(nearest(&room, &camera, cursor)).distance(cursor);
        // Of two that tie, the nearer in depth wins.
        assert!(
            found.screen_px.distance(cursor) <= least_px + pick_core::rank::TIE_PX,
            "{found:?}"
        );
    }
}

#[test]
fn on_a_scan_no_snap_lies_well_behind_the_point_that_a_pick_gives() {
    let (random, mut picked) = (&mut Random(3), 0);
    let scene = scene_of_clouds(&[scan(300_000, random)]);
    for eye in [[30.0, 2.0, 75.0], [60.0, 40.0, 90.0], [300.0, 200.0, 500.0]] {
        let camera = LookAt::new(eye, [0.0; 3]);
        let view = camera.view();
        for cursor in
            (0..150).map(|_| camera.project(random.point(40.0) * DVec3::new(1.0, 0.2, 1.0)))
        {
            let Some(hit) = ask(&scene, &view, &Pick::at(cursor)) else { continue };
            let (found, depth) =
                (snap(&scene, &view, Snap::at(cursor)).unwrap(), view.depth_of(hit.point));
            assert!(
                view.depth_of(found.point) <= depth + 10.001 * view.world_per_px(depth),
                "{found:?} is behind {hit:?}"
            );
            picked += 1;
        }
    }
    assert!(picked > 300, "{picked}");
}

#[test]
fn a_point_is_held_and_one_under_a_larger_is_hidden() {
    let (view, at) = (front_ortho().view(), |x: f64| Snap::at([x, 500.0]).with_modes([Vertex]));
    let mut scene = scene_of_clouds(&[grid(0.02, 1.0, 0.0, 0.0)]);
    let first = snap(&scene, &view, at(500.2)).unwrap();
    assert_eq!(
        [501.9, 506.1].map(|x| snap(&scene, &view, at(x).with_previous(&first, 3.0))
            .unwrap()
            .screen_px
            .x
            .round()),
        [500.0, 506.0]
    );

    scene = scene_of_clouds(&[vec![Vec3::new(0.05, 0.0, -1.0)]]);
    scene.add_object(ObjectId(9), Object::new(Mesh::points(&[Vec3::ZERO], 16.0).unwrap())).unwrap();
    assert_eq!(snap(&scene, &view, at(510.0)).unwrap().target, ObjectId(9).into());
}

#[test]
fn a_cloud_on_one_pixel_is_picked_at_its_front() {
    let flat = grid(1e-5, 2e-3, 0.0, 0.0);
    let scene = scene_of_clouds(&[[flat, vec![Vec3::new(1e-3, 0.0, 1e-3)]].concat()]);
    assert_near(
        ask(&scene, &front_ortho().view(), &Pick::at([500.0; 2])).unwrap().point,
        [1e-3, 0.0, 1e-3],
    );
}
