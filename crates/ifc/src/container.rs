//! Recognises IFC by its content, and takes it out of an ifcZIP.

use std::borrow::Cow;
use std::io::Read;

use flate2::bufread::DeflateDecoder;
use pick_formats::Signature;
use pick_scene::{Limit, Limits};
use rawzip::{CompressionMethod, ZipArchive, ZipFileHeaderRecord, ZipSliceArchive};

use crate::IfcError;

/// Whether `bytes` are like an IFC file: STEP text, ifcXML, or a ZIP archive with one of these in it.
///
/// A file that is cut short or is not read still counts, so that [`read`](crate::read) can say what
/// is wrong with it.
///
/// ```
/// assert!(pick_ifc::is_ifc(b"ISO-10303-21;") && !pick_ifc::is_ifc(b"glTF"));
/// ```
pub fn is_ifc(bytes: &[u8]) -> bool {
    match Signature::of(bytes) {
        Some(Signature::Ifc(_)) => true,
        Some(Signature::Zip) => {
            let zip = ZipArchive::from_slice(bytes);
            zip.is_ok_and(|zip| models_in(&zip).is_ok_and(|models| !models.is_empty()))
        }
        _ => false,
    }
}

/// The STEP text.
pub(crate) fn unpack<'a>(bytes: &'a [u8], limits: &Limits) -> Result<Cow<'a, [u8]>, IfcError> {
    let text = match Signature::of(bytes) {
        Some(Signature::Zip | Signature::Ifc("ifcZIP")) => Cow::Owned(unzip(bytes, limits)?),
        _ => Cow::Borrowed(bytes),
    };
    limits.check(Limit::InflatedBytes, text.len() as u64)?;
    let unsupported = |advice: &str| Err(IfcError::Unsupported(advice.to_owned()));
    match Signature::of(&text) {
        Some(Signature::Ifc("STEP")) if text[..4].contains(&0) => {
            unsupported("this IFC file is UTF-16; save it as UTF-8")
        }
        Some(Signature::Ifc("STEP")) => Ok(text),
        Some(Signature::Ifc("ifcXML")) => {
            unsupported("ifcXML is not read; export the model as a plain .ifc file")
        }
        _ if text.is_empty() => Err(IfcError::Empty),
        _ => Err(IfcError::NotIfc),
    }
}

fn damaged(cause: impl std::fmt::Display) -> IfcError {
    IfcError::Damaged(format!("its ZIP archive is cut short, broken or encrypted: {cause}"))
}

/// Not the textures beside them, nor the hidden twins that macOS adds.
fn models_in<'a>(
    zip: &'a ZipSliceArchive<&'a [u8]>,
) -> Result<Vec<ZipFileHeaderRecord<'a>>, rawzip::Error> {
    let (mut entries, mut models) = (zip.entries(), Vec::new());
    while let Some(entry) = entries.next_entry()? {
        let path = String::from_utf8_lossy(entry.file_path().as_bytes()).to_ascii_lowercase();
        let name = path.rsplit(['/', '\\']).next().unwrap_or_default();
        if (name.ends_with(".ifc") || name.ends_with(".ifcxml")) && !name.starts_with("._") {
            models.push(entry);
        }
    }
    Ok(models)
}

fn unzip(bytes: &[u8], limits: &Limits) -> Result<Vec<u8>, IfcError> {
    let zip = ZipArchive::from_slice(bytes).map_err(damaged)?;
    let models = models_in(&zip).map_err(damaged)?;
    let [record] = &models[..] else {
        let count = models.len();
        let advice =
            format!("this ZIP archive holds {count} IFC files, and not one; unpack it first");
        return Err(IfcError::Unsupported(advice));
    };
    let stated_len = record.uncompressed_size_hint();
    limits.check(Limit::InflatedBytes, stated_len)?;
    limits.check_bytes_fit(Limit::InflatedBytes, stated_len)?;

    let entry = zip.get_entry(record.wayfinder()).map_err(damaged)?;
    let decoder: Box<dyn Read> = match record.compression_method() {
        CompressionMethod::STORE => Box::new(entry.data()),
        CompressionMethod::DEFLATE => Box::new(DeflateDecoder::new(entry.data())),
        method => {
            let advice =
                format!("ZIP method {} is not read; unpack the file first", method.as_u16());
            return Err(IfcError::Unsupported(advice));
        }
    };
    // The reader holds the text to its stated length and checksum.
    let mut text = Vec::with_capacity(stated_len as usize);
    entry.verifying_reader(decoder).read_to_end(&mut text).map_err(damaged)?;
    Ok(text)
}
