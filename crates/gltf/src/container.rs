//! Tells formats apart by content, and unwraps GLB.

use std::fmt;
use std::io::Read;

use flate2::bufread::GzDecoder;
use pick_formats::Signature;
use serde::de::{Deserializer, IgnoredAny, MapAccess, Visitor};

use crate::archive::Archive;
use crate::binary::Cursor;
use crate::error::{GltfError, Result, invalid};
use crate::json;

/// Whether `bytes` start like a `.gltf`, `.glb`, `.b3dm`, `.i3dm` or `.pnts` file, gzipped or not.
///
/// A damaged file still counts, so that [`read`](crate::read) can say what is wrong with it.
pub fn is_gltf(bytes: &[u8]) -> bool {
    Format::inside(bytes).is_one_model()
}

/// Whether `bytes` are like a file for [`read_tileset`](crate::read_tileset), gzipped or not: a
/// `tileset.json`, a `.3tz` or a `.cmpt`.
///
/// ```
/// let file = br#"{"asset": {"version": "1.1"}, "geometricError": 9, "root": {}}"#;
/// assert!(pick_gltf::is_tileset(file) && !pick_gltf::is_gltf(file));
/// ```
pub fn is_tileset(bytes: &[u8]) -> bool {
    match Format::inside(bytes) {
        // Only its end tells what an archive holds, and that is not at hand inside gzip.
        Format::Archive => Format::of(bytes) != Format::Archive || Archive::open(bytes).is_ok(),
        format => matches!(format, Format::Tileset | Format::Composite),
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Json,
    Glb,
    B3dm,
    I3dm,
    Pnts,
    Composite,
    Archive,
    Tileset,
    /// A kind of tile content that is known but not read.
    Unread(&'static str),
    Unknown,
}

impl Format {
    pub(crate) const fn is_one_model(self) -> bool {
        matches!(self, Self::Json | Self::Glb | Self::B3dm | Self::I3dm | Self::Pnts)
    }

    /// That of what is inside any gzip, by as much of the start as holds the telling keys of a JSON file.
    fn inside(bytes: &[u8]) -> Self {
        const HEAD_BYTES: u64 = 1 << 20;
        if Signature::of(bytes) != Some(Signature::Gzip) {
            return Self::of(bytes);
        }
        let mut head = Vec::new();
        // What comes before any damage still tells.
        _ = GzDecoder::new(bytes).take(HEAD_BYTES).read_to_end(&mut head);
        Self::of(&head)
    }

    pub(crate) fn of(bytes: &[u8]) -> Self {
        match Signature::of(bytes) {
            Some(Signature::Glb) => Self::Glb,
            Some(Signature::B3dm) => Self::B3dm,
            Some(Signature::I3dm) => Self::I3dm,
            Some(Signature::Pnts) => Self::Pnts,
            Some(Signature::Zip | Signature::Ifc("ifcZIP")) => Self::Archive,
            Some(Signature::Cmpt) => Self::Composite,
            Some(Signature::UnreadTile { name, .. }) => Self::Unread(name),
            _ => {
                let mut format = Self::Unknown;
                let text = String::from_utf8_lossy(json_start(bytes));
                // The keys seen before a fault or an early stop are all that is wanted.
                let _ = serde_json::Deserializer::from_str(&text)
                    .deserialize_map(TopLevelKeys(&mut format));
                format
            }
        }
    }
}

/// `bytes` from their opening brace, or nothing when they are no JSON object.
fn json_start(bytes: &[u8]) -> &[u8] {
    let text = json::without_byte_order_mark(bytes).trim_ascii_start();
    if text.starts_with(b"{") { text } else { &[] }
}

struct TopLevelKeys<'a>(&'a mut Format);

impl<'de> Visitor<'de> for TopLevelKeys<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> std::result::Result<(), A::Error> {
        while let Some(key) = map.next_key::<String>()? {
            match key.as_str() {
                "root" | "geometricError" => {
                    *self.0 = Format::Tileset;
                    break;
                }
                "accessors" | "bufferViews" | "buffers" | "meshes" | "nodes" | "scenes" => {
                    *self.0 = Format::Json;
                    break;
                }
                "asset" => *self.0 = Format::Json,
                "features" if *self.0 == Format::Unknown => *self.0 = Format::Unread("GeoJSON"),
                _ => {}
            }
            map.next_value::<IgnoredAny>()?;
        }
        Ok(())
    }
}

/// The JSON of a glTF or GLB, and any binary chunk.
pub(crate) fn split_gltf(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    if let Some(advice) = Signature::of(bytes).and_then(Signature::advice) {
        return Err(GltfError::Unsupported(advice.to_owned()));
    }
    match Format::of(bytes) {
        Format::Glb => split_glb(bytes),
        Format::Tileset | Format::Composite => {
            Err(invalid!("this is a tileset or a cmpt, not a glTF"))
        }
        Format::Unread(name) => Err(GltfError::Unsupported(format!("{name} content is not read"))),
        Format::Unknown if bytes.is_empty() => Err(invalid!("the file is empty")),
        _ if json_start(bytes).is_empty() => Err(invalid!("this is not a glTF, GLB or tile file")),
        _ => Ok((bytes, None)),
    }
}

fn split_glb(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    let mut cursor = Cursor::past_length(bytes, "GLB", 2)?;
    let [length, kind] = cursor.words("JSON chunk's header")?;
    if kind.to_le_bytes() != *b"JSON" {
        return Err(invalid!("the GLB's first chunk is not JSON"));
    }
    let json = cursor.take_up_to(length);
    // Some leave the JSON's padding out of its length.
    let is_binary = |rest: &[u8]| rest.get(4..8) == Some(b"BIN\0");
    let padding = (0..4).find(|&padding| cursor.rest.get(padding..).is_some_and(is_binary));
    cursor.take_up_to(padding.unwrap_or(0) as u32);
    while let Ok([length, kind]) = cursor.words("chunk header") {
        if kind.to_le_bytes() == *b"BIN\0" {
            // It is the last that is read, so its views say where it ends.
            return Ok((json, Some(cursor.rest)));
        }
        cursor.take_up_to(length);
    }
    Ok((json, None))
}
