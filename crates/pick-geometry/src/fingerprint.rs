use glam::DVec3;

/// Stands for a point in hash maps. Two points share one by a chance of 2⁻⁶⁴.
#[inline]
pub(crate) fn fingerprint(point: DVec3) -> u64 {
    // Adding zero makes −0 and 0 one. The mixing is the finaliser of SplitMix64.
    (point + 0.0).to_array().into_iter().fold(0, |sum: u64, coordinate| {
        let mixed =
            (sum ^ coordinate.to_bits().rotate_right(29)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    })
}
