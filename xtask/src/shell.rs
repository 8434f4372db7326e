//! Running other programs.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

/// The Bevy backend. It is built apart, so that nobody else compiles Bevy or gets the features that it asks for.
pub const BEVY: &str = "bevy_snappick";
/// Selects every other package.
pub const WORKSPACE: [&str; 4] = ["--workspace", "--exclude", BEVY, "--locked"];

/// The workspace's root folder.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is inside the workspace")
}

/// Where cargo builds.
pub fn target_dir() -> PathBuf {
    root().join(std::env::var_os("CARGO_TARGET_DIR").unwrap_or_else(|| "target".into()))
}

/// The folder of outside `cases`, `scenes` and `models`, if `SNAPPICK_SHARED` names one. It is made
/// absolute, because tests and npm run in other folders.
pub fn shared_dir() -> Result<Option<PathBuf>> {
    let named = std::env::var_os("SNAPPICK_SHARED").filter(|path| !path.is_empty());
    Ok(named.map(std::path::absolute).transpose()?)
}

/// A cargo command in the workspace's root.
pub fn cargo(args: &[&str]) -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    command.args(args).current_dir(root());
    // `cargo run` sets these for xtask. Build scripts that watch them would otherwise run again.
    for (name, _) in std::env::vars_os() {
        if name.to_str().is_some_and(|name| {
            name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_")
        }) {
            command.env_remove(name);
        }
    }
    command
}

/// Builds some targets with the features that `cargo xtask test` gives their dependencies, so that
/// none of these is compiled a second time.
pub fn build_in_workspace(targets: &[&str]) -> Result<()> {
    // Cargo counts the features of dev-dependencies only if it builds a test or an example.
    run(cargo(&["build", "--example", "ray_batch"]).args(WORKSPACE).args(targets))
}

/// The workspace's own packages, as `cargo metadata` describes them.
pub fn packages() -> Result<Vec<Value>> {
    let text = output(&mut cargo(&["metadata", "--no-deps", "--format-version", "1"]))?;
    let mut metadata: Value = serde_json::from_str(&text)?;
    Ok(serde_json::from_value(metadata["packages"].take())?)
}

/// Runs a command to its end, and fails if it does.
pub fn run(command: &mut Command) -> Result<()> {
    let status =
        command.status().with_context(|| format!("cannot start {:?}", command.get_program()))?;
    let args: Vec<_> = command.get_args().map(|arg| arg.to_string_lossy()).collect();
    ensure!(
        status.success(),
        "`{} {}` ended with {status}",
        command.get_program().display(),
        args.join(" ")
    );
    Ok(())
}

/// As [`run`], and returns what the command printed.
pub fn output(command: &mut Command) -> Result<String> {
    let output = command.stderr(Stdio::inherit()).output();
    let output = output.with_context(|| format!("cannot start {:?}", command.get_program()))?;
    ensure!(output.status.success(), "{:?} ended with {}", command.get_program(), output.status);
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// Where a program is on `PATH`.
pub fn find_program(name: &str) -> Option<PathBuf> {
    std::env::split_paths(&std::env::var_os("PATH")?)
        .map(|dir| dir.join(name))
        .find(|path| path.is_file())
}

/// Installs those of some Debian packages that are missing, and says so. Elsewhere it fails with
/// `elsewhere`, which names what to install.
pub fn install_debian(packages: &[&str], elsewhere: &str) -> Result<()> {
    if find_program("apt-get").is_none() {
        bail!("{elsewhere}");
    }
    let is_installed = |package: &&str| {
        let status = Command::new("dpkg-query").args(["-W", "-f=${Status}", package]).output();
        status.is_ok_and(|status| status.stdout.ends_with(b"ok installed"))
    };
    let missing: Vec<&str> =
        packages.iter().copied().filter(|package| !is_installed(package)).collect();
    if missing.is_empty() {
        return Ok(());
    }
    eprintln!("Installing {} with apt-get", missing.join(", "));
    let is_root = output(Command::new("id").arg("-u"))?.trim() == "0";
    let apt_get = || {
        let mut command = Command::new(if is_root { "env" } else { "sudo" });
        command.args(["DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]).stdout(Stdio::null());
        command
    };
    run(apt_get().arg("update"))?;
    run(apt_get().args(["install", "-y", "--no-install-recommends"]).args(missing))
}
