//! Reads IFC2x3, IFC4 and IFC4x3 files, plain or as ifcZIP.
//!
//! The [`Model`] lines up with a `.frag` of the same project. It is in metres with Y up, so IFC's
//! (x, y, z) is (x, z, −y), and an item's local id is its `#` number.
//!
//! ```
//! use pick_ifc::{Limits, read};
//!
//! let model = read(&std::fs::read("../../fixtures/house.ifc")?, &Limits::default())?;
//! assert!(model.items().any(|(_, item)| item.category == Some("IFCDOOR")));
//! assert_eq!(model.storeys()[1].elevation, Some(3.0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Licence
//!
//! The triangles come from ifc-lite, which is under the **MPL-2.0**. Your code keeps its licence, but
//! a program that you give to others must come with the [`NOTICE`].
//!
//! # Threads
//!
//! A file is read on a pool of its own, whose stacks of 256 MiB are deep enough for long chains of
//! boolean operations. So this crate does not run in a browser. Two of ifc-lite's settings are made for the whole
//! process: its meshes get origins of their own, and it does not print.

mod bodies;
mod container;
mod error;
mod gaps;
mod index;
mod inventory;
mod reading;
mod records;
mod role;
mod shapes;
mod site;
mod step;
mod tessellation;

pub use container::is_ifc;
pub use error::IfcError;
#[doc(no_inline)]
pub use pick_scene::{Limits, Model};
pub use reading::{read, read_with_progress};

/// What a program that includes this crate must tell those who get it.
///
/// ```
/// assert!(pick_ifc::NOTICE.contains("Mozilla Public License 2.0"));
/// ```
pub const NOTICE: &str = include_str!("../NOTICE");
