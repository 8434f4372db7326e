//! Picks, drills, selections and ray casts in f64, with no GPU and no set-up.
//!
//! Each function takes a [`Scene`](pick_scene::Scene) and answers at once.
//!
//! ```
//! use pick_core::{Camera, ObjectId, View};
//! use pick_scene::{Filter, Mesh, Object, Scene};
//!
//! let corners = [[-1.0, -1.0, 0.0], [1.0, -1.0, 0.0], [0.0, 1.0, 0.0]];
//! let mut scene = Scene::new();
//! scene.add_object(ObjectId(1), Object::new(Mesh::triangles(&corners, &[[0, 1, 2]])?))?;
//! let camera = Camera::perspective([0.0, 0.0, 10.0], [0.0; 3], [0.0, 1.0, 0.0], 1.0);
//! let view = View::new(camera, [800.0, 600.0])?;
//!
//! let hit = pick_cpu::pick(&scene, &view, [400.0, 300.0], &Filter::default())?;
//! assert_eq!(hit.map(|hit| (hit.target, hit.distance)), Some((ObjectId(1).into(), 10.0)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod drill;
mod image;
mod lassoed;
mod parallel;
mod pick;
mod rays;
mod through;

pub use drill::drill;
#[doc(hidden)]
pub use drill::drill_to_limit;
pub use image::select_visible;
#[doc(hidden)]
pub use image::{render, select_visible_features};
pub use pick::{pick, pick_batch, pick_radius};
pub use rays::{cast, cast_all, cast_batch};
#[doc(hidden)]
pub use through::{Grain, Rule, select_through};
pub use through::{select_crossing, select_window};
