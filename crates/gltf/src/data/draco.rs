//! Draco meshes and point clouds, of glTF and of pnts.

use std::borrow::Cow;

use draco_core::{DataType, DecodeLimits, DecoderBuffer, ErrorKind, Mesh, MeshDecoder, PointIndex};
use pick_scene::{Limit, Limits};

use super::array::{Array, Component, Layout};
use crate::budget::Meter;
use crate::error::{Result, invalid, one_line};
use crate::json::Int;

/// Indices, the corner table and the traversal state that the decoder holds for each triangle.
const WORKING_BYTES_PER_FACE: u64 = 64;
/// Sixteen attributes of four floats, which is all that a GPU takes.
const MAX_VERTEX_BYTES: u64 = 256;
/// Room for vertices that no triangle uses.
const SPARE_VERTICES: u64 = 1 << 16;

/// What a file's JSON says that a stream holds. That has been counted against the limits.
#[derive(Clone, Copy)]
pub(crate) enum Declared {
    Faces(u64),
    Points(u64),
}

/// One decoded stream.
pub(crate) struct DracoMesh(Mesh);

impl DracoMesh {
    /// A few bytes of Draco can honestly hold millions of triangles, so the stream's own header is
    /// held to what was declared.
    pub(crate) fn decode(
        stream: &[u8],
        declared: Declared,
        limits: &Limits,
        meter: &Meter,
    ) -> Result<Self> {
        let (faces, points, stated) = match declared {
            Declared::Faces(faces) => (faces, 3 * faces + SPARE_VERTICES, format!("{faces} faces")),
            // Encoders write the points of a glTF as a mesh too, with a face for every three.
            Declared::Points(points) => (points / 3, points, format!("{points} points")),
        };
        limits.check(Limit::InflatedBytes, faces * WORKING_BYTES_PER_FACE)?;
        let allowed = DecodeLimits::default()
            .with_max_faces(faces)
            .with_max_points(points)
            .with_max_decoded_bytes((points * MAX_VERTEX_BYTES).min(limits.inflated_bytes));
        let mut mesh = Mesh::new();
        let outcome = MeshDecoder::new()
            .decode(&mut DecoderBuffer::new(stream).with_limits(allowed), &mut mesh);
        outcome.map_err(|cause| match cause.kind() {
            ErrorKind::LimitExceeded if !cause.message().contains("bytes") => invalid!(
                "the Draco data holds more than the {stated} that the file declares, so its counts are \
                 stale; compress it again, or export it without Draco"
            ),
            _ => invalid!("the Draco data cannot be decoded: {}", one_line(cause.message())),
        })?;
        let attributes = (0..mesh.num_attributes()).map(|id| mesh.attribute(id));
        meter.charge(attributes.map(|a| a.buffer().data_size() as u64).sum())?;
        Ok(Self(mesh))
    }

    pub(crate) fn indices(&self) -> Array<'static> {
        let bytes = self.0.faces().iter().flatten().flat_map(|point| point.0.to_le_bytes());
        let layout = Layout::new(Component::U32, 1);
        Array::packed(bytes.collect(), layout)
    }

    /// The values of the attribute `id`, one per vertex. Their type is the stream's.
    pub(crate) fn attribute(
        &self,
        id: Int,
        width: usize,
        normalized: bool,
        meter: &Meter,
    ) -> Result<Array<'static>> {
        let broken = |cause: &str| invalid!("Draco attribute {id} {cause}");
        let attribute = self.0.attribute_by_unique_id(id.0).ok_or_else(|| broken("is missing"))?;
        let component = match attribute.data_type() {
            DataType::Int8 => Component::I8,
            DataType::Uint8 => Component::U8,
            DataType::Int16 => Component::I16,
            DataType::Uint16 => Component::U16,
            DataType::Int32 => Component::I32,
            DataType::Uint32 => Component::U32,
            DataType::Float32 => Component::F32,
            DataType::Float64 => Component::F64,
            _ => return Err(broken("has a type that is not read")),
        };
        if usize::from(attribute.num_components()) != width {
            return Err(broken("has the wrong number of components"));
        }
        let layout = Layout { component, width, normalized };
        let mut bytes = meter.zeros(self.0.num_points() as u64 * layout.size() as u64)?;
        for (value, point) in bytes.chunks_exact_mut(layout.size()).zip(0..) {
            let entry = attribute.mapped_index(PointIndex(point)).0;
            let start = attribute.byte_stride().checked_mul(entry.into());
            let start = start.and_then(|start| usize::try_from(start).ok());
            if !start.is_some_and(|start| attribute.buffer().try_read(start, value)) {
                return Err(broken("has too few values"));
            }
        }
        Ok(Array::packed(Cow::Owned(bytes), layout))
    }
}
