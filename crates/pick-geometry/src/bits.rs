//! Small sets, as the bits of a word.

/// The positions of the bits that are set, the lowest first.
#[inline]
pub fn set_bits(mut mask: u32) -> impl Iterator<Item = u32> + Clone {
    std::iter::from_fn(move || {
        let lowest = (mask != 0).then(|| mask.trailing_zeros())?;
        mask &= mask - 1;
        Some(lowest)
    })
}
