use std::fmt;

use pick_core::LocalId;

/// Why a reader left something out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum WarningKind {
    /// A part has a NaN point, a stray index or a polygon that cannot be cut into triangles.
    BrokenGeometry,
    /// The file uses something that is not read.
    Unsupported,
    /// The file refers to something that it does not hold.
    MissingData,
}

/// A part of a file that was left out. The rest has loaded.
///
/// ```
/// # use {pick_core::*, pick_scene::*};
/// let mut builder = ModelBuilder::new();
/// builder.warn(Warning::new(WarningKind::Unsupported, "a NURBS face is left out").with_item(LocalId(7)));
/// assert_eq!(builder.build().warnings()[0].to_string(), "item 7: a NURBS face is left out");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Warning {
    /// The kind of cause.
    pub kind: WarningKind,
    /// What was left out and why, in one line.
    pub message: String,
    /// The item that it belongs to, if that is known.
    pub item: Option<LocalId>,
}

impl Warning {
    /// A warning about the file as a whole.
    pub fn new(kind: WarningKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), item: None }
    }

    /// Names the item concerned.
    #[must_use]
    pub fn with_item(self, item: LocalId) -> Self {
        Self { item: Some(item), ..self }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.item {
            Some(item) => write!(f, "item {}: {}", item.0, self.message),
            None => f.write_str(&self.message),
        }
    }
}
