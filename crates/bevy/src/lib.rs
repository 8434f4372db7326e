//! A picking backend for Bevy, on [`snappick`]'s CPU engine.
//!
//! Add [`SnappickPlugin`] in place of Bevy's `MeshPickingPlugin`. Pointer events and observers work as
//! before, and each hit also carries a [`snappick::Hit`] in f64. The system parameter [`Snappick`] gives
//! snaps, selections and measures.
//!
//! ```
//! # use {bevy_app::App, bevy_ecs::prelude::*, bevy_picking::prelude::*};
//! use bevy_snappick::{SnappickPlugin, snappick::Hit};
//!
//! # let mut app = App::new();
//! app.add_plugins(SnappickPlugin::default()).add_observer(|click: On<PointerClick>| {
//!     if let Some(hit) = click.hit.extra_as::<Hit>() {
//!         println!("triangle {} of {} at {}", hit.primitive, click.entity, hit.point);
//!     }
//! });
//! ```

mod aim;
mod backend;
mod backlog;
mod camera;
mod change_of;
mod changes;
mod error;
mod follow;
mod geometry;
mod ids;
mod layers;
mod mirror;
mod param;
mod plugin;
mod pose;
mod reach;
mod rig;
mod shape;
mod shapes;
mod topology;

pub use error::Error;
pub use ids::{entity_of, object_of};
pub use param::Snappick;
pub use plugin::SnappickPlugin;
pub use snappick;
