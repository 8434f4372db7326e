//! What picking needs of one of Bevy's meshes, copied so that a task can take it away.

use bevy_asset::RenderAssetUsages;
use bevy_math::{Vec3, Vec4};
use bevy_mesh::{
    Indices, Mesh, MeshVertexAttribute, PrimitiveTopology, VertexAttributeValues, VertexFormat,
};

/// Why a mesh is not picked.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Unreadable {
    #[error("its `asset_usage` lacks `MAIN_WORLD`")]
    RenderWorldOnly,
    #[error("it has no positions")]
    NoPositions,
    #[error("its attribute `{0}` has the format {1:?}")]
    Format(&'static str, VertexFormat),
    #[error(transparent)]
    Refused(#[from] snappick::SceneError),
}

/// The joints that move a vertex, and by how much each does.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Influence {
    pub(crate) joints: [u16; 4],
    pub(crate) weights: [f32; 4],
}

#[derive(Debug)]
pub(crate) struct Geometry {
    pub(crate) topology: PrimitiveTopology,
    pub(crate) indices: Option<Indices>,
    pub(crate) positions: Vec<Vec3>,
    /// Of the grid that compressed positions lie on, and otherwise 0.
    pub(crate) grid_step: f32,
    /// One for each vertex, or none.
    pub(crate) influences: Vec<Influence>,
    /// Target by target, how far each vertex moves.
    pub(crate) morph_offsets: Vec<Vec3>,
}

impl Geometry {
    pub(crate) fn of(mesh: &Mesh) -> Result<Self, Unreadable> {
        // Its vertices are here until it is first drawn, and picks must not depend on such timing.
        if !mesh.asset_usage.contains(RenderAssetUsages::MAIN_WORLD) {
            return Err(Unreadable::RenderWorldOnly);
        }
        let (positions, grid_step) = positions(mesh)?;
        let morph_targets = mesh.try_morph_targets().into_iter().flatten();
        Ok(Self {
            topology: mesh.primitive_topology(),
            indices: mesh.try_indices().ok().cloned(),
            positions,
            grid_step,
            influences: influences(mesh)?,
            morph_offsets: morph_targets.map(|target| target.position).collect(),
        })
    }

    /// A measure of the work of indexing it: its corners and all that it says of its vertices.
    pub(crate) fn size(&self) -> usize {
        let listed = self.indices.as_ref().map_or(0, Indices::len).max(self.positions.len());
        let per_listed = if self.topology.is_strip() { 3 } else { 1 };
        listed * per_listed + self.influences.len() + self.morph_offsets.len()
    }
}

fn unknown_format(attribute: MeshVertexAttribute, values: &VertexAttributeValues) -> Unreadable {
    Unreadable::Format(attribute.name, values.into())
}

/// With the step of their grid.
fn positions(mesh: &Mesh) -> Result<(Vec<Vec3>, f32), Unreadable> {
    let values = mesh.try_attribute(Mesh::ATTRIBUTE_POSITION).or(Err(Unreadable::NoPositions))?;
    match (values, mesh.final_aabb) {
        (VertexAttributeValues::Float32x3(plain), _) => {
            Ok((plain.iter().copied().map(Vec3::from).collect(), 0.0))
        }
        // As `Mesh::compress_positions` leaves them: from −1 to 1 across the mesh's box.
        (VertexAttributeValues::Snorm16x4(packed), Some(bounds)) => {
            let centre = Vec3::from(bounds.min.midpoint(bounds.max));
            let step = Vec3::from(bounds.max - bounds.min) / 2.0 / f32::from(i16::MAX);
            let unpack = |own: &[i16; 4]| centre + step * Vec4::from(own.map(f32::from)).truncate();
            Ok((packed.iter().map(unpack).collect(), step.max_element()))
        }
        _ => Err(unknown_format(Mesh::ATTRIBUTE_POSITION, values)),
    }
}

fn influences(mesh: &Mesh) -> Result<Vec<Influence>, Unreadable> {
    let attributes = [Mesh::ATTRIBUTE_JOINT_INDEX, Mesh::ATTRIBUTE_JOINT_WEIGHT];
    let [Ok(joints), Ok(weights)] = attributes.map(|own| mesh.try_attribute(own)) else {
        return Ok(Vec::new());
    };
    let VertexAttributeValues::Uint16x4(joints) = joints else {
        return Err(unknown_format(Mesh::ATTRIBUTE_JOINT_INDEX, joints));
    };
    let pairs = joints.iter().zip(joint_weights(weights)?);
    Ok(pairs.map(|(&joints, weights)| Influence { joints, weights }).collect())
}

/// In any format that `Mesh::quantize_joint_weights` gives.
fn joint_weights(values: &VertexAttributeValues) -> Result<Vec<[f32; 4]>, Unreadable> {
    fn scaled<T: Copy + Into<f32>>(weights: &[[T; 4]], one: f32) -> Vec<[f32; 4]> {
        weights.iter().map(|own| own.map(|weight| weight.into() / one)).collect()
    }
    match values {
        VertexAttributeValues::Float32x4(weights) => Ok(weights.clone()),
        VertexAttributeValues::Float16x4(weights) => Ok(scaled(weights, 1.0)),
        VertexAttributeValues::Unorm16x4(weights) => Ok(scaled(weights, u16::MAX.into())),
        VertexAttributeValues::Snorm16x4(weights) => Ok(scaled(weights, i16::MAX.into())),
        VertexAttributeValues::Unorm8x4(weights) => Ok(scaled(weights, u8::MAX.into())),
        VertexAttributeValues::Snorm8x4(weights) => Ok(scaled(weights, i8::MAX.into())),
        _ => Err(unknown_format(Mesh::ATTRIBUTE_JOINT_WEIGHT, values)),
    }
}
