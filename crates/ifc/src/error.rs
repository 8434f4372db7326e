//! Why a file could not be read.

use pick_scene::LimitError;

/// Why an IFC file was refused. Each message is one line that gives the cause and what to do; the
/// caller adds the file's name.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum IfcError {
    /// There are no bytes at all.
    #[error("the file is empty; copy or export it again")]
    Empty,

    /// Some other kind of file.
    #[error("this is not an IFC file, which starts with ISO-10303-21")]
    NotIfc,

    /// It stops before its end.
    #[error("the IFC file is cut short, before its END-ISO-10303-21; copy or export it again")]
    CutShort,

    /// It, or the archive around it, does not hold together.
    #[error("the IFC file is damaged ({0}); copy or export it again")]
    Damaged(String),

    /// An encoding or a schema that is not read, such as ifcXML. The text names it, and what to do.
    #[error("{0}")]
    Unsupported(String),

    /// ifc-lite panicked, or its threads could not be started.
    #[error("the IFC geometry could not be built ({0})")]
    Failed(String),

    /// The file passes one of the [`Limits`](pick_scene::Limits).
    #[error(transparent)]
    Limit(#[from] LimitError),
}
