use pick_core::{ItemId, LocalId, ModelId};
use pick_scene::{Limit, Limits, Model};
use serde_json::{Value, json};

use super::file::{File, data_uri, float_bytes, words};
use super::geometry::instanced_square;
use super::tile_formats::tile;
use super::{assert_limit, hit_at, properties_of, scene_of};
use crate::{NoResolver, read};

fn b3dm(rows: u32, batch_table: Value, binary: &[u8]) -> Vec<u8> {
    tile(
        b"b3dm",
        [(json!({"BATCH_LENGTH": rows}), &[]), (batch_table, binary)],
        &[],
        &File::square().glb(),
    )
}

fn model(bytes: &[u8]) -> Model {
    read(bytes, &NoResolver, &Limits::default()).unwrap()
}

#[test]
fn a_batch_table_has_json_of_any_kind_and_typed_columns() {
    let column = |offset: u32, component: &str, shape: &str| json!({"byteOffset": offset, "componentType": component, "type": shape});
    let table = json!({
        "tags": [null, {"use": ["mill", 2]}], "id": [1, u64::MAX], "short": ["only"], "extras": {"a": 1}, "none": null,
        "size": column(0, "FLOAT", "VEC2"), "floors": column(16, "BYTE", "SCALAR"), "stray": column(17, "DOUBLE", "SCALAR"),
    });
    let model =
        model(&b3dm(2, table, &[float_bytes(&[0.0, 0.0, 1.5, f32::NAN]), vec![3, 0xfe]].concat()));
    let wanted =
        json!({"tags": {"use": ["mill", 2]}, "id": u64::MAX, "size": [1.5, null], "floors": -2});
    assert_eq!([1, 2].map(|id| properties_of(&model, id)), [wanted, json!({})]);
    let [warning] = model.warnings() else { panic!("{:?}", model.warnings()) };
    assert!(warning.message.contains("\"stray\""), "{warning}");
}

#[test]
fn a_batch_length_of_0_loses_no_column() {
    let table = json!({"floors": {"byteOffset": 1, "componentType": "BYTE", "type": "SCALAR"}});
    assert_eq!(properties_of(&model(&b3dm(0, table, &[9, 3, 4])), 1), json!({"floors": 4}));
}

#[test]
fn a_broken_batch_table_costs_only_the_properties() {
    let model = model(&b3dm(1, json!([1]), &[]));
    assert!(
        model.triangle_count() == 2
            && model.warnings()[0].message.contains("properties are left out")
    );
}

pub(super) fn hierarchy() -> Vec<u8> {
    let classes = json!([
        {"length": 2, "instances": {"door": ["front", "back"], "colour": ["red", "blue"]}},
        {"length": 2, "instances": {"building": ["mill", "barn"], "colour": ["grey", "grey"]}},
    ]);
    // The last two are each other's parents.
    let hierarchy = json!({"classes": classes, "instancesLength": 4, "classIds": {"byteOffset": 0}, "parentCounts": [0, 1, 1, 1], "parentIds": [3, 3, 2]});
    b3dm(
        2,
        json!({"area": [1, 2], "extensions": {"3DTILES_batch_table_hierarchy": hierarchy}}),
        &[0, 0, 0, 0, 1, 0, 1, 0],
    )
}

#[test]
fn a_feature_inherits_what_it_lacks_from_its_ancestors() {
    let model = model(&hierarchy());
    assert_eq!(properties_of(&model, 0), json!({"area": 1, "door": "front", "colour": "red"}));
    assert_eq!(
        properties_of(&model, 1),
        json!({"area": 2, "door": "back", "colour": "blue", "building": "barn"})
    );
}

/// The square's second triangle is feature 1 of a table with every kind of column.
pub(super) fn with_metadata() -> File {
    let mut file = File::square();
    let class = json!({
        "name": {"type": "STRING"},
        "rooms": {"type": "STRING", "array": true},
        "listed": {"type": "BOOLEAN"},
        "flags": {"type": "BOOLEAN", "array": true, "count": 5},
        "use": {"type": "ENUM", "enumType": "use", "noData": "NONE", "default": "HOME"},
        "id": {"type": "SCALAR", "componentType": "UINT64"},
        "size": {"type": "VEC2", "componentType": "UINT8", "normalized": true, "offset": [1, 1], "scale": [9, 9]},
        "height": {"type": "SCALAR", "componentType": "FLOAT32", "noData": -0.1},
        "owner": {"type": "STRING", "default": "town"},
    });
    let stored = json!({
        "name": {"values": file.view("millTür".as_bytes()), "stringOffsets": file.view(&words(&[0, 4, 8]))},
        "rooms": {
            "values": file.view(b"abc"), "stringOffsets": file.view(&[0, 1, 3]), "stringOffsetType": "UINT8",
            "arrayOffsets": file.view(&words(&[0, 0, 2])),
        },
        "listed": {"values": file.view(&[0b10])},
        "flags": {"values": file.view(&[0b0010_0001, 0b10])},
        "use": {"values": file.view(&[9, 0, 7, 0])},
        "id": {"values": file.view(&[1_u64, u64::MAX].map(u64::to_le_bytes).concat())},
        "size": {"values": file.view(&[0, 0, 255, 51]), "scale": [10, 5]},
        "height": {"values": file.view(&float_bytes(&[-0.1, 2.5]))},
    });
    let uses = json!({"values": [{"name": "SHOP", "value": 7}, {"name": "NONE", "value": 9}]});
    file.json["extensions"] = json!({"EXT_structural_metadata": {
        "schema": {"classes": {"house": {"properties": class}}, "enums": {"use": uses}},
        "propertyTables": [{"class": "gone", "count": 9}, {"class": "house", "count": 2, "properties": stored}],
    }});
    file.primitive()["indices"] = file.bytes(&[0, 1, 2, 3, 0, 2]).into();
    file.primitive()["attributes"]["_FEATURE_ID_0"] = file.bytes(&[0, 0, 0, 1]).into();
    file.primitive()["extensions"] =
        json!({"EXT_mesh_features": {"featureIds": [{"attribute": 0, "propertyTable": 1}]}});
    file
}

#[test]
fn structural_metadata_gives_every_kind_of_property() {
    let mut file = with_metadata();
    let first = json!({
        "name": "mill", "rooms": [], "listed": false, "flags": [true, false, false, false, false], "use": "HOME", "id": 1,
        "size": [1.0, 1.0], "owner": "town",
    });
    let second = json!({
        "name": "Tür", "rooms": ["a", "bc"], "listed": true, "flags": [true, false, false, false, true], "use": "SHOP", "id": u64::MAX,
        "size": [11.0, 2.0], "height": 2.5, "owner": "town",
    });
    for _ in ["with the schema inside", "and in a file of its own"] {
        let model = file.model();
        assert_eq!((model.warnings(), properties_of(&model, 2)), (&[][..], json!({})));
        let scene = scene_of(model);
        let found = [[0.7, 0.2], [0.2, 0.7]]
            .map(|at| Value::from(scene.properties(&hit_at(&scene, at).unwrap())));
        assert_eq!(found, [first.clone(), second.clone()]);
        let metadata = &mut file.json["extensions"]["EXT_structural_metadata"];
        metadata["schemaUri"] = data_uri(metadata["schema"].take().to_string().as_bytes()).into();
    }
}

#[test]
fn each_primitive_has_its_own_table_and_a_broken_one_costs_only_the_properties() {
    let mut file = with_metadata();
    let mut other = file.primitive().clone();
    other["attributes"]["POSITION"] =
        file.floats(&super::file::SQUARE.map(|[x, y, z]| [x + 2.0, y, z])).into();
    other["extensions"]["EXT_mesh_features"]["featureIds"][0]["propertyTable"] = 0.into();
    file.json["meshes"][0]["primitives"].as_array_mut().unwrap().push(other);
    let names = file.json["extensions"]["EXT_structural_metadata"]["propertyTables"][1]["properties"]["name"].clone();
    assert!(file.model().warnings()[0].message.contains("no class \"gone\""));
    file.json["extensions"]["EXT_structural_metadata"]["propertyTables"][0] =
        json!({"class": "house", "count": 2, "properties": {"owner": names}});
    let scene = scene_of(file.model());
    assert_eq!(
        [0.7, 2.7].map(|x| scene.properties(&hit_at(&scene, [x, 0.2]).unwrap())["owner"].clone()),
        ["town", "mill"]
    );
}

#[test]
fn instance_features_win_over_the_mesh_s_and_can_be_hidden() {
    for (attribute, ids) in [(json!(0), [1, 0]), (json!(null), [0, 1])] {
        let mut file = with_metadata();
        let attributes = json!({"TRANSLATION": file.floats(&[[0.0; 3], [2.0, 0.0, 0.0]]), "_FEATURE_ID_0": file.floats(&[[1.0], [0.0]])});
        file.json["nodes"][0]["extensions"] = json!({
            "EXT_mesh_gpu_instancing": {"attributes": attributes},
            "EXT_instance_features": {"featureIds": [{"attribute": attribute, "propertyTable": 1}]},
        });
        let (mut scene, places) = (scene_of(file.model()), [[0.7, 0.2], [2.2, 0.7]]);
        let hits = places.map(|at| hit_at(&scene, at).unwrap());
        assert_eq!(hits.map(|hit| hit.feature_id), ids.map(Some));
        assert_eq!(hits.map(|hit| scene.properties(&hit)["listed"].clone()), ids.map(|id| id == 1));
        scene.set_features_visible(ItemId::new(ModelId(0), LocalId(0)), [1], false).unwrap();
        assert_eq!(places.map(|at| hit_at(&scene, at).is_some()), ids.map(|id| id == 0));
    }
    let mut file = instanced_square();
    file.json["nodes"][0]["extensions"]["EXT_instance_features"] =
        json!({"featureIds": [{"attribute": 5}]});
    assert!(file.model().warnings()[0].message.contains("_FEATURE_ID_5 is missing"));
}

#[test]
fn a_point_has_the_properties_of_its_attributes() {
    let mut file = File::square();
    let class = json!({"properties": {"intensity": {"type": "SCALAR", "componentType": "UINT8", "scale": 2}}});
    file.json["extensions"] = json!({"EXT_structural_metadata": {
        "schema": {"classes": {"return": class}},
        "propertyAttributes": [{"class": "return", "properties": {"intensity": {"attribute": "_INTENSITY"}}}],
    }});
    let attributes = json!({"POSITION": 0, "_INTENSITY": file.bytes(&[5, 6, 7, 8])});
    *file.primitive() = json!({"mode": 0, "attributes": attributes, "extensions": {"EXT_structural_metadata": {"propertyAttributes": [0]}}});
    let model = file.model();
    assert_eq!(
        properties_of(&model, model.instances()[0].feature_id(2).unwrap()),
        json!({"intensity": 14.0})
    );
}

#[test]
fn many_columns_on_one_array_are_counted_each() {
    let column = json!({"byteOffset": 0, "componentType": "BYTE", "type": "SCALAR"});
    let table: Value = (0..20).map(|name: u32| (name.to_string(), column.clone())).collect();
    let limits = Limits::default().with_inflated_bytes(1 << 20);
    assert_limit(
        read(&b3dm(1 << 16, table, &[0; 1 << 16]), &NoResolver, &limits),
        Limit::InflatedBytes,
    );
}
