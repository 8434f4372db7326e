//! From a glTF mesh to scene meshes.
//!
//! Primitives that agree in kind, sidedness, glass, mask and property table become one scene mesh, so
//! that the seam between two colours of a flat wall is no edge to snap to.

mod alpha;
mod annotations;
mod batch;
#[cfg(feature = "masks")]
mod codecs;
mod grid;
mod images;
mod mask;
mod material;
mod plan;
mod points;
mod source;
mod topology;
mod vertices;

pub(crate) use self::batch::{CORNER_BYTES, Part};
use self::images::Images;
pub(crate) use self::plan::{Plan, Shape};
pub(crate) use self::points::cloud;
pub(crate) use self::vertices::{Pose, joint_matrices};
use crate::budget::Budget;
use crate::data::Data;
use crate::properties::Tables;

/// What the meshes of one glTF are built from.
pub(crate) struct Supplies<'a> {
    pub(crate) data: &'a Data<'a>,
    pub(crate) tables: Tables<'a>,
    images: Images<'a>,
    budget: &'a Budget<'a>,
}

impl<'a> Supplies<'a> {
    pub(crate) fn new(data: &'a Data<'a>, budget: &'a Budget<'a>) -> Self {
        Self { data, tables: Tables::new(data), images: Images::new(data), budget }
    }

    /// What the tables and images take that have been used.
    pub(crate) fn kept_bytes(&self) -> u64 {
        self.tables.kept_bytes.used() + self.images.kept_bytes.used()
    }
}
