//! Draws the scene into a texture for egui, in three passes: shading, marks, composition.
//!
//! Shading runs only when the view or the scene changes. A new hover or selection redraws just its
//! own primitives, as marks.

mod pipelines;
mod profile;
mod targets;
mod tiles;
mod uniforms;

use std::collections::BTreeSet;

use bytemuck::{Pod, Zeroable};
use eframe::{egui, egui_wgpu};
use snappick::glam::{DVec3, UVec2};
use snappick::wgpu::util::DeviceExt;
use snappick::{Scene, wgpu};

use self::pipelines::{Look, Mark, Pipelines, Shape};
use self::profile::Profile;
use self::targets::{Targets, begin_pass};
use self::tiles::{GpuTile, Tiles};
use self::uniforms::{ComposeUniform, FrameUniform, TileUniform};
use crate::camera::Turntable;
use crate::document::Part;
use crate::queries::OnShow;

const BACKGROUND: wgpu::Color = wgpu::Color { r: 0.89, g: 0.915, b: 0.94, a: 1.0 };

/// All that the shading depends on.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Picture {
    pub(crate) on_show: OnShow,
    pub(crate) camera: Turntable,
    /// Four samples a pixel.
    pub(crate) smooth: bool,
}

/// What is highlighted.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Marks {
    pub(crate) selection: BTreeSet<Part>,
    pub(crate) hovered: BTreeSet<Part>,
    pub(crate) lit_faces: Vec<[DVec3; 3]>,
}

pub(crate) struct Renderer {
    gpu: egui_wgpu::RenderState,
    pipelines: Pipelines,
    targets: Targets,
    texture: egui::TextureId,
    tiles: Tiles,
    profile: Profile,
    shaded: Option<Picture>,
    marked: Marks,
}

impl Renderer {
    pub(crate) fn new(gpu: &egui_wgpu::RenderState) -> Self {
        let targets = Targets::new(&gpu.device, UVec2::ONE, 1);
        let texture = gpu.renderer.write().register_native_texture(
            &gpu.device,
            &targets.composed,
            wgpu::FilterMode::Nearest,
        );
        Self {
            gpu: gpu.clone(),
            pipelines: Pipelines::new(&gpu.device),
            targets,
            texture,
            tiles: Tiles::default(),
            profile: Profile::default(),
            shaded: None,
            marked: Marks::default(),
        }
    }

    /// Drops everything of the scene drawn so far.
    pub(crate) fn forget(&mut self) {
        (self.tiles, self.profile, self.shaded) = Default::default();
    }

    /// Brings the texture up to date.
    pub(crate) fn draw(
        &mut self,
        scene: &Scene,
        picture: Picture,
        marks: Marks,
    ) -> egui::TextureId {
        let is_shaded = self.shaded.as_ref() == Some(&picture);
        if is_shaded && self.marked == marks {
            return self.texture;
        }
        let view = &picture.on_show.view;
        if !is_shaded {
            self.resize(&picture);
            self.tiles.update(&self.gpu.device, scene, view);
            self.profile.update(&self.gpu.device, scene, &picture.on_show);
        }
        let lit_faces = Vec::from_iter(marks.lit_faces.iter().map(|own| (*own, [0; 4], None)));
        let lit_faces = GpuTile::of_world(&self.gpu.device, Look::LitFace, &lit_faces);
        let mut tiles = self.tiles.in_view(view);
        tiles.extend(self.profile.in_view(&picture.on_show).iter().chain(&lit_faces));
        let bindings = self.bind_scene(&picture, &tiles);
        let batch =
            Batch { tiles: &tiles, bindings: &bindings, is_cut: !view.clip_planes().is_empty() };
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        if !is_shaded {
            self.shade(&mut encoder, &batch);
        }
        self.mark(&mut encoder, &batch, &marks);
        self.compose(&mut encoder, &picture);
        self.gpu.queue.submit([encoder.finish()]);
        (self.shaded, self.marked) = (Some(picture), marks);
        self.texture
    }

    fn resize(&mut self, picture: &Picture) {
        let (device, viewport) = (&self.gpu.device, picture.on_show.view.viewport());
        let largest = device.limits().max_texture_dimension_2d;
        let size = (viewport.size_px() * viewport.scale_factor())
            .round()
            .as_uvec2()
            .clamp(UVec2::ONE, UVec2::splat(largest));
        let samples_across =
            if picture.smooth && 2 * size.max_element() <= largest { 2 } else { 1 };
        if (size, samples_across) != (self.targets.size, self.targets.samples_across) {
            self.targets = Targets::new(device, size, samples_across);
            let (image, filter) = (&self.targets.composed, wgpu::FilterMode::Nearest);
            self.gpu.renderer.write().update_egui_texture_from_wgpu_texture(
                device,
                image,
                filter,
                self.texture,
            );
        }
    }

    fn uniform<T: Pod>(&self, values: &[T]) -> wgpu::Buffer {
        self.gpu.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: Some("uniforms"),
            contents: bytemuck::cast_slice(values),
            usage: wgpu::BufferUsages::UNIFORM,
        })
    }

    fn bind<const N: usize>(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: [wgpu::BindingResource<'_>; N],
    ) -> wgpu::BindGroup {
        let entries: Vec<_> = (0..)
            .zip(resources)
            .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
            .collect();
        self.gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("viewer"),
            layout,
            entries: &entries,
        })
    }

    fn bind_scene(&self, picture: &Picture, tiles: &[&GpuTile]) -> wgpu::BindGroup {
        let has_profile = tiles.iter().any(|tile| tile.look == Look::Outline);
        let frame = self.uniform(&[FrameUniform::new(picture, has_profile)]);
        let placed = TileUniform::of_each(picture, tiles);
        // One more, because a binding cannot be empty.
        let buffer = self.uniform(&placed.chain([Zeroable::zeroed()]).collect::<Vec<_>>());
        let size = wgpu::BufferSize::new(size_of::<TileUniform>() as u64);
        let tile =
            wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer: &buffer, offset: 0, size });
        self.bind(&self.pipelines.scene_layout, [frame.as_entire_binding(), tile])
    }

    fn shade(&self, encoder: &mut wgpu::CommandEncoder, batch: &Batch<'_>) {
        let Self { targets, pipelines, .. } = self;
        let colors = [(&targets.colors, BACKGROUND), (&targets.normals, wgpu::Color::TRANSPARENT)];
        let mut pass = begin_pass(
            encoder,
            "shade",
            &colors,
            Some((&targets.depths, wgpu::LoadOp::Clear(0.0))),
        );
        for (index, tile) in batch.tiles.iter().enumerate() {
            batch.bind_tile(&mut pass, index);
            pass.set_pipeline(match tile.look {
                Look::Opaque => &pipelines.opaque[batch.shape(tile) as usize],
                Look::Glass => &pipelines.glass[batch.shape(tile) as usize],
                Look::Points => &pipelines.points,
                Look::Cap => &pipelines.caps,
                Look::Outline => &pipelines.outlines,
                Look::LitFace => continue,
            });
            tile.draw(&mut pass, 0..tile.len);
        }
    }

    fn mark(&self, encoder: &mut wgpu::CommandEncoder, batch: &Batch<'_>, marks: &Marks) {
        let colors = [(&self.targets.marks, wgpu::Color::TRANSPARENT)];
        let mut pass =
            begin_pass(encoder, "marks", &colors, Some((&self.targets.depths, wgpu::LoadOp::Load)));
        for (mark, parts) in [
            (Mark::SelectedAnywhere, &marks.selection),
            (Mark::SelectedVisible, &marks.selection),
            (Mark::Hovered, &marks.hovered),
        ] {
            for (index, tile) in batch.tiles.iter().enumerate().filter(|_| !parts.is_empty()) {
                let runs = tile.runs.chunk_by(|a, b| a.0.is_in(parts) == b.0.is_in(parts));
                for runs in runs.filter(|runs| runs[0].0.is_in(parts)) {
                    batch.bind_tile(&mut pass, index);
                    pass.set_pipeline(
                        &self.pipelines.marks[mark as usize][batch.shape(tile) as usize],
                    );
                    tile.draw(&mut pass, runs[0].1.start..runs[runs.len() - 1].1.end);
                }
            }
        }
        for (index, tile) in batch.tiles.iter().enumerate() {
            if tile.look == Look::LitFace {
                batch.bind_tile(&mut pass, index);
                pass.set_pipeline(&self.pipelines.lit_faces);
                tile.draw(&mut pass, 0..tile.len);
            }
        }
    }

    fn compose(&self, encoder: &mut wgpu::CommandEncoder, picture: &Picture) {
        let targets = &self.targets;
        let uniform = self.uniform(&[ComposeUniform::new(picture, targets.samples_across)]);
        let image = wgpu::BindingResource::TextureView;
        let resources = [
            uniform.as_entire_binding(),
            image(&targets.colors),
            image(&targets.normals),
            image(&targets.depths),
            image(&targets.marks),
        ];
        let bindings = self.bind(&self.pipelines.compose_layout, resources);
        let mut pass = begin_pass(encoder, "compose", &[(&targets.composed, BACKGROUND)], None);
        pass.set_pipeline(&self.pipelines.compose);
        pass.set_bind_group(0, &bindings, &[]);
        pass.draw(0..3, 0..1);
    }
}

/// The tiles of one frame, with their uniforms.
struct Batch<'a> {
    tiles: &'a [&'a GpuTile],
    bindings: &'a wgpu::BindGroup,
    is_cut: bool,
}

impl Batch<'_> {
    fn bind_tile(&self, pass: &mut wgpu::RenderPass<'_>, index: usize) {
        pass.set_bind_group(0, self.bindings, &[(index * size_of::<TileUniform>()) as u32]);
    }

    /// A mesh that is not closed has no cap, so a cut shows its back faces.
    fn shape(&self, tile: &GpuTile) -> Shape {
        if self.is_cut && tile.shape == Shape::OneSided { Shape::TwoSided } else { tile.shape }
    }
}
