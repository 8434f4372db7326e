//! What a file says of its features and items, as a reader hands it to a model.

use std::fmt;
use std::panic::RefUnwindSafe;

use pick_core::LocalId;

use crate::items::Items;

/// Values by name, as JSON has them.
pub type Properties = serde_json::Map<String, serde_json::Value>;

/// A reader's table of features, which decodes a row only when it is asked for.
#[doc(hidden)]
pub trait PropertyTable: Send + Sync + RefUnwindSafe {
    /// Empty if there is no such row.
    fn row(&self, feature_id: u32) -> Properties;
}

/// Likewise for the items of a BIM model, which it is given.
#[doc(hidden)]
pub trait ItemTable: Send + Sync + RefUnwindSafe {
    /// The attributes and property sets of one item.
    fn properties(&self, items: &Items, item: LocalId) -> Properties;

    /// A model asks once.
    fn storeys(&self, items: &Items) -> Storeys;
}

/// A level of a building.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Storey {
    /// Its own item.
    pub local_id: LocalId,
    /// What filters know it by. One without a name is called by its local id, such as `#38`.
    pub name: String,
    /// Its height in the [project's coordinates](crate::CoordinateSystem::Project), in metres.
    pub elevation: Option<f64>,
}

impl Storey {
    #[doc(hidden)]
    pub fn new(local_id: LocalId, name: Option<&str>, elevation: Option<f64>) -> Self {
        let name = name.map(str::trim).filter(|name| !name.is_empty());
        let name = name.map_or_else(|| format!("#{}", local_id.0), str::to_owned);
        Self { local_id, name, elevation }
    }
}

/// A model's storeys, and which of them holds each item.
#[doc(hidden)]
#[derive(Debug, Default)]
pub struct Storeys {
    /// From the lowest up.
    pub list: Vec<Storey>,
    /// By item index, a position in the list, or one past it for no storey.
    pub of_item: Vec<u32>,
}

impl fmt::Debug for dyn PropertyTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("PropertyTable")
    }
}

impl fmt::Debug for dyn ItemTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("ItemTable")
    }
}
