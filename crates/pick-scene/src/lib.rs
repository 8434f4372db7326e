//! Meshes, models and objects, and the scene that places, edits and culls them.
//!
//! A [`Scene`] is what `pick-cpu`, `pick-gpu` and `pick-snap` answer about, and a [`Model`] is what
//! the readers make.
//!
//! ```
//! use pick_core::ObjectId;
//! use pick_scene::{Mesh, Object, Scene};
//!
//! let corners = [[0.0, 0.0, 0.0], [2.0, 0.0, 0.0], [0.0, 2.0, 0.0]];
//! let mut scene = Scene::new();
//! scene.add_object(ObjectId(1), Object::new(Mesh::triangles(&corners, &[[0, 1, 2]])?))?;
//! assert!(scene.is_visible(ObjectId(1)));
//! # Ok::<(), pick_scene::SceneError>(())
//! ```

mod alpha_mask;
mod cap;
mod edit;
mod error;
mod feature_cache;
mod filter;
mod indices;
mod items;
mod limits;
mod lod;
mod material;
mod mesh;
mod model;
mod object;
mod owner;
mod presence;
mod properties;
mod scene;
#[doc(hidden)]
pub mod stage;
mod state;
mod subject;
mod table;
mod tracing;
mod transform;
mod tube;
mod warm;
mod warning;

#[doc(hidden)]
pub use alpha_mask::{AlphaMask, AlphaTexture, MaskedTriangle, Wrap};
pub use cap::Cap;
pub use error::SceneError;
pub use filter::Filter;
pub use items::ItemInfo;
pub use limits::{Limit, LimitError, Limits};
pub use lod::{Detail, LodRule, LodShape, LodSizes, LodView};
pub use material::Material;
pub use mesh::{Mesh, MeshKind, SpriteSize};
pub use model::{Instance, Model, ModelBuilder};
#[doc(hidden)]
pub use model::{Labels, Source};
pub use object::{Object, RayHit};
pub use pick_geometry::Aabb;
#[doc(hidden)]
pub use presence::MeshWatch;
pub use scene::{DrawnInstance, Scene};
pub use subject::Subject;
pub use table::Properties;
#[doc(hidden)]
pub use table::PropertyTable;
pub use warning::{Warning, WarningKind};
