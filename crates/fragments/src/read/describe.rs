//! Gives a model what its file says beyond names and shapes.

use pick_core::LocalId;
use pick_scene::{Model, ModelBuilder, Warning, WarningKind};

use super::items::name_value;
use super::map;
use super::records::{Described, Edited, RecordsBuilder};
use crate::FragError;
use crate::schema::{Attributes, RootRelations, entries, entry};

/// `attributes` are by item index. `relations` is `None` if they are damaged.
pub(super) fn describe(
    builder: &mut ModelBuilder,
    attributes: &[Option<Attributes<'_>>],
    relations: Option<RootRelations<'_>>,
    parent: Option<&Model>,
    buffer_bytes: usize,
) -> Result<(), FragError> {
    let items = builder.items();
    let mut related = vec![None; items.iter().len()];
    if let Some(root) = relations {
        for (row, id) in (0..).zip(entries(root.relation_items())) {
            if let Some(index) = items.index(LocalId(id)) {
                related[index.0 as usize] = entry(root.relations(), row);
            }
        }
    }
    let mut records = RecordsBuilder::new(items, buffer_bytes);
    for (attributes, relations) in attributes.iter().zip(related) {
        let [attributes, relations] =
            [*attributes, relations].map(|row| entries(row.and_then(|row| row.entries())));
        // The items have their names already.
        records.add_item(attributes.filter(|text| name_value(text).is_none()), relations)?;
    }
    let records = records.build();

    let metadata = relations.and_then(|root| root.metadata()).unwrap_or_default();
    if let Some(conversion) = map::conversion(metadata, &Described(&records, items)) {
        conversion.apply_to(builder);
    }
    match parent {
        Some(parent) => builder.set_item_table(Edited { own: records, parent: parent.clone() }),
        None => builder.set_item_table(records),
    }
    if relations.is_none() {
        let message = "the relations are damaged, so items have no storeys and no property sets";
        builder.warn(Warning::new(WarningKind::MissingData, message));
    }
    Ok(())
}
