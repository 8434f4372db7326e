//! State bits, of an owner or of one item.

pub(crate) const HIDDEN: u8 = 1;
pub(crate) const UNPICKABLE: u8 = 2;
pub(crate) const REMOVED: u8 = 4;
/// A delta model draws the item now.
pub(crate) const REPLACED: u8 = 8;
pub(crate) const MOVED: u8 = 16;
/// Some of the item's features are hidden.
pub(crate) const PARTIAL: u8 = 32;

pub(crate) const NOT_DRAWN: u8 = HIDDEN | REMOVED | REPLACED;
pub(crate) const NOT_PICKED: u8 = NOT_DRAWN | UNPICKABLE;

pub(crate) fn set(state: &mut u8, bit: u8, on: bool) {
    *state = if on { *state | bit } else { *state & !bit };
}
