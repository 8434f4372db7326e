//! The crates depend on each other only as ARCHITECTURE.md draws them.

use serde_json::Value;
use xtask::shell::{BEVY, WORKSPACE, cargo, output, packages, root};

/// The crates of the workspace that a package may depend on, and wgpu if it may know that.
fn allowed(package: &str) -> Vec<&'static str> {
    let scene_and =
        |more: &[&'static str]| [&["pick-core", "pick-geometry", "pick-scene"], more].concat();
    match package {
        "pick-core" | "pick-formats" | "pick-shaders" | "xtask" => vec![],
        "pick-geometry" => vec!["pick-core"],
        "pick-scene" => vec!["pick-core", "pick-geometry"],
        "pick-bim" | "pick-cpu" | "pick-measure" | "pick-snap" => scene_and(&[]),
        "pick-gpu" => scene_and(&["pick-shaders", "wgpu"]),
        "pick-gltf" => scene_and(&["pick-formats"]),
        "pick-fragments" | "pick-ifc" => scene_and(&["pick-bim", "pick-formats"]),
        "snappick" => scene_and(&[
            "pick-cpu",
            "pick-formats",
            "pick-fragments",
            "pick-gltf",
            "pick-gpu",
            "pick-ifc",
            "pick-measure",
            "pick-shaders",
            "pick-snap",
            "wgpu",
        ]),
        BEVY => vec!["snappick"],
        "snappick-checks" => vec!["snappick", "snappick-testkit", "xtask"],
        _ if package.starts_with("snappick-") => vec!["snappick", "snappick-testkit", "wgpu"],
        _ => panic!("give {package} its layer, here and in ARCHITECTURE.md"),
    }
}

fn name(package: &Value) -> &str {
    package["name"].as_str().unwrap()
}

#[test]
fn each_crate_knows_only_the_layers_below_it() {
    let packages = packages().unwrap();
    let layered: Vec<&str> = packages.iter().map(name).chain(["wgpu"]).collect();
    for package in &packages {
        let allowed = allowed(name(package));
        for dependency in package["dependencies"].as_array().unwrap() {
            let needed = name(dependency);
            if dependency["kind"] != "dev" && layered.contains(&needed) {
                assert!(allowed.contains(&needed), "{} depends on {needed}", name(package));
            }
        }
    }
}

#[test]
fn the_readmes_first_command_and_xtask_compile_no_wgpu() {
    let has_wgpu = |selection: &[&str]| {
        let mut tree = cargo(&["tree", "--locked", "--edges", "no-dev", "--prefix", "none"]);
        output(tree.args(selection)).unwrap().lines().any(|line| line.starts_with("wgpu "))
    };
    assert!(!has_wgpu(&["--package", "snappick-cli", "--no-default-features"]));
    assert!(!has_wgpu(&["--package", "xtask"]));
    assert!(has_wgpu(&["--package", "snappick-cli"]), "an installed command has the GPU engine");
}

#[test]
fn only_the_bevy_backend_compiles_bevy_and_it_compiles_no_wgpu() {
    let has = |name: &str, selection: &[&str]| {
        let mut tree = cargo(&["tree", "--prefix", "none"]);
        output(tree.args(selection)).unwrap().lines().any(|line| line.starts_with(name))
    };
    assert!(!has("bevy", &WORKSPACE), "neither of the README's commands needs it");
    assert!(!has("bevy", &[]), "nor does a plain `cargo build`");
    assert!(has("bevy_picking ", &["--package", BEVY]));
    assert!(!has("wgpu ", &["--package", BEVY]) && !has("bevy_render ", &["--package", BEVY]));
}

#[test]
fn ifc_lite_is_only_where_it_is_asked_for_and_its_notice_names_it() {
    let ifc_lite = |selection: &[&str]| {
        let mut tree = cargo(&["tree", "--locked", "--edges", "no-dev", "--prefix", "none"]);
        let lines = output(tree.args(selection)).unwrap();
        lines.lines().find_map(|line| Some(line.strip_prefix("ifc-lite-processing v")?.to_owned()))
    };
    assert_eq!(ifc_lite(&["--package", "snappick"]), None);
    assert_eq!(
        ifc_lite(&["--package", "snappick-web", "--target", "wasm32-unknown-unknown"]),
        None
    );
    let notice = std::fs::read_to_string(root().join("crates/ifc/NOTICE")).unwrap();
    for tool in ["snappick-cli", "snappick-viewer"] {
        let version = ifc_lite(&["--package", tool, "--no-default-features"]).unwrap();
        assert!(notice.contains(&format!("ifc-lite-processing {version},")), "{version}");
    }
}
