//! Where a project stands: its place on a map, and the heights of its storeys.

use glam::{DVec2, DVec3};
use ifc_lite_geometry::GeometryRouter;
use ifc_lite_processing::Georeferencing;
use pick_bim::{MapConversion, STOREY};
use pick_core::LocalId;
use pick_scene::{Warning, WarningKind};
use rustc_hash::FxHashMap;

use crate::index::Index;
use crate::inventory::Inventory;

/// Positions among a storey's attributes.
const PLACEMENT: usize = 5;
const ELEVATION: usize = 9;

/// `None` for a site that has only a latitude and a longitude, which are for the sun and not for surveys.
pub(crate) fn map_conversion(found: Georeferencing, unit_m: f64) -> Option<MapConversion> {
    let source = found.source.as_deref()?;
    ["mapConversion", "ePSetMapConversion"].contains(&source).then(|| MapConversion {
        crs: found.crs_name,
        origin: DVec3::new(found.eastings, found.northings, found.orthogonal_height),
        x_axis: DVec2::new(found.x_axis_abscissa, found.x_axis_ordinate),
        scale: found.scale,
        factors: DVec3::new(found.factor_x, found.factor_y, found.factor_z),
        map_unit_m: found.map_unit_scale,
        project_unit_m: unit_m,
    })
}

/// Programs disagree on whether a map conversion counts from there. The Fragments importer does not keep it.
pub(crate) fn moved_origin(inventory: &Inventory<'_>, index: &Index<'_>) -> Option<Warning> {
    const WORLD_COORDINATE_SYSTEM: usize = 4;
    let mut decoder = index.decoder();
    let mut origin = |context: LocalId| {
        let axes = decoder.decode_by_id(context.0).ok()?.get_ref(WORLD_COORDINATE_SYSTEM)?;
        let location = decoder.decode_by_id(axes).ok()?.get_ref(0)?;
        decoder.point3(location).ok()
    };
    let is_moved =
        inventory.contexts.iter().filter_map(|own| origin(own.id)).any(|at| at != [0.0; 3]);
    let message =
        "map coordinates take no account of the WorldCoordinateSystem, which is not at the origin";
    is_moved.then(|| Warning::new(WarningKind::Unsupported, message))
}

/// A storey is as high as its placement. Its `Elevation` counts from the building's ground floor, so
/// that serves only where it has none.
pub(crate) fn elevations_m(
    inventory: &Inventory<'_>,
    index: &Index<'_>,
    unit_m: f64,
) -> FxHashMap<LocalId, f64> {
    let (router, mut decoder) = (GeometryRouter::with_scale(unit_m), index.decoder());
    let mut elevation_m = |id: LocalId| {
        let storey = decoder.decode_by_id(id.0).ok()?;
        let placement = storey
            .get_ref(PLACEMENT)
            .and_then(|_| router.resolve_scaled_placement_strict(&storey, &mut decoder).ok());
        let stated_m = || Some(storey.get_float(ELEVATION)? * unit_m);
        placement.map(|[.., _x, _y, z, _]| z).or_else(stated_m).filter(|z| z.is_finite())
    };
    let records = inventory.items.iter().map(|(record, _)| record);
    let storeys = records.filter(|record| record.is(STOREY));
    storeys.filter_map(|storey| Some((storey.id, elevation_m(storey.id)?))).collect()
}
