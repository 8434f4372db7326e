//! The reasons for refusing a file, each one line long.

use std::io;

use pick_scene::{LimitError, Warning, WarningKind};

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

/// The cause in a resolver's error, if the path leads where it may not.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct Outside(pub(crate) &'static str);

/// What is said of a URL or an absolute path.
pub(crate) const NOT_RELATIVE: &str =
    "is not a relative path, and is not fetched; put the file beside the model";

pub(crate) type Result<T> = std::result::Result<T, GltfError>;

impl GltfError {
    pub(crate) fn in_file(self, path: &str) -> Self {
        Self::InFile { path: path.to_owned(), cause: Box::new(self) }
    }

    fn root_cause(&self) -> &Self {
        match self {
            Self::InFile { cause, .. } => cause.root_cause(),
            other => other,
        }
    }

    /// Whether it ends a whole load, although it is about one tile: a limit, or a path that leads outside.
    pub(crate) fn is_fatal(&self) -> bool {
        match self.root_cause() {
            Self::Limit(_) => true,
            Self::Unreadable { cause, .. } => {
                cause.get_ref().is_some_and(|inner| inner.is::<Outside>())
            }
            Self::Unsupported(message) => message.ends_with(NOT_RELATIVE),
            _ => false,
        }
    }

    pub(crate) fn is_unsupported(&self) -> bool {
        matches!(self.root_cause(), Self::Unsupported(_))
    }

    /// For what it has cost, such as "the feature ids are left out".
    pub(crate) fn to_warning(&self, loss: &str) -> Warning {
        let kind = match self.root_cause() {
            Self::Unsupported(_) => WarningKind::Unsupported,
            Self::Invalid(_) => WarningKind::BrokenGeometry,
            _ => WarningKind::MissingData,
        };
        Warning::new(kind, format!("{self}; {loss}"))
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
