//! Lengths, radii, angles, areas, volumes and clearances, on the shape that a mesh was tessellated from.
//!
//! A [`Ruler`] takes a [`Measure`] of some [`Spot`](pick_core::Spot)s: hits, items or points.
//!
//! ```
//! use pick_core::ObjectId;
//! use pick_measure::{Measure, NoAnswer, Ruler};
//! use pick_scene::{Mesh, Object, Scene};
//!
//! let corners = [[0.0, 0.0, 0.0], [2.0, 0.0, 0.0], [0.0, 2.0, 0.0]];
//! let mut scene = Scene::new();
//! scene.add_object(ObjectId(1), Object::new(Mesh::triangles(&corners, &[[0, 1, 2]])?))?;
//!
//! let ruler = Ruler::new(&scene);
//! assert_eq!(ruler.measure(Measure::SurfaceArea, [ObjectId(1)])?.value, 2.0);
//! assert_eq!(ruler.measure(Measure::Volume, [ObjectId(1)]), Err(NoAnswer::Open));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// `site` finds a spot again in the scene, and `face` and `curve` read what it lies on. `body` is an
// item as a whole. Each file of `measures` holds those of one kind.
mod body;
mod curve;
mod face;
mod measure;
mod measurement;
mod measures;
mod ruler;
mod setting;
mod site;

pub use curve::Curve;
pub use face::{Face, Surface};
pub use measure::{Measure, NoAnswer};
pub use measurement::Measurement;
pub use ruler::Ruler;
