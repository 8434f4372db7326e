use glam::{DVec2, UVec2};
use pick_core::View;
use pick_core::pixel::EdgeStroke;
use pick_scene::cull::{Placed, Stage};

/// What comes back from a pass.
#[derive(Clone, Copy, Debug)]
pub enum Read<'a> {
    /// The id attachment.
    Ids,
    /// Ids and depths.
    IdsAndDepths,
    /// Ids, depths and normals.
    All,
    /// Only the set of items and objects that show within a mask, which has a bit for each pixel,
    /// row after row.
    Seen(&'a [u32]),
}

/// One pass: equal windows of a view, side by side in one target.
#[derive(Clone, Copy, Debug)]
pub struct Job<'a> {
    /// What takes part.
    pub stage: Stage<'a>,
    /// The view of which the windows are parts.
    pub view: &'a View,
    /// The centre of each window.
    pub centres_px: &'a [DVec2],
    /// What each window covers on screen.
    pub size_px: DVec2,
    /// The resolution of each window.
    pub size_texels: UVec2,
    /// Nothing deeper can show, so the cull stops here.
    pub far: f64,
    /// The instances whose triangles are drawn, if a cull has found them already.
    pub surfaces: Option<&'a [Placed<'a>]>,
    /// A triangle that passes farther from every texel's centre is not drawn. If the rasteriser
    /// rounds corners by more, a texel on a seam may show what lies behind.
    pub margin_texels: f64,
    /// With edges this is a snap pass, and they are drawn in place of lines, points and wires.
    pub edges: Option<&'a [EdgeStroke]>,
    /// What comes back.
    pub read: Read<'a>,
}

impl<'a> Job<'a> {
    /// Draws all that a pick sees, and reads the ids.
    pub const fn new(
        stage: Stage<'a>,
        view: &'a View,
        centres_px: &'a [DVec2],
        size_px: DVec2,
        size_texels: UVec2,
    ) -> Self {
        let far = f64::INFINITY;
        Self {
            stage,
            view,
            centres_px,
            size_px,
            size_texels,
            far,
            surfaces: None,
            // Four sub-pixel bits are the fewest that a rasteriser may have.
            margin_texels: 1.0 / 16.0,
            edges: None,
            read: Read::Ids,
        }
    }

    /// How many windows stand in a row of the target, and how many rows there are.
    pub(crate) fn grid(&self) -> UVec2 {
        /// Within every device's limit. Powers of two let batches of any length share a few targets.
        const MAX_COLUMNS: u32 = 1024;
        let count = self.centres_px.len().max(1) as u32;
        let columns = count.next_power_of_two().min(MAX_COLUMNS);
        UVec2::new(columns, count.div_ceil(columns))
    }

    /// The top left texel of a window.
    pub(crate) fn origin_texel(&self, window: u32) -> UVec2 {
        let columns = self.grid().x;
        UVec2::new(window % columns, window / columns) * self.size_texels
    }
}
