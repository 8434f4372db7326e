//! From the URIs in a file to paths for the resolver, or to the bytes of a data URI.

use std::io::ErrorKind;

use base64::Engine as _;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use percent_encoding::percent_decode_str;

use crate::budget::Meter;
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

    /// Charges `meter` for the bytes; where the resolver knows their number, before they are read.
    pub(crate) fn read(&self, uri: &str, meter: &Meter) -> Result<Vec<u8>> {
        let Some(path) = self.path_of(uri) else {
            let bytes = decode_data(data_of(uri).unwrap_or_default())?;
            return meter.charge(bytes.len() as u64).map(|()| bytes);
        };
        if !is_relative(&path) {
            return Err(GltfError::Unsupported(format!(
                "{} is not a relative path, and is not fetched; put the file beside the model",
                quoted(uri)
            )));
        }
        // Some exporters do not escape names such as `50%25.bin` or `part#1.bin`.
        let literal =
            Some(self.join(uri)).filter(|literal| *literal != path && is_relative(literal));
        match (self.fetch(path, meter), literal) {
            (Err(missing), Some(literal)) if is_missing(&missing) => {
                self.fetch(literal, meter).map_err(|error| match error {
                    GltfError::Unreadable { .. } => missing,
                    too_large => too_large,
                })
            }
            (outcome, _) => outcome,
        }
    }

    fn fetch(&self, path: String, meter: &Meter) -> Result<Vec<u8>> {
        // Once the limit is passed, this lets no further file be read, whatever its length.
        let stated_len = self.resolver.byte_len(&path).unwrap_or(0);
        meter.charge(stated_len)?;
        let bytes =
            self.resolver.read(&path).map_err(|cause| GltfError::Unreadable { path, cause })?;
        meter.charge((bytes.len() as u64).saturating_sub(stated_len))?;
        Ok(bytes)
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

fn is_missing(error: &GltfError) -> bool {
    matches!(error, GltfError::Unreadable { cause, .. } if cause.kind() == ErrorKind::NotFound)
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
