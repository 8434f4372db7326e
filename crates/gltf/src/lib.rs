//! Reads glTF 2.0 and 3D Tiles into [`Model`]s, with every transform kept in f64.
//!
//! An item is a node that holds a mesh: its local id is the node's index and its name is the
//! node's name. In a tileset each content is a model of its own. Files that the input refers to
//! come from a [`Resolver`], or for a [`TileStream`] from its host. Whatever is left out is named in a warning or an error.
//!
//! ```
//! use pick_gltf::NoResolver;
//! use pick_scene::Limits;
//!
//! let file = br#"{
//!     "asset": {"version": "2.0"},
//!     "scenes": [{"nodes": [0]}],
//!     "nodes": [{"mesh": 0, "translation": [6378137.001, 0, 0]}],
//!     "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
//!     "accessors": [{"bufferView": 0, "componentType": 5121, "type": "VEC3", "count": 3}],
//!     "bufferViews": [{"buffer": 0, "byteLength": 9}],
//!     "buffers": [{"uri": "data:;base64,AAAAAQAAAAEA", "byteLength": 9}]
//! }"#;
//! let model = pick_gltf::read(file, &NoResolver, &Limits::default())?;
//! assert_eq!(model.triangle_count(), 1);
//! assert_eq!(model.instances()[0].model_from_mesh().translation.x, 6378137.001);
//! # Ok::<(), pick_gltf::GltfError>(())
//! ```

mod address;
mod archive;
mod asset;
mod binary;
mod budget;
mod container;
mod data;
mod error;
mod extensions;
mod features;
mod geometry;
mod instancing;
mod json;
mod needs;
mod nodes;
mod parallel;
mod piece;
mod properties;
mod resolver;
mod schema;
mod source;
#[cfg(test)]
mod tests;
mod tile_formats;
mod tiles;
mod up_axis;
mod warnings;

use pick_scene::{Limits, Model};

pub use container::{is_gltf, is_tileset};
pub use error::GltfError;
pub use resolver::{FileResolver, NoResolver, Resolver};
pub use tiles::{TileRequest, TileStream, TileUpdate, Tileset, TilesetOptions, read_tileset};

use crate::container::Format;
use crate::up_axis::UpAxis;

/// Reads the default scene of a `.gltf` or `.glb` file, or one `.b3dm`, `.i3dm` or `.pnts` tile.
///
/// A glTF keeps its own Y-up frame. A tile, or a glTF with `CESIUM_RTC`, is turned Z-up and moved
/// to its centre, so that it lies where a tileset would put it.
///
/// # Errors
///
/// When the file's structure is broken, a buffer cannot be had, an unknown extension is required
/// or a limit is passed. A stray vertex index or a point that is not finite only costs the
/// triangles that use it, and gives a warning on the model.
pub fn read(bytes: &[u8], resolver: &dyn Resolver, limits: &Limits) -> Result<Model, GltfError> {
    let (reader, bytes) = (
        tile_formats::Reader::new(&resolver, limits),
        source::unpacked(bytes, &budget::Meter::of_file(limits))?,
    );
    let piece = tile_formats::read_piece(&bytes, &address::Address::default(), &reader)?;
    let keeps_its_frame =
        matches!(Format::of(&bytes), Format::Json | Format::Glb | Format::Unknown)
            && piece.asset.center.is_none();
    let frame = if keeps_its_frame { piece::Frame::OWN } else { piece::Frame::alone(UpAxis::Y) };
    piece.to_model(&frame, pick_scene::Source::unique(), None, &reader.budget)
}
