//! What an item is, and where it stands.

use serde_json::{Value, json};
use snappick::CoordinateSystem;
use snappick::glam::DAffine3;

use super::*;

#[test]
fn a_door_has_its_attributes_and_its_types_values_but_for_those_that_it_sets_itself() {
    let scene = load(house());
    let common = json!({ "FireRating": "EI30", "IsExternal": true });
    assert_eq!(
        Value::from(scene.properties(named(&scene, "Door 1.0"))),
        json!({ "Name": "Door 1.0", "Tag": "D1.0", "OverallHeight": 2.0, "OverallWidth": 1.0, "Pset_DoorCommon": common })
    );
    let wall = scene.properties(named(&scene, "Wall 0.1"));
    assert_eq!(wall["Qto_WallBaseQuantities"], json!({ "Width": 0.2 }));
}

#[test]
fn attributes_have_the_names_of_the_files_own_schema() {
    for (schema, name) in [("IFC2X3", "InteriorOrExteriorSpace"), ("IFC4X3_ADD2", "PredefinedType")]
    {
        let scene = load(edited(&house(), "'IFC4'", &format!("'{schema}'")));
        assert_eq!(scene.properties(named(&scene, "Room 0.0"))[name], "INTERNAL");
    }
}

#[test]
fn a_storey_holds_its_elements_its_rooms_and_what_is_in_those() {
    let scene = load(House { site_origin: [0.0, 0.0, 100.0], ..House::default() }.ifc());
    let storeys = model(&scene).storeys().iter().map(|own| (own.name.as_str(), own.elevation));
    assert_eq!(Vec::from_iter(storeys), [("Level 0", Some(100.0)), ("Level 1", Some(103.0))]);
    let storey = |name: &str| scene.storey(named(&scene, name)).map(|own| own.local_id);
    let upper = Some(named(&scene, "Level 1").local_id);
    assert_eq!(
        ["Door 1.0", "Room 1.1", "Column 1.1", "House"].map(storey),
        [upper, upper, upper, None]
    );
}

#[test]
fn filters_take_storeys_by_name() {
    let scene = load(house());
    let from_above = |filter: Filter| {
        cast(&scene, [3.0, 9.0, -3.0].into(), DVec3::NEG_Y, &filter).map(|own| own.0)
    };
    let all = Filter::default;
    assert_eq!(from_above(all()).unwrap(), "Column 1.0");
    assert_eq!(from_above(all().include_storeys(["level 0"])).unwrap(), "Column 0.0");
    assert_eq!(from_above(all().exclude_storeys(["Level 1"])).unwrap(), "Column 0.0");
    assert_eq!(from_above(all().include_storeys(["Attic"])), None);
}

#[test]
fn source_coordinates_stay_with_a_model_that_the_host_moves() {
    let mut scene = load(house());
    let moved =
        DAffine3::from_translation([7.0, 1.0, -2.0].into()) * DAffine3::from_rotation_y(0.5);
    scene.set_transform(MODEL, moved).unwrap();
    let in_world = moved.transform_point3([10.0, 3.0, -20.0].into());
    for (system, expected) in [
        (CoordinateSystem::Project, [10.0, 20.0, 3.0]),
        (CoordinateSystem::Map, [451_990.0, 4_539_020.0, 113.0]),
    ] {
        assert!(
            scene.source_from_world(MODEL, system, in_world).unwrap().distance(expected.into())
                < 1e-8
        );
        assert!(
            scene.world_from_source(MODEL, system, expected).unwrap().distance(in_world) < 1e-8
        );
    }
    assert_eq!(model(&scene).crs(), Some("EPSG:25833"));
    assert_eq!(scene.source_from_world(MODEL, CoordinateSystem::Geographic, in_world), None);
}

/// The house without its map conversion, and with a latitude and a longitude on its site.
fn unmapped() -> String {
    let lines = house()
        .lines()
        .filter(|line| !line.contains("MAPCONVERSION") && !line.contains("CRS"))
        .collect::<Vec<_>>()
        .join("\n");
    edited(&lines, ".ELEMENT.,$,$,$,$,$);", ".ELEMENT.,(49,5,43),(8,26,1),113.7,$,$);")
}

#[test]
fn a_latitude_is_no_map_conversion_but_the_sets_of_ifc2x3_are() {
    let on_map =
        |text: &str| load(text).source_from_world(MODEL, CoordinateSystem::Map, [1.0, 2.0, -3.0]);
    assert_eq!(on_map(&unmapped()), None);

    let site = named(&load(house()), "Site").local_id.0;
    let sets = format!(
        "#9001=IFCPROPERTYSINGLEVALUE('Eastings',$,IFCLENGTHMEASURE(155000.),$);\n\
         #9002=IFCPROPERTYSINGLEVALUE('Northings',$,IFCLENGTHMEASURE(463000.),$);\n\
         #9003=IFCPROPERTYSET('1',$,'ePSet_MapConversion',$,(#9001,#9002));\n\
         #9004=IFCRELDEFINESBYPROPERTIES('2',$,$,$,(#{site}),#9003);\nENDSEC;\nEND-ISO"
    );
    assert_eq!(
        on_map(&edited(&unmapped(), "ENDSEC;\nEND-ISO", &sets)),
        Some([155_001.0, 463_003.0, 2.0].into())
    );
}
