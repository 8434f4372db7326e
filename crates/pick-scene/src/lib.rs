//! Meshes, models, objects and their state, with the hierarchy that culls them.
//!
//! The crate's root is what hosts and file readers use. `cull` and `edges` are for the
//! engines, and may change in any release.

mod aabb;
mod bvh;
#[doc(hidden)]
pub mod cull;
#[doc(hidden)]
pub mod edges;
mod edit;
mod error;
mod filter;
mod items;
mod limits;
mod lod;
mod material;
mod mesh;
mod model;
mod object;
mod owner;
mod scene;
mod subject;
mod transform;
mod warning;

pub use aabb::Aabb;
pub use error::SceneError;
pub use filter::Filter;
pub use items::ItemInfo;
pub use limits::{Limit, LimitError, Limits};
pub use lod::{Detail, LodRule, LodShape, LodSizes, LodView};
pub use material::Material;
pub use mesh::{Mesh, MeshKind, SpriteSize};
pub use model::{Instance, Model, ModelBuilder};
pub use object::{Object, RayHit};
pub use scene::{DrawnInstance, Scene};
pub use subject::Subject;
pub use warning::{Warning, WarningKind};
