//! The engine's handle.

use std::sync::Arc;
#[cfg(not(target_arch = "wasm32"))]
use std::sync::Mutex;

use pick_core::View;
use pick_scene::stage::Snapshot;
use pick_scene::{Filter, Scene};

use crate::context::Context;
#[cfg(not(target_arch = "wasm32"))]
use crate::floor::Floor;
use crate::owned::Owned;
use crate::renderer::Renderer;
use crate::request::Recorder;
use crate::trial::Trial;
use crate::{Adapter, GpuError, GpuStats, Host, Request};

const DEFAULT_BUDGET_BYTES: u64 = 256 << 20;

/// The GPU engine: a device, its pipelines and the triangles uploaded so far. It answers about any
/// scene. Clones share everything, and any thread may ask.
#[derive(Clone, Debug)]
pub struct Gpu {
    renderer: Arc<Renderer>,
    trial: Arc<Trial>,
    #[cfg(not(target_arch = "wasm32"))]
    floor: Arc<Mutex<Option<Floor>>>,
}

impl Gpu {
    /// The engine on the host's device. It needs no optional feature, and sets no callback there.
    ///
    /// # Errors
    /// If the device cannot run the pass, as one with WebGL2's limits cannot.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Result<Self, GpuError> {
        Context::new(device.clone(), queue.clone(), None).map(Self::with_context)
    }

    /// The engine on a device of its own, on the best adapter, which may be a software one.
    /// `WGPU_BACKEND` chooses the backend.
    ///
    /// # Errors
    /// If there is no adapter that can run the pass.
    pub async fn open() -> Result<Self, GpuError> {
        Self::open_on(Adapter::find().await?).await
    }

    /// [`Gpu::open`], on an adapter that was found earlier.
    #[doc(hidden)]
    pub async fn open_on(adapter: Adapter) -> Result<Self, GpuError> {
        let (device, queue) = adapter.request_device().await?;
        Context::new(device.clone(), queue, Some(Owned::new(device))).map(Self::with_context)
    }

    fn with_context(context: Context) -> Self {
        Self {
            renderer: Arc::new(Renderer::new(Arc::new(context), DEFAULT_BUDGET_BYTES)),
            trial: Arc::default(),
            #[cfg(not(target_arch = "wasm32"))]
            floor: Arc::default(),
        }
    }

    /// Begins a request. Its answer is for the scene and view as they are now.
    pub fn request<'a>(&'a self, scene: &Scene, view: &View, filter: &Filter) -> Request<'a, 'a> {
        self.request_about(Snapshot::new(scene, view, filter))
    }

    /// [`Gpu::request`], for a snapshot that was taken earlier.
    #[doc(hidden)]
    pub fn request_about(&self, snapshot: Snapshot) -> Request<'_, '_> {
        let recorder =
            Recorder { renderer: &self.renderer, trial: &self.trial, host: Host::default() };
        Request { recorder, snapshot }
    }

    /// The adapter behind the device.
    pub fn adapter_info(&self) -> wgpu::AdapterInfo {
        self.renderer.context.device.adapter_info()
    }

    /// Bounds the memory that uploaded triangles take between requests; 256 MiB by default.
    pub fn set_budget_bytes(&self, bytes: u64) {
        self.renderer.set_budget_bytes(bytes);
    }

    /// What has been asked of the GPU so far.
    pub fn stats(&self) -> GpuStats {
        self.renderer.stats()
    }

    /// Frees the triangles of meshes that are gone, as every pass does.
    #[doc(hidden)]
    #[inline]
    pub fn free_departed(&self) {
        self.renderer.free_departed();
    }

    /// Frees the uploaded triangles and the pooled buffers.
    #[doc(hidden)]
    pub fn clear_caches(&self) {
        self.renderer.clear();
    }

    /// Clears a 1×1 target, reads it back and waits for that.
    #[doc(hidden)]
    #[cfg(not(target_arch = "wasm32"))]
    pub fn empty_round_trip_blocking(&self) -> Result<(), GpuError> {
        let context = &self.renderer.context;
        let kept = crate::lock::lock(&self.floor).take();
        let floor = kept.map_or_else(|| Floor::new(&context.device), Ok)?;
        floor.round_trip(context)?;
        *crate::lock::lock(&self.floor) = Some(floor);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use pick_core::Camera;

    use super::*;
    use crate::RequestError;

    #[test]
    fn after_a_failed_trial_no_request_answers() {
        let gpu = pollster::block_on(Gpu::open()).unwrap();
        let camera = Camera::perspective([0.0, 0.0, 10.0], [0.0; 3], [0.0, 1.0, 0.0], 1.0);
        let view = View::new(camera, [800.0, 600.0]).unwrap();
        let pick = || gpu.request(&Scene::new(), &view, &Filter::default()).pick([1.0, 1.0]);
        assert_eq!(pick().unwrap().wait_blocking(), Ok(None));

        let in_flight = pick().unwrap();
        gpu.trial.fail();
        let failed = RequestError::Gpu(GpuError::FailedTrial);
        assert_eq!(in_flight.wait_blocking(), Err(failed.clone()));
        assert_eq!(pick().err(), Some(failed));
    }
}
