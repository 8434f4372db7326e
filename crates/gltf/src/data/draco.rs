//! `KHR_draco_mesh_compression`.

use std::borrow::Cow;

use draco_core::{DataType, DecodeLimits, DecoderBuffer, Mesh, MeshDecoder, PointIndex};
use pick_scene::Limit;

use super::Data;
use super::array::{Array, Component, Layout};
use crate::error::{Result, invalid, one_line};
use crate::json::Int;
use crate::schema::Accessor;

/// Indices, the corner table and the traversal state that the decoder holds for each triangle.
const WORKING_BYTES_PER_FACE: u64 = 64;
/// Sixteen attributes of four floats, which is all that a GPU takes.
const MAX_VERTEX_BYTES: u64 = 256;
/// Room for vertices that no triangle uses.
const SPARE_VERTICES: u64 = 1 << 16;

/// One decoded primitive.
pub(crate) struct DracoMesh(Mesh);

impl DracoMesh {
    /// Decodes a stream whose accessors declare `declared_faces` triangles.
    pub(crate) fn decode(data: &Data, view: Int, declared_faces: u64) -> Result<Self> {
        let source = data.view(view)?;
        // A few bytes of Draco can honestly hold millions of triangles, so the stream's own header
        // is held to what the JSON declared, which has been counted against the limits.
        data.limits.check(Limit::InflatedBytes, declared_faces * WORKING_BYTES_PER_FACE)?;
        let attribute_bytes = (3 * declared_faces + SPARE_VERTICES) * MAX_VERTEX_BYTES;
        let limits = DecodeLimits::default()
            .with_max_faces(declared_faces)
            .with_max_decoded_bytes(attribute_bytes.min(data.limits.inflated_bytes));
        let mut mesh = Mesh::new();
        MeshDecoder::new()
            .decode(&mut DecoderBuffer::new(source).with_limits(limits), &mut mesh)
            .map_err(|cause| {
            let cause = one_line(cause.message());
            invalid!("the Draco data in bufferView {view} cannot be decoded: {cause}")
        })?;
        let attributes = (0..mesh.num_attributes()).map(|id| mesh.attribute(id));
        data.decoded_bytes.charge(attributes.map(|a| a.buffer().data_size() as u64).sum())?;
        Ok(Self(mesh))
    }

    pub(crate) fn indices(&self) -> Array<'static> {
        let bytes = self.0.faces().iter().flatten().flat_map(|point| point.0.to_le_bytes());
        let layout = Layout { component: Component::U32, width: 1, normalized: false };
        Array::packed(bytes.collect(), layout)
    }

    /// The values of the attribute `id`, one per vertex. Their type is the stream's.
    pub(crate) fn attribute(
        &self,
        data: &Data,
        id: Int,
        accessor: &Accessor,
        width: usize,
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
            _ => return Err(broken("has a type that glTF lacks")),
        };
        if usize::from(attribute.num_components()) != width {
            return Err(broken("has the wrong number of components"));
        }
        let layout = Layout { component, width, normalized: accessor.normalized };
        let mut bytes = data.zeros(self.0.num_points() as u64 * layout.size() as u64)?;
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
