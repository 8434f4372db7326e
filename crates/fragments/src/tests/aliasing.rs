//! Small files whose tables refer to the same data over and over.

use std::sync::Arc;

use flatbuffers::FlatBufferBuilder;

use super::*;
use crate::schema::{self, Sample};

fn finish<'a>(b: &mut FlatBufferBuilder<'a>, args: &schema::RootArgs<'a>) -> Vec<u8> {
    let root = schema::Root::create(b, args);
    b.finish(root, None);
    b.finished_data().to_vec()
}

/// `shells` times the same shell, of `faces` times the same face.
fn aliased_shells(shells: usize, faces: usize, points: usize) -> Vec<u8> {
    let b = &mut FlatBufferBuilder::new();
    let indices = Some(b.create_vector(&vec![0_u16; points]));
    let face = schema::Loop16::create(b, &schema::Loop16Args { indices, face: 0 });
    let faces = Some(b.create_vector(&vec![face; faces]));
    let shell = schema::Shell::create(b, &schema::ShellArgs { faces, ..Default::default() });
    let shells = Some(b.create_vector(&vec![shell; shells]));
    let meshes =
        Some(schema::Meshes::create(b, &schema::MeshesArgs { shells, ..Default::default() }));
    finish(b, &schema::RootArgs { meshes, ..Default::default() })
}

/// `items` items that all have the one attribute `key`, of `length` bytes.
fn aliased_attributes(items: u32, key: &str, length: usize) -> Vec<u8> {
    let b = &mut FlatBufferBuilder::new();
    let text = b.create_string(&format!(r#"["{key}","{}"]"#, "x".repeat(length)));
    let entries = Some(b.create_vector(&[text]));
    let attributes = schema::Attributes::create(b, &schema::AttributesArgs { entries });
    let category = b.create_string("IFCWALL");
    let args = schema::RootArgs {
        meshes: Some(schema::Meshes::create(b, &schema::MeshesArgs::default())),
        local_ids: Some(b.create_vector_from_iter(0..items)),
        categories: Some(b.create_vector(&vec![category; items as usize])),
        attributes: Some(b.create_vector(&vec![attributes; items as usize])),
        ..Default::default()
    };
    finish(b, &args)
}

#[test]
fn tables_that_share_a_large_vector_or_string_are_refused() {
    for bytes in [
        aliased_shells(50_000, 50_000, 3),
        aliased_shells(1, 50_000, 50_000),
        aliased_attributes(50_000, "Description", 500_000),
        aliased_attributes(10_000, "Name", 10_000),
    ] {
        assert!(bytes.len() < 2 << 20);
        assert!(matches!(try_read(&bytes), Err(FragError::Repetitive)));
    }
}

#[test]
fn honest_sharing_of_strings_is_accepted() {
    assert_eq!(
        try_read(&aliased_attributes(10_000, "Description", 10_000)).unwrap().items().len(),
        10_000
    );
}

#[test]
fn a_file_may_have_more_than_a_million_tables() {
    let model = try_read(&aliased_attributes(1_050_000, "Name", 8)).unwrap();
    assert_eq!(describe(&model, 1_049_999)[1], Some("xxxxxxxx"));
}

#[test]
fn representations_of_one_shell_share_its_mesh() {
    let mut document = one_shell(cuboid([1.0; 3]));
    document.representations = document.representations.repeat(2);
    document.samples.push(Sample::new(0, 0, 1, 0));
    let model = load(&document);
    assert!(Arc::ptr_eq(model.instances()[0].mesh(), model.instances()[1].mesh()));
}

#[test]
fn a_part_of_a_tube_is_swept_once_however_often_it_is_named() {
    let mut document = one_tube(0.01, vec![bend(0.1)]);
    let tube = &mut document.tubes[0];
    (tube.order, tube.kinds) = (tube.order.repeat(100_000), tube.kinds.repeat(100_000));
    let model = load(&document);
    assert_eq!((model.triangle_count(), model.warnings().len()), (44, 1));
}
