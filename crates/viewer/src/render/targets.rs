//! The images that are drawn into.

use snappick::glam::UVec2;
use snappick::wgpu;

/// Colours stay sRGB-encoded throughout, as egui expects of a texture.
pub(super) const COLOR_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
pub(super) const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

pub(super) struct Targets {
    /// Of `composed`. The others are `samples_across` times as wide and high.
    pub(super) size: UVec2,
    pub(super) samples_across: u32,
    pub(super) colors: wgpu::TextureView,
    pub(super) normals: wgpu::TextureView,
    pub(super) depths: wgpu::TextureView,
    pub(super) marks: wgpu::TextureView,
    pub(super) composed: wgpu::TextureView,
}

impl Targets {
    pub(super) fn new(device: &wgpu::Device, size: UVec2, samples_across: u32) -> Self {
        let image = |label, format, size: UVec2| {
            let texture = device.create_texture(&wgpu::TextureDescriptor {
                label: Some(label),
                size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
                mip_level_count: 1,
                sample_count: 1,
                dimension: wgpu::TextureDimension::D2,
                format,
                usage: wgpu::TextureUsages::RENDER_ATTACHMENT
                    | wgpu::TextureUsages::TEXTURE_BINDING,
                view_formats: &[],
            });
            texture.create_view(&Default::default())
        };
        Self {
            size,
            samples_across,
            colors: image("colors", COLOR_FORMAT, size * samples_across),
            normals: image("normals", COLOR_FORMAT, size * samples_across),
            depths: image("depths", DEPTH_FORMAT, size * samples_across),
            marks: image("marks", COLOR_FORMAT, size * samples_across),
            composed: image("composed", COLOR_FORMAT, size),
        }
    }
}

/// Starts a pass that clears its colour images.
pub(super) fn begin_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    label: &str,
    colors: &[(&wgpu::TextureView, wgpu::Color)],
    depth: Option<(&wgpu::TextureView, wgpu::LoadOp<f32>)>,
) -> wgpu::RenderPass<'a> {
    let store = wgpu::StoreOp::Store;
    let attachment = |&(view, clear)| {
        let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(clear), store };
        Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops })
    };
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some(label),
        color_attachments: &colors.iter().map(attachment).collect::<Vec<_>>(),
        depth_stencil_attachment: depth.map(|(view, load)| {
            wgpu::RenderPassDepthStencilAttachment {
                view,
                depth_ops: Some(wgpu::Operations { load, store }),
                stencil_ops: None,
            }
        }),
        ..Default::default()
    })
}
