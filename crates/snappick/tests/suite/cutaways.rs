//! Planes that cut only where all of them cut.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use snappick::SnapMode::{Edge, Face, Midpoint, Vertex};
use snappick::glam::DVec3;
use snappick::*;
use snappick_testkit::scenes::{cuboid, front_ortho, scene_of};
use snappick_testkit::{LookAt, Oracle, Random, brute};

use crate::measure_properties::random_scene;
use crate::{Site, ask, assert_close, assert_near, engines, item};

/// A cube of ±2 without the corner beyond (1, 0.5, 0), seen from there.
fn notched(caps: bool) -> Vec<Site> {
    let clip_planes = vec![[-1.0, 0.0, 0.0, 1.0], [0.0, -1.0, 0.0, 0.5], [0.0, 0.0, -1.0, 0.0]];
    let camera = LookAt { clip_planes, ..LookAt::new([6.0, 5.0, 7.0], [0.0; 3]) };
    let sites = Site::each(&[cuboid([-2.0; 3], [2.0; 3])], &camera).collect::<Vec<Site>>();
    sites
        .into_iter()
        .map(|site| Site {
            view: site.view.clone().with_clip_rule(ClipRule::All).with_caps(caps),
            ..site
        })
        .collect()
}

#[test]
fn a_notch_has_the_edges_corners_and_faces_that_it_shows_and_no_others() {
    for site in notched(true) {
        for corner in [[1.0, 0.5, 0.0], [1.0, 0.5, 2.0], [1.0, 2.0, 2.0], [2.0, 2.0, 0.0]] {
            site.snaps_to(&site.aim(corner, Vertex), corner);
        }
        for middle in [[-0.5, 2.0, 2.0], [1.0, 1.25, 2.0], [1.0, 0.5, 1.0]] {
            site.snaps_to(&site.aim(middle, Midpoint), middle);
        }
        // The cube's own corner is gone, and the planes leave no trace outside the notch.
        assert_eq!(site.snap(&site.aim([2.0; 3], Vertex).with_region(5, 5)), None);
        assert_eq!(site.snap(&site.aim([1.0, -1.0, 2.0], Edge)), None);
        assert_eq!(site.snap(&site.aim([1.0, -2.0, 2.0], Vertex)), None);

        assert_close(site.value(Measure::Area, &[[0.0, 0.0, 2.0]]), 16.0 - 1.5);
        assert_close(site.value(Measure::Area, &[[1.5, 0.5, 1.0]]), 2.0);
        let face = site.snap(&site.aim([0.0, 0.0, 2.0], Face).with_face_outline(true)).unwrap();
        assert_eq!(Vec::from_iter(face.face_outline.iter().map(Vec::len)), [6]);
    }
    for site in notched(false) {
        assert_eq!(site.pick([1.5, 0.5, 1.0]), None);
        site.snaps_to(&site.aim([1.0, 0.5, 2.0], Vertex), [1.0, 0.5, 2.0]);
    }
}

#[test]
fn lines_images_and_selections_lack_the_cutaway() {
    let mut scene = scene_of(&[cuboid([-4.0, -4.0, -1.0], [4.0, -1.0, 0.0])]);
    let line = Mesh::line_strip(&[[-4.0, 2.0, 0.0], [4.0, 2.0, 0.0]], 9.0).unwrap();
    scene.add_object(ObjectId(1), Object::new(line)).unwrap();
    let slot = [1.0, -1.0].map(|side| Plane::new([side, 0.0, 0.0], -1.0).unwrap());
    let cut = |camera: LookAt| camera.view().with_clip_planes(slot).with_clip_rule(ClipRule::All);
    let view = cut(front_ortho());
    for y in [300.0, 700.0] {
        assert_eq!(
            [300.0, 500.0, 700.0].map(|x| ask(&scene, &view, &Pick::at([x, y])).is_some()),
            [true, false, true]
        );
        let raw = |x: f64| {
            engines()[0]
                .query_blocking(&scene, &view, &Pick::at([x, y]).with_raw(true))
                .unwrap()
                .is_some()
        };
        assert_eq!([300.0, 500.0, 700.0].map(raw), [true, false, true]);
    }
    assert_near(ask(&scene, &view, &Snap::at([597.0, 303.0])).unwrap().point, [1.0, 2.0, 0.0]);
    for mode in [SelectMode::Visible, SelectMode::Crossing] {
        let between = |from: f64, to: f64| {
            ask(&scene, &view, &Select::marquee([from, 0.0], [to, 1000.0]).with_mode(mode))
        };
        assert_eq!(
            [between(420.0, 580.0), between(420.0, 680.0)],
            [vec![], vec![item(0), ObjectId(1).into()]]
        );
    }
}

/// In a random scene, in which the view and the model each have planes under either rule.
fn check_against_brute_force(seed: u64, rules: [bool; 2]) {
    let random = &mut Random(seed);
    let (mut scene, solids) = random_scene(random);
    let aim = solids[0][0][0];
    let camera = LookAt::new(aim + random.normal_point().normalize() * 12.0, aim);
    let oracle = Oracle::new(&scene, &camera, false);
    let [of_view, of_model] = [3, 2].map(|count| {
        Vec::from_iter(
            (0..count).map(|_| Plane::through(aim + random.point(0.7), random.point(1.0)).unwrap()),
        )
    });
    let [view_rule, model_rule] = rules.map(|all| if all { ClipRule::All } else { ClipRule::Any });
    scene.set_clip_planes(ModelId(0), of_model.clone()).unwrap();
    scene.set_clip_rule(ModelId(0), model_rule).unwrap();
    let view =
        camera.view().with_clip_planes(of_view.clone()).with_clip_rule(view_rule).with_caps(true);
    let is_kept = |point: DVec3| {
        [&of_view, &of_model].into_iter().zip(rules).all(|(planes, all)| {
            let mut kept =
                planes.iter().map(|plane| plane.normal().dot(point) + plane.offset() >= 0.0);
            if all { kept.any(|kept| kept) } else { kept.all(|kept| kept) }
        })
    };
    let cap_triangles: Vec<brute::Triangle> =
        scene.caps(&view, &Filter::default()).into_iter().flat_map(|cap| cap.triangles).collect();

    for _ in 0..30 {
        let cursor = camera.project(aim + random.point(1.0));
        let Some(ray) = camera.view().ray(cursor).unwrap() else { continue };
        let on_faces = oracle
            .crossings(cursor)
            .into_iter()
            .filter(|own| is_kept(own.point))
            .map(|own| (own.distance, false));
        let at_planes = of_view
            .iter()
            .chain(&of_model)
            .map(|plane| -plane.distance(ray.origin()) / plane.normal().dot(ray.direction()));
        let on_caps = at_planes.filter(|&t| {
            t > 0.1
                && is_kept(ray.at(t + 1e-9))
                && !is_kept(ray.at(t - 1e-9))
                && solids.iter().any(|solid| brute::holds(solid, ray.at(t)))
        });
        let expected =
            on_faces.chain(on_caps.map(|t| (t, true))).min_by(|a, b| a.0.total_cmp(&b.0));
        let hit = ask(&scene, &view, &Pick::at(cursor));
        let is_same = hit.zip(expected).map_or(
            hit.is_none() && expected.is_none(),
            |(hit, (distance, is_cap))| {
                (hit.distance - distance).abs() < 1e-9 && hit.is_cap == is_cap
            },
        );
        assert!(is_same, "{hit:?} is not {expected:?}");
        if let Some(hit) = hit.filter(|hit| hit.is_cap) {
            assert!(
                brute::distance_to(&cap_triangles, hit.point) < 1e-5,
                "no fetched cap holds {hit:?}"
            );
        }

        // Whatever a snap gives is drawn, and not behind what is picked there.
        let Some(snap) = ask(&scene, &view, &Snap::at(cursor).with_region(60, 60)) else {
            continue;
        };
        let before =
            Picker::cpu().query_blocking(&scene, &view, &Pick::at(snap.screen_px)).unwrap();
        let depth = view.depth_of(snap.point);
        let hides =
            |own: Option<Hit>| own.is_some_and(|own| view.depth_of(own.point) < depth - 1e-2);
        let around = [[0.01, 0.0], [-0.01, 0.0], [0.0, 0.01], [0.0, -0.01]].map(|step| {
            Picker::cpu()
                .query_blocking(&scene, &view, &Pick::at(snap.screen_px + glam::DVec2::from(step)))
                .unwrap()
        });
        assert!(!(hides(before) && around.into_iter().all(hides)), "{snap:?} is behind {before:?}");
        let skins = solids.iter().map(|solid| brute::distance_to(solid, snap.point));
        assert!(
            skins.fold(brute::distance_to(&cap_triangles, snap.point), f64::min) < 1e-5,
            "{snap:?} is in the air"
        );
    }
    for &[a, b, c] in &cap_triangles {
        let (middle, normal) = ((a + b + c) / 3.0, (b - a).cross(c - a));
        let step = normal.normalize() * 1e-7;
        let is_cap = is_kept(middle - step)
            && !is_kept(middle + step)
            && solids.iter().any(|solid| brute::holds(solid, middle));
        assert!(is_cap || normal.length() < 1e-5, "{middle} is on no cap");
    }
}

#[test]
fn a_cut_cap_with_points_in_a_row_on_its_rim_is_whole() {
    check_against_brute_force(1_927_296_098_388_094_931, [true, true]);
    check_against_brute_force(3_271_461_158_334_429_634, [false, true]);
    check_against_brute_force(2_350_661_574_926_533_877, [false, true]);
    check_against_brute_force(16_647_770_781_973_043_260, [false, true]);
    check_against_brute_force(1_258_980_307_807_834_012, [true, false]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::with_cases(200) })]

    #[test]
    fn picks_and_caps_are_those_of_brute_force(seed: u64, rules: [bool; 2]) {
        check_against_brute_force(seed, rules);
    }
}
