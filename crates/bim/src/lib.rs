//! The part of IFC's data model that says what an item is and where it stands.
//!
//! An IFC file and a `.frag` file hold the same entities in different encodings. Each reader gives
//! them as [`Entities`], so that both answer alike. This crate is internal, and may change in any
//! release.

mod entities;
mod map;
mod properties;
mod storeys;
#[cfg(test)]
mod tests;

pub use entities::Entities;
pub use map::MapConversion;
pub use properties::{properties, values_of_set};
pub use storeys::{STOREY, storeys};
