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
mod georeference;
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
mod source_coordinates;
#[doc(hidden)]
pub mod stage;
mod state;
mod storeys;
mod subject;
mod table;
mod texts;
mod tracing;
mod transform;
mod tube;
mod warm;
mod warning;
mod wireframe;

#[doc(hidden)]
pub use alpha_mask::{AlphaMask, AlphaTexture, MaskedTriangle, Wrap};
pub use cap::Cap;
pub use error::SceneError;
pub use filter::Filter;
pub use georeference::CoordinateSystem;
#[doc(hidden)]
pub use georeference::{Georeference, Y_UP_FROM_Z_UP};
pub use items::ItemInfo;
#[doc(hidden)]
pub use items::Items;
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
#[doc(hidden)]
pub use source_coordinates::ON_EARTH_M;
pub use subject::Subject;
#[doc(hidden)]
pub use table::{ItemTable, PropertyTable, Storeys};
pub use table::{Properties, Storey};
pub use warning::{Warning, WarningKind};
