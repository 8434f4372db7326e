//! Ids, views, pixel encoding and hit ranking for snappick, as pure functions.
//!
//! Alone, it serves a host that picks with its own render pass and has no scene. The host narrows
//! its projection to the cursor with [`Window::pick_matrix`], draws into targets of one texel, and
//! decodes them with [`pixel`]. `examples/alone/core.rs` in the repository does so with wgpu.
//!
//! ```
//! use pick_core::pixel::{IdPixel, decode_depth};
//! use pick_core::{Camera, View, Window, glam::DVec2};
//!
//! let camera = Camera::perspective([0.0, 0.0, 10.0], [0.0; 3], [0.0, 1.0, 0.0], 1.0);
//! let (view, cursor) = (View::new(camera, [800.0, 600.0])?, DVec2::new(400.0, 300.0));
//! let pick_matrix = Window::new(&view, cursor, DVec2::ONE).pick_matrix();
//!
//! // The host draws with `pick_matrix * clip_from_view`, and reads back an id and a depth.
//! let (id, depth_bits) = ([u32::MAX, 8, 0, 0], 10.0_f32.to_bits());
//!
//! assert_eq!(IdPixel::decode(id).map(|pixel| pixel.id), Some(7));
//! let point = decode_depth(depth_bits).map(|depth| view.unproject(cursor, depth));
//! assert_eq!(point, Some([0.0; 3].into()));
//! # Ok::<(), pick_core::InputError>(())
//! ```
//!
//! # Conventions
//!
//! - The world is right-handed, in any unit, in f64. Matrices are column-major and are named
//!   destination-from-source.
//! - Cursors, sizes and widths are in logical (CSS) pixels from the top left, and are continuous:
//!   (0.5, 0.5) is the centre of the first pixel.
//! - *Depth* is measured along the view axis; *distance* along the ray.

mod arc;
mod camera;
#[doc(hidden)]
pub mod disc;
mod error;
mod feature;
#[doc(hidden)]
pub mod grid;
mod hit;
mod ids;
mod lod;
mod matrix;
#[doc(hidden)]
pub mod memory;
pub mod pixel;
mod plane;
pub mod rank;
#[doc(hidden)]
pub mod raster;
mod ray;
mod spot;
mod view;
mod viewport;
mod window;

pub use arc::CircularArc;
pub use camera::{Camera, ClipDepth};
pub use error::InputError;
pub use feature::Feature;
pub use glam;
pub use hit::{Hit, HitOn};
pub use ids::{ItemId, ItemIndex, LocalId, ModelId, ObjectId, Target};
pub use lod::Lod;
pub use matrix::IntoMatrix;
#[doc(hidden)]
pub use matrix::is_affine;
#[doc(hidden)]
pub use plane::kept_span;
pub use plane::{ClipRule, Plane};
pub use ray::Ray;
pub use spot::Spot;
pub use view::View;
pub use viewport::Viewport;
pub use window::Window;
#[doc(hidden)]
pub use window::WindowPoint;
