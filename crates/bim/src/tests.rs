//! Entities as no tidy file has them.

use glam::{DVec2, DVec3};
use pick_core::LocalId;
use pick_scene::{CoordinateSystem, ItemInfo, ModelBuilder, Properties, Scene};
use serde_json::{Value, json};

use crate::{Entities, MapConversion, STOREY, properties, storeys};

/// By position, a list of a category, attributes, definitions and any container.
struct File(Value);

impl Entities for File {
    fn category(&self, id: LocalId) -> Option<&str> {
        self.0[id.0 as usize][0].as_str()
    }

    fn attributes(&self, id: LocalId) -> Properties {
        self.0[id.0 as usize][1].as_object().cloned().unwrap_or_default()
    }

    fn definitions(&self, id: LocalId) -> Vec<LocalId> {
        let ids = self.0[id.0 as usize][2].as_array().into_iter().flatten();
        ids.map(|id| LocalId(id.as_u64().unwrap() as u32)).collect()
    }

    fn container(&self, id: LocalId) -> Option<LocalId> {
        Some(LocalId(self.0[id.0 as usize][3].as_u64()? as u32))
    }
}

fn of_the_first(entities: Value) -> Value {
    properties(&File(entities), LocalId(0)).into()
}

#[test]
fn each_kind_of_property_keeps_what_its_value_means() {
    let found = of_the_first(json!([
        ["IFCWALL", {}, [1, 7]],
        ["IFCPROPERTYSET", { "Name": "Set", "Description": "Of all kinds" }, [2, 3, 4, 5, 8, 99]],
        ["IFCPROPERTYSINGLEVALUE", { "Name": "Unset", "Description": "Not yet" }],
        ["IFCPROPERTYENUMERATEDVALUE", { "Name": "Status", "EnumerationValues": ["NEW"] }],
        ["IFCPROPERTYBOUNDEDVALUE", { "Name": "Heat", "UpperBoundValue": 40 }],
        ["IFCCOMPLEXPROPERTY", { "Name": "Layer", "UsageName": "Core" }, [6]],
        ["IFCQUANTITYLENGTH", { "Name": "Width", "LengthValue": 0.2, "Formula": "a + b" }],
        ["IFCDOORLININGPROPERTIES", { "LiningDepth": 0.1 }],
        ["IFCPROPERTYSINGLEVALUE", { "Name": "Layer", "NominalValue": "Plaster" }],
    ]));
    let set = json!({ "Unset": null, "Status": ["NEW"], "Heat": { "UpperBoundValue": 40 }, "Layer": { "Width": 0.2 }, "Layer (2)": "Plaster" });
    assert_eq!(found, json!({ "Set": set, "IFCDOORLININGPROPERTIES": { "LiningDepth": 0.1 } }));
}

#[test]
fn a_set_that_is_named_like_an_attribute_does_not_replace_it() {
    let found = of_the_first(json!([
        ["IFCWALL", { "Tag": "W1" }, [1]],
        ["IFCPROPERTYSET", { "Name": "Tag" }, [2]],
        ["IFCPROPERTYSINGLEVALUE", { "Name": "Colour", "NominalValue": "red" }],
    ]));
    assert_eq!(found, json!({ "Tag": "W1", "Tag (set)": { "Colour": "red" } }));
}

#[test]
fn properties_that_hold_themselves_or_each_other_many_times_have_an_end() {
    let complex =
        |id: u32| json!(["IFCCOMPLEXPROPERTY", { "Name": "In" }, ([id, id + 1].repeat(50))]);
    let entities = [json!(["IFCWALL", {}, [1]])].into_iter().chain((1..1_000).map(complex));
    let found = of_the_first(entities.collect());
    assert!(found["In"]["In (2)"].is_object() && found.to_string().len() < 1_000, "{found}");
}

#[test]
fn storeys_go_from_the_lowest_up_and_a_circle_of_containers_is_on_none() {
    let file = File(json!([
        [STOREY],
        [STOREY],
        [STOREY, {}, [], 1],
        ["IFCSPACE", {}, [], 2],
        ["IFCCHAIR", {}, [], 3],
        ["IFCBEAM", {}, [], 6],
        ["IFCBEAM", {}, [], 5],
    ]));
    let mut builder = ModelBuilder::new();
    for id in (0..7).map(LocalId) {
        builder.add_item(id, ItemInfo::default().with_category(file.category(id).unwrap()));
    }
    let found = storeys(&file, builder.items(), &|id| [None, Some(3.0), Some(-1.0)][id.0 as usize]);
    assert_eq!(Vec::from_iter(found.list.iter().map(|own| &own.name)), ["#2", "#1", "#0"]);
    assert_eq!(found.of_item, [2, 1, 0, 0, 0, u32::MAX, u32::MAX]);
}

/// The easting of a point 1,000 m east of the project's origin, unless there is a warning.
fn easting(project_unit_m: f64, map_unit_m: Option<f64>, origin: f64, scale: f64) -> Option<f64> {
    let (mut builder, mut scene) = (ModelBuilder::new(), Scene::new());
    builder.set_coordinates(DVec3::ZERO);
    let (origin, x_axis, factors) = (DVec3::X * origin, DVec2::X, DVec3::ONE);
    MapConversion { crs: None, origin, x_axis, scale, factors, map_unit_m, project_unit_m }
        .apply_to(&mut builder);
    let model = scene.add_model(builder.build());
    let on_map = scene.source_from_world(model, CoordinateSystem::Map, [1e3, 0.0, 0.0]);
    let is_warned = !scene.model(model).unwrap().warnings().is_empty();
    (!is_warned).then(|| (on_map.unwrap().x * 1e3).round() / 1e3)
}

#[test]
fn a_map_conversion_means_the_same_however_its_units_are_written() {
    const STRETCH: f64 = 0.9996;
    for (project_unit_m, map_unit_m, origin, scale) in [
        (1.0, Some(1.0), 5e5, STRETCH),
        (1e-3, Some(1.0), 5e5, STRETCH * 1e-3),
        (1e-3, Some(1.0), 5e5, STRETCH),
        (1e-3, Some(1.0), 5e5, STRETCH * 1e3),
        (1e-3, Some(1e-3), 5e8, STRETCH),
        (1e-3, Some(1e-3), 5e8, STRETCH * 1e-3),
        (1e-3, Some(1.0), 5e8, STRETCH),
        (1e-3, None, 5e8, STRETCH),
        (1e-3, None, 5e5, STRETCH),
        (0.3048, Some(1.0), 5e5, STRETCH * 0.3048),
        (0.3048, None, 5e5, STRETCH * 0.3048),
    ] {
        let found = easting(project_unit_m, map_unit_m, origin, scale);
        assert_eq!(found, Some(500_999.6), "{project_unit_m}, {map_unit_m:?}, {origin}, {scale}");
    }
}

#[test]
fn a_map_in_feet_answers_in_feet_and_a_scale_that_fits_nothing_is_a_warning() {
    assert_eq!(easting(1.0, Some(0.3048), 5e5, 1.0 / 0.3048), Some(503_280.84));
    assert_eq!(easting(0.3048, None, 5e5, 1.0), Some(503_280.84));
    assert_eq!([0.0, 2.0].map(|scale| easting(1.0, None, 5e5, scale)), [None; 2]);
}

#[test]
fn millimetres_show_in_a_height_and_a_change_of_unit_may_be_in_the_factors() {
    let (mut builder, mut scene) = (ModelBuilder::new(), Scene::new());
    builder.set_coordinates(DVec3::ZERO);
    let (origin, factors) = (DVec3::new(28e6, 8e6, 15e3), DVec3::new(1e-3, 1e-3, 1.001e-3));
    MapConversion {
        crs: None,
        origin,
        x_axis: DVec2::X,
        scale: 1.0,
        factors,
        map_unit_m: None,
        project_unit_m: 1e-3,
    }
    .apply_to(&mut builder);
    let model = scene.add_model(builder.build());
    let on_map = scene.source_from_world(model, CoordinateSystem::Map, [1.0, 1e3, -2.0]).unwrap();
    assert!(on_map.distance([28_001.0, 8_002.0, 1_016.0].into()) < 1e-9, "{on_map}");
}
