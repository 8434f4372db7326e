//! The render pipelines and their layouts.

use snappick::wgpu::{self, ColorWrites, CompareFunction, Face};

use super::targets::{COLOR_FORMAT, DEPTH_FORMAT};
use super::tiles::Vertex;

const SCENE_WGSL: &str = include_str!("scene.wgsl");

/// How a tile is shaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Look {
    Opaque,
    Glass,
    Points,
    Cap,
    Outline,
    /// It only marks what is drawn in its place.
    LitFace,
}

/// What a tile's primitives are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    OneSided,
    TwoSided,
    Strokes,
}

/// A channel of the marks image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mark {
    SelectedAnywhere,
    SelectedVisible,
    Hovered,
}

const SHAPES: [Shape; 3] = [Shape::OneSided, Shape::TwoSided, Shape::Strokes];

/// Arrays of three are by [`Shape`].
pub(super) struct Pipelines {
    pub(super) scene_layout: wgpu::BindGroupLayout,
    pub(super) opaque: [wgpu::RenderPipeline; 3],
    pub(super) glass: [wgpu::RenderPipeline; 3],
    pub(super) points: wgpu::RenderPipeline,
    pub(super) caps: wgpu::RenderPipeline,
    pub(super) outlines: wgpu::RenderPipeline,
    pub(super) lit_faces: wgpu::RenderPipeline,
    /// By [`Mark`] first.
    pub(super) marks: [[wgpu::RenderPipeline; 3]; 3],
    pub(super) compose_layout: wgpu::BindGroupLayout,
    pub(super) compose: wgpu::RenderPipeline,
}

impl Pipelines {
    pub(super) fn new(device: &wgpu::Device) -> Self {
        let uniform = |has_dynamic_offset| wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset,
            min_binding_size: None,
        };
        let image = wgpu::BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable: false },
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let scene_wgsl = [snappick::shaders::LINE, SCENE_WGSL].concat();
        let scene = Program::new(device, "scene", &scene_wgsl, &[uniform(false), uniform(true)]);
        let compose = Program::new(
            device,
            "compose",
            include_str!("compose.wgsl"),
            &[uniform(false), image, image, image, image],
        );

        let target = |blend, write_mask| {
            Some(wgpu::ColorTargetState { format: COLOR_FORMAT, blend, write_mask })
        };
        let plain = || target(None, ColorWrites::ALL);
        let depth = |compare, writes| wgpu::DepthStencilState {
            format: DEPTH_FORMAT,
            depth_write_enabled: Some(writes),
            depth_compare: Some(compare),
            stencil: Default::default(),
            bias: Default::default(),
        };
        let shaded = |shape, targets: &[_], writes| {
            let fragment =
                if shape == Shape::Strokes { "stroke_fragment" } else { "surface_fragment" };
            let cull = (shape == Shape::OneSided).then_some(Face::Back);
            scene.for_tiles(shape, cull, fragment, targets, depth(CompareFunction::Greater, writes))
        };
        let blended = [
            target(Some(wgpu::BlendState::ALPHA_BLENDING), ColorWrites::COLOR),
            target(None, ColorWrites::empty()),
        ];
        let mark = |channel, compare| {
            SHAPES.map(|shape| {
                let cull = (shape == Shape::OneSided).then_some(Face::Back);
                scene.for_tiles(
                    shape,
                    cull,
                    "mark_fragment",
                    &[target(None, channel)],
                    depth(compare, false),
                )
            })
        };
        // A lit face's triangles are not those that were drawn, so their depths round otherwise.
        let bias = wgpu::DepthBiasState { constant: 256, slope_scale: 0.5, clamp: 0.0 };
        let nearer = wgpu::DepthStencilState { bias, ..depth(CompareFunction::Greater, false) };
        let unculled = |shape, fragment, depth| {
            scene.for_tiles(shape, None, fragment, &[plain(), plain()], depth)
        };
        Self {
            opaque: SHAPES.map(|shape| shaded(shape, &[plain(), plain()], true)),
            glass: SHAPES.map(|shape| shaded(shape, &blended, false)),
            points: unculled(
                Shape::Strokes,
                "point_fragment",
                depth(CompareFunction::Greater, true),
            ),
            caps: scene.for_tiles(
                Shape::TwoSided,
                None,
                "cap_fragment",
                &[blended[0].clone(), plain()],
                depth(CompareFunction::Always, true),
            ),
            outlines: unculled(
                Shape::Strokes,
                "outline_fragment",
                depth(CompareFunction::Always, false),
            ),
            lit_faces: scene.for_tiles(
                Shape::TwoSided,
                None,
                "mark_fragment",
                &[target(None, ColorWrites::ALPHA)],
                nearer,
            ),
            marks: [
                mark(ColorWrites::RED, CompareFunction::Always),
                mark(ColorWrites::GREEN, CompareFunction::GreaterEqual),
                mark(ColorWrites::BLUE, CompareFunction::GreaterEqual),
            ],
            compose: compose.pipeline(["vertex", "fragment"], &[], None, &[plain()], None),
            scene_layout: scene.bindings,
            compose_layout: compose.bindings,
        }
    }
}

/// A shader with its one bind group layout.
struct Program<'a> {
    device: &'a wgpu::Device,
    module: wgpu::ShaderModule,
    bindings: wgpu::BindGroupLayout,
    layout: wgpu::PipelineLayout,
}

impl<'a> Program<'a> {
    fn new(device: &'a wgpu::Device, name: &str, wgsl: &str, types: &[wgpu::BindingType]) -> Self {
        let (label, visibility) = (Some(name), wgpu::ShaderStages::VERTEX_FRAGMENT);
        let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label,
            source: wgpu::ShaderSource::Wgsl(wgsl.into()),
        });
        let entries: Vec<_> = (0..)
            .zip(types)
            .map(|(binding, &ty)| wgpu::BindGroupLayoutEntry {
                binding,
                visibility,
                ty,
                count: None,
            })
            .collect();
        let bindings = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label,
            entries: &entries,
        });
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label,
            bind_group_layouts: &[Some(&bindings)],
            immediate_size: 0,
        });
        Self { device, module, bindings, layout }
    }

    fn for_tiles(
        &self,
        shape: Shape,
        cull: Option<Face>,
        fragment: &str,
        targets: &[Option<wgpu::ColorTargetState>],
        depth: wgpu::DepthStencilState,
    ) -> wgpu::RenderPipeline {
        let attributes = wgpu::vertex_attr_array![0 => Float32x3, 1 => Unorm8x4, 2 => Float32x3];
        let (vertex, step_mode, vertices, attributes) = match shape {
            Shape::Strokes => ("stroke_vertex", wgpu::VertexStepMode::Instance, 2, &attributes[..]),
            _ => ("surface_vertex", wgpu::VertexStepMode::Vertex, 1, &attributes[..2]),
        };
        let buffer = wgpu::VertexBufferLayout {
            array_stride: vertices * size_of::<Vertex>() as u64,
            step_mode,
            attributes,
        };
        self.pipeline([vertex, fragment], &[Some(buffer)], cull, targets, Some(depth))
    }

    fn pipeline(
        &self,
        [vertex, fragment]: [&str; 2],
        buffers: &[Option<wgpu::VertexBufferLayout<'_>>],
        cull_mode: Option<Face>,
        targets: &[Option<wgpu::ColorTargetState>],
        depth_stencil: Option<wgpu::DepthStencilState>,
    ) -> wgpu::RenderPipeline {
        let module = &self.module;
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(fragment),
            layout: Some(&self.layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(vertex),
                compilation_options: Default::default(),
                buffers,
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some(fragment),
                compilation_options: Default::default(),
                targets,
            }),
            primitive: wgpu::PrimitiveState { cull_mode, ..Default::default() },
            depth_stencil,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        })
    }
}
