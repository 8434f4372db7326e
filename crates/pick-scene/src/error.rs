use pick_core::{ItemIndex, ObjectId};

use crate::Subject;

/// Geometry or an edit that a scene cannot take. The scene is left as it was.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SceneError {
    /// A primitive names a vertex that is not there.
    #[error("primitive {primitive} uses vertex {index}, but there are only {count} vertices")]
    #[non_exhaustive]
    StrayIndex {
        /// The primitive's position in the list given.
        primitive: usize,
        /// The index it holds.
        index: u32,
        /// How many vertices there are.
        count: usize,
    },
    /// A vertex is NaN or infinite.
    #[error("vertex {0} is not finite")]
    NonFiniteVertex(u32),
    /// A mesh has more primitives than an id pixel can name.
    #[error("a mesh has {0} primitives, and at most 2^29 - 1 are possible; split it")]
    TooManyPrimitives(usize),
    /// A width or size is not usable.
    #[error("a line width or a point or sprite size must be finite and above 0, not {0}")]
    Size(f32),
    /// Feature ids do not match the primitives.
    #[error("there are {0} feature ids for {1} primitives")]
    FeatureIdCount(usize, usize),
    /// An instance names an item that its builder does not have.
    #[error("there is no item at index {}; use the index that `add_item` returned", .0.0)]
    StrayItem(ItemIndex),
    /// A transform cannot place geometry.
    #[error("the transform is unusable: {0}")]
    Transform(&'static str),
    /// The bounds of a ray callback are not usable.
    #[error("an object's bounds must be finite and not empty")]
    Bounds,
    /// The scene has no such model, item or object.
    #[error("the scene has no {0}")]
    Unknown(Subject),
    /// The edit needs a whole model, item or object.
    #[error("clip planes belong to models, items and objects, not to {0}")]
    NotForItems(Subject),
    /// New places are given for another number of primitives than a mesh has.
    #[error("there are {0} indices, and the mesh has {1}; only its vertices can move")]
    IndexCount(usize, usize),
    /// The edit needs an object that was made from a mesh.
    #[error("object {} has no mesh; add it anew", .0.0)]
    NoMesh(ObjectId),
}
