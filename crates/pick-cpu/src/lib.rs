//! Watertight f64 ray casts and volume queries, on a [`Stage`](pick_scene::cull::Stage).
//!
//! Use it through `snappick`. What that does not re-export may change in any release.

mod cast;
mod lasso;
mod select;

pub use cast::{Found, Sampler, cast, cast_all, cast_callbacks, drill};
pub use lasso::Lasso;
pub use select::{crossing, window};
