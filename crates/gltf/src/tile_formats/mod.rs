//! The contents that a tile can have: glTF, and the b3dm, i3dm, pnts and cmpt of 3D Tiles 1.0.

mod b3dm;
mod cmpt;
mod i3dm;
mod pnts;
mod reader;
mod single;
mod tables;

pub(crate) use self::cmpt::Pieces;
pub(crate) use self::reader::Reader;
pub(crate) use self::single::read_piece;
