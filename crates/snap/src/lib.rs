//! Snapping to the visible corners, edges, faces and centres of a scene, in f64 and with no GPU.
//!
//! ```
//! use pick_core::{Camera, ObjectId, View};
//! use pick_scene::{Mesh, Object, Scene};
//! use pick_snap::{Snap, SnapMode};
//!
//! let corners = [[0.0, 0.0, 0.0], [2.0, 0.0, 0.0], [0.0, 2.0, 0.0]];
//! let mut scene = Scene::new();
//! scene.add_object(ObjectId(1), Object::new(Mesh::triangles(&corners, &[[0, 1, 2]])?))?;
//! let camera = Camera::perspective([0.0, 0.0, 10.0], [0.0; 3], [0.0, 1.0, 0.0], 1.0);
//! let view = View::new(camera, [800.0, 600.0])?;
//!
//! let corner = pick_snap::snap(&scene, &view, &Snap::at([395.0, 304.0]))?;
//! assert_eq!(corner.map(|hit| (hit.kind, hit.point)), Some((SnapMode::Vertex, [0.0; 3].into())));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! For hosts that have only pixels and no scene, [`region`] is a pure search over those.

// The way of a snap: `nearby` gathers the features that `cover` has not ruled out, one of `modes`
// makes `candidate`s of them, `occlusion` tests the nearest, and `answer` describes the winner.
mod answer;
mod candidate;
mod cloud;
mod cover;
mod error;
mod exact;
mod hit;
mod host;
mod lock;
mod mode;
mod modes;
mod nearby;
mod occluder;
mod occlusion;
mod offsets;
mod pass;
pub mod region;
mod request;
mod screen;
mod search;
mod stretch;
mod visible_points;
mod walls;

pub use error::{MAX_REGION_PX, SnapError};
pub use exact::{snap, snap_report};
pub use hit::{SnapHit, SnapReport};
pub use lock::Lock;
pub use mode::SnapMode;
#[doc(hidden)]
pub use pass::PassSnap;
pub use request::Snap;
