//! The faces that close cut solids: picked, hiding, snapped to, measured and fetched.

use snappick::SnapMode::{Edge, Face, FaceCenter, Midpoint, Perpendicular, Vertex};
use snappick::glam::DVec3;
use snappick::*;
use snappick_testkit::LookAt;
use snappick_testkit::scenes::{cuboid, front_ortho, front_perspective, plate, scene_of};
use snappick_testkit::solids::{Triangles, column, inside_out, pipe, shifted};

use crate::{Site, ask, assert_close, assert_near, engines, item};

/// Cut at z = 0: a floor far behind, a wall, a pipe, a box without a lid, and a bar in the wall.
fn room() -> [Triangles; 5] {
    [
        plate([-5.0; 2], [5.0; 2], -3.0),
        cuboid([-3.0, -1.0, -2.0], [3.0, 0.0, 2.0]),
        shifted(&pipe(24, [0.5, 1.0], [-2.0, 2.0]), [2.0, 2.0, 0.0]),
        cuboid([-3.0, 1.0, -2.0], [-1.0, 3.0, 2.0])[..8].to_vec(),
        shifted(&column(12, 0.1, [-1.0, 1.0]), [-2.0, -0.5, 0.0]),
    ]
}

fn capped(items: &[Triangles], camera: LookAt, clip_planes: &[[f64; 4]]) -> Vec<Site> {
    let camera = LookAt { clip_planes: clip_planes.into(), ..camera };
    Site::each(items, &camera)
        .map(|site| Site { view: site.view.clone().with_caps(true), ..site })
        .collect()
}

fn plans() -> impl Iterator<Item = Site> {
    [front_ortho(), front_perspective()]
        .into_iter()
        .flat_map(|camera| capped(&room(), camera, &[[0.0, 0.0, -1.0, 0.0]]))
}

#[test]
fn a_closed_solid_has_a_cap_with_its_holes_open_and_an_open_mesh_none() {
    for site in plans() {
        for (id, point) in [(1, [0.0, -0.5, 0.0]), (2, [2.7, 2.0, 0.0]), (4, [-2.0, -0.5, 0.0])] {
            let hit = site.pick(point).unwrap();
            assert_eq!((hit.target, hit.on, hit.is_cap), (item(id), HitOn::Surface, true));
            assert_near(hit.point, site.at(point));
            assert_near(hit.normal.unwrap(), site.along(DVec3::Z));
        }
        for point in [[2.0, 2.0, 0.0], [-2.0, 2.0, 0.0]] {
            assert!(!site.pick(point).unwrap().is_cap);
        }
        let cursor = site.camera.project(site.at([-2.0, -0.5, 0.0]));
        let layers = ask(&site.scene, &site.view, &Drill::at(cursor));
        assert_eq!(Vec::from_iter(layers.iter().map(|hit| hit.target)), [4, 1, 0].map(item));
        assert_eq!(
            ask(&site.scene, &site.view.with_caps(false), &Pick::at(cursor)).unwrap().target,
            item(0)
        );
    }
}

#[test]
fn a_model_s_own_planes_are_capped_too_and_from_inside_a_cap_is_a_back_face() {
    let mut scene = scene_of(&[inside_out(&cuboid([-1.0; 3], [1.0; 3]))]);
    let view = front_ortho().view().with_caps(true);
    let z_at_centre = |scene: &Scene, view: &View, two_sided: bool| {
        let pick =
            Pick::at([510.0, 500.0]).with_filter(Filter::default().with_two_sided(two_sided));
        ask(scene, view, &pick).map(|hit| (hit.point.z, hit.is_cap))
    };
    scene.set_clip_planes(ModelId(0), [Plane::new([0.0, 0.0, -1.0], 0.25).unwrap()]).unwrap();
    assert_eq!(z_at_centre(&scene, &view, false), Some((0.25, true)));

    scene.set_clip_planes(ModelId(0), [Plane::new([0.0, 0.0, 1.0], 0.25).unwrap()]).unwrap();
    let inside = LookAt { near: 9.5, ..front_ortho() }.view().with_caps(true);
    assert_eq!(
        [false, true].map(|two_sided| z_at_centre(&scene, &inside, two_sided)),
        [None, Some((-0.25, true))]
    );
}

#[test]
fn images_and_selections_have_caps_on_both_engines() {
    let site = plans().next().unwrap();
    let small = LookAt { size: [100.0; 2], ..site.camera.clone() }.view().with_caps(true);
    let [on_gpu, on_cpu] = engines().map(|picker| {
        picker.query_blocking(&site.scene, &small, &Render::new()).unwrap().to_rgba(Channel::Id)
    });
    let uncapped =
        Picker::cpu().query_blocking(&site.scene, &small.with_caps(false), &Render::new()).unwrap();
    assert!(on_gpu == on_cpu && on_cpu != uncapped.to_rgba(Channel::Id));

    let in_wall = Select::marquee([480.0, 530.0], [520.0, 570.0]);
    assert_eq!(ask(&site.scene, &site.view, &in_wall), [item(1)]);
    assert_eq!(
        ask(&site.scene, &site.view, &in_wall.with_mode(SelectMode::Crossing)),
        [0, 1].map(item)
    );
}

#[test]
fn a_cap_hides_the_edges_and_corners_behind_it() {
    // A slab with a notch, over a crowd of small boxes.
    let slab = [
        cuboid([-4.0, -4.0, -0.5], [0.0, 4.0, 0.5]),
        shifted(&pipe(24, [0.3, 1.0], [-0.5, 0.5]), [2.0, 0.0, 0.0]),
    ]
    .concat();
    let small = |i: u16| {
        shifted(
            &cuboid([0.0; 3], [0.02; 3]),
            [f32::from(i % 40) * 0.03 - 2.6, f32::from(i / 40) * 0.03 - 0.6, -2.0],
        )
    };
    let items =
        [slab, (0..1600).flat_map(small).collect(), cuboid([-1.0, 0.1, -3.0], [4.0, 3.0, -2.0])];
    for site in capped(&items, front_ortho(), &[[0.0, 0.0, -1.0, 0.0]]) {
        let snap = site.aim([-2.0, 0.0, 0.0], Face).with_modes([Vertex, Edge, Face]);
        let SnapReport { hit, is_complete, .. } = ask(&site.scene, &site.view, &ReportedSnap(snap));
        assert_eq!(hit.map(|hit| (hit.kind, hit.is_cap, is_complete)), Some((Face, true, true)));
        // In the pipe's wall nothing shows, and down its bore the edge behind does.
        assert_eq!(site.snap(&site.aim([2.65, 0.1, 0.0], Edge)), None);
        site.snaps_to(&site.aim([2.0, 0.05, 0.0], Edge), [2.0, 0.1, -2.0]);
    }
}

#[test]
fn a_cap_is_a_face_to_snap_to_and_to_measure() {
    for site in plans() {
        let corner = site.snaps_to(
            &site.aim([2.95, -0.95, 0.0], Vertex).with_face_outline(true),
            [3.0, -1.0, 0.0],
        );
        assert!(corner.is_cap && corner.face_outline[0].len() == 4);
        assert_near(corner.normal.unwrap(), site.along(DVec3::Z));
        assert_close(
            Ruler::new(&site.scene)
                .with_view(&site.view)
                .measure(Measure::Area, [&corner])
                .unwrap()
                .value,
            6.0,
        );
        site.snaps_to(&site.aim([0.05, -0.45, 0.0], FaceCenter), [0.0, -0.5, 0.0]);
        site.snaps_to(
            &site.aim([1.05, -0.45, 0.0], Perpendicular).with_anchor(site.at([1.0, -0.5, 3.0])),
            [1.0, -0.5, 0.0],
        );

        let ring = 12.0 * 15_f64.to_radians().sin() * (1.0 - 0.25);
        assert_close(site.value(Measure::Area, &[[2.7, 2.0, 0.0]]), ring);
        assert_close(site.value(Measure::Thickness, &[[0.0, -0.5, 0.0]]), 2.0);
        assert_close(site.value(Measure::Volume, &[[0.0, -0.5, 0.0]]), 24.0);

        let caps = site.scene.caps(&site.view, &Filter::default());
        let rings: Vec<_> = caps
            .iter()
            .map(|cap| (cap.target, Vec::from_iter(cap.rings.iter().map(Vec::len))))
            .collect();
        assert_eq!(rings, [(item(1), vec![4]), (item(2), vec![24, 24]), (item(4), vec![12])]);
    }
}

#[test]
fn the_caps_of_a_section_box_meet_in_edges_and_a_corner() {
    let planes = [[-1.0, 0.0, 0.0, 0.5], [0.0, -1.0, 0.0, 0.25], [0.0, 0.0, -1.0, 0.0]];
    for site in
        capped(&[cuboid([-2.0; 3], [2.0; 3])], LookAt::new([5.0, 4.0, 6.0], [0.0; 3]), &planes)
    {
        site.snaps_to(&site.aim([0.47, 0.22, 0.0], Vertex), [0.5, 0.25, 0.0]);
        site.snaps_to(&site.aim([0.47, -0.85, 0.0], Midpoint), [0.5, -0.875, 0.0]);
        assert_close(site.value(Measure::Area, &[[-1.0, -1.0, 0.0]]), 2.5 * 2.25);
        assert_close(site.value(Measure::Angle, &[[-1.0, -1.0, 0.0], [0.5, -1.0, -1.0]]), 90.0);
    }
}

#[test]
fn a_plane_that_is_given_twice_has_one_cap_and_a_slit_without_width_has_none() {
    let scene = snappick_testkit::scenes::scene_of(&[cuboid([-1.0; 3], [1.0; 3])]);
    let [below, above] = [-1.0, 1.0].map(|z| Plane::new([0.0, 0.0, z], 0.0).unwrap());
    let count = |planes: [Plane; 2], rule: ClipRule| {
        let view = front_ortho().view().with_clip_planes(planes).with_clip_rule(rule);
        scene.caps(&view, &Filter::default()).len()
    };
    assert_eq!([ClipRule::Any, ClipRule::All].map(|rule| count([below; 2], rule)), [1, 1]);
    assert_eq!(count([below, above], ClipRule::All), 0);
}

#[test]
fn a_plane_in_a_face_gives_one_answer_however_f32_has_rounded_that() {
    // f32 has each of these heights a little above or below.
    for height in [0.1_f64, 0.3, 0.7, 1.2, 2.7, 3.3] {
        let top = height as f32;
        let items = [
            plate([-5.0; 2], [5.0; 2], -3.0),
            cuboid([-3.0, -1.0, -2.0], [0.0, 0.0, top]),
            cuboid([-4.0, -4.0, top], [4.0, 4.0, 5.0]),
        ];
        for site in capped(&items, front_ortho(), &[[0.0, 0.0, -1.0, height]]) {
            assert_eq!(
                Vec::from_iter(
                    site.scene.caps(&site.view, &Filter::default()).iter().map(|cap| cap.target)
                ),
                [item(1)]
            );
            for caps in [true, false] {
                let site = Site {
                    scene: site.scene.clone(),
                    view: site.view.clone().with_caps(caps),
                    camera: site.camera.clone(),
                    ..site
                };
                let on_wall = site.pick([-1.0, -0.5, 0.0]).unwrap();
                assert_eq!((on_wall.target, on_wall.is_cap), (item(1), caps), "at {height}");
                assert_near(on_wall.point, site.at([-1.0, -0.5, height]));
                assert_eq!(site.pick([2.0, 2.0, 0.0]).unwrap().target, item(0), "at {height}");
                assert_close(site.value(Measure::Area, &[[-1.0, -0.5, 0.0]]), 3.0);
                site.snaps_to(&site.aim([0.03, 0.03, 0.0], Vertex), [0.0, 0.0, height]);
            }
        }
    }
}
