//! Which model a `.frag` edits, if any.

use snappick::fragments::{Compression, Writer};
use snappick::*;
use snappick_testkit::scenes::{building, fixture, shared_dir};

const WHOLE: &[u8] = include_bytes!("../../../fragments/samples/whole.frag");
const EDITS: &[u8] = include_bytes!("../../../fragments/samples/edits.frag");
const SUBSET: &[u8] = include_bytes!("../../../fragments/samples/subset.frag");
const PARENT: ModelId = ModelId(0);

fn add(scene: &mut Scene, loader: Loader, bytes: &[u8]) -> Loaded {
    loader.add_bytes(scene, bytes).unwrap()
}

/// The names of the parent's items that are not drawn, and how many models there are.
fn state(scene: &Scene) -> (Vec<&str>, usize) {
    let items = scene.model(PARENT).unwrap().items();
    let hidden = items.filter(|(id, _)| !scene.is_visible(ItemId::new(PARENT, *id)));
    (hidden.filter_map(|(_, info)| info.category).collect(), scene.models().count())
}

#[test]
fn an_empty_delta_undoes_and_deletes_only_when_it_names_its_parent() {
    let (mut scene, empty) =
        (Scene::new(), Writer::new("other").to_bytes(Compression::Zlib).unwrap());
    add(&mut scene, Loader::new(), WHOLE);
    add(&mut scene, Loader::new(), EDITS);
    assert_eq!(state(&scene), (vec!["IFCDOOR"], 2));
    assert!(
        add(&mut scene.clone(), Loader::new(), &empty).warnings[0]
            .message
            .contains("name its parent")
    );

    let is_wall = |(_, info): &(LocalId, ItemInfo<'_>)| info.category == Some("IFCWALL");
    let (wall, _) = scene.model(PARENT).unwrap().items().find(is_wall).unwrap();
    assert_eq!(add(&mut scene, Loader::new().with_parent(PARENT, [wall]), &empty).warnings, []);
    assert_eq!(state(&scene), (vec!["IFCWALL"], 2));
    add(&mut scene, Loader::new().with_parent(PARENT, []), &empty);
    assert_eq!(state(&scene), (vec![], 2));
}

#[test]
fn of_two_copies_of_a_model_the_named_one_is_edited() {
    let mut scene = Scene::new();
    add(&mut scene, Loader::new(), WHOLE);
    add(&mut scene, Loader::new(), WHOLE);
    add(&mut scene, Loader::new(), EDITS);
    assert_eq!(state(&scene), (vec![], 3));
    add(&mut scene, Loader::new().with_parent(PARENT, []), EDITS);
    assert_eq!(state(&scene), (vec!["IFCDOOR"], 4));
}

#[test]
fn a_subset_is_a_model_of_its_own_with_its_names() {
    let mut scene = Scene::new();
    add(&mut scene, Loader::new(), WHOLE);
    let subset = add(&mut scene, Loader::new(), SUBSET).models[0];
    add(&mut scene, Loader::new().without_parent(), EDITS);
    assert_eq!(state(&scene), (vec![], 3));
    let categories = scene.model(subset).unwrap().items().map(|(_, info)| info.category);
    assert_eq!(Vec::from_iter(categories), [Some("IFCDOOR")]);
}

#[test]
fn a_parent_that_is_gone_or_a_file_that_is_no_frag_is_refused() {
    let mut scene = building();
    let refusal =
        Loader::new().with_parent(ModelId(7), []).add_bytes(&mut scene, EDITS).unwrap_err();
    assert_eq!(refusal.to_string(), "the scene has no model 7");
    let refusal = Loader::new()
        .with_parent(PARENT, [])
        .add_file(&mut scene, fixture("square.gltf"))
        .unwrap_err();
    assert!(refusal.to_string().contains("`parent` is only for a .frag delta"));
    assert_eq!(scene.models().count(), 1);
}

#[test]
#[ignore = "needs the outside models of SNAPPICK_SHARED"]
fn the_editors_own_subsets_edit_and_undo() {
    let file = |name: &str| {
        std::fs::read(shared_dir().unwrap().join(format!("models/edits/{name}.frag"))).unwrap()
    };
    let mut scene = building();
    add(&mut scene, Loader::new(), &file("undo-lifted"));
    for subset in ["subset-doors", "subset-slabs"] {
        assert_eq!(add(&mut scene, Loader::new(), &file(subset)).warnings, []);
    }
    assert_eq!(state(&scene), (vec!["IFCDOOR"], 4));
    add(&mut scene, Loader::new().with_parent(PARENT, []), &file("undo-undone"));
    assert_eq!(state(&scene), (vec![], 4));
}
