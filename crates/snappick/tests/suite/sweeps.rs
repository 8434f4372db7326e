//! Random questions on whole buildings, against brute force: the fixture always, and the school too
//! where `SNAPPICK_SHARED` names it.

use snappick::*;
use snappick_testkit::{LookAt, Oracle, Random, scenes};

use crate::{ask, engines, gpu};

/// An outside and an inside view of each building, and how many cursors each gets.
fn buildings() -> Vec<(Scene, [LookAt; 2], usize)> {
    let views = scenes::building_views();
    let fixture = (scenes::building(), [0, 2].map(|i| views[i].1.clone()), 300);
    let school = scenes::school_paths().map(|paths| {
        (scenes::load(&paths), [scenes::school_overview(), scenes::school_interior()], 2000)
    });
    std::iter::once(fixture).chain(school).collect()
}

#[test]
fn no_snap_is_hidden_and_the_engines_agree() {
    for (scene, cameras, count) in buildings() {
        for camera in cameras {
            let (oracle, view, mut random) =
                (Oracle::new(&scene, &camera, false), camera.view(), Random(6));
            let (mut agreed, mut on_features) = (0, 0);
            for cursor in (0..count).map(|_| random.cursor(camera.size)) {
                let [on_gpu, on_cpu] = engines()
                    .map(|picker| picker.query_blocking(&scene, &view, &Snap::at(cursor)).unwrap());
                agreed += usize::from(on_gpu == on_cpu);
                on_features +=
                    usize::from(on_cpu.as_ref().is_some_and(|snap| snap.kind != SnapMode::Face));
                for snap in on_cpu.iter().chain(on_gpu.iter().filter(|_| on_gpu != on_cpu)) {
                    let behind = oracle.depth_behind(snap.point);
                    assert!(behind <= 1e-3, "at {cursor:?}, {behind} behind: {snap:?}");
                }
            }
            assert!(
                agreed * 1000 >= count * 995 && on_features * 10 > count,
                "{agreed} and {on_features} of {count}"
            );
        }
    }
}

#[test]
fn a_cold_edge_cache_changes_no_snap() {
    for (warm, [camera, _], count) in buildings() {
        warm.warm_edge_cache();
        let mut random = Random(9);
        for cursor in (0..count / 4).map(|_| random.cursor(camera.size)) {
            let mut cold = Scene::new();
            warm.models().for_each(|(_, model)| _ = cold.add_model(model.clone()));
            let [cold, warm] = [&cold, &warm].map(|scene| {
                Picker::cpu().query_blocking(scene, &camera.view(), &Snap::at(cursor)).unwrap()
            });
            assert_eq!(cold, warm);
        }
    }
}

#[test]
fn a_full_marquee_on_the_gpu_is_the_id_image() {
    for (scene, [camera, _], _) in buildings() {
        let image = gpu().query_blocking(&scene, &camera.view(), &Render::new()).unwrap();
        let marquee =
            gpu().query_blocking(&scene, &camera.view(), &Select::marquee([0.0; 2], camera.size));
        assert!(image.targets().len() > 100);
        assert_eq!(marquee.unwrap(), image.targets());
    }
}

#[test]
fn fifty_lassos_select_what_brute_force_does() {
    for (scene, [camera, _], _) in buildings() {
        let (oracle, mut random, mut inside) = (Oracle::new(&scene, &camera, false), Random(7), 0);
        for lasso in (0..50).map(|_| random.lasso(camera.size)) {
            let (crossing, window) = oracle.select(&lasso);
            inside += window.len();
            for (mode, expected) in [(SelectMode::Crossing, crossing), (SelectMode::Window, window)]
            {
                let selected =
                    ask(&scene, &camera.view(), &Select::lasso(lasso.clone()).with_mode(mode));
                assert_eq!(selected, expected, "{mode:?} {lasso:?}");
            }
        }
        assert!(inside > 100);
    }
}
