//! Drill, radius, marquee and lasso.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use snappick::glam::DVec3;
use snappick::*;
use snappick_testkit::scenes::{self, cuboid, front_ortho, plate, scene_of};
use snappick_testkit::{LookAt, Random};

use crate::{ask, assert_near, engines, item, own_gpu};

fn targets(hits: &[Hit]) -> Vec<Target> {
    hits.iter().map(|hit| hit.target).collect()
}

/// What each mode selects: visible, crossing, window.
#[track_caller]
fn selected(scene: &Scene, view: &View, select: &Select) -> [Vec<Target>; 3] {
    [SelectMode::Visible, SelectMode::Crossing, SelectMode::Window]
        .map(|mode| ask(scene, view, &select.clone().with_mode(mode)))
}

#[test]
fn a_drill_lists_each_item_once_nearest_first() {
    let twice = [plate([-1.0; 2], [1.0; 2], 2.0), plate([-1.0; 2], [1.0; 2], -2.0)].concat();
    let mut scene =
        scene_of(&[cuboid([-1.0; 3], [1.0; 3]), twice, plate([-1.0; 2], [1.0; 2], -3.0)]);
    scene
        .add_object(ObjectId(1), Object::new(Mesh::points(&[[0.2, 0.3, 0.0]], 5.0).unwrap()))
        .unwrap();
    let (view, drill) = (front_ortho().view(), Drill::at([520.0, 470.0]));
    let hits = ask(&scene, &view, &drill);
    assert_eq!(targets(&hits), [item(1), item(0), ObjectId(1).into(), item(2)]);
    assert_near(hits[1].point, [0.2, 0.3, 1.0]);
    assert_eq!(hits[1].normal, Some(DVec3::Z));
    assert_eq!(ask(&scene, &view, &drill.clone().with_limit(2)), hits[..2]);
    let cut = LookAt { clip_planes: vec![[0.0, 0.0, -1.0, -0.5]], ..front_ortho() };
    assert_eq!(targets(&ask(&scene, &cut.view(), &drill)), [item(1), item(2)]);
}

#[test]
fn a_limited_drill_is_the_start_of_the_whole_one() {
    let (mut scene, mut random) = (scenes::building(), Random(3));
    // Every layer ties with a copy, and wide lines lie among them.
    scene.add_model(scene.model(ModelId(0)).unwrap().clone());
    let bounds = scene.bounds().unwrap();
    for id in 0..40 {
        let ends =
            [(); 2].map(|()| (bounds.center() + bounds.size() * random.point(0.5)).as_vec3());
        scene
            .add_object(ObjectId(id), Object::new(Mesh::line_strip(&ends, 40.0).unwrap()))
            .unwrap();
    }
    let mut kinds = Vec::new();
    for (_, camera) in scenes::building_views() {
        let view = camera.view().with_lod(Lod::default());
        let ask = |drill: Drill| Picker::cpu().query_blocking(&scene, &view, &drill).unwrap();
        for at in (0..300).map(|_| random.cursor(camera.size.map(|side| side / 4.0))) {
            let drill = Drill::at([0, 1].map(|axis| at[axis] + 0.375 * camera.size[axis]));
            let whole = ask(drill.clone());
            for limit in 0..=whole.len() {
                assert_eq!(ask(drill.clone().with_limit(limit)), whole[..limit]);
            }
            kinds.extend(whole.iter().skip(2).map(|hit| hit.on));
        }
    }
    assert!([HitOn::Surface, HitOn::Line, HitOn::Lod].iter().all(|kind| kinds.contains(kind)));
}

#[test]
fn a_limited_drill_does_not_look_far_behind_its_last_layer() {
    let mut scene = scene_of(&[0.0, 1.0, 2.0].map(|z| plate([-1.0; 2], [1.0; 2], z)));
    let casts = Arc::new(AtomicU32::new(0));
    let counter = Arc::clone(&casts);
    let behind =
        Object::from_ray_callback(Aabb::new([-1.0, -1.0, -9.0], [1.0, 1.0, -8.0]), move |_| {
            counter.fetch_add(1, Ordering::Relaxed);
            None
        });
    scene.add_object(ObjectId(1), behind).unwrap();
    let casts_after = |limit: usize| {
        let drill = Drill::at([520.0, 470.0]).with_limit(limit);
        Picker::cpu().query_blocking(&scene, &front_ortho().view(), &drill).unwrap();
        casts.load(Ordering::Relaxed)
    };
    assert_eq!([1, 4].map(casts_after), [0, 1]);
}

#[test]
fn within_a_radius_thin_things_win_over_the_backdrop() {
    let mut scene =
        scene_of(&[plate([-4.0; 2], [4.0; 2], -1.0), plate([0.045, -1.0], [1.0; 2], 0.0)]);
    let line = Mesh::line_strip(&[[-0.07, -1.0, 0.0], [-0.07, 1.0, 0.0]], 1.0).unwrap();
    scene.add_object(ObjectId(1), Object::new(line)).unwrap();
    scene
        .add_object(ObjectId(2), Object::new(Mesh::points(&[[0.0, 0.1, 0.0]], 3.0).unwrap()))
        .unwrap();
    let [line, point] = [1, 2].map(|id| Target::from(ObjectId(id)));
    for picker in engines() {
        let ask = |query: PickRadius| picker.query_blocking(&scene, &front_ortho().view(), &query);
        let around = |radius_px: f64| PickRadius::at([500.0, 500.0], radius_px);
        assert_eq!(targets(&ask(around(12.0)).unwrap()), [point, line, item(0), item(1)]);
        let nearest = ask(around(12.0).with_ranking(Ranking::NearestCursor)).unwrap();
        assert_eq!(targets(&nearest), [item(0), item(1), line, point]);
        assert_near(nearest[1].point, [0.05, 0.0, 0.0]);
        assert_eq!(targets(&ask(around(6.0)).unwrap()), [item(0), item(1)]);
        assert_eq!(targets(&ask(around(0.0)).unwrap()), [item(0)]);
        assert!(ask(around(-1.0)).unwrap_err().to_string().contains("`radius`"));
    }
}

#[test]
fn the_three_modes_differ_on_hidden_and_straddling_items() {
    let mut scene = scene_of(&[
        plate([0.0; 2], [1.0; 2], 1.0),
        plate([0.2; 2], [0.8; 2], 0.0),
        plate([1.5, 0.0], [3.0, 1.0], 0.0),
        plate([3.5, 0.0], [4.0, 1.0], 0.0),
    ]);
    let line = Mesh::line_strip(&[[0.0, 1.5, 0.0], [1.0, 1.5, 0.0]], 2.0).unwrap();
    scene.add_object(ObjectId(1), Object::new(line)).unwrap();
    let (view, line) = (front_ortho().view(), ObjectId(1).into());
    let expected = [
        vec![item(0), item(2), line],
        vec![item(0), item(1), item(2), line],
        vec![item(0), item(1), line],
    ];
    let marquees = [
        ([450.0, 300.0], [700.0, 550.0]),
        ([700.0, 550.0], [450.0, 300.0]),
        ([700.0, -90.0], [-500.0, 4000.0]),
    ];
    for (from, to) in marquees {
        assert_eq!(selected(&scene, &view, &Select::marquee(from, to)), expected);
    }

    // What the plane leaves of item 2 is wholly inside.
    let cut = LookAt { clip_planes: vec![[-1.0, 0.0, 0.0, 1.8]], ..front_ortho() }.view();
    scene.set_visible(item(0), false).unwrap();
    let left = vec![item(1), item(2), line];
    assert_eq!(
        selected(&scene, &cut, &Select::marquee(marquees[0].0, marquees[0].1)),
        [(); 3].map(|()| left.clone())
    );
}

#[test]
fn the_cut_walls_of_a_plan_are_selected_and_a_back_face_is_not() {
    let facing_away = plate([2.0, 0.0], [1.0; 2], -1.0);
    let scene = scene_of(&[cuboid([0.0, 0.0, -1.0], [0.2, 2.0, 2.0]), facing_away]);
    let plan = LookAt { clip_planes: vec![[0.0, 0.0, -1.0, 0.0]], ..front_ortho() }.view();
    let marquee = Select::marquee([450.0, 250.0], [750.0, 550.0]);
    assert_eq!(selected(&scene, &plan, &marquee), [vec![], vec![item(0)], vec![item(0)]]);
}

#[test]
fn triangles_decide_and_not_boxes() {
    let diagonal = vec![[[0.0, 0.0, 0.0], [4.0, 3.9, 0.0], [4.0, 4.0, 0.0]].map(Into::into)];
    let (scene, view) = (scene_of(&[diagonal]), front_ortho().view());
    assert_eq!(selected(&scene, &view, &Select::marquee([520.0, 120.0], [600.0, 200.0])), [[]; 3]);
    let along = Select::lasso([[480.0, 490.0], [510.0, 520.0], [930.0, 110.0], [890.0, 80.0]]);
    assert_eq!(selected(&scene, &view, &along), [[item(0)]; 3]);
}

#[test]
fn a_lasso_may_be_concave_or_cross_itself() {
    let dot = |x: f32, y: f32| plate([x - 0.1, y - 0.1], [x + 0.1, y + 0.1], 0.0);
    let (scene, view) =
        (scene_of(&[dot(-2.0, 0.0), dot(0.0, 2.0), dot(2.0, 0.0)]), front_ortho().view());
    let bow_tie = Select::lasso([[200.0, 200.0], [800.0, 800.0], [800.0, 200.0], [200.0, 800.0]]);
    let notched = Select::lasso([
        [200.0, 200.0],
        [500.0, 450.0],
        [800.0, 200.0],
        [800.0, 800.0],
        [200.0, 800.0],
    ]);
    for lasso in [bow_tie, notched] {
        assert_eq!(selected(&scene, &view, &lasso), [[item(0), item(2)]; 3]);
    }
}

#[test]
fn no_area_selects_nothing_and_no_number_is_an_error() {
    let (scene, view) = (scene_of(&[plate([-9.0; 2], [9.0; 2], 0.0)]), front_ortho().view());
    let empty = [
        Select::marquee([400.5, 100.0], [400.5, 900.0]),
        Select::marquee([400.5; 2], [400.5; 2]),
        Select::lasso([[100.5; 2], [200.5; 2], [300.5; 2]]),
        Select::lasso([[0.0; 2]; 0]),
        Select::marquee([-300.0; 2], [-5.0; 2]),
    ];
    empty.iter().for_each(|select| assert_eq!(selected(&scene, &view, select), [[]; 3]));
    for picker in engines() {
        let error = picker.query_blocking(&scene, &view, &Select::marquee([f64::NAN; 2], [9.0; 2]));
        assert!(error.unwrap_err().to_string().contains("`polygon`"));
    }
}

#[test]
fn a_full_screen_marquee_reads_back_a_bit_for_each_item() {
    let (scene, (_, camera), picker) =
        (scenes::building(), scenes::building_views().remove(0), own_gpu());
    let shown = picker
        .query_blocking(&scene, &camera.view(), &Select::marquee([0.0; 2], camera.size))
        .unwrap();
    assert!(shown.len() > 100 && picker.gpu_stats().read_bytes < 256);
}
