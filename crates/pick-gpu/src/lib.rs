//! The pick pass: cull, upload what is missing, draw once, read back with one map.
//!
//! A [`Job`] says what to draw and what to read. [`Gpu::start`] records it and returns a
//! [`Readback`] without waiting. Turning pixels into answers is the caller's business.
//!
//! Use it through `snappick`. What that does not re-export may change in any release.

mod clusters;
mod device;
mod error;
mod floor;
mod frame;
mod host;
mod job;
mod layout;
mod pipelines;
mod pixels;
mod readback;
mod record;
mod reduce;
mod sieve;
mod slot;
mod targets;

pub use device::{Gpu, GpuStats, request_device};
pub use error::GpuError;
pub use host::{Host, HostPass};
pub use job::{Job, Read};
pub use pixels::Pixels;
pub use readback::Readback;
