//! Damaged files give a model with finite bounds, or a one-line error.

use std::sync::LazyLock;

use pick_core::{Camera, View};
use pick_scene::{Limits, Model, Scene};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::compression::{draco_square, meshopt_square};
use super::file::{File, words};
use super::folder::{Folder, down_from, tileset};
use super::geometry::{instanced_square, morphed_square, skinned_square, sparse_square};
use super::properties::{hierarchy, with_metadata};
use super::tile_formats::{draco_gltf_points, draco_points, plain_points, three_trees};
use super::tilesets::{composite, two_levels};
use super::{hit_at, implicit, packed, properties_of, scene_of};
use crate::{GltfError, NoResolver, TileStream, TilesetOptions, read, read_tileset};

static SEEDS: LazyLock<Vec<File>> = LazyLock::new(|| {
    let mut annotated = File::square();
    annotated.primitive()["mode"] = 5.into();
    annotated.primitive()["attributes"]["_FEATURE_ID_0"] = 1.into();
    annotated.primitive()["extensions"] = json!({
        "EXT_mesh_features": {"featureIds": [{"attribute": 0, "nullFeatureId": 1}]},
        "EXT_mesh_primitive_edge_visibility": {"visibility": 1, "lineStrings": [{"indices": 1}]},
        "CESIUM_primitive_outline": {"indices": 1},
    });
    vec![
        annotated,
        with_metadata(),
        draco_gltf_points(1),
        #[cfg(feature = "masks")]
        super::masks::card(&super::masks::images()[0]),
        #[cfg(feature = "masks")]
        super::masks::card(&super::masks::images()[3]),
        sparse_square(),
        instanced_square(),
        morphed_square(),
        skinned_square(),
        draco_square(0),
        draco_square(7),
        meshopt_square("EXT_meshopt_compression", 0, "TRIANGLES"),
        meshopt_square("KHR_meshopt_compression", 1, "INDICES"),
    ]
});

static TILES: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| {
    vec![
        three_trees(true),
        plain_points(),
        draco_points(0, 3),
        draco_points(1, 3),
        hierarchy(),
        packed::gzip(&plain_points()),
    ]
});

fn limits() -> Limits {
    Limits::default().with_tiles(1 << 10).with_inflated_bytes(1 << 22).with_instances(1 << 12)
}

fn check(outcome: Result<Vec<Model>, GltfError>) {
    match outcome {
        Ok(models) => {
            let mut bounds = models.iter().filter_map(Model::bounds);
            assert!(bounds.all(|bounds| bounds.min.is_finite() && bounds.max.is_finite()));
            for model in models {
                assert!(properties_of(&model, 1).is_object());
                assert!(
                    hit_at(&scene_of(model), [0.25, 0.75]).is_none_or(|hit| hit.point.is_finite())
                );
            }
        }
        Err(error) => assert!(!error.to_string().contains(char::is_control), "{error:?}"),
    }
}

fn leaves<'a>(value: &'a mut Value, found: &mut Vec<&'a mut Value>) {
    match value {
        Value::Array(list) => list.iter_mut().for_each(|value| leaves(value, found)),
        Value::Object(map) => map.values_mut().for_each(|value| leaves(value, found)),
        leaf => found.push(leaf),
    }
}

fn edit_json(json: &mut Value, edits: Vec<(Index, Value)>) {
    let mut found = Vec::new();
    leaves(json, &mut found);
    for (at, value) in edits {
        **at.get_mut(&mut found) = value;
    }
}

fn edit_bytes(bytes: &mut [u8], edits: Vec<(Index, u8)>) {
    edits.into_iter().for_each(|(at, byte)| *at.get_mut(bytes) = byte);
}

fn json_edits() -> impl Strategy<Value = Vec<(Index, Value)>> {
    let odd = json!([
        null,
        -1,
        0.5,
        255,
        65536,
        u32::MAX,
        1e14,
        1e300,
        -1e-300,
        5120,
        5123,
        5125,
        "\n",
        "VEC4"
    ]);
    let value = prop_oneof![(0..8).prop_map(Value::from), select(odd.as_array().unwrap().clone())];
    prop::collection::vec((any::<Index>(), value), 1..4)
}

fn byte_edits() -> impl Strategy<Value = Vec<(Index, u8)>> {
    prop::collection::vec(any::<(Index, u8)>(), 1..5)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 4000,
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn damaged_json(seed in any::<Index>(), edits in json_edits()) {
        let mut file = seed.get(&SEEDS).clone();
        edit_json(&mut file.json, edits);
        check(file.read(&limits()).map(|model| vec![model]));
    }

    #[test]
    fn damaged_buffers(seed in any::<Index>(), edits in byte_edits()) {
        let mut file = seed.get(&SEEDS).clone();
        edit_bytes(&mut file.binary, edits);
        check(file.read(&limits()).map(|model| vec![model]));
    }

    #[test]
    fn damaged_containers(seed in any::<Index>(), edits in byte_edits()) {
        let mut bytes = seed.get(&SEEDS).b3dm(r#"{"RTC_CENTER":{"byteOffset":0}}"#, &[0; 12]);
        edit_bytes(&mut bytes[..120], edits);
        check(read(&bytes, &NoResolver, &limits()).map(|model| vec![model]));
    }

    #[test]
    fn damaged_tiles(seed in any::<Index>(), edits in byte_edits()) {
        let mut bytes = seed.get(&TILES).clone();
        edit_bytes(&mut bytes, edits);
        check(read(&bytes, &NoResolver, &limits()).map(|model| vec![model]));
    }

    #[test]
    fn damaged_feature_and_batch_tables(seed in any::<Index>(), edits in json_edits(), table in 0..2_usize) {
        let bytes = seed.get(&TILES[..5]);
        let word = |i: usize| u32::from_le_bytes(bytes.as_chunks().0[i]) as usize;
        let start = if bytes.starts_with(b"i3dm") { 32 } else { 28 } + table * (word(3) + word(4));
        let (length_at, end) = (12 + 8 * table, start + word(3 + 2 * table));
        let mut json: Value = serde_json::from_slice(&bytes[start..end]).unwrap();
        edit_json(&mut json, edits);
        let text = json.to_string();
        let parts = [&bytes[..length_at], &words(&[text.len()]), &bytes[length_at + 4..start], text.as_bytes(), &bytes[end..]];
        check(read(&parts.concat(), &NoResolver, &limits()).map(|model| vec![model]));
    }

    #[test]
    fn damaged_archives(method in select(&packed::METHODS[..]), edits in byte_edits()) {
        let mut bytes = packed::archive(method);
        edit_bytes(&mut bytes, edits);
        check(Folder { limits: limits(), ..Folder::default() }.read(&bytes).map(|tileset| tileset.models));
    }

    #[test]
    fn damaged_implicit_trees(edits in json_edits(), subtree_edits in byte_edits(), edits_root: bool) {
        let (mut root, mut folder) = (implicit::root("QUADTREE", [2, 4]), Folder { limits: limits(), ..implicit::sparse() });
        if edits_root {
            edit_json(&mut root, edits);
        } else {
            edit_bytes(folder.files.get_mut("s/0.0.0").unwrap(), subtree_edits);
        }
        let folder = folder.with("top", tileset(root));
        check(folder.read(&folder.files["top"]).map(|tileset| tileset.models));

        let (mut scene, mut stream) = (Scene::new(), TileStream::new("top").with_limits(limits()).with_budget_bytes(20_000));
        for _ in 0..5 {
            let wanted = stream.update(&mut scene, &down_from([300.0, -100.0, 90.0])).map(|update| update.wanted);
            for request in wanted.unwrap_or_default() {
                stream.supply(&request.uri, Ok::<_, &str>(folder.files.get(&request.uri).cloned().unwrap_or_else(|| File::square().glb())));
            }
        }
        prop_assert!(stream.byte_len() <= 20_000);
    }

    #[test]
    fn damaged_tilesets(edits in json_edits(), content_edits in byte_edits(), choice in 0..4) {
        let (mut json, mut content) = (json!({"root": two_levels()}), composite());
        json["root"]["children"][0]["boundingVolume"] = json!({"region": [0, 0, 1, 1, 0, 9]});
        if choice < 3 {
            edit_json(&mut json, edits);
        } else {
            edit_bytes(&mut content[..60], content_edits);
        }
        let camera = Camera::perspective([0.0, 0.0, 400.0], [0.0; 3], [0.0, 1.0, 0.0], 2.5);
        let options = match choice {
            0 => TilesetOptions::default(),
            _ => TilesetOptions::default().with_view(View::new(camera, [999.0; 2]).unwrap(), 1.0),
        };
        let resolver = |_: &str| Ok(content.clone());
        let outcome = read_tileset(json.to_string().as_bytes(), &resolver, &options, &limits());
        check(outcome.map(|tileset| tileset.models));
    }
}
