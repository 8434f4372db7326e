//! Draws the scene into a texture for egui, in three passes: shading, marks, composition.
//!
//! Shading runs only when the view or the scene changes. A new hover or selection redraws just its
//! own primitives, as marks.

mod cut;
mod pipelines;
mod targets;
mod tiles;

use std::collections::BTreeSet;

use bytemuck::{Pod, Zeroable};
use eframe::{egui, egui_wgpu};
use snappick::glam::{DMat4, DVec3, Mat4, UVec2, Vec2, Vec4};
use snappick::wgpu::util::DeviceExt;
use snappick::{Scene, wgpu};

use self::cut::CutTiles;
use self::pipelines::{Look, Mark, Pipelines, Shape};
use self::targets::{Targets, begin_pass};
use self::tiles::{GpuTile, Tiles};
use crate::answers::OnShow;
use crate::camera::Turntable;
use crate::document::Part;

const BACKGROUND: wgpu::Color = wgpu::Color { r: 0.89, g: 0.915, b: 0.94, a: 1.0 };
/// In view space: above and to the left of the eye.
const SUN: DVec3 = DVec3::new(-0.42, 0.84, 0.34);
/// In a plan or a section, what lies beyond the cut is paler, so that the cut stands out.
const BEYOND_CUT_FADE: f32 = 0.5;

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

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct FrameUniform {
    clip_from_view: Mat4,
    sun: Vec4,
    height: Vec4,
    half_size_px: Vec2,
    fade: f32,
    padding: f32,
}

/// Padded to the alignment of dynamic offsets.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct TileUniform {
    view_from_tile: Mat4,
    section: Vec4,
    stroke_size_px: Vec4,
    padding: [Vec4; 10],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct ComposeUniform {
    depth_per_sample: Vec2,
    samples_across: u32,
    line_samples: u32,
}

pub(crate) struct Renderer {
    gpu: egui_wgpu::RenderState,
    pipelines: Pipelines,
    targets: Targets,
    texture: egui::TextureId,
    tiles: Tiles,
    cut: CutTiles,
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
            cut: CutTiles::default(),
            shaded: None,
            marked: Marks::default(),
        }
    }

    /// Drops everything of the scene drawn so far.
    pub(crate) fn forget(&mut self) {
        (self.tiles, self.cut, self.shaded) = Default::default();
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
            self.cut.update(&self.gpu.device, scene, &picture.on_show);
        }
        let lit_faces = Vec::from_iter(marks.lit_faces.iter().map(|own| (*own, [0; 4], None)));
        let lit_faces = GpuTile::of_world(&self.gpu.device, Look::LitFace, &lit_faces);
        let mut tiles = self.tiles.in_view(view);
        tiles.extend(self.cut.in_view(&picture.on_show).iter().chain(&lit_faces));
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

    /// Matrices are composed in f64, and only then rounded.
    fn bind_scene(&self, picture: &Picture, tiles: &[&GpuTile]) -> wgpu::BindGroup {
        let (view, world_from_view) = (&picture.on_show.view, picture.camera.world_from_view());
        let size_px = view.viewport().size_px();
        let in_view = |normal: DVec3, at_eye: f64| {
            (world_from_view.matrix3.transpose() * normal).extend(at_eye).as_vec4()
        };
        let (eye, site) = (world_from_view.translation, &picture.camera.site);
        let section_in_view =
            view.clip_planes().first().map(|plane| in_view(plane.normal(), plane.distance(eye)));
        let (up, bounds) = (site.axes.y_axis, site.core_bounds);
        let rise = bounds.size().y.max(1e-6 * site.diagonal());
        let is_drawing =
            !view.is_perspective() && tiles.iter().any(|tile| tile.look == Look::Outline);
        let frame = self.uniform(&[FrameUniform {
            clip_from_view: picture.camera.clip_from_view(size_px.x / size_px.y).as_mat4(),
            sun: SUN.extend(0.0).as_vec4(),
            height: in_view(up / rise, (up.dot(eye) - bounds.min.y) / rise),
            half_size_px: size_px.as_vec2() / 2.0,
            fade: if is_drawing { BEYOND_CUT_FADE } else { 0.0 },
            padding: 0.0,
        }]);
        let view_from_world = world_from_view.inverse();
        let placed = tiles.iter().map(|tile| TileUniform {
            view_from_tile: DMat4::from(view_from_world * tile.world_from_tile).as_mat4(),
            // What lies in the plane must not be cut away by its own rounding.
            section: (section_in_view.filter(|_| !matches!(tile.look, Look::Cap | Look::Outline)))
                .unwrap_or(Vec4::W),
            stroke_size_px: Vec4::splat(tile.stroke_size_px),
            ..Zeroable::zeroed()
        });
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
        let (targets, view) = (&self.targets, &picture.on_show.view);
        let samples_per_px = view.viewport().scale_factor() * f64::from(targets.samples_across);
        let sample_size = (view.world_per_px(1.0) / samples_per_px) as f32;
        let depth_per_sample = if view.is_perspective() {
            Vec2::X * sample_size
        } else {
            Vec2::Y * sample_size * picture.camera.clip_from_view(1.0).z_axis.z as f32
        };
        let line_samples = (samples_per_px / 2.0).ceil() as u32;
        let uniform = self.uniform(&[ComposeUniform {
            depth_per_sample,
            samples_across: targets.samples_across,
            line_samples,
        }]);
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
