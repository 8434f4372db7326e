//! The least that any GPU pick can cost, as the yardstick for benchmarks.
#![cfg(not(target_arch = "wasm32"))]

use std::sync::Arc;

use glam::UVec2;

use crate::device::lock;
use crate::error::{catching, poll};
use crate::readback::{Mapping, Signal};
use crate::targets::{FORMATS, TEXEL_BYTES, attachment, cleared};
use crate::{Gpu, GpuError, slot};

impl Gpu {
    /// Clears a 1×1 target, reads it back and waits for that.
    ///
    /// # Errors
    /// If the device is lost.
    pub fn empty_round_trip_blocking(&self) -> Result<(), GpuError> {
        let (device, queue) = (&self.0.context.device, &self.0.context.queue);
        let mut floor = lock(&self.0.floor);
        catching(device, || {
            let (view, buffer) = floor.get_or_insert_with(|| {
                let bytes = TEXEL_BYTES[0].into();
                let buffer =
                    slot::buffer(device, "snappick floor", bytes, wgpu::BufferUsages::MAP_READ);
                (attachment(device, UVec2::ONE, FORMATS[0]), buffer)
            });
            let mut encoder = device.create_command_encoder(&Default::default());
            drop(encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                color_attachments: &[Some(cleared(view, wgpu::StoreOp::Store))],
                ..Default::default()
            }));
            let into = wgpu::TexelCopyBufferInfo { buffer, layout: Default::default() };
            encoder.copy_texture_to_buffer(
                view.texture().as_image_copy(),
                into,
                view.texture().size(),
            );
            let signal = Arc::new(Signal::default());
            encoder.map_buffer_on_submit(buffer, wgpu::MapMode::Read, .., signal.callback());
            queue.submit([encoder.finish()]);
            while signal.mapping() == Mapping::Pending {
                poll(device, wgpu::PollType::wait_indefinitely())?;
            }
            drop(buffer.get_mapped_range(..).map_err(|_| GpuError::DeviceLost)?);
            buffer.unmap();
            Ok(())
        })?
    }
}
