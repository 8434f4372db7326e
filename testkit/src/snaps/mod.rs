//! Snapping by brute force, in small random scenes.
//!
//! A [`Sample`] is a scene whose edges, corners and circles are known from its construction, so
//! nothing is traced from triangles. A [`SnapOracle`] lists every target of a mode, tests each
//! against every triangle, and [judges](SnapOracle::judge) an answer by `docs/snapping.md`.
//!
//! The scenes have no tubes and no authored edges, and no two of their solids pass through each other.

mod figure;
mod judge;
mod places;
mod question;
mod sample;
mod section;
mod shape;
mod sight;
mod targets;

use snappick::SnapMode;

pub use judge::Fault;
pub use question::Question;
pub use sample::Sample;
pub use targets::{SnapOracle, SnapTarget};

/// The modes that the oracle has a rule for.
pub const MODES: [SnapMode; 8] = {
    use SnapMode::*;
    [Vertex, Edge, Face, Midpoint, Center, Intersection, Perpendicular, Keypoint]
};

/// Whether a snap has to find a target. A target that needs two things has the lesser of their
/// standings, and one that needs either has the greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    /// Hidden, or outside the region.
    Forbidden,
    /// Within a tolerance of the line between the other two, or left open by the specification.
    Doubtful,
    /// Surely a visible target.
    Required,
}

impl Standing {
    /// For something that counts where `clearance` is positive, and may round either way within
    /// `doubt` of zero.
    fn by(clearance: f64, doubt: f64) -> Self {
        if clearance > doubt {
            Self::Required
        } else if clearance >= -doubt {
            Self::Doubtful
        } else {
            Self::Forbidden
        }
    }

    const fn doubtful_if(is_doubtful: bool) -> Self {
        if is_doubtful { Self::Doubtful } else { Self::Required }
    }
}
