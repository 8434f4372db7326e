//! Runs jobs, and keeps what they share.
//!
//! Each cache has a lock of its own, which is held only to take from it or to give back. So threads
//! cull, record and call the host side by side.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use pick_scene::MeshWatch;

use crate::clusters::Clusters;
use crate::context::Context;
use crate::error_scope::catching;
use crate::job::{Job, Read};
use crate::lock::lock;
use crate::pixels::ReadLayout;
use crate::readback::Readback;
use crate::record::Prepared;
use crate::reduce::{Reduction, seen_bytes};
use crate::signal::Signal;
use crate::slot::{Pool, Slot};
use crate::targets::{Target, Targets};
use crate::{GpuError, GpuStats, Host, compose};

#[derive(Debug)]
pub(crate) struct Renderer {
    pub(crate) context: Arc<Context>,
    clusters: Mutex<Clusters>,
    /// [`MeshWatch::departures`] when the clusters were last searched for meshes that are gone.
    departures: AtomicU64,
    targets: Mutex<Targets>,
    pool: Arc<Mutex<Pool>>,
    stats: Mutex<GpuStats>,
    last_serial: Mutex<u32>,
}

impl Renderer {
    pub(crate) fn new(context: Arc<Context>, budget_bytes: u64) -> Self {
        Self {
            context,
            clusters: Mutex::new(Clusters::new(budget_bytes)),
            departures: AtomicU64::default(),
            targets: Mutex::default(),
            pool: Arc::default(),
            stats: Mutex::default(),
            last_serial: Mutex::default(),
        }
    }

    pub(crate) fn set_budget_bytes(&self, bytes: u64) {
        lock(&self.clusters).set_budget_bytes(bytes);
    }

    /// Takes no lock unless a mesh has gone since the last call.
    #[inline]
    pub(crate) fn free_departed(&self) {
        let departures = MeshWatch::departures();
        if self.departures.load(Ordering::Relaxed) != departures {
            self.departures.store(departures, Ordering::Relaxed);
            lock(&self.clusters).evict_departed();
        }
    }

    pub(crate) fn stats(&self) -> GpuStats {
        self.free_departed();
        let mut stats = *lock(&self.stats);
        stats.pooled_bytes = lock(&self.pool).byte_len();
        let clusters = lock(&self.clusters);
        (stats.uploaded_bytes, stats.cluster_bytes) =
            (clusters.uploaded_bytes(), clusters.resident_bytes());
        stats
    }

    /// Culls, uploads and records a job. Never waits for the GPU.
    pub(crate) fn start(&self, job: &Job<'_>, host: Host<'_>) -> Result<Readback, GpuError> {
        let (context, layout) = (&self.context, self.read_layout(job)?);
        let serial = self.next_serial();
        // All that can fail comes before anything is recorded.
        let prepared =
            self.prepare(job, layout, serial, host.draws()).inspect_err(|_| self.clear())?;
        self.count(&prepared);

        let signal = Arc::new(Signal::default());
        let submission = catching(&context.device, || {
            if let Some(encoder) = host.encoder {
                prepared.record(context, encoder, job, host.draw, &signal);
                return None;
            }
            let mut encoder = context.device.create_command_encoder(&Default::default());
            prepared.record(context, &mut encoder, job, host.draw, &signal);
            Some(context.queue.submit([encoder.finish()]))
        })?;
        let (slot, pool, context) =
            (Some(prepared.slot), Arc::clone(&self.pool), Arc::clone(context));
        Ok(Readback { slot, pool, context, signal, layout, serial, submission })
    }

    /// Never 0, which a new buffer holds.
    fn next_serial(&self) -> u32 {
        let mut serial = lock(&self.last_serial);
        *serial = serial.wrapping_add(1).max(1);
        *serial
    }

    fn read_layout(&self, job: &Job<'_>) -> Result<ReadLayout, GpuError> {
        let (limits, size) = (&self.context.limits, job.target_size());
        let max_side = limits.max_texture_dimension_2d.into();
        GpuError::check_limit("max_texture_dimension_2d", max_side, size.max_element().into())?;
        let (attachments, seen_bytes) = match job.read {
            Read::Ids => (1, 0),
            Read::IdsAndDepths => (2, 0),
            Read::All => (3, 0),
            Read::Seen(_) => (0, seen_bytes(&job.stage)),
        };
        let layout = ReadLayout { size, attachments, seen_bytes };
        GpuError::check_limit("max_buffer_size", limits.max_buffer_size, layout.byte_len())?;
        Ok(layout)
    }

    fn prepare(
        &self,
        job: &Job<'_>,
        layout: ReadLayout,
        serial: u32,
        host_draws: bool,
    ) -> Result<Prepared, GpuError> {
        let (context, device) = (&*self.context, &self.context.device);
        let mut list = compose::draw_list(context, &self.clusters, job, host_draws)?;
        self.free_departed();
        lock(&self.clusters).trim();
        let prepared = catching(device, || {
            let pooled = lock(&self.pool).take(layout.byte_len());
            let mut slot = pooled.unwrap_or_else(|| Slot::new(device, layout.byte_len()));
            let frame = compose::frame(job, serial);
            for (index, part) in list.parts.iter_mut().enumerate() {
                slot.write_frame(context, index, &part.pack(&frame));
            }
            let kept = lock(&self.targets).find(layout.size);
            let target = kept.unwrap_or_else(|| Target::new(device, layout.size));
            let reduction = match job.read {
                Read::Seen(mask) => Some(Reduction::new(context, &job.stage, &target, mask)),
                _ => None,
            };
            Prepared { list, slot, target, reduction, layout }
        })?;
        // What is new is shared only now that it is known to be valid.
        lock(&self.targets).keep(&prepared.target);
        if let Some(reduction) = &prepared.reduction {
            reduction.keep_pipeline(context);
        }
        Ok(prepared)
    }

    fn count(&self, prepared: &Prepared) {
        let mut stats = lock(&self.stats);
        stats.passes += 1;
        stats.maps += 1;
        stats.triangles += prepared.list.triangle_count();
        stats.read_bytes += prepared.layout.byte_len();
    }

    /// Frees what is cached, since memory may have run out.
    pub(crate) fn clear(&self) {
        lock(&self.clusters).clear();
        *lock(&self.targets) = Targets::default();
        *lock(&self.pool) = Pool::default();
    }
}
