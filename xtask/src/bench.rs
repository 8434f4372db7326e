//! Building and running the side-by-side benchmarks.

use anyhow::Result;
use xtask::shell;

use crate::checks;

const PARTS_ON_GPU: [&str; 3] = ["latency", "scale", "soak"];

pub(crate) fn run(args: &[String]) -> Result<()> {
    if needs_adapter(args) {
        checks::require_adapter()?;
    }
    let run = ["run", "--release", "--package", "snappick-benches", "--features", "peers", "--"];
    shell::run(shell::cargo(&run).args(args))
}

pub(crate) fn bevy() -> Result<()> {
    let mut bench = shell::cargo(&["bench", "--locked", "--package", shell::BEVY]);
    shell::run(bench.envs(shell::shared_dir()?.map(|shared| ("SNAPPICK_SHARED", shared))))
}

fn needs_adapter(args: &[String]) -> bool {
    let has = |word: &str| args.iter().flat_map(|arg| arg.split([',', '='])).any(|own| own == word);
    !has("--only") || has("--browser-peers") || PARTS_ON_GPU.into_iter().any(has)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_parts_on_the_gpu_need_an_adapter() {
        let needs =
            |line: &str| needs_adapter(&line.split(' ').map(str::to_owned).collect::<Vec<_>>());
        assert!(["--seed 2", "--only rays,latency", "--only=scale"].into_iter().all(needs));
        assert!(!["--only rays,hard", "--only=forest --seed 2"].into_iter().any(needs));
    }
}
