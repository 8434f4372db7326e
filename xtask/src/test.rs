//! The tests, and the drivers that they need.

use std::path::Path;
use std::process::{Command, Output};

use anyhow::{Result, ensure};
use xtask::lavapipe;
use xtask::shell::{
    BEVY, WORKSPACE, build_in_workspace, cargo, install_debian, root, run, shared_dir, target_dir,
};

use crate::checks::require_adapter;

/// Debian's Chromium brings SwiftShader as a Vulkan driver.
const SWIFTSHADER: &str = "/usr/lib/chromium/vk_swiftshader_icd.json";

/// The facade's slow tests that never open a GPU, so that no driver can change what they find.
const CPU_ONLY_TESTS: [&str; 2] = ["snap_parts::", "snap_oracle::the_cpu_"];

pub(crate) fn all() -> Result<()> {
    require_adapter()?;
    let mut tests = cargo(&["test"]);
    tests.args(WORKSPACE);
    // The ignored tests are those that need outside models.
    if let Some(shared) = shared_dir()? {
        tests.args(["--", "--include-ignored"]).env("SNAPPICK_SHARED", shared);
    }
    run(&mut tests)?;
    translate_to_msl()
}

/// In the workspace's build, naga's MSL backend would be a feature of wgpu's naga too. So this test
/// has a build of its own, with naga alone.
fn translate_to_msl() -> Result<()> {
    let mut test = cargo(&["test", "--locked", "--profile", "quick", "--package", "pick-shaders"]);
    run(test.args(["--features", "test-msl", "--test", "translate"]))
}

/// Unoptimised, since Bevy takes far longer to compile than these tests do to run.
pub(crate) fn bevy() -> Result<()> {
    run(&mut cargo(&["test", "--locked", "--profile", "quick", "--package", BEVY]))
}

pub(crate) fn each_driver() -> Result<()> {
    let elsewhere = "install Mesa's EGL driver, and name SwiftShader's ICD file in SWIFTSHADER_ICD";
    let swiftshader = std::env::var("SWIFTSHADER_ICD").unwrap_or_else(|_| SWIFTSHADER.to_owned());
    if !Path::new(&swiftshader).exists() || swiftshader == SWIFTSHADER {
        install_debian(&["libegl1", "libgl1-mesa-dri", "libvulkan1", "chromium"], elsewhere)?;
    }
    let lavapipe = lavapipe::install()?;
    let drivers = [
        vec![("WGPU_BACKEND", "vulkan"), ("VK_ICD_FILENAMES", &lavapipe)],
        vec![("WGPU_BACKEND", "gl")],
        vec![("WGPU_BACKEND", "vulkan"), ("VK_ICD_FILENAMES", &swiftshader)],
    ];
    for variables in drivers {
        eprintln!("With {variables:?}");
        // With this selection the features are those of `cargo xtask test`, so nothing is built again.
        let mut suite = cargo(&["test", "--test", "suite"]);
        suite
            .args(WORKSPACE)
            .arg("--")
            .args(CPU_ONLY_TESTS.iter().flat_map(|name| ["--skip", name]));
        run(suite.envs(variables.iter().copied()).env_remove("SNAPPICK_SHARED"))?;
    }
    out_of_memory(&swiftshader)
}

/// Out of memory, the GPU engine says so, and `Auto` gives the CPU's answer.
fn out_of_memory(driver: &str) -> Result<()> {
    build_in_workspace(&["--bin", "snappick"])?;
    let on_gpu = select_under_a_cap(driver, "gpu")?;
    let message = String::from_utf8_lossy(&on_gpu.stderr);
    ensure!(
        on_gpu.status.code() == Some(1) && message.contains("out of memory"),
        "the GPU engine under a cap on memory: {}, {message}",
        on_gpu.status
    );
    let [on_auto, on_cpu] = ["auto", "cpu"].map(|engine| select_under_a_cap(driver, engine));
    let (on_auto, on_cpu) = (on_auto?, on_cpu?);
    ensure!(
        on_auto.status.success() && on_auto.stdout == on_cpu.stdout,
        "`Auto` under a cap on memory does not answer as the CPU does: {}, {}",
        on_auto.status,
        String::from_utf8_lossy(&on_auto.stderr)
    );
    Ok(())
}

/// A software driver's memory is the process's, so a cap on that makes its allocations fail. The
/// marquee's attachments take over a gigabyte.
fn select_under_a_cap(driver: &str, engine: &str) -> Result<Output> {
    let output = Command::new("sh")
        .args(["-c", r#"ulimit -v 1100000 && exec "$0" "$@""#])
        .arg(target_dir().join("debug/snappick"))
        .arg("select")
        .arg(root().join("fixtures/building.frag"))
        .args(["--engine", engine, "--size", "6400x6400", "--from", "0,0", "--to", "6400,6400"])
        .envs([("WGPU_BACKEND", "vulkan"), ("VK_ICD_FILENAMES", driver)])
        .env("SNAPPICK_ASSUME_HARDWARE", "1")
        // Each thread's stack and arena count against the cap.
        .envs([("RAYON_NUM_THREADS", "2"), ("MALLOC_ARENA_MAX", "1")])
        .output()?;
    Ok(output)
}
