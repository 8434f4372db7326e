//! An entity is the object that has its bits for an id.

use bevy_ecs::entity::Entity;
use snappick::{ObjectId, Target};

/// What a filter or a measure calls an entity.
pub fn object_of(entity: Entity) -> ObjectId {
    ObjectId(entity.to_bits())
}

/// The entity that a hit, a snap or a selection names. `None` for a target of another scene that
/// cannot be one.
///
/// ```
/// # use bevy_snappick::{entity_of, object_of};
/// let door = bevy_ecs::world::World::new().spawn_empty().id();
/// assert_eq!(entity_of(object_of(door).into()), Some(door));
/// ```
pub fn entity_of(target: Target) -> Option<Entity> {
    Entity::try_from_bits(target.object()?.0)
}
