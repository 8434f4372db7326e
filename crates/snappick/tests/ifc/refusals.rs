//! Files that are refused, each by name.

use snappick::ifc::{IfcError, read};
use snappick::{Limit, Limits};

use super::variants::zip;
use super::*;

#[test]
fn what_is_no_whole_ifc_file_gets_one_line_with_the_cause() {
    let (text, xml) = (house(), "<?xml version=\"1.0\"?>\n<ifcXML xmlns=\"\"></ifcXML>");
    let (whole, zipped) = (text.as_bytes(), zip(&[("house.ifc", text.as_bytes())]));
    let mut flipped = zipped.clone();
    flipped[zipped.len() / 2] ^= 1;
    let utf_16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let (header, _) = text.split_once("#1=").unwrap();
    let in_feet = House { unit: snappick_testkit::house::Unit::Foot, ..House::default() }.ifc();
    let files: [(Vec<u8>, &str); 13] = [
        (Vec::new(), "empty"),
        (b"hello world".into(), "not an IFC file"),
        (xml.into(), "ifcXML is not read"),
        (zip(&[("house.ifcxml", xml.as_bytes())]), "ifcXML is not read"),
        (zip(&[("a.ifc", whole), ("b.ifc", whole)]), "holds 2 IFC files"),
        (zipped[..zipped.len() / 2].into(), "cut short"),
        (flipped, "damaged"),
        (utf_16, "UTF-16"),
        (edited(&text, "'IFC4'", "'AUTOMOTIVE_DESIGN'").into(), "schema \"AUTOMOTIVE_DESIGN\""),
        (edited(&text, "FILE_SCHEMA", "FILE_NOTE").into(), "no FILE_SCHEMA"),
        (format!("{header}ENDSEC;\nEND-ISO-10303-21;").into(), "no entities"),
        (edited(&text, "\n#100=", "\n/* #100=").into(), "nothing can be read from line 107 on"),
        (
            edited(&in_feet, "MEASURE(0.3048)", "MEASURE(0.)").replace("FOOT", "ELL").into(),
            "unit of length",
        ),
    ];
    for (bytes, cause) in files {
        let message = read(&bytes, &Limits::default()).expect_err(cause).to_string();
        assert!(message.contains(cause) && !message.contains('\n'), "{cause}: {message}");
    }
}

#[test]
fn a_file_that_is_cut_anywhere_is_cut_short() {
    let text = edited(&house(), "Terrace", "END-ISO-10303-21;");
    for len in (12..text.len() - 2).step_by(97).chain([text.len() - 3]) {
        let error = try_load(&text[..len]).unwrap_err();
        assert!(matches!(error, Error::Ifc(IfcError::CutShort)), "{len}: {error}");
    }
}

#[test]
fn each_limit_holds() {
    let points = "#9000,".repeat(200);
    let text = house_with(&format!(
        "#9000=IFCCARTESIANPOINT((0.,0.));\n#9001=IFCPOLYLINE(({points}#9000));"
    ));
    let (zipped, usual) = (zip(&[("house.ifc", text.as_bytes())]), Limits::default());
    let triangles = read(&zipped, &usual).unwrap().triangle_count();
    let within = usual
        .with_inflated_bytes(text.len() as u64)
        .with_triangles(triangles)
        .with_instances(24)
        .with_polygon_points(201);
    read(&zipped, &within).unwrap();
    for (limit, limits) in [
        (Limit::InflatedBytes, within.with_inflated_bytes(text.len() as u64 - 1)),
        (Limit::Triangles, within.with_triangles(triangles - 1)),
        (Limit::Instances, within.with_instances(23)),
        (Limit::PolygonPoints, within.with_polygon_points(200)),
    ] {
        for bytes in [text.as_bytes(), &zipped] {
            assert!(
                matches!(read(bytes, &limits), Err(IfcError::Limit(error)) if error.limit == limit),
                "{limit:?}"
            );
        }
    }
}
