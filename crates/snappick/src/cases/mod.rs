//! Case files, and the JSON in which answers are reported. `docs/cli.md` defines both.
//!
//! ```no_run
//! use snappick::cases::{Case, RunOptions};
//!
//! let case = Case::read("overview.json")?;
//! let (world, view) = case.load(&snappick::Loader::new())?;
//! let reply = case.run(&snappick::Picker::cpu(), &world, &view, &RunOptions::default())?;
//! println!("{reply}");
//! # Ok::<(), snappick::Error>(())
//! ```

mod file;
#[cfg(not(target_arch = "wasm32"))]
mod run;
mod world;

pub use file::Case;
#[cfg(not(target_arch = "wasm32"))]
pub use run::RunOptions;
#[doc(no_inline)]
pub use serde_json::Value;
pub use world::World;
