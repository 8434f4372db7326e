//! The map conversion of the IFC file that a model was made from.

use glam::{DVec2, DVec3};
use pick_bim::{Entities, MapConversion};
use pick_core::LocalId;
use pick_scene::ItemInfo;
use serde_json::Value;

use super::records::Described;

const FOOT_M: f64 = 0.3048;
const INCH_M: f64 = 0.0254;
/// IFC has fewer kinds of unit, and a project has one of each at most.
const MOST_UNITS: usize = 128;
/// The fields of an `IfcMapConversion`. The metadata starts them in lower case.
const FIELDS: [(&str, f64); 6] = [
    ("Eastings", 0.0),
    ("Northings", 0.0),
    ("OrthogonalHeight", 0.0),
    ("XAxisAbscissa", 1.0),
    ("XAxisOrdinate", 0.0),
    ("Scale", 1.0),
];

/// From the model's metadata, or else from the property sets that stand for it in IFC2x3.
pub(super) fn conversion(metadata: &str, model: &Described<'_>) -> Option<MapConversion> {
    let in_metadata = || {
        let metadata = Some(metadata).filter(|text| text.contains("mapConversion"))?;
        let crs = serde_json::from_str::<Value>(metadata).ok()?.get_mut("crs")?.take();
        Some((crs.get("mapConversion").filter(|own| own.is_object())?.clone(), crs))
    };
    let set = |name: &str| {
        let id = find(model, |info| info.name.is_some_and(|own| own.eq_ignore_ascii_case(name)))?;
        Some(Value::from(pick_bim::values_of_set(model, id)))
    };
    let in_sets =
        || Some((set("ePSet_MapConversion")?, set("ePSet_ProjectedCRS").unwrap_or_default()));
    let (numbers, crs) = in_metadata().or_else(in_sets)?;

    let [east, north, height, abscissa, ordinate, scale] =
        FIELDS.map(|(name, usual)| field(&numbers, name).and_then(Value::as_f64).unwrap_or(usual));
    let text = |name: &str| field(&crs, name)?.as_str();
    let map_unit_m = text("MapUnit").and_then(unit_m);
    Some(MapConversion {
        crs: text("Name").map(str::to_owned),
        origin: DVec3::new(east, north, height),
        x_axis: DVec2::new(abscissa, ordinate),
        scale,
        factors: DVec3::ONE,
        map_unit_m,
        project_unit_m: project_unit_m(model, scale * map_unit_m.unwrap_or(1.0)),
    })
}

/// Whatever its case.
fn field<'a>(object: &'a Value, name: &str) -> Option<&'a Value> {
    object.as_object()?.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|own| own.1)
}

fn find(model: &Described<'_>, is_wanted: impl Fn(&ItemInfo<'_>) -> bool) -> Option<LocalId> {
    model.1.iter().find(|(_, info)| is_wanted(info)).map(|(id, _)| id)
}

/// The importer keeps only metric units, and older ones none. So any other is told by `scale_m`, the
/// metres that the conversion makes of it, or else is the foot.
fn project_unit_m(model: &Described<'_>, scale_m: f64) -> f64 {
    let assignment = find(model, |info| info.category == Some("IFCUNITASSIGNMENT"));
    let units = assignment.into_iter().flat_map(|id| model.definitions(id)).take(MOST_UNITS);
    let length = units
        .map(|id| Value::from(model.attributes(id)))
        .find(|unit| unit["UnitType"] == "LENGTHUNIT");
    let metric = length.and_then(|unit| {
        unit_m(&["Prefix", "Name"].map(|key| unit[key].as_str().unwrap_or_default()).concat())
    });
    let by_scale = [FOOT_M, INCH_M].into_iter().find(|unit_m| (scale_m / unit_m - 1.0).abs() < 0.1);
    metric.or(by_scale).unwrap_or(if assignment.is_some() { FOOT_M } else { 1.0 })
}

/// A file keeps the name of a unit, and not its size.
fn unit_m(name: &str) -> Option<f64> {
    const UNITS: [(&str, f64); 8] = [
        ("SURVEY", 1200.0 / 3937.0),
        ("FOOT", FOOT_M),
        ("FEET", FOOT_M),
        ("INCH", INCH_M),
        ("MILLI", 1e-3),
        ("CENTI", 1e-2),
        ("DECI", 1e-1),
        ("MET", 1.0),
    ];
    let name = name.to_ascii_uppercase();
    UNITS.iter().find(|(word, _)| name.contains(word)).map(|(_, metres)| *metres)
}
