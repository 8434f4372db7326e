//! What is under the cursor, and exactly where, for BIM, CAD and geospatial viewers.
//!
//! A [`Scene`] holds models and the host's own objects. A [`Picker`] answers a [`Query`] about it in
//! a [`View`], on the GPU or the CPU. Either way the point comes from f64 geometry. A [`Ruler`] measures
//! what it has found.
//!
//! ```
//! use snappick::{Camera, Engine, Mesh, Object, ObjectId, Pick, Picker, Scene, Snap, View};
//!
//! let corners = [[0.0, 0.0, 0.0], [2.0, 0.0, 0.0], [0.0, 2.0, 0.0]];
//! let mut scene = Scene::new();
//! scene.add_object(ObjectId(1), Object::new(Mesh::triangles(&corners, &[[0, 1, 2]])?))?;
//!
//! let camera = Camera::perspective([0.0, 0.0, 10.0], [0.0; 3], [0.0, 1.0, 0.0], 1.0);
//! let view = View::new(camera, [800.0, 600.0])?;
//! let picker = Picker::new_blocking(Engine::Auto)?;
//!
//! let hit = picker.query_blocking(&scene, &view, &Pick::at([420.0, 280.0]))?;
//! assert_eq!(hit.map(|hit| hit.target), Some(ObjectId(1).into()));
//! let snap = picker.query_blocking(&scene, &view, &Snap::at([395.0, 304.0]))?;
//! assert_eq!(snap.map(|snap| snap.point), Some([0.0; 3].into()));
//! # Ok::<(), snappick::Error>(())
//! ```
//!
//! # Conventions
//!
//! - The world is right-handed, in any unit, in f64. Matrices are column-major. Plain arrays are
//!   accepted wherever a `glam` type goes in.
//! - Cursors, sizes and widths are in logical (CSS) pixels from the top left, and are continuous:
//!   (0.5, 0.5) is the centre of the first pixel.
//! - What can be picked is what is drawn. Hidden, unpickable, filtered and clipped-away geometry
//!   neither answers nor blocks.
//! - A miss is `None` or an empty list. Bad input or a lost device is an [`Error`].
//!
//! # Features
//!
//! | Feature | Default | Adds |
//! | --- | --- | --- |
//! | `gpu` | yes | the wgpu engine |
//! | `fragments` | yes | `.frag` files, and draw tiles for host renderers |
//! | `gltf` | yes | glTF and 3D Tiles |
//! | `masks` | yes | the PNG and WebP images of glTF's alpha masks |
//! | `ifc` | no | IFC files, natively. It builds on ifc-lite, whose licence is **MPL-2.0**, so ship `ifc::NOTICE` |
//! | `cases` | no | the case files and JSON replies of `snappick query` |

#[cfg(feature = "gpu")]
mod attempt;
#[cfg(feature = "cases")]
pub mod cases;
#[cfg(feature = "gpu")]
mod device;
mod engine;
mod error;
mod framing;
mod image;
#[cfg(any(feature = "fragments", feature = "gltf", feature = "ifc"))]
mod load;
#[cfg(feature = "gpu")]
mod opening;
mod picker;
mod query;
mod ticket;

pub use engine::Engine;
pub use error::Error;
#[doc(hidden)]
pub use framing::plumb_direction;
pub use framing::{framing_camera, up_direction};
pub use glam;
pub use image::{Channel, Image};
#[cfg(any(feature = "fragments", feature = "gltf", feature = "ifc"))]
pub use load::{Loaded, Loader};
#[doc(hidden)]
pub use pick_core::memory;
pub use pick_core::rank::Ranking;
pub use pick_core::{
    Camera, CircularArc, ClipDepth, ClipRule, Feature, Hit, HitOn, InputError, IntoMatrix, ItemId,
    ItemIndex, LocalId, Lod, ModelId, ObjectId, Plane, Ray, Spot, Target, View, Viewport,
};
pub use pick_cpu::{cast, cast_all, cast_batch};
#[cfg(feature = "fragments")]
#[doc(inline)]
pub use pick_fragments as fragments;
#[cfg(feature = "gltf")]
#[doc(inline)]
pub use pick_gltf as gltf;
#[cfg(feature = "gpu")]
pub use pick_gpu::{GpuError, GpuStats, Host, HostPass};
#[cfg(feature = "ifc")]
#[doc(inline)]
pub use pick_ifc as ifc;
pub use pick_measure::{Curve, Face, Measure, Measurement, NoAnswer, Ruler, Surface};
pub use pick_scene::{
    Aabb, Cap, CoordinateSystem, Detail, DrawnInstance, Filter, Instance, ItemInfo, Limit,
    LimitError, Limits, LodRule, LodShape, LodSizes, Material, Mesh, MeshKind, Model, ModelBuilder,
    Object, Properties, RayHit, Scene, SceneError, SpriteSize, Storey, Subject, Warning,
    WarningKind,
};
pub use pick_snap::{Lock, Snap, SnapError, SnapHit, SnapMode, SnapReport};
pub use picker::Picker;
pub use query::{
    Drill, Pick, PickBatch, PickRadius, Query, Render, ReportedSnap, Select, SelectFeatures,
    SelectMode,
};
pub use ticket::Ticket;
#[cfg(feature = "gpu")]
pub use wgpu;

/// The region search on its own, for hosts that have only pixels.
pub mod snap {
    pub use pick_snap::MAX_REGION_PX;
    pub use pick_snap::region::{Region, Sample, Winner, search};
}

/// WGSL chunks for hosts to put before their own source.
#[cfg(feature = "gpu")]
pub mod shaders {
    pub use pick_shaders::{ENCODE, LINE};
}
