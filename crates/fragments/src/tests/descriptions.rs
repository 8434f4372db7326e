//! Storeys, properties and map conversions.

use pick_core::{ItemId, ModelId};
use pick_scene::{CoordinateSystem, Scene};
use serde_json::{Value, json};

use super::*;
use crate::read_delta;

const SET: u32 = 60;
const SITE: u32 = 70;

/// Adds an item. Its `attributes` are an object, and so are its `relations`, with lists of local ids.
fn add(document: &mut Document, id: u32, category: &str, attributes: Value, relations: Value) {
    let fields = |object: Value| object.as_object().unwrap().clone().into_iter();
    document.local_ids.push(id);
    document.categories.push(category.into());
    let attribute = |(name, value)| json!([name, value, "IFCLABEL"]).to_string();
    document.attributes.push(fields(attributes).map(attribute).collect());
    let relation = |(name, ids): (String, Value)| format!("[{name:?},{}", &ids.to_string()[1..]);
    document.relations.push((id as i32, fields(relations).map(relation).collect()));
}

/// A set of single values, which take the local ids after its own.
fn add_set(document: &mut Document, id: u32, name: &str, values: Value) {
    let mut members = Vec::new();
    for (member, (name, value)) in (id + 1..).zip(values.as_object().unwrap()) {
        let attributes = json!({ "Name": name, "NominalValue": value });
        add(document, member, "IFCPROPERTYSINGLEVALUE", attributes, json!({}));
        members.push(member);
    }
    add(
        document,
        id,
        "IFCPROPERTYSET",
        json!({ "Name": name }),
        json!({ "HasProperties": members }),
    );
}

/// The small model, with the door a part of the wall, the wall on the storey, and the bar nowhere.
fn related() -> Document {
    let mut document = small_model().document;
    document.attributes[0].push(r#"["Elevation",3.5,"IFCLENGTHMEASURE"]"#.into());
    document.attributes[2]
        .extend([r#"["Tag","D, \"IFC1\"]","IFCIDENTIFIER"]"#.into(), "[broken".into()]);
    document.relations = vec![
        (
            WALL as i32,
            vec![r#"["Decomposes",7]"#.into(), r#"[ "ContainedInStructure", 900 ]"#.into()],
        ),
        (DOOR as i32, vec![r#"["Decomposes",50]"#.into(), r#"["IsDefinedBy",12345,60]"#.into()]),
    ];
    add_set(
        &mut document,
        SET,
        "Pset_DoorCommon",
        json!({ "FireRating": "EI30", "IsExternal": true }),
    );
    document
}

fn scene_of(document: &Document) -> Scene {
    let mut scene = Scene::new();
    scene.add_model(load(document));
    scene
}

fn item(model: u32, id: u32) -> ItemId {
    ItemId::new(ModelId(model), LocalId(id))
}

fn door_properties(name: &str) -> Value {
    let set = json!({ "FireRating": "EI30", "IsExternal": true });
    json!({ "Name": name, "Tag": "D, \"IFC1\"]", "Pset_DoorCommon": set })
}

#[test]
fn an_item_has_its_attributes_its_sets_and_the_storey_of_its_whole() {
    let scene = scene_of(&related());
    assert_eq!(Value::from(scene.properties(item(0, DOOR))), door_properties("Tür \"A\""));
    let storey = |id| scene.storey(item(0, id)).map(|own| (own.name.as_str(), own.elevation));
    let level = Some(("Level 1", Some(3.5)));
    assert_eq!([DOOR, WALL, STOREY, BAR].map(storey), [level, level, level, None]);
}

#[test]
fn the_sample_of_the_npm_packages_tests_is_that_model() {
    assert_eq!(related().encode(), include_bytes!("../../samples/related.frag"));
}

#[test]
fn an_edited_item_has_its_new_attributes_and_its_parents_sets_and_storey() {
    let mut edits = related();
    edits.attributes[2][0] = r#"["Name","Renamed","IFCLABEL"]"#.into();
    (edits.local_ids, edits.slot_items, edits.relations) = (vec![DOOR], vec![0], Vec::new());
    edits.samples.truncate(1);

    let mut scene = scene_of(&related());
    let delta = read_delta(&edits.encode(), scene.model(ModelId(0)).unwrap(), &Limits::default());
    scene.add_delta(ModelId(0), delta.unwrap()).unwrap();
    assert_eq!(Value::from(scene.properties(item(1, DOOR))), door_properties("Renamed"));
    assert_eq!(scene.storey(item(1, DOOR)).unwrap().name, "Level 1");
}

#[test]
fn damaged_relations_cost_only_what_they_tell() {
    let mut bytes = related().encode();
    let place = bytes.windows(11).position(|word| word == b"IsDefinedBy").unwrap();
    bytes[place] = 0xff;
    let model = try_read(&bytes).unwrap();
    assert!(model.warnings()[0].message.contains("the relations are damaged"));
    assert_eq!((model.triangle_count(), describe(&model, WALL)[1]), (44, Some("Wall")));
}

/// Where the project's point (10, 20, 3) is on the map. The model is recentred.
fn on_the_map(mut document: Document) -> Option<(DVec3, String)> {
    document.coordinates = DVec3::new(-8.0, -1.0, 16.0);
    let (scene, in_model) = (scene_of(&document), [2.0, 2.0, -4.0]);
    let in_project = scene.source_from_world(ModelId(0), CoordinateSystem::Project, in_model);
    assert_eq!(in_project, Some([10.0, 20.0, 3.0].into()));
    let on_map = scene.source_from_world(ModelId(0), CoordinateSystem::Map, in_model)?;
    Some(((on_map * 1e6).round() / 1e6, scene.model(ModelId(0))?.crs()?.to_owned()))
}

#[test]
fn the_map_conversion_is_in_the_metadata_or_in_the_sites_sets() {
    let expected = Some((DVec3::new(451_990.0, 4_539_020.0, 3.0), "EPSG:25833".to_owned()));
    let numbers = json!({ "eastings": 452_000, "northings": 4_539_000, "xAxisAbscissa": 3, "xAxisOrdinate": 4 });
    let crs = json!({ "name": "EPSG:25833", "mapUnit": "METRE", "mapConversion": numbers });
    let metadata = Some(json!({ "crs": crs }).to_string());
    assert_eq!(on_the_map(Document { metadata, ..related() }), expected);

    let mut document = related();
    add(&mut document, SITE, "IFCSITE", json!({}), json!({ "IsDefinedBy": [80, 90] }));
    add_set(&mut document, 80, "ePSet_MapConversion", numbers);
    add_set(&mut document, 90, "EPset_ProjectedCRS", json!({ "Name": "EPSG:25833" }));
    assert_eq!(on_the_map(document), expected);
    assert_eq!(on_the_map(related()), None);
}

#[test]
fn a_project_that_is_not_metric_shows_by_the_unit_that_it_lacks() {
    let in_project = |map_unit: Value, scale: f64| {
        let crs = json!({ "name": "", "mapUnit": map_unit, "mapConversion": { "eastings": 1_000, "scale": scale } });
        let mut document =
            Document { metadata: Some(json!({ "crs": crs }).to_string()), ..related() };
        add(&mut document, 80, "IFCUNITASSIGNMENT", json!({}), json!({ "Units": [81] }));
        add(
            &mut document,
            82,
            "IFCSIUNIT",
            json!({ "UnitType": "LENGTHUNIT", "Name": "METRE" }),
            json!({}),
        );
        on_the_map(document).unwrap().0
    };
    let (in_feet, in_metres) =
        (DVec3::new(1_032.808_399, 65.616_798, 9.842_52), DVec3::new(1_010.0, 20.0, 3.0));
    assert_eq!([in_project(Value::Null, 1.0), in_project("FOOT".into(), 1.0 / 12.0)], [in_feet; 2]);
    assert_eq!([0.3048, 0.0254].map(|scale| in_project("METRE".into(), scale)), [in_metres; 2]);
}
