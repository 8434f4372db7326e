//! The engine: a device, its pipelines, and what is kept between requests.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use crate::GpuError;
use crate::clusters::Clusters;
use crate::error::catching;
use crate::frame::DrawList;
use crate::pipelines::Pipelines;
use crate::slot::Pool;
use crate::targets::Targets;

const DEFAULT_BUDGET_BYTES: u64 = 256 << 20;

/// The data behind these locks stays sound if the host's drawing panics.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// What a picker has asked of the GPU so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct GpuStats {
    /// Render passes recorded.
    pub passes: u64,
    /// Buffer maps requested.
    pub maps: u64,
    /// Triangles submitted.
    pub triangles: u64,
    /// Bytes of clusters uploaded.
    pub uploaded_bytes: u64,
    /// Bytes read back.
    pub read_bytes: u64,
    /// The memory that clusters take now, which the budget bounds.
    pub cluster_bytes: u64,
    /// The memory of buffers that wait for the next request.
    pub pooled_bytes: u64,
}

#[derive(Debug)]
pub(crate) struct Context {
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    pub(crate) pipelines: Pipelines,
    pub(crate) limits: wgpu::Limits,
    pub(crate) max_binding_bytes: u64,
    pub(crate) reduce: OnceLock<wgpu::ComputePipeline>,
}

/// Held while one request is recorded.
#[derive(Debug)]
pub(crate) struct Recorder {
    pub(crate) clusters: Clusters,
    pub(crate) targets: Targets,
    pub(crate) list: DrawList,
    pub(crate) bytes: Vec<u8>,
    pub(crate) stats: GpuStats,
}

#[derive(Debug)]
pub(crate) struct Shared {
    pub(crate) context: Context,
    pub(crate) recorder: Mutex<Recorder>,
    pub(crate) pool: Mutex<Pool>,
    #[cfg(not(target_arch = "wasm32"))]
    pub(crate) watcher: OnceLock<std::sync::mpsc::Sender<Arc<crate::readback::Signal>>>,
    #[cfg(not(target_arch = "wasm32"))]
    pub(crate) floor: Mutex<Option<(wgpu::TextureView, wgpu::Buffer)>>,
}

/// The GPU engine. Clones share everything.
#[derive(Clone, Debug)]
pub struct Gpu(pub(crate) Arc<Shared>);

/// Opens a device of the engine's own, or returns `None` if the best adapter is a software one and
/// `hardware_only` is set. `WGPU_BACKEND` chooses the backend.
///
/// # Errors
/// If there is no adapter, or it gives no device.
pub async fn request_device(
    hardware_only: bool,
) -> Result<Option<(wgpu::Device, wgpu::Queue)>, GpuError> {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    // Debug labels and validation layers would make a debug build of the host pick slowly.
    descriptor.flags = wgpu::InstanceFlags::empty();
    let instance = wgpu::Instance::new(descriptor.with_env());
    let options = wgpu::RequestAdapterOptions {
        power_preference: wgpu::PowerPreference::from_env()
            .unwrap_or(wgpu::PowerPreference::HighPerformance),
        ..Default::default()
    };
    let adapter = instance.request_adapter(&options).await;
    let adapter = adapter.map_err(|_| GpuError::NoDevice("no adapter was found".to_owned()))?;
    if hardware_only && adapter.get_info().device_type == wgpu::DeviceType::Cpu {
        return Ok(None);
    }
    let descriptor = wgpu::DeviceDescriptor {
        label: Some("snappick"),
        required_limits: adapter.limits(),
        memory_hints: wgpu::MemoryHints::MemoryUsage,
        ..Default::default()
    };
    let device = adapter.request_device(&descriptor).await;
    device.map(Some).map_err(|error| GpuError::NoDevice(error.to_string()))
}

impl Gpu {
    /// Builds the pipelines on a device. No optional feature is needed.
    ///
    /// # Errors
    /// If the device cannot run the pass, as one with WebGL2's limits cannot.
    pub fn new(device: wgpu::Device, queue: wgpu::Queue) -> Result<Self, GpuError> {
        let limits = device.limits();
        let storage_buffers = limits.max_storage_buffers_per_shader_stage.into();
        GpuError::check_limit("max_storage_buffers_per_shader_stage", storage_buffers, 4)?;
        let pipelines = catching(&device, || Pipelines::new(&device))?;
        let max_binding_bytes = limits.max_storage_buffer_binding_size.min(limits.max_buffer_size);
        let recorder = Recorder {
            clusters: Clusters::new(DEFAULT_BUDGET_BYTES),
            targets: Targets::default(),
            list: DrawList::default(),
            bytes: Vec::new(),
            stats: GpuStats::default(),
        };
        #[cfg_attr(
            target_arch = "wasm32",
            expect(clippy::arc_with_non_send_sync, reason = "one type for native and the web")
        )]
        Ok(Self(Arc::new(Shared {
            context: Context {
                device,
                queue,
                pipelines,
                limits,
                max_binding_bytes,
                reduce: OnceLock::new(),
            },
            recorder: Mutex::new(recorder),
            pool: Mutex::default(),
            #[cfg(not(target_arch = "wasm32"))]
            watcher: OnceLock::new(),
            #[cfg(not(target_arch = "wasm32"))]
            floor: Mutex::default(),
        })))
    }

    /// The adapter behind the device.
    pub fn adapter_info(&self) -> wgpu::AdapterInfo {
        self.0.context.device.adapter_info()
    }

    /// Bounds the memory of uploaded clusters between requests.
    pub fn set_budget_bytes(&self, bytes: u64) {
        lock(&self.0.recorder).clusters.set_budget_bytes(bytes);
    }

    /// What has been asked of the GPU so far.
    pub fn stats(&self) -> GpuStats {
        let recorder = lock(&self.0.recorder);
        GpuStats {
            uploaded_bytes: recorder.clusters.uploaded_bytes(),
            cluster_bytes: recorder.clusters.resident_bytes(),
            pooled_bytes: lock(&self.0.pool).byte_len(),
            ..recorder.stats
        }
    }
}
