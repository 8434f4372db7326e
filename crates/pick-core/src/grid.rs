//! A rectangle of texels on screen, numbered row after row.

use glam::{DVec2, UVec2};

use crate::memory::{has_room_for, mebibytes};
use crate::raster::Texel;
use crate::{InputError, View, Window};

/// An 8K screen has half as many.
const MAX_TEXELS: f64 = (1 << 26) as f64;
/// A texel of an image, its pixel in a picture, and that picture in a file's buffer as it grows.
const IMAGE_BYTES_PER_TEXEL: usize = size_of::<Option<Texel>>() + 4 + 8;

/// The texels at whose centres an image, a selection or a region is sampled.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grid {
    corner_px: DVec2,
    texel_px: DVec2,
    size: UVec2,
}

impl Grid {
    /// From its top left corner and the size of a texel.
    pub const fn new(corner_px: DVec2, texel_px: DVec2, size: UVec2) -> Self {
        Self { corner_px, texel_px, size }
    }

    /// The viewport's physical pixels.
    ///
    /// # Errors
    /// If there are too many for an image.
    pub fn of_viewport(view: &View) -> Result<Self, InputError> {
        let viewport = view.viewport();
        let size = (viewport.size_px() * viewport.scale_factor()).round().max(DVec2::ONE);
        if size.element_product() > MAX_TEXELS {
            let DVec2 { x, y } = size;
            let fault = format!("has {x} × {y} physical pixels, and an image at most {MAX_TEXELS}");
            return Err(InputError::value("viewport", fault));
        }
        let texel_px = viewport.size_px() / size;
        Ok(Self { corner_px: viewport.offset_px(), texel_px, size: size.as_uvec2() })
    }

    /// [`Grid::of_viewport`], for an image that keeps every texel.
    ///
    /// # Errors
    /// Also if there is no memory for that.
    pub fn of_image(view: &View) -> Result<Self, InputError> {
        let grid = Self::of_viewport(view)?;
        let bytes = grid.texel_count() as u64 * IMAGE_BYTES_PER_TEXEL as u64;
        if has_room_for(bytes) {
            return Ok(grid);
        }
        let (UVec2 { x, y }, needed) = (grid.size, mebibytes(bytes));
        let fault = format!(
            "has {x} × {y} physical pixels, whose image needs {needed} MiB, more memory than there is"
        );
        Err(InputError::value("viewport", fault))
    }

    /// A texel at the cursor, and at every whole-pixel offset from it within `size_px`.
    pub fn centered(cursor: DVec2, size_px: [u32; 2]) -> Self {
        let size = UVec2::from(size_px) / 2 * 2 + 1;
        Self { corner_px: cursor - size.as_dvec2() / 2.0, texel_px: DVec2::ONE, size }
    }

    /// The texels that a rectangle touches, which may be none.
    #[must_use]
    pub fn cropped(&self, [min, max]: [DVec2; 2]) -> Self {
        let first = self.in_texels(min).clamp(DVec2::ZERO, self.size.as_dvec2()).floor();
        let end = self.in_texels(max).clamp(DVec2::ZERO, self.size.as_dvec2()).ceil();
        let corner_px = self.corner_px + first * self.texel_px;
        Self { corner_px, size: (end - first).as_uvec2(), ..*self }
    }

    /// Columns and rows.
    pub const fn size(&self) -> UVec2 {
        self.size
    }

    /// How many texels it has.
    pub fn texel_count(&self) -> usize {
        self.size.element_product() as usize
    }

    /// The width and height of one texel.
    pub const fn texel_px(&self) -> DVec2 {
        self.texel_px
    }

    /// The part of a view that it covers.
    pub fn window<'a>(&self, view: &'a View) -> Window<'a> {
        let size_px = self.size.as_dvec2() * self.texel_px;
        Window::new(view, self.corner_px + size_px / 2.0, size_px)
    }

    /// The cursor at a texel's centre.
    #[inline]
    pub fn cursor(&self, index: usize) -> DVec2 {
        self.cursor_at(UVec2::new(index as u32 % self.size.x, index as u32 / self.size.x))
    }

    /// As [`Grid::cursor`], by column and row.
    #[inline]
    pub fn cursor_at(&self, texel: UVec2) -> DVec2 {
        self.corner_px + (texel.as_dvec2() + 0.5) * self.texel_px
    }

    /// A cursor in texels from the top left corner, so that centres are at whole numbers and a half.
    #[inline]
    pub fn in_texels(&self, cursor: DVec2) -> DVec2 {
        (cursor - self.corner_px) / self.texel_px
    }

    /// The texel under a cursor.
    pub fn index(&self, cursor: DVec2) -> Option<usize> {
        let texel = self.in_texels(cursor).floor();
        let is_inside = texel.cmpge(DVec2::ZERO).all() && texel.cmplt(self.size.as_dvec2()).all();
        is_inside.then(|| texel.y as usize * self.size.x as usize + texel.x as usize)
    }
}
