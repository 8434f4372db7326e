use std::path::{Path, PathBuf};

use crate::{InputError, NoAnswer, SceneError, SnapError};

/// Why there is no answer. Every message is one line, and includes its cause.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A camera, viewport, cursor, ray or plane is unusable.
    #[error(transparent)]
    Input(InputError),
    /// Geometry or an edit is unusable.
    #[error(transparent)]
    Scene(#[from] SceneError),
    /// A snap request is unusable.
    #[error(transparent)]
    Snap(SnapError),
    /// Some other value is unusable.
    #[error("`{field}` {fault}")]
    #[non_exhaustive]
    Invalid {
        /// What was given.
        field: String,
        /// What is wrong with it.
        fault: String,
    },
    /// The GPU could not answer.
    #[cfg(feature = "gpu")]
    #[error(transparent)]
    Gpu(#[from] crate::GpuError),
    /// The GPU engine was asked for in a build without it.
    #[error("this build has no GPU engine; turn on the feature `gpu`, or use the CPU engine")]
    NoGpuEngine,
    /// The host draws into the pass, but this query or this engine has no pass.
    #[error("shapes that the host draws take part only in GPU passes; give them a ray callback")]
    NoPass,
    /// A ticket was asked again.
    #[error("the ticket has already given its answer")]
    TicketSpent,
    /// A `.frag` file was refused.
    #[cfg(feature = "fragments")]
    #[error(transparent)]
    Fragments(#[from] crate::fragments::FragError),
    /// A glTF or a tileset was refused.
    #[cfg(feature = "gltf")]
    #[error(transparent)]
    Gltf(#[from] crate::gltf::GltfError),
    /// An IFC file was refused.
    #[cfg(feature = "ifc")]
    #[error(transparent)]
    Ifc(#[from] crate::ifc::IfcError),
    /// The bytes are of no format that this build reads.
    #[error(
        "this is not a model that is read here; give a .frag, {}.gltf, .glb, tileset.json, .3tz or tile file",
        if cfg!(feature = "ifc") { ".ifc, " } else { "" }
    )]
    UnknownFormat,
    /// The bytes are of a known format that is not read. The text names it, and what to do.
    #[error("{0}")]
    UnreadFormat(&'static str),
    /// A file is larger than [`Limits::inflated_bytes`](crate::Limits::inflated_bytes).
    #[error(transparent)]
    Limit(#[from] crate::LimitError),
    /// A file could not be read from disk.
    #[error("{}", describe_io(.0))]
    Io(std::io::Error),
    /// A case file is not the JSON that it should be.
    #[cfg(feature = "cases")]
    #[error("this is not a usable case file: {0}")]
    Case(String),
    /// Another error, in a named file.
    #[error("{}: {cause}", one_line(path))]
    #[non_exhaustive]
    File {
        /// As it was given.
        path: PathBuf,
        /// What went wrong.
        cause: Box<Error>,
    },
    /// A measure has no value.
    #[error(transparent)]
    Measure(#[from] NoAnswer),
}

impl From<InputError> for Error {
    fn from(error: InputError) -> Self {
        match error {
            InputError::Value { field, fault, .. } => Self::invalid(field, fault),
            error => Self::Input(error),
        }
    }
}

impl From<SnapError> for Error {
    fn from(error: SnapError) -> Self {
        match error {
            SnapError::Input(error) => error.into(),
            error => Self::Snap(error),
        }
    }
}

#[cfg(feature = "gpu")]
impl From<pick_gpu::RequestError> for Error {
    fn from(error: pick_gpu::RequestError) -> Self {
        match error {
            pick_gpu::RequestError::Input(error) => error.into(),
            pick_gpu::RequestError::Gpu(error) => error.into(),
            _ => Self::TicketSpent,
        }
    }
}

/// A path may come from a stranger's file, and hold line breaks or escapes.
fn one_line(path: &Path) -> String {
    let escape =
        |c: char| if c.is_control() { c.escape_default().to_string() } else { c.to_string() };
    path.to_string_lossy().chars().map(escape).collect()
}

fn describe_io(error: &std::io::Error) -> String {
    match error.kind() {
        std::io::ErrorKind::NotFound => "there is no such file; check the path".to_owned(),
        std::io::ErrorKind::IsADirectory => "this is a folder; name a file in it".to_owned(),
        _ => format!("it cannot be read ({error}); check the path and its permissions"),
    }
}

impl Error {
    pub(crate) fn invalid(field: impl Into<String>, fault: impl Into<String>) -> Self {
        Self::Invalid { field: field.into(), fault: fault.into() }
    }

    #[cfg(any(feature = "fragments", feature = "gltf", feature = "ifc"))]
    pub(crate) fn in_file(self, path: &Path) -> Self {
        Self::File { path: path.to_owned(), cause: Box::new(self) }
    }
}

/// The one of `choices` that has this name, whatever its case and surrounding spaces.
pub(crate) fn parse_name<T: Copy>(
    field: &str,
    text: &str,
    choices: &[T],
    name: fn(T) -> &'static str,
) -> Result<T, Error> {
    choices
        .iter()
        .copied()
        .find(|choice| name(*choice).eq_ignore_ascii_case(text.trim()))
        .ok_or_else(|| {
            let names: Vec<&str> = choices.iter().map(|choice| name(*choice)).collect();
            Error::invalid(field, format!("must be one of {}, not {text:?}", names.join(", ")))
        })
}
