//! A subtree file: which tiles, contents and further subtrees a part of an implicit tree has.

use super::implicit::Branching;
use crate::binary::Cursor;
use crate::budget::Meter;
use crate::data::Data;
use crate::error::{Result, invalid};
use crate::json::{self, Flag, Int, List, Part, objects};
use crate::schema::{Buffer, BufferView, Document};
use crate::source::Place;

objects! {
    struct SubtreeDocument {
        "buffers" => buffers: List<Buffer>,
        "bufferViews" => buffer_views: List<BufferView>,
        "tileAvailability" => tiles: Stored = required,
        "contentAvailability" => contents: Option<Box<serde_json::value::RawValue>>,
        "childSubtreeAvailability" => subtrees: Stored,
        "extensions" => extensions: Part<Extensions>,
    }

    struct Extensions {
        "3DTILES_multiple_contents" => multiple_contents: MultipleContents,
    }

    struct MultipleContents {
        "contentAvailability" => contents: Vec<Stored>,
    }

    struct Stored {
        "constant" => constant: Flag,
        "bitstream" => bitstream: Option<Int>,
        /// Its name in the extension's first draft.
        "bufferView" => buffer_view: Option<Int>,
    }
}

pub(super) enum Availability {
    Constant(bool),
    /// From the lowest bit of the first byte on.
    Bits(Box<[u8]>),
}

impl Availability {
    pub(super) fn has(&self, bit: u64) -> bool {
        match self {
            Self::Constant(is_available) => *is_available,
            Self::Bits(bytes) => {
                let byte = usize::try_from(bit / 8).ok().and_then(|index| bytes.get(index));
                byte.is_some_and(|byte| byte >> (bit % 8) & 1 == 1)
            }
        }
    }
}

pub(super) struct Subtree {
    pub(super) tiles: Availability,
    /// One for each of a tile's contents.
    pub(super) contents: Vec<Availability>,
    pub(super) subtrees: Availability,
    pub(super) byte_len: u64,
}

/// What the tree that names a subtree says of it.
#[derive(Clone, Copy)]
pub(super) struct Expected {
    pub(super) branching: Branching,
    /// How many levels the tree has from the subtree's root down.
    pub(super) levels_left: u32,
}

impl Subtree {
    /// Binary, or plain JSON.
    pub(super) fn read(
        bytes: &[u8],
        Expected { branching, levels_left }: Expected,
        place: Place,
        meter: &Meter,
    ) -> Result<Self> {
        let (json, binary_chunk) =
            if bytes.starts_with(b"subt") { split(bytes)? } else { (bytes, None) };
        json::check_growth(json, meter.limits)?;
        let SubtreeDocument { buffers, buffer_views, tiles, contents, subtrees, extensions } =
            json::parse(json)?;
        let document = Document { buffers, buffer_views, ..Document::default() };
        let (data, kept) =
            (Data::new(&document, binary_chunk, place, meter.limits), Meter::of_file(meter.limits));
        let read = |stored: &Stored, bits: u64| {
            let Some(view) = stored.bitstream.or(stored.buffer_view) else {
                return Ok(Availability::Constant(stored.constant.0));
            };
            let (bytes, length) = (data.view(view)?, bits.div_ceil(8));
            let bytes = usize::try_from(length).ok().and_then(|length| bytes.get(..length));
            let bytes = bytes.ok_or_else(|| {
                invalid!("bufferView {view} is cut short: its {bits} bits need {length} bytes")
            })?;
            kept.charge(length).map(|()| Availability::Bits(bytes.into()))
        };
        // Levels past the tree's last are never looked at.
        let [below, own] = branching.tiles_on_and_above(branching.subtree_levels.min(levels_left));
        let contents: Vec<Stored> = match contents.as_ref().map(|text| text.get().as_bytes()) {
            Some(text) if text.starts_with(b"[") => json::parse(text)?,
            Some(text) => vec![json::parse(text)?],
            None => extensions.take()?.multiple_contents.contents,
        };
        let tiles = read(&tiles, own)?;
        let contents: Vec<Availability> =
            contents.iter().map(|stored| read(stored, own)).collect::<Result<_>>()?;
        let subtrees =
            read(&subtrees, if branching.subtree_levels < levels_left { below } else { 0 })?;
        let byte_len = kept.used() + size_of_val(&*contents) as u64;
        meter.charge(byte_len)?;
        Ok(Self { tiles, contents, subtrees, byte_len })
    }
}

fn split(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    let mut cursor = Cursor::open(bytes, "subtree", 1)?;
    // Two lengths of 64 bits. The binary chunk's views say where it ends.
    let [json_length, ..] = cursor.words::<4>("header")?;
    Ok((cursor.take_up_to(json_length), Some(cursor.rest)))
}
