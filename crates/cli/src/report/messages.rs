//! Warnings and refusals.

use std::io::Write;

use snappick::cases::World;
use snappick::fragments::FragError;
use snappick::gltf::GltfError;
use snappick::ifc::IfcError;
use snappick::{Error, LimitError};

use super::text::printable;

pub(crate) fn to_stderr(label: &str, message: &str) {
    // With stderr closed there is nobody to tell.
    let _ = writeln!(std::io::stderr(), "{label}: {}", printable(message));
}

pub(crate) fn warnings(world: &World) {
    for (path, loaded) in world.files() {
        loaded
            .warnings
            .iter()
            .for_each(|warning| to_stderr("warning", &format!("{}: {warning}", path.display())));
    }
}

/// The flag that lifts a refusal. The library's messages cannot know it.
pub(crate) fn flag_against(error: &Error) -> Option<String> {
    let raise = |error: &LimitError| {
        error.needed_bytes.is_none().then(|| format!("--set-limit {}=N", error.limit.name()))
    };
    let mut error = match error {
        Error::File { cause, .. } => return flag_against(cause),
        Error::Limit(error)
        | Error::Fragments(FragError::Limit(error))
        | Error::Ifc(IfcError::Limit(error)) => return raise(error),
        Error::Gltf(error) => error,
        _ => return None,
    };
    while let GltfError::InFile { cause, .. } = error {
        error = cause;
    }
    match error {
        GltfError::Limit(error) => raise(error),
        GltfError::Unreadable { cause, .. } if cause.to_string().contains("outside") => {
            Some("--allow-outside".to_owned())
        }
        _ => None,
    }
}
