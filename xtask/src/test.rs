//! The tests, and the drivers that they need.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use snappick::wgpu::{Backend, DeviceType};
use snappick::{Engine, Picker};
use snappick_testkit::scenes::building_path;

use crate::shell::{cargo, install_debian, run, target_dir};

const ICD_FOLDER: &str = "/usr/share/vulkan/icd.d";
/// Debian's Chromium brings SwiftShader as a Vulkan driver.
const SWIFTSHADER: &str = "/usr/lib/chromium/vk_swiftshader_icd.json";

/// A GPU picker. Where there is no GPU, lavapipe is installed first.
pub(crate) fn gpu_picker() -> Result<Picker> {
    let mut found = Picker::new_blocking(Engine::Gpu).ok();
    if found.as_ref().is_none_or(is_software_gl_by_chance) {
        eprintln!("There is no GPU, so the tests need a software Vulkan driver.");
        match install_lavapipe() {
            Ok(_) => found = None,
            Err(error) if found.is_some() => eprintln!("Going on with OpenGL: {error}"),
            Err(error) => return Err(error),
        }
    }
    let picker = found
        .map_or_else(|| Picker::new_blocking(Engine::Gpu), Ok)
        .context("there is still no adapter; check WGPU_BACKEND and VK_ICD_FILENAMES")?;
    if let Some(adapter) = picker.adapter_info() {
        eprintln!("GPU: {} on {}, {}", adapter.name, adapter.backend, adapter.driver_info);
    }
    Ok(picker)
}

/// Many machines without a GPU have Mesa's OpenGL, which would silently stand in for lavapipe.
fn is_software_gl_by_chance(picker: &Picker) -> bool {
    let is_software_gl = picker.adapter_info().is_some_and(|adapter| {
        adapter.backend == Backend::Gl && adapter.device_type == DeviceType::Cpu
    });
    is_software_gl && std::env::var_os("WGPU_BACKEND").is_none()
}

/// Returns its ICD files, as `VK_ICD_FILENAMES` lists them.
fn install_lavapipe() -> Result<String> {
    let listed = || {
        let files = std::fs::read_dir(ICD_FOLDER).into_iter().flatten().flatten();
        let names = files.map(|file| file.path().display().to_string());
        names.filter(|name| name.contains("/lvp_icd")).collect::<Vec<_>>().join(":")
    };
    if listed().is_empty() {
        let elsewhere = "install Mesa's lavapipe (mesa-vulkan-drivers on Fedora, vulkan-swrast on \
                         Arch) and the Vulkan loader";
        install_debian(&["mesa-vulkan-drivers", "libvulkan1"], elsewhere)?;
    }
    Some(listed()).filter(|files| !files.is_empty()).context("lavapipe has no ICD file")
}

pub(crate) fn all() -> Result<()> {
    gpu_picker()?;
    run(&mut cargo(&["test", "--workspace", "--locked"]))
}

pub(crate) fn each_driver() -> Result<()> {
    let elsewhere = "install Mesa's EGL driver, and name SwiftShader's ICD file in SWIFTSHADER_ICD";
    let swiftshader = std::env::var("SWIFTSHADER_ICD").unwrap_or_else(|_| SWIFTSHADER.to_owned());
    if !Path::new(&swiftshader).exists() || swiftshader == SWIFTSHADER {
        install_debian(&["libegl1", "libgl1-mesa-dri", "libvulkan1", "chromium"], elsewhere)?;
    }
    let lavapipe = install_lavapipe()?;
    let drivers = [
        vec![("WGPU_BACKEND", "vulkan"), ("VK_ICD_FILENAMES", &lavapipe)],
        vec![("WGPU_BACKEND", "gl")],
        vec![("WGPU_BACKEND", "vulkan"), ("VK_ICD_FILENAMES", &swiftshader)],
    ];
    for variables in drivers {
        eprintln!("With {variables:?}");
        // With `--workspace` the features are those of `cargo xtask test`, so nothing is built again.
        let suite = ["test", "--workspace", "--locked", "--test", "suite"];
        run(cargo(&suite).envs(variables.iter().copied()).env_remove("SNAPPICK_SHARED"))?;
    }
    out_of_memory(&swiftshader)
}

/// A software driver's memory is the process's, so a cap on that makes its allocations fail.
fn out_of_memory(driver: &str) -> Result<()> {
    let script =
        r#"ulimit -v 1500000 && exec "$0" render "$1" --engine gpu --size 6400x6400 -o /dev/null"#;
    let mut capped = Command::new("sh");
    capped.args(["-c", script]).arg(target_dir().join("debug/snappick")).arg(building_path());
    // Each thread's stack and arena count against the cap.
    capped.envs([
        ("VK_ICD_FILENAMES", driver),
        ("RAYON_NUM_THREADS", "2"),
        ("MALLOC_ARENA_MAX", "1"),
    ]);
    run(&mut cargo(&["build", "--workspace", "--all-targets", "--locked"]))?;
    let output = capped.env("WGPU_BACKEND", "vulkan").output()?;
    let message = String::from_utf8_lossy(&output.stderr);
    ensure!(
        output.status.code() == Some(1) && message.contains("out of memory"),
        "under a cap on memory: {}, {message}",
        output.status
    );
    Ok(())
}
