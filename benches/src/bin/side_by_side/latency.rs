//! Each query against its yardstick, on the overview.

use anyhow::{Context, Result};
use snappick::glam::{DAffine3, DVec3};
use snappick::{
    Engine, Pick, PickBatch, Picker, Query, Render, Scene, Select, SelectMode, Snap, View,
};
use snappick_benches::{Building, cursors_that_hit, scene_of_files, with_empty_caches};
use snappick_testkit::percentile;

use crate::table::Goal::{AtMost, Report};
use crate::table::{Table, each, median, queries, timed};

struct Latency<'a> {
    building: &'a Building,
    scene: &'a Scene,
    view: View,
    cursors: Vec<[f64; 2]>,
    gpu: &'a Picker,
}

pub(crate) fn run(building: &Building, gpu: &Picker, table: &mut Table) -> Result<()> {
    let (scene, camera) = (&building.scene, &building.camera);
    let cursors = cursors_that_hit(scene, camera, 512);
    let latency = Latency { building, scene, view: camera.view(), cursors, gpu };
    latency.against_floor("GPU pick", Pick::at, [1.5, 6.0], table)?;
    latency.against_floor("GPU snap", Snap::at, [6.0, 6.0], table)?;
    latency.on_auto("Pick", Pick::at, table)?;
    latency.on_auto("Snap", Snap::at, table)?;
    latency.recovered_shape(table)?;
    latency.gpu_picks(table)?;
    latency.caps(table)?;
    latency.large_batch(table)?;
    latency.selections(table)?;
    for picker in [gpu, &Picker::cpu()] {
        latency.cold_snaps(picker, table)?;
        latency.edits(picker, table)?;
    }
    Ok(())
}

impl Latency<'_> {
    fn times<Q: Query>(&self, picker: &Picker, query: impl Fn([f64; 2]) -> Q) -> Result<Vec<f64>> {
        queries(picker, self.scene, &self.view, &self.cursors, query)
    }

    /// Both figures are over the floor's median. They take turns, so that a slow spell is shared.
    fn against_floor<Q: Query>(
        &self,
        name: &str,
        query: impl Fn([f64; 2]) -> Q,
        goals: [f64; 2],
        table: &mut Table,
    ) -> Result<()> {
        let (mut floors, mut micros) = (Vec::new(), Vec::new());
        for cursors in self.cursors.chunks(64) {
            floors.extend(each(cursors, |_| self.gpu.empty_round_trip_blocking())?);
            micros.extend(queries(self.gpu, self.scene, &self.view, cursors, &query)?);
        }
        let floor = median(&floors);
        table.ratio(
            &format!("{name}, median / empty round trip"),
            median(&micros),
            floor,
            AtMost(goals[0]),
        );
        table.ratio(
            &format!("{name}, p95 / empty round trip"),
            percentile(&micros, 0.95),
            floor,
            AtMost(goals[1]),
        );
        table.ratio(
            &format!("{name} / on the CPU engine"),
            median(&micros),
            median(&self.times(&Picker::cpu(), query)?),
            Report,
        );
        Ok(())
    }

    /// What the choice of an engine costs a hover. The two take turns, each time in the other order.
    fn on_auto<Q: Query>(
        &self,
        name: &str,
        query: impl Fn([f64; 2]) -> Q,
        table: &mut Table,
    ) -> Result<()> {
        let (pickers, mut micros) =
            ([self.gpu.with_engine(Engine::Auto)?, Picker::cpu()], [vec![], vec![]]);
        for turn in [0, 1, 1, 0, 0, 1, 1, 0] {
            micros[turn].extend(self.times(&pickers[turn], &query)?);
        }
        let name = format!("{name} on `Auto` with a GPU / on the CPU engine");
        table.ratio(&name, median(&micros[0]), median(&micros[1]), AtMost(1.2));
        Ok(())
    }

    /// In the section. The two views take turns.
    fn caps(&self, table: &mut Table) -> Result<()> {
        let camera = self.building.section();
        let (views, mut micros) =
            ([true, false].map(|on| camera.view().with_caps(on)), [vec![], vec![]]);
        for cursors in cursors_that_hit(self.scene, camera, 512).chunks(64) {
            for (view, own) in views.iter().zip(&mut micros) {
                own.extend(queries(self.gpu, self.scene, view, cursors, Pick::at)?);
            }
        }
        for (name, share) in [("median", 0.5), ("p99", 0.99)] {
            let [with, without] = micros.each_ref().map(|own| percentile(own, share));
            table.ratio(
                &format!("GPU pick with caps / without, {name}"),
                with,
                without,
                AtMost(3.0),
            );
        }
        Ok(())
    }

    /// What faces, crossings and seams add to a snap. The two rules take turns.
    fn recovered_shape(&self, table: &mut Table) -> Result<()> {
        let by_angle = |at: [f64; 2]| Snap::at(at).with_crease_degrees(35.0);
        let (cpu, mut shape, mut angle) = (Picker::cpu(), Vec::new(), Vec::new());
        for cursors in self.cursors.chunks(64) {
            shape.extend(queries(&cpu, self.scene, &self.view, cursors, Snap::at)?);
            angle.extend(queries(&cpu, self.scene, &self.view, cursors, by_angle)?);
        }
        for (name, share, goal) in [("median", 0.5, AtMost(1.5)), ("slowest", 1.0, Report)] {
            let name = format!("CPU snap, {name} / by the crease angle alone");
            table.ratio(&name, percentile(&shape, share), percentile(&angle, share), goal);
        }
        Ok(())
    }

    fn large_batch(&self, table: &mut Table) -> Result<()> {
        let batch = PickBatch::at(cursors_that_hit(self.scene, &self.building.camera, 4096));
        let on = |picker: &Picker| {
            each(&[(); 5], |()| picker.query_blocking(self.scene, &self.view, &batch))
        };
        let (on_gpu, on_cpu) = (median(&on(self.gpu)?), median(&on(&Picker::cpu())?));
        table.ratio("4,096 cursors in a batch, GPU / CPU", on_gpu, on_cpu, Report);
        Ok(())
    }

    fn gpu_picks(&self, table: &mut Table) -> Result<()> {
        let (mut triangles, mut held) = (Vec::new(), Vec::new());
        for &at in &self.cursors {
            let before = self.gpu.gpu_stats().triangles;
            let (ticket, micros) =
                timed(|| self.gpu.request(self.scene, &self.view, &Pick::at(at)));
            ticket?.wait_blocking()?;
            held.push(micros);
            triangles.push((self.gpu.gpu_stats().triangles - before) as f64);
        }
        table.value(
            "Triangles submitted for a pick, median",
            median(&triangles),
            "",
            AtMost(1200.0),
        );
        let single = self.times(self.gpu, Pick::at)?;
        table.ratio("`request` / blocking GPU pick", median(&held), median(&single), AtMost(0.5));
        let batch = PickBatch::at(self.cursors[..256].iter().copied());
        let batches = each(&[(); 8], |()| self.gpu.query_blocking(self.scene, &self.view, &batch))?;
        table.ratio(
            "256 cursors in a batch / singly, GPU",
            median(&batches),
            single[..256].iter().sum(),
            AtMost(0.5),
        );
        Ok(())
    }

    fn selections(&self, table: &mut Table) -> Result<()> {
        let (once, size) = (&self.cursors[..1], self.building.camera.size);
        let marquee = |mode: SelectMode| {
            queries(self.gpu, self.scene, &self.view, once, |_| {
                Select::marquee([0.0; 2], size).with_mode(mode)
            })
        };
        let image = median(&queries(self.gpu, self.scene, &self.view, once, |_| Render::new())?);
        table.ratio(
            "Full-viewport `crossing` / id image",
            median(&marquee(SelectMode::Crossing)?),
            image,
            AtMost(1.0),
        );
        table.ratio(
            "Full-viewport `visible` / id image",
            median(&marquee(SelectMode::Visible)?),
            image,
            Report,
        );
        let on_cpu =
            median(&queries(&Picker::cpu(), self.scene, &self.view, once, |_| Render::new())?);
        table.ratio("Id image, GPU / CPU", image, on_cpu, Report);
        Ok(())
    }

    /// Every snap gets a scene whose edge cache is empty.
    fn cold_snaps(&self, picker: &Picker, table: &mut Table) -> Result<()> {
        let mut cold = Vec::new();
        for &at in &self.cursors {
            let scene = with_empty_caches(self.scene);
            picker.query_blocking(&scene, &self.view, &Pick::at(at))?;
            let (snap, micros) = timed(|| picker.query_blocking(&scene, &self.view, &Snap::at(at)));
            cold.push(snap.map(|_| micros)?);
        }
        let name = format!("Snap on a cold edge cache / warm, {}", picker.engine().name());
        table.ratio(&name, median(&cold), median(&self.times(picker, Snap::at)?), AtMost(20.0));
        Ok(())
    }

    /// Each edit is of an item under another cursor, and is undone outside the timing.
    fn edits(&self, picker: &Picker, table: &mut Table) -> Result<()> {
        let mut scene = scene_of_files(&self.building.files);
        let hits = picker.query_blocking(
            &scene,
            &self.view,
            &PickBatch::at(self.cursors.iter().rev().copied()),
        )?;
        let (mut plain, mut hidden, mut moved) = (Vec::new(), Vec::new(), Vec::new());
        for pass in 0..9 {
            for (&at, hit) in self.cursors.iter().zip(&hits) {
                let target = hit.context("the cursors hit")?.target;
                let (answer, micros) = timed(|| {
                    match pass % 3 {
                        0 => {}
                        1 => scene.set_visible(target, false)?,
                        _ => scene
                            .set_transform(target, DAffine3::from_translation(DVec3::splat(0.5)))?,
                    }
                    picker.query_blocking(&scene, &self.view, &Pick::at(at))
                });
                [&mut plain, &mut hidden, &mut moved][pass % 3].push(answer.map(|_| micros)?);
                scene.set_visible(target, true)?;
                scene.set_transform(target, DAffine3::IDENTITY)?;
            }
        }
        for (edit, micros) in [("Hide", hidden), ("Move", moved)] {
            let name = format!("{edit} an item and pick / pick, {}", picker.engine().name());
            table.ratio(&name, median(&micros), median(&plain), AtMost(2.0));
        }
        Ok(())
    }
}
