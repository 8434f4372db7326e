//! What an app logs.

use std::io::Write;
use std::sync::{Arc, Mutex};

use bevy_app::{PreUpdate, Update};
use bevy_ecs::schedule::{ScheduleLabel, SingleThreadedExecutor};

use crate::headless::Headless;

#[derive(Clone, Default)]
struct Shared(Arc<Mutex<Vec<u8>>>);

impl Write for Shared {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.0.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

/// The lines that picking logs during some steps. It is kept on this thread, apart from other tests.
pub(crate) fn lines_of(app: &mut Headless, steps: impl FnOnce(&mut Headless)) -> Vec<String> {
    for schedule in [PreUpdate.intern(), Update.intern()] {
        app.app.edit_schedule(schedule, |own| _ = own.set_executor(SingleThreadedExecutor::new()));
    }
    let (written, writer) = (Shared::default(), |own: Shared| move || own.clone());
    let format = tracing_subscriber::fmt().without_time().with_target(false).with_level(false);
    let subscriber = format.with_writer(writer(written.clone())).finish();
    // `tracing` caches whether a line is wanted, and with one subscriber asks only the thread that logs it first.
    let _second = tracing::Dispatch::new(tracing_subscriber::fmt().finish());
    tracing::subscriber::with_default(subscriber, || steps(app));
    let bytes = written.0.lock().unwrap();
    String::from_utf8_lossy(&bytes).lines().map(str::to_owned).collect()
}

/// There is one line, and it has these words.
#[track_caller]
pub(crate) fn assert_says_once(lines: &[String], words: &str) {
    assert!(matches!(lines, [line] if line.contains(words)), "{lines:?} is not once `{words}`");
}
