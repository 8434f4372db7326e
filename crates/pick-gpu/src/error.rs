/// The GPU could not answer. Never a miss.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GpuError {
    /// No adapter or device could be had.
    #[error("no usable GPU ({0}); install a Vulkan driver, or use the CPU engine")]
    NoDevice(String),
    /// The device lacks something that the pass needs.
    #[error("the device's limit `{name}` is {allowed}, and this needs {needed}")]
    #[non_exhaustive]
    Limit {
        /// The field of `wgpu::Limits`.
        name: &'static str,
        /// Its value.
        allowed: u64,
        /// What it would have to be.
        needed: u64,
    },
    /// The device is gone.
    #[error("the GPU device was lost; make a new picker, which can use the same scene")]
    DeviceLost,
    /// An allocation failed.
    #[error(
        "the GPU is out of memory; ask for a smaller image, or lower the picker's memory budget"
    )]
    OutOfMemory,
    /// The commands never ran.
    #[error("the encoder that holds the request was dropped, or has not been submitted")]
    NotSubmitted,
    /// wgpu refused the commands, for example those that the host drew into the pass.
    #[error("the GPU refused the pick pass: {0}")]
    Rejected(String),
    /// A pixel names nothing that was drawn.
    #[error("the GPU returned a pixel that names nothing in the scene")]
    BadPixel,
}

impl GpuError {
    pub(crate) fn check_limit(name: &'static str, allowed: u64, needed: u64) -> Result<(), Self> {
        if needed > allowed { Err(Self::Limit { name, allowed, needed }) } else { Ok(()) }
    }
}

/// Runs `work`, and turns what wgpu would report to the host's error handler into a result.
///
/// In a browser errors arrive later. There a failed pass shows in the serial number read back.
pub(crate) fn catching<T>(device: &wgpu::Device, work: impl FnOnce() -> T) -> Result<T, GpuError> {
    use std::task::{Context, Poll, Waker};
    use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};

    if cfg!(target_arch = "wasm32") {
        return Ok(work());
    }
    // Separate bindings, so that they drop in the right order if the host's drawing panics.
    let internal = device.push_error_scope(Internal);
    let validation = device.push_error_scope(Validation);
    let memory = device.push_error_scope(OutOfMemory);
    let value = work();
    let errors = [memory, validation, internal].map(|scope| {
        match std::pin::pin!(scope.pop()).poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(error) => error,
            Poll::Pending => None,
        }
    });
    match errors.into_iter().flatten().next() {
        None => Ok(value),
        Some(wgpu::Error::OutOfMemory { .. }) => Err(GpuError::OutOfMemory),
        Some(_) if is_lost(device) => Err(GpuError::DeviceLost),
        Some(error) => Err(GpuError::Rejected(
            error.to_string().split_whitespace().collect::<Vec<_>>().join(" "),
        )),
    }
}

/// A lost device reports nothing, and makes invalid objects whose use is then a validation error.
fn is_lost(device: &wgpu::Device) -> bool {
    let _validation = device.push_error_scope(wgpu::ErrorFilter::Validation);
    let _memory = device.push_error_scope(wgpu::ErrorFilter::OutOfMemory);
    let probe = device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("snappick probe"),
        size: wgpu::MAP_ALIGNMENT,
        usage: wgpu::BufferUsages::MAP_WRITE,
        mapped_at_creation: true,
    });
    probe.get_mapped_range_mut(..).is_err()
}

/// Polls the device. When the driver reports it lost, wgpu panics and calls no map's callback.
pub(crate) fn poll(device: &wgpu::Device, how: wgpu::PollType) -> Result<(), GpuError> {
    let poll = std::panic::AssertUnwindSafe(|| device.poll(how));
    std::panic::catch_unwind(poll).ok().and_then(Result::ok).map(drop).ok_or(GpuError::DeviceLost)
}
