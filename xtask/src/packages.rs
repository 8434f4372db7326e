//! What people outside the checkout get: the packages, the installed command, and the libraries
//! as dependencies. The last two are of the commit at `HEAD`.

use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use snappick_testkit::scenes::building_path;

use crate::shell::{cargo, output, root, run as run_command, target_dir};

const WITH_THE_FACADE: &str = r#"
use snappick::*;

fn main() -> Result<(), Error> {
    let mut scene = Scene::new();
    Loader::new().add_file(&mut scene, std::env::args().nth(1).unwrap())?;
    let view = View::new(framing_camera(&scene, 1.0, 1.0), [800.0, 800.0])?;
    let hit = Picker::new_blocking(Engine::Gpu)?.query_blocking(&scene, &view, &Pick::at([400.0, 400.0]))?;
    println!("{}", hit.unwrap().target);
    Ok(())
}"#;

const WITH_PIXELS_ALONE: &str = r#"
use pick_core::{Camera, View};
use pick_snap::region::{Region, Sample, search};

fn main() {
    let camera = Camera::perspective([0.0, 0.0, 10.0], [0.0; 3], [0.0, 1.0, 0.0], 1.0);
    let (view, cursor) = (View::new(camera, [800.0, 600.0]).unwrap(), [396.0, 300.0]);
    let sample = |[x, _]: [u32; 2]| Some(Sample { depth: 10.0, is_edge: x == 16 });
    println!("{}", search(&view, cursor, &Region::centered(cursor, [25, 25]), sample).unwrap().point);
}"#;

pub(crate) fn run() -> Result<()> {
    crate::test::gpu_picker()?;
    let (outside, builds) = (tempfile::tempdir()?, target_dir().join("outside"));
    let cargo_in = |folder: &Path, args: &[&str]| {
        let mut command = cargo(args);
        command
            .current_dir(folder)
            .env("CARGO_TARGET_DIR", &builds)
            .env("CARGO_PROFILE_DEV_DEBUG", "false");
        command
    };
    let url = format!("file://{}", root().display());

    let install = ["install", "--debug", "--root", ".", "--git", &url, "snappick-cli"];
    run_command(&mut cargo_in(outside.path(), &install))?;
    let mut pick = Command::new(outside.path().join("bin/snappick"));
    let printed = output(pick.arg("pick").arg(building_path()).args(["--at", "640,360"]))?;
    ensure!(printed.contains("local id"), "the installed command printed {printed}");

    let projects = [
        ("facade", &["snappick"][..], WITH_THE_FACADE, "of model 0"),
        ("pixels", &["pick-core", "pick-snap"], WITH_PIXELS_ALONE, "[0, 0, 0]"),
    ];
    for (name, dependencies, source, expected) in projects {
        let folder = outside.path().join(name);
        run_command(&mut cargo_in(outside.path(), &["new", "--vcs", "none", name]))?;
        run_command(cargo_in(&folder, &["add", "--git", &url]).args(dependencies))?;
        std::fs::write(folder.join("src/main.rs"), source)?;
        let printed = output(cargo_in(&folder, &["run", "--"]).arg(building_path()))?;
        ensure!(printed.contains(expected), "the project `{name}` printed {printed}");
        let has_wgpu = std::fs::read_to_string(folder.join("Cargo.lock"))?.contains("\"wgpu\"");
        ensure!(has_wgpu == (name == "facade"), "only the facade may bring in wgpu");
    }
    run_command(&mut cargo_in(root(), &["publish", "--workspace", "--dry-run", "--allow-dirty"]))
}
