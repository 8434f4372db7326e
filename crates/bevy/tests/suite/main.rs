//! The backend in an app with no window or renderer, driven through Bevy's own pointers.
#![allow(clippy::unwrap_used, reason = "a test's helpers may panic")]

mod beside_bevy;
mod cameras;
mod entities;
mod headless;
mod indexing;
mod log;
mod meshes;
mod pointers;
mod recipe;
mod skins;
mod snaps;
mod tools;
