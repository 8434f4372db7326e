#[cfg(feature = "gpu")]
use pick_gpu::{Gpu, GpuStats, Host};

use crate::{Error, Query, Scene, Ticket, View};

/// Which processor answers. Both give the same answers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// A hardware GPU if there is one, else the CPU.
    #[default]
    Auto,
    /// Any wgpu adapter, a software one too. Without one it is an error, never a fallback.
    Gpu,
    /// f64 rays.
    Cpu,
}

impl Engine {
    /// `auto`, `gpu` or `cpu`, which [`str::parse`] reads back.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Gpu => "gpu",
            Self::Cpu => "cpu",
        }
    }
}

impl std::str::FromStr for Engine {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        crate::error::parse_name("engine", text, &[Self::Auto, Self::Gpu, Self::Cpu], Self::name)
    }
}

/// Answers queries about any scene. Clones share one engine, and any thread may ask.
#[derive(Clone, Debug)]
pub struct Picker {
    #[cfg(feature = "gpu")]
    gpu: Option<Gpu>,
}

impl Picker {
    /// A picker on the CPU engine, which needs no set-up and cannot fail.
    ///
    /// ```
    /// assert_eq!(snappick::Picker::cpu().engine(), snappick::Engine::Cpu);
    /// ```
    pub const fn cpu() -> Self {
        Self {
            #[cfg(feature = "gpu")]
            gpu: None,
        }
    }

    /// A picker on an engine, with a device of its own if that is the GPU.
    ///
    /// ```
    /// # async fn start() -> Result<(), snappick::Error> {
    /// let picker = snappick::Picker::new(snappick::Engine::Auto).await?;
    /// # Ok(()) }
    /// ```
    ///
    /// # Errors
    /// If [`Engine::Gpu`] was asked for and cannot be had.
    pub async fn new(engine: Engine) -> Result<Self, Error> {
        #[cfg(feature = "gpu")]
        if engine != Engine::Cpu {
            let picker = match pick_gpu::request_device(engine == Engine::Auto).await {
                Ok(Some((device, queue))) => Self::with_device(&device, &queue),
                Ok(None) => Ok(Self::cpu()),
                Err(error) => Err(error.into()),
            };
            return if engine == Engine::Auto { picker.or(Ok(Self::cpu())) } else { picker };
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

    /// The engine that answers: [`Engine::Gpu`] or [`Engine::Cpu`].
    ///
    /// ```
    /// # use snappick::*;
    /// # fn example(picker: &Picker) -> Result<(), Error> {
    /// println!("picking on the {}", picker.engine().name());
    /// # Ok(()) }
    /// ```
    pub const fn engine(&self) -> Engine {
        #[cfg(feature = "gpu")]
        if self.gpu.is_some() {
            return Engine::Gpu;
        }
        Engine::Cpu
    }

    /// Starts a query, and never waits for a GPU. The answer is that of this moment, whatever
    /// happens to the scene and the view afterwards. The CPU engine's ticket is ready at once.
    ///
    /// ```
    /// # use snappick::*;
    /// # async fn hover(picker: &Picker, scene: &Scene, view: &View) -> Result<(), Error> {
    /// let ticket = picker.request(scene, view, &Pick::at([640.0, 360.0]))?;
    /// let hit: Option<Hit> = ticket.await?;
    /// # Ok(()) }
    /// ```
    ///
    /// # Errors
    /// If the query is unusable, or the GPU cannot take it.
    #[inline]
    pub fn request<Q: Query>(
        &self,
        scene: &Scene,
        view: &View,
        query: &Q,
    ) -> Result<Ticket<Q::Answer>, Error> {
        #[cfg(feature = "gpu")]
        if let Some(gpu) = &self.gpu {
            return query.on_gpu(gpu, scene, view, Host::default());
        }
        query.on_cpu(scene, view).map(Ticket::ready)
    }

    /// [`Picker::request`], waited for.
    ///
    /// ```
    /// # use snappick::*;
    /// # fn click(picker: &Picker, scene: &Scene, view: &View) -> Result<(), Error> {
    /// if let Some(hit) = picker.query_blocking(scene, view, &Pick::at([640.0, 360.0]))? {
    ///     println!("{} at {}", hit.target, hit.point);
    /// }
    /// # Ok(()) }
    /// ```
    ///
    /// # Errors
    /// As [`Picker::request`], and if the device is lost.
    #[cfg(not(target_arch = "wasm32"))]
    #[inline]
    pub fn query_blocking<Q: Query>(
        &self,
        scene: &Scene,
        view: &View,
        query: &Q,
    ) -> Result<Q::Answer, Error> {
        match self.engine() {
            Engine::Gpu => self.request(scene, view, query)?.wait_blocking(),
            _ => query.on_cpu(scene, view),
        }
    }
}

#[cfg(feature = "gpu")]
impl Picker {
    /// A picker on the host's device. It needs no optional feature, and sets no callback there.
    ///
    /// ```
    /// # use snappick::*;
    /// # fn start(device: &wgpu::Device, queue: &wgpu::Queue) -> Result<(), Error> {
    /// let picker = Picker::with_device(device, queue)?;
    /// # Ok(()) }
    /// ```
    ///
    /// # Errors
    /// If the device cannot run the pass, as one with WebGL2's limits cannot.
    pub fn with_device(device: &wgpu::Device, queue: &wgpu::Queue) -> Result<Self, Error> {
        Ok(Self { gpu: Some(Gpu::new(device.clone(), queue.clone())?) })
    }

    /// [`Picker::request`], into the host's encoder or with the host's own drawing. The CPU engine
    /// leaves an encoder alone.
    ///
    /// ```
    /// # use snappick::*;
    /// # fn frame(picker: &Picker, scene: &Scene, view: &View, encoder: &mut wgpu::CommandEncoder) -> Result<(), Error> {
    /// let host = Host::default().with_encoder(encoder);
    /// let ticket = picker.request_with(scene, view, &Pick::at([640.0, 360.0]), host)?;
    /// # Ok(()) }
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
        match &self.gpu {
            Some(gpu) => query.on_gpu(gpu, scene, view, host),
            None => crate::query::without_pass(query, scene, view, &host),
        }
    }

    /// The adapter of the GPU engine.
    ///
    /// ```
    /// # use snappick::*;
    /// # fn example(picker: &Picker) -> Result<(), Error> {
    /// let adapter_name = picker.adapter_info().map(|info| info.name);
    /// # Ok(()) }
    /// ```
    pub fn adapter_info(&self) -> Option<wgpu::AdapterInfo> {
        self.gpu.as_ref().map(Gpu::adapter_info)
    }

    /// Bounds the GPU memory that geometry takes between requests; 256 MiB by default. Clusters are
    /// uploaded when a request first reaches them. One request that needs more holds it until it ends.
    ///
    /// ```
    /// # use snappick::*;
    /// # fn example(picker: &Picker) -> Result<(), Error> {
    /// picker.set_gpu_budget(64 << 20);
    /// # Ok(()) }
    /// ```
    pub fn set_gpu_budget(&self, bytes: u64) {
        self.gpu.iter().for_each(|gpu| gpu.set_budget_bytes(bytes));
    }

    /// What has been asked of the GPU so far. All zero on the CPU engine.
    ///
    /// ```
    /// # use snappick::*;
    /// # fn example(picker: &Picker) -> Result<(), Error> {
    /// println!("{} MiB of geometry", picker.gpu_stats().cluster_bytes >> 20);
    /// # Ok(()) }
    /// ```
    pub fn gpu_stats(&self) -> GpuStats {
        self.gpu.as_ref().map(Gpu::stats).unwrap_or_default()
    }

    /// Clears and reads back a 1×1 target: the least that a GPU pick can cost on this device, and
    /// so the yardstick for benchmarks. Does nothing on the CPU engine.
    ///
    /// ```
    /// # use snappick::*;
    /// # fn example(picker: &Picker) -> Result<(), Error> {
    /// let start = std::time::Instant::now();
    /// picker.empty_round_trip_blocking()?;
    /// let floor = start.elapsed();
    /// # Ok(()) }
    /// ```
    ///
    /// # Errors
    /// If the device is lost.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn empty_round_trip_blocking(&self) -> Result<(), Error> {
        Ok(self.gpu.as_ref().map_or(Ok(()), Gpu::empty_round_trip_blocking)?)
    }
}
