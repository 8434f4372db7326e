//! How much detail a view has.

/// Turns on level of detail: small or thin items are then picked as wires, or not at all.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Lod {
    quality: f64,
    size_px: Option<f64>,
    lacks_wires: bool,
}

impl Lod {
    /// From 0, the default, to 1, which keeps the most detail. Other values are clamped.
    #[must_use]
    pub const fn with_quality(self, quality: f64) -> Self {
        Self { quality: if quality > 0.0 { quality.min(1.0) } else { 0.0 }, ..self }
    }

    /// Judges sizes as if the viewport's larger side were this long. ThatOpen takes that of the window.
    /// A size that is not above 0 says nothing.
    ///
    /// ```
    /// let in_a_4k_window = pick_core::Lod::default().with_size_px(3840.0).with_wires(false);
    /// ```
    #[must_use]
    pub fn with_size_px(self, size_px: f64) -> Self {
        Self { size_px: (size_px > 0.0).then_some(size_px), ..self }
    }

    /// With `false`, what would be a wire is whole.
    #[must_use]
    pub const fn with_wires(self, wires: bool) -> Self {
        Self { lacks_wires: !wires, ..self }
    }

    /// What [`Lod::with_size_px`] set.
    #[doc(hidden)]
    pub const fn size_px(&self) -> Option<f64> {
        self.size_px
    }

    /// What [`Lod::with_wires`] set.
    #[doc(hidden)]
    pub const fn has_wires(&self) -> bool {
        !self.lacks_wires
    }

    /// From 0 to 1.
    pub const fn quality(&self) -> f64 {
        self.quality
    }
}
