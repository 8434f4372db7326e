//! Why a file could not be read.

use flatbuffers::InvalidFlatbuffer;
use pick_scene::LimitError;

/// Why a `.frag` file was refused. Each message is one line that gives the cause and what to do;
/// the caller adds the file's name.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FragError {
    /// There are no bytes at all.
    #[error("the file is empty; copy or export it again")]
    Empty,

    /// The compressed stream stops before its end.
    #[error("the file is cut short; copy or download it again")]
    CutShort,

    /// The compressed stream or the buffer inside it does not hold together.
    #[error("the file is cut short or damaged ({0}); copy or export it again")]
    Damaged(&'static str),

    /// The unrelated format that Fragments 2 and earlier wrote under the same extension.
    #[error(
        "this is an old file, of Fragments version 2 or earlier, and only version 3 is read; convert \
         the IFC file again with @thatopen/fragments 3"
    )]
    Version2,

    /// An IFC file, in the encoding named.
    #[error(
        "this is an IFC file ({0}), not a .frag file; convert it first with the IfcImporter of \
         @thatopen/fragments 3, or in Rust turn on snappick's feature `ifc`"
    )]
    Ifc(&'static str),

    /// Some other kind of file.
    #[error("this is not a .frag file; give a model written by @thatopen/fragments 3")]
    NotFrag,

    /// The tables refer to the same data so often that reading them would exhaust time or memory.
    #[error("the file refers to the same data far more often than any model does; export it again")]
    Repetitive,

    /// The model given as the parent is not the one that the delta was made from.
    #[error("this delta was made from another model; load it on the model that was edited")]
    WrongParent,

    /// The inflated file does not fit in memory.
    #[error("the file inflates to more than fits in memory; split the model")]
    OutOfMemory,

    /// The file passes one of the [`Limits`](pick_scene::Limits).
    #[error(transparent)]
    Limit(#[from] LimitError),
}

impl FragError {
    /// The verifier's own messages run over several lines, and mean nothing to a user.
    pub(crate) fn from_verifier(error: InvalidFlatbuffer) -> Self {
        match error {
            InvalidFlatbuffer::TooManyTables | InvalidFlatbuffer::ApparentSizeTooLarge => {
                Self::Repetitive
            }
            InvalidFlatbuffer::Utf8Error { .. }
            | InvalidFlatbuffer::MissingNullTerminator { .. } => {
                Self::Damaged("a string is malformed")
            }
            InvalidFlatbuffer::RangeOutOfBounds { .. }
            | InvalidFlatbuffer::SignedOffsetOutOfBounds { .. } => {
                Self::Damaged("it refers to data past its end")
            }
            _ => Self::Damaged("a table is malformed"),
        }
    }
}
