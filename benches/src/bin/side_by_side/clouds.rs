//! Picks and snaps on ten million points, on the CPU engine and one thread.

use anyhow::Result;
use snappick::glam::DVec3;
use snappick::{Pick, Picker, ReportedSnap, Scene, Snap};
use snappick_testkit::clouds::{grid, scan, scene_of_clouds};
use snappick_testkit::{LookAt, Random, percentile};

use crate::args::Workload;
use crate::frame::Frame;
use crate::table::Goal::AtMost;
use crate::table::{Passes, Table, on_one_thread};

const POINTS: u32 = 10_000_000;
const CURSORS: usize = 500;

pub(crate) fn run(workload: &Workload, frame: &Frame, table: &mut Table) -> Result<()> {
    let (count, random) = (workload.count(POINTS), &mut Random(workload.seed));
    let from = |eye: [f64; 3]| LookAt { far: 1e5, ..LookAt::new(eye, [0.0; 3]) };
    let mut in_view = |name: &str, scene: &Scene, camera: LookAt| {
        // Over the cloud, and a little past its rim.
        let random = &mut Random(workload.seed);
        let near_cloud = |_| {
            camera.project(random.point(55.0) * DVec3::new(1.0, 0.2, 1.0))
                + random.point(8.0).truncate()
        };
        let cursors: Vec<[f64; 2]> = (0..workload.cursors.map_or(CURSORS, usize::from))
            .map(near_cloud)
            .map(Into::into)
            .collect();
        on_one_thread(|| hover(name, scene, &camera, &cursors, frame, table))
    };
    let scene = scene_of_clouds(&[scan(count, random)]);
    for (name, eye) in [
        ("scan, street", [30.0, 2.0, 75.0]),
        ("scan, above", [60.0, 60.0, 110.0]),
        ("scan, in 20 px", [2e3, 2e3, 3e3]),
    ] {
        in_view(name, &scene, from(eye))?;
    }
    drop(scene);
    // From 150 m a pixel is 0.24 m, so the nearer wall's points are 8 px apart.
    let walls = scene_of_clouds(&[
        grid(1.9, 100.0, 0.3, 0.0),
        grid(100.0 / (count as f64).sqrt(), 50.0, 0.0, -20.0),
    ]);
    in_view("two walls", &walls, from([0.0, 0.0, 150.0]))?;
    in_view("walls, in 6 px", &walls, from([0.0, 0.0, 1e4]))
}

fn hover(
    name: &str,
    scene: &Scene,
    camera: &LookAt,
    cursors: &[[f64; 2]],
    frame: &Frame,
    table: &mut Table,
) -> Result<()> {
    let (view, picker) = (camera.view(), Picker::cpu());
    let picks =
        Passes::over(cursors, |&at| picker.query_blocking(scene, &view, &Pick::at(at)).is_ok());
    let snaps = Passes::over(cursors, |&at| {
        picker
            .query_blocking(scene, &view, &ReportedSnap(Snap::at(at)))
            .is_ok_and(|report| report.is_complete)
    });
    table.start_passes(name, "cut short");
    table.passes(name, "pick", &picks);
    table.passes(name, "default snap", &snaps);
    for (what, passes) in [("pick", &picks), ("snap", &snaps)] {
        let slowest =
            percentile(&passes.warm_micros, 1.0).max(percentile(&passes.first_micros, 1.0));
        table.ratio(
            &format!("{name}: slowest {what} / frame"),
            slowest,
            frame.micros(),
            AtMost(1.0),
        );
    }
    table.value(&format!("{name}: snaps cut short"), snaps.cut_percent, "%", AtMost(0.0));
    Ok(())
}
