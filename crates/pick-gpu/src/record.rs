//! One request: everything that can fail comes first, so that a host's encoder is never spoiled.

use std::sync::Arc;

use pick_core::Window;

use crate::device::{Context, Recorder, lock};
use crate::error::catching;
use crate::host::HostDraw;
use crate::layout::Frame;
use crate::pixels::ReadLayout;
use crate::readback::Signal;
use crate::reduce::{Reduction, seen_bytes};
use crate::slot::{Pool, Slot};
use crate::targets::{Target, Targets, cleared};
use crate::{Gpu, GpuError, Host, HostPass, Job, Read, Readback};

/// A request whose buffers are written.
struct Prepared {
    slot: Slot,
    target: Target,
    reduction: Option<Reduction>,
    layout: ReadLayout,
}

impl Gpu {
    /// Culls, uploads and records a job. Never waits for the GPU.
    ///
    /// # Errors
    /// If the job passes a limit of the device, memory runs out, or wgpu rejects the host's drawing.
    pub fn start(&self, job: &Job<'_>, host: Host<'_>) -> Result<Readback, GpuError> {
        let context = &self.0.context;
        let layout = read_layout(context, job)?;
        let recorder = &mut *lock(&self.0.recorder);
        let serial = (recorder.stats.passes as u32).wrapping_add(1).max(1);
        let prepared = catching(&context.device, || {
            let slot = lock(&self.0.pool).take(&context.device, layout.byte_len());
            recorder.prepare(context, job, layout, slot, serial)
        });
        let prepared = prepared.inspect_err(|_| {
            // Whatever was just made may be invalid, so none of it is kept.
            recorder.clusters.clear();
            recorder.targets = Targets::default();
            *lock(&self.0.pool) = Pool::default();
        })?;

        let signal = Arc::new(Signal::default());
        let submission = catching(&context.device, || {
            let record = |encoder: &mut wgpu::CommandEncoder| {
                recorder.record_pass(context, encoder, job, &prepared, host.draw);
                record_readback(encoder, &prepared, &signal);
                recorder.stats.maps += 1;
            };
            if let Some(encoder) = host.encoder {
                record(encoder);
                return None;
            }
            let mut encoder = context.device.create_command_encoder(&Default::default());
            record(&mut encoder);
            Some(context.queue.submit([encoder.finish()]))
        });
        recorder.clusters.trim();
        recorder.list.clear();
        let (shared, slot) = (Arc::clone(&self.0), Some(prepared.slot));
        Ok(Readback { submission: submission?, shared, slot, signal, layout, serial })
    }
}

fn read_layout(context: &Context, job: &Job<'_>) -> Result<ReadLayout, GpuError> {
    let size = job.grid().saturating_mul(job.size_texels);
    let max_side = context.limits.max_texture_dimension_2d.into();
    GpuError::check_limit("max_texture_dimension_2d", max_side, size.max_element().into())?;
    let (attachments, seen_bytes) = match job.read {
        Read::Ids => (1, 0),
        Read::IdsAndDepths => (2, 0),
        Read::All => (3, 0),
        Read::Seen(_) => (0, seen_bytes(&job.stage)),
    };
    let layout = ReadLayout { size, attachments, seen_bytes };
    GpuError::check_limit("max_buffer_size", context.limits.max_buffer_size, layout.byte_len())?;
    Ok(layout)
}

impl Recorder {
    fn prepare(
        &mut self,
        context: &Context,
        job: &Job<'_>,
        layout: ReadLayout,
        mut slot: Slot,
        serial: u32,
    ) -> Prepared {
        self.list.fill(context, &mut self.clusters, job);
        self.clusters.flush(context);
        let near = |centre: &_| Window::new(job.view, *centre, job.size_px).depth_range()[0];
        let nearest = || job.centres_px.iter().map(near).fold(f64::from(f32::MAX), f64::min);
        let frame = Frame {
            half_size_px: (job.size_px / 2.0).as_vec2().into(),
            size_texels: job.size_texels.into(),
            clip_depth: if job.view.is_perspective() {
                (nearest() as f32 / 2.0).max(1e-20)
            } else {
                0.0
            },
            serial,
            padding: [0; 2],
        };
        for (index, part) in self.list.parts.iter_mut().enumerate() {
            part.pack(&frame, &mut self.bytes);
            slot.write_frame(context, index, &self.bytes);
        }
        self.bytes.clear();
        self.bytes.shrink_to(1 << 20);
        let target = self.targets.get(&context.device, layout.size);
        let reduction = match job.read {
            Read::Seen(mask) => Some(Reduction::new(context, &job.stage, &target, mask)),
            _ => None,
        };
        self.stats.triangles += self.list.triangle_count();
        self.stats.read_bytes += layout.byte_len();
        Prepared { slot, target, reduction, layout }
    }

    fn record_pass(
        &mut self,
        context: &Context,
        encoder: &mut wgpu::CommandEncoder,
        job: &Job<'_>,
        Prepared { slot, target, layout, .. }: &Prepared,
        host_draw: Option<HostDraw<'_>>,
    ) {
        use wgpu::StoreOp::{Discard, Store};
        let store = |attachment: usize| {
            if attachment < layout.attachments.max(1) { Store } else { Discard }
        };
        self.stats.passes += 1;
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("snappick"),
            color_attachments: &[0, 1, 2].map(|i| Some(cleared(&target.colors[i], store(i)))),
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &target.depth_test,
                depth_ops: Some(wgpu::Operations {
                    load: wgpu::LoadOp::Clear(0.0),
                    store: Discard,
                }),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        let mut current = (job.centres_px.len() == 1).then_some(0);
        let mut select_window = |pass: &mut wgpu::RenderPass<'_>, window: u32| {
            if current.replace(window) != Some(window) {
                let (origin, size) = (job.origin_texel(window), job.size_texels);
                pass.set_viewport(
                    origin.x as f32,
                    origin.y as f32,
                    size.x as f32,
                    size.y as f32,
                    0.0,
                    1.0,
                );
            }
        };

        for (part, frame) in self.list.parts.iter().zip(&slot.frames) {
            pass.set_bind_group(0, &frame.bind_group, &[]);
            for call in &part.calls {
                select_window(&mut pass, call.window);
                // wgpu drops a pipeline or bind group that is already set.
                let vertices = if let Some(page) = call.page {
                    pass.set_pipeline(&context.pipelines.surface);
                    pass.set_bind_group(1, self.clusters.bind_group(page), &[]);
                    3
                } else {
                    pass.set_pipeline(&context.pipelines.stroke);
                    6
                };
                pass.draw(call.primitives.start * vertices..call.primitives.end * vertices, 0..1);
            }
        }
        if let Some(draw) = host_draw {
            for (index, &centre) in (0..).zip(job.centres_px) {
                select_window(&mut pass, index);
                draw(
                    &mut pass,
                    &HostPass {
                        stage: job.stage,
                        window: Window::new(job.view, centre, job.size_px),
                    },
                );
            }
        }
    }
}

fn record_readback(encoder: &mut wgpu::CommandEncoder, prepared: &Prepared, signal: &Arc<Signal>) {
    let Prepared { slot, target, reduction, layout } = prepared;
    for (attachment, view) in target.colors[..layout.attachments].iter().enumerate() {
        let layout = wgpu::TexelCopyBufferLayout {
            offset: layout.offset(attachment),
            bytes_per_row: Some(layout.row_bytes(attachment)),
            rows_per_image: None,
        };
        let into = wgpu::TexelCopyBufferInfo { buffer: &slot.readback, layout };
        encoder.copy_texture_to_buffer(view.texture().as_image_copy(), into, view.texture().size());
    }
    if let Some(reduction) = reduction {
        reduction.record(encoder, target, &slot.readback);
    }
    let serial_offset = std::mem::offset_of!(Frame, serial) as u64;
    encoder.copy_buffer_to_buffer(
        &slot.frames[0].buffer,
        serial_offset,
        &slot.readback,
        layout.serial_offset(),
        4,
    );
    encoder.map_buffer_on_submit(
        &slot.readback,
        wgpu::MapMode::Read,
        ..layout.byte_len(),
        signal.callback(),
    );
}
