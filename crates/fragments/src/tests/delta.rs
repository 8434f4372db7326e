//! Deltas list the edited items, but describe all of them.

use pick_core::ItemId;
use pick_scene::Scene;

use super::*;
use crate::{FragFile, read_delta};

const CREATED: u32 = 1000;

/// The small model's delta after the door was renamed and an item created.
fn delta() -> Document {
    let mut writer = small_model();
    let info = ItemInfo::default().with_category("IFCBEAM").with_name("New");
    writer.add_item(LocalId(CREATED), info).unwrap();
    let mut document = writer.document;
    document.attributes[2] = vec![r#"["Name","Renamed","IFCLABEL"]"#.into()];
    document.local_ids = vec![DOOR, CREATED];
    document.slot_items = vec![1, 0];
    document.samples.truncate(2);
    document
}

fn without_the_wall(mut document: Document) -> Document {
    document.categories.remove(1);
    document.attributes.remove(1);
    document.guids.retain(|&(id, _)| id != WALL);
    document
}

fn load_on(delta: &Document, parent: &Document) -> Result<Model, FragError> {
    read_delta(&delta.encode(), &load(parent), &Limits::default())
}

#[test]
fn with_its_parent_a_delta_has_the_edited_names() {
    let model = load_on(&delta(), &small_model().document).unwrap();
    assert_eq!(describe(&model, DOOR), [Some("IFCDOOR"), Some("Renamed"), Some("door-guid")]);
    assert_eq!(describe(&model, CREATED), [Some("IFCBEAM"), Some("New"), None]);
    assert_eq!((model.items().len(), model.triangle_count(), model.warnings()), (2, 24, &[][..]));
}

#[test]
fn alone_a_delta_has_no_names_and_says_why() {
    let model = load(&delta());
    assert_eq!(describe(&model, DOOR), [None, None, Some("door-guid")]);
    assert!(model.warnings()[0].message.contains("this is a delta"));
}

#[test]
fn a_deleted_item_shifts_the_rows_and_is_hidden_in_the_parent() {
    let parent = small_model().document;
    let delta = load_on(&without_the_wall(delta()), &parent).unwrap();
    assert_eq!([DOOR, CREATED].map(|id| describe(&delta, id)[1]), [Some("Renamed"), Some("New")]);

    let mut scene = Scene::new();
    let parent = scene.add_model(load(&parent));
    scene.add_delta(parent, delta).unwrap();
    let visible = [WALL, DOOR, BAR].map(|id| scene.is_visible(ItemId::new(parent, LocalId(id))));
    assert_eq!(visible, [false, false, true]);
}

#[test]
fn a_deletion_that_leaves_no_trace_keeps_the_parents_names_and_warns() {
    let mut parent = small_model().document;
    parent.guids.retain(|&(id, _)| id != WALL);
    let model = load_on(&without_the_wall(delta()), &parent).unwrap();
    assert_eq!([DOOR, CREATED].map(|id| describe(&model, id)[1]), [Some("Tür \"A\""), Some("New")]);
    assert_eq!(model.warnings().len(), 1);
}

#[test]
fn an_empty_delta_hides_nothing() {
    let model = load_on(&Writer::new("").document, &small_model().document).unwrap();
    assert_eq!(model.items().len(), 0);
}

#[test]
fn another_model_is_refused_as_the_parent() {
    let mut same_ids = small_model().document;
    same_ids.guids.iter_mut().for_each(|(_, guid)| guid.push('2'));
    for parent in [one_shell(cuboid([1.0; 3])), same_ids] {
        assert!(matches!(load_on(&delta(), &parent), Err(FragError::WrongParent)));
    }
}

#[test]
fn a_delta_knows_its_parent_among_other_files() {
    let files = [delta(), small_model().document, one_shell(cuboid([1.0; 3]))].map(|d| d.encode());
    let files = files.each_ref().map(|bytes| FragFile::open(bytes, &Limits::default()).unwrap());
    assert_eq!(files.each_ref().map(FragFile::is_delta), [true, false, false]);
    assert_eq!(files.each_ref().map(|file| files[0].is_delta_of(file)), [false, true, false]);
    assert!(!files[1].is_delta_of(&files[1]));
}

/// The door alone, laid out as the editor lays out a subset.
fn subset() -> Document {
    let mut document = small_model().document;
    (document.local_ids, document.slot_items) = (vec![DOOR], vec![0; 3]);
    document.samples = document.samples.split_off(1);
    document.samples.truncate(1);
    document
}

#[test]
fn a_subset_has_changed_neither_a_name_nor_a_place_nor_a_property() {
    let parent = small_model().document;
    let is_subset = |edit: fn(&mut Document)| {
        let mut document = subset();
        edit(&mut document);
        crate::is_subset_of(&load_on(&document, &parent).unwrap(), &load(&parent))
    };
    assert!(is_subset(|_| {}));
    assert!(!is_subset(|own| own.attributes[2] = vec![r#"["Name","Renamed","IFCLABEL"]"#.into()]));
    assert!(!is_subset(|own| own.attributes[2].push(r#"["Tag","7","IFCLABEL"]"#.into())));
    assert!(!is_subset(|own| own.samples = small_model().document.samples[..1].into()));
    assert!(!is_subset(|own| own.samples.clear()));
}

#[test]
fn the_sample_files_are_the_small_model_its_subset_and_its_delta() {
    assert_eq!(small_model().document.encode(), include_bytes!("../../samples/whole.frag"));
    assert_eq!(subset().encode(), include_bytes!("../../samples/subset.frag"));
    assert_eq!(delta().encode(), include_bytes!("../../samples/edits.frag"));
}
