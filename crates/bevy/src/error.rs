//! Why a query has no answer.

use bevy_ecs::entity::Entity;

/// Why [`Snappick`](crate::Snappick) cannot answer. A miss is no error.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The entity has no `Camera`.
    #[error("{0} is not a camera")]
    NotACamera(Entity),
    /// Bevy gives a camera its size at the end of its first frame.
    #[error("the camera {0} has no viewport yet")]
    NoViewport(Entity),
    /// The query, or the camera's transform or projection, is unusable.
    #[error(transparent)]
    Query(#[from] snappick::Error),
}
