//! Each measure of every item of the building, and picks among caps, on the CPU and one thread.
//!
//! As in `tails`, each measure goes over the items twice, in a scene that is read anew for it.

use anyhow::Result;
use snappick::glam::DVec3;
use snappick::{
    Camera, Filter, ItemId, Measure, Pick, Picker, Ruler, Scene, Snap, SnapMode, Spot, View,
};
use snappick_benches::{Building, scene_of_files, seeded_cursors_that_hit};
use snappick_testkit::{Random, percentile};

use crate::args::Workload;
use crate::frame::Frame;
use crate::peers::triangles_by_item;
use crate::table::Goal::{AtMost, Report};
use crate::table::{Passes, Table, median, on_one_thread, queries, timed};

pub(crate) fn run(
    building: &Building,
    workload: &Workload,
    frame: &Frame,
    table: &mut Table,
) -> Result<()> {
    let random = &mut Random(workload.seed);
    let subjects = triangles_by_item(&building.scene)
        .into_iter()
        .map(|(item, triangles)| Subject::new(&building.scene, item, &triangles, random))
        .collect::<Result<Vec<Subject>>>()?;
    on_one_thread(|| {
        each_measure(building, &subjects, frame, table);
        caps(building, workload, table)
    })
}

/// An item, and what a user would click on it.
struct Subject {
    item: ItemId,
    faces: [Spot; 2],
    edge: Spot,
}

impl Subject {
    /// Where nothing is found, as on a triangle without area, the spot is the whole item.
    fn new(
        scene: &Scene,
        item: ItemId,
        triangles: &[[DVec3; 3]],
        random: &mut Random,
    ) -> Result<Self> {
        const CURSOR: [f64; 2] = [50.0; 2];
        let (picker, alone) = (Picker::cpu(), Filter::default().include_items([item]));
        let views = [(); 2].map(|()| facing(random.pick(triangles)));
        let pick = Pick::at(CURSOR).with_filter(alone.clone());
        let snap = Snap::at(CURSOR).with_modes([SnapMode::Edge]).with_region(100, 100);
        let (mut faces, mut edge) = ([item.into(); 2], item.into());
        for (face, view) in faces.iter_mut().zip(views.iter().flatten()) {
            *face = picker.query_blocking(scene, view, &pick)?.as_ref().map_or(*face, Spot::from);
            let hit =
                picker.query_blocking(scene, view, &snap.clone().with_filter(alone.clone()))?;
            edge = hit.as_ref().map_or(edge, Spot::from);
        }
        Ok(Self { item, faces, edge })
    }

    /// What a measure is taken of. `next` is another item.
    fn spots(&self, measure: Measure, next: &Self) -> Vec<Spot> {
        match measure {
            Measure::Length => vec![self.edge],
            Measure::Distance | Measure::Angle | Measure::Gap | Measure::Cover => self.faces.into(),
            Measure::Least => vec![self.item.into(), next.item.into()],
            _ => vec![self.faces[0]],
        }
    }
}

/// A view of 100 px that a triangle fills.
fn facing(&[a, b, c]: &[DVec3; 3]) -> Option<View> {
    let (middle, normal) = ((a + b + c) / 3.0, (b - a).cross(c - a).try_normalize()?);
    let size = a.distance(b) + a.distance(c);
    View::new(Camera::perspective(middle + size * normal, middle, b - a, 1.5), [100.0; 2]).ok()
}

fn each_measure(building: &Building, subjects: &[Subject], frame: &Frame, table: &mut Table) {
    let (frame_before, name) = (frame.micros(), format!("{} items", subjects.len()));
    let pairs = || subjects.iter().zip(subjects.iter().cycle().skip(1));
    let of_items = Measure::ALL.iter().map(|&measure| {
        (measure.name(), measure, pairs().map(|(own, next)| own.spots(measure, next)).collect())
    });
    let from_points: Vec<Vec<Spot>> = subjects.iter().map(|own| vec![own.faces[0]]).collect();
    let (mut warm, mut first) = (0.0_f64, 0.0_f64);
    table.start_passes(&name, "no answer");
    for (row, measure, spots) in of_items.chain([("least, scene", Measure::Least, from_points)]) {
        let ruler = Ruler::new(&scene_of_files(&building.files));
        let passes =
            Passes::over(&spots, |own| ruler.measure(measure, own.iter().copied()).is_ok());
        table.passes(&name, row, &passes);
        warm = warm.max(percentile(&passes.warm_micros, 1.0));
        first = first.max(percentile(&passes.first_micros, 1.0));
    }
    let frame = frame_before.midpoint(frame.micros());
    table.ratio("Slowest measure, warm / frame", warm, frame, AtMost(1.0));
    table.ratio("Slowest measure, first use / frame", first, frame, AtMost(3.0));
}

/// In the section, at cursors anywhere on the building and at those that are on a cap.
fn caps(building: &Building, workload: &Workload, table: &mut Table) -> Result<()> {
    let camera = building.section();
    let (scene, picker, open) = (scene_of_files(&building.files), Picker::cpu(), camera.view());
    let (capped, anywhere) = (
        open.clone().with_caps(true),
        seeded_cursors_that_hit(&scene, camera, 20_000, workload.seed),
    );
    let (mut on_caps, mut slowest_first) = (Vec::new(), 0.0_f64);
    for &cursor in &anywhere {
        let (hit, micros) = timed(|| picker.query_blocking(&scene, &capped, &Pick::at(cursor)));
        on_caps.extend(hit?.is_some_and(|hit| hit.is_cap).then_some(cursor));
        slowest_first = slowest_first.max(micros);
    }
    for (place, cursors) in [("anywhere", &anywhere), ("on a cap", &on_caps)] {
        let [with, without] =
            [&capped, &open].map(|view| queries(&picker, &scene, view, cursors, Pick::at));
        let (with, without) = (with?, without?);
        let name = |figure: &str| format!("Pick with caps / without, {place}, {figure}");
        table.ratio(&name("median"), median(&with), median(&without), AtMost(3.0));
        table.ratio(&name("p99"), percentile(&with, 0.99), percentile(&without, 0.99), AtMost(3.0));
    }
    table.value("Slowest pick with caps, first use", slowest_first / 1e3, "ms", Report);
    Ok(())
}
