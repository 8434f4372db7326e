//! One primitive's arrays, whether they lie in accessors or in a Draco stream.

use super::topology::Mode;
use crate::data::draco::{Declared, DracoMesh};
use crate::data::{Array, Data, Layout};
use crate::error::{GltfError, Result};
use crate::json::Int;
use crate::schema::Primitive;

pub(super) struct Source<'a> {
    pub(super) data: &'a Data<'a>,
    pub(super) primitive: &'a Primitive,
    pub(super) mode: Mode,
    draco: Option<DracoMesh>,
}

/// The primitive's mode and the most elements it can hold, found without decoding anything.
///
/// `None` when it has no positions, or only the zeros of an accessor without data.
pub(super) fn declared(data: &Data, primitive: &Primitive) -> Result<Option<(Mode, u64)>> {
    let mode = Mode::from_gltf(primitive.mode)?;
    let Some(position) = primitive.attributes.get("POSITION")? else { return Ok(None) };
    let positions = data.accessor(position)?;
    let count = data.accessor(primitive.indices.unwrap_or(position))?.count;
    let elements = mode.element_count(count.index()) as u64;
    Ok(match primitive.extensions.draco {
        Some(_) if mode == Mode::Points => Some((mode, positions.count.wide())),
        Some(_) if mode.corners() == 2 => {
            return Err(GltfError::Unsupported(
                "Draco lines are not read; export them without Draco".into(),
            ));
        }
        // Draco always holds a list. Without an index accessor, each vertex may stand for a corner
        // or for two triangles of a closed surface.
        Some(_) if primitive.indices.is_none() => Some((Mode::Triangles, 3 * count.wide())),
        Some(_) => Some((Mode::Triangles, elements)),
        None if positions.buffer_view.is_none()
            && positions.sparse.is_none()
            && primitive.targets.is_empty() =>
        {
            None
        }
        None => Some((mode, elements)),
    })
}

impl<'a> Source<'a> {
    pub(super) fn new(
        data: &'a Data<'a>,
        primitive: &'a Primitive,
        (mode, elements): (Mode, u64),
    ) -> Result<Self> {
        let draco = primitive.extensions.draco.as_ref();
        let declared = if mode == Mode::Points {
            Declared::Points(elements)
        } else {
            Declared::Faces(elements)
        };
        let decode = |view: Int| {
            DracoMesh::decode(data.view(view)?, declared, data.limits, &data.decoded_bytes)
        };
        let draco = draco.map(|draco| decode(draco.buffer_view)).transpose()?;
        Ok(Self { data, primitive, mode, draco })
    }

    /// How many components an attribute has.
    pub(super) fn width_of(&self, name: &str) -> Result<Option<usize>> {
        let accessor = self.primitive.attributes.get(name)?;
        accessor.map(|own| Layout::width_of(&self.data.accessor(own)?.shape)).transpose()
    }

    pub(super) fn attribute(&self, name: &str, width: usize) -> Result<Option<Array<'a>>> {
        let Some(accessor) = self.primitive.attributes.get(name)? else { return Ok(None) };
        let draco_id =
            self.primitive.extensions.draco.as_ref().map(|draco| draco.attributes.get(name));
        match (&self.draco, draco_id.transpose()?.flatten()) {
            (Some(mesh), Some(id)) => mesh.attribute(
                id,
                width,
                self.data.accessor(accessor)?.normalized.0,
                &self.data.decoded_bytes,
            ),
            _ => self.data.array(accessor, width),
        }
        .map(Some)
        .map_err(|error| error.at(format_args!("{name}")))
    }

    /// The vertex indices of all elements, and how many indices at the end made none.
    pub(super) fn corners(&self, vertex_count: usize) -> Result<(Vec<u32>, usize)> {
        let array = match (&self.draco, self.primitive.indices) {
            (Some(_), _) if self.mode == Mode::Points => None,
            (Some(mesh), _) => Some(mesh.indices()),
            (None, Some(accessor)) => Some(self.data.array(accessor, 1)?),
            (None, None) => None,
        };
        let indices: Vec<u32> = match &array {
            Some(array) => (0..array.len()).map(|i| array.index(i, 0)).collect(),
            None => (0..vertex_count as u32).collect(),
        };
        let spare = if self.mode.is_list() { indices.len() % self.mode.corners() } else { 0 };
        Ok((self.mode.to_list(indices, array.and_then(|array| array.restart_index())), spare))
    }
}
