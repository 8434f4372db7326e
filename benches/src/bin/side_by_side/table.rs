//! Timing, and the rows that come of it.

use std::hint::black_box;
use std::time::Instant;

use anyhow::Result;
use serde_json::{Value, json};
use snappick::{Picker, Query, Scene, View};
use snappick_testkit::percentile;

pub(crate) const MIB: f64 = (1 << 20) as f64;

/// What a row's ratio or value should be.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Goal {
    AtMost(f64),
    AtLeast(f64),
    Report,
}

/// The result of `work`, and its time in µs.
pub(crate) fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    let value = black_box(work());
    (value, start.elapsed().as_secs_f64() * 1e6)
}

pub(crate) fn median(values: &[f64]) -> f64 {
    percentile(values, 0.5)
}

/// The time of each call in µs, over three passes after an untimed one.
pub(crate) fn each<I, T, E>(
    inputs: &[I],
    mut call: impl FnMut(&I) -> Result<T, E>,
) -> Result<Vec<f64>>
where
    anyhow::Error: From<E>,
{
    let mut micros = Vec::with_capacity(4 * inputs.len());
    for input in inputs.iter().cycle().take(4 * inputs.len()) {
        let (answer, time) = timed(|| call(input));
        answer?;
        micros.push(time);
    }
    Ok(micros.split_off(inputs.len()))
}

/// [`each`] for a query at each cursor.
pub(crate) fn queries<Q: Query>(
    picker: &Picker,
    scene: &Scene,
    view: &View,
    cursors: &[[f64; 2]],
    query: impl Fn([f64; 2]) -> Q,
) -> Result<Vec<f64>> {
    each(cursors, |at| picker.query_blocking(scene, view, &query(*at)))
}

/// Runs `work` where anything parallel has one thread.
pub(crate) fn on_one_thread(work: impl FnOnce() -> Result<()> + Send) -> Result<()> {
    rayon::ThreadPoolBuilder::new().num_threads(1).build()?.install(work)
}

/// One kind of query at each of some cursors, twice over.
pub(crate) struct Passes {
    pub(crate) first_micros: Vec<f64>,
    pub(crate) warm_micros: Vec<f64>,
    /// How many the work budget cut short, or of a measure how many have no answer.
    pub(crate) cut_percent: f64,
}

impl Passes {
    /// `ask` says whether the answer is whole.
    pub(crate) fn over<Q>(queries: &[Q], mut ask: impl FnMut(&Q) -> bool) -> Self {
        let (mut first_micros, mut cut) = (Vec::new(), 0);
        for query in queries.iter().chain(queries) {
            let (is_whole, micros) = timed(|| ask(query));
            cut += u32::from(!is_whole);
            first_micros.push(micros);
        }
        let cut_percent = 100.0 * f64::from(cut) / first_micros.len() as f64;
        Self { warm_micros: first_micros.split_off(queries.len()), first_micros, cut_percent }
    }
}

pub(crate) struct Table {
    setting: String,
    rows: Vec<Value>,
}

/// Three digits.
fn short(value: f64) -> String {
    let decimals = if value == 0.0 { 0.0 } else { 2.0 - value.abs().log10().floor() };
    format!("{value:.*}", decimals.max(0.0) as usize)
}

fn time(micros: f64) -> String {
    if micros < 1e3 {
        format!("{} µs", short(micros))
    } else {
        format!("{} ms", short(micros / 1e3))
    }
}

impl Table {
    pub(crate) fn new(setting: String) -> Self {
        println!("{setting}\n\n{:<64}{:>11}{:>11}{:>14}  goal", "", "first", "second", "result");
        Self { setting, rows: Vec::new() }
    }

    /// A row for one time in µs over another.
    pub(crate) fn ratio(&mut self, name: &str, first: f64, second: f64, goal: Goal) {
        print!("{name:<64}{:>11}{:>11}", time(first), time(second));
        self.end_row(json!({ "name": name, "micros": [first, second] }), first / second, "×", goal);
    }

    pub(crate) fn value(&mut self, name: &str, value: f64, unit: &str, goal: Goal) {
        print!("{name:<86}");
        self.end_row(json!({ "name": name }), value, unit, goal);
    }

    /// A row that could not be measured.
    pub(crate) fn skipped(&mut self, name: &str, reason: &str) {
        println!("{name:<64}not measured: {reason}");
        self.rows.push(json!({ "name": name, "skipped": reason }));
    }

    /// The heading of some [`Table::passes`].
    pub(crate) fn start_passes(&self, scene: &str, last_column: &str) {
        let columns = ["warm: median", "p99", "max", "first: median", "p99", "max", last_column];
        println!("\n{scene:<16}{}", columns.map(|column| format!("{column:>14}")).concat());
    }

    pub(crate) fn passes(&mut self, scene: &str, query: &str, passes: &Passes) {
        let [warm, first] = [&passes.warm_micros, &passes.first_micros]
            .map(|micros| [0.5, 0.99, 1.0].map(|share| percentile(micros, share)));
        let times: String =
            warm.into_iter().chain(first).map(|micros| format!("{:>14}", time(micros))).collect();
        println!("  {query:<14}{times}{:>12} %", short(passes.cut_percent));
        let tail =
            |[median, p99, max]: [f64; 3]| json!({ "median": median, "p99": p99, "max": max });
        self.rows.push(json!({
            "name": format!("{scene}: {query}"),
            "warm_micros": tail(warm),
            "first_micros": tail(first),
            "cut_percent": passes.cut_percent,
        }));
    }

    fn end_row(&mut self, mut row: Value, result: f64, unit: &str, goal: Goal) {
        let (goal, met) = match goal {
            Goal::AtMost(limit) => (format!("≤ {limit}"), result <= limit),
            Goal::AtLeast(limit) => (format!("≥ {limit}"), result >= limit),
            Goal::Report => (String::new(), true),
        };
        println!("{:>10} {unit:<3}  {goal}{}", short(result), if met { "" } else { "  MISSED" });
        (row["result"], row["unit"], row["goal"], row["met"]) =
            (result.into(), unit.into(), goal.into(), met.into());
        self.rows.push(row);
    }

    pub(crate) fn json(&self) -> Value {
        json!({ "setting": self.setting, "rows": self.rows })
    }
}
