//! The crates depend on each other only as ARCHITECTURE.md draws them.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use crate::shell::{cargo, output};

const MIDDLE: [&str; 5] = ["pick-cpu", "pick-fragments", "pick-gltf", "pick-gpu", "pick-snap"];

/// Each package of the workspace, with what it needs in order to build.
fn dependencies() -> BTreeMap<String, BTreeSet<String>> {
    let metadata = output(&mut cargo(&["metadata", "--no-deps", "--format-version", "1"])).unwrap();
    let metadata: Value = serde_json::from_str(&metadata).unwrap();
    let name = |package: &Value| package["name"].as_str().unwrap().to_owned();
    let needs = |package: &Value| {
        let all = package["dependencies"].as_array().unwrap().iter();
        all.filter(|dependency| dependency["kind"] != "dev").map(name).collect()
    };
    metadata["packages"].as_array().unwrap().iter().map(|p| (name(p), needs(p))).collect()
}

#[test]
fn each_crate_knows_only_the_layers_below_it() {
    let all = dependencies();
    assert!(MIDDLE.iter().all(|name| all.contains_key(*name)));
    for (package, needs) in &all {
        let allowed: &[&str] = match package.as_str() {
            "pick-core" | "pick-shaders" => &[],
            "pick-scene" => &["pick-core"],
            "pick-gpu" => &["pick-core", "pick-scene", "pick-shaders", "wgpu"],
            name if MIDDLE.contains(&name) => &["pick-core", "pick-scene"],
            "snappick" => continue,
            _ => &["snappick", "snappick-testkit", "wgpu"],
        };
        let mut layered = needs.iter().filter(|need| all.contains_key(*need) || *need == "wgpu");
        assert_eq!(layered.find(|need| !allowed.contains(&need.as_str())), None, "in {package}");
    }
}
