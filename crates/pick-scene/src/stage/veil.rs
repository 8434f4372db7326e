//! What the walks of a snap ask of its occlusion culling, so that neither crate has to know the other.

use pick_core::{Window, WindowPoint};
use pick_geometry::{Block, projected, segment};

/// So many nodes of a tree are entered before any is held against the veil, which costs more.
pub(super) const UNVEILED_NODES: usize = 40;

/// Knows what is surely hidden in a window. It may say no in vain, but never yes by mistake.
pub trait Veil {
    /// Whether nothing in a box of the world shows.
    fn hides_block(&mut self, block: &Block) -> bool;

    /// Likewise anywhere on screen.
    fn hides_block_everywhere(&mut self, block: &Block) -> bool;

    /// Whether nothing shows of a point, a segment or a convex polygon that lies in the window.
    fn hides(&mut self, corners: &[WindowPoint]) -> bool;

    /// Whether some of a segment is in the window, and not surely hidden there.
    #[inline]
    fn may_show_segment(&mut self, window: &Window<'_>, ends: [WindowPoint; 2]) -> bool {
        projected::clip(window, ends).is_some_and(|span| !self.hides(&segment::part(ends, span)))
    }
}

/// Hides nothing.
#[derive(Clone, Copy, Debug)]
pub(super) struct Unveiled;

impl Veil for Unveiled {
    fn hides_block(&mut self, _: &Block) -> bool {
        false
    }

    fn hides_block_everywhere(&mut self, _: &Block) -> bool {
        false
    }

    fn hides(&mut self, _: &[WindowPoint]) -> bool {
        false
    }
}
