//! The tasks of `cargo xtask` that need the library. xtask builds this program and runs it.
#![expect(clippy::print_stdout, clippy::print_stderr, reason = "a command-line tool")]

mod adapter;
mod compare;
mod fixtures;
mod golden;
mod pictures;
mod viewer;

use anyhow::Result;
use clap::Parser;
use snappick_testkit::house::House;
use snappick_testkit::scenes;
use xtask::Check;

#[derive(Debug, Parser)]
struct Args {
    #[command(subcommand)]
    check: Check,
}

fn main() -> Result<()> {
    match Args::parse().check {
        Check::TestViewer { binary } => viewer::run(binary),
        Check::Compare { cases, min_picks } => compare::run(&cases, min_picks),
        Check::Golden { bless } => golden::run(bless),
        Check::Fixtures => {
            std::fs::write(scenes::fixture("parts.frag"), fixtures::parts()?)?;
            std::fs::write(scenes::fixture("house.ifc"), House::default().ifc())?;
            Ok(std::fs::write(scenes::building_path(), fixtures::building()?)?)
        }
        Check::Adapter => adapter::gpu_picker().map(drop),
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

        let house = std::fs::read_to_string(super::scenes::fixture("house.ifc")).unwrap();
        assert!(house.lines().eq(super::House::default().ifc().lines()), "likewise");
    }
}
