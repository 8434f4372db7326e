//! Running out of memory. A failed allocation aborts the process, so a job whose size a file or a
//! request chooses asks first, and is refused if the answer is no.
//!
//! A wasm module outlives its abort, and its allocator then frees what the broken call took. So whatever
//! a call stores in something older than itself goes through [`make_lasting`] or [`lasting`], or is a [`Memo`].

use std::sync::OnceLock;

/// The largest allocation, which on a 32-bit target is only half of all memory. Smaller pieces
/// would take what is left one by one, and might starve another thread before the answer is no.
const PIECE_BYTES: u64 = isize::MAX as u64;

/// Whether the allocator grants this much now. It is given back untouched, which costs next to nothing.
///
/// That finds a cap on the address space, and the end of a wasm module's memory. It cannot find a
/// limit that the system enforces only once the memory is used.
pub fn has_room_for(bytes: u64) -> bool {
    let reserve = |start: u64| {
        let mut piece = Vec::<u8>::new();
        piece.try_reserve_exact((bytes - start).min(PIECE_BYTES) as usize).ok()?;
        // The compiler may drop an allocation that nothing uses, and assume that it worked.
        Some(std::hint::black_box(piece))
    };
    (0..bytes).step_by(PIECE_BYTES as usize).map(reserve).collect::<Option<Vec<_>>>().is_some()
}

/// Rounded up, for a message.
pub const fn mebibytes(bytes: u64) -> u64 {
    bytes.div_ceil(1 << 20)
}

/// An allocator that has to know what outlasts a call.
#[derive(Clone, Copy, Debug)]
pub struct Keeper {
    /// Rises with each block that the present call allocates.
    pub mark: fn() -> u32,
    /// Keeps the blocks from a mark on. Then it runs a store, once and with memory to spare, and keeps all that this allocates.
    pub keep: fn(u32, &mut dyn FnMut()),
}

/// Only the npm package has one.
pub static KEEPER: OnceLock<Keeper> = OnceLock::new();

#[inline]
fn keeper() -> Option<&'static Keeper> {
    if cfg!(target_arch = "wasm32") { KEEPER.get() } else { None }
}

/// Makes a value, and stores it beyond the present call. The value must own only what `make` has allocated.
///
/// `store` must not stop halfway, so it may allocate little: it has a reserve of some megabytes.
#[inline]
pub fn make_lasting<T, R>(make: impl FnOnce() -> T, store: impl FnOnce(T) -> R) -> R {
    let mark = keeper().map_or(0, |keeper| (keeper.mark)());
    let made = make();
    keep_from(mark, || store(made))
}

/// Likewise for a store that may take anything that the present call has allocated.
#[inline]
pub fn lasting<R>(store: impl FnOnce() -> R) -> R {
    keep_from(0, store)
}

#[inline]
fn keep_from<R>(mark: u32, store: impl FnOnce() -> R) -> R {
    let Some(keeper) = keeper() else { return store() };
    let (mut store, mut stored) = (Some(store), None);
    (keeper.keep)(mark, &mut || stored = store.take().map(|store| store()));
    stored.expect("a keeper runs its store once")
}

/// A value that is made when it is first asked for, and then kept.
///
/// It is made outside any lock, so two threads may both make it. A lock would be held for ever by a call that
/// runs out of memory, and rayon may run another task that asks on the very thread that holds it.
#[derive(Clone, Debug)]
pub struct Memo<T>(OnceLock<T>);

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self(OnceLock::new())
    }
}

impl<T> Memo<T> {
    /// The value.
    #[inline]
    pub fn get(&self, make: impl FnOnce() -> T) -> &T {
        self.0.get().unwrap_or_else(|| make_lasting(make, |made| self.0.get_or_init(|| made)))
    }

    /// Makes the value of a memo that is itself no older than the present call.
    pub fn fill_new(&self, make: impl FnOnce() -> T) {
        if !self.is_made() {
            _ = self.0.set(make());
        }
    }

    /// Whether it has been made.
    pub fn is_made(&self) -> bool {
        self.0.get().is_some()
    }

    /// The value, if it has been made.
    pub fn get_mut(&mut self) -> Option<&mut T> {
        self.0.get_mut()
    }
}
