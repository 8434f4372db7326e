use glam::DVec2;

use crate::InputError;

/// The rectangle of the host's window in which the scene is drawn, in logical pixels.
///
/// ```
/// # use pick_core::*;
/// // Beside a panel 300 px wide, on a screen of twice the density.
/// let viewport = Viewport::new(980.0, 720.0).with_offset([300.0, 0.0]).with_scale_factor(2.0);
/// assert!(viewport.contains(viewport.offset_px()) && !viewport.contains([299.0, 5.0]));
/// assert_eq!(viewport.size_px() * viewport.scale_factor(), [1960.0, 1440.0].into());
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewport {
    size_px: DVec2,
    offset_px: DVec2,
    scale_factor: f64,
}

impl Viewport {
    /// A viewport at the window's top left corner, with a scale factor of 1.
    pub const fn new(width_px: f64, height_px: f64) -> Self {
        Self { size_px: DVec2::new(width_px, height_px), offset_px: DVec2::ZERO, scale_factor: 1.0 }
    }

    /// Places the top left corner within the window, in which cursors are given.
    #[must_use]
    pub fn with_offset(self, offset_px: impl Into<DVec2>) -> Self {
        Self { offset_px: offset_px.into(), ..self }
    }

    /// Physical pixels per logical pixel. It sets the resolution of images and of `visible`
    /// selections; picks and snaps are continuous and do not depend on it.
    #[must_use]
    pub const fn with_scale_factor(self, scale_factor: f64) -> Self {
        Self { scale_factor, ..self }
    }

    /// Width and height.
    pub const fn size_px(&self) -> DVec2 {
        self.size_px
    }

    /// The top left corner.
    pub const fn offset_px(&self) -> DVec2 {
        self.offset_px
    }

    /// Physical pixels per logical pixel.
    pub const fn scale_factor(&self) -> f64 {
        self.scale_factor
    }

    /// Whether `cursor` is inside. The right and bottom borders are not.
    #[inline]
    pub fn contains(&self, cursor: impl Into<DVec2>) -> bool {
        let inside = cursor.into() - self.offset_px;
        inside.cmpge(DVec2::ZERO).all() && inside.cmplt(self.size_px).all()
    }

    pub(crate) fn validate(&self) -> Result<(), InputError> {
        let fault = if !(self.size_px.is_finite() && self.size_px.min_element() > 0.0) {
            "its width and height must be finite and above 0"
        } else if !self.offset_px.is_finite() {
            "its offset is not finite"
        } else if !(self.scale_factor.is_finite() && self.scale_factor > 0.0) {
            "its scale factor must be finite and above 0"
        } else {
            return Ok(());
        };
        Err(InputError::Viewport(fault))
    }
}

impl From<[f64; 2]> for Viewport {
    fn from([width_px, height_px]: [f64; 2]) -> Self {
        Self::new(width_px, height_px)
    }
}
