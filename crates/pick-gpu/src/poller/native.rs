//! Natively, callbacks run only while some thread polls the device.
//!
//! A blocking poll holds locks of wgpu's, on OpenGL the whole context. So only a short pass is waited
//! for in that way. All else is polled between naps, which also waits for nothing submitted later.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock, mpsc};
use std::task::Waker;
use std::time::{Duration, Instant};

use crate::GpuError;
use crate::error_scope::{catching, is_lost};
use crate::signal::{Mapping, Signal};
use crate::thread::JoinedThread;

/// How long the host is given to submit its encoder while its ticket is blocked on.
const SUBMIT_GRACE: Duration = Duration::from_secs(2);

#[derive(Debug)]
pub(crate) struct Poller {
    handles: Handles,
    /// The first future starts it.
    watcher: OnceLock<Watcher>,
}

/// The thread that polls for futures.
#[derive(Debug)]
struct Watcher {
    /// Dropping this ends the thread, so it comes first.
    signals: mpsc::Sender<Arc<Signal>>,
    _thread: JoinedThread,
}

impl Watcher {
    fn start(handles: Handles) -> Self {
        let (signals, received) = mpsc::channel();
        let thread = JoinedThread::spawn("snappick poller", move || watch(&handles, &received));
        Self { signals, _thread: thread.expect("a thread can be started") }
    }
}

impl Poller {
    pub(crate) fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let handles = Handles { device: device.clone(), queue: queue.clone() };
        Self { handles, watcher: OnceLock::new() }
    }

    /// Raises the signal if its pass has ended. Never waits.
    pub(crate) fn poll_for(&self, signal: &Signal) {
        self.handles.poll_for(signal, wgpu::PollType::Poll);
    }

    /// Has `waker` woken when the signal is raised.
    pub(crate) fn wake_at(&self, signal: &Arc<Signal>, waker: &Waker) {
        let is_watched = signal.is_awaited();
        signal.set_waker(Some(waker));
        if !is_watched {
            let watcher = self.watcher.get_or_init(|| Watcher::start(self.handles.clone()));
            watcher.signals.send(Arc::clone(signal)).expect("the thread outlives its sender");
        }
    }

    /// Blocks on a pass that takes about a millisecond.
    pub(crate) fn wait_for_short(&self, signal: &Signal, submission: &wgpu::SubmissionIndex) {
        let wait =
            wgpu::PollType::Wait { submission_index: Some(submission.clone()), timeout: None };
        self.handles.poll_for(signal, wait);
        // Another thread may still be running the callback.
        self.wait_for_long(signal);
    }

    /// Blocks on any pass that has been submitted.
    pub(crate) fn wait_for_long(&self, signal: &Signal) {
        self.poll_until(signal, |_| false);
    }

    /// Blocks on a pass in the host's encoder, and gives up if that is not submitted in time.
    pub(crate) fn wait_for_host(&self, signal: &Signal) {
        self.poll_until(signal, |waited| waited > SUBMIT_GRACE);
        if !signal.has_ended() {
            // It may have been submitted and be slow. Then it ends with all that is submitted by now.
            let has_drained = Arc::new(AtomicBool::new(false));
            let flag = Arc::clone(&has_drained);
            self.handles.queue.on_submitted_work_done(move || flag.store(true, Ordering::Release));
            self.poll_until(signal, |_| has_drained.load(Ordering::Acquire));
        }
    }

    fn poll_until(&self, signal: &Signal, gives_up: impl Fn(Duration) -> bool) {
        let start = Instant::now();
        self.poll_for(signal);
        while !signal.has_ended() && !gives_up(start.elapsed()) {
            std::thread::sleep(nap_after(start.elapsed()));
            self.poll_for(signal);
        }
    }
}

/// Naps grow with the wait, so that they add about 3 % to it and a long one costs few polls.
fn nap_after(waited: Duration) -> Duration {
    (waited / 16).clamp(Duration::from_micros(20), Duration::from_millis(2))
}

/// Polls while any of the signals received is awaited.
fn watch(handles: &Handles, signals: &mpsc::Receiver<Arc<Signal>>) {
    while let Ok(first) = signals.recv() {
        let (mut awaited, mut newest) = (vec![first], Instant::now());
        while !awaited.is_empty() {
            match signals.recv_timeout(nap_after(newest.elapsed())) {
                Ok(signal) => {
                    awaited.push(signal);
                    newest = Instant::now();
                }
                Err(mpsc::RecvTimeoutError::Timeout) => {}
                Err(mpsc::RecvTimeoutError::Disconnected) => return,
            }
            if handles.poll(wgpu::PollType::Poll).is_err() {
                awaited.iter().for_each(|signal| signal.raise(Mapping::Failed));
            }
            awaited.retain(|signal| signal.is_awaited());
        }
    }
}

#[derive(Clone, Debug)]
struct Handles {
    device: wgpu::Device,
    queue: wgpu::Queue,
}

impl Handles {
    fn poll_for(&self, signal: &Signal, how: wgpu::PollType) {
        if !signal.has_ended() && self.poll(how).is_err() {
            signal.raise(Mapping::Failed);
        }
    }

    /// When the driver reports the device lost, wgpu's `poll` panics and calls no callback.
    fn poll(&self, how: wgpu::PollType) -> Result<(), GpuError> {
        if cfg!(panic = "abort") {
            return self.poll_by_submitting();
        }
        match catch_unwind(AssertUnwindSafe(|| self.device.poll(how))) {
            // On OpenGL even a wait without a limit times out, after 2.1 s.
            Ok(Ok(_) | Err(wgpu::PollError::Timeout)) => Ok(()),
            _ => Err(GpuError::DeviceLost),
        }
    }

    /// For programs in which a panic cannot be caught. A submission polls too, and does not panic.
    fn poll_by_submitting(&self) -> Result<(), GpuError> {
        catching(&self.device, || self.queue.submit([]))?;
        if is_lost(&self.device) { Err(GpuError::DeviceLost) } else { Ok(()) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Adapter;
    use crate::owned::buffer;

    #[test]
    fn the_thread_that_polls_is_gone_when_the_poller_is() {
        let adapter = pollster::block_on(Adapter::find()).unwrap();
        let (device, queue) = pollster::block_on(adapter.request_device()).unwrap();
        for _ in 0..20 {
            // The thread holds a signal that is never raised until it ends.
            let (poller, signal) = (Poller::new(&device, &queue), Arc::default());
            poller.wake_at(&signal, Waker::noop());
            std::thread::sleep(Duration::from_millis(1));
            drop(poller);
            assert_eq!(Arc::strong_count(&signal), 1);
        }
    }

    #[test]
    fn submitting_ends_a_map_and_finds_a_lost_device() {
        let adapter = pollster::block_on(Adapter::find()).unwrap();
        let (device, queue) = pollster::block_on(adapter.request_device()).unwrap();
        let (readback, signal) =
            (buffer(&device, "", 8, wgpu::BufferUsages::MAP_READ), Arc::default());
        readback.map_async(wgpu::MapMode::Read, .., Signal::callback(&signal, ()));
        let handles = Handles { device, queue };
        while !signal.has_ended() {
            handles.poll_by_submitting().unwrap();
        }
        assert_eq!(signal.mapping(), Mapping::Mapped);

        handles.device.destroy();
        assert_eq!(handles.poll_by_submitting(), Err(GpuError::DeviceLost));
    }
}
