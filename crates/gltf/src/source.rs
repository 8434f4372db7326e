//! How the readers get the bytes of a file, and unpack gzip.

use std::borrow::Cow;
use std::io::{ErrorKind, Read};

use flate2::bufread::GzDecoder;
use pick_formats::Signature;

use crate::address::{Address, is_relative};
use crate::budget::Meter;
use crate::error::{GltfError, NOT_RELATIVE, Result, invalid, quoted};
use crate::resolver::Resolver;

/// A resolver, an archive, or what the host of a stream has supplied.
pub(crate) trait Source: Sync {
    /// Charges `meter` for the bytes; where their number is known, before they are read.
    fn fetch(&self, address: &Address, meter: &Meter) -> Result<Vec<u8>>;
}

/// A file that is being read, against which its URIs resolve.
#[derive(Clone, Copy)]
pub(crate) struct Place<'a> {
    pub(crate) source: &'a dyn Source,
    pub(crate) address: &'a Address,
}

impl Place<'_> {
    /// Its own bytes, as they are stored.
    pub(crate) fn read(&self, meter: &Meter) -> Result<Vec<u8>> {
        let Some(bytes) = self.address.data().transpose()? else {
            return self.source.fetch(self.address, meter);
        };
        meter.charge(bytes.len() as u64).map(|()| bytes)
    }

    /// Those of a buffer or an image that it names, unpacked.
    pub(crate) fn read_beside(&self, uri: &str, meter: &Meter) -> Result<Vec<u8>> {
        let bytes = Place { address: &self.address.resolve(uri), ..*self }.read(meter)?;
        match unpacked(&bytes, meter) {
            Ok(Cow::Owned(inner)) => Ok(inner),
            Err(error) if error.is_fatal() => Err(error),
            // Bare numbers can start as gzip does.
            _ => Ok(bytes),
        }
    }
}

impl Source for &dyn Resolver {
    fn fetch(&self, address: &Address, meter: &Meter) -> Result<Vec<u8>> {
        let read = |path: &str| {
            // Once the limit is passed, this lets no further file be read, whatever its length.
            let stated_len = self.byte_len(path).unwrap_or(0);
            meter.charge(stated_len)?;
            let bytes = self
                .read(path)
                .map_err(|cause| GltfError::Unreadable { path: path.to_owned(), cause })?;
            meter.charge((bytes.len() as u64).saturating_sub(stated_len)).map(|()| bytes)
        };
        if self.takes_uris() { read(&address.uri) } else { by_path(address, read) }
    }
}

/// Reads a file by its relative path, or if there is none such by its literal one.
pub(crate) fn by_path(
    address: &Address,
    read: impl Fn(&str) -> Result<Vec<u8>>,
) -> Result<Vec<u8>> {
    if !is_relative(&address.path) {
        return Err(GltfError::Unsupported(format!("{} {NOT_RELATIVE}", quoted(&address.path))));
    }
    match (read(&address.path), &address.literal_path) {
        (Err(missing), Some(literal)) if is_missing(&missing) => {
            read(literal).map_err(|error| match error {
                GltfError::Unreadable { .. } => missing,
                too_large => too_large,
            })
        }
        (outcome, _) => outcome,
    }
}

fn is_missing(error: &GltfError) -> bool {
    matches!(error, GltfError::Unreadable { cause, .. } if cause.kind() == ErrorKind::NotFound)
}

/// What is inside gzip, or else the bytes themselves. Servers keep such files under their own names.
pub(crate) fn unpacked<'a>(bytes: &'a [u8], meter: &Meter) -> Result<Cow<'a, [u8]>> {
    if Signature::of(bytes) != Some(Signature::Gzip) {
        return Ok(Cow::Borrowed(bytes));
    }
    inflate(&mut GzDecoder::new(bytes), "gzip", meter).map(Cow::Owned)
}

/// Reads a decoder to its end, in steps that are each held against the limit.
pub(crate) fn inflate(decoder: &mut dyn Read, format: &str, meter: &Meter) -> Result<Vec<u8>> {
    const STEP_BYTES: u64 = 1 << 20;
    let mut bytes = Vec::new();
    loop {
        let step = decoder.take(STEP_BYTES).read_to_end(&mut bytes);
        match step
            .map_err(|cause| invalid!("its {format} data is cut short or damaged: {cause}"))?
        {
            0 => return Ok(bytes),
            length => meter.charge(length as u64)?,
        }
    }
}
