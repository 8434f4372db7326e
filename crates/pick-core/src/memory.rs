//! Whether there is memory for a job. A failed allocation aborts the process, so a job whose size a
//! file or a request chooses asks first, and is refused if the answer is no.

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
