//! What the engines see of a scene: the instances that pass a request's filter, and their primitives.
//!
//! Visibility, filters, clip planes and the level of detail are applied here and nowhere else, which
//! is what makes the engines agree.

mod budget;
mod caps;
mod centres;
mod clipping;
mod cloud;
mod crossings;
mod cut_edge;
mod cut_outs;
mod drawing;
mod edge_image;
mod faces;
mod features;
mod fragment;
mod glimpse;
mod lookout;
mod outlook;
mod placed;
mod rays;
mod sampler;
mod seams;
mod sheet;
mod shown;
mod sight;
mod snapshot;
mod stroke;
mod surfaces;
mod tracer;
mod veil;
mod walk;

pub use budget::{Budget, Work, pairs_within};
pub use cloud::{Cloud, Patch, PointSearch, point_before};
pub use crossings::{Crossing, crossings};
pub use cut_edge::CutEdge;
pub use drawing::{EdgeStroke, RegionDrawing, RegionPixels};
pub use edge_image::draw_edges;
pub use faces::FaceCentre;
pub use features::{InstanceFeatures, Linework};
pub use fragment::Fragment;
pub use lookout::Sight;
pub use outlook::{Outlook, Sought};
pub use placed::{InstanceKey, Placed};
pub use rays::{CountedRays, nearest_hit, nearest_undrawn_hit};
pub use sampler::{Found, Sampler, full_detail_hit};
pub use seams::{edges_of, is_made_by_seams};
pub use sheet::sheet_hides;
pub use shown::{Shown, shown_triangles};
pub use snapshot::Snapshot;
pub use stroke::{Stroke, Strokes, frontmost_stroke, nearest_stroke, strokes_in};
pub use tracer::{Sighting, Tracer};
pub use veil::Veil;
pub use walk::Stage;

pub use crate::tracing::EdgeRule;
