//! Keeps the GPU's copy of the scene's tiles up to date.

use std::collections::BTreeMap;
use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use snappick::fragments::{Tile, TileId, TileSet};
use snappick::glam::{DAffine3, DVec3};
use snappick::wgpu::util::DeviceExt;
use snappick::{Aabb, ItemId, ItemIndex, MeshKind, Model, ModelId, Scene, View, wgpu};

use super::pipelines::{Look, Shape};
use crate::document::Part;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Vertex {
    position: [f32; 3],
    color: [u8; 4],
}

/// A triangle, a segment or a point, in a tile's frame.
struct Primitive<C> {
    corners: C,
    color: [u8; 4],
    part: Option<Part>,
}

pub(super) struct GpuTile {
    pub(super) shape: Shape,
    pub(super) look: Look,
    pub(super) stroke_size_px: f32,
    pub(super) world_from_tile: DAffine3,
    pub(super) world_bounds: Aabb,
    /// Which primitives belong to which part, for highlights.
    pub(super) runs: Vec<(Part, Range<u32>)>,
    pub(super) len: u32,
    vertices: wgpu::Buffer,
}

impl GpuTile {
    fn of_model(
        device: &wgpu::Device,
        tile: &Tile,
        (id, model): (ModelId, &Model),
        world_from_model: DAffine3,
    ) -> Self {
        let material = tile.material();
        let all_corners = tile.positions().chunks(tile.positions().len() / tile.item_ids().len());
        let primitives = all_corners.enumerate().map(|(index, corners)| {
            let local_id = model.local_id(ItemIndex(tile.item_ids()[index] - 1));
            let item = ItemId::new(id, local_id.expect("the tile is of this model"));
            Primitive {
                corners,
                color: tile.colors().map_or(material.color(), |colors| colors[index]),
                part: Some(Part { item, feature: tile.feature_ids().and_then(|ids| ids[index]) }),
            }
        });
        Self {
            shape: match tile.stroke_size_px() {
                Some(_) => Shape::Strokes,
                None if material.is_two_sided() => Shape::TwoSided,
                None => Shape::OneSided,
            },
            stroke_size_px: tile.stroke_size_px().unwrap_or(0.0),
            world_from_tile: world_from_model * DAffine3::from_translation(tile.origin()),
            world_bounds: tile.bounds().transformed(&world_from_model),
            ..Self::upload(
                device,
                match tile.kind() {
                    MeshKind::Points => Look::Points,
                    _ if material.is_glass() => Look::Glass,
                    _ => Look::Opaque,
                },
                primitives,
            )
        }
    }

    /// Of triangles or segments in the world, each with its colour and its part. `None` if there are none.
    pub(super) fn of_world<const N: usize>(
        device: &wgpu::Device,
        look: Look,
        primitives: &[([DVec3; N], [u8; 4], Option<Part>)],
    ) -> Option<Self> {
        let world_bounds = Aabb::around(primitives.iter().flat_map(|(corners, ..)| *corners));
        let origin = (!primitives.is_empty()).then(|| world_bounds.center())?;
        let primitives = primitives.iter().map(|&(corners, color, part)| Primitive {
            corners: corners.map(|corner| (corner - origin).as_vec3().to_array()),
            color,
            part,
        });
        Some(Self {
            shape: if N == 2 { Shape::Strokes } else { Shape::TwoSided },
            world_from_tile: DAffine3::from_translation(origin),
            world_bounds,
            ..Self::upload(device, look, primitives)
        })
    }

    /// A tile that is still to be placed.
    fn upload(
        device: &wgpu::Device,
        look: Look,
        primitives: impl Iterator<Item = Primitive<impl AsRef<[[f32; 3]]>>>,
    ) -> Self {
        let (mut vertices, mut len) = (Vec::new(), 0);
        let mut runs: Vec<(Part, Range<u32>)> = Vec::new();
        for Primitive { corners, color, part } in primitives {
            // A point is drawn as a segment of no length.
            let positions = corners.as_ref().iter().cycle().take(corners.as_ref().len().max(2));
            vertices.extend(positions.map(|&position| Vertex { position, color }));
            match runs.last_mut() {
                Some((last, run)) if Some(*last) == part => run.end += 1,
                _ => runs.extend(part.map(|part| (part, len..len + 1))),
            }
            len += 1;
        }
        Self {
            shape: Shape::TwoSided,
            look,
            stroke_size_px: 1.0,
            world_from_tile: DAffine3::IDENTITY,
            world_bounds: Aabb::EMPTY,
            runs,
            len,
            vertices: device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
                label: Some("tile"),
                contents: bytemuck::cast_slice(&vertices),
                usage: wgpu::BufferUsages::VERTEX,
            }),
        }
    }

    pub(super) fn draw(&self, pass: &mut wgpu::RenderPass<'_>, primitives: Range<u32>) {
        pass.set_vertex_buffer(0, self.vertices.slice(..));
        match self.shape {
            Shape::Strokes => pass.draw(0..6, primitives),
            _ => pass.draw(3 * primitives.start..3 * primitives.end, 0..1),
        }
    }
}

#[derive(Default)]
pub(super) struct Tiles {
    sets: BTreeMap<ModelId, TileSet>,
    uploaded: BTreeMap<(ModelId, TileId), GpuTile>,
}

impl Tiles {
    pub(super) fn update(&mut self, device: &wgpu::Device, scene: &Scene, view: &View) {
        self.sets.retain(|id, _| scene.model(*id).is_some());
        self.uploaded.retain(|(id, _), _| scene.model(*id).is_some());
        for (id, model) in scene.models() {
            let changes = self.sets.entry(id).or_default().update(scene, id, view);
            for tile in changes.removed {
                self.uploaded.remove(&(id, tile));
            }
            let world_from_model = scene.transform(id).unwrap_or_default();
            for tile in changes.added {
                self.uploaded.insert(
                    (id, tile.id()),
                    GpuTile::of_model(device, &tile, (id, model), world_from_model),
                );
            }
        }
    }

    /// The tiles that can show: the opaque ones, then glass from far to near.
    pub(super) fn in_view(&self, view: &View) -> Vec<&GpuTile> {
        let planes = [&view.frustum_planes(), view.clip_planes()].concat();
        let shows = |tile: &&GpuTile| {
            let corners = tile.world_bounds.corners();
            planes.iter().all(|plane| corners.iter().any(|corner| plane.distance(*corner) >= 0.0))
        };
        let (mut glass, mut tiles): (Vec<_>, Vec<_>) =
            self.uploaded.values().filter(shows).partition(|tile| tile.look == Look::Glass);
        let depth = |tile: &GpuTile| view.depth_of(tile.world_bounds.center());
        glass.sort_by(|a, b| depth(b).total_cmp(&depth(a)));
        tiles.extend(glass);
        tiles
    }
}
