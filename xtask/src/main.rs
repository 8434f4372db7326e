//! Project chores: `cargo xtask --help`.
//!
//! This program does not depend on the library, so it compiles in seconds.
#![expect(clippy::print_stdout, clippy::print_stderr, reason = "a command-line tool")]

mod api;
mod bench;
mod checks;
mod packages;
mod test;
mod web;

use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;
use xtask::Check;

/// Runs the project's checks, and installs what they need
#[derive(Debug, Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Run the tests of all but the Bevy backend. Installs a software GPU driver where there is no GPU
    Test,
    /// Run the GPU tests on lavapipe, on wgpu's GL backend and on SwiftShader
    TestDrivers,
    /// Run the tests of the Bevy backend, which need no window or GPU
    TestBevy,
    #[command(flatten)]
    Check(Check),
    /// Build the docs, and compare the public API with docs/public-api.txt and with every release
    Api {
        /// Replace the listing. What was released must still be there
        #[arg(long)]
        bless: bool,
    },
    /// Package every crate, and use the command and the libraries from outside the checkout
    TestPackages {
        /// Run only these programs of examples/alone, such as `cpu`
        examples: Vec<String>,
    },
    /// Measure snappick beside its peers; `-- --help` lists the options
    Bench {
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        args: Vec<String>,
    },
    /// Measure the Bevy backend beside Bevy's own
    BenchBevy,
    /// Build the npm package, write its demo as a static folder, and serve that on localhost
    Web {
        /// 0 takes any that is free
        #[arg(long, default_value_t = 8080)]
        port: u16,
    },
    /// Test the packed npm package in Node and in headless Chromium
    TestWeb,
    /// Measure the npm package beside three-mesh-bvh in headless Chromium, and given a harness beside ThatOpen
    BenchWeb {
        /// The peer harness, after `npm install`
        #[arg(requires = "models")]
        peers: Option<PathBuf>,
        /// The folder of school_arq.frag and school_str.frag
        models: Option<PathBuf>,
    },
}

fn main() -> Result<()> {
    match Task::parse() {
        Task::Test => test::all(),
        Task::TestDrivers => test::each_driver(),
        Task::TestBevy => test::bevy(),
        Task::Check(_) => checks::run(std::env::args_os().skip(1)),
        Task::Api { bless } => api::run(bless),
        Task::TestPackages { examples } => packages::run(&examples),
        Task::Bench { args } => bench::run(&args),
        Task::BenchBevy => bench::bevy(),
        Task::Web { port } => web::serve(port),
        Task::TestWeb => web::test(),
        Task::BenchWeb { peers, models } => web::bench(peers.zip(models)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_released_command_lines_are_understood() {
        for line in include_str!("../../released/xtask-command-lines.txt").lines() {
            let parsed = Task::try_parse_from(line.split(' '));
            assert!(parsed.is_ok(), "{line}: {parsed:?}");
        }
    }
}
