//! `cargo bench`: each query on each engine, and loading.

use std::time::Duration;

use criterion::{Criterion, criterion_group, criterion_main};
use snappick::glam::{DAffine3, DVec3};
use snappick::{Drill, Engine, Pick, PickBatch, Picker, Query, Render, Select, SelectMode, Snap};
use snappick_benches::{Building, cursors_that_hit, scene_of_files};

struct Bench<'a> {
    criterion: &'a mut Criterion,
    building: Building,
    cursors: Vec<[f64; 2]>,
    pickers: [Picker; 2],
}

impl Bench<'_> {
    /// Measures a query on both engines, at one cursor after another.
    fn query<Q: Query>(&mut self, group: &str, name: &str, query: impl Fn([f64; 2]) -> Q) {
        let (scene, view) = (&self.building.scene, self.building.camera.view());
        let mut group = self.criterion.benchmark_group(group);
        for picker in &self.pickers {
            let mut cursors = self.cursors.iter().cycle();
            group.bench_function(format!("{name}/{}", picker.engine().name()), |bencher| {
                bencher.iter(|| {
                    cursors.next().map(|at| {
                        picker.query_blocking(scene, &view, &query(*at)).expect("an answer")
                    })
                });
            });
        }
    }

    fn edits(&mut self) {
        let (mut scene, view) = (self.building.scene.clone(), self.building.camera.view());
        let (picker, pick) = (Picker::cpu(), Pick::at(self.cursors[0]));
        let target =
            picker.query_blocking(&scene, &view, &pick).ok().flatten().expect("a hit").target;
        let mut group = self.criterion.benchmark_group("edit");
        group.bench_function("hide", |bencher| bencher.iter(|| scene.set_visible(target, false)));
        let moved = DAffine3::from_translation(DVec3::X);
        group.bench_function("move", |bencher| bencher.iter(|| scene.set_transform(target, moved)));
    }
}

fn groups(criterion: &mut Criterion) {
    let building = Building::load();
    let (cursors, size) =
        (cursors_that_hit(&building.scene, &building.camera, 256), building.camera.size);
    let gpu = Picker::new_blocking(Engine::Gpu).expect("a GPU adapter");
    criterion.bench_function("pick/empty round trip", |bencher| {
        bencher.iter(|| gpu.empty_round_trip_blocking())
    });
    criterion
        .bench_function("load/frag", |bencher| bencher.iter(|| scene_of_files(&building.files)));

    let mut bench =
        Bench { criterion, building, cursors: cursors.clone(), pickers: [gpu, Picker::cpu()] };
    bench.query("pick", "one", Pick::at);
    bench.query("pick", "256", |_| PickBatch::at(cursors.iter().copied()));
    bench.query("pick", "drill", Drill::at);
    bench.query("snap", "default", Snap::at);
    for mode in [SelectMode::Visible, SelectMode::Crossing, SelectMode::Window] {
        bench.query("select", mode.name(), |_| Select::marquee([0.0; 2], size).with_mode(mode));
    }
    bench.query("select", "id image", |_| Render::new());
    bench.edits();
}

fn config() -> Criterion {
    let short = Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(500));
    short.measurement_time(Duration::from_secs(2))
}

criterion_group! {
    name = benches;
    config = config();
    targets = groups
}
criterion_main!(benches);
