//! An allocator that can take back all that a call took, if that call runs out of memory.
//!
//! WebAssembly cannot unwind, so such a call stops where it is and drops nothing. Each block therefore has
//! a header, by which those of the open [`attempt`] form a ring, the newest first. The library says when it
//! stores something in what is older ([`memory::make_lasting`]), and the blocks of that leave the ring. Nothing
//! outside the broken call can point to the rest.
//!
//! Such a store, and what runs outside an attempt, must not stop halfway, so they may use up a reserve.
#![expect(unsafe_code, reason = "an allocator is unsafe to implement")]

mod reserve;

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ptr;

use snappick::memory;

use self::reserve::Reserve;

/// Enough for the handle of a world, with its header.
const WORLD_BYTES: usize = 64;

/// Stands right before a block. One that is in no ring is its own neighbour.
struct Header {
    previous: Cell<*const Header>,
    next: Cell<*const Header>,
    /// Of the block, without the header.
    layout: Layout,
    /// How many blocks its attempt had allocated before.
    mark: u32,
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
    mark: Cell<u32>,
    /// Enough to edit a scene of some 100,000 objects.
    reserve: Reserve,
    /// For the new world that takes over after a trap, even if the reserve is spent.
    rescue: Reserve,
}

// SAFETY: the module has one thread.
unsafe impl Sync for Heap {}

#[global_allocator]
static HEAP: Heap = Heap {
    ring: Header {
        previous: Cell::new(&raw const HEAP.ring),
        next: Cell::new(&raw const HEAP.ring),
        layout: Layout::new::<()>(),
        mark: 0,
    },
    is_attempting: Cell::new(false),
    mark: Cell::new(0),
    reserve: Reserve::new(16 << 20, 1 << 20),
    rescue: Reserve::new(1 << 20, WORLD_BYTES),
};

/// The layout of a block with its header, and where in that the block starts.
fn with_header(block: Layout) -> Option<(Layout, usize)> {
    Layout::new::<Header>().extend(block).ok()
}

impl Heap {
    /// What `allocate` gives. For a block that no attempt can take back, the reserve is freed if need be.
    fn obtain(&self, is_lasting: bool, allocate: impl Fn() -> *mut u8) -> *mut u8 {
        let found = allocate();
        if found.is_null() && is_lasting && self.reserve.spend() { allocate() } else { found }
    }

    /// The newest block of the open attempt.
    fn newest(&self) -> Option<&Header> {
        // SAFETY: a header leaves its ring before it is freed.
        Some(unsafe { &*self.ring.next.get() }).filter(|header| !ptr::eq(*header, &self.ring))
    }

    /// Takes the blocks from a mark on out of the ring.
    fn keep_from(&self, mark: u32) {
        while let Some(header) = self.newest().filter(|header| header.mark >= mark) {
            header.leave();
        }
    }

    /// Writes a block's header, and puts it in the ring after another header or else in none.
    ///
    /// # Safety
    /// There is room for a header before the block.
    unsafe fn enlist(block: *mut u8, layout: Layout, mark: u32, after: Option<&Header>) -> *mut u8 {
        // SAFETY: as the caller says; and the neighbours of a header are alive.
        unsafe {
            let place = block.cast::<Header>().sub(1);
            place.write(Header {
                previous: Cell::new(place),
                next: Cell::new(place),
                layout,
                mark,
            });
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
            let ring = self.is_attempting.get().then_some(&self.ring);
            let start = self.obtain(ring.is_none(), || System.alloc(whole));
            let mark = self.mark.replace(self.mark.get().saturating_add(1));
            if start.is_null() {
                start
            } else {
                Self::enlist(start.add(offset), layout, mark, ring)
            }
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
            let mark = (*header).mark;
            (*header).leave();
            let start = self.obtain(after.is_none(), || {
                System.realloc(block.sub(offset), whole, new_whole.size())
            });
            if start.is_null() {
                Self::enlist(block, layout, mark, after);
                return start;
            }
            Self::enlist(start.add(offset), new_layout, mark, after)
        }
    }
}

/// Has the library tell of all that it keeps.
pub(crate) fn start() {
    HEAP.rescue.fill();
    _ = memory::KEEPER.set(memory::Keeper { mark: || HEAP.mark.get(), keep });
}

fn keep(mark: u32, store: &mut dyn FnMut()) {
    // An attempt had better stop before its store than within it.
    if HEAP.is_attempting.get() && !HEAP.reserve.fill() {
        std::process::abort();
    }
    HEAP.keep_from(mark);
    let was_attempting = HEAP.is_attempting.replace(false);
    store();
    HEAP.is_attempting.set(was_attempting);
}

/// Runs some work that may run out of memory. It must change nothing that is older than itself, but by way of
/// [`memory`]. A trap would also leak any value of JavaScript that it holds, so it takes arrays from [`crate::inputs`].
#[inline]
pub(crate) fn attempt<R>(work: impl FnOnce() -> R) -> R {
    HEAP.rescue.fill();
    HEAP.reserve.fill();
    HEAP.mark.set(0);
    HEAP.is_attempting.set(true);
    let outcome = work();
    HEAP.is_attempting.set(false);
    // The rest stay linked to each other, in a ring that nothing walks.
    HEAP.ring.leave();
    outcome
}

/// For work that takes shares in what is older, since rolling back cannot give those up.
pub(crate) fn require_room(bytes: u64) -> crate::Result<()> {
    // As an attempt, so that asking does not use up the reserve.
    if attempt(|| memory::has_room_for(bytes)) {
        return Ok(());
    }
    let mebibytes = memory::mebibytes(bytes);
    Err(wasm_bindgen::JsError::new(&format!(
        "there is no memory for the {mebibytes} MiB that this takes; remove something"
    )))
}

/// Frees what an attempt that has trapped still holds.
pub(crate) fn roll_back() {
    HEAP.rescue.spend_part(WORLD_BYTES);
    HEAP.is_attempting.set(false);
    while !ptr::eq(HEAP.ring.next.get(), &HEAP.ring) {
        let header = HEAP.ring.next.get();
        // SAFETY: the block follows its header, and only the stack of the broken call pointed to it.
        unsafe { HEAP.dealloc(header.add(1).cast_mut().cast(), (*header).layout) };
    }
}
