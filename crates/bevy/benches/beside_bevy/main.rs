//! `cargo xtask bench-bevy`: the backend beside Bevy's own, in one run. Every goal is a ratio.
#![expect(clippy::print_stdout, reason = "a command-line tool")]
#![allow(clippy::unwrap_used, reason = "benchmark data is known to be valid")]

mod building;
mod crowd;
#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/suite/headless.rs"]
mod headless;
mod timing;

fn main() {
    println!("| | Median | p99 | Max |\n| --- | --: | --: | --: |");
    building::run();
    crowd::rigid();
    crowd::churn();
    crowd::skinned();
}
