//! Selections that name features.

use snappick::glam::DVec3;
use snappick::*;
use snappick_testkit::scenes::{front_ortho, plate, soup};

use crate::ask;

#[test]
fn each_mode_selects_features_as_it_does_items() {
    // Feature 1 is in two pieces, feature 2 is behind feature 0, and the last plate has no id.
    let plates = [(-4.0, 0.0), (-2.0, 0.0), (3.0, 0.0), (-4.0, -1.0), (0.0, 0.0)]
        .map(|(x, z)| plate([x, 0.0], [x + 1.0, 1.0], z));
    let ids = [0, 1, 1, 2, u32::MAX].map(|id| [id; 2]).concat();
    let marks = Mesh::points(&[[-3.5, 2.0, 0.0], [4.0, 2.0, 0.0]], 4.0)
        .unwrap()
        .with_feature_ids(vec![5, 6]);
    let mut scene = Scene::new();
    scene
        .add_object(ObjectId(1), Object::new(soup(&plates.concat()).with_feature_ids(ids).unwrap()))
        .unwrap();
    scene.add_object(ObjectId(2), Object::new(marks.unwrap())).unwrap();
    let select = |scene: &Scene, mode| {
        let [from, to] =
            [[-4.5, -1.0], [0.5, 3.0]].map(|[x, y]| front_ortho().project(DVec3::new(x, y, 0.0)));
        let found = ask(
            scene,
            &front_ortho().view(),
            &SelectFeatures(Select::marquee(from, to).with_mode(mode)),
        );
        Vec::from_iter(found.iter().map(|own| (own.target.object().unwrap().0, own.id)))
    };
    let [plain, first, second, hidden, mark] =
        [(1, None), (1, Some(0)), (1, Some(1)), (1, Some(2)), (2, Some(5))];
    assert_eq!(select(&scene, SelectMode::Visible), [plain, first, second, mark]);
    assert_eq!(select(&scene, SelectMode::Crossing), [plain, first, second, hidden, mark]);
    assert_eq!(select(&scene, SelectMode::Window), [first, hidden, mark]);
    scene.set_features_visible(ObjectId(1), [0], false).unwrap();
    assert_eq!(select(&scene, SelectMode::Visible), [plain, second, hidden, mark]);
}
