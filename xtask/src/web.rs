//! The npm package. The work is done by the npm scripts of `crates/web`.

use std::path::{PathBuf, absolute};
use std::process::Command;

use anyhow::{Context, Result};
use xtask::shell::{find_program, install_debian, root, run, shared_dir};

fn npm(args: &[&str]) -> Command {
    let mut command = Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" });
    command.arg("--loglevel=error").args(args).current_dir(root().join("crates/web"));
    command
}

fn build() -> Result<()> {
    run(&mut npm(&["ci", "--no-audit", "--no-fund"]))
        .context("cannot install the build tools; Node.js 20.16 or later and npm are needed")?;
    run(&mut npm(&["run", "build"]))
}

fn require_chromium() -> Result<()> {
    if ["chromium", "chromium-browser", "google-chrome"]
        .into_iter()
        .any(|name| find_program(name).is_some())
    {
        return Ok(());
    }
    install_debian(&["chromium"], "there is no Chromium on PATH; install it")
}

pub(crate) fn serve(port: u16) -> Result<()> {
    build()?;
    run(&mut npm(&["start", "--", &port.to_string()]))
}

pub(crate) fn test() -> Result<()> {
    require_chromium()?;
    build()?;
    run(&mut npm(&["run", "lint"]))?;
    run(npm(&["test"]).envs(shared_dir()?.map(|path| ("SNAPPICK_SHARED", path))))
}

/// `peers` is the harness that times ThatOpen, and the folder of its models.
pub(crate) fn bench(peers: Option<(PathBuf, PathBuf)>) -> Result<()> {
    require_chromium()?;
    build()?;
    run(&mut npm(&["run", "bench:three"]))?;
    let Some((peers, models)) = peers else { return Ok(()) };
    run(npm(&["run", "bench", "--"]).args([absolute(peers)?, absolute(models)?]))
}
