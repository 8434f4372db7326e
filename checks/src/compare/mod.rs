//! Both engines against answers from elsewhere.
//!
//! Every view is a case file with expected answers: read from a folder, or made for the fixture by
//! brute force. Three answers are kept apart: the GPU's attachments alone, the refined GPU answer,
//! and the CPU engine's.

mod engines;
mod expected;
mod items;
mod judge;
mod limits;
mod lod;
mod table;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use snappick::cases::{Case, RunOptions};
use snappick::{Filter, Loader, Picker};

use self::table::Table;

pub(crate) fn run(paths: &[PathBuf], min_picks: f64) -> Result<()> {
    let gpu = crate::adapter::gpu_picker()?;
    let mut table = Table::new();
    if paths.is_empty() {
        for (name, case) in expected::fixture_cases() {
            compare_view(name, &case, Path::new(""), &gpu, &mut table)?;
        }
    }
    for path in case_files(paths)? {
        let text = std::fs::read_to_string(&path).with_context(|| path.display().to_string())?;
        let case = serde_json::from_str(text.trim_start_matches('\u{feff}'))
            .with_context(|| path.display().to_string())?;
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        compare_view(&name, &case, path.parent().unwrap_or(Path::new("")), &gpu, &mut table)
            .with_context(|| path.display().to_string())?;
    }

    let mut faults = table.finish();
    ensure!(!table.pooled().is_empty(), "the cases hold no expected answers");
    for ((question, answer), tally) in table.pooled() {
        faults.extend(limits::faults(question, answer, tally, min_picks));
    }
    ensure!(faults.is_empty(), "{}", faults.join("\n"));
    Ok(())
}

fn case_files(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        if path.is_file() {
            files.push(path.clone());
            continue;
        }
        let entries =
            std::fs::read_dir(path).with_context(|| format!("cannot list {}", path.display()))?;
        let mut found: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).collect();
        found.retain(|file| {
            file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"))
        });
        ensure!(!found.is_empty(), "{} holds no case files", path.display());
        found.sort();
        files.extend(found);
    }
    Ok(files)
}

fn compare_view(
    name: &str,
    expected: &Value,
    folder: &Path,
    gpu: &Picker,
    table: &mut Table,
) -> Result<()> {
    let case = Case::parse(expected.to_string().as_bytes(), folder)?;
    let (world, view) = case.load(&Loader::new())?;
    // A scene that says what it is about has answers that follow from geometry, and all must hold.
    table.start_view(name, expected.get("about").is_some());
    let has_two_sided =
        judge::list(expected, "picks").iter().any(|pick| pick.get("two_sided").is_some());
    let mut instances = world.scene().models().flat_map(|(_, model)| model.instances());
    let (cpu, has_masks) = (Picker::cpu(), instances.any(|instance| instance.mesh().is_masked()));
    for (answer, picker) in [("raw", gpu), ("gpu", gpu), ("cpu", &cpu)] {
        // Caps and masked meshes are met in f64, so the attachments alone have none.
        if answer == "raw" && (view.has_caps() || has_masks) {
            continue;
        }
        let options = RunOptions::default().with_raw(answer == "raw");
        let reply = case.run(picker, &world, &view, &options)?;
        table.add("picks", answer, judge::picks(expected, &reply, &world, false));
        if answer == "raw" {
            table.add("items", answer, judge::picked_items(expected, &reply, &world));
            table.add("snaps", answer, judge::raw_snaps(&reply));
            continue;
        }
        for (class, tally) in judge::snaps(expected, &reply, &world) {
            match class {
                Some(class) => table.add_class(class, answer, tally),
                None => table.add("snaps", answer, tally),
            }
        }
        table.add("radii", answer, judge::radii(expected, &reply));
        table.add("measures", answer, judge::measures(expected, &reply));
        table.add("drills", answer, judge::item_lists(expected, &reply, "drills"));
        table.add("selections", answer, judge::item_lists(expected, &reply, "selections"));
        if has_two_sided {
            let options = options.with_filter(Filter::default().with_two_sided(true));
            table.add(
                "two-sided",
                answer,
                judge::picks(expected, &case.run(picker, &world, &view, &options)?, &world, true),
            );
        }
    }
    let cursors = judge::list(expected, "picks").iter().map(|pick| pick["cursor"].clone());
    let cursors: Vec<[f64; 2]> = serde_json::from_value(cursors.collect())?;
    engines::compare(&cursors, world.scene(), &view, gpu, table)?;
    lod::compare(expected, &world, &view, gpu, table)
}
