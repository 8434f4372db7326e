//! Case files, and the JSON in which answers are reported. `docs/cli.md` defines both.
//!
//! ```
//! use snappick::cases::{Case, RunOptions};
//!
//! # std::env::set_current_dir("../../fixtures")?;
//! let case = Case::read("door.json")?;
//! let (world, view) = case.load(&snappick::Loader::new())?;
//! let reply = case.run(&snappick::Picker::cpu(), &world, &view, &RunOptions::default())?;
//! assert_eq!(reply["picks"][0]["hit"]["name"], "Entrance door");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod file;
#[doc(hidden)]
pub mod json;
#[cfg(not(target_arch = "wasm32"))]
mod run;
mod world;

pub use file::Case;
#[cfg(not(target_arch = "wasm32"))]
pub use run::RunOptions;
#[doc(no_inline)]
pub use serde_json::Value;
pub use world::World;
