//! cmpt: tiles of any format in one file, nested to any depth.

use pick_scene::Limit;

use super::{Reader, read_piece};
use crate::address::Address;
use crate::binary::Cursor;
use crate::container::Format;
use crate::error::{GltfError, Result, invalid};
use crate::piece::Piece;

/// Charged for each tile in a cmpt, so that a mass of empty ones is not free.
const TILE_BYTES: u64 = 256;

/// What is drawn of a tile's content.
#[derive(Default)]
pub(crate) struct Pieces {
    /// Each with what to add to the content's name: nothing, or its place in a cmpt.
    pub(crate) read: Vec<(String, Piece)>,
    /// Why the others were not read.
    pub(crate) losses: Vec<GltfError>,
}

impl Pieces {
    /// Of a cmpt, or of any one tile. A broken tile costs only itself.
    pub(crate) fn read(bytes: &[u8], address: &Address, reader: &Reader) -> Result<Self> {
        let (mut pieces, budget) = (Self::default(), &reader.budget);
        let mut stack = vec![(String::new(), 0, Ok(bytes))];
        while let Some((suffix, depth, tile)) = stack.pop() {
            let outcome = tile.and_then(|bytes| {
                if Format::of(bytes) != Format::Composite {
                    pieces.read.push((suffix.clone(), read_piece(bytes, address, reader)?));
                    return Ok(());
                }
                budget.limits.check(Limit::Nesting, depth + 1)?;
                for (i, inner) in split(bytes)?.into_iter().enumerate().rev() {
                    budget.kept_bytes.charge(TILE_BYTES + suffix.len() as u64)?;
                    stack.push((format!("{suffix} > {i}"), depth + 1, inner));
                }
                Ok(())
            });
            match outcome {
                Err(error) if depth == 0 || error.is_fatal() => return Err(error),
                Err(error) => {
                    pieces.losses.push(error.at(format_args!("tile {}", &suffix[" > ".len()..])))
                }
                Ok(()) => {}
            }
        }
        Ok(pieces)
    }
}

/// The tiles inside a cmpt, in order, up to the first whose end cannot be told.
fn split(bytes: &[u8]) -> Result<Vec<Result<&[u8]>>> {
    const HEADER_BYTES: u32 = 12;
    let mut cursor = Cursor::past_length(bytes, "cmpt", 1)?;
    let ([count], mut tiles) = (cursor.words("header")?, Vec::new());
    while tiles.len() < count as usize && tiles.last().is_none_or(Result::is_ok) {
        tiles.push({ cursor }.words("inner header").and_then(|[_, _, length]| match length {
            ..HEADER_BYTES => Err(invalid!("it is shorter than its own header")),
            _ => Ok(cursor.take_up_to(length)),
        }));
    }
    Ok(tiles)
}
