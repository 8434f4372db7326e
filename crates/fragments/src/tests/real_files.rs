//! Checks on files from the format's own importer and editor. `cargo xtask test` runs them when
//! `SNAPPICK_SHARED` names a folder that holds them in `models/`.

use std::collections::BTreeSet;
use std::path::Path;

use pick_core::{Camera, Lod, View};
use pick_scene::{Detail, MeshKind, Scene};

use super::*;
use crate::{FragFile, TileSet, read_delta};

fn file(name: &str) -> Vec<u8> {
    let folder = std::env::var_os("SNAPPICK_SHARED").expect("SNAPPICK_SHARED is set");
    std::fs::read(Path::new(&folder).join(format!("models/{name}.frag"))).unwrap()
}

#[test]
#[ignore = "needs the outside models of SNAPPICK_SHARED"]
fn the_census_holds() {
    // Items, items with geometry, instances and triangles, as the Fragments viewer counts them.
    for (name, counts, triangles) in [
        ("school_arq", [23_446, 5_512, 8_957], 599_911),
        ("school_str", [12_766, 1_526, 1_529], 157_435),
        ("small_test_edited", [494, 95, 311], 81_802),
        ("duplex", [7_156, 236, 713], 27_228),
        ("fzk_haus_v3_0_7", [8_359, 90, 252], 21_756),
        ("small_test", [492, 93, 308], 76_056),
        ("basin_two_sided", [9, 1, 1], 1_820),
        ("signs_far", [113, 23, 23], 1_426),
        ("no_geometry", [182, 0, 0], 0),
        ("open_house_v3_1_7", [48, 35, 38], 1_096),
        ("rebar_raw", [57, 35, 35], 18_644),
    ] {
        let bytes = file(name);
        let model = try_read(&bytes).unwrap();
        let drawn: BTreeSet<_> = model.instances().iter().map(|i| i.item().0).collect();
        assert_eq!([model.items().len(), drawn.len(), model.instances().len()], counts, "{name}");
        // The viewer drops some points that lie in a row, and we keep them.
        assert!(
            (triangles..=triangles + triangles / 500).contains(&model.triangle_count()),
            "{name}"
        );
        assert!(model.items().all(|(_, info)| info.category.is_some()), "{name}");
        assert_eq!(model.warnings(), [], "{name}");
    }
}

#[test]
#[ignore = "needs the outside models of SNAPPICK_SHARED"]
fn real_files_of_old_versions_are_refused() {
    for name in ["legacy_v2_box", "legacy_early"] {
        assert!(matches!(try_read(&file(name)), Err(FragError::Version2)));
    }
}

#[test]
#[ignore = "needs the outside models of SNAPPICK_SHARED"]
fn the_schools_levels_of_detail_are_the_viewers() {
    let bytes = file("school_arq");
    let mut scene = Scene::new();
    let id = scene.add_model(try_read(&bytes).unwrap());
    let mut tiles = TileSet::new();
    for (eye, target, expected) in [
        ([55.8541, 28.8209, 65.7798], [28.0, 3.0, 26.0], [3_566, 3_913, 1_478]),
        ([-153.2068, 105.606, 241.9539], [28.0, 3.0, 26.0], [1_434, 4_303, 3_220]),
    ] {
        let camera = Camera::perspective(eye, target, DVec3::Y, 60_f64.to_radians());
        let view = View::new(camera, [1280.0, 713.0]).unwrap().with_lod(Lod::default());
        let count = |detail| scene.drawn(id, &view).filter(|drawn| drawn.detail == detail).count();
        assert_eq!([Detail::Full, Detail::Wire, Detail::Nothing].map(count), expected);

        tiles.update(&scene, id, &view);
        let lines = tiles.tiles().filter(|tile| tile.kind() == MeshKind::Lines);
        assert_eq!(lines.map(|tile| tile.item_ids().len()).sum::<usize>(), expected[1]);
    }
}

#[test]
#[ignore = "needs the outside models of SNAPPICK_SHARED"]
fn a_real_delta_agrees_with_the_saved_edit() {
    let [parent, delta, saved] = ["small_test", "small_test_delta", "small_test_edited"].map(file);
    let limits = Limits::default();
    let open = |bytes| FragFile::open(bytes, &limits).unwrap();
    assert!(open(&delta).is_delta_of(&open(&parent)));
    assert!(!open(&saved).is_delta());

    let model = read_delta(&delta, &try_read(&parent).unwrap(), &limits).unwrap();
    let saved = try_read(&saved).unwrap();
    assert_eq!((model.items().len(), model.warnings()), (3, &[][..]));
    for (id, info) in model.items() {
        assert!(info.name.is_some());
        assert_eq!(Some(info), saved.item(id));
        assert_eq!(triangles_of(&model, id.0), triangles_of(&saved, id.0));
    }
    assert!(
        try_read(&delta).unwrap().items().all(|(_, info)| info.category.or(info.name).is_none())
    );
}
