//! Memory that is set aside for when there is no other. Its pages are never touched.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

pub(super) struct Reserve {
    bytes: usize,
    /// What will do where free memory is in small pieces.
    min_bytes: usize,
    block: Cell<Option<(*mut u8, Layout)>>,
}

impl Reserve {
    pub(super) const fn new(bytes: usize, min_bytes: usize) -> Self {
        Self { bytes, min_bytes, block: Cell::new(None) }
    }

    /// Sets it aside unless it is, and says whether it is now.
    pub(super) fn fill(&self) -> bool {
        let mut bytes = self.bytes;
        while self.block.get().is_none() && bytes >= self.min_bytes {
            let layout = Layout::array::<u8>(bytes).expect("it is small");
            // SAFETY: the layout has a size.
            let block = unsafe { System.alloc(layout) };
            self.block.set((!block.is_null()).then_some((block, layout)));
            bytes /= 2;
        }
        self.block.get().is_some()
    }

    /// Frees only its end, so that nothing else can take the rest.
    pub(super) fn spend_part(&self, bytes: usize) {
        let Some((block, layout)) = self.block.get().filter(|(_, own)| own.size() > bytes) else {
            self.spend();
            return;
        };
        let left = Layout::array::<u8>(layout.size() - bytes).expect("it is smaller");
        // SAFETY: the block came from `System` with this layout, and some of it is left.
        let shrunk = unsafe { System.realloc(block, layout, left.size()) };
        if !shrunk.is_null() {
            self.block.set(Some((shrunk, left)));
        }
    }

    /// Frees it, and says whether there was any.
    pub(super) fn spend(&self) -> bool {
        // SAFETY: the block came from `System` with this layout.
        self.block.take().map(|(block, layout)| unsafe { System.dealloc(block, layout) }).is_some()
    }
}
