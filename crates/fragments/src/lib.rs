//! Reads and writes Fragments (`.frag`) BIM models, the format of `@thatopen/fragments` 3.
//!
//! [`read()`] turns a file into a [`Model`] with one shared mesh per shape and a category, name and
//! GUID per item, whose storeys and properties are decoded when they are asked for.
//! [`read_delta`] does the same for a file of edits, and [`Writer`] makes files.
//! A [`TileSet`] batches any model for a host renderer, at the detail that picks see.
//! Models are in metres, right-handed, with Y up.
//!
//! ```
//! use glam::{DAffine3, Vec3};
//! use pick_fragments::{Compression, ItemInfo, Limits, LocalId, Material, Shell, Writer, read};
//!
//! let mut writer = Writer::new("a unique id for this model");
//! let floor = [Vec3::ZERO, Vec3::Z, Vec3::X + Vec3::Z, Vec3::X];
//! let shape = writer.add_shell(Shell::new(floor).with_face([0, 1, 2, 3]))?;
//! writer.add_item(LocalId(7), ItemInfo::default().with_category("IFCSLAB").with_name("Floor"))?;
//! writer.add_instance(LocalId(7), shape, DAffine3::IDENTITY, Material::new([200; 4]))?;
//!
//! let model = read(&writer.to_bytes(Compression::Zlib)?, &Limits::default())?;
//! assert_eq!(model.triangle_count(), 2);
//! assert_eq!(model.item(LocalId(7)).and_then(|item| item.name), Some("Floor"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod error;
mod read;
mod schema;
mod shape;
#[cfg(test)]
mod tests;
mod tiles;
mod write;

pub use error::FragError;
#[doc(no_inline)]
pub use pick_core::LocalId;
#[doc(no_inline)]
pub use pick_scene::{ItemInfo, Limits, Material, Model};
#[doc(hidden)]
pub use read::is_subset_of;
pub use read::{FragFile, is_frag, read, read_delta};
pub use shape::TubePart;
pub use tiles::{Tile, TileChanges, TileId, TileSet};
pub use write::{Compression, ShapeId, Shell, WriteError, Writer};
