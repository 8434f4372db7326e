//! What a snap looks for, and where.

use glam::DVec3;
use pick_core::Window;

/// What a part must be able to show, to be worth tracing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sought {
    /// A vertex.
    Corners,
    /// Any point of an edge.
    Edges,
    /// Likewise, but a noisy scan's edges meet only other items.
    Meetings,
    /// The foot on an edge of the perpendicular from a point of the world.
    Feet(DVec3),
    /// A point of an arc, or its centre.
    Circles,
    /// A point of an arc.
    Rims,
    /// The middle of a flat face. Parts are sighted by their boxes, as it may lie in a hole.
    FaceCentres,
    /// Where a curved face turns away from the eye. Nothing is traced; the triangles that nearly do are listed.
    Contours,
    /// The foot on a face of the perpendicular from a point. Likewise, the triangles that hold one are listed.
    FeetOnFaces(DVec3),
}

impl Sought {
    /// Whether only what is round can show it.
    pub(super) const fn needs_arcs(self) -> bool {
        matches!(self, Self::Circles | Self::Rims)
    }
}

/// Where to look, and for what.
#[derive(Clone, Copy, Debug)]
pub struct Outlook<'w> {
    /// On screen.
    pub window: Window<'w>,
    /// Between which depths.
    pub depths: [f64; 2],
    /// For what.
    pub sought: Sought,
    /// With more instances or sightings than this, it gives up.
    pub limit: usize,
}
