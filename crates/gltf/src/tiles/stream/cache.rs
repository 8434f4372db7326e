//! The files that a stream holds, and which go first.

use std::sync::atomic::{AtomicU64, Ordering};

use pick_geometry::order::sort_rising;
use rustc_hash::FxHashMap;

use crate::address::Address;
use crate::tiles::file::{Body, File};

/// What an entry takes beside its file and its address.
const ENTRY_BYTES: u64 = 1024;

pub(super) struct Entry {
    /// `None` if it was evicted although a view wants it. Its size then keeps it from being fetched in vain.
    pub(super) file: Option<File>,
    /// With the models of one use, and those alone.
    pub(super) byte_len: u64,
    pub(super) models_byte_len: u64,
    /// The numbers of the plans that last chose it, and that last had room for it.
    pub(super) chosen_by: Stamp,
    pub(super) admitted_by: Stamp,
}

/// A plan sets these while it borrows the cache.
#[derive(Default)]
pub(super) struct Stamp(AtomicU64);

impl Stamp {
    fn get(&self) -> u64 {
        self.0.load(Ordering::Relaxed)
    }

    /// Says whether that is news.
    pub(super) fn set(&self, plan: u64) -> bool {
        self.0.swap(plan, Ordering::Relaxed) != plan
    }
}

#[derive(Default)]
pub(super) struct Cache {
    entries: FxHashMap<Address, Entry>,
    /// Of the files that are held.
    pub(super) byte_len: u64,
}

impl Cache {
    pub(super) fn get(&self, address: &Address) -> Option<&Entry> {
        self.entries.get(address)
    }

    /// For a file that is not held.
    pub(super) fn insert(&mut self, address: Address, file: File) {
        let models_byte_len = file.pieces().iter().map(|(_, piece)| piece.model_byte_len()).sum();
        let byte_len = ENTRY_BYTES + address.byte_len() as u64 + file.byte_len() + models_byte_len;
        let (chosen_by, admitted_by) = Default::default();
        self.byte_len += byte_len;
        self.entries.insert(
            address,
            Entry { file: Some(file), byte_len, models_byte_len, chosen_by, admitted_by },
        );
    }

    /// Evicts files that a plan has not admitted until the rest take no more than `room`: first those that
    /// were chosen longest ago, and of equals geometry, since the others tell what there is.
    pub(super) fn shrink(&mut self, room: u64, plan: u64) {
        if self.byte_len <= room {
            return;
        }
        let is_geometry = |entry: &Entry| {
            entry.file.as_ref().is_some_and(|file| matches!(file.body, Body::Pieces(_)))
        };
        let mut spare: Vec<&mut Entry> =
            self.entries.values_mut().filter(|entry| entry.admitted_by.get() != plan).collect();
        sort_rising(&mut spare, |entry| {
            (2 * entry.chosen_by.get() + u64::from(!is_geometry(entry))) as f64
        });
        for entry in spare {
            if self.byte_len > room && entry.file.take().is_some() {
                self.byte_len -= entry.byte_len;
            }
        }
        self.entries.retain(|_, entry| entry.file.is_some() || entry.chosen_by.get() == plan);
    }
}
