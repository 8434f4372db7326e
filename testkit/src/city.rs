//! A city of 10,243 tiles in an implicit quadtree, whose files are made when they are asked for.
//!
//! It is Z-up, and lies from (0, 0) to [`SIZE`]. Every tile has its whole ground, at a height of its
//! level's own, so a ray down meets one model where there is no hole and no double.

use serde_json::{Value, json};
use snappick::glam::{DVec2, DVec3, U64Vec2, Vec3};

use crate::scenes::{cuboid, plate};
use crate::{LookAt, Random};

const LEVELS: u32 = 8;
const SUBTREE_LEVELS: u32 = 3;
const LEAVES: U64Vec2 = U64Vec2::new(120, 64);
const LEAF_SIDE: f64 = 100.0;
const ROOT_SIDE: f64 = LEAF_SIDE * (1 << (LEVELS - 1)) as f64;

/// In metres.
pub const SIZE: DVec2 = DVec2::new(LEAF_SIDE * LEAVES.x as f64, LEAF_SIDE * LEAVES.y as f64);
/// The URI of its top file.
pub const TOP: &str = "tileset.json";

/// The city, with so many buildings of twelve triangles in each tile.
#[derive(Clone, Copy, Debug)]
pub struct City(pub usize);

fn exists(level: u32, at: U64Vec2) -> bool {
    level < LEVELS && (at << (LEVELS - 1 - level)).cmplt(LEAVES).all()
}

/// Whether each tile exists that is some levels below another, in Morton order.
fn descendants(level: u32, at: U64Vec2, depth: u32) -> impl Iterator<Item = bool> {
    (0..1_u64 << (2 * depth)).map(move |morton| {
        let even_bits = |code: u64| (0..depth).map(|bit| (code >> (2 * bit) & 1) << bit).sum();
        exists(
            level + depth,
            (at << depth) + U64Vec2::new(even_bits(morton), even_bits(morton >> 1)),
        )
    })
}

fn packed(bits: impl Iterator<Item = bool>) -> Vec<u8> {
    let bits: Vec<bool> = bits.collect();
    bits.chunks(8)
        .map(|byte| byte.iter().rev().fold(0, |sum, &bit| sum << 1 | u8::from(bit)))
        .collect()
}

fn words(values: &[usize]) -> Vec<u8> {
    values.iter().flat_map(|&value| (value as u32).to_le_bytes()).collect()
}

/// The JSON of views of some arrays, which lie one after the other in buffer 0.
fn views(arrays: &[Vec<u8>]) -> Value {
    let starts =
        arrays.iter().scan(0, |end, array| Some(std::mem::replace(end, *end + array.len())));
    starts
        .zip(arrays)
        .map(|(start, array)| json!({"buffer": 0, "byteOffset": start, "byteLength": array.len()}))
        .collect()
}

impl City {
    /// How many tiles it has.
    pub fn tile_count() -> usize {
        (0..LEVELS)
            .flat_map(|depth| descendants(0, U64Vec2::ZERO, depth))
            .filter(|&exists| exists)
            .count()
    }

    /// The file at a URI or a path, if there is one.
    pub fn file(self, uri: &str) -> Option<Vec<u8>> {
        if uri == TOP {
            return Some(top().to_string().into());
        }
        let (folder, name) = uri.split('.').next()?.split_once('/')?;
        let numbers: Vec<u64> = name.split('/').map(str::parse).collect::<Result<_, _>>().ok()?;
        let (level, at) = match numbers[..] {
            [level, x, y] => (level as u32, U64Vec2::new(x, y)),
            _ => return None,
        };
        exists(level, at)
            .then(|| if folder == "tiles" { self.tile(level, at) } else { subtree(level, at) })
    }

    fn tile(self, level: u32, at: U64Vec2) -> Vec<u8> {
        let (side, ground) = ((ROOT_SIDE / f64::from(1 << level)) as f32, level as f32);
        let (mut triangles, random) = (
            plate([0.0; 2], [side; 2], ground),
            &mut Random(at.x << 32 | at.y << 8 | u64::from(level)),
        );
        for _ in 0..self.0 {
            let [x, y, height] = [0.9, 0.9, 1.0].map(|most| random.between(0.0, most) as f32);
            triangles.extend(cuboid(
                [x * side, y * side, ground],
                [(x + 0.08) * side, (y + 0.08) * side, 10.0 + 30.0 * height],
            ));
        }
        let corners: &[Vec3] = triangles.as_flattened();
        // The ground is feature 0.
        let ids = (0..corners.len()).map(|corner| ((corner + 30) / 36) as f32);
        let arrays: [Vec<u8>; 2] = [
            corners.iter().flat_map(Vec3::to_array).flat_map(f32::to_le_bytes).collect(),
            ids.flat_map(f32::to_le_bytes).collect(),
        ];
        let accessor = |view: u32, shape: &str| json!({"bufferView": view, "componentType": 5126, "type": shape, "count": corners.len()});
        let json = json!({
            "asset": {"version": "2.0"},
            "nodes": [{"mesh": 0, "translation": (at.as_dvec2() * f64::from(side)).extend(0.0).to_array()}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "_BATCHID": 1}}]}],
            "accessors": [accessor(0, "VEC3"), accessor(1, "SCALAR")],
            "bufferViews": views(&arrays),
            "buffers": [{}],
        });
        let (json, binary) = (json.to_string().into_bytes(), arrays.concat());
        let header = words(&[2, 28 + json.len() + binary.len(), json.len()]);
        [&b"glTF"[..], &header, b"JSON", &json, &words(&[binary.len()]), b"BIN\0", &binary].concat()
    }
}

fn top() -> Value {
    let half = ROOT_SIDE / 2.0;
    let tiling = json!({
        "subdivisionScheme": "QUADTREE", "subtreeLevels": SUBTREE_LEVELS, "availableLevels": LEVELS,
        "subtrees": {"uri": "subtrees/{level}/{x}/{y}.subtree"},
    });
    json!({
        "asset": {"version": "1.1", "gltfUpAxis": "Z"},
        "root": {
            "boundingVolume": {"box": [half, half, 20, half, 0, 0, 0, half, 0, 0, 0, 20]},
            "geometricError": ROOT_SIDE / 12.0, "refine": "REPLACE",
            "content": {"uri": "tiles/{level}/{x}/{y}.glb?v=1"}, "implicitTiling": tiling,
        },
    })
}

fn subtree(level: u32, at: U64Vec2) -> Vec<u8> {
    let tiles = (0..SUBTREE_LEVELS).flat_map(|depth| descendants(level, at, depth));
    let arrays = [packed(tiles), packed(descendants(level, at, SUBTREE_LEVELS))];
    let json = json!({
        "buffers": [{}], "bufferViews": views(&arrays), "tileAvailability": {"bitstream": 0},
        "contentAvailability": [{"bitstream": 0}], "childSubtreeAvailability": {"bitstream": 1},
    });
    let (json, binary) = (json.to_string().into_bytes(), arrays.concat());
    [&b"subt"[..], &words(&[1, json.len(), 0, binary.len(), 0]), &json, &binary].concat()
}

/// The camera of a flight, at a share of its way: along the city, twice down to the roofs and up
/// again, and turning all the while.
pub fn flight(share: f64) -> LookAt {
    let turn = 2.0 * std::f64::consts::TAU * share;
    let eye = (SIZE * DVec2::new(0.05 + 0.6 * share, 0.5 + 0.2 * turn.sin()))
        .extend(100.0 + 600.0 * (1.0 + turn.cos()).powi(2));
    let sight = DVec3::new((1.5 * turn).cos(), (1.5 * turn).sin(), -0.8);
    LookAt { up: DVec3::Z, far: 1e5, ..LookAt::new(eye, eye + sight) }
}
