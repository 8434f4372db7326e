//! Threads that call the driver.

use std::thread::JoinHandle;

/// A thread that is waited for when this is dropped. A process that ended while the thread was in the
/// driver, if only to drop a device, could crash.
#[derive(Debug)]
pub struct JoinedThread(Option<JoinHandle<()>>);

impl JoinedThread {
    /// Runs `work` on a new thread.
    ///
    /// # Errors
    /// If the system has no thread to give.
    pub fn spawn(name: &str, work: impl FnOnce() + Send + 'static) -> std::io::Result<Self> {
        Ok(Self(Some(std::thread::Builder::new().name(name.to_owned()).spawn(work)?)))
    }
}

impl Drop for JoinedThread {
    fn drop(&mut self) {
        // A waker that it calls may drop the last ticket, and with that this.
        let is_another = |own: &JoinHandle<()>| own.thread().id() != std::thread::current().id();
        self.0.take().filter(is_another).map(JoinHandle::join);
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use super::*;

    #[test]
    fn a_thread_can_drop_its_own_handle() {
        let ((give, take), (tell, told)) = (mpsc::channel::<JoinedThread>(), mpsc::channel());
        let work = move || {
            drop(take.recv());
            tell.send("went on").unwrap();
        };
        give.send(JoinedThread::spawn("", work).unwrap()).unwrap();
        assert_eq!(told.recv(), Ok("went on"));
    }
}
