//! Snapping, in two steps that can be used apart.
//!
//! [`region`] is a pure search over pixels, for hosts that have nothing else. The exact step takes
//! its candidates from a cull and confirms the winner with an f64 ray; `snappick` runs it for a [`Snap`].

mod answer;
mod candidates;
mod cover;
mod modes;
mod occluder;
pub mod region;
mod request;
mod screen;
mod search;
mod sight;

pub use answer::SnapHit;
#[doc(hidden)]
pub use candidates::edges_in;
pub use request::{MAX_REGION_PX, Snap, SnapError, SnapMode};
#[doc(hidden)]
pub use search::{Hints, Search, Settings, snap};
