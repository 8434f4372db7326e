//! One instance of a mesh, apart from the others.

use std::sync::Arc;

use snappick::glam::{DAffine3, DVec3};
use snappick::*;
use snappick_testkit::scenes::{cuboid, front_ortho, soup};

use crate::{ask, assert_close, assert_near, hit, item};

const CENTRE: [f64; 2] = [510.0, 490.0];

fn at(x: f64, z: f64) -> DAffine3 {
    DAffine3::from_translation(DVec3::new(x, 0.0, z))
}

/// A cube of 1 m, three times behind each other and once beside them: as an object, and as an item.
fn scenes() -> [(Scene, Target); 2] {
    let cube = Arc::new(soup(&cuboid([-0.5; 3], [0.5; 3])));
    let places = [at(0.0, 4.0), at(0.0, 2.0), at(0.0, 0.0), at(3.0, 0.0)];
    let (mut builder, mut scenes) = (ModelBuilder::new(), [Scene::new(), Scene::new()]);
    let index = builder.add_item(LocalId(0), ItemInfo::default());
    for place in places {
        builder.add_instance(index, &cube, place, Material::default()).unwrap();
    }
    scenes[0].add_object(ObjectId(1), Object::new(cube).with_instances(places)).unwrap();
    scenes[1].add_model(builder.build());
    let [of_object, of_item] = scenes;
    [(of_object, ObjectId(1).into()), (of_item, item(0))]
}

fn each() -> Filter {
    Filter::default().with_each_instance(true)
}

fn drilled(scene: &Scene) -> Vec<u32> {
    let hits = ask(scene, &front_ortho().view(), &Drill::at(CENTRE).with_filter(each()));
    hits.iter().map(|hit| hit.instance).collect()
}

#[test]
fn drills_rays_and_radii_list_instances_apart_only_if_asked() {
    let (view, ray) = (front_ortho().view(), Ray::new([0.1, 0.1, 9.0], DVec3::NEG_Z).unwrap());
    for (scene, _) in scenes() {
        assert_eq!(drilled(&scene), [0, 1, 2]);
        let counts = [Filter::default(), each()].map(|filter| {
            let between = PickRadius::at([650.0, 500.0], 110.0).with_filter(filter.clone());
            let first_two = Drill::at(CENTRE).with_limit(2).with_filter(filter.clone());
            [
                ask(&scene, &view, &between).len(),
                ask(&scene, &view, &first_two).len(),
                cast_all(&scene, &ray, &filter).len(),
            ]
        });
        assert_eq!(counts, [[1, 1, 1], [2, 2, 3]]);
    }
}

#[test]
fn each_mode_selects_instances() {
    for (scene, _) in scenes() {
        let select = |mode: SelectMode| {
            let marquee =
                Select::marquee([400.0, 400.0], [800.0, 600.0]).with_mode(mode).with_filter(each());
            let features = ask(&scene, &front_ortho().view(), &SelectFeatures(marquee));
            Vec::from_iter(features.iter().map(|feature| feature.instance))
        };
        assert_eq!(select(SelectMode::Visible), [0, 3]);
        assert_eq!(select(SelectMode::Crossing), [0, 1, 2, 3]);
        assert_eq!(select(SelectMode::Window), [0, 1, 2]);
    }
}

#[test]
fn one_is_hidden_locked_removed_and_isolated() {
    for (mut scene, target) in scenes() {
        let [first, second, third] = [0, 1, 2].map(|index| Subject::Instance(target, index));
        let before = scene.clone();
        scene.set_visible(first, false).unwrap();
        scene.set_pickable(third, false).unwrap();
        assert_eq!((drilled(&scene), drilled(&before)), (vec![1], vec![0, 1, 2]));
        assert_eq!([first, second].map(|own| scene.is_visible(own)), [false, true]);
        scene.show_all();
        scene.remove(second).unwrap();
        assert_eq!(drilled(&scene), [0]);
        for gone in [second, Subject::Instance(target, 4)] {
            assert_eq!(scene.set_visible(gone, true), Err(SceneError::Unknown(gone)));
        }

        let mut scene = before;
        scene.isolate([third, second]).unwrap();
        assert_eq!(drilled(&scene), [1, 2]);
        scene.isolate([second, target.into(), third]).unwrap();
        assert_eq!(drilled(&scene), [0, 1, 2]);
    }
}

#[test]
fn one_is_moved_within_its_item_and_snapped_to_there() {
    let view = front_ortho().view();
    for (mut scene, target) in scenes() {
        let second = Subject::Instance(target, 1);
        assert_eq!(scene.transform(second), Some(at(0.0, 2.0)));
        scene.set_transform(second, at(-3.0, 1.0)).unwrap();
        scene.set_transform(target, at(0.0, 0.25)).unwrap();
        assert_eq!(drilled(&scene), [0, 2]);
        assert_near(
            hit(&scene, &view, &Pick::at([200.0, 500.0])).unwrap().point,
            [-3.0, 0.0, 1.75],
        );
        let corner = ask(&scene, &view, &Snap::at([248.0, 452.0])).unwrap();
        assert_eq!(corner.instance, 1);
        assert_near(corner.point, [-2.5, 0.5, 1.75]);
    }
}

#[test]
fn one_that_starts_with_a_scale_of_zero_can_grow() {
    let (mut scene, cube) = (Scene::new(), soup(&cuboid([-0.5; 3], [0.5; 3])));
    scene.add_object(ObjectId(1), Object::new(cube).with_instances([DAffine3::ZERO])).unwrap();
    assert_eq!(ask(&scene, &front_ortho().view(), &Snap::at([500.0; 2])), None);
    scene.set_transform(Subject::Instance(ObjectId(1).into(), 0), DAffine3::IDENTITY).unwrap();
    assert_eq!(drilled(&scene), [0]);
}

#[test]
fn one_is_measured_alone() {
    for (scene, _) in scenes() {
        let [front, beside] = [CENTRE, [800.0, 500.0]]
            .map(|at| hit(&scene, &front_ortho().view(), &Pick::at(at)).unwrap());
        let (of_all, of_one) = (Ruler::new(&scene), Ruler::new(&scene).with_filter(each()));
        assert_close(of_all.measure(Measure::Volume, [&front]).unwrap().value, 4.0);
        assert_close(of_one.measure(Measure::Volume, [&front]).unwrap().value, 1.0);
        assert_close(
            of_one.measure(Measure::Least, [&front, &beside]).unwrap().value,
            13.0_f64.sqrt(),
        );
    }
}
