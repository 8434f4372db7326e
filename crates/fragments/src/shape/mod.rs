//! Turns the format's two kinds of shape, polygons and swept circles, into triangles.

mod ears;
mod polygon;
mod seams;
mod tube;

pub(crate) use polygon::{Fill, Triangulator};
pub use tube::TubePart;
pub(crate) use tube::TubeSurface;
