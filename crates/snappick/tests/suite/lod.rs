//! Thin items are picked as the wires that a viewer draws for them.

use snappick::fragments::{Compression, Shell, Writer};
use snappick::glam::{DAffine3, DVec3};
use snappick::*;
use snappick_testkit::LookAt;
use snappick_testkit::scenes::cuboid;

use crate::{ask, assert_near, hit, item, target_at};

const BAR: Target = item(1);
const DOOR: Target = item(2);

/// A 50 mm bar 55 m away and a door 3 m behind it, through a `.frag` file.
fn mullion() -> (Scene, LookAt) {
    let mut writer = Writer::new("mullion");
    let solids = [
        cuboid([-0.025, -1.5, -0.025], [0.025, 1.5, 0.025]),
        cuboid([-2.0, -2.0, -3.6], [2.0, 2.0, -3.0]),
    ];
    for (id, triangles) in (1..).map(LocalId).zip(solids) {
        let faces = (0..triangles.len() as u32).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]);
        let shape =
            writer.add_shell(faces.fold(Shell::new(triangles.concat()), Shell::with_face)).unwrap();
        writer.add_item(id, ItemInfo::default()).unwrap();
        writer.add_instance(id, shape, DAffine3::IDENTITY, Material::default()).unwrap();
    }
    let mut scene = Scene::new();
    Loader::new().add_bytes(&mut scene, &writer.to_bytes(Compression::Zlib).unwrap()).unwrap();
    (scene, LookAt::new([0.0, 0.0, 55.0], [0.0; 3]))
}

#[test]
fn a_larger_window_no_wires_or_a_models_own_detail_leave_the_bar_whole() {
    let (mut scene, camera) = mullion();
    let bar = |scene: &Scene, lod: Option<Lod>| {
        scene.drawn(ModelId(0), &camera.view().with_lod(lod)).next().unwrap().detail
    };
    let coarse = Lod::default();
    let lods = [coarse, coarse.with_size_px(20_000.0), coarse.with_wires(false)];
    assert_eq!(lods.map(|lod| bar(&scene, Some(lod))), [Detail::Wire, Detail::Full, Detail::Full]);
    scene.set_lod(ModelId(0), None).unwrap();
    assert_eq!(bar(&scene, Some(coarse)), Detail::Full);
    scene.set_lod(ModelId(0), coarse).unwrap();
    let of_views = [Some(lods[2]), Some(lods[1]), None];
    assert_eq!(of_views.map(|lod| bar(&scene, lod)), [Detail::Wire, Detail::Full, Detail::Full]);
}

#[test]
fn beside_the_bar_its_wire_is_picked_only_with_lod_on() {
    let (mut scene, camera) = mullion();
    let (full, reduced) = (camera.view(), camera.view().with_lod(Lod::default()));
    for x in [639.3, 640.7] {
        let wire = hit(&scene, &reduced, &Pick::at([x, 355.0])).unwrap();
        assert_eq!((wire.target, wire.on, wire.normal), (BAR, HitOn::Lod, None));
        assert_eq!(target_at(&scene, &full, [x, 355.0]), Some(DOOR));
    }
    assert_eq!(target_at(&scene, &reduced, [641.2, 355.0]), Some(DOOR));
    let layers = ask(&scene, &reduced, &Drill::at([640.7, 355.0]));
    assert_eq!(layers.iter().map(|hit| hit.target).collect::<Vec<_>>(), [BAR, DOOR]);

    scene.set_visible(BAR, false).unwrap();
    assert_eq!(target_at(&scene, &reduced, [640.7, 355.0]), Some(DOOR));
}

#[test]
fn on_the_bar_a_wire_gives_the_real_surface() {
    let (scene, camera) = mullion();
    let pick = Pick::at([640.1, 355.0]);
    let real = hit(&scene, &camera.view().with_lod(Lod::default()), &pick).unwrap();
    assert_eq!((real.target, real.on, real.normal), (BAR, HitOn::Surface, Some(DVec3::Z)));
    assert_eq!(Some(real), hit(&scene, &camera.view(), &pick));
}

#[test]
fn a_wire_snaps_to_its_items_real_edges() {
    let (scene, camera) = mullion();
    let corner = DVec3::new(0.025, 1.5, 0.025);
    let snap = Snap::at(camera.project(corner) + snappick::glam::DVec2::new(3.0, -2.0));
    assert_near(ask(&scene, &camera.view().with_lod(Lod::default()), &snap).unwrap().point, corner);
}

#[test]
fn far_enough_away_the_bar_is_not_drawn_at_all() {
    let (scene, _) = mullion();
    let far = LookAt { far: 1e5, ..LookAt::new([0.0, 0.0, 5000.0], [0.0; 3]) }.view();
    assert_eq!(target_at(&scene, &far, [640.001, 360.05]), Some(BAR));
    assert_ne!(target_at(&scene, &far.with_lod(Lod::default()), [640.001, 360.05]), Some(BAR));
}
