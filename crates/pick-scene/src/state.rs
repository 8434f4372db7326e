//! State bits, of an owner, an item or an instance.

use std::sync::Arc;

pub(crate) const HIDDEN: u8 = 1;
pub(crate) const UNPICKABLE: u8 = 2;
pub(crate) const REMOVED: u8 = 4;
/// A delta model draws the item now.
pub(crate) const REPLACED: u8 = 8;
pub(crate) const MOVED: u8 = 16;
/// Some of the item's features are hidden.
pub(crate) const PARTIAL: u8 = 32;
/// Its transform has a scale of zero.
pub(crate) const COLLAPSED: u8 = 64;
/// The item has clip planes of its own.
pub(crate) const CUT: u8 = 128;

pub(crate) const NOT_DRAWN: u8 = HIDDEN | REMOVED | REPLACED | COLLAPSED;
pub(crate) const NOT_PICKED: u8 = NOT_DRAWN | UNPICKABLE;

pub(crate) fn set(state: &mut u8, bit: u8, on: bool) {
    *state = if on { *state | bit } else { *state & !bit };
}

/// The states of a model's items or of its instances, by index. It ends with the last that ever had a bit,
/// and is shared with older versions until it is edited.
#[derive(Clone, Debug, Default)]
pub(crate) struct States(Option<Arc<Vec<u8>>>);

impl States {
    #[inline]
    pub(crate) fn of(&self, index: u32) -> u8 {
        self.0.as_ref().and_then(|states| states.get(index as usize)).copied().unwrap_or(0)
    }

    pub(crate) fn set(&mut self, index: u32, bit: u8, on: bool) {
        if (self.of(index) & bit != 0) != on {
            let states = Arc::make_mut(self.0.get_or_insert_default());
            states.resize(states.len().max(index as usize + 1), 0);
            set(&mut states[index as usize], bit, on);
        }
    }

    /// Takes some bits from all.
    pub(crate) fn clear(&mut self, bits: u8) {
        if let Some(states) =
            self.0.as_mut().filter(|all| all.iter().any(|state| state & bits != 0))
        {
            Arc::make_mut(states).iter_mut().for_each(|state| *state &= !bits);
        }
    }
}
