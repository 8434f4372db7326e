//! What is kept of an image.

use std::sync::Arc;

use glam::UVec2;

/// An image's size and its alphas, row after row. `None` if it is opaque throughout.
pub(super) type Alpha = Option<(UVec2, Arc<[u8]>)>;
