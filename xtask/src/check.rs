//! The tasks that need the library.

use std::path::PathBuf;

use clap::Subcommand;

/// A task that `cargo xtask` hands to the `snappick-checks` program. Both parse it, so that help and
/// mistakes are answered before anything is compiled.
#[derive(Debug, Subcommand)]
pub enum Check {
    /// Drive the viewer's window under Xvfb. Installs Xvfb and xdotool where they are missing
    TestViewer {
        /// A viewer that is already built
        #[arg(long)]
        binary: Option<PathBuf>,
    },
    /// Hold both engines against brute force on the fixtures, or against folders of case files
    Compare {
        /// Folders of case files, or single ones
        cases: Vec<PathBuf>,
        /// The share of stable picks that must be right, in percent
        #[arg(long, default_value_t = 99.9)]
        min_picks: f64,
    },
    /// Compare debug images of the fixtures, and the pictures of the manual, with the committed ones
    Golden {
        /// Replace the committed images
        #[arg(long)]
        bless: bool,
    },
    /// Generate the .frag files in fixtures/
    Fixtures,
    /// Name the GPU adapter. Installs a software driver where there is no GPU
    Adapter,
}
