//! The pictures of the manual. Each is the library's own image of a small scene, with its answer drawn over it.

mod canvas;
mod measures;
mod sections;
mod snaps;
mod subjects;

use anyhow::Result;

pub(crate) use canvas::SIZE;

/// A file's name, and four bytes a pixel.
type Picture = (&'static str, Vec<u8>);

pub(crate) fn all() -> Result<Vec<Picture>> {
    Ok([measures::all()?, snaps::all()?, sections::all()?].concat())
}
