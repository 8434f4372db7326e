//! Runs queries off the frame's thread, on the device that draws the window.
//!
//! A worker culls and records, the frame's thread submits, and the worker waits and decodes.
//! Workers do not submit themselves, because wgpu cannot resize a surface while another thread does.

use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use eframe::egui;
use snappick::{Error, Host, Picker, Query, Scene, View, wgpu};

/// Each lane answers in order, and holds up no other.
#[derive(Clone, Copy, Debug)]
pub(super) enum Lane {
    Hover,
    Click,
    Overlay,
}

type Job = Box<dyn FnOnce() + Send>;

enum Message<A> {
    /// The sender is dropped once the commands are submitted.
    Submit(wgpu::CommandBuffer, Sender<()>),
    Done {
        lane: Lane,
        generation: u64,
        answer: Box<Result<A, Error>>,
        latency: Duration,
    },
}

/// Turns queries into answers of type `A`.
pub(crate) struct Asker<A> {
    pub(crate) picker: Picker,
    /// Of the last pick, snap or selection, without its wait for a frame to submit it.
    pub(crate) latency: Option<Duration>,
    device: wgpu::Device,
    queue: wgpu::Queue,
    context: egui::Context,
    workers: [Sender<Job>; 3],
    in_flight: [usize; 3],
    generation: u64,
    outbox: Sender<Message<A>>,
    inbox: Receiver<Message<A>>,
    /// Last, since a worker ends only when its queue and the inbox are gone.
    _threads: [JoinOnDrop; 3],
}

/// A process that ended while a worker was in the driver could crash.
struct JoinOnDrop(Option<JoinHandle<()>>);

impl Drop for JoinOnDrop {
    fn drop(&mut self) {
        self.0.take().map(JoinHandle::join);
    }
}

impl<A: Send + 'static> Asker<A> {
    pub(crate) fn new(
        picker: Picker,
        device: wgpu::Device,
        queue: wgpu::Queue,
        context: egui::Context,
    ) -> Self {
        let queues: [(Sender<Job>, Receiver<Job>); 3] = std::array::from_fn(|_| mpsc::channel());
        let workers = queues.each_ref().map(|(sender, _)| sender.clone());
        let threads = queues.map(|(_, jobs)| {
            JoinOnDrop(Some(std::thread::spawn(move || jobs.into_iter().for_each(|job| job()))))
        });
        let (outbox, inbox) = mpsc::channel();
        Self {
            picker,
            latency: None,
            device,
            queue,
            context,
            workers,
            in_flight: [0; 3],
            generation: 0,
            outbox,
            inbox,
            _threads: threads,
        }
    }

    /// Asks about the scene and view as they are now. `finish` runs on the worker.
    pub(super) fn ask<Q: Query + Send + 'static>(
        &mut self,
        lane: Lane,
        (scene, view): (&Scene, &View),
        query: Q,
        finish: impl FnOnce(Q::Answer) -> A + Send + 'static,
    ) {
        let (scene, view, generation) = (scene.clone(), view.clone(), self.generation);
        let (picker, device) = (self.picker.clone(), self.device.clone());
        let (outbox, context) = (self.outbox.clone(), self.context.clone());
        let job = move || {
            let tell = |message| {
                // Nobody listens once the window has closed.
                outbox.send(message).ok();
                context.request_repaint();
            };
            let (start, mut idle) = (Instant::now(), Duration::ZERO);
            let mut encoder = device.create_command_encoder(&Default::default());
            let ticket = picker.request_with(
                &scene,
                &view,
                &query,
                Host::default().with_encoder(&mut encoder),
            );
            let answer = ticket.and_then(|mut ticket| {
                ticket.try_take().unwrap_or_else(|| {
                    let (commands, (sender, submitted)) = (encoder.finish(), mpsc::channel());
                    let recorded = Instant::now();
                    tell(Message::Submit(commands, sender));
                    submitted.recv().ok();
                    idle = recorded.elapsed();
                    ticket.wait_blocking()
                })
            });
            let latency = start.elapsed() - idle;
            tell(Message::Done { lane, generation, answer: Box::new(answer.map(finish)), latency });
        };
        self.workers[lane as usize].send(Box::new(job)).expect("a worker ends only by a panic");
        self.in_flight[lane as usize] += 1;
    }

    /// Submits what has been recorded, and returns the answers that have come. Never waits.
    pub(crate) fn poll(&mut self) -> Vec<Result<A, Error>> {
        let mut answers = Vec::new();
        for message in self.inbox.try_iter() {
            match message {
                Message::Submit(commands, _submitted) => _ = self.queue.submit([commands]),
                Message::Done { lane, generation, answer, latency } => {
                    self.in_flight[lane as usize] -= 1;
                    if !matches!(lane, Lane::Overlay) {
                        self.latency = Some(latency);
                    }
                    answers.extend((generation == self.generation).then_some(*answer));
                }
            }
        }
        answers
    }

    /// Drops the answers to everything asked so far.
    pub(crate) fn forget(&mut self) {
        self.generation += 1;
    }

    pub(super) fn is_busy(&self, lane: Lane) -> bool {
        self.in_flight[lane as usize] > 0
    }

    pub(crate) fn is_idle(&self) -> bool {
        self.in_flight == [0; 3]
    }
}
