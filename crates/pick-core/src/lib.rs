//! Ids, views, pixel encoding and hit ranking for snappick, as pure functions.
//!
//! # Conventions
//!
//! - The world is right-handed, in any unit, in f64. Matrices are column-major and are named
//!   destination-from-source.
//! - Cursors, sizes and widths are in logical (CSS) pixels from the top left, and are continuous:
//!   (0.5, 0.5) is the centre of the first pixel.
//! - *Depth* is measured along the view axis; *distance* along the ray.

mod camera;
mod error;
mod hit;
mod ids;
mod matrix;
pub mod pixel;
mod plane;
pub mod rank;
mod ray;
mod view;
mod viewport;
mod window;

pub use camera::{Camera, ClipDepth};
pub use error::InputError;
pub use glam;
pub use hit::{Hit, HitOn};
pub use ids::{ItemId, ItemIndex, LocalId, ModelId, ObjectId, Target};
pub use matrix::IntoMatrix;
pub use plane::Plane;
#[doc(hidden)]
pub use plane::kept_span;
pub use ray::Ray;
pub use view::{Lod, View};
pub use viewport::Viewport;
pub use window::{PICK_SIZE_PX, Window};
