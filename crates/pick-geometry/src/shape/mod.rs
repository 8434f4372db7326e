//! The faces, curves and vertices that a mesh was tessellated from, recovered from its positions.
//!
//! ```text
//! triangles ─ topology ─ facets ─ mosaic ─ rounds ─ blends ─ patches ─ freeform ─ Faces
//!                 └─────────────┬──────────────────────────────────────────────────┘
//! a plane ─ section ──────── Sketch ─ graph ─ chains ─ curves ─ Features
//! drawn and authored lines ─────┘
//! ```
//!
//! **Faces.** `topology` welds the triangles, and `facets` joins those in one plane. In the `mosaic`
//! of facets, `rounds` finds cylinders, cones and spheres, and `blends` finds tori. `strays` completes
//! their `claims`. Of the `patches` that result, `freeform` finds those that are only a tessellation.
//! The rest are faces.
//!
//! **Curves.** The `Sketch` has a segment wherever a face ends. `graph` decides which segments
//! continue each other, `chains` joins those into edges with their vertices, and `curves` tells lines
//! from arcs and free curves.
//!
//! **Solids.** `solid` finds the shells that are closed, and `rings` the outlines of faces and caps.
//!
//! A `Survey` of a few samples first says how precise the mesh is, and whether it has faces at all.
//! Each step looks only at neighbours, and takes about linear time. None needs a closed mesh, so a
//! part of a large one can be read alone.

mod arcs;
mod blends;
mod chains;
mod claims;
mod curves;
mod drift;
mod edge;
mod faces;
mod facets;
mod features;
mod freeform;
mod graph;
mod mosaic;
mod patches;
mod rings;
mod round;
mod rounds;
mod rules;
mod section;
mod sketch;
mod solid;
mod straighten;
mod strays;
mod survey;
mod topology;
mod weld;

pub use edge::{Arc, Edge, OpenBorder, SurfaceKind};
pub use faces::Faces;
pub use features::{Features, Look};
pub use rings::{Region, cap_regions, face_rings, polyline_through};
pub use rules::{Method, Rules, split_distortion};
pub use sketch::Sketch;
pub use solid::Solid;
pub use survey::Survey;
