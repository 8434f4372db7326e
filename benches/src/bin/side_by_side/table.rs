//! Timing, and the rows that come of it.

use std::hint::black_box;
use std::time::Instant;

use anyhow::Result;
use serde_json::{Value, json};
use snappick::{Picker, Query, Scene, View};
use snappick_testkit::percentile;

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
        println!("{setting}\n\n{:<64}{:>11}{:>11}{:>12}  goal", "", "first", "second", "result");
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

    fn end_row(&mut self, mut row: Value, result: f64, unit: &str, goal: Goal) {
        let (goal, met) = match goal {
            Goal::AtMost(limit) => (format!("≤ {limit}"), result <= limit),
            Goal::AtLeast(limit) => (format!("≥ {limit}"), result >= limit),
            Goal::Report => (String::new(), true),
        };
        println!("{:>8} {unit:<3}  {goal}{}", short(result), if met { "" } else { "  MISSED" });
        (row["result"], row["unit"], row["goal"], row["met"]) =
            (result.into(), unit.into(), goal.into(), met.into());
        self.rows.push(row);
    }

    pub(crate) fn json(&self) -> Value {
        json!({ "setting": self.setting, "rows": self.rows })
    }
}
