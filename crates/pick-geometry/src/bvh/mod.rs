//! A four-wide bounding volume hierarchy.
//!
//! Boxes are f32, relative to an f64 origin, and are tested four at a time. Every test errs on the
//! side of keeping a box, so only the f64 tests at the leaves decide an answer.

mod around;
mod beam;
mod best;
mod build;
mod descend;
mod edit;
mod ledger;
mod line;
mod near;
mod node;
mod pairs;
mod plane;
mod primitives;
mod probe;
mod refit;
mod subtree;
mod tree;
mod turn;
mod walk;
mod wear;
mod wedges;

pub use around::Around;
pub use beam::Beam;
pub use descend::{Branch, Next};
pub use line::Line;
pub use near::Near;
pub use pairs::{Within, overlaps};
pub use plane::OnPlane;
pub use primitives::first_non_finite;
pub use probe::Probe;
pub use subtree::Subtree;
pub use tree::Bvh;
pub use turn::snug_turn;
