//! From file bytes to a [`Model`].

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use glam::DVec3;
use pick_core::LocalId;
use pick_scene::{
    ItemInfo, Limits, Material, Mesh, Model, ModelBuilder, Warning, WarningKind, Y_UP_FROM_Z_UP,
};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::bodies::with_bodies_alone;
use crate::inventory::Inventory;
use crate::shapes::Shapes;
use crate::tessellation::{Piece, Tessellation, tessellate};
use crate::{IfcError, container, gaps, site, step};

/// Rooms are glass whatever their style, as in a `.frag`.
const ROOMS: [&str; 3] = ["IFCSPACE", "IFCSPATIALZONE", "IFCEXTERNALSPATIALELEMENT"];
const MOST_ROOM_ALPHA: f32 = 0.5;

/// Reads an IFC file, plain or zipped. What cannot be built is left out, with a warning.
///
/// # Errors
///
/// If the bytes are not a whole IFC file, or pass one of the `limits`.
pub fn read(bytes: &[u8], limits: &Limits) -> Result<Model, IfcError> {
    read_with_progress(bytes, limits, |_| {})
}

/// [`read`], which calls `progress` from another thread with the share of the elements that is built.
/// That never falls, and ends at 1.
///
/// ```
/// let (bytes, mut done) = (std::fs::read("../../fixtures/house.ifc")?, 0.0);
/// pick_ifc::read_with_progress(&bytes, &Default::default(), |share| done = share)?;
/// assert_eq!(done, 1.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// As for [`read`].
pub fn read_with_progress(
    bytes: &[u8],
    limits: &Limits,
    mut progress: impl FnMut(f64) + Send,
) -> Result<Model, IfcError> {
    let content = container::unpack(bytes, limits)?;
    guarded(|| build(&content, limits, &mut progress))
}

/// Runs `work` on ifc-lite's deep stacks. A panic leaves nothing behind, and becomes an error.
fn guarded<T: Send>(work: impl FnOnce() -> Result<T, IfcError> + Send) -> Result<T, IfcError> {
    match catch_unwind(AssertUnwindSafe(|| ifc_lite_processing::run_on_geometry_pool(work))) {
        Ok(Ok(outcome)) => outcome,
        Ok(Err(cause)) => Err(IfcError::Failed(format!("its threads did not start: {cause}"))),
        Err(panic) => {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or_default();
            Err(IfcError::Failed(format!("a panic: {}", text.lines().next().unwrap_or_default())))
        }
    }
}

fn build(
    content: &[u8],
    limits: &Limits,
    progress: &mut (dyn FnMut(f64) + Send),
) -> Result<Model, IfcError> {
    let (inventory, index, records) = Inventory::of(content, limits)?;
    let elements = inventory.drawn().map(|record| record.id.0).collect();
    // ifc-lite starts with a pass on one thread, which leaves the others free.
    let (tessellation, (mut builder, strays)) = rayon::join(
        || tessellate(&with_bodies_alone(&inventory), elements, limits, progress),
        || (with_items(&inventory), index.stray_references()),
    );
    let Tessellation { shapes, pieces, metadata, findings } = tessellation?;
    if let Some(id) = metadata.length_unit_refused {
        return Err(IfcError::Damaged(format!("its unit of length, #{id}, has no usable size")));
    }
    let unit_m = metadata.length_unit_scale.unwrap_or(1.0);

    let placed_and_lost = place(shapes, &pieces, &mut builder);
    let mut warnings = Vec::from_iter(inventory.warnings.iter().cloned().chain(strays));
    warnings.extend(gaps::warnings(&inventory, &index, &findings, &placed_and_lost));
    if pieces.is_empty() {
        warnings.push(Warning::new(WarningKind::MissingData, "no element of the file has a shape"));
    }

    builder.set_coordinates(DVec3::ZERO);
    if let Some(map) = metadata.georeferencing.and_then(|found| site::map_conversion(found, unit_m))
    {
        map.apply_to(&mut builder);
        warnings.extend(site::moved_origin(&inventory, &index));
    }
    builder.set_item_table(records.finish(site::elevations_m(&inventory, &index, unit_m)));
    warnings.into_iter().for_each(|warning| builder.warn(warning));
    let model = builder.build();
    progress(1.0);
    Ok(model)
}

fn with_items(inventory: &Inventory<'_>) -> ModelBuilder {
    let mut builder = ModelBuilder::new();
    for (record, _) in &inventory.items {
        let attributes = step::parse(record.text).unwrap_or_default();
        let category = record.keyword.to_ascii_uppercase();
        let mut info = ItemInfo::default().with_category(&category);
        [info.guid, info.name] = [0, 2].map(|at| attributes.get(at)?.as_string());
        builder.add_item(record.id, info);
    }
    builder
}

/// Gives the elements of which a piece was placed, and those of which one was unusable.
fn place(shapes: Shapes, pieces: &[Piece], builder: &mut ModelBuilder) -> [FxHashSet<LocalId>; 2] {
    // Sizes differ a thousandfold, so any thread must be free to take any shape.
    let meshes: Vec<Option<Arc<Mesh>>> = (shapes.list.into_par_iter().with_max_len(1))
        .map(|shape| shape.into_mesh().ok().map(Arc::new))
        .collect();
    let mut place = |piece: &Piece| {
        let (item, info) =
            builder.items().index(piece.item).zip(builder.items().get(piece.item))?;
        let mut color = piece.color;
        if info.category.is_some_and(|category| ROOMS.contains(&category)) {
            color[3] = color[3].min(MOST_ROOM_ALPHA);
        }
        let material = Material::new(color.map(|share| (share * 255.0).round() as u8));
        let model_from_mesh = Y_UP_FROM_Z_UP * piece.project_from_shape;
        builder.add_instance(item, meshes[piece.shape].as_ref()?, model_from_mesh, material).ok()
    };
    let (placed, lost): (Vec<&Piece>, Vec<&Piece>) =
        pieces.iter().partition(|own| place(own).is_some());
    [placed, lost].map(|pieces| pieces.iter().map(|piece| piece.item).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_on_any_thread_is_an_error_of_one_line_and_the_next_file_is_read() {
        let outcome = guarded(|| {
            (0..64)
                .into_par_iter()
                .for_each(|element| assert!(element != 40, "no such face\nat {element}"));
            Ok(())
        });
        let message = outcome.unwrap_err().to_string();
        assert_eq!(message, "the IFC geometry could not be built (a panic: no such face)");
        assert!(matches!(guarded(|| Ok(7)), Ok(7)));
    }
}
