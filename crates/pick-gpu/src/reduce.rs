//! Reduces an id image to one bit per item on the GPU, so that a marquee reads back kilobytes.

use pick_scene::cull::Stage;
use wgpu::BufferUsages;

use crate::device::Context;
use crate::targets::Target;
use crate::{pipelines, slot};

const WORKGROUP_SIDE: u32 = 8;

pub(crate) fn seen_bytes(stage: &Stage<'_>) -> u64 {
    (stage.item_counts().map(u64::from).sum::<u64>() / 32 + 1) * 4
}

#[derive(Debug)]
pub(crate) struct Reduction {
    pipeline: wgpu::ComputePipeline,
    bind_group: wgpu::BindGroup,
    seen: wgpu::Buffer,
}

impl Reduction {
    pub(crate) fn new(context: &Context, stage: &Stage<'_>, target: &Target, mask: &[u32]) -> Self {
        let device = &context.device;
        let pipeline = context.reduce.get_or_init(|| {
            device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some("snappick reduce"),
                layout: None,
                module: &pipelines::shader(device, "snappick reduce", pick_shaders::REDUCE),
                entry_point: None,
                compilation_options: Default::default(),
                cache: None,
            })
        });
        let filled = |label: &str, words: &[u32]| {
            let buffer = slot::buffer(
                device,
                label,
                size_of_val(words).max(4) as u64,
                BufferUsages::STORAGE,
            );
            context.queue.write_buffer(&buffer, 0, bytemuck::cast_slice(words));
            buffer
        };
        let first_bits: Vec<u32> = stage
            .item_counts()
            .scan(0, |next, count| Some(std::mem::replace(next, *next + count)))
            .collect();
        let (mask, first_bits) =
            (filled("snappick mask", mask), filled("snappick slots", &first_bits));
        let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC;
        let seen = slot::buffer(device, "snappick seen", seen_bytes(stage), usage);
        let resources = [
            wgpu::BindingResource::TextureView(&target.colors[0]),
            mask.as_entire_binding(),
            first_bits.as_entire_binding(),
            seen.as_entire_binding(),
        ];
        let entries: Vec<_> = (0..)
            .zip(resources)
            .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
            .collect();
        let bind_group = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("snappick reduce"),
            layout: &pipeline.get_bind_group_layout(0),
            entries: &entries,
        });
        Self { pipeline: pipeline.clone(), bind_group, seen }
    }

    pub(crate) fn record(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        target: &Target,
        into: &wgpu::Buffer,
    ) {
        let descriptor =
            wgpu::ComputePassDescriptor { label: Some("snappick reduce"), timestamp_writes: None };
        let mut pass = encoder.begin_compute_pass(&descriptor);
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.bind_group, &[]);
        pass.dispatch_workgroups(
            target.size.x.div_ceil(WORKGROUP_SIDE),
            target.size.y.div_ceil(WORKGROUP_SIDE),
            1,
        );
        drop(pass);
        encoder.copy_buffer_to_buffer(&self.seen, 0, into, 0, self.seen.size());
    }
}
