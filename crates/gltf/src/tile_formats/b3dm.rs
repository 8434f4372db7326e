//! b3dm: a GLB with a batch table.

use glam::DAffine3;

use super::tables::Tables;
use crate::asset::Asset;
use crate::binary::Cursor;
use crate::budget::Budget;
use crate::error::Result;
use crate::json::Int;
use crate::piece::Piece;
use crate::source::Place;
use crate::warnings::Warnings;

pub(super) fn read(bytes: &[u8], place: Place, budget: &Budget) -> Result<Piece> {
    /// Headers from before 3D Tiles 1.0 are shorter, so that text (`{"..` or `glTF`) stands where
    /// a length should be. Its fourth byte is at least a quote, which no real length reaches.
    const TEXT: u32 = (b'"' as u32) << 24;

    let mut cursor = Cursor::past_length(bytes, "b3dm", 1)?;
    let (header, lengths, old_rows) = match { cursor }.words("header")? {
        [rows, batch_json, next, _] if next >= TEXT => (8, [0, 0, batch_json, 0], rows),
        [batch_json, batch_binary, rows, next] if next >= TEXT => {
            (12, [0, 0, batch_json, batch_binary], rows)
        }
        lengths => (16, lengths, 0),
    };
    cursor.take(header, "header")?;
    let (tables, mut warnings) = (Tables::take(&mut cursor, lengths)?, Warnings::default());
    let copies = vec![DAffine3::from_translation(tables.center()?).into()];
    let asset = Asset::read(cursor.glb()?, place, budget)?.into();
    let rows = tables.batch_length().unwrap_or(Int(old_rows));
    let table = tables.batch_table(rows, None, budget, &mut warnings)?;
    Ok(Piece { asset, copies, table, warnings: warnings.into_vec() })
}
