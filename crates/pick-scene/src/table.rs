//! The properties of features, as a reader hands them to a model.

use std::fmt;
use std::panic::RefUnwindSafe;

/// Values by name, as JSON has them.
pub type Properties = serde_json::Map<String, serde_json::Value>;

/// A reader's table, which decodes a row only when it is asked for.
#[doc(hidden)]
pub trait PropertyTable: Send + Sync + RefUnwindSafe {
    /// Empty if there is no such row.
    fn row(&self, feature_id: u32) -> Properties;
}

impl fmt::Debug for dyn PropertyTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("PropertyTable")
    }
}
