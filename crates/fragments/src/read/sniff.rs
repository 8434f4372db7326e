//! Recognises a `.frag` file, which has no signature, by its start. Nothing here trusts an offset.

use pick_formats::Signature;

use crate::FragError;

/// Holds the root table of any FlatBuffer.
const HEAD_BYTES: usize = 1024;
/// Every version has the geometry in slot 6, so a root has at least this many slots.
const FEWEST_SLOTS: usize = 7;
/// Version 3 has up to 16 slots and version 2 has 19; the rest is room to grow.
const MOST_SLOTS: usize = 64;

/// Whether `bytes` start like a `.frag` file, compressed or raw.
///
/// Only the start is looked at, so this is also true of any zlib stream, of a file that is cut
/// short and of an old version, for which [`read`](crate::read()) then gives the right error.
///
/// ```
/// assert!(!pick_fragments::is_frag(b"ISO-10303-21;"));
/// ```
pub fn is_frag(bytes: &[u8]) -> bool {
    is_zlib(bytes) || RawRoot::find(bytes).is_some()
}

/// RFC 1950: deflate, a window of at most 32 KiB, no preset dictionary, and the check bits.
pub(super) fn is_zlib(bytes: &[u8]) -> bool {
    let [method, flags, ..] = *bytes else { return false };
    method & 0x8f == 0x08
        && flags & 0x20 == 0
        && u16::from_be_bytes([method, flags]).is_multiple_of(31)
}

/// Refuses what is plainly not a version 3 buffer.
pub(super) fn check_buffer(buffer: &[u8]) -> Result<(), FragError> {
    match RawRoot::find(buffer) {
        Some(root) if [1, 2].into_iter().any(|slot| root.has_matrix_in(slot)) => {
            Err(FragError::Version2)
        }
        Some(_) => Ok(()),
        None => Err(match Signature::of(buffer) {
            Some(Signature::Ifc(encoding)) => FragError::Ifc(encoding),
            _ if ends_before_root(buffer) => FragError::CutShort,
            _ => FragError::NotFrag,
        }),
    }
}

fn ends_before_root(buffer: &[u8]) -> bool {
    match u32_at(buffer, 0) {
        Some(root) => root < HEAD_BYTES && root + 4 > buffer.len(),
        // The first byte of a zlib stream, or the start of a small offset.
        None => matches!(buffer, [0x78] | [0x24 | 0x28] | [_, 0] | [_, 0, 0]),
    }
}

/// The root table of a buffer that has not been verified.
struct RawRoot<'a> {
    buffer: &'a [u8],
    table: usize,
    vtable: usize,
}

impl<'a> RawRoot<'a> {
    fn find(buffer: &'a [u8]) -> Option<Self> {
        let table = u32_at(buffer, 0).filter(|at| at.is_multiple_of(4))?;
        let back = u32_at(buffer, table)? as u32 as i32;
        let vtable = usize::try_from(table as i64 - i64::from(back)).ok()?;
        let vtable_bytes = u16_at(buffer, vtable).filter(|bytes| bytes.is_multiple_of(2))?;
        let slots = vtable_bytes.checked_sub(4)? / 2;
        let plausible = vtable >= 4 && (FEWEST_SLOTS..=MOST_SLOTS).contains(&slots);
        plausible.then_some(Self { buffer, table, vtable })
    }

    /// Version 2 has a 4×4 matrix in slot 2, and earlier ones in slot 1. Version 3 lists ids there.
    fn has_matrix_in(&self, slot: usize) -> bool {
        let last_of_16 = || {
            let offset =
                u16_at(self.buffer, self.vtable + 4 + 2 * slot).filter(|&offset| offset != 0)?;
            let field = self.table + offset;
            let vector = field.checked_add(u32_at(self.buffer, field)?)?;
            u32_at(self.buffer, vector).filter(|&len| len == 16)?;
            u32_at(self.buffer, vector + 4 * 16)
        };
        last_of_16() == Some(1.0_f32.to_bits() as usize)
    }
}

fn u32_at(buffer: &[u8], at: usize) -> Option<usize> {
    Some(u32::from_le_bytes(*buffer.get(at..)?.first_chunk()?) as usize)
}

fn u16_at(buffer: &[u8], at: usize) -> Option<usize> {
    Some(u16::from_le_bytes(*buffer.get(at..)?.first_chunk()?).into())
}
