//! Project chores: `cargo xtask --help`.
#![expect(clippy::print_stdout, clippy::print_stderr, reason = "a command-line tool")]

mod api;
mod compare;
mod fixtures;
mod golden;
#[cfg(test)]
mod layers;
mod packages;
mod shell;
mod test;
mod viewer;
mod web;

use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;
use snappick_testkit::scenes;

#[derive(Debug, Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Run every test. Installs a software GPU driver where there is no GPU
    Test,
    /// Run the GPU tests on lavapipe, on wgpu's GL backend and on SwiftShader
    TestDrivers,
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
    /// Compare debug images of the fixtures with the committed ones
    Golden {
        /// Replace the committed images
        #[arg(long)]
        bless: bool,
    },
    /// Build the docs, and compare the public API with docs/public-api.txt
    Api {
        /// Replace the listing
        #[arg(long)]
        bless: bool,
    },
    /// Package every crate, and use the command and the libraries from outside the checkout
    TestPackages,
    /// Generate the .frag files in fixtures/
    Fixtures,
    /// Measure snappick beside its peers; `-- --help` lists the options
    Bench {
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        args: Vec<String>,
    },
    /// Build the npm package and serve its demo on localhost
    Web {
        /// 0 takes any that is free
        #[arg(long, default_value_t = 8080)]
        port: u16,
    },
    /// Test the packed npm package in Node and in headless Chromium
    TestWeb,
    /// Measure the npm package beside ThatOpen in headless Chromium
    BenchWeb {
        /// The peer harness, after `npm install`
        peers: PathBuf,
        /// The folder of school_arq.frag and school_str.frag
        models: PathBuf,
    },
}

fn main() -> Result<()> {
    match Task::parse() {
        Task::Test => test::all(),
        Task::TestDrivers => test::each_driver(),
        Task::TestViewer { binary } => viewer::run(binary),
        Task::Compare { cases, min_picks } => compare::run(&cases, min_picks),
        Task::Golden { bless } => golden::run(bless),
        Task::Fixtures => {
            std::fs::write(scenes::fixture("parts.frag"), fixtures::parts()?)?;
            Ok(std::fs::write(scenes::building_path(), fixtures::building()?)?)
        }
        Task::Api { bless } => api::run(bless),
        Task::TestPackages => packages::run(),
        Task::Bench { args } => {
            test::gpu_picker()?;
            let run =
                ["run", "--release", "--package", "snappick-benches", "--features", "peers", "--"];
            shell::run(shell::cargo(&run).args(args))
        }
        Task::Web { port } => web::serve(port),
        Task::TestWeb => web::test(),
        Task::BenchWeb { peers, models } => web::bench(&peers, &models),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_committed_fixture_is_the_generated_one() {
        use snappick::{Limits, fragments::read};
        let committed = std::fs::read(snappick_testkit::scenes::building_path()).unwrap();
        let [committed, generated] =
            [committed, crate::fixtures::building().unwrap()].map(|bytes| {
                let model = read(&bytes, &Limits::default()).unwrap();
                (model.triangle_count(), format!("{:?}", model.items().collect::<Vec<_>>()))
            });
        assert_eq!(committed, generated, "run `cargo xtask fixtures`");
    }
}
