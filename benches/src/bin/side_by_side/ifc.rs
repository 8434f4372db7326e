//! Loading IFC, beside the library that builds its triangles.

use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result};
use ifc_lite_processing::{Features, ProcessingRequest, process, run_on_geometry_pool};
use snappick::{ItemId, Loader, Pick, Picker, Scene, View, framing_camera};
use snappick_testkit::house::House;
use snappick_testkit::{percentile, scenes};

use crate::HEAP;
use crate::table::Goal::{AtMost, Report};
use crate::table::{MIB, Table, median, timed};

const ROUNDS: usize = 15;

/// A little larger than the duplex, if `times` is 1.
fn terrace(times: u32) -> Vec<u8> {
    House { storeys: 4 * times, bays: 125, ..House::default() }.ifc().into_bytes()
}

/// The worst case: triangles that ifc-lite has only to parse, and that we must all index.
fn lawns(times: u32) -> Vec<u8> {
    House { lawns: 64 * times, ..House::default() }.ifc().into_bytes()
}

pub(crate) fn run(table: &mut Table) -> Result<()> {
    let mut files = vec![("terrace", terrace(1), terrace(10)), ("lawns", lawns(1), lawns(10))];
    if let Some(shared) = scenes::shared_dir() {
        for name in ["duplex", "fzk_haus"] {
            let text = std::fs::read_to_string(shared.join(format!("ifc/{name}.ifc")))?;
            files.push((name, text.clone().into_bytes(), repeated(&text, 10)?.into_bytes()));
        }
    }
    for (name, once, ten_times) in &files {
        let [small, large] = times(name, [once, ten_times], table)?;
        // Longer numbers make a file grow by more than its content.
        let growth = (ten_times.len() as f64 / once.len() as f64 * 10.0).round().max(100.0) / 10.0;
        table.ratio("… time at 10× / at 1×", large, small, AtMost(growth));
        let (small, large) = (sizes(once, "1×", table)?, sizes(ten_times, "10×", table)?);
        table.value("… most heap at 10× / at 1×", large[0] / small[0], "×", AtMost(growth));
        table.value("… heap kept at 10× / at 1×", large[1] / small[1], "×", AtMost(growth));
    }
    Ok(())
}

/// The records of a file several times over, each time under new numbers.
fn repeated(text: &str, times: u64) -> Result<String> {
    const NUMBERS_EACH: u64 = 1_000_000;
    let (header, rest) = text.split_once("DATA;").context("the file has a data section")?;
    let (records, end) = rest.rsplit_once("ENDSEC;").context("that has an end")?;
    let mut all = format!("{header}DATA;");
    for copy in 0..times {
        for piece in records.split_inclusive('#') {
            let (digits, rest) =
                piece.split_at(piece.bytes().take_while(u8::is_ascii_digit).count());
            let number = digits.parse::<u64>().map(|own| (own + copy * NUMBERS_EACH).to_string());
            all.extend([number.as_deref().unwrap_or(digits), rest]);
        }
    }
    Ok(format!("{all}ENDSEC;{end}"))
}

fn load_and_pick(bytes: &[u8]) -> Result<Scene> {
    let mut scene = Scene::new();
    Loader::new().add_bytes(&mut scene, bytes)?;
    let view = View::new(framing_camera(&scene, 1.0, 1.0), [1000.0; 2])?;
    Picker::cpu().query_blocking(&scene, &view, &Pick::at([500.0; 2]))?;
    Ok(scene)
}

/// One pass for geometry alone, with the same precision as ours.
fn ifc_lite_alone(bytes: &[u8]) -> Result<impl Sized> {
    ifc_lite_geometry::local_frame_set_enabled_override(Some(true));
    let features = Features::default().properties(false).presentation_layers(false);
    let request = ProcessingRequest::full_pass().features(features);
    Ok(run_on_geometry_pool(|| process(bytes, &request, &mut ()))?)
}

/// Our median time for each file. Libraries and files take turns, so that all meet the same machine.
fn times(name: &str, files: [&[u8]; 2], table: &mut Table) -> Result<[f64; 2]> {
    let mut micros: [[Vec<f64>; 2]; 2] = Default::default();
    for _ in 0..ROUNDS {
        for (bytes, [ours, theirs]) in files.into_iter().zip(&mut micros) {
            let (scene, own) = timed(|| load_and_pick(bytes));
            drop(scene?);
            let (meshes, other) = timed(|| ifc_lite_alone(bytes));
            drop(meshes?);
            ours.push(own);
            theirs.push(other);
        }
    }
    for (size, pair) in ["1×", "10×"].into_iter().zip(&micros) {
        let name =
            |which: &str| format!("IFC, {name} {size}: to the first pick / ifc-lite, {which}");
        // The machine's speed drifts between rounds, so the median is that of each round's own ratio.
        let ratios =
            Vec::from_iter(pair[0].iter().zip(&pair[1]).map(|(ours, theirs)| ours / theirs));
        table.value(&name("median"), median(&ratios), "×", AtMost(1.25));
        let [ours, theirs] = pair.each_ref().map(|micros| percentile(micros, 1.0));
        table.ratio(&name("max"), ours, theirs, AtMost(1.25));
    }
    Ok(micros.map(|[ours, _]| median(&ours)))
}

/// The most heap of a load and what it keeps, in bytes; and rows for what is read later.
fn sizes(bytes: &[u8], size: &str, table: &mut Table) -> Result<[f64; 2]> {
    let before = HEAP.allocated();
    let (scene, peak_bytes) = with_peak(|| load_and_pick(bytes));
    let (scene, kept_bytes) = (scene?, HEAP.allocated().saturating_sub(before) as f64);
    table.value(&format!("… the file at {size}"), bytes.len() as f64 / MIB, "MiB", Report);
    table.value("… heap kept", kept_bytes / MIB, "MiB", Report);

    let (id, model) = scene.models().next().context("the file is a model")?;
    let mut items =
        Vec::from_iter(model.instances().iter().map(|own| ItemId::new(id, own.local_id())));
    items.dedup();
    table.value("… the first storey", timed(|| scene.storey(items[0])).1 / 1e3, "ms", Report);
    let micros = Vec::from_iter(items.iter().map(|&item| timed(|| scene.properties(item)).1));
    table.value("… the first properties", micros[0] / 1e3, "ms", Report);
    table.value("… later ones, median", median(&micros[1..]) / 1e3, "ms", Report);
    table.value("… later ones, max", percentile(&micros[1..], 1.0) / 1e3, "ms", Report);
    Ok([(peak_bytes - before) as f64, kept_bytes])
}

/// The result of `work`, and the most heap that was seen meanwhile.
fn with_peak<T>(work: impl FnOnce() -> T) -> (T, usize) {
    let is_done = AtomicBool::new(false);
    std::thread::scope(|scope| {
        let watcher = scope.spawn(|| {
            let looks = std::iter::repeat_with(|| HEAP.allocated());
            looks.take_while(|_| !is_done.load(Ordering::Relaxed)).fold(0, usize::max)
        });
        let result = work();
        is_done.store(true, Ordering::Relaxed);
        (result, watcher.join().expect("it only reads a counter"))
    })
}
