//! 3tz: a tileset in a ZIP archive. Its central directory is enough, so its own index is not read.

use std::collections::HashMap;
use std::io::{self, ErrorKind};

use flate2::CrcReader;
use flate2::bufread::DeflateDecoder;
use rawzip::{CompressionMethod, ZipArchive, ZipArchiveEntryWayfinder, ZipSliceArchive};
use ruzstd::decoding::StreamingDecoder;

use crate::address::Address;
use crate::budget::Meter;
use crate::error::{GltfError, Result, invalid};
use crate::source::{Source, by_path, inflate};

const TOP_FILE: &str = "tileset.json";

pub(crate) struct Archive<'a> {
    zip: ZipSliceArchive<&'a [u8]>,
    entries: HashMap<String, (ZipArchiveEntryWayfinder, CompressionMethod)>,
    /// That of the top file, with its slash. There is one if a whole folder was zipped.
    folder: String,
}

impl<'a> Archive<'a> {
    pub(crate) fn open(bytes: &'a [u8]) -> Result<Self> {
        let broken =
            |cause: rawzip::Error| invalid!("the ZIP archive is cut short or damaged: {cause}");
        let (zip, mut entries) = (ZipArchive::from_slice(bytes).map_err(broken)?, HashMap::new());
        let mut records = zip.entries();
        while let Some(record) = records.next_entry().map_err(broken)? {
            let name = String::from_utf8_lossy(record.file_path().as_bytes()).replace('\\', "/");
            let name = name.trim_start_matches("./").trim_start_matches('/');
            entries.insert(name.to_owned(), (record.wayfinder(), record.compression_method()));
        }
        let folders = entries.keys().filter_map(|name| name.strip_suffix(TOP_FILE));
        let folder = (folders.filter(|folder| folder.is_empty() || folder.ends_with('/')))
            .min_by_key(|folder| (folder.matches('/').count(), *folder))
            .ok_or_else(|| invalid!("the ZIP archive holds no {TOP_FILE}"))?;
        Ok(Self { folder: folder.to_owned(), zip, entries })
    }

    pub(crate) fn top_file(&self, meter: &Meter) -> Result<Vec<u8>> {
        self.read(TOP_FILE, meter).map_err(|error| error.in_file(TOP_FILE))
    }

    fn read(&self, path: &str, meter: &Meter) -> Result<Vec<u8>> {
        let Some(&(place, method)) = self.entries.get(&[&self.folder, path].concat()) else {
            let cause = io::Error::new(ErrorKind::NotFound, "it is not in the archive");
            return Err(GltfError::Unreadable { path: path.to_owned(), cause });
        };
        let entry = self
            .zip
            .get_entry(place)
            .map_err(|cause| invalid!("its ZIP entry is damaged: {cause}"))?;
        let checked = |decoder: &mut dyn io::Read| {
            // Not rawzip's own check, which would bring one more table of 16 kB into the npm module.
            let mut summed = CrcReader::new(decoder);
            let bytes = inflate(&mut summed, "ZIP", meter)?;
            let is_whole = summed.crc().sum() == entry.claim_verifier().crc;
            is_whole
                .then_some(bytes)
                .ok_or_else(|| invalid!("its ZIP entry is damaged: the checksum is wrong"))
        };
        match method {
            CompressionMethod::STORE => checked(&mut entry.data()),
            CompressionMethod::DEFLATE => checked(&mut DeflateDecoder::new(entry.data())),
            CompressionMethod::ZSTD | CompressionMethod::ZSTD_DEPRECATED => {
                let decoder = StreamingDecoder::new(entry.data());
                checked(
                    &mut decoder
                        .map_err(|cause| invalid!("its Zstandard data is damaged: {cause}"))?,
                )
            }
            _ => Err(GltfError::Unsupported(format!(
                "ZIP method {} is not read; pack the archive again with deflate",
                method.as_u16()
            ))),
        }
    }
}

impl Source for Archive<'_> {
    fn fetch(&self, address: &Address, meter: &Meter) -> Result<Vec<u8>> {
        by_path(address, |path| self.read(path, meter))
    }
}
