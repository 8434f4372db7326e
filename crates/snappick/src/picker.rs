//! The way in: a picker routes each query to an engine.

use crate::{Engine, Error, Query, Scene, Ticket, View};
#[cfg(feature = "gpu")]
use {
    crate::attempt::{Attempt, OnFailure},
    crate::device::Device,
    crate::query::Work,
    pick_gpu::{Gpu, GpuError, GpuStats, Host},
    std::sync::Arc,
};

/// Answers queries about any scene. Clones share one device, and any thread may ask.
#[derive(Clone, Debug)]
pub struct Picker {
    /// What was asked for. It is [`Engine::Cpu`] exactly if there is no device.
    choice: Engine,
    #[cfg(feature = "gpu")]
    device: Option<Arc<Device>>,
}

impl Picker {
    /// A picker on the CPU engine, which needs no set-up and cannot fail.
    ///
    /// ```
    /// assert_eq!(snappick::Picker::cpu().engine(), snappick::Engine::Cpu);
    /// ```
    pub const fn cpu() -> Self {
        Self {
            choice: Engine::Cpu,
            #[cfg(feature = "gpu")]
            device: None,
        }
    }

    /// A picker on an engine. [`Engine::Gpu`] opens a device of its own. [`Engine::Auto`] only looks
    /// for an adapter, and opens the device for the first query that goes there.
    ///
    /// ```
    /// # use snappick::*;
    /// # pollster::block_on(async {
    /// let picker = Picker::new(Engine::Auto).await?;
    /// assert_eq!(picker.engine_for(&Pick::at([640.0, 360.0])), Engine::Cpu);
    /// # Ok::<(), Error>(()) })?;
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// If [`Engine::Gpu`] was asked for and cannot be had.
    pub async fn new(engine: Engine) -> Result<Self, Error> {
        #[cfg(feature = "gpu")]
        match engine {
            Engine::Auto => {
                return Ok(Device::find().await.map_or(Self::cpu(), |d| Self::on(d, engine)));
            }
            Engine::Gpu => return Ok(Self::on(Device::opened(Gpu::open().await?), engine)),
            Engine::Cpu => {}
        }
        Self::without_gpu(engine)
    }

    fn without_gpu(engine: Engine) -> Result<Self, Error> {
        if engine == Engine::Gpu { Err(Error::NoGpuEngine) } else { Ok(Self::cpu()) }
    }

    /// [`Picker::new`], waited for.
    ///
    /// ```
    /// let picker = snappick::Picker::new_blocking(snappick::Engine::Auto)?;
    /// # Ok::<(), snappick::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`Picker::new`].
    #[cfg(not(target_arch = "wasm32"))]
    pub fn new_blocking(engine: Engine) -> Result<Self, Error> {
        #[cfg(feature = "gpu")]
        return pollster::block_on(Self::new(engine));
        #[cfg(not(feature = "gpu"))]
        Self::without_gpu(engine)
    }

    /// A picker that shares this one's device, if it has one, and routes by another choice.
    ///
    /// ```
    /// # use snappick::*;
    /// // As with `Picker::with_device(&device, &queue)?`, every pick would be a pass.
    /// let on_gpu = Picker::new_blocking(Engine::Gpu)?;
    /// let picker = on_gpu.with_engine(Engine::Auto)?;
    /// assert_eq!(picker.engine_for(&Pick::at([640.0, 360.0])), Engine::Cpu);
    /// assert_eq!(picker.engine_for(&Pick::at([640.0, 360.0]).with_raw(true)), Engine::Gpu);
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// If [`Engine::Gpu`] is asked of a picker that has no GPU.
    pub fn with_engine(&self, engine: Engine) -> Result<Self, Error> {
        #[cfg(feature = "gpu")]
        match (&self.device, engine) {
            (Some(_), Engine::Auto | Engine::Gpu) => {
                return Ok(Self { choice: engine, ..self.clone() });
            }
            (None, Engine::Gpu) => {
                return Err(GpuError::NoDevice("this picker has none".to_owned()).into());
            }
            _ => {}
        }
        Self::without_gpu(engine)
    }

    /// [`Engine::Gpu`] if the picker has a GPU to ask, and otherwise [`Engine::Cpu`]. It never
    /// changes; [`Picker::engine_for`] says where a query goes.
    ///
    /// ```
    /// assert_eq!(snappick::Picker::cpu().engine().name(), "cpu");
    /// ```
    pub const fn engine(&self) -> Engine {
        if matches!(self.choice, Engine::Cpu) { Engine::Cpu } else { Engine::Gpu }
    }

    /// Where a query goes now: [`Engine::Gpu`] or [`Engine::Cpu`].
    ///
    /// | Query | [`Engine::Auto`] sends it to |
    /// | --- | --- |
    /// | [`Pick`](crate::Pick), [`Snap`](crate::Snap), [`PickRadius`](crate::PickRadius) | the CPU, which answers before a readback could |
    /// | [`PickBatch`](crate::PickBatch) | a hardware GPU from 1,024 cursors on |
    /// | [`Render`](crate::Render), a `Visible` [`Select`](crate::Select) | a hardware GPU, and in a browser any |
    /// | any with `raw` | the GPU |
    ///
    /// Drills and the other selections go to the CPU on every picker. A request in which the host
    /// draws goes to the GPU.
    ///
    /// ```
    /// # use snappick::*;
    /// let picker = Picker::new_blocking(Engine::Auto)?;
    /// assert_eq!(picker.engine_for(&Snap::at([640.0, 360.0])), Engine::Cpu);
    /// # Ok::<(), Error>(())
    /// ```
    #[cfg_attr(not(feature = "gpu"), expect(unused_variables, reason = "there is one engine"))]
    #[inline]
    pub fn engine_for(&self, query: &impl Query) -> Engine {
        #[cfg(feature = "gpu")]
        if self.device_for(query.work()).is_some() {
            return Engine::Gpu;
        }
        Engine::Cpu
    }

    /// The engine to name in a report on a query: the one asked for, or the one that `Auto` takes.
    #[doc(hidden)]
    pub fn engine_to_report(&self, query: &impl Query) -> Engine {
        if self.choice == Engine::Auto { self.engine_for(query) } else { self.choice }
    }

    /// Starts a query, and never waits for a GPU. The answer is about a snapshot of the scene and
    /// the view, whatever happens to them afterwards. On the CPU the ticket is ready at once.
    ///
    /// ```
    #[doc = include_str!("example_scene.txt")]
    /// # pollster::block_on(async {
    /// let ticket = picker.request(&scene, &view, &Pick::at([640.0, 360.0]))?;
    /// scene.remove(wall)?;
    /// let hit: Option<Hit> = ticket.await?;
    /// assert_eq!(hit.map(|hit| hit.target), Some(wall));
    /// # Ok::<(), Error>(()) })?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the query is unusable, or [`Engine::Gpu`] cannot take it.
    #[inline]
    pub fn request<Q: Query>(
        &self,
        scene: &Scene,
        view: &View,
        query: &Q,
    ) -> Result<Ticket<Q::Answer>, Error> {
        #[cfg(feature = "gpu")]
        return self.request_with(scene, view, query, Host::default());
        #[cfg(not(feature = "gpu"))]
        self.query_now(scene, view, query).map(Ticket::ready)
    }

    /// [`Picker::request`], waited for.
    ///
    /// ```
    #[doc = include_str!("example_scene.txt")]
    /// let hit = picker.query_blocking(&scene, &view, &Pick::at([640.0, 360.0]))?;
    /// assert_eq!(hit.map(|hit| (hit.target, hit.on)), Some((wall, HitOn::Surface)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As [`Picker::request`], and if the device of [`Engine::Gpu`] is lost.
    #[cfg(not(target_arch = "wasm32"))]
    #[inline]
    pub fn query_blocking<Q: Query>(
        &self,
        scene: &Scene,
        view: &View,
        query: &Q,
    ) -> Result<Q::Answer, Error> {
        match self.engine_for(query) {
            Engine::Gpu => self.request(scene, view, query)?.wait_blocking(),
            _ => self.query_now(scene, view, query),
        }
    }

    /// Answers at once, on the CPU, whatever the picker's engine. Unlike `query_blocking` it is there in a
    /// browser too.
    ///
    /// ```
    #[doc = include_str!("example_scene.txt")]
    /// let hit = picker.query_now(&scene, &view, &Pick::at([640.0, 360.0]))?;
    /// assert_eq!(hit.map(|hit| hit.target), Some(wall));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the query is unusable.
    #[inline]
    pub fn query_now<Q: Query>(
        &self,
        scene: &Scene,
        view: &View,
        query: &Q,
    ) -> Result<Q::Answer, Error> {
        // On `Auto` the next pass, which would do this, may never come.
        #[cfg(feature = "gpu")]
        if let Some(gpu) = self.device.as_ref().and_then(|device| device.gpu()) {
            gpu.free_departed();
        }
        query.on_cpu(scene, view)
    }
}

#[cfg(feature = "gpu")]
impl Picker {
    fn on(device: Device, choice: Engine) -> Self {
        #[cfg_attr(
            target_arch = "wasm32",
            expect(clippy::arc_with_non_send_sync, reason = "one type for native and the web")
        )]
        Self { choice, device: Some(Arc::new(device)) }
    }

    /// The device, if this work goes to it.
    #[inline]
    fn device_for(&self, work: Work) -> Option<&Arc<Device>> {
        let device = self.device.as_ref().filter(|_| work != Work::Layers)?;
        (self.choice == Engine::Gpu || device.suits(work)).then_some(device)
    }

    /// A picker on the host's device, which makes a pass for every query that has one. It needs no
    /// optional feature, and sets no callback there. Add [`with_engine(Engine::Auto)`](Picker::with_engine)
    /// to keep picks and snaps on the CPU, where they are quicker.
    ///
    /// Its first request also submits a one-pixel trial of the pass to the queue. In a program built
    /// with `panic = "abort"`, polling a ticket submits an empty list of commands there.
    ///
    /// ```
    /// # use snappick::*;
    /// # let adapter = pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default()))?;
    /// # let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
    /// let picker = Picker::with_device(&device, &queue)?;
    /// assert_eq!(picker.engine_for(&Pick::at([640.0, 360.0])), Engine::Gpu);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the device cannot run the pass, as one with WebGL2's limits cannot.
    pub fn with_device(device: &wgpu::Device, queue: &wgpu::Queue) -> Result<Self, Error> {
        Ok(Self::on(Device::opened(Gpu::new(device, queue)?), Engine::Gpu))
    }

    /// [`Picker::request`], into the host's encoder or with the host's own drawing. A query that goes
    /// to the CPU leaves an encoder alone.
    ///
    /// ```
    #[doc = include_str!("example_scene.txt")]
    /// # let adapter = pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default()))?;
    /// # let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
    /// # let picker = Picker::with_device(&device, &queue)?;
    /// # let mut encoder = device.create_command_encoder(&Default::default());
    /// let host = Host::default().with_encoder(&mut encoder);
    /// let ticket = picker.request_with(&scene, &view, &Pick::at([640.0, 360.0]), host)?;
    /// queue.submit([encoder.finish()]);
    /// assert_eq!(ticket.wait_blocking()?.map(|hit| hit.target), Some(wall));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As [`Picker::request`], and if the host draws but no pass is made. After an error nothing
    /// has been recorded.
    pub fn request_with<Q: Query>(
        &self,
        scene: &Scene,
        view: &View,
        query: &Q,
        host: Host<'_>,
    ) -> Result<Ticket<Q::Answer>, Error> {
        let work = query.work();
        if host.draws() {
            // Only a pass can see what the host draws, so there is no choice and no falling back.
            let device =
                self.device.as_ref().filter(|_| work != Work::Layers).ok_or(Error::NoPass)?;
            return Attempt::start(device, query, scene, view, host, OnFailure::Report)
                .map(Ticket::on_gpu);
        }
        let Some(device) = self.device_for(work) else {
            return self.query_now(scene, view, query).map(Ticket::ready);
        };
        let on_failure =
            if self.choice == Engine::Auto { OnFailure::UseCpu } else { OnFailure::Report };
        Attempt::start(device, query, scene, view, host, on_failure).map(Ticket::on_gpu)
    }

    /// Why [`Engine::Auto`] has given the GPU up, if it has. A new picker tries again.
    ///
    /// ```
    /// let picker = snappick::Picker::new_blocking(snappick::Engine::Auto)?;
    /// if let Some(cause) = picker.gpu_failure() {
    ///     eprintln!("going on with the CPU: {cause}");
    /// }
    /// # Ok::<(), snappick::Error>(())
    /// ```
    pub fn gpu_failure(&self) -> Option<&GpuError> {
        self.device.as_ref().filter(|_| self.choice == Engine::Auto)?.failure()
    }

    /// The adapter of the GPU engine.
    ///
    /// ```
    /// # use snappick::*;
    /// let adapter_name = Picker::new_blocking(Engine::Gpu)?.adapter_info().map(|info| info.name);
    /// assert!(adapter_name.is_some() && Picker::cpu().adapter_info().is_none());
    /// # Ok::<(), Error>(())
    /// ```
    pub fn adapter_info(&self) -> Option<wgpu::AdapterInfo> {
        Some(self.device.as_ref()?.info.clone())
    }

    /// Bounds the GPU memory that geometry takes between requests; 256 MiB by default. Clusters are
    /// uploaded when a request first reaches them. One request that needs more holds it until it ends.
    ///
    /// ```
    #[doc = include_str!("example_scene.txt")]
    /// # let picker = Picker::new_blocking(Engine::Gpu)?;
    /// picker.set_gpu_budget(64 << 20);
    /// picker.query_blocking(&scene, &view, &Pick::at([640.0, 360.0]))?;
    /// assert!((1..=64 << 20).contains(&picker.gpu_stats().cluster_bytes));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn set_gpu_budget(&self, bytes: u64) {
        if let Some(device) = &self.device {
            device.set_budget_bytes(bytes);
        }
    }

    /// What has been asked of the GPU so far. All zero on the CPU engine.
    ///
    /// ```
    #[doc = include_str!("example_scene.txt")]
    /// # let picker = Picker::new_blocking(Engine::Gpu)?;
    /// picker.query_blocking(&scene, &view, &Pick::at([640.0, 360.0]))?;
    /// assert_eq!(picker.gpu_stats().passes, 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn gpu_stats(&self) -> GpuStats {
        self.device.as_ref().and_then(|device| device.gpu()).map(Gpu::stats).unwrap_or_default()
    }

    /// Clears and reads back a 1×1 target: the least that a GPU pick can cost on this device, and
    /// so the yardstick for benchmarks. Does nothing on the CPU engine.
    ///
    /// ```
    /// # use snappick::*;
    /// # let picker = Picker::new_blocking(Engine::Gpu)?;
    /// let start = std::time::Instant::now();
    /// picker.empty_round_trip_blocking()?;
    /// let floor = start.elapsed();
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// If the device is lost.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn empty_round_trip_blocking(&self) -> Result<(), Error> {
        let Some(device) = &self.device else { return Ok(()) };
        Ok(pollster::block_on(device.opening())?.empty_round_trip_blocking()?)
    }
}
