//! 3D Tiles 1.0 and 1.1: read at once, or kept open to follow a view.

mod file;
mod implicit;
mod load;
mod options;
mod schema;
mod select;
mod selection;
mod stream;
mod subtree;
mod tree;
mod volume;

pub use self::load::{Tileset, read_tileset};
pub use self::options::TilesetOptions;
pub use self::stream::{TileRequest, TileStream, TileUpdate};
