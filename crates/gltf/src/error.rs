//! The reasons for refusing a file, each one line long.

use std::io;

use pick_scene::LimitError;

/// Why a glTF or a tileset was refused.
///
/// The message is one line that holds the whole cause. It names inner files, but not the one
/// whose bytes were passed in.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum GltfError {
    /// The file breaks the format's rules.
    #[error("{0}")]
    Invalid(String),
    /// The file may be valid, but needs something that is not read.
    #[error("{0}")]
    Unsupported(String),
    /// The resolver did not supply a file.
    #[error("cannot read {}: {cause}", quoted(path))]
    Unreadable {
        /// The path that the resolver was asked for.
        path: String,
        /// What it answered.
        cause: io::Error,
    },
    /// A limit was passed.
    #[error(transparent)]
    Limit(#[from] LimitError),
    /// A file that a tileset refers to was refused.
    #[error("in {}: {cause}", quoted(path))]
    InFile {
        /// The file's path from the root tileset's folder.
        path: String,
        /// What is wrong with it.
        cause: Box<GltfError>,
    },
}

pub(crate) type Result<T> = std::result::Result<T, GltfError>;

impl GltfError {
    pub(crate) fn in_file(self, path: &str) -> Self {
        Self::InFile { path: path.to_owned(), cause: Box::new(self) }
    }

    /// Says which part of the file was being read.
    pub(crate) fn at(self, place: std::fmt::Arguments) -> Self {
        match self {
            Self::Invalid(cause) => Self::Invalid(format!("{place}: {cause}")),
            other => other,
        }
    }
}

macro_rules! invalid {
    ($($message:tt)*) => { $crate::GltfError::Invalid(format!($($message)*)) };
}
pub(crate) use invalid;

/// Text from a file, made fit for a message: short, and free of control characters.
pub(crate) fn one_line(text: &str) -> String {
    const MAX_CHARS: usize = 240;
    let mut chars = text.chars().map(|c| if c.is_control() { '\u{fffd}' } else { c });
    let mut line: String = chars.by_ref().take(MAX_CHARS).collect();
    line.extend(chars.next().map(|_| '…'));
    line
}

pub(crate) fn quoted(text: &str) -> String {
    format!("\"{}\"", one_line(text))
}
