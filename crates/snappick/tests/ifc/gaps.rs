//! What cannot be built is named.

use super::*;

const BODY: [&str; 2] = ["Body", "SweptSolid"];

/// Of a file whose house is whole.
fn warnings(text: &str) -> Vec<String> {
    let scene = try_load(text).unwrap();
    assert_eq!(seen_at(&scene, 5.0, 4.0, &Filter::default()).unwrap(), "Door 1.1");
    model(&scene).warnings().iter().map(ToString::to_string).collect()
}

/// A square along a line in the plane z = 0, as #9000.
const SWEPT: &str = "#9000=IFCSURFACECURVESWEPTAREASOLID(#9001,#9002,#9003,$,$,#9004);
#9001=IFCRECTANGLEPROFILEDEF(.AREA.,$,$,0.1,0.1);
#9002=IFCAXIS2PLACEMENT3D(#9005,$,$);
#9003=IFCPOLYLINE((#9005,#9006));
#9004=IFCPLANE(#9002);
#9005=IFCCARTESIANPOINT((0.,0.,0.));
#9006=IFCCARTESIANPOINT((-2.,0.,0.));
";

#[test]
fn elements_that_cannot_be_built_are_counted_by_kind() {
    let beams = String::from_iter((0..4).map(|i| element(9100 + 10 * i, "IFCBEAM", BODY, 9000)));
    let plate = element(9200, "IFCPLATE", BODY, 9000) + "#9000=IFCEXTRUDEDAREASOLID($,$,$,$);";
    assert_eq!(
        warnings(&house_with(&(beams + &plate))),
        [
            "these elements could not be built, and are left out: 4 IFCBEAM (#9100, #9110, #9120, …), 1 IFCPLATE (#9200)"
        ]
    );
}

#[test]
fn an_element_that_has_only_an_axis_or_no_shape_lacks_nothing() {
    let axis = element(9100, "IFCBEAM", ["Axis", "Curve3D"], 9003);
    let bare = "#9200=IFCELEMENTASSEMBLY('2',$,'Truss',$,$,$,$,$,$,$);";
    let mapped = element(9300, "IFCMEMBER", ["Body", "MappedRepresentation"], 9010)
        + "#9010=IFCMAPPEDITEM(#9011,#9012);\n#9011=IFCREPRESENTATIONMAP(#9002,#9102);\n\
           #9012=IFCCARTESIANTRANSFORMATIONOPERATOR3D($,$,#9006,$,$);";
    assert_eq!(warnings(&house_with(&[SWEPT, &axis, bare, &mapped].concat())), [""; 0]);
}

#[test]
fn an_element_that_lacks_one_of_its_solids_is_named() {
    let box_and_more = element(9100, "IFCBEAM", BODY, 9010).replace("(#9010)", "(#9010,#9011)");
    let solids = "#9010=IFCBLOCK(#9002,1.,1.,1.);\n#9011=IFCSECTIONEDSPINE($,$,$);";
    assert_eq!(
        warnings(&house_with(&[SWEPT, &box_and_more, solids].concat())),
        ["these elements lack a part or an opening that could not be built: 1 IFCBEAM (#9100)"]
    );
}

#[test]
fn solids_swept_along_a_surface_are_doubted_even_inside_a_representation_map() {
    let mapped = "#9010=IFCMAPPEDITEM(#9011,#9012);
#9011=IFCREPRESENTATIONMAP(#9002,#9102);
#9012=IFCCARTESIANTRANSFORMATIONOPERATOR3D($,$,#9006,$,$);";
    let (member, railing) = (
        element(9100, "IFCMEMBER", BODY, 9000),
        element(9200, "IFCRAILING", ["Body", "MappedRepresentation"], 9010),
    );
    let [warning] = &warnings(&house_with(&[SWEPT, &member, &railing, mapped].concat()))[..] else {
        panic!()
    };
    assert!(warning.contains("may be wrong, as an IfcSurfaceCurveSweptAreaSolid sometimes is"));
    assert!(warning.ends_with("1 IFCMEMBER (#9100), 1 IFCRAILING (#9200)"), "{warning}");
}

#[test]
fn a_record_without_its_end_is_named_by_its_line_and_by_its_number() {
    let text = edited(&house(), "IFCLABEL('EI30'),$);", "IFCLABEL('EI30'),$)");
    let (line, record) = (1..).zip(text.lines()).find(|own| own.1.contains("EI30")).unwrap();
    let (id, _) = record.split_once('=').unwrap();
    assert_eq!(
        warnings(&text),
        [
            format!("malformed records are left out: 1, the first on line {line}"),
            format!("entities that the file refers to are not in it: 1, the first {id}"),
        ]
    );
}

#[test]
fn a_number_in_a_name_is_no_reference() {
    assert_eq!(warnings(&edited(&house(), "Terrace", "Job #777777")), [""; 0]);
}

#[test]
fn a_file_without_units_is_in_metres_and_says_so() {
    let text = edited(&house(), "IFCUNITASSIGNMENT", "IFCNOTHING");
    assert_eq!(warnings(&text), ["the file states no units, so its lengths are taken for metres"]);
}

#[test]
fn letters_in_no_known_encoding_are_not_changed_in_silence() {
    for word in ["Door 0.0", "EI30"] {
        let text = edited(&house(), word, "T?r");
        let latin_1 =
            Vec::from_iter(text.bytes().map(|byte| if byte == b'?' { 0xfc } else { byte }));
        assert!(
            model(&try_load(latin_1).unwrap()).warnings()[0]
                .message
                .contains("neither escaped nor UTF-8")
        );
    }
}

#[test]
fn an_element_of_a_class_that_no_schema_has_is_named_and_other_such_records_are_not() {
    let records = element(9100, "IFCSKYHOOK", BODY, 9010)
        + "#9010=IFCBLOCK(#9002,1.,1.,1.);#9011=IFCNOTE('a');";
    assert_eq!(
        warnings(&house_with(&[SWEPT, &records].concat())),
        ["these elements could not be built, and are left out: 1 IFCSKYHOOK (#9100)"]
    );
}

/// Extruded from `profile`, as the beam #9100.
fn beam_of(profile: &str) -> String {
    let solid =
        "#9020=IFCEXTRUDEDAREASOLID(#9010,#9002,#9021,3.);\n#9021=IFCDIRECTION((0.,0.,-1.));";
    house_with(&[SWEPT, profile, solid, &element(9100, "IFCBEAM", BODY, 9020)].concat())
}

#[test]
fn a_profile_in_map_coordinates_is_rounded_and_a_z_is_doubted() {
    let far = "#9010=IFCRECTANGLEPROFILEDEF(.AREA.,$,#9011,1.1,2.3);
#9011=IFCAXIS2PLACEMENT2D(#9012,$);
#9012=IFCCARTESIANPOINT((452000.123,5400000.206));";
    let [rounded] = &warnings(&beam_of(far))[..] else { panic!() };
    assert!(rounded.contains("are rounded") && rounded.ends_with("1 IFCBEAM (#9100)"), "{rounded}");
    assert_eq!(
        warnings(&beam_of(&far.replace("452000.", "45.").replace("5400000.", "54."))),
        [""; 0]
    );
    assert_eq!(
        warnings(&beam_of("#9010=IFCZSHAPEPROFILEDEF(.AREA.,$,$,0.2,0.08,0.01,0.01,$,$);")),
        ["these elements may be wrong, as an IfcZShapeProfileDef sometimes is: 1 IFCBEAM (#9100)"]
    );
}

#[test]
fn a_map_conversion_beside_a_moved_world_origin_is_doubted() {
    let [warning] = &warnings(&edited(&house(), "POINT((0.,0.,0.))", "POINT((0.,0.,0.001))"))[..]
    else {
        panic!()
    };
    assert!(warning.contains("WorldCoordinateSystem"), "{warning}");
}

#[test]
fn a_file_with_no_shapes_says_so() {
    let scene = try_load(House { bays: 0, ..House::default() }.ifc()).unwrap();
    assert_eq!(model(&scene).warnings()[0].message, "no element of the file has a shape");
    assert_eq!(model(&scene).storeys().len(), 2);
}

#[test]
fn a_wall_with_an_opening_of_an_absurd_size_is_named() {
    for (sides, fault) in
        [(",1.,1.E30)", "may be inexact"), (",1.E400,0.4)", "lack a part or an opening")]
    {
        let [warning] = &warnings(&edited(&house(), ",1.,0.4)", sides))[..] else {
            panic!("{sides}")
        };
        assert!(warning.contains(fault) && warning.contains("1 IFCWALL"), "{warning}");
    }
}
