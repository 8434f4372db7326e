//! Buffers as other writers lay them out, built slot by slot without our schema's builders.

use flatbuffers::{FlatBufferBuilder, UnionWIPOffset, WIPOffset};

use super::*;
use crate::is_frag;
use crate::schema::{KIND_SHELL, Paint, Representation, Sample};
use crate::write::document::to_transform;

type Offset = WIPOffset<UnionWIPOffset>;

fn table(b: &mut FlatBufferBuilder<'_>, slots: &[(u16, Offset)]) -> Offset {
    let start = b.start_table();
    for &(slot, value) in slots {
        b.push_slot_always(4 + 2 * slot, value);
    }
    b.end_table(start).as_union_value()
}

/// One triangle of item 42, in the slots that writer 3.0 had, with other types from slot 12 on.
fn old_file(root_slots: u16, identifier: Option<&str>) -> Vec<u8> {
    let b = &mut FlatBufferBuilder::new();
    let indices = b.create_vector(&[0_u16, 1, 2]).as_union_value();
    let face = table(b, &[(0, indices)]);
    let faces = b.create_vector(&[face]).as_union_value();
    let points = [Vec3::ZERO, Vec3::X, Vec3::Y].map(crate::schema::Float3::from);
    let point_vector = b.create_vector(&points).as_union_value();
    let shell = table(b, &[(0, faces), (2, point_vector)]);
    let transforms = b.create_vector(&[to_transform(shifted(0.0, 0.0, 1.0))]).as_union_value();
    let representation = Representation::new(0, &points[0], &Vec3::ONE.into(), KIND_SHELL);
    let slots = [
        (1, b.create_vector(&[0_u32]).as_union_value()),
        (2, b.create_vector(&[Sample::new(0, 0, 0, 0)]).as_union_value()),
        (3, b.create_vector(&[representation]).as_union_value()),
        (4, b.create_vector(&[Paint::new(1, 2, 3, 255, 0, 0)]).as_union_value()),
        (6, b.create_vector(&[shell]).as_union_value()),
        (7, transforms),
        (8, transforms),
    ];
    let category = b.create_string("IFCSLAB");
    let mut slots = vec![
        (4, b.create_vector(&[42_u32]).as_union_value()),
        (5, b.create_vector(&[category]).as_union_value()),
        (6, table(b, &slots)),
    ];
    // Followed as strings or tables, these numbers lead far out of the buffer.
    let alignments = b.create_vector(&[u32::MAX; 3]).as_union_value();
    slots.extend((12..root_slots).map(|slot| (slot, alignments)));
    let root = table(b, &slots);
    b.finish(root, identifier);
    b.finished_data().to_vec()
}

#[test]
fn older_writers_lack_vectors_and_have_other_late_slots() {
    for (root_slots, identifier) in [(7, None), (14, None), (16, None), (15, Some("0001"))] {
        let model = try_read(&old_file(root_slots, identifier)).unwrap();
        assert_eq!(describe(&model, 42), [Some("IFCSLAB"), None, None]);
        let corners = [DVec3::ZERO, DVec3::X, DVec3::Y].map(|corner| corner + 2.0 * DVec3::Z);
        assert_eq!((triangles_of(&model, 42), model.warnings()), (vec![corners], &[][..]));
    }
}

#[test]
fn fields_may_lie_past_the_size_that_their_table_declares() {
    let mut bytes = small_model().document.encode();
    let meshes =
        flatbuffers::root::<crate::schema::RootGeometry>(&bytes).unwrap().meshes().unwrap();
    let at = meshes._tab.loc();
    let back = i32::from_le_bytes(*bytes[at..].first_chunk().unwrap());
    let vtable = (at as i32 - back) as usize;
    bytes[vtable + 2..vtable + 4].copy_from_slice(&4_u16.to_le_bytes());
    assert_eq!(try_read(&bytes).unwrap().triangle_count(), 44);
}

#[test]
fn a_raw_file_is_read_at_any_address_and_whatever_its_first_byte() {
    // A root at 0x28 has the low bits of a zlib header, and one at 0xf8 its check bits too.
    let bytes = old_file(7, None);
    let root = usize::from(bytes[0]);
    for moved_root in [0x28, 0x78, 0xf8] {
        let padding = vec![0; moved_root - root];
        let padded = [&[0, moved_root as u8, 0, 0, 0], &padding[..], &bytes[4..]].concat();
        assert_eq!(try_read(&padded[1..]).unwrap().triangle_count(), 1);
    }
}

#[test]
fn version_2_and_earlier_are_recognised_and_refused() {
    for (matrix_slot, last_slot) in [(2, 18), (1, 12)] {
        let b = &mut FlatBufferBuilder::new();
        let matrix = b.create_vector(&glam::Mat4::IDENTITY.to_cols_array()).as_union_value();
        let empty = b.create_vector::<u32>(&[]).as_union_value();
        let root = table(b, &[(matrix_slot, matrix), (6, empty), (last_slot, empty)]);
        b.finish(root, None);
        assert!(is_frag(b.finished_data()));
        assert!(matches!(try_read(b.finished_data()), Err(FragError::Version2)));
    }
}
