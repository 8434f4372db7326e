//! Loading IFC, beside the library that builds its triangles.

use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result};
use ifc_lite_processing::{Features, ProcessingRequest, process, run_on_geometry_pool};
use snappick::{ItemId, Loader, Pick, Picker, Scene, View, framing_camera};
use snappick_testkit::house::House;
use snappick_testkit::{percentile, scenes};

use crate::HEAP;
use crate::table::Goal::{AtMost, Report};
use crate::table::{Table, median, timed};

const ROUNDS: usize = 15;
const MIB: f64 = (1 << 20) as f64;

/// Of the duplex's 2.4 MB, if `times` is 1.
fn terrace(times: u32) -> Vec<u8> {
    House { storeys: 4 * times, bays: 125, ..House::default() }.ifc().into_bytes()
}

pub(crate) fn run(table: &mut Table) -> Result<()> {
    let mut files = vec![("terrace", terrace(1), terrace(10))];
    if let Some(shared) = scenes::shared_dir() {
        for name in ["duplex", "fzk_haus"] {
            let text = std::fs::read_to_string(shared.join(format!("ifc/{name}.ifc")))?;
            files.push((name, text.clone().into_bytes(), repeated(&text, 10)?.into_bytes()));
        }
    }
    for (name, once, ten_times) in &files {
        let small = measure(&format!("IFC, {name}"), once, table)?;
        let large = measure(&format!("IFC, {name} 10×"), ten_times, table)?;
        let growth = (ten_times.len() as f64 / once.len() as f64 * 10.0).round() / 10.0;
        table.ratio("… time at 10× / at 1×", large.micros, small.micros, AtMost(growth));
        table.value(
            "… most heap at 10× / at 1×",
            large.peak_bytes / small.peak_bytes,
            "×",
            AtMost(growth),
        );
        table.value(
            "… heap kept at 10× / at 1×",
            large.kept_bytes / small.kept_bytes,
            "×",
            AtMost(growth),
        );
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

struct Cost {
    micros: f64,
    peak_bytes: f64,
    kept_bytes: f64,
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

/// The two take turns, so that both meet the same machine.
fn measure(name: &str, bytes: &[u8], table: &mut Table) -> Result<Cost> {
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        let ((scene, own), (meshes, other)) =
            (timed(|| load_and_pick(bytes)), timed(|| ifc_lite_alone(bytes)));
        drop((scene?, meshes?));
        ours.push(own);
        theirs.push(other);
    }
    for (which, share) in [("median", 0.5), ("max", 1.0)] {
        let [first, second] = [&ours, &theirs].map(|micros| percentile(micros, share));
        table.ratio(
            &format!("{name}: to the first pick / ifc-lite, {which}"),
            first,
            second,
            AtMost(1.25),
        );
    }

    let before = HEAP.allocated();
    let (scene, peak_bytes) = with_peak(|| load_and_pick(bytes));
    let (scene, kept_bytes) = (scene?, HEAP.allocated().saturating_sub(before) as f64);
    table.value("… the file", bytes.len() as f64 / MIB, "MiB", Report);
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
    Ok(Cost { micros: median(&ours), peak_bytes: (peak_bytes - before) as f64, kept_bytes })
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
