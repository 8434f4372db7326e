//! The modes for drawing tools, and locks.

use snappick::SnapMode::{
    Axis, Edge, FaceCenter, Keypoint, Perpendicular, Quadrant, Silhouette, Tangent, Vertex,
};
use snappick::glam::{Affine3A, DVec3};
use snappick::*;
use snappick_testkit::scenes::{cuboid, front_ortho, front_perspective, plate, prism, scene_of};
use snappick_testkit::solids::{Triangles, ball, column, lathe, moved, pipe, rock, shifted};
use snappick_testkit::{LookAt, Random, brute};

use crate::{Site, ask, assert_close, assert_near, item};

/// Along Y, from −2 to 2.
fn post(sides: u16, radius: f32) -> Triangles {
    moved(
        &column(sides, radius, [-2.0, 2.0]),
        &Affine3A::from_rotation_x(std::f32::consts::FRAC_PI_2),
    )
}

#[test]
fn a_face_s_centre_is_the_centroid_of_what_is_left_of_it_even_in_a_hole() {
    let wedge = prism(&[[1.0, 0.0], [4.0, 0.0], [1.0, 3.0]], [-1.0, 0.0]);
    let items = [
        wedge,
        shifted(&pipe(4, [1.0, 2.0], [-1.0, 0.0]), [-2.5, 0.0, 0.0]),
        cuboid([1.0, -4.0, -3.0], [3.0, -2.0, -2.0]),
        plate([0.0, -4.5], [2.5, -1.0], 0.0),
    ];
    for site in Site::each(&items, &front_ortho()) {
        let centre = site.snaps_to(&site.aim([2.05, 1.05, 0.0], FaceCenter), [2.0, 1.0, 0.0]);
        assert_near(centre.normal.unwrap(), site.along(DVec3::Z));
        assert_eq!(
            site.snaps_to(&site.aim([-2.45, 0.05, 0.0], FaceCenter), [-2.5, 0.0, 0.0]).target,
            item(1)
        );
        assert_eq!(
            site.snap(&site.aim([1.5, 0.5, 0.0], FaceCenter)),
            None,
            "it is not in the region"
        );
        assert_eq!(site.snap(&site.aim([2.0, -3.0, 0.0], FaceCenter)), None, "it is hidden");
    }
    for site in
        Site::each(&items, &LookAt { clip_planes: vec![[0.0, 1.0, 0.0, -1.5]], ..front_ortho() })
    {
        site.snaps_to(&site.aim([1.55, 2.05, 0.0], FaceCenter), [1.5, 2.0, 0.0]);
    }
}

#[test]
fn an_axis_counts_wherever_its_cylinder_shows() {
    let items = [
        post(24, 0.5),
        plate([-1.0, 1.0], [1.0, 3.0], 1.0),
        shifted(&post(6, 0.5), [3.0, 0.0, 0.0]),
    ];
    for site in Site::each(&items, &front_ortho()) {
        for x in [0.0, 0.4, 0.58] {
            let on_axis = site.snaps_to(&site.aim([x, -1.0, 0.0], Axis), [0.0, -1.0, 0.0]);
            assert_close(on_axis.radius.unwrap(), 0.5);
            assert_close(on_axis.edge.map(|[a, b]| a.distance(b)).unwrap(), 4.0);
        }
        site.snaps_to(&site.aim([0.2, -2.05, 0.0], Axis), [0.0, -2.0, 0.0]);
        for point in [[0.7, -1.0, 0.0], [0.0, 1.5, 0.0], [3.0, 0.0, 0.0]] {
            assert_eq!(site.snap(&site.aim(point, Axis)), None, "{point:?}");
        }
    }
}

#[test]
fn a_silhouette_is_where_the_line_of_sight_touches_the_true_surface() {
    // With 13 sides no facet's border is on it, and with 22 a facet is seen edge on.
    for sides in [12, 13, 22] {
        let turned =
            moved(&post(sides, 1.0), &Affine3A::from_rotation_y(std::f32::consts::FRAC_PI_2));
        let items = [
            turned,
            shifted(&ball(24, 1.0), [3.0, 0.0, 0.0]),
            cuboid([-4.0, -1.0, -1.0], [-3.0, 1.0, 0.0]),
        ];
        for site in Site::each(&items, &front_ortho()) {
            assert_close(
                site.snaps_to(&site.aim([1.05, 0.5, 0.0], Silhouette), [1.0, 0.5, 0.0])
                    .radius
                    .unwrap(),
                1.0,
            );
            site.snaps_to(&site.aim([-0.93, -1.2, 0.0], Silhouette), [-1.0, -1.2, 0.0]);
            site.snaps_to(&site.aim([3.63, 0.84, 0.0], Silhouette), [3.6, 0.8, 0.0]);
            assert_eq!(
                [0.5, -3.0].map(|x| site.snap(&site.aim([x, 0.0, 0.0], Silhouette))),
                [None, None]
            );
        }
        for site in Site::each(&items, &front_perspective()) {
            let touch = [0.99_f64.sqrt(), 0.5, 0.1];
            site.snaps_to(&site.aim(touch, Silhouette), touch);
        }
    }
}

#[test]
fn a_cone_has_its_true_silhouette_and_a_rock_that_of_its_mesh() {
    let cone = moved(
        &lathe(13, &[[0.0, 0.0], [1.0, 0.0], [0.0, 2.0]]),
        &Affine3A::from_rotation_x(-std::f32::consts::FRAC_PI_2),
    );
    let rock = shifted(&rock(48, &mut Random(1)), [3.0, 0.0, 0.0]);
    let skin = brute::placed(&rock, &Default::default());
    let site = Site::each(&[cone, rock], &front_ortho()).next().unwrap();
    site.snaps_to(&site.aim([-0.54, 1.02, 0.0], Silhouette), [-0.5, 1.0, 0.0]);

    let top = skin.as_flattened().iter().max_by(|a, b| a.y.total_cmp(&b.y)).unwrap();
    site.snaps_to(&site.aim((*top + DVec3::Y * 0.05).into(), Silhouette), *top);
}

#[test]
fn quadrants_and_tangents_lie_on_the_true_circle() {
    let askew = moved(&column(13, 3.0, [-1.0, 0.0]), &Affine3A::from_rotation_z(0.2));
    for site in Site::each(std::slice::from_ref(&askew), &front_ortho()) {
        let tangent = |point: [f64; 3], anchor: [f64; 3]| {
            site.aim(point, Tangent).with_anchor(site.at(anchor))
        };
        for y in [2.4, -2.4] {
            let touch = site.snaps_to(&tangent([1.85, y, 0.0], [5.0, 0.0, 2.0]), [1.8, y, 0.0]);
            assert_close(touch.radius.unwrap(), 3.0);
        }
        assert_eq!(site.snap(&tangent([-1.8, 2.4, 0.0], [5.0, 0.0, 0.0])), None);
        assert_eq!(site.snap(&tangent([3.0, 0.0, 0.0], [2.0, 0.0, 0.0])), None, "from inside");
    }
    let site = Site::each(&[askew], &front_ortho()).next().unwrap();
    for [x, y] in [[3.0, 0.0], [0.0, 3.0], [-3.0, 0.0], [0.0, -3.0]] {
        site.snaps_to(&site.aim([x + 0.05, y + 0.05, 0.0], Quadrant), [x, y, 0.0]);
    }
    assert_eq!(site.snap(&site.aim([1.8, 2.4, 0.0], Quadrant)), None);
    let refusal =
        Picker::cpu().query_blocking(&site.scene, &site.view, &site.aim([0.0; 3], Tangent));
    assert!(matches!(refusal, Err(Error::Snap(SnapError::NoAnchor))));
}

#[test]
fn the_quadrants_of_a_turned_circle_follow_the_world_s_axes() {
    // The second is where the column passes through a slab.
    let items = [column(24, 1.0, [-3.0, 0.0]), plate([-3.0; 2], [3.0; 2], -1.0)];
    for site in Site::each(&items, &LookAt::new([0.0, 2.0, 9.0], [0.0; 3])) {
        let axes = DVec3::AXES.map(|axis| site.world_from_site.inverse().transform_vector3(axis));
        let spokes =
            Vec::from_iter(axes.iter().filter_map(|axis| axis.with_z(0.0).try_normalize()));
        // Two that are a fraction of a pixel apart tie.
        let is_alone = |own: &&DVec3| {
            spokes.iter().filter(|other| own.cross(**other).length() < 0.01).count() == 1
        };
        for &spoke in spokes.iter().filter(is_alone) {
            site.snaps_to(&site.aim(spoke.into(), Quadrant), spoke);
            let on_slab = (spoke * spoke.y.signum()).with_z(-1.0);
            if spoke.y.abs() > 0.7 {
                site.snaps_to(&site.aim(on_slab.into(), Quadrant), on_slab);
            }
        }
    }
}

#[test]
fn keypoints_divide_a_straight_edge() {
    let items = [
        cuboid([0.0, 0.0, -1.0], [3.0, 1.0, 0.0]),
        shifted(&column(24, 1.0, [-1.0, 0.0]), [-3.0, 0.0, 0.0]),
    ];
    for site in Site::each(&items, &front_ortho()) {
        let at =
            |x: f64, divisions: u32| site.aim([x, 1.03, 0.0], Keypoint).with_divisions(divisions);
        site.snaps_to(&site.aim([1.45, 1.03, 0.0], Keypoint), [1.5, 1.0, 0.0]);
        site.snaps_to(&at(2.05, 3), [2.0, 1.0, 0.0]);
        site.snaps_to(&at(2.95, 3), [3.0, 1.0, 0.0]);
        site.snaps_to(&at(1.0001, 1000), [0.999, 1.0, 0.0]);
        assert_eq!([at(1.5, 3), at(-3.0, 50)].map(|snap| site.snap(&snap)), [None, None]);
        let refusal =
            Picker::cpu().query_blocking(&site.scene, &site.view, &at(0.0, 0)).unwrap_err();
        assert_eq!(refusal.to_string(), "an edge has 1 to 1000 `divisions`, not 0");
    }
}

#[test]
fn a_perpendicular_drops_onto_a_flat_face_and_a_true_cylinder() {
    let items = [cuboid([-4.0, -2.3, -3.0], [4.0, -2.0, 3.0]), post(12, 1.0)];
    for site in Site::each(&items, &LookAt::new([1.0, 1.5, 9.0], [0.0; 3])) {
        let from = |anchor: [f64; 3], point: [f64; 3]| {
            site.aim(point, Perpendicular).with_anchor(site.at(anchor))
        };
        site.snaps_to(&from([2.0, 1.0, 1.0], [2.05, -2.0, 1.1]), [2.0, -2.0, 1.0]);
        site.snaps_to(&from([3.0, 0.5, 4.0], [0.62, 0.52, 0.8]), [0.6, 0.5, 0.8]);
        assert_eq!(
            site.snap(&from([2.0, 1.0, 1.0], [3.0, -2.0, 1.0])),
            None,
            "it is not in the region"
        );
        assert_eq!(site.snap(&from([0.0, 1.0, -2.0], [0.0, -2.0, -2.0])), None, "it is hidden");
        assert_eq!(
            site.snap(&from([2.0, -2.0, 1.0], [2.0, -2.0, 1.0])),
            None,
            "the anchor is in the face"
        );
    }
}

#[test]
fn a_lock_gives_the_target_s_foot_or_else_its_own_point_under_the_cursor() {
    for camera in [front_ortho(), front_perspective()] {
        for site in Site::each(&[cuboid([0.0, 0.0, -1.0], [1.0, 1.0, 0.0])], &camera) {
            let line = Lock::line(site.at([-3.0, 0.25, 0.0]), site.along([2.0, 0.0, 0.0]));
            let foot = site
                .snaps_to(&site.aim([0.97, 0.97, 0.0], Vertex).with_lock(line), [1.0, 0.25, 0.0]);
            assert_eq!((foot.kind, foot.target), (Vertex, item(0)));
            assert_near(foot.unlocked_point.unwrap(), site.at([1.0, 1.0, 0.0]));
            assert!(foot.screen_px.distance(site.camera.project(foot.point)) < 1e-6);
            let outside = site.aim([1.0, 1.0, 0.0], Vertex).with_lock(line).with_region(1, 1);
            let held = Snap::at(site.camera.project(site.at([1.0, 1.0, 0.0])) + 3.0)
                .with_modes([Vertex])
                .with_region(1, 1);
            assert_eq!(
                site.snap(&held.with_lock(line).with_previous(&foot, 4.0)).map(|hit| hit.point),
                site.snap(&outside).map(|hit| hit.point)
            );

            let free =
                site.snaps_to(&site.aim([3.0, 2.0, 0.0], Vertex).with_lock(line), [3.0, 0.25, 0.0]);
            assert_eq!(
                (free.kind, free.target, free.unlocked_point),
                (SnapMode::Lock, Target::Nothing, None)
            );

            let top = site.snap(&site.aim([0.5, 0.97, 0.0], Edge)).unwrap();
            let (extension, flush) = (Lock::edge_of(&top).unwrap(), Lock::face_of(&top).unwrap());
            site.snaps_to(&site.aim([4.0, 1.2, 0.0], Edge).with_lock(extension), [4.0, 1.0, 0.0]);
            site.snaps_to(
                &site
                    .aim([4.0, 1.2, 0.0], Edge)
                    .with_lock(extension.through(site.at([0.0, 3.0, 0.0]))),
                [4.0, 3.0, 0.0],
            );
            site.snaps_to(&site.aim([4.0, 1.2, 0.0], Edge).with_lock(flush), [4.0, 1.2, 0.0]);
            site.snaps_to(
                &site
                    .aim([1.0, 1.0, 0.0], Vertex)
                    .with_lock(flush.through(site.at([0.0, 0.0, 2.0]))),
                [1.0, 1.0, 2.0],
            );
        }
    }
}

#[test]
fn a_lock_has_no_point_under_the_cursor_where_it_is_seen_end_on_or_lies_behind_the_eye() {
    let (scene, at) =
        (scene_of(&[]), |cursor: [f64; 2], lock: Lock| Snap::at(cursor).with_lock(lock));
    let (receding, ground) =
        (Lock::line([1.0, 0.0, 0.0], DVec3::Z), Lock::plane([0.0, -1.0, 0.0], DVec3::Y));
    for lock in [receding, ground] {
        assert_eq!(ask(&scene, &front_ortho().view(), &at([520.0, 400.0], lock)), None);
    }
    let view = front_perspective().view();
    assert_near(
        ask(&scene, &view, &at([525.0, 400.0], receding)).unwrap().point,
        [1.0, 0.0, -10.0],
    );
    assert_eq!(
        [at([400.0, 500.0], receding), at([500.0, 400.0], ground)]
            .map(|snap| ask(&scene, &view, &snap)),
        [None, None]
    );
    let refusal = Picker::cpu().query_blocking(
        &scene,
        &view,
        &at([1.0; 2], Lock::line(DVec3::ZERO, DVec3::ZERO)),
    );
    assert!(matches!(refusal, Err(Error::Snap(SnapError::Lock))));
}
