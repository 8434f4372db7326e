//! The questions, each with its call to either engine.

mod drill;
mod pick;
mod radius;
mod render;
mod run;
mod select;
mod snap;

pub use self::drill::Drill;
pub use self::pick::{Pick, PickBatch};
pub use self::radius::PickRadius;
pub use self::render::Render;
pub use self::run::Query;
#[cfg(feature = "gpu")]
pub(crate) use self::run::{Run, Work};
pub use self::select::{Select, SelectFeatures, SelectMode};
pub use self::snap::ReportedSnap;
