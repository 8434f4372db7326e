//! A device that is opened when it is first wanted, while its caller goes on.

use std::pin::Pin;

use futures_util::FutureExt;
use futures_util::future::Shared;
use pick_gpu::{Adapter, Gpu, GpuError};

/// It can go to another thread wherever wgpu's types can, which in a browser depends on a feature.
pub(crate) trait Open: Future<Output = Result<Gpu, GpuError>> + wgpu::WasmNotSend {}

impl<F: Future<Output = Result<Gpu, GpuError>> + wgpu::WasmNotSend> Open for F {}

/// Starts when it is first polled. All clones get the same device.
pub(crate) type Opening = Shared<Pin<Box<dyn Open>>>;

fn shared(open: impl Open + 'static) -> Opening {
    (Box::pin(open) as Pin<Box<dyn Open>>).shared()
}

pub(crate) fn finished(gpu: Gpu) -> Opening {
    let opening = shared(std::future::ready(Ok(gpu)));
    opening.clone().now_or_never();
    opening
}

#[cfg(target_arch = "wasm32")]
pub(crate) fn on_first_poll(adapter: Adapter) -> Opening {
    shared(Gpu::open_on(adapter))
}

/// Natively wgpu opens a device and compiles shaders on the thread that polls, which may be a frame
/// loop's. So that is done on a thread of its own.
#[cfg(not(target_arch = "wasm32"))]
pub(crate) fn on_first_poll(adapter: Adapter) -> Opening {
    shared(async {
        let (open, opened) = Gpu::open_on(adapter).remote_handle();
        let _thread =
            pick_gpu::JoinedThread::spawn("snappick opening", || pollster::block_on(open))
                .map_err(|error| GpuError::NoDevice(error.to_string()))?;
        opened.await
    })
}
