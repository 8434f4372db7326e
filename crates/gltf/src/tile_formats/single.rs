//! A content that is no composite.

use super::{Reader, b3dm, i3dm, pnts};
use crate::address::Address;
use crate::asset::Asset;
use crate::container::Format;
use crate::error::Result;
use crate::piece::Piece;

/// Decodes a glTF, b3dm, i3dm or pnts, and charges the budget for one model of it.
pub(crate) fn read_piece(bytes: &[u8], address: &Address, reader: &Reader) -> Result<Piece> {
    match Format::of(bytes) {
        Format::B3dm => b3dm::read(bytes, reader.place(address), &reader.budget),
        Format::I3dm => i3dm::read(bytes, address, reader),
        Format::Pnts => pnts::read(bytes, &reader.budget),
        _ => Asset::read(bytes, reader.place(address), &reader.budget).map(Piece::of_gltf),
    }
}
