//! Applies instances' transforms to their meshes, giving tiles.

use glam::{DAffine3, Vec3};
use pick_scene::{Aabb, Instance, Mesh, MeshKind, Model, SpriteSize};

use super::{Tile, TileId};

/// Cuts a huge mesh into pieces that any device can bind, and that can be culled.
const MOST_PRIMITIVES: usize = 1 << 16;

/// How many primitives tiles hold for a mesh. Sprites are left out: only their host knows what
/// they show.
pub(super) fn primitive_count(mesh: &Mesh, as_wires: bool) -> usize {
    match mesh.kind() {
        _ if as_wires => wires(mesh).len(),
        MeshKind::Triangles | MeshKind::Lines | MeshKind::Points => mesh.len(),
        _ => 0,
    }
}

/// The width of a mesh's lines or the side of its points.
pub(super) fn stroke_size_px(mesh: &Mesh) -> Option<f32> {
    match mesh.stroke_size()? {
        SpriteSize::Pixels([side, _]) => Some(side),
        _ => None,
    }
}

fn wires(mesh: &Mesh) -> &[[Vec3; 2]] {
    mesh.lod().map_or(&[], |lod| lod.wires())
}

/// The tiles for instances of one group, each with its placement. Their ids are not yet set.
pub(super) fn batch(model: &Model, members: &[(&Instance, DAffine3)], as_wires: bool) -> Vec<Tile> {
    let Some((first, _)) = members.first() else { return Vec::new() };
    let kind = if as_wires { MeshKind::Lines } else { first.mesh().kind() };
    let boxes =
        members.iter().map(|(instance, placement)| instance.mesh().bounds().transformed(placement));
    let origin = boxes.reduce(Aabb::union).map(|bounds| bounds.center()).unwrap_or_default();
    let wire_width_px = model.lod_rule().filter(|_| as_wires).map(|rule| rule.wire_width_px);
    let mut oven = Oven {
        blank: Tile {
            id: TileId(0),
            kind,
            material: first.material(),
            is_wires: as_wires,
            stroke_size_px: wire_width_px.or(stroke_size_px(first.mesh())),
            origin,
            bounds: Aabb::new(origin, origin),
            positions: Vec::new(),
            item_ids: Vec::new(),
            colors: None,
            feature_ids: None,
        },
        primitives_left: members.iter().map(|(i, _)| primitive_count(i.mesh(), as_wires)).sum(),
        tiles: Vec::new(),
    };

    for (instance, model_from_mesh) in members {
        let (mesh, item_id) = (instance.mesh(), instance.item().0 + 1);
        let tile_from_mesh = DAffine3::from_translation(-origin) * *model_from_mesh;
        let place = |p: Vec3| tile_from_mesh.transform_point3(p.as_dvec3()).as_vec3().to_array();
        if as_wires {
            let label = Label { item_id, color: None, feature_id: None };
            wires(mesh).iter().for_each(|wire| oven.push(wire.map(place), label));
            continue;
        }
        let is_mirrored = model_from_mesh.matrix3.determinant() < 0.0;
        for (source, vertices) in mesh.primitives() {
            let label = Label {
                item_id,
                color: mesh.color_of(source),
                feature_id: instance.feature_id(source),
            };
            match *vertices {
                [a, b, c] if is_mirrored => oven.push([a, c, b].map(place), label),
                [a, b, c] => oven.push([a, b, c].map(place), label),
                [a, b] => oven.push([a, b].map(place), label),
                _ => oven.push([place(vertices[0])], label),
            }
        }
    }
    oven.finish()
}

/// What a primitive has besides its vertices.
#[derive(Clone, Copy)]
struct Label {
    item_id: u32,
    color: Option<[u8; 4]>,
    feature_id: Option<u32>,
}

/// Fills tiles, one after another.
struct Oven {
    blank: Tile,
    /// Not yet assigned to a tile.
    primitives_left: usize,
    tiles: Vec<Tile>,
}

impl Oven {
    fn push<const N: usize>(&mut self, vertices: [[f32; 3]; N], label: Label) {
        let Label { item_id, color, feature_id } = label;
        if self.tiles.last().is_none_or(|tile| tile.item_ids.len() == MOST_PRIMITIVES) {
            let room = self.primitives_left.min(MOST_PRIMITIVES);
            self.primitives_left -= room;
            let (positions, item_ids) = (Vec::with_capacity(room * N), Vec::with_capacity(room));
            self.tiles.push(Tile { positions, item_ids, ..self.blank.clone() });
        }
        let last = self.tiles.len() - 1;
        let tile = &mut self.tiles[last];
        if color.is_some() || tile.colors.is_some() {
            let plain = tile.material.color();
            let colors = tile.colors.get_or_insert_with(|| vec![plain; tile.item_ids.len()]);
            colors.push(color.unwrap_or(plain));
        }
        if feature_id.is_some() || tile.feature_ids.is_some() {
            tile.feature_ids
                .get_or_insert_with(|| vec![None; tile.item_ids.len()])
                .push(feature_id);
        }
        tile.positions.extend(vertices);
        tile.item_ids.push(item_id);
    }

    fn finish(mut self) -> Vec<Tile> {
        for tile in &mut self.tiles {
            let grow =
                |(min, max): (Vec3, Vec3), &p: &[f32; 3]| (min.min(p.into()), max.max(p.into()));
            let (min, max) = tile.positions.iter().fold((Vec3::MAX, Vec3::MIN), grow);
            tile.bounds = Aabb::new(tile.origin + min.as_dvec3(), tile.origin + max.as_dvec3());
        }
        self.tiles
    }
}
