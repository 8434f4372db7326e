//! The buffers of one request in flight, and their pool.

use std::sync::Arc;

use wgpu::BufferUsages;

use crate::device::Context;
use crate::layout::Frame;
use crate::pipelines::FRAME_BINDINGS;
use crate::readback::{Mapping, Signal};

const MAX_POOLED: usize = 64;
/// Enough for any pick and most snaps, so that buffers are not made again as the cursor moves.
const MIN_FRAME_BYTES: u64 = 64 << 10;
const MAX_POOLED_BYTES: u64 = 2 << 20;

#[derive(Debug)]
pub(crate) struct FrameBuffer {
    pub(crate) buffer: wgpu::Buffer,
    pub(crate) bind_group: wgpu::BindGroup,
}

#[derive(Debug)]
pub(crate) struct Slot {
    /// One for each part of the pass.
    pub(crate) frames: Vec<FrameBuffer>,
    pub(crate) readback: wgpu::Buffer,
}

pub(crate) fn buffer(
    device: &wgpu::Device,
    label: &str,
    size: u64,
    usage: BufferUsages,
) -> wgpu::Buffer {
    let usage = usage | BufferUsages::COPY_DST;
    device.create_buffer(&wgpu::BufferDescriptor {
        label: Some(label),
        size,
        usage,
        mapped_at_creation: false,
    })
}

impl Slot {
    pub(crate) fn write_frame(&mut self, context: &Context, part: usize, bytes: &[u8]) {
        if self.frames.get(part).is_none_or(|frame| frame.buffer.size() < bytes.len() as u64) {
            let size = (bytes.len() as u64).next_power_of_two().max(MIN_FRAME_BYTES);
            let usage = BufferUsages::STORAGE | BufferUsages::UNIFORM | BufferUsages::COPY_SRC;
            let buffer = buffer(
                &context.device,
                "snappick frame",
                size.min(context.max_binding_bytes),
                usage,
            );
            let entries = std::array::from_fn::<_, { FRAME_BINDINGS as usize }, _>(|binding| {
                let size =
                    wgpu::BufferSize::new(if binding == 0 { size_of::<Frame>() as u64 } else { 0 });
                let resource = wgpu::BindingResource::Buffer(wgpu::BufferBinding {
                    buffer: &buffer,
                    offset: 0,
                    size,
                });
                wgpu::BindGroupEntry { binding: binding as u32, resource }
            });
            let bind_group = context.device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: Some("snappick frame"),
                layout: &context.pipelines.frame_layout,
                entries: &entries,
            });
            self.frames.truncate(part);
            self.frames.push(FrameBuffer { buffer, bind_group });
        }
        context.queue.write_buffer(&self.frames[part].buffer, 0, bytes);
    }

    fn byte_len(&self) -> u64 {
        self.readback.size() + self.frames.iter().map(|frame| frame.buffer.size()).sum::<u64>()
    }
}

#[derive(Debug, Default)]
pub(crate) struct Pool {
    idle: Vec<Slot>,
    /// Of dropped tickets. The GPU may still write to them.
    abandoned: Vec<(Slot, Arc<Signal>)>,
}

impl Pool {
    pub(crate) fn take(&mut self, device: &wgpu::Device, readback_bytes: u64) -> Slot {
        let ended = |(_, signal): &mut (Slot, Arc<Signal>)| signal.mapping() != Mapping::Pending;
        for (slot, signal) in self.abandoned.extract_if(.., ended) {
            if signal.mapping() == Mapping::Mapped && self.idle.len() < MAX_POOLED {
                slot.readback.unmap();
                self.idle.push(slot);
            }
        }
        match self.idle.iter().rposition(|slot| slot.readback.size() >= readback_bytes) {
            Some(index) => self.idle.swap_remove(index),
            None => {
                let size = readback_bytes.max(256);
                Slot {
                    frames: Vec::new(),
                    readback: buffer(device, "snappick readback", size, BufferUsages::MAP_READ),
                }
            }
        }
    }

    /// Takes back a slot that is not mapped.
    pub(crate) fn give(&mut self, slot: Slot) {
        if slot.byte_len() <= MAX_POOLED_BYTES {
            self.idle.drain(..(self.idle.len() + 1).saturating_sub(MAX_POOLED));
            self.idle.push(slot);
        }
    }

    pub(crate) fn abandon(&mut self, slot: Slot, signal: Arc<Signal>) {
        if slot.byte_len() <= MAX_POOLED_BYTES && self.abandoned.len() < MAX_POOLED {
            self.abandoned.push((slot, signal));
        }
    }

    pub(crate) fn byte_len(&self) -> u64 {
        self.idle
            .iter()
            .chain(self.abandoned.iter().map(|(slot, _)| slot))
            .map(Slot::byte_len)
            .sum()
    }
}
