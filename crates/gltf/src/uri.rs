//! From the URIs in a file to paths for the resolver, or to the bytes of a data URI.

use std::io::ErrorKind;

use base64::Engine as _;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use percent_encoding::percent_decode_str;

use crate::error::{GltfError, Result, invalid, quoted};
use crate::resolver::Resolver;

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new()
        .with_decode_padding_mode(DecodePaddingMode::Indifferent)
        .with_decode_allow_trailing_bits(true),
);

/// The folder of the file being read, against which its URIs resolve.
pub(crate) struct Folder<'a> {
    resolver: &'a dyn Resolver,
    path: &'a str,
}

impl<'a> Folder<'a> {
    /// The folder that holds `file`, a path as the resolver takes them.
    pub(crate) fn new(resolver: &'a dyn Resolver, file: &'a str) -> Self {
        Self { resolver, path: file.rsplit_once('/').map_or("", |(folder, _)| folder) }
    }

    /// The resolver's path for `uri`, without query or fragment. Data URIs have none.
    pub(crate) fn path_of(&self, uri: &str) -> Option<String> {
        if data_of(uri).is_some() {
            return None;
        }
        let path = uri.split(['?', '#']).next().unwrap_or(uri);
        Some(self.join(&percent_decode_str(path).decode_utf8_lossy()))
    }

    pub(crate) fn read(&self, uri: &str) -> Result<Vec<u8>> {
        let Some(path) = self.path_of(uri) else {
            return decode_data(data_of(uri).unwrap_or_default());
        };
        if !is_relative(&path) {
            return Err(GltfError::Unsupported(format!(
                "{} is not a relative path, and is not fetched; put the file beside the model",
                quoted(uri)
            )));
        }
        self.resolver.read(&path).or_else(|cause| {
            // Some exporters do not escape names such as `50%25.bin` or `part#1.bin`.
            let literal = self.join(uri);
            if cause.kind() == ErrorKind::NotFound
                && literal != path
                && is_relative(&literal)
                && let Ok(bytes) = self.resolver.read(&literal)
            {
                return Ok(bytes);
            }
            Err(GltfError::Unreadable { path, cause })
        })
    }

    fn join(&self, path: &str) -> String {
        if !is_relative(path) {
            return path.to_owned();
        }
        let mut parts = Vec::new();
        for part in self.path.split('/').chain(path.split(['/', '\\'])) {
            match part {
                "" | "." => {}
                ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
                _ => parts.push(part),
            }
        }
        parts.join("/")
    }
}

/// False for a path from the root, and for one that starts with a scheme or a drive letter.
fn is_relative(path: &str) -> bool {
    let in_scheme = |c: char| c.is_ascii_alphanumeric() || "+-.".contains(c);
    let has_scheme = path.split_once(':').is_some_and(|(head, tail)| {
        head.chars().all(in_scheme) && (head.len() == 1 || tail.starts_with(['/', '\\']))
    });
    !has_scheme && !path.starts_with(['/', '\\'])
}

fn data_of(uri: &str) -> Option<&str> {
    let (scheme, data) = uri.split_at_checked("data:".len())?;
    scheme.eq_ignore_ascii_case("data:").then_some(data)
}

fn decode_data(data: &str) -> Result<Vec<u8>> {
    let (media_type, payload) =
        data.split_once(',').ok_or_else(|| invalid!("its data URI has no comma"))?;
    let mut bytes: Vec<u8> = percent_decode_str(payload).collect();
    if !media_type.to_ascii_lowercase().ends_with(";base64") {
        return Ok(bytes);
    }
    bytes.retain(|byte| !byte.is_ascii_whitespace());
    BASE64.decode(bytes).map_err(|cause| invalid!("its data URI is not valid base64: {cause}"))
}
