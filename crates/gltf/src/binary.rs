//! The start of a binary file: GLB, the tile formats and subtrees.

use crate::error::{GltfError, Result, invalid};

/// Takes pieces off the front of a binary file.
#[derive(Clone, Copy)]
pub(crate) struct Cursor<'a> {
    format: &'static str,
    pub(crate) rest: &'a [u8],
}

impl<'a> Cursor<'a> {
    /// Reads the magic and the version.
    pub(crate) fn open(bytes: &'a [u8], format: &'static str, wanted_version: u32) -> Result<Self> {
        let mut cursor = Self { format, rest: bytes };
        let [_, version] = cursor.words("header")?;
        if version != wanted_version {
            return Err(GltfError::Unsupported(format!(
                "{format} version {version} is not read; convert it to version {wanted_version}"
            )));
        }
        Ok(cursor)
    }

    /// Likewise, and passes the file's length. That is often wrong, and nothing needs it.
    pub(crate) fn past_length(
        bytes: &'a [u8],
        format: &'static str,
        wanted_version: u32,
    ) -> Result<Self> {
        let mut cursor = Self::open(bytes, format, wanted_version)?;
        cursor.words::<1>("header").map(|_| cursor)
    }

    pub(crate) fn take(&mut self, length: u32, what: &str) -> Result<&'a [u8]> {
        let (format, left) = (self.format, self.rest.len());
        self.rest.split_off(..length as usize).ok_or_else(|| {
            invalid!("the {format} is cut short: the {what} needs {length} bytes, {left} are there")
        })
    }

    /// As much of a piece as is there. Whoever reads past that says so.
    pub(crate) fn take_up_to(&mut self, length: u32) -> &'a [u8] {
        self.rest.split_off(..self.rest.len().min(length as usize)).unwrap_or_default()
    }

    /// The GLB that follows a tile's tables. Some leave the padding before it out of their lengths.
    pub(crate) fn glb(&self) -> Result<&'a [u8]> {
        const MAX_PADDING: usize = 8;
        let mut starts = (0..MAX_PADDING).filter_map(|padding| self.rest.get(padding..));
        let missing = || {
            invalid!(
                "the {} is cut short or damaged: it holds no GLB after its tables",
                self.format
            )
        };
        starts.find(|rest| rest.starts_with(b"glTF")).ok_or_else(missing)
    }

    pub(crate) fn words<const N: usize>(&mut self, what: &str) -> Result<[u32; N]> {
        let (words, _) = self.take(4 * N as u32, what)?.as_chunks();
        Ok(std::array::from_fn(|i| u32::from_le_bytes(words[i])))
    }
}
