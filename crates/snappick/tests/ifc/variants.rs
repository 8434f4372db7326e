//! The house as people and programs really save it.

use std::io::Write;

use flate2::write::DeflateEncoder;
use rawzip::{CompressionMethod, ZipArchiveWriter};
use snappick::CoordinateSystem;
use snappick_testkit::house::Unit;

use super::*;

pub(super) fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = ZipArchiveWriter::new(Vec::new());
    for &(name, bytes) in files {
        let file = archive.new_file(name).compression_method(CompressionMethod::DEFLATE);
        let (mut entry, config) = file.start().unwrap();
        let mut writer = config.wrap(DeflateEncoder::new(&mut entry, flate2::Compression::fast()));
        writer.write_all(bytes).unwrap();
        let (encoder, descriptor) = writer.finish().unwrap();
        encoder.finish().unwrap();
        entry.finish(descriptor).unwrap();
    }
    archive.finish().unwrap()
}

/// For each drawn item its class, name and storey, and the corners of its box on the map.
fn summary(scene: &Scene) -> Vec<(String, [DVec3; 2])> {
    let of_instance = |instance: &snappick::Instance| {
        let item = ItemId::new(MODEL, instance.local_id());
        let (info, storey) = (scene.item(item).unwrap(), scene.storey(item).unwrap());
        let bounds = instance.mesh().bounds().transformed(&instance.model_from_mesh());
        let on_map =
            |corner| scene.source_from_world(MODEL, CoordinateSystem::Map, corner).unwrap();
        let words = (info.category, info.name, &storey.name, storey.elevation.map(f64::round));
        (format!("{words:?}"), [bounds.min, bounds.max].map(on_map))
    };
    model(scene).instances().iter().map(of_instance).collect()
}

#[track_caller]
fn assert_is_the_house(variant: &str, bytes: impl AsRef<[u8]>) {
    let [clean, found] = [load(house()), load(bytes)].map(|scene| summary(&scene));
    assert_eq!(found.len(), 24, "{variant}");
    for ((words, corners), (clean_words, clean_corners)) in found.iter().zip(&clean) {
        assert_eq!(words, clean_words, "{variant}");
        assert!((0..2).all(|i| corners[i].distance(clean_corners[i]) < 1e-6), "{variant}: {words}");
    }
}

#[test]
fn marks_line_ends_comments_and_case_change_nothing() {
    let text = house();
    for (variant, text) in [
        ("a byte-order mark", format!("\u{feff}{text}")),
        ("CRLF", text.replace('\n', "\r\n")),
        ("CR", text.replace('\n', "\r")),
        ("one line", text.replace('\n', "")),
        ("wrapped records", text.replace(",#", ",\r\n  #").replace('=', " = ")),
        ("broken names", text.replace("Level ", "Lev\r\nel ").replace("Door ", "Door\n ")),
        ("a comment first", format!("\n/* {} */\n{text}", "Exported. ".repeat(300))),
        ("comments in it", text.replace("\n#", "\n/* #1=IFCWALL(); */#")),
        ("padding after it", format!("{text}\r\n\u{1a}{}", "\0".repeat(4096))),
        ("keywords in lower case", text.replace("=IFC", "=ifc")),
    ] {
        assert_is_the_house(variant, text);
    }
}

#[test]
fn millimetres_and_feet_change_nothing() {
    for unit in [Unit::Millimetre, Unit::Foot] {
        assert_is_the_house(&format!("{unit:?}"), House { unit, ..House::default() }.ifc());
    }
}

#[test]
fn an_archive_may_have_other_files_before_the_model() {
    let (text, picture) =
        (house(), Vec::from_iter((0..4_000_u32).flat_map(|i| i.pow(2).to_le_bytes())));
    assert_is_the_house("alone", zip(&[("house.ifc", text.as_bytes())]));
    let others = [
        ("oak.png", &picture[..]),
        ("__MACOSX/._HOUSE.IFC", b"\0\x05"),
        ("a/HOUSE.IFC", text.as_bytes()),
    ];
    assert_is_the_house("with others", zip(&others));
}

#[test]
fn accents_are_the_same_in_each_of_their_escapes() {
    for written in [r"T\X2\00FC\X0\r ''A''", r"T\X\FCr ''A''", r"T\S\|r ''A''", "Tür ''A''"] {
        let text =
            edited(&edited(&house(), "Door 0.0", written), "Level 0", &format!("{written}."));
        let scene = load(edited(&text, "EI30", written));
        let door = named(&scene, "Tür 'A'");
        assert_eq!(scene.storey(door).unwrap().name, "Tür 'A'.");
        assert_eq!(scene.properties(door)["Pset_DoorCommon"]["FireRating"], "Tür 'A'");
    }
}
