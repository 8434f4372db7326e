//! A file's content as plain vectors, and its encoding. Nothing is checked here.

use flatbuffers::{FlatBufferBuilder, ForwardsUOffset, Vector, WIPOffset};
use glam::{DAffine3, DVec3, Vec3};

use super::Shell;
use crate::schema::{
    self, Arc, Float3, PART_ARC, PART_POLYLINE, PART_WIRE, Paint, Representation, Sample,
    Transform, Wire,
};
use crate::shape::TubePart;

/// The format's importer turns to 32-bit indices above this many points.
const MOST_SMALL_SHELL_POINTS: usize = 65_000;
/// More than any table takes with its vectors' headers, padding and id.
const TABLE_BYTES: usize = 160;

#[derive(Clone, Debug, Default)]
pub(crate) struct Document {
    pub(crate) guid: String,
    pub(crate) local_ids: Vec<u32>,
    pub(crate) categories: Vec<String>,
    pub(crate) attributes: Vec<Vec<String>>,
    pub(crate) guids: Vec<(u32, String)>,
    /// By local id.
    pub(crate) relations: Vec<(i32, Vec<String>)>,
    /// In place of the usual. Only tests have it.
    pub(crate) metadata: Option<String>,
    pub(crate) coordinates: DVec3,
    /// Positions in `local_ids`.
    pub(crate) slot_items: Vec<u32>,
    pub(crate) slot_transforms: Vec<Transform>,
    pub(crate) local_transforms: Vec<Transform>,
    pub(crate) samples: Vec<Sample>,
    pub(crate) representations: Vec<Representation>,
    pub(crate) paints: Vec<Paint>,
    pub(crate) shells: Vec<Shell>,
    pub(crate) tubes: Vec<Tube>,
}

/// A tube of one axis: part `k` is entry `order[k]` of the vector that `kinds[k]` names.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tube {
    pub(crate) radius: f64,
    pub(crate) kinds: Vec<u8>,
    pub(crate) order: Vec<u32>,
    pub(crate) wires: Vec<Wire>,
    pub(crate) polylines: Vec<Vec<Vec3>>,
    pub(crate) arcs: Vec<Arc>,
}

impl Tube {
    pub(crate) fn new(radius: f64, parts: &[TubePart]) -> Self {
        let mut tube = Self { radius, ..Self::default() };
        for part in parts {
            let (kind, count) = match *part {
                TubePart::Segment([start, end]) => {
                    tube.wires.push(Wire::new(&start.into(), &end.into()));
                    (PART_WIRE, tube.wires.len())
                }
                TubePart::Polyline(ref points) => {
                    tube.polylines.push(points.clone());
                    (PART_POLYLINE, tube.polylines.len())
                }
                TubePart::Arc { center, normal, to_start, radius, angle_radians } => {
                    let [center, normal, to_start] = [center, normal, to_start].map(Float3::from);
                    tube.arcs.push(Arc::new(angle_radians, &center, radius, &normal, &to_start));
                    (PART_ARC, tube.arcs.len())
                }
            };
            tube.kinds.push(kind);
            tube.order.push(count as u32 - 1);
        }
        tube
    }
}

type Tables<'a, T> = Option<WIPOffset<Vector<'a, ForwardsUOffset<T>>>>;

fn row<'a>(b: &mut FlatBufferBuilder<'a>, texts: &[String]) -> WIPOffset<schema::Attributes<'a>> {
    let entries = tables(b, texts, |b, text| b.create_string(text));
    schema::Attributes::create(b, &schema::AttributesArgs { entries })
}

impl Document {
    /// An upper bound on the encoded size, since the builder panics at 2 GiB.
    pub(crate) fn most_bytes(&self) -> u64 {
        let texts = (self.categories.iter().chain(self.attributes.iter().flatten()))
            .chain(self.guids.iter().map(|(_, guid)| guid))
            .chain(self.relations.iter().flat_map(|(_, texts)| texts))
            .chain([&self.guid])
            .map(|text| text.len() + 40);
        let shells = self.shells.iter().flat_map(|shell| {
            let loops = shell.faces.iter().chain(shell.holes.iter().map(|(_, hole)| hole));
            loops.map(|outline| outline.len() * 4 + 24).chain([shell.points.len() * 12])
        });
        let tubes = self.tubes.iter().flat_map(|tube| {
            tube.polylines.iter().map(|line| line.len() * 12).chain([tube.kinds.len() * 52])
        });
        let tables = [self.samples.len() * TABLE_BYTES, self.representations.len() * TABLE_BYTES];
        texts.chain(shells).chain(tubes).chain(tables).map(|bytes| bytes as u64).sum::<u64>() + 1024
    }

    /// Every vector that the current schema requires is written, even if it is empty.
    pub(crate) fn encode(&self) -> Vec<u8> {
        let b = &mut FlatBufferBuilder::new();
        let largest_id = self.local_ids.iter().copied().max().unwrap_or(0);
        let mut spare_ids =
            SpareIds { last: largest_id, taken: self.local_ids.iter().copied().collect() };
        let args = schema::RootArgs {
            meshes: Some(self.encode_meshes(b, &mut spare_ids)),
            next_id: spare_ids.last.max(largest_id).saturating_add(1),
            metadata: Some(
                b.create_string(self.metadata.as_deref().unwrap_or(r#"{"schema":"IFC4"}"#)),
            ),
            guids: tables(b, &self.guids, |b, (_, guid)| b.create_string(guid)),
            guid_items: Some(b.create_vector_from_iter(self.guids.iter().map(|&(id, _)| id))),
            local_ids: Some(b.create_vector(&self.local_ids)),
            categories: tables(b, &self.categories, |b, text| b.create_shared_string(text)),
            attributes: tables(b, &self.attributes, |b, texts| row(b, texts)),
            relations: tables(b, &self.relations, |b, (_, texts)| row(b, texts)),
            relation_items: Some(
                b.create_vector_from_iter(self.relations.iter().map(|&(id, _)| id)),
            ),
            guid: Some(b.create_string(&self.guid)),
        };
        let root = schema::Root::create(b, &args);
        b.finish(root, None);
        b.finished_data().to_vec()
    }

    fn encode_meshes<'a>(
        &self,
        b: &mut FlatBufferBuilder<'a>,
        spare_ids: &mut SpareIds,
    ) -> WIPOffset<schema::Meshes<'a>> {
        let coordinates = to_transform(DAffine3::from_translation(self.coordinates));
        let args = schema::MeshesArgs {
            coordinates: Some(&coordinates),
            slot_items: Some(b.create_vector(&self.slot_items)),
            samples: Some(b.create_vector(&self.samples)),
            representations: Some(b.create_vector(&self.representations)),
            paints: Some(b.create_vector(&self.paints)),
            tubes: tables(b, &self.tubes, encode_tube),
            shells: tables(b, &self.shells, encode_shell),
            local_transforms: Some(b.create_vector(&self.local_transforms)),
            slot_transforms: Some(b.create_vector(&self.slot_transforms)),
            paint_ids: Some(b.create_vector(&spare_ids.take(self.paints.len()))),
            representation_ids: Some(b.create_vector(&spare_ids.take(self.representations.len()))),
            sample_ids: Some(b.create_vector(&spare_ids.take(self.samples.len()))),
            local_transform_ids: Some(
                b.create_vector(&spare_ids.take(self.local_transforms.len())),
            ),
            slot_ids: Some(b.create_vector(&spare_ids.take(self.slot_transforms.len()))),
        };
        schema::Meshes::create(b, &args)
    }
}

/// The format's editor addresses materials, samples and so on by ids that no item has.
struct SpareIds {
    last: u32,
    taken: rustc_hash::FxHashSet<u32>,
}

impl SpareIds {
    fn take(&mut self, count: usize) -> Vec<u32> {
        let next = || {
            self.last = self.last.wrapping_add(1);
            self.last
        };
        std::iter::repeat_with(next).filter(|id| !self.taken.contains(id)).take(count).collect()
    }
}

fn tables<'a, V, T: 'a>(
    b: &mut FlatBufferBuilder<'a>,
    values: &[V],
    mut encode: impl FnMut(&mut FlatBufferBuilder<'a>, &V) -> WIPOffset<T>,
) -> Tables<'a, T> {
    let offsets: Vec<_> = values.iter().map(|value| encode(b, value)).collect();
    Some(b.create_vector(&offsets))
}

fn encode_points<'a>(
    b: &mut FlatBufferBuilder<'a>,
    points: &[Vec3],
) -> Option<WIPOffset<Vector<'a, Float3>>> {
    Some(b.create_vector_from_iter(points.iter().map(|&point| Float3::from(point))))
}

fn encode_shell<'a>(b: &mut FlatBufferBuilder<'a>, shell: &Shell) -> WIPOffset<schema::Shell<'a>> {
    let faces: Vec<_> = shell.faces.iter().map(|outline| (0, outline)).collect();
    let holes: Vec<_> =
        shell.holes.iter().map(|(face, outline)| (face.unwrap_or(0) as u16, outline)).collect();
    let big = shell.points.len() > MOST_SMALL_SHELL_POINTS;
    let mut small_loops = |loops: &[(u16, &Vec<u32>)]| {
        tables(b, if big { &[] } else { loops }, |b, &(face, outline)| {
            let indices = Some(b.create_vector_from_iter(outline.iter().map(|&i| i as u16)));
            schema::Loop16::create(b, &schema::Loop16Args { indices, face })
        })
    };
    let (small_faces, small_holes) = (small_loops(&faces), small_loops(&holes));
    let mut big_loops = |loops: &[(u16, &Vec<u32>)]| {
        tables(b, if big { loops } else { &[] }, |b, &(face, outline)| {
            let indices = Some(b.create_vector(outline));
            schema::Loop32::create(b, &schema::Loop32Args { indices, face })
        })
    };
    let args = schema::ShellArgs {
        faces: small_faces,
        holes: small_holes,
        big_faces: big_loops(&faces),
        big_holes: big_loops(&holes),
        points: encode_points(b, &shell.points),
        big: big.into(),
        face_ids: Some(b.create_vector_from_iter((0..faces.len()).map(|face| face as u16))),
    };
    schema::Shell::create(b, &args)
}

fn encode_tube<'a>(b: &mut FlatBufferBuilder<'a>, tube: &Tube) -> WIPOffset<schema::Tube<'a>> {
    let args = schema::AxisArgs {
        wires: Some(b.create_vector(&tube.wires)),
        order: Some(b.create_vector(&tube.order)),
        kinds: Some(b.create_vector(&tube.kinds)),
        polylines: tables(b, &tube.polylines, |b, line| {
            let points = encode_points(b, line);
            schema::Polyline::create(b, &schema::PolylineArgs { points })
        }),
        arcs: Some(b.create_vector(&tube.arcs)),
    };
    let axis = schema::Axis::create(b, &args);
    let args = schema::TubeArgs {
        radii: Some(b.create_vector(&[tube.radius])),
        axes: Some(b.create_vector(&[axis])),
    };
    schema::Tube::create(b, &args)
}

pub(crate) fn to_transform(affine: DAffine3) -> Transform {
    let [x_axis, y_axis] = [affine.x_axis, affine.y_axis].map(|axis| axis.as_vec3().into());
    Transform::new(&affine.translation.into(), &x_axis, &y_axis)
}
