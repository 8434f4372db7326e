//! What grows with the scene, and what must not.

use anyhow::{Context, Result, ensure};
use snappick::{Pick, Picker, Query, Scene, Select, Snap};
use snappick_benches::{Building, cursors_that_hit, scene_of_files, terrain};
use snappick_testkit::{LookAt, Random};

use crate::HEAP;
use crate::table::Goal::{AtMost, Report};
use crate::table::{MIB, Table, median, queries, timed};

/// The school has as many.
const UNIT_TRIANGLES: u64 = 757_000;

/// A scene, and what it took to build.
struct Built {
    scene: Scene,
    micros: f64,
    bytes: f64,
    triangles: f64,
    instances: f64,
}

impl Built {
    fn new(build: impl Fn() -> Scene) -> Self {
        let micros = median(&[(); 3].map(|()| timed(&build).1));
        let before = HEAP.allocated();
        let scene = build();
        let bytes = (HEAP.allocated() - before) as f64;
        let triangles = scene.models().map(|(_, model)| model.triangle_count() as f64).sum();
        let instances = scene.models().map(|(_, model)| model.instances().len() as f64).sum();
        Self { scene, micros, bytes, triangles, instances }
    }
}

/// Medians on both engines, of a larger scene over a smaller one.
fn compare<Q: Query>(
    name: &str,
    [large, small]: [&Built; 2],
    camera: &LookAt,
    query: impl Fn([f64; 2]) -> Q,
    gpu: &Picker,
    table: &mut Table,
) -> Result<()> {
    let cursors = cursors_that_hit(&small.scene, camera, 512);
    for picker in [gpu, &Picker::cpu()] {
        let time = |built: &Built| queries(picker, &built.scene, &camera.view(), &cursors, &query);
        let name = format!("{name}, {}", picker.engine().name());
        table.ratio(&name, median(&time(large)?), median(&time(small)?), AtMost(2.0));
    }
    Ok(())
}

pub(crate) fn run(building: &Building, gpu: &Picker, table: &mut Table) -> Result<()> {
    let loaded = Built::new(|| scene_of_files(&building.files));
    let meshes = loaded.scene.models().flat_map(|(_, model)| model.instances()).map(|i| i.mesh());
    let unique: std::collections::HashMap<_, _> =
        meshes.map(|mesh| (std::sync::Arc::as_ptr(mesh), mesh.len())).collect();
    let allowed = 64.0 * unique.values().sum::<usize>() as f64 + 256.0 * loaded.instances;
    table.value("Heap of the loaded files", loaded.bytes / MIB, "MiB", Report);
    table.value(
        "… over 64 B a unique triangle and 256 B an instance",
        loaded.bytes / allowed,
        "×",
        AtMost(1.0),
    );

    let unit = (UNIT_TRIANGLES as f64 / loaded.triangles).round().max(1.0) as u32;
    let [one, ten, hundred] = [1, 10, 100].map(|times| Built::new(|| building.city(times * unit)));
    table.value("Instanced triangles at 100×", hundred.triangles / 1e6, "M", Report);
    for (times, city) in [(10.0, &ten), (100.0, &hundred)] {
        compare(
            &format!("Pick at {times}× / at 1×"),
            [city, &one],
            &building.camera,
            Pick::at,
            gpu,
            table,
        )?;
        compare(
            &format!("Snap at {times}× / at 1×"),
            [city, &one],
            &building.camera,
            Snap::at,
            gpu,
            table,
        )?;
        table.ratio(&format!("Building {times}× / 1×"), city.micros, one.micros, AtMost(times));
        table.value(
            &format!("Heap per instance at {times}×, with its item"),
            city.bytes / city.instances,
            "B",
            AtMost(256.0),
        );
    }
    drop((one, ten, hundred));

    let [small, large] = [7, 23].map(|side| Built::new(|| terrain(side)));
    let (camera, growth) =
        (LookAt::new([0.0, 90.0, 60.0], [0.0; 3]), large.triangles / small.triangles);
    table.value("Unique triangles of the terrain", large.triangles / 1e6, "M", Report);
    compare(
        "Pick on 10 M unique triangles / on 1 M",
        [&large, &small],
        &camera,
        Pick::at,
        gpu,
        table,
    )?;
    compare(
        "Snap on 10 M unique triangles / on 1 M",
        [&large, &small],
        &camera,
        Snap::at,
        gpu,
        table,
    )?;
    table.ratio(
        "Building 10 M unique triangles / 1 M",
        large.micros,
        small.micros,
        AtMost(growth.ceil()),
    );
    table.value("Heap per unique triangle", large.bytes / large.triangles, "B", AtMost(64.0));

    let from_above = LookAt { far: 1e4, ..LookAt::new([0.0, 2200.0, 1.0], [0.0; 3]) };
    let all = gpu.query_blocking(
        &large.scene,
        &from_above.view(),
        &Select::marquee([0.0; 2], from_above.size),
    )?;
    ensure!(
        all.len() as f64 == large.instances,
        "a marquee over the terrain found {} patches",
        all.len()
    );
    table.value(
        "GPU clusters kept after drawing all 10 M",
        gpu.gpu_stats().cluster_bytes as f64 / MIB,
        "MiB",
        AtMost(256.0),
    );
    Ok(())
}

/// Resident memory counts the driver's too. The first tenth of the picks fills the caches.
pub(crate) fn soak(building: &Building, gpu: &Picker, table: &mut Table) -> Result<()> {
    let (view, mut random) = (building.camera.view(), Random(1));
    for picker in [&Picker::cpu(), gpu] {
        let mut resident_after = |picks: u32| {
            for _ in 0..picks {
                picker.query_blocking(
                    &building.scene,
                    &view,
                    &Pick::at(random.cursor(building.camera.size)),
                )?;
            }
            memory_stats::memory_stats()
                .map(|stats| stats.physical_mem as f64)
                .context("memory is not measurable here")
        };
        let (before, after) = (resident_after(100_000)?, resident_after(1_000_000)?);
        let name =
            format!("Resident memory after a million picks / before, {}", picker.engine().name());
        table.value(&name, after / before, "×", AtMost(1.05));
    }
    Ok(())
}
