//! The geometry under snappick: a BVH, exact tests on triangles, segments and polygons, and the
//! faces, curves and vertices that a mesh was tessellated from. It knows no scene and no GPU.
//!
//! It is shared by snappick's crates, which pin it exactly. Apart from [`Aabb`], which they
//! re-export, it may change in any release.

mod aabb;
pub mod bits;
mod block;
pub mod bvh;
pub mod circle;
pub mod clip;
pub mod contour;
mod disjoint_sets;
pub mod distance;
mod fingerprint;
pub mod globe;
pub mod lasso;
pub mod lattice;
mod least_squares;
mod lists;
pub mod mask;
pub mod moments;
pub mod order;
pub mod outlines;
pub mod parallel;
pub mod parts;
pub mod polygon;
pub mod projected;
mod rotation;
pub mod segment;
pub mod shape;
pub mod sieve;
mod strip_tree;
pub mod surface;
pub mod tolerance;
pub mod triangle;
pub mod winding;

pub use aabb::Aabb;
pub use block::Block;
