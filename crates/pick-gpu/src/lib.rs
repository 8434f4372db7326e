//! The GPU engine: picks and selections in one wgpu pass, made exact in f64.
//!
//! A [`Gpu`] runs on the host's device or on one of its own. A [`Request`] records its pass without
//! waiting, and gives a [`Pending`] answer to poll, await or block on.
//!
//! ```
//! use pick_core::{Camera, ObjectId, View};
//! use pick_gpu::Gpu;
//! use pick_scene::{Filter, Mesh, Object, Scene};
//!
//! let corners = [[-1.0, -1.0, 0.0], [1.0, -1.0, 0.0], [0.0, 1.0, 0.0]];
//! let mut scene = Scene::new();
//! scene.add_object(ObjectId(1), Object::new(Mesh::triangles(&corners, &[[0, 1, 2]])?))?;
//! let camera = Camera::perspective([0.0, 0.0, 10.0], [0.0; 3], [0.0, 1.0, 0.0], 1.0);
//! let view = View::new(camera, [800.0, 600.0])?;
//!
//! let gpu = pollster::block_on(Gpu::open())?;
//! let pending = gpu.request(&scene, &view, &Filter::default()).pick([400.0, 300.0])?;
//! assert_eq!(pending.wait_blocking()?.map(|hit| hit.target), Some(ObjectId(1).into()));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
#![cfg_attr(
    target_arch = "wasm32",
    expect(clippy::arc_with_non_send_sync, reason = "one type for native and the web")
)]

// The way of a request: `request` makes a `job`; `cull` and `sieve` find its triangles; `clusters`
// uploads them; `compose` fills a `draw_list`; `record` encodes the pass; `readback` gives its
// `pixels`; and `decode` makes answers of those. `renderer` runs all but the first and the last.
mod adapter;
mod clusters;
mod compose;
mod context;
mod cull;
mod decode;
mod draw_list;
mod error;
mod error_scope;
mod floor;
mod gpu;
mod host;
mod job;
mod layout;
mod lock;
mod owned;
mod pending;
mod pipelines;
mod pixels;
mod poller;
mod readback;
mod record;
mod reduce;
mod renderer;
mod request;
mod sieve;
mod signal;
mod slot;
mod stats;
mod targets;
#[cfg(not(target_arch = "wasm32"))]
mod thread;
mod trial;

#[doc(hidden)]
pub use adapter::Adapter;
pub use error::{GpuError, RequestError};
pub use gpu::Gpu;
pub use host::{Host, HostPass};
pub use pending::Pending;
pub use request::Request;
pub use stats::GpuStats;
#[cfg(not(target_arch = "wasm32"))]
#[doc(hidden)]
pub use thread::JoinedThread;
pub use wgpu;
