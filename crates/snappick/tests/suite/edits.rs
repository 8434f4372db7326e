//! Live scenes, and what a request leaves out.

use std::sync::Arc;

use snappick::glam::{DAffine3, DMat4, DVec3};
use snappick::*;
use snappick_testkit::Random;
use snappick_testkit::scenes::{cuboid, front_ortho, model, plate, scene_of, soup};

use crate::{ask, assert_near, hit, item, own_gpu, target_at};

const CURSOR: [f64; 2] = [520.0, 470.0];

fn sheet(z: f32) -> Vec<[glam::Vec3; 3]> {
    plate([-2.0; 2], [2.0; 2], z)
}

/// From the front: an object, a second model, and items 1 and 0 of the first.
fn layers() -> (Scene, [Target; 4]) {
    let mut scene = scene_of(&[sheet(0.0), sheet(1.0)]);
    let second = scene.add_model(model(&[sheet(2.0)]));
    scene.add_object(ObjectId(9), Object::new(soup(&sheet(3.0)))).unwrap();
    (scene, [ObjectId(9).into(), ItemId::new(second, LocalId(0)).into(), item(1), item(0)])
}

#[test]
fn hiding_removing_and_locking_uncover_the_next_layer() {
    type Edit = fn(&mut Scene, Subject) -> Result<(), SceneError>;
    let edits: [Edit; 3] = [
        |scene, subject| scene.set_visible(subject, false),
        |scene, subject| scene.set_pickable(subject, false),
        |scene, subject| scene.remove(subject),
    ];
    let view = front_ortho().view();
    for edit in edits {
        let (mut scene, targets) = layers();
        let subjects = [targets[0].into(), ModelId(1).into(), targets[2].into(), ModelId(0).into()];
        for (target, subject) in targets.into_iter().zip(subjects) {
            assert_eq!(target_at(&scene, &view, CURSOR), Some(target));
            edit(&mut scene, subject).unwrap();
        }
        assert_eq!(target_at(&scene, &view, CURSOR), None);
    }
    let (mut scene, targets) = layers();
    targets.into_iter().for_each(|target| scene.set_visible(target, false).unwrap());
    scene.show_all();
    assert_eq!(ask(&scene, &view, &Drill::at(CURSOR)).len(), 4);
}

#[test]
fn a_move_is_picked_where_it_ends_and_uploads_nothing() {
    let (picker, view) = (own_gpu(), front_ortho().view());
    let (mut scene, targets) = layers();
    picker.query_blocking(&scene, &view, &Render::new()).unwrap();
    let uploaded = picker.gpu_stats().uploaded_bytes;
    let subjects = [targets[0].into(), ModelId(1).into(), targets[2].into()];
    for ((target, subject), z) in
        targets.into_iter().zip::<[Subject; 3]>(subjects).zip([3.0, 2.0, 1.0])
    {
        scene
            .set_transform(subject, DAffine3::from_translation(DVec3::new(5.0, 0.0, 4.0)))
            .unwrap();
        let moved =
            picker.query_blocking(&scene, &view, &Pick::at([950.0, 470.0])).unwrap().unwrap();
        assert_eq!(moved.target, target);
        assert_near(moved.point, [4.5, 0.3, z + 4.0]);
        assert_ne!(target_at(&scene, &view, CURSOR), Some(target));
        scene.set_visible(subject, false).unwrap();
    }
    assert!(uploaded > 0 && picker.gpu_stats().uploaded_bytes == uploaded);
}

#[test]
fn a_failed_edit_changes_nothing() {
    let (mut scene, targets) = layers();
    let view = front_ortho().view();
    let before = ask(&scene, &view, &Drill::at(CURSOR));
    assert_eq!(
        scene.remove(item(77)).unwrap_err().to_string(),
        "the scene has no item 77 of model 0"
    );
    assert!(scene.set_transform(targets[2], DMat4::NAN).is_err());
    assert!(scene.set_transform(ModelId(0), DMat4::ZERO).is_err());
    assert!(scene.set_clip_planes(Subject::Instance(targets[2], 1), []).is_err());
    assert!(scene.isolate([targets[0], item(77)]).is_err());
    assert!(
        scene
            .add_object(ObjectId(9), Object::new(soup(&sheet(0.0))).with_transform(DMat4::ZERO))
            .is_err()
    );
    assert!(Loader::new().add_bytes(&mut scene, b"glTF\x02\0\0\0").is_err());
    assert_eq!((ask(&scene, &view, &Drill::at(CURSOR)), scene.models().count()), (before, 2));
}

#[test]
fn clip_planes_cut_only_their_own_model_or_object_where_it_stands() {
    let (mut scene, targets) = layers();
    let keep_left_of = |x: f64| Plane::through([x, 0.0, 0.0], DVec3::NEG_X).unwrap();
    scene.set_transform(ModelId(1), DAffine3::from_translation(DVec3::X * 0.5)).unwrap();
    scene.set_clip_planes(targets[0], [keep_left_of(-1.0)]).unwrap();
    scene.set_clip_planes(ModelId(1), [keep_left_of(0.0)]).unwrap();
    let view = front_ortho().view().with_clip_planes([keep_left_of(1.0)]);
    let across =
        [399.0, 401.0, 499.0, 501.0, 599.0, 601.0].map(|x| target_at(&scene, &view, [x, 470.0]));
    let [object, second, first, _] = targets.map(Some);
    assert_eq!(across, [object, second, second, first, first, None]);
}

#[test]
fn the_planes_of_a_view_a_model_and_an_item_all_apply() {
    let mut scene = scene_of(&[sheet(1.0), sheet(0.0)]);
    let keep_below = |axis: DVec3, end: f64| Plane::through(axis * end, -axis).unwrap();
    scene.set_clip_planes(ModelId(0), [keep_below(DVec3::Y, 1.5)]).unwrap();
    scene.set_clip_planes(item(0), [keep_below(DVec3::X, 0.0), keep_below(DVec3::Y, 0.0)]).unwrap();
    scene.set_clip_rule(item(0), ClipRule::All).unwrap();
    let view = front_ortho().view().with_clip_planes([keep_below(DVec3::X, 1.5)]);
    let cursors = [[450.0, 450.0], [550.0, 550.0], [550.0, 450.0], [450.0, 330.0], [670.0, 550.0]];
    let [front, back] = [item(0), item(1)].map(Some);
    assert_eq!(cursors.map(|at| target_at(&scene, &view, at)), [front, front, back, None, None]);
    let outline = ask(&scene, &view, &Snap::at([503.0, 450.0])).unwrap();
    assert_near(outline.point, [0.0, 0.5, 1.0]);
    let in_the_cutaway =
        Select::marquee([520.0, 420.0], [580.0, 480.0]).with_mode(SelectMode::Crossing);
    assert_eq!(ask(&scene, &view, &in_the_cutaway), [item(1)]);

    scene.set_clip_planes(item(0), []).unwrap();
    assert_eq!(target_at(&scene, &view, cursors[2]), front);
}

#[test]
fn a_scale_of_zero_hides_until_the_next_transform() {
    let ((whole, targets), view) = (layers(), front_ortho().view());
    let subjects =
        [targets[0].into(), ModelId(1).into(), targets[2].into(), Subject::Instance(targets[3], 0)];
    for (subject, target) in subjects.into_iter().zip(targets) {
        for scale in [DVec3::ZERO, DVec3::X] {
            let mut scene = whole.clone();
            let is_found = |scene: &Scene| {
                let all = Select::marquee([0.0; 2], [1000.0; 2]).with_mode(SelectMode::Crossing);
                ask(scene, &view, &all).contains(&target)
            };
            scene.set_transform(subject, DAffine3::from_scale(scale)).unwrap();
            scene.show_all();
            assert!(!is_found(&scene) && !scene.is_visible(subject));
            assert_eq!(scene.transform(subject), Some(DAffine3::from_scale(scale)));
            scene.set_transform(subject, DAffine3::IDENTITY).unwrap();
            assert!(is_found(&scene));
        }
    }
}

#[test]
fn what_is_pressed_flat_is_picked_as_it_is_drawn() {
    let (mut scene, view) = (Scene::new(), front_ortho().view());
    let turned = DAffine3::from_rotation_y(std::f64::consts::FRAC_PI_4);
    let flat = DAffine3::from_scale(DVec3::new(1.0, 1.0, 0.0)) * turned;
    let cube = Object::new(soup(&cuboid([-1.0; 3], [1.0; 3]))).with_transform(flat);
    scene.add_object(ObjectId(1), cube).unwrap();
    let found = hit(&scene, &view, &Pick::at([630.0, 450.0])).unwrap();
    assert_near(found.point, [1.3, 0.5, 0.0]);
    assert_near(found.normal.unwrap(), DVec3::Z);
    assert_eq!(target_at(&scene, &view, [645.0, 450.0]), None);
}

#[test]
fn a_line_that_is_pressed_onto_itself_is_still_drawn() {
    let (mut scene, view) = (Scene::new(), front_ortho().view());
    let pressed = DAffine3::from_rotation_z(std::f64::consts::FRAC_PI_2)
        * DAffine3::from_scale(DVec3::X * 2.0);
    let line = Mesh::line_strip(&[[0.0; 3], [1.0, 0.5, 0.0]], 4.0).unwrap();
    scene.add_object(ObjectId(1), Object::new(line).with_instances([pressed])).unwrap();
    assert_near(hit(&scene, &view, &Pick::at([501.0, 350.0])).unwrap().point, [0.0, 1.5, 0.0]);
}

#[test]
fn isolating_shows_a_list_and_hides_all_else() {
    let ((mut scene, targets), view) = (layers(), front_ortho().view());
    let drilled = |scene: &Scene| {
        Vec::from_iter(ask(scene, &view, &Drill::at(CURSOR)).iter().map(|hit| hit.target))
    };
    scene.set_visible(ModelId(0), false).unwrap();
    scene.isolate([targets[3], targets[0]]).unwrap();
    assert_eq!(drilled(&scene), [targets[0], targets[3]]);
    scene.set_visible(targets[1], true).unwrap();
    assert_eq!(drilled(&scene), [targets[0], targets[1], targets[3]]);
    scene.isolate([ModelId(0)]).unwrap();
    assert_eq!(drilled(&scene), targets[2..]);
    scene.isolate([ModelId(0); 0]).unwrap();
    assert_eq!(drilled(&scene), []);
    scene.show_all();
    assert_eq!(drilled(&scene), targets);
}

#[test]
fn filters_leave_out_items_models_categories_and_glass() {
    let mut builder = ModelBuilder::new();
    for (id, category, alpha) in [(0, "IFCWALL", 255), (1, "IFCPLATE", 100), (2, "IFCSPACE", 255)] {
        let item = builder.add_item(LocalId(id), ItemInfo::default().with_category(category));
        let mesh = Arc::new(soup(&sheet(id as f32)));
        builder
            .add_instance(item, &mesh, DAffine3::IDENTITY, Material::new([9, 9, 9, alpha]))
            .unwrap();
    }
    let mut scene = Scene::new();
    scene.add_model(builder.build());
    let behind = scene.add_model(model(&[sheet(-1.0)]));
    let (other, all) = (ItemId::new(behind, LocalId(0)).into(), Filter::default);
    let filters = [
        (all(), item(2)),
        (all().exclude_categories(["IfcSpace"]), item(1)),
        (all().exclude_categories(["IFCSPACE"]).with_through_glass(true), item(0)),
        (all().include_categories(["IFCWALL"]), item(0)),
        (all().exclude_items(item(2).item()), item(1)),
        (all().include_items(item(0).item()), item(0)),
        (all().exclude_models([ModelId(0)]), other),
        (all().include_models([behind]), other),
    ];
    let view = front_ortho().view();
    for (filter, expected) in filters {
        let picked =
            hit(&scene, &view, &Pick::at(CURSOR).with_filter(filter.clone())).unwrap().target;
        let snapped = ask(&scene, &view, &Snap::at([695.0, 305.0]).with_filter(filter.clone()))
            .unwrap()
            .target;
        let drilled = ask(&scene, &view, &Drill::at(CURSOR).with_filter(filter.clone()))[0].target;
        let selected =
            ask(&scene, &view, &Select::marquee([450.0; 2], [550.0; 2]).with_filter(filter));
        assert_eq!(([picked, snapped, drilled], selected), ([expected; 3], vec![expected]));
    }
}

#[test]
fn a_delta_answers_under_its_own_owner_until_it_is_removed() {
    let (mut scene, view) = (scene_of(&[sheet(1.0), sheet(0.0)]), front_ortho().view());
    let delta = scene.add_delta(ModelId(0), model(&[plate([3.0; 2], [4.0; 2], 0.0)])).unwrap();
    scene.set_visible(item(0), true).unwrap();
    scene.show_all();
    assert_eq!(target_at(&scene, &view, CURSOR), Some(item(1)));
    assert_eq!(
        target_at(&scene, &view, [860.0, 150.0]),
        Some(ItemId::new(delta, LocalId(0)).into())
    );
    scene.remove(delta).unwrap();
    assert_eq!(target_at(&scene, &view, CURSOR), Some(item(0)));
}

#[test]
fn one_feature_of_an_item_can_be_hidden() {
    let mesh = soup(&[sheet(1.0), sheet(0.0)].concat()).with_feature_ids(vec![4, 4, 6, 6]).unwrap();
    let (mut scene, view) = (Scene::new(), front_ortho().view());
    scene.add_object(ObjectId(1), Object::new(mesh)).unwrap();
    for (visible, expected) in [(false, (Some(6), 3)), (true, (Some(4), 1))] {
        scene.set_features_visible(ObjectId(1), [4], visible).unwrap();
        let found = hit(&scene, &view, &Pick::at(CURSOR)).unwrap();
        assert_eq!((found.feature_id, found.primitive), expected);
    }
}

#[test]
fn what_hidden_features_leave_is_picked_as_if_it_were_all() {
    let mut random = Random(5);
    let mut triangle = |_| {
        let middle = random.point(4.0);
        [(); 3].map(|()| (middle + random.point(0.6)).as_vec3())
    };
    let triangles: Vec<[glam::Vec3; 3]> = (0..600).map(&mut triangle).collect();
    // Single triangles of feature 0, and whole branches of the tree for the others.
    let feature = |i: usize| if i.is_multiple_of(5) { 0 } else { (triangles[i][0].x + 6.0) as u32 };
    let mesh = soup(&triangles).with_feature_ids((0..600).map(feature).collect()).unwrap();
    let (mut scene, view) = (Scene::new(), front_ortho().view());
    scene.add_object(ObjectId(1), Object::new(mesh)).unwrap();
    let batch = PickBatch::at((0..400).map(|_| random.cursor([1000.0; 2])));
    for hidden in [0..1, 0..6, 0..11] {
        scene.set_features_visible(ObjectId(1), hidden.clone(), false).unwrap();
        let left: Vec<usize> = (0..600).filter(|&i| !hidden.contains(&feature(i))).collect();
        let rest = scene_of(&[left.iter().map(|&i| triangles[i]).collect()]);
        for (found, expected) in ask(&scene, &view, &batch).iter().zip(ask(&rest, &view, &batch)) {
            assert_eq!(
                found.map(|hit| (hit.point, hit.primitive as usize)),
                expected.map(|hit| (hit.point, left[hit.primitive as usize]))
            );
        }
        for snap in
            (0..20).map(|_| Snap::at(random.cursor([1000.0; 2])).with_modes([SnapMode::Vertex]))
        {
            let point = |scene: &Scene| ask(scene, &view, &snap).map(|snap| snap.point);
            assert_eq!(point(&scene), point(&rest));
        }
    }
}

#[test]
fn hiding_a_feature_copies_a_shared_mesh_once_and_no_mesh_without_it() {
    let meshes = [[4, 6], [6, 6]]
        .map(|ids| Arc::new(soup(&sheet(0.0)).with_feature_ids(ids.into()).unwrap()));
    let (mut builder, mut scene) = (ModelBuilder::new(), Scene::new());
    let index = builder.add_item(LocalId(0), ItemInfo::default());
    for mesh in [0, 0, 1] {
        builder.add_instance(index, &meshes[mesh], DMat4::IDENTITY, Material::default()).unwrap();
    }
    let model = scene.add_model(builder.build());
    scene.set_features_visible(item(0), [4], false).unwrap();
    let drawn: Vec<&Arc<Mesh>> =
        scene.drawn(model, &front_ortho().view()).map(|drawn| drawn.instance.mesh()).collect();
    assert_eq!(drawn[0].len(), 1);
    assert!(Arc::ptr_eq(drawn[0], drawn[1]) && Arc::ptr_eq(drawn[2], &meshes[1]));
}

#[test]
fn an_index_of_another_model_is_refused() {
    let stray = ItemIndex(1);
    assert_eq!(model(&[sheet(0.0)]).local_id(stray), None);
    let mesh = Arc::new(soup(&sheet(0.0)));
    let placed =
        ModelBuilder::new().add_instance(stray, &mesh, DMat4::IDENTITY, Material::default());
    assert_eq!(placed, Err(SceneError::StrayItem(stray)));
}
