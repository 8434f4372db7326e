//! Tests of whole files. They live inside the crate so that they can write what the public
//! writer refuses to.

mod aliasing;
mod broken_parts;
mod delta;
mod descriptions;
mod faces;
mod layouts;
mod mutations;
mod real_files;
mod refusals;
mod round_trip;
mod tiles;
mod tubes;

use glam::{DAffine3, DVec3, Vec3};

use crate::write::document::Document;
use crate::{FragError, ItemInfo, Limits, LocalId, Material, Model, Shell, TubePart, Writer, read};

const RED: Material = Material::new([255, 0, 0, 255]);

/// A box from the origin to `size`.
fn cuboid(size: [f32; 3]) -> Shell {
    let corner = |i: u32| Vec3::new((i & 1) as f32, (i >> 1 & 1) as f32, (i >> 2) as f32);
    let faces =
        [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];
    let points = (0..8).map(|i| corner(i) * Vec3::from(size));
    faces.into_iter().fold(Shell::new(points), Shell::with_face)
}

fn shifted(x: f64, y: f64, z: f64) -> DAffine3 {
    DAffine3::from_translation(DVec3::new(x, y, z))
}

fn segment(start: [f32; 3], end: [f32; 3]) -> TubePart {
    TubePart::Segment([start.into(), end.into()])
}

/// A quarter circle in the xy plane, from (`radius`, 0, 0) to (0, `radius`, 0).
fn bend(radius: f32) -> TubePart {
    let angle_radians = std::f32::consts::FRAC_PI_2;
    TubePart::Arc { center: Vec3::ZERO, normal: Vec3::Z, to_start: Vec3::X, radius, angle_radians }
}

const STOREY: u32 = 900;
const WALL: u32 = 50;
const DOOR: u32 = 4_000_000_000;
const BAR: u32 = 7;

/// A storey without geometry; a wall and a door, of 12 triangles each; and a bar of 20.
fn small_model() -> Writer {
    let mut writer = Writer::new("small");
    for (id, category, name, guid) in [
        (STOREY, "IFCBUILDINGSTOREY", "Level 1", "storey-guid"),
        (WALL, "IFCWALL", "Wall", "wall-guid"),
        (DOOR, "IFCDOOR", "Tür \"A\"", "door-guid"),
        (BAR, "IFCREINFORCINGBAR", "Bar", "bar-guid"),
    ] {
        let info = ItemInfo::default().with_category(category).with_name(name).with_guid(guid);
        writer.add_item(LocalId(id), info).unwrap();
    }
    let wall = writer.add_shell(cuboid([4.0, 3.0, 0.25])).unwrap();
    let door = writer.add_shell(cuboid([1.0, 2.0, 0.125])).unwrap();
    let bar = writer.add_tube(0.01, vec![segment([0.0; 3], [0.0, 0.0, 2.0])]).unwrap();
    for (id, shape, x) in [(WALL, wall, 0.0), (DOOR, door, 5.0), (BAR, bar, 7.0)] {
        writer.add_instance(LocalId(id), shape, shifted(x, 0.0, 0.0), RED).unwrap();
    }
    writer
}

/// A model whose one item, 1, is `shell`.
fn one_shell(shell: Shell) -> Document {
    let mut writer = Writer::new("one");
    writer.add_item(LocalId(1), ItemInfo::default()).unwrap();
    let shape = writer.add_shell(shell).unwrap();
    writer.add_instance(LocalId(1), shape, DAffine3::IDENTITY, RED).unwrap();
    writer.document
}

/// A model whose one item, 1, is a tube.
fn one_tube(radius: f64, parts: Vec<TubePart>) -> Document {
    let mut writer = Writer::new("one");
    writer.add_item(LocalId(1), ItemInfo::default()).unwrap();
    let shape = writer.add_tube(radius, parts).unwrap();
    writer.add_instance(LocalId(1), shape, DAffine3::IDENTITY, RED).unwrap();
    writer.document
}

fn try_read(bytes: &[u8]) -> Result<Model, FragError> {
    read(bytes, &Limits::default())
}

fn load(document: &Document) -> Model {
    try_read(&document.encode()).unwrap()
}

/// An item's triangles in the model's frame, each mesh's in the order they were made.
fn triangles_of(model: &Model, id: u32) -> Vec<[DVec3; 3]> {
    let mut triangles = Vec::new();
    for instance in model.instances().iter().filter(|i| i.local_id() == LocalId(id)) {
        let mut primitives: Vec<_> = instance.mesh().primitives().collect();
        primitives.sort_by_key(|&(source, _)| source);
        triangles.extend(primitives.iter().map(|(_, corners)| {
            [0, 1, 2].map(|k| instance.model_from_mesh().transform_point3(corners[k].as_dvec3()))
        }));
    }
    triangles
}

/// The triangle's normal, as long as its area.
fn area_vector([a, b, c]: [DVec3; 3]) -> DVec3 {
    (b - a).cross(c - a) / 2.0
}

/// The sides that no other triangle runs along in the opposite direction.
fn open_sides(triangles: &[[DVec3; 3]]) -> Vec<[DVec3; 2]> {
    let sides: Vec<_> = triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]).collect();
    sides.iter().copied().filter(|&[a, b]| !sides.contains(&[b, a])).collect()
}

fn describe(model: &Model, id: u32) -> [Option<&str>; 3] {
    let info = model.item(LocalId(id)).unwrap();
    [info.category, info.name, info.guid]
}
