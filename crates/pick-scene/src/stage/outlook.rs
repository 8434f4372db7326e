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
