//! The browser peers, through their own harness, and snappick on its camera and cursors.

use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use snappick::glam::DVec3;
use snappick::{Pick, Picker, Snap};
use snappick_benches::Building;
use snappick_testkit::{LookAt, scenes};

use crate::table::Goal::{AtLeast, Report};
use crate::table::{Table, median, queries};

/// The peer, and its step and call in the harness.
type Peer = (&'static str, &'static str, &'static str);

const GPU_PICKERS: [Peer; 3] = [
    ("Cesium", "cesium", "pick"),
    ("xeokit", "xeokit", "pickSurface"),
    ("ThatOpen", "thatopen", "getFullPick"),
];
const SNAPPERS: [Peer; 3] = [
    ("ThatOpen", "thatopen-snap", "raycastWithSnapping"),
    ("xeokit", "xeokit-snap", "snap"),
    ("Cesium", "cesium-snap", "snap"),
];
/// Each of the harness's sweeps ends after this long.
const SWEEP_SECONDS: &str = "10";

fn harness(folder: &Path) -> Result<Value> {
    let school =
        scenes::school_paths().context("the browser peers need the school; set SNAPPICK_SHARED")?;
    let models = std::path::absolute(school[0].with_file_name(""))?;
    let steps: Vec<&str> = ["export"]
        .into_iter()
        .chain(GPU_PICKERS.iter().chain(&SNAPPERS).map(|peer| peer.1))
        .collect();
    let mut node = Command::new("node");
    node.current_dir(folder).arg("run.mjs").arg(models).stderr(Stdio::inherit());
    let output = node
        .args(["--budget", SWEEP_SECONDS, "--only", &steps.join(",")])
        .output()
        .context("cannot start node")?;
    ensure!(
        output.status.success(),
        "the harness in {} ended with {}",
        folder.display(),
        output.status
    );
    Ok(serde_json::from_slice(&output.stdout)?)
}

pub(crate) fn run(
    folder: &Path,
    building: &Building,
    gpu: &Picker,
    table: &mut Table,
) -> Result<()> {
    let target = DVec3::new(10.0, 3.0, 25.0);
    let eye = target + 55.0 * DVec3::new(1.0, 0.5, 0.6).normalize();
    let view = LookAt { size: [1280.0, 713.0], near: 1.0, ..LookAt::new(eye, target) }.view();
    let cursors: Vec<[f64; 2]> =
        (0..160).map(|i| [265 + 50 * (i % 16), 250 + 25 * (i / 16)].map(f64::from)).collect();

    let (scene, cpu) = (&building.scene, &Picker::cpu());
    let comparisons = [
        (
            "GPU pick",
            GPU_PICKERS,
            "our GPU pick",
            queries(gpu, scene, &view, &cursors, Pick::at)?,
            50.0,
        ),
        ("snap", SNAPPERS, "our GPU snap", queries(gpu, scene, &view, &cursors, Snap::at)?, 12.0),
        ("snap", SNAPPERS, "our CPU snap", queries(cpu, scene, &view, &cursors, Snap::at)?, 100.0),
    ];
    // Ours come first, since Chromium is still closing when the harness returns.
    let results = harness(folder)?;
    for (theirs, peers, ours, micros, goal) in comparisons {
        let mut times = Vec::new();
        for (peer, step, call) in peers {
            let millis = results[step][call]["ms"]["median"].as_f64();
            times.push((
                peer,
                1e3 * millis.with_context(|| format!("no time for {step}: {}", results[step]))?,
            ));
        }
        times.sort_by(|a, b| a.1.total_cmp(&b.1));
        for (rank, (peer, time)) in times.into_iter().enumerate() {
            let goal = if rank == 0 { AtLeast(goal) } else { Report };
            table.ratio(&format!("{peer}'s {theirs} / {ours}"), time, median(&micros), goal);
        }
    }
    Ok(())
}
