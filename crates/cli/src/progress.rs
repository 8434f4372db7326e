//! The bar that shows while files load.

use std::sync::mpsc;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use snappick::Loader;

const PATIENCE: Duration = Duration::from_millis(300);
const STEPS_PER_FILE: u64 = 1000;

/// Gives `work` a loader that moves a bar, and a way to name the file that it is at. The bar shows once
/// that has taken a while, and only on a terminal.
pub(crate) fn with_progress<T>(
    loader: &Loader,
    files: usize,
    work: impl FnOnce(&Loader, &dyn Fn(usize, String)) -> T,
) -> T {
    let style = ProgressStyle::with_template("{spinner} loading [{bar:24}] {elapsed} {wide_msg}");
    let bar = ProgressBar::hidden()
        .with_style(style.expect("the template is valid").progress_chars("=> "));
    bar.set_length(files as u64 * STEPS_PER_FILE);
    let moved = bar.clone();
    // A file's last step is taken when the next one starts.
    let loader = loader.clone().with_progress(move |share| {
        let start = moved.position() / STEPS_PER_FILE * STEPS_PER_FILE;
        moved.set_position(start + (share * (STEPS_PER_FILE - 1) as f64) as u64);
    });
    let (done, is_done) = mpsc::channel::<()>();
    let value = std::thread::scope(|scope| {
        let bar = &bar;
        scope.spawn(move || {
            if is_done.recv_timeout(PATIENCE) == Err(mpsc::RecvTimeoutError::Timeout) {
                bar.set_draw_target(indicatif::ProgressDrawTarget::stderr());
                bar.enable_steady_tick(Duration::from_millis(100));
            }
        });
        let _done_when_dropped = done;
        work(&loader, &|file, name| {
            bar.set_position(file as u64 * STEPS_PER_FILE);
            bar.set_message(name);
        })
    });
    bar.finish_and_clear();
    value
}
