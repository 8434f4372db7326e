//! Keeps the GPU's copy of the scene's tiles up to date.

use std::collections::BTreeMap;
use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use snappick::fragments::{Tile, TileId, TileSet};
use snappick::glam::DAffine3;
use snappick::wgpu::util::DeviceExt;
use snappick::{Aabb, ItemId, ItemIndex, Model, ModelId, Scene, View, wgpu};

use super::pipelines::Shape;
use crate::document::Part;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Vertex {
    position: [f32; 3],
    color: [u8; 4],
}

pub(super) struct GpuTile {
    pub(super) shape: Shape,
    pub(super) is_glass: bool,
    pub(super) stroke_size_px: f32,
    pub(super) world_from_tile: DAffine3,
    pub(super) world_bounds: Aabb,
    /// Which primitives belong to which part, for highlights.
    pub(super) runs: Vec<(Part, Range<u32>)>,
    pub(super) len: u32,
    vertices: wgpu::Buffer,
}

impl GpuTile {
    fn new(
        device: &wgpu::Device,
        tile: &Tile,
        (id, model): (ModelId, &Model),
        world_from_model: DAffine3,
    ) -> Self {
        let (material, len) = (tile.material(), tile.item_ids().len());
        let mut vertices = Vec::with_capacity(tile.positions().len());
        let mut runs: Vec<(Part, Range<u32>)> = Vec::new();
        for (index, corners) in tile.positions().chunks(tile.positions().len() / len).enumerate() {
            let color = tile.colors().map_or(material.color(), |colors| colors[index]);
            // A point is drawn as a segment of no length.
            let positions = corners.iter().cycle().take(corners.len().max(2));
            vertices.extend(positions.map(|&position| Vertex { position, color }));

            let local_id = model.local_id(ItemIndex(tile.item_ids()[index] - 1));
            let item = ItemId::new(id, local_id.expect("the tile is of this model"));
            let part = Part { item, feature: tile.feature_ids().and_then(|ids| ids[index]) };
            match runs.last_mut() {
                Some((last, run)) if *last == part => run.end += 1,
                _ => runs.push((part, index as u32..index as u32 + 1)),
            }
        }
        Self {
            shape: match tile.stroke_size_px() {
                Some(_) => Shape::Strokes,
                None if material.is_two_sided() => Shape::TwoSided,
                None => Shape::OneSided,
            },
            is_glass: material.is_glass(),
            stroke_size_px: tile.stroke_size_px().unwrap_or(0.0),
            world_from_tile: world_from_model * DAffine3::from_translation(tile.origin()),
            world_bounds: tile.bounds().transformed(&world_from_model),
            runs,
            len: len as u32,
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
        for (id, model) in scene.models() {
            let changes = self.sets.entry(id).or_default().update(scene, id, view);
            for tile in changes.removed {
                self.uploaded.remove(&(id, tile));
            }
            let world_from_model = scene.transform(id).unwrap_or_default();
            for tile in changes.added {
                self.uploaded.insert(
                    (id, tile.id()),
                    GpuTile::new(device, &tile, (id, model), world_from_model),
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
            self.uploaded.values().filter(shows).partition(|tile| tile.is_glass);
        let depth = |tile: &GpuTile| view.depth_of(tile.world_bounds.center());
        glass.sort_by(|a, b| depth(b).total_cmp(&depth(a)));
        tiles.extend(glass);
        tiles
    }
}
