//! What a file says of its features. Columns are kept as they are stored, and a row is decoded on request.

mod batch_table;
mod class;
mod columns;
mod hierarchy;
mod structural;

use std::sync::Arc;

use pick_scene::PropertyTable;

pub(crate) use self::class::StructuralMetadata;
pub(crate) use self::columns::Body;
pub(crate) use self::structural::Tables;

pub(crate) type Table = Arc<dyn PropertyTable>;

pub(crate) const PROPERTIES_LOST: &str = "the properties are left out";
const PROPERTY_LOST: &str = "that property is left out";
