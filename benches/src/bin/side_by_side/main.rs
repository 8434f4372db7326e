//! `cargo xtask bench`: snappick and its peers on one scene, in one run. Every goal is a ratio.
#![expect(clippy::print_stdout, reason = "a command-line tool")]

mod browser;
mod latency;
mod rays;
mod scale;
mod table;

use std::alloc::System;
use std::path::PathBuf;

use anyhow::Result;
use clap::{Parser, ValueEnum};
use snappick::{Engine, Picker};
use snappick_benches::Building;

use crate::table::Table;

#[global_allocator]
static HEAP: cap::Cap<System> = cap::Cap::new(System, usize::MAX);

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum Part {
    /// Picks, snaps, edits and selections against their yardsticks
    Latency,
    /// Rays and loading, beside parry3d and obvhs
    Rays,
    /// From one building to a hundred, and ten million unique triangles
    Scale,
    /// Memory after a million picks on each engine, which takes minutes
    Soak,
}

#[derive(Debug, Parser)]
#[command(bin_name = "cargo xtask bench --")]
struct Args {
    /// The parts to run
    #[arg(long, value_delimiter = ',', default_value = "latency,rays,scale")]
    only: Vec<Part>,
    /// Also run the browser peers' harness, which is installed in this folder. Needs the school
    #[arg(long, value_name = "FOLDER")]
    browser_peers: Option<PathBuf>,
    /// Write the JSON here, not after the table
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
}

fn main() -> Result<()> {
    let args = Args::parse();
    let (building, gpu) = (Building::load(), Picker::new_blocking(Engine::Gpu)?);
    let adapter = gpu.adapter_info().map(|info| format!("{} on {}", info.name, info.backend));
    let threads = rayon::current_num_threads();
    let mut table = Table::new(format!(
        "{}; {}; {threads} threads",
        building.name,
        adapter.unwrap_or_default()
    ));
    for part in &args.only {
        match part {
            Part::Latency => latency::run(&building, &gpu, &mut table)?,
            Part::Rays => rays::run(&building, &mut table)?,
            Part::Scale => scale::run(&building, &gpu, &mut table)?,
            Part::Soak => scale::soak(&building, &gpu, &mut table)?,
        }
    }
    if let Some(folder) = &args.browser_peers {
        browser::run(folder, &building, &gpu, &mut table)?;
    }
    match args.json {
        Some(path) => std::fs::write(path, table.json().to_string())?,
        None => println!("\n{}", table.json()),
    }
    Ok(())
}
