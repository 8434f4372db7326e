//! The slowest hovers: picks, the default snap and each mode alone, on the CPU engine and one thread.
//!
//! Each kind of query goes over the cursors twice, in a scene that is read anew for it, so that
//! neither the scene nor a mesh has cached anything. The first pass is *first use*, and the second
//! is *warm*.

use anyhow::Result;
use snappick::{Pick, PickBatch, Picker, Query, ReportedSnap, Scene, Snap, SnapMode};
use snappick_benches::{Building, scene_of_files, seeded_cursors_that_hit};
use snappick_testkit::hard::Hard;
use snappick_testkit::{LookAt, percentile};

use crate::args::Workload;
use crate::frame::Frame;
use crate::table::Goal::{self, AtMost, Report};
use crate::table::{Passes, Table, on_one_thread};

/// A building's hovers are quick, and its slow ones rare.
const BUILDING_CURSORS: usize = 1000;
const HARD_CURSORS: usize = 200;

pub(crate) fn of_building(
    building: &Building,
    workload: &Workload,
    frame: &Frame,
    table: &mut Table,
) -> Result<()> {
    for (name, camera) in &building.views {
        let count = workload.cursors.map_or(BUILDING_CURSORS, usize::from);
        let cursors = seeded_cursors_that_hit(&building.scene, camera, count, workload.seed);
        let hovers =
            Hovers { name, files: &building.files, scene: &building.scene, camera, cursors };
        let goals = Goals { p99: AtMost(0.06), default_cut: AtMost(0.0), any_cut: AtMost(0.0) };
        on_one_thread(|| hovers.run(frame, &goals, table))?;
    }
    Ok(())
}

pub(crate) fn of_hard(
    kind: Hard,
    workload: &Workload,
    frame: &Frame,
    table: &mut Table,
) -> Result<()> {
    let hard = kind.generate(workload.seed, workload.size);
    let cursors = hard.cursors(workload.cursors.map_or(HARD_CURSORS, usize::from));
    let hovers = Hovers {
        name: kind.name(),
        files: std::slice::from_ref(&hard.file),
        scene: &hard.scene,
        camera: &hard.camera,
        cursors,
    };
    let [default_cut, any_cut] = match kind {
        Hard::Buried | Hard::CutScan | Hard::RoughScan | Hard::Duplicates => [AtMost(0.0); 2],
        Hard::Forest | Hard::FarTower | Hard::Slivers | Hard::Cage => [AtMost(10.0), Report],
    };
    on_one_thread(|| hovers.run(frame, &Goals { p99: Report, default_cut, any_cut }, table))
}

struct Goals {
    /// Of the warm default snap, in frames.
    p99: Goal,
    /// The percentage of default snaps that the work budget cuts short.
    default_cut: Goal,
    /// The same in the mode where it is greatest.
    any_cut: Goal,
}

struct Hovers<'a> {
    name: &'a str,
    files: &'a [Vec<u8>],
    /// What they hold. Nothing is timed in it.
    scene: &'a Scene,
    camera: &'a LookAt,
    cursors: Vec<[f64; 2]>,
}

impl Hovers<'_> {
    fn run(&self, frame: &Frame, goals: &Goals, table: &mut Table) -> Result<()> {
        let (name, frame_before) = (self.name, frame.micros());
        table.start_passes(name, "cut short");
        let picks: Vec<Pick> = self.cursors.iter().copied().map(Pick::at).collect();
        table.passes(name, "pick", &self.passes(&picks, |_| true)?);

        let (anchored, mut snaps) = (self.anchored_snaps()?, Vec::new());
        for mode in [None].into_iter().chain(SnapMode::ALL.iter().map(Some)) {
            let in_mode = |snap: &Snap| match mode {
                Some(&mode) => ReportedSnap(snap.clone().with_modes([mode])),
                None => ReportedSnap(snap.clone()),
            };
            let queries: Vec<ReportedSnap> = anchored.iter().map(in_mode).collect();
            let passes = self.passes(&queries, |report| report.is_complete)?;
            table.passes(name, mode.map_or("default snap", |mode| mode.name()), &passes);
            snaps.push(passes);
        }

        let (default, frame) = (&snaps[0], frame_before.midpoint(frame.micros()));
        let most = |of: fn(&Passes) -> f64| snaps.iter().map(of).fold(0.0, f64::max);
        for (what, micros, goal) in [
            ("default snap, p99", percentile(&default.warm_micros, 0.99), goals.p99),
            ("slowest snap, warm", most(|snap| percentile(&snap.warm_micros, 1.0)), AtMost(1.0)),
            (
                "slowest snap, first use",
                most(|snap| percentile(&snap.first_micros, 1.0)),
                AtMost(3.0),
            ),
        ] {
            table.ratio(&format!("{name}: {what} / frame"), micros, frame, goal);
        }
        for (what, percent, goal) in [
            ("default snaps", default.cut_percent, goals.default_cut),
            ("in the worst mode", most(|snap| snap.cut_percent), goals.any_cut),
        ] {
            table.value(&format!("{name}: cut short, {what}"), percent, "%", goal);
        }
        Ok(())
    }

    /// As in measuring, each snap's anchor is what lies under the cursor before it.
    fn anchored_snaps(&self) -> Result<Vec<Snap>> {
        let batch = PickBatch::at(self.cursors.iter().copied());
        let mut hits = Picker::cpu().query_blocking(self.scene, &self.camera.view(), &batch)?;
        hits.rotate_right(1);
        let anchors = hits.iter().map(|hit| hit.map_or(self.camera.target, |hit| hit.point));
        Ok(self
            .cursors
            .iter()
            .zip(anchors)
            .map(|(&at, from)| Snap::at(at).with_anchor(from))
            .collect())
    }

    fn passes<Q: Query>(
        &self,
        queries: &[Q],
        is_complete: fn(&Q::Answer) -> bool,
    ) -> Result<Passes> {
        let (scene, view, picker) = (scene_of_files(self.files), self.camera.view(), Picker::cpu());
        let mut failure = Ok(());
        let passes = Passes::over(queries, |query| {
            let answer = picker.query_blocking(&scene, &view, query);
            answer.map_err(|error| failure = Err(error)).is_ok_and(|answer| is_complete(&answer))
        });
        Ok(failure.map(|()| passes)?)
    }
}
