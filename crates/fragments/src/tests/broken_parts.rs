//! A fault in the content costs that part, gives a warning, and leaves the rest.

use glam::Vec2;
use pick_scene::WarningKind::{self, BrokenGeometry, MissingData, Unsupported};

use super::*;
use crate::schema::{KIND_SHELL, Representation, Transform};
use crate::write::document::to_transform;

/// Damages the small model, and checks the triangles of its wall, door and bar and its one warning.
#[track_caller]
fn check(
    damage: impl FnOnce(&mut Document),
    triangles: [usize; 3],
    (kind, item, text): (WarningKind, Option<u32>, &str),
) {
    let mut document = small_model().document;
    damage(&mut document);
    let model = load(&document);
    assert_eq!([WALL, DOOR, BAR].map(|id| triangles_of(&model, id).len()), triangles);
    let [warning] = model.warnings() else { panic!("{:?}", model.warnings()) };
    assert_eq!((warning.kind, warning.item), (kind, item.map(LocalId)));
    assert!(warning.message.contains(text), "{warning}");
}

#[test]
fn a_loop_of_under_three_points_loses_nothing_and_is_no_warning() {
    let mut document = small_model().document;
    document.shells[0].faces.extend([vec![0, 1], vec![]]);
    let model = load(&document);
    assert_eq!((triangles_of(&model, WALL).len(), model.warnings()), (12, &[][..]));
}

#[test]
fn a_broken_loop_costs_only_itself() {
    let fault = |text| (BrokenGeometry, Some(WALL), text);
    check(|d| d.shells[0].faces[2][1] = 8, [10, 12, 20], fault("out of range"));
    check(|d| d.shells[0].points[0].y = f32::NAN, [6, 12, 20], fault("NaN or infinite point"));
    check(|d| d.shells[0].points[7].x = f32::INFINITY, [6, 12, 20], fault("(3 times)"));
    check(|d| d.shells[0].holes.push((Some(6), vec![0, 1, 2])), [12, 12, 20], fault("hole"));
    check(|d| d.shells[0].holes.push((Some(0), vec![0, 1, 99])), [12, 12, 20], fault("range"));
}

#[test]
fn a_polygon_that_crosses_itself_is_reported() {
    let fault = (BrokenGeometry, Some(WALL), "crosses itself");
    check(|d| d.shells[0].faces[0].swap(0, 1), [11, 12, 20], fault);
    let scribble = |d: &mut Document| {
        let points = (0..60_000).map(|i| Vec2::from_angle(i as f32 * 2.4).extend(0.0));
        d.shells[0].points.extend(points);
        d.shells[0].faces.push((8..60_008).collect());
    };
    check(scribble, [12, 12, 20], fault);
}

#[test]
fn a_broken_tube_costs_only_itself() {
    let fault = |text| (BrokenGeometry, Some(BAR), text);
    check(|d| d.tubes[0].radius = f64::NAN, [12, 12, 0], fault("radius"));
    check(|d| d.tubes[0].order[0] = 1, [12, 12, 0], fault("part of a tube"));
    check(|d| d.tubes[0].order.push(0), [12, 12, 20], fault("part of a tube"));
    let parts = [bend(f32::NAN), segment([0.0; 3], [1.0; 3]), TubePart::Polyline(vec![])];
    let tube = crate::write::document::Tube::new(0.01, &parts);
    check(|d| d.tubes[0] = tube, [12, 12, 20], fault("(2 times)"));
}

#[test]
fn a_stray_index_costs_only_its_sample() {
    let (no_door, door) = ([12, 0, 20], Some(DOOR));
    check(|d| d.samples[1].set_slot(3), no_door, (BrokenGeometry, None, "no item"));
    check(|d| d.slot_items[1] = 4, no_door, (BrokenGeometry, None, "no item"));
    check(|d| d.samples[1].set_representation(3), no_door, (BrokenGeometry, door, "range"));
    check(|d| d.representations[1].set_index(2), no_door, (BrokenGeometry, door, "range"));
    check(|d| d.representations[1].set_kind(9), no_door, (Unsupported, door, "neither"));
    check(|d| d.samples[1].set_local_transform(1), no_door, (BrokenGeometry, door, "transform"));
    check(|d| d.samples[1].set_paint(1), [12, 12, 20], (MissingData, door, "grey"));
}

#[test]
fn a_bad_transform_is_mended_or_costs_its_sample() {
    let place = |transform| move |d: &mut Document| d.slot_transforms[1] = transform;
    let fault = |text| (BrokenGeometry, Some(DOOR), text);
    check(place(to_transform(shifted(f64::NAN, 0.0, 0.0))), [12, 12, 20], fault("read as 0"));
    check(place(to_transform(shifted(1e300, 0.0, 0.0))), [12, 0, 20], fault("overflows"));
    check(place(Transform::default()), [12, 0, 20], fault("collapses"));
}

#[test]
fn a_bad_stored_box_is_replaced_by_the_real_one() {
    let mut document = one_shell(cuboid([4.0, 2.0, 2.0]));
    let nan = Vec3::NAN.into();
    document.representations[0] = Representation::new(0, &nan, &nan, KIND_SHELL);
    let wire = [Vec3::new(0.0, 1.0, 1.0), Vec3::new(4.0, 1.0, 1.0)];
    assert_eq!(load(&document).instances()[0].mesh().lod().unwrap().wires(), [wire]);
}

#[test]
fn rows_that_do_not_line_up_give_no_names_rather_than_wrong_ones() {
    let mut document = small_model().document;
    document.attributes.remove(0);
    assert_eq!(describe(&load(&document), WALL), [Some("IFCWALL"), None, Some("wall-guid")]);
    document.categories.remove(0);
    assert_eq!(describe(&load(&document), WALL), [None, None, Some("wall-guid")]);
    check(|d| d.local_ids[0] = WALL, [12, 12, 20], (MissingData, None, "repeat"));
}

#[test]
fn warnings_are_bounded() {
    let mut writer = Writer::new("many");
    let shape = writer.add_shell(cuboid([1.0; 3])).unwrap();
    for id in (0..1500).map(LocalId) {
        writer.add_item(id, ItemInfo::default()).unwrap();
        writer.add_instance(id, shape, DAffine3::IDENTITY, RED).unwrap();
    }
    writer.document.shells[0].faces[0][0] = 99;
    let model = load(&writer.document);
    assert_eq!(model.warnings().len(), 1001);
    assert_eq!(model.warnings()[1000].message, "500 more faults are not listed");
}
