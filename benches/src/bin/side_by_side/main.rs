//! `cargo xtask bench`: snappick and its peers on the same scenes, in one run. Every goal is a ratio.
#![expect(clippy::print_stdout, reason = "a command-line tool")]

mod args;
mod browser;
mod clouds;
mod edits;
mod embree;
mod frame;
mod growth;
mod ifc;
mod latency;
mod least;
mod measures;
mod peers;
mod rays;
mod scale;
mod table;
mod tails;
mod tiles;

use std::alloc::System;
use std::cell::LazyCell;

use anyhow::{Context, Result};
use clap::Parser;
use snappick::{Engine, Picker};
use snappick_benches::Building;
use snappick_testkit::hard::Hard;

use crate::args::{Args, Part};
use crate::frame::Frame;
use crate::table::Table;

#[global_allocator]
static HEAP: cap::Cap<System> = cap::Cap::new(System, usize::MAX);

fn main() -> Result<()> {
    let Args { only, workload, embree, browser_peers, json } = Args::parse();
    let embree = embree::Api::load(embree.as_deref());
    let needs_gpu = browser_peers.is_some()
        || only.iter().any(|part| matches!(part, Part::Latency | Part::Scale | Part::Soak));
    let gpu = needs_gpu.then(|| Picker::new_blocking(Engine::Gpu)).transpose()?;
    let adapter = gpu.as_ref().and_then(Picker::adapter_info);
    let gpu = || gpu.as_ref().context("this part needs a GPU");
    let building = Building::load();
    let frame = LazyCell::new(|| Frame::new(&building));
    let mut table = Table::new(format!(
        "{}; {}; {} threads; seed {}; size {}",
        building.name,
        adapter.map_or("CPU only".to_owned(), |info| format!("{} on {}", info.name, info.backend)),
        rayon::current_num_threads(),
        workload.seed,
        workload.size,
    ));
    for part in only {
        let mut hard = |kind| tails::of_hard(kind, &workload, &frame, &mut table);
        match part {
            Part::Latency => latency::run(&building, gpu()?, &mut table)?,
            Part::Rays => rays::run(&building, &embree, &mut table)?,
            Part::Tails => tails::of_building(&building, &workload, &frame, &mut table)?,
            Part::EveryHard => Hard::ALL.into_iter().try_for_each(hard)?,
            Part::Hard(kind) => hard(kind)?,
            Part::Measures => {
                measures::run(&building, &workload, &frame, &mut table)?;
                least::run(&building, &workload, &mut table)?;
            }
            Part::Edits => edits::run(&workload, &frame, &mut table)?,
            Part::Growth => growth::run(&building, &workload, &frame, &mut table)?,
            Part::Tiles => {
                tiles::run(&workload, &frame, &mut table)?;
                clouds::run(&workload, &frame, &mut table)?;
            }
            Part::Ifc => ifc::run(&mut table)?,
            Part::Scale => scale::run(&building, gpu()?, &mut table)?,
            Part::Soak => scale::soak(&building, gpu()?, &mut table)?,
        }
    }
    if let Some(folder) = &browser_peers {
        browser::run(folder, &building, gpu()?, &mut table)?;
    }
    match json {
        Some(path) => std::fs::write(path, table.json().to_string())?,
        None => println!("\n{}", table.json()),
    }
    Ok(())
}
