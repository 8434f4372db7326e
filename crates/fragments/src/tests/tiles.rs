//! Tiles hold what the scene draws, and updates report exactly what changed.

use std::collections::BTreeSet;
use std::sync::Arc;

use pick_core::{Camera, ItemId, ItemIndex, Lod, ModelId, View};
use pick_scene::{Mesh, MeshKind, ModelBuilder, Scene};

use super::*;
use crate::{Tile, TileSet};

/// Looks along −z from `distance`, with level of detail on.
fn view_from(distance: f64) -> View {
    let camera =
        Camera::perspective(DVec3::Z * distance, DVec3::ZERO, DVec3::Y, 60_f64.to_radians());
    View::new(camera, [1280.0, 720.0]).unwrap().with_lod(Lod::default())
}

fn scene_of(model: Model) -> (Scene, ModelId) {
    let mut scene = Scene::new();
    let id = scene.add_model(model);
    (scene, id)
}

/// The vertices that the tiles hold for an item, in the model's frame.
fn vertices_of(tiles: &TileSet, model: &Model, id: u32, kind: MeshKind) -> Vec<DVec3> {
    let mut vertices = Vec::new();
    for tile in tiles.tiles().filter(|tile| tile.kind() == kind) {
        let primitives = tile.positions().chunks(tile.positions().len() / tile.item_ids().len());
        for (primitive, item_id) in primitives.zip(tile.item_ids()) {
            if model.local_id(ItemIndex(item_id - 1)) == Some(LocalId(id)) {
                vertices
                    .extend(primitive.iter().map(|&p| tile.origin() + Vec3::from(p).as_dvec3()));
            }
        }
    }
    vertices
}

#[test]
fn an_item_goes_from_full_to_wire_to_nothing() {
    let model = load(&small_model().document);
    let (scene, id) = scene_of(model.clone());
    let mut tiles = TileSet::new();
    let near = tiles.update(&scene, id, &view_from(1.0));
    assert_eq!(near.on_show, [WALL, DOOR, BAR].map(LocalId));
    assert_eq!(vertices_of(&tiles, &model, DOOR, MeshKind::Triangles).len(), 36);
    assert!(tiles.update(&scene, id, &view_from(2.0)).is_empty());

    // The door is 1 m wide, which is too thin from 277 m on.
    let far = tiles.update(&scene, id, &view_from(300.0));
    assert_eq!((far.on_show, far.off_show), (vec![], vec![]));
    assert_eq!(vertices_of(&tiles, &model, DOOR, MeshKind::Triangles), []);
    let wire = [DVec3::new(5.5, 0.0, 0.0625), DVec3::new(5.5, 2.0, 0.0625)];
    assert_eq!(vertices_of(&tiles, &model, DOOR, MeshKind::Lines), wire);
    let is_wire = |tile: &Arc<Tile>| tile.kind() == MeshKind::Lines;
    assert!(tiles.tiles().all(|tile| tile.is_wires() == is_wire(tile)));
    assert!(tiles.tiles().all(|tile| tile.stroke_size_px() == is_wire(tile).then_some(2.0)));

    assert_eq!(tiles.update(&scene, id, &view_from(1500.0)).off_show, [DOOR, BAR].map(LocalId));
    assert_eq!(tiles.items_on_show().collect::<Vec<_>>(), [LocalId(WALL)]);
}

#[test]
fn an_item_stays_on_show_until_its_last_tile_goes() {
    let mut writer = Writer::new("two sizes");
    writer.add_item(LocalId(1), ItemInfo::default()).unwrap();
    for size in [0.1, 5.0] {
        let shape = writer.add_shell(cuboid([size; 3])).unwrap();
        writer.add_instance(LocalId(1), shape, DAffine3::IDENTITY, RED).unwrap();
    }
    let (scene, id) = scene_of(load(&writer.document));
    let mut tiles = TileSet::new();
    assert_eq!(tiles.update(&scene, id, &view_from(6.0)).added.len(), 2);
    let changes = tiles.update(&scene, id, &view_from(100.0));
    assert_eq!((changes.removed.len(), changes.added.len(), changes.off_show.len()), (1, 0, 0));
    assert!(tiles.is_on_show(LocalId(1)));
    assert_eq!(tiles.update(&scene, id, &view_from(1e5)).off_show, [LocalId(1)]);
    assert!(!tiles.is_on_show(LocalId(1)));
}

#[test]
fn hiding_moving_and_removing_are_followed() {
    let model = load(&small_model().document);
    let (mut scene, id) = scene_of(model.clone());
    let (mut tiles, view) = (TileSet::new(), view_from(1.0).with_lod(None));
    tiles.update(&scene, id, &view);
    let door = ItemId::new(id, LocalId(DOOR));
    let before = vertices_of(&tiles, &model, DOOR, MeshKind::Triangles);

    for (round, x) in [3e7, 4e7].into_iter().enumerate() {
        scene.set_transform(door, shifted(x, 0.0, 0.0)).unwrap();
        let changes = tiles.update(&scene, id, &view);
        assert!(round == 0 || (changes.removed.len(), changes.added.len()) == (1, 1));
        let moved: Vec<_> = before.iter().map(|p| p + DVec3::X * x).collect();
        assert_eq!(vertices_of(&tiles, &model, DOOR, MeshKind::Triangles), moved);
    }
    scene.set_visible(door, false).unwrap();
    assert_eq!(tiles.update(&scene, id, &view).off_show, [LocalId(DOOR)]);
    scene.remove(id).unwrap();
    assert_eq!(tiles.update(&scene, id, &view).off_show, [WALL, BAR].map(LocalId));
    assert_eq!(tiles.tiles().count(), 0);
}

#[test]
fn alike_items_far_apart_keep_their_precision() {
    let mut writer = Writer::new("far");
    let shape = writer.add_shell(cuboid([0.3; 3])).unwrap();
    for (id, x) in [(1, 0.001), (2, 4_539_403.123_4), (3, 4_539_404.567_8)] {
        writer.add_item(LocalId(id), ItemInfo::default()).unwrap();
        writer.add_instance(LocalId(id), shape, shifted(x, 0.0, 0.0), RED).unwrap();
    }
    let model = load(&writer.document);
    let (scene, id) = scene_of(model.clone());
    let mut tiles = TileSet::new();
    tiles.update(&scene, id, &view_from(1.0).with_lod(None));
    for id in 1..=3 {
        let exact = triangles_of(&model, id).concat();
        let baked = vertices_of(&tiles, &model, id, MeshKind::Triangles);
        assert_eq!(baked.len(), 36);
        assert!(baked.iter().all(|p| exact.iter().any(|q| p.distance(*q) < 1e-6)));
    }
}

#[test]
fn lines_points_colours_and_mirrors_of_other_formats_are_carried() {
    let points = [Vec3::ZERO, Vec3::X, Vec3::Y];
    let green = [0, 255, 0, 255];
    let many = (0..70_000).map(|i| Vec3::X * i as f32).collect::<Vec<_>>();
    let mut builder = ModelBuilder::new();
    let item = builder.add_item(LocalId(1), ItemInfo::default());
    for mesh in [
        Mesh::triangles(&points, &[[0, 1, 2]]).unwrap(),
        Mesh::line_strip(&points, 1.0).unwrap().with_colors(vec![(1, green)]),
        Mesh::points(&many, 1.0).unwrap(),
    ] {
        let mirror = DAffine3::from_scale(DVec3::new(-1.0, 1.0, 1.0));
        builder.add_instance(item, &Arc::new(mesh), mirror, RED).unwrap();
    }
    let model = builder.build();
    let (scene, id) = scene_of(model.clone());
    let mut tiles = TileSet::new();
    let added = tiles.update(&scene, id, &view_from(1.0)).added;

    let triangle = vertices_of(&tiles, &model, 1, MeshKind::Triangles).try_into().unwrap();
    assert_eq!(area_vector(triangle), DVec3::Z * 0.5);
    let of_kind = |kind| added.iter().filter(move |tile| tile.kind() == kind);
    let mut colors = of_kind(MeshKind::Lines).next().unwrap().colors().unwrap().to_vec();
    colors.sort_unstable();
    assert_eq!(colors, [green, RED.color()]);
    let sizes: Vec<_> = of_kind(MeshKind::Points).map(|tile| tile.positions().len()).collect();
    assert_eq!(sizes, [65_536, 4_464]);
}

#[test]
fn lines_and_points_keep_their_sizes() {
    let ends = [Vec3::ZERO, Vec3::X];
    let mut builder = ModelBuilder::new();
    let item = builder.add_item(LocalId(1), ItemInfo::default());
    for mesh in
        [Mesh::line_strip(&ends, 1.5), Mesh::line_strip(&ends, 4.0), Mesh::points(&ends, 7.0)]
    {
        builder.add_instance(item, &Arc::new(mesh.unwrap()), DAffine3::IDENTITY, RED).unwrap();
    }
    let (scene, id) = scene_of(builder.build());
    let added = TileSet::new().update(&scene, id, &view_from(1.0)).added;
    let sizes: Vec<_> =
        added.iter().map(|tile| (tile.kind(), tile.stroke_size_px().unwrap())).collect();
    assert_eq!(sizes, [(MeshKind::Lines, 1.5), (MeshKind::Lines, 4.0), (MeshKind::Points, 7.0)]);
    assert!(!added.iter().any(|tile| tile.is_wires()));
}

#[test]
fn hidden_features_are_followed() {
    // Each point's x is its feature id.
    let points = [0.0, 1.0, 2.0].map(|x| Vec3::X * x);
    let mesh = Mesh::points(&points, 1.0).unwrap().with_feature_ids(vec![0, 1, 2]).unwrap();
    let mut builder = ModelBuilder::new();
    let item = builder.add_item(LocalId(1), ItemInfo::default());
    builder.add_instance(item, &Arc::new(mesh), DAffine3::IDENTITY, RED).unwrap();
    let (mut scene, id) = scene_of(builder.build());
    let (mut tiles, view, item) = (TileSet::new(), view_from(1.0), ItemId::new(id, LocalId(1)));
    let mut drawn = |scene: &Scene| {
        assert!(!tiles.update(scene, id, &view).is_empty());
        assert!(tiles.update(scene, id, &view).is_empty());
        let mut features = BTreeSet::new();
        for tile in tiles.tiles() {
            for (position, feature) in tile.positions().iter().zip(tile.feature_ids().unwrap()) {
                assert_eq!(tile.origin().x + f64::from(position[0]), f64::from(feature.unwrap()));
                features.extend(*feature);
            }
        }
        assert_eq!(tiles.is_on_show(LocalId(1)), !features.is_empty());
        Vec::from_iter(features)
    };
    assert_eq!(drawn(&scene), [0, 1, 2]);
    for (feature, visible, left) in
        [(1, false, &[0, 2][..]), (0, false, &[2]), (2, false, &[]), (1, true, &[1])]
    {
        scene.set_features_visible(item, [feature], visible).unwrap();
        assert_eq!(drawn(&scene), left);
    }
    scene.show_all();
    assert_eq!(drawn(&scene), [0, 1, 2]);
    scene.set_features_visible(item, [2, 0], false).unwrap();
    assert_eq!(drawn(&scene), [1]);
}

#[test]
fn following_the_changes_gives_the_tiles_of_a_fresh_set() {
    let mut writer = Writer::new("row");
    let shapes = [0.05, 0.3, 2.0].map(|size| writer.add_shell(cuboid([size, 1.0, size])).unwrap());
    for id in 0..3000 {
        writer.add_item(LocalId(id), ItemInfo::default()).unwrap();
        let placement = shifted(0.0, 0.0, f64::from(id) * -0.2);
        writer.add_instance(LocalId(id), shapes[id as usize % 3], placement, RED).unwrap();
    }
    let (scene, id) = scene_of(load(&writer.document));
    let (mut tiles, mut held, mut shown) = (TileSet::new(), BTreeSet::new(), BTreeSet::new());
    let content = |tiles: &TileSet| {
        tiles.tiles().map(|t| (t.positions().to_vec(), t.item_ids().to_vec())).collect::<Vec<_>>()
    };
    for distance in [3.0, 4.0, 50.0, 400.0, 20.0, 9000.0, 3.0] {
        let changes = tiles.update(&scene, id, &view_from(distance));
        assert!(changes.removed.iter().all(|tile| held.remove(tile)));
        assert!(changes.added.iter().all(|tile| held.insert(tile.id())));
        assert!(changes.off_show.iter().all(|item| shown.remove(&item.0)));
        assert!(changes.on_show.iter().all(|item| shown.insert(item.0)));
        assert_eq!(held, tiles.tiles().map(|tile| tile.id()).collect());
        let in_tiles = tiles.tiles().flat_map(|tile| tile.item_ids()).map(|id| id - 1);
        assert_eq!(shown, in_tiles.collect());

        let mut fresh = TileSet::new();
        fresh.update(&scene, id, &view_from(distance));
        assert!(content(&tiles) == content(&fresh));
    }
}
