//! A flight over the generated city, on one thread.

use anyhow::{Context, Result};
use snappick::gltf::{self, NoResolver, TileStream};
use snappick::{Limits, Scene};
use snappick_testkit::city::{self, City};
use snappick_testkit::percentile;

use crate::HEAP;
use crate::args::Workload;
use crate::frame::Frame;
use crate::table::Goal::{AtMost, Report};
use crate::table::{Table, on_one_thread, timed};

pub(crate) fn run(workload: &Workload, frame: &Frame, table: &mut Table) -> Result<()> {
    // A view of the flight needs about a quarter of each budget.
    on_one_thread(|| {
        fly(City(400), 256 << 20, workload, frame, table)?;
        fly(City(40), 32 << 20, workload, frame, table)
    })
}

/// Each file is supplied alone, and then the stream is updated.
fn fly(
    city: City,
    budget_bytes: u64,
    workload: &Workload,
    frame: &Frame,
    table: &mut Table,
) -> Result<()> {
    let steps = workload.count(100);
    let (mut taken_in, mut alone, mut idle) = [(); 3].map(|()| Vec::with_capacity(1 << 14)).into();
    let (before, mut most_bytes) = (HEAP.allocated(), 0);
    let (mut scene, mut stream) =
        (Scene::new(), TileStream::new(city::TOP).with_budget_bytes(budget_bytes));
    for step in 0..steps {
        let view = city::flight(step as f64 / steps as f64).view();
        let (update, micros) = timed(|| stream.update(&mut scene, &view));
        let mut wanted = update?.wanted;
        idle.push(micros);
        while let Some(uri) = wanted.first().map(|request| request.uri.clone()) {
            let bytes = city.file(&uri).context("the city has each file that it lists")?;
            let read_alone = || timed(|| gltf::read(&bytes, &NoResolver, &Limits::default())).1;
            let own = uri.starts_with("tiles").then(read_alone);
            let (update, micros) = timed(|| {
                stream.supply(&uri, anyhow::Ok(bytes));
                stream.update(&mut scene, &view)
            });
            wanted = update?.wanted;
            taken_in.extend(own.map(|_| micros));
            alone.extend(own);
            most_bytes = most_bytes.max(HEAP.allocated().saturating_sub(before));
        }
    }
    let name = format!("Stream, {} triangles a tile", 12 * city.0 + 2);
    for (which, share) in [("median", 0.5), ("p99", 0.99), ("max", 1.0)] {
        let [first, second] = [&taken_in, &alone].map(|micros| percentile(micros, share));
        table.ratio(
            &format!("{name}: taking one in / reading it, {which}"),
            first,
            second,
            AtMost(2.0),
        );
    }
    for (which, share) in [("median", 0.5), ("max", 1.0)] {
        table.ratio(
            &format!("{name}: a new view, {which} / frame"),
            percentile(&idle, share),
            frame.micros(),
            Report,
        );
    }
    table.value(&format!("{name}: tiles taken in"), alone.len() as f64, "", Report);
    table.value(
        &format!("{name}: most heap / budget"),
        most_bytes as f64 / budget_bytes as f64,
        "×",
        AtMost(1.0),
    );
    Ok(())
}
