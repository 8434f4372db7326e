//! An allocator that can take back all that a call took, if that call runs out of memory.
//!
//! WebAssembly cannot unwind, so such a call stops where it is and drops nothing. Each block therefore has
//! a header, by which those of the open [`attempt`] form a ring. The library says when it stores something
//! in what is older ([`memory::lasting`]), and all blocks so far then leave the ring. Nothing outside
//! the broken call can point to the rest.
//!
//! What runs outside an attempt must not stop halfway, so it may use up a reserve.
#![expect(unsafe_code, reason = "an allocator is unsafe to implement")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ptr;

use snappick::memory;

/// Enough to edit a scene of some 100,000 objects. Its pages are never touched.
const RESERVE: Layout = Layout::new::<[u8; 16 << 20]>();

/// Stands right before a block. One that is in no ring is its own neighbour.
struct Header {
    previous: Cell<*const Header>,
    next: Cell<*const Header>,
    /// Of the block, without the header.
    layout: Layout,
}

impl Header {
    fn link(first: &Self, second: &Self) {
        first.next.set(second);
        second.previous.set(first);
    }

    /// Closes the ring behind it.
    fn leave(&self) {
        // SAFETY: a header leaves its ring before it is freed, so its neighbours are alive.
        unsafe { Self::link(&*self.previous.get(), &*self.next.get()) };
        Self::link(self, self);
    }
}

struct Heap {
    /// Where the ring of the open attempt begins.
    ring: Header,
    is_attempting: Cell<bool>,
    reserve: Cell<*mut u8>,
}

// SAFETY: the module has one thread.
unsafe impl Sync for Heap {}

#[global_allocator]
static HEAP: Heap = Heap {
    ring: Header {
        previous: Cell::new(&raw const HEAP.ring),
        next: Cell::new(&raw const HEAP.ring),
        layout: Layout::new::<()>(),
    },
    is_attempting: Cell::new(false),
    reserve: Cell::new(ptr::null_mut()),
};

/// The layout of a block with its header, and where in that the block starts.
fn with_header(block: Layout) -> Option<(Layout, usize)> {
    Layout::new::<Header>().extend(block).ok()
}

impl Heap {
    /// What `allocate` gives, if need be and allowed once the reserve is freed.
    fn obtain(&self, allocate: impl Fn() -> *mut u8) -> *mut u8 {
        let found = allocate();
        if !found.is_null() || self.is_attempting.get() || self.reserve.get().is_null() {
            return found;
        }
        // SAFETY: the reserve came from `System` with this layout.
        unsafe { System.dealloc(self.reserve.replace(ptr::null_mut()), RESERVE) };
        allocate()
    }

    /// Writes a block's header, and puts it in the ring after another header or else in none.
    ///
    /// # Safety
    /// There is room for a header before the block.
    unsafe fn enlist(block: *mut u8, layout: Layout, after: Option<&Header>) -> *mut u8 {
        // SAFETY: as the caller says; and the neighbours of a header are alive.
        unsafe {
            let place = block.cast::<Header>().sub(1);
            place.write(Header { previous: Cell::new(place), next: Cell::new(place), layout });
            if let Some(after) = after {
                Header::link(&*place, &*after.next.get());
                Header::link(after, &*place);
            }
        }
        block
    }
}

// SAFETY: it hands out the inside of what `System` gives, and gives `System` back its own pointers and layouts.
unsafe impl GlobalAlloc for Heap {
    #[inline(never)]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let Some((whole, offset)) = with_header(layout) else { return ptr::null_mut() };
        // SAFETY: `whole` has a size, and a header's before `offset`.
        unsafe {
            let start = self.obtain(|| System.alloc(whole));
            let ring = self.is_attempting.get().then_some(&self.ring);
            if start.is_null() { start } else { Self::enlist(start.add(offset), layout, ring) }
        }
    }

    #[inline(never)]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the block came from `alloc` or `realloc` with this layout.
        unsafe {
            let (whole, offset) = with_header(layout).unwrap_unchecked();
            (*block.cast::<Header>().sub(1)).leave();
            System.dealloc(block.sub(offset), whole);
        }
    }

    /// The block stays in its ring, or in none, so an old list that grows is still old.
    #[inline(never)]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        // SAFETY: as for `dealloc`; and the caller has checked the new size against the alignment.
        unsafe {
            let new_layout = Layout::from_size_align_unchecked(new_size, layout.align());
            let Some((new_whole, offset)) = with_header(new_layout) else { return ptr::null_mut() };
            let (whole, _) = with_header(layout).unwrap_unchecked();
            let header = block.cast::<Header>().sub(1).cast_const();
            let after =
                Some((*header).previous.get()).filter(|&own| own != header).map(|own| &*own);
            (*header).leave();
            let start = self.obtain(|| System.realloc(block.sub(offset), whole, new_whole.size()));
            if start.is_null() {
                Self::enlist(block, layout, after);
                return start;
            }
            Self::enlist(start.add(offset), new_layout, after)
        }
    }
}

/// Has the library tell of all that it keeps.
pub(crate) fn start() {
    _ = memory::KEEPER.set(|store| {
        HEAP.ring.leave();
        let was_attempting = HEAP.is_attempting.replace(false);
        store();
        HEAP.is_attempting.set(was_attempting);
    });
}

/// Runs some work that may run out of memory. It must change nothing that is older than itself, but by way of
/// [`memory::lasting`].
#[inline]
pub(crate) fn attempt<R>(work: impl FnOnce() -> R) -> R {
    if HEAP.reserve.get().is_null() {
        // SAFETY: the layout has a size.
        HEAP.reserve.set(unsafe { System.alloc(RESERVE) });
    }
    HEAP.is_attempting.set(true);
    let outcome = work();
    HEAP.is_attempting.set(false);
    HEAP.ring.leave();
    outcome
}

/// Frees what an attempt that has trapped still holds.
pub(crate) fn roll_back() {
    HEAP.is_attempting.set(false);
    while !ptr::eq(HEAP.ring.next.get(), &HEAP.ring) {
        let header = HEAP.ring.next.get();
        // SAFETY: the block follows its header, and only the stack of the broken call pointed to it.
        unsafe { HEAP.dealloc(header.add(1).cast_mut().cast(), (*header).layout) };
    }
}
