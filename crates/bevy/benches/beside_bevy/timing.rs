//! Timing systems, and printing rows.

use std::sync::{Arc, Mutex};
use std::time::Instant;

use bevy_app::PreUpdate;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::SingleThreadedExecutor;
use bevy_picking::PickingSystems;

use crate::headless::Headless;

/// Times all that runs in `PickingSystems::Backend`, in real frames.
pub(crate) struct Stopwatch(Arc<Mutex<f64>>);

impl Stopwatch {
    pub(crate) fn in_app(app: &mut Headless) -> Self {
        let (started, taken) = (Arc::new(Mutex::new(Instant::now())), Arc::new(Mutex::new(0.0)));
        let (started_too, taken_too) = (Arc::clone(&started), Arc::clone(&taken));
        let start = move || *started.lock().unwrap() = Instant::now();
        let stop = move || {
            *taken_too.lock().unwrap() = started_too.lock().unwrap().elapsed().as_secs_f64() * 1e6;
        };
        let around = (
            start.after(PickingSystems::ProcessInput).before(PickingSystems::Backend),
            stop.after(PickingSystems::Backend).before(PickingSystems::Hover),
        );
        // Waking a thread for each system would take longer than the systems do. `par_iter` still has the pool.
        app.app.add_systems(PreUpdate, around).edit_schedule(PreUpdate, |schedule| {
            schedule.set_executor(SingleThreadedExecutor::new());
        });
        Self(taken)
    }

    /// Runs a frame, and gives the backend's share of it in µs.
    pub(crate) fn frame(&self, app: &mut Headless) -> f64 {
        app.app.update();
        *self.0.lock().unwrap()
    }
}

/// The median, p99 and maximum.
pub(crate) fn spread(samples: &[f64]) -> [f64; 3] {
    let mut sorted = samples.to_vec();
    sorted.sort_by(f64::total_cmp);
    [0.5, 0.99, 1.0].map(|share| sorted[((sorted.len() - 1) as f64 * share).round() as usize])
}

pub(crate) fn print_times(what: &str, samples_us: &[f64]) {
    let [median, p99, max] = spread(samples_us);
    println!("| {what}, µs | {median:.1} | {p99:.1} | {max:.1} |");
}

/// Each figure of the first over that of the second. A goal is for the medians.
pub(crate) fn print_ratio(what: &str, samples: [&[f64]; 2], meets_goal: impl Fn(f64) -> bool) {
    let [over, under] = samples.map(spread);
    let [median, p99, max] = [0, 1, 2].map(|i| over[i] / under[i]);
    let verdict = if meets_goal(median) { "" } else { " MISSED" };
    println!("| {what} | {median:.2}{verdict} | {p99:.2} | {max:.2} |");
}
