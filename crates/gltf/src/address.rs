//! Where a file is: from the URIs in one file to those of a host, to paths, or to the bytes of a data URI.

use std::sync::Arc;

use base64::Engine as _;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use percent_encoding::percent_decode_str;

use crate::error::{GltfError, Result, invalid, quoted};

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new()
        .with_decode_padding_mode(DecodePaddingMode::Indifferent)
        .with_decode_allow_trailing_bits(true),
);

/// Two that are equal are one file. The default is the top file of a load.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Address {
    /// Resolved, with its query and without its fragment.
    pub(crate) uri: String,
    /// From the top file's folder, percent-decoded and without the query.
    pub(crate) path: String,
    /// The path if the URI is no URI, since some exporters do not escape `50%25.bin` or `part#1.bin`.
    pub(crate) literal_path: Option<String>,
    /// What follows `data:`. The other fields are then those of the file around it.
    data: Option<Arc<str>>,
}

impl Address {
    /// That of a top file which a host knows by a URI.
    pub(crate) fn of_top(uri: &str) -> Self {
        Self { uri: uri.to_owned(), ..Self::default() }
    }

    /// That of a URI in this file.
    pub(crate) fn resolve(&self, uri: &str) -> Self {
        if let Some(data) = data_of(uri) {
            return Self { data: Some(data.into()), ..self.clone() };
        }
        let (location, query) = split_query(uri);
        let path = join_paths(&self.path, &percent_decode_str(location).decode_utf8_lossy());
        let literal_path =
            Some(join_paths(&self.path, uri)).filter(|own| *own != path && is_relative(own));
        Self { uri: join_uris(&self.uri, location, query), path, literal_path, data: None }
    }

    /// With the variables of an implicit tree's template filled in.
    pub(crate) fn filled(&self, fill: impl Fn(&str) -> String) -> Self {
        let literal_path = self.literal_path.as_deref().map(&fill);
        Self { uri: fill(&self.uri), path: fill(&self.path), literal_path, data: self.data.clone() }
    }

    pub(crate) const fn is_data(&self) -> bool {
        self.data.is_some()
    }

    /// About what its text takes.
    pub(crate) fn byte_len(&self) -> usize {
        self.uri.len()
            + self.path.len()
            + self.literal_path.as_deref().or(self.data.as_deref()).map_or(0, str::len)
    }

    /// For messages.
    pub(crate) fn label(&self) -> &str {
        match self.path.as_str() {
            _ if self.is_data() => "data URI",
            "" => &self.uri,
            path => path,
        }
    }

    /// Names the file in an error, unless that is about reading it and so names it already.
    pub(crate) fn blame(&self, error: GltfError) -> GltfError {
        match &error {
            GltfError::Unreadable { path, .. } if [&self.path, &self.uri].contains(&path) => error,
            GltfError::Unsupported(message) if message.starts_with(&quoted(&self.path)) => error,
            _ => error.in_file(self.label()),
        }
    }

    /// The bytes, if it is a data URI.
    pub(crate) fn data(&self) -> Option<Result<Vec<u8>>> {
        self.data.as_deref().map(decode_data)
    }
}

/// What comes before the query, and the query.
fn split_query(uri: &str) -> (&str, &str) {
    let uri = uri.split('#').next().unwrap_or(uri);
    uri.split_once('?').unwrap_or((uri, ""))
}

/// `path` as seen from the folder of `file`.
fn join_paths(file: &str, path: &str) -> String {
    if !is_relative(path) {
        return path.to_owned();
    }
    let (origin, file) = split_origin(file);
    let folder = file.rsplit_once('/').map_or("", |(folder, _)| folder);
    let mut parts = Vec::new();
    for part in folder.split('/').chain(path.split(['/', '\\'])) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    let root = if !origin.is_empty() || file.starts_with('/') { "/" } else { "" };
    [origin, root, &parts.join("/")].concat()
}

/// As in CesiumJS, a file inherits the query of the one that names it, such as a key or a session.
/// One that names a host of its own does not.
fn join_uris(base: &str, location: &str, query: &str) -> String {
    let (base, base_query) = split_query(base);
    let has_host = !split_origin(location).0.is_empty();
    let joined = match location.starts_with('/') && !has_host {
        true => [split_origin(base).0, location].concat(),
        false => join_paths(base, location),
    };
    let name = |pair: &'_ str| pair.split('=').next().map(str::to_owned);
    let is_inherited =
        |pair: &&str| !has_host && query.split('&').all(|own| name(own) != name(pair));
    let pairs: Vec<&str> = [query]
        .into_iter()
        .chain(base_query.split('&').filter(is_inherited))
        .filter(|own| !own.is_empty())
        .collect();
    if pairs.is_empty() { joined } else { format!("{joined}?{}", pairs.join("&")) }
}

/// The scheme and host of a URL, or nothing, and the rest.
fn split_origin(uri: &str) -> (&str, &str) {
    let host = uri
        .find("//")
        .filter(|&at| at == 0 || uri[..at].ends_with(':') && !uri[..at].contains('/'));
    uri.split_at(host.map_or(0, |at| uri[at + 2..].find('/').map_or(uri.len(), |end| at + 2 + end)))
}

/// False for a path from the root, and for one that starts with a scheme or a drive letter.
pub(crate) fn is_relative(path: &str) -> bool {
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
