//! Waiting for one buffer map: by polling, by blocking, or as a future.

use std::sync::{Arc, Mutex};
use std::task::Waker;

use crate::device::{Shared, lock};
use crate::error::{catching, poll};
use crate::pixels::ReadLayout;
use crate::slot::Slot;
use crate::{GpuError, Pixels};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Mapping {
    #[default]
    Pending,
    Mapped,
    Failed,
    /// wgpu dropped the callback, with the encoder that held it.
    Dropped,
}

#[derive(Debug, Default)]
pub(crate) struct Signal(Mutex<(Mapping, Option<Waker>)>);

impl Signal {
    pub(crate) fn mapping(&self) -> Mapping {
        lock(&self.0).0
    }

    /// Ends the wait, unless it has ended.
    fn raise(&self, mapping: Mapping) {
        let mut state = lock(&self.0);
        if state.0 == Mapping::Pending {
            let (_, waker) = std::mem::replace(&mut *state, (mapping, None));
            drop(state);
            waker.into_iter().for_each(Waker::wake);
        }
    }

    /// The map's callback. However that ends, the signal is raised.
    pub(crate) fn callback(
        self: &Arc<Self>,
    ) -> impl FnOnce(Result<(), wgpu::BufferAsyncError>) + use<> {
        struct RaiseOnDrop(Arc<Signal>, Mapping);
        impl Drop for RaiseOnDrop {
            fn drop(&mut self) {
                self.0.raise(self.1);
            }
        }
        let guard = RaiseOnDrop(Arc::clone(self), Mapping::Dropped);
        move |result| {
            let mut guard = guard;
            guard.1 = if result.is_ok() { Mapping::Mapped } else { Mapping::Failed };
            drop(guard);
        }
    }
}

/// A pass in flight. Dropping it gives its buffers back.
#[derive(Debug)]
pub struct Readback {
    pub(crate) shared: Arc<Shared>,
    pub(crate) slot: Option<Slot>,
    pub(crate) signal: Arc<Signal>,
    pub(crate) layout: ReadLayout,
    pub(crate) serial: u32,
    /// `None` if the host submits.
    #[cfg_attr(target_arch = "wasm32", expect(dead_code, reason = "only blocking needs it"))]
    pub(crate) submission: Option<wgpu::SubmissionIndex>,
}

impl Readback {
    fn has_ended(&self) -> bool {
        self.signal.mapping() != Mapping::Pending
    }

    /// Polls the device if need be, and says whether the map has ended.
    fn poll(&self, how: wgpu::PollType) -> bool {
        if !self.has_ended() && poll(&self.shared.context.device, how).is_err() {
            self.signal.raise(Mapping::Failed);
        }
        self.has_ended()
    }

    /// Whether [`Readback::read`] can be called. Never waits.
    pub fn is_ready(&self) -> bool {
        self.poll(wgpu::PollType::Poll)
    }

    /// As [`Readback::is_ready`], and if it is not, `waker` is woken when it is.
    pub fn is_ready_or_wake(&self, waker: &Waker) -> bool {
        if self.is_ready() {
            return true;
        }
        let mut signal = lock(&self.signal.0);
        if signal.0 != Mapping::Pending {
            return true;
        }
        if signal.1.replace(waker.clone()).is_none() {
            // A browser polls the device itself.
            #[cfg(not(target_arch = "wasm32"))]
            native::watch(&self.shared, Arc::clone(&self.signal));
        }
        false
    }

    /// Hands the pixels to `decode`, once the pass is ready.
    ///
    /// # Errors
    /// If the pass did not run.
    pub fn read<T>(mut self, decode: impl FnOnce(Pixels<'_>) -> T) -> Result<T, GpuError> {
        let slot = match self.signal.mapping() {
            Mapping::Pending | Mapping::Dropped => return Err(GpuError::NotSubmitted),
            Mapping::Failed => return Err(GpuError::DeviceLost),
            Mapping::Mapped => self.slot.take().ok_or(GpuError::DeviceLost)?,
        };
        let bytes = slot.readback.get_mapped_range(..self.layout.byte_len());
        let bytes = bytes.map_err(|_| GpuError::DeviceLost)?;
        // A rejected submission leaves an older request's pixels in the buffer.
        if bytes[self.layout.serial_offset() as usize..][..4] != self.serial.to_le_bytes() {
            return Err(GpuError::Rejected("its commands did not run".to_owned()));
        }
        let value = decode(Pixels { bytes: &bytes, layout: self.layout });
        drop(bytes);
        if catching(&self.shared.context.device, || slot.readback.unmap()).is_ok() {
            lock(&self.shared.pool).give(slot);
        }
        Ok(value)
    }
}

impl Drop for Readback {
    fn drop(&mut self) {
        lock(&self.signal.0).1 = None;
        if let Some(slot) = self.slot.take() {
            lock(&self.shared.pool).abandon(slot, Arc::clone(&self.signal));
        }
    }
}

#[cfg(not(target_arch = "wasm32"))]
mod native {
    use std::sync::{Arc, mpsc};
    use std::time::{Duration, Instant};

    use super::{Mapping, Readback, Signal, poll};
    use crate::device::{Shared, lock};

    /// How long an idle device is given before a recorded request counts as never submitted.
    const SUBMIT_GRACE: Duration = Duration::from_secs(2);
    const NAP: Duration = Duration::from_micros(200);

    impl Readback {
        /// Blocks until [`Readback::read`] can be called.
        pub fn wait(&self) {
            let mut idle_since = None;
            let wait =
                wgpu::PollType::Wait { submission_index: self.submission.clone(), timeout: None };
            while !self.poll(wait.clone()) {
                // Another thread may be running the callback, or may be about to submit.
                let waited = idle_since.get_or_insert_with(Instant::now).elapsed();
                if waited > SUBMIT_GRACE && self.submission.is_none() {
                    break;
                }
                if waited < NAP { std::thread::yield_now() } else { std::thread::sleep(NAP) }
            }
        }
    }

    /// Has a thread poll the device while a future waits on `signal`. The thread is started by the
    /// first future, and ends with the picker.
    pub(super) fn watch(shared: &Shared, signal: Arc<Signal>) {
        let sender = shared.watcher.get_or_init(|| {
            let (sender, receiver) = mpsc::channel::<Arc<Signal>>();
            let device = shared.context.device.clone();
            std::thread::spawn(move || {
                while let Ok(first) = receiver.recv() {
                    let mut awaited = vec![first];
                    while !awaited.is_empty() {
                        if poll(&device, wgpu::PollType::wait_indefinitely()).is_err() {
                            awaited.iter().for_each(|signal| signal.raise(Mapping::Failed));
                        }
                        awaited.retain(|signal| lock(&signal.0).1.is_some());
                        if !awaited.is_empty() {
                            std::thread::sleep(NAP);
                        }
                        awaited.extend(receiver.try_iter());
                    }
                }
            });
            sender
        });
        // The thread outlives its sender.
        let _ = sender.send(signal);
    }
}
