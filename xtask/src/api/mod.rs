//! The public API as a text file, so that any change to it shows in a diff, and the check that
//! nothing released is gone from it.

mod listing;
mod promises;
mod signature;

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use xtask::shell::{self, BEVY, cargo, packages, root, target_dir};

/// What users may depend on. The other published libraries are internal.
const PUBLIC: [&str; 12] = [
    "snappick",
    "pick-core",
    "pick-scene",
    "pick-cpu",
    "pick-gpu",
    "pick-snap",
    "pick-measure",
    "pick-fragments",
    "pick-gltf",
    "pick-ifc",
    "pick-shaders",
    BEVY,
];
const LISTING: &str = "docs/public-api.txt";
/// The listings of the releases.
const RELEASED: &str = "released/api";

pub(crate) fn run(bless: bool) -> Result<()> {
    build_docs()?;
    let mut listing = String::new();
    for name in PUBLIC.map(|name| name.replace('-', "_")) {
        listing::list_module(&target_dir().join("doc").join(&name), &name, &mut listing)?;
    }
    check(root(), &listing, bless)
}

/// Of every published library. A warning is an error.
fn build_docs() -> Result<()> {
    // rustdoc leaves the pages of items that are gone.
    shell::run(&mut cargo(&["clean", "--doc", "--quiet"]))?;
    let mut doc =
        cargo(&["doc", "--locked", "--no-deps", "--features", "snappick/cases,snappick/ifc"]);
    for package in packages()?.iter().filter(|package| package["name"] != BEVY) {
        let mut targets = package["targets"].as_array().into_iter().flatten();
        if package["publish"].is_null() && targets.any(|target| target["kind"][0] == "lib") {
            doc.arg("--package").args(package["name"].as_str());
        }
    }
    // The profile of its tests, whose macros are built already.
    let bevy = cargo(&["doc", "--locked", "--no-deps", "--profile", "quick", "--package", BEVY]);
    [doc, bevy].iter_mut().try_for_each(|doc| shell::run(doc.env("RUSTDOCFLAGS", "-D warnings")))
}

fn check(root: &Path, listing: &str, bless: bool) -> Result<()> {
    let mut broken = Vec::new();
    for release in std::fs::read_dir(root.join(RELEASED)).context(RELEASED)? {
        broken.extend(promises::broken(&std::fs::read_to_string(release?.path())?, listing));
    }
    ensure!(
        broken.is_empty(),
        "these are in {RELEASED}, and are gone or changed; put them back, and add beside them:\n{}",
        broken.join("\n")
    );

    if bless {
        return Ok(std::fs::write(root.join(LISTING), listing)?);
    }
    let committed = std::fs::read_to_string(root.join(LISTING)).context(LISTING)?;
    let [old, new] = [&committed, listing].map(lines_with_their_items);
    old.difference(&new).for_each(|line| println!("- {line}"));
    new.difference(&old).for_each(|line| println!("+ {line}"));
    ensure!(
        committed == listing,
        "the API is not that of {LISTING}; if that is meant, run `cargo xtask api --bless`"
    );
    Ok(())
}

fn lines_with_their_items(listing: &str) -> BTreeSet<String> {
    promises::lines(listing).map(|(path, text)| format!("{path}: {}", text.trim())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blessing_accepts_an_addition_and_never_a_removal() {
        let (f, g) = ("a::f: pub fn f()\n", "a::g: pub fn g()\n");
        let folder = tempfile::tempdir().unwrap();
        let (root, both) = (folder.path(), [f, g].concat());
        std::fs::create_dir_all(root.join(RELEASED)).unwrap();
        std::fs::create_dir_all(root.join("docs")).unwrap();
        std::fs::write(root.join(RELEASED).join("1.txt"), f).unwrap();
        std::fs::write(root.join(LISTING), f).unwrap();

        assert!(check(root, &both, false).unwrap_err().to_string().contains("--bless"));
        check(root, &both, true).unwrap();
        assert!(check(root, g, true).unwrap_err().to_string().contains("a::f"));
        check(root, &both, false).unwrap();
    }
}
