//! The scene that mirrors the world, with an object for each entity that can be picked.

use std::sync::Arc;

use bevy_ecs::entity::{EntityHashMap, EntityHashSet};
use bevy_ecs::prelude::*;
use bevy_math::DAffine3;
use snappick::{Aabb, Material, Object, Scene, SceneError};

use crate::object_of;
use crate::rig::{Pose, Rig};
use crate::shape::Shape;

/// A scale of zero hides an object until its next transform.
const NOWHERE: DAffine3 = DAffine3::ZERO;

/// How an entity is to be picked.
#[derive(Clone, Debug)]
pub(crate) struct Look {
    pub(crate) shape: Arc<Shape>,
    pub(crate) is_two_sided: bool,
    pub(crate) is_visible: bool,
    /// Whether joints or morph weights move its vertices.
    pub(crate) is_deformed: bool,
}

impl Look {
    fn is_same_object(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.shape, &other.shape)
            && (self.is_two_sided, self.is_deformed) == (other.is_two_sided, other.is_deformed)
    }
}

/// A visible entity that is skinned or morphed.
///
/// Posing costs as much as the mesh is large, and a pointer is on few of them at a time. So after its pose has
/// changed it stands [`NOWHERE`], until a query comes near it.
#[derive(Debug)]
struct Puppet {
    shape: Arc<Shape>,
    pose: Pose,
    /// Where it will be, if it has yet to be posed.
    awaited_in: Option<Aabb>,
}

#[derive(Debug, Default, Resource)]
pub(crate) struct Mirror {
    scene: Scene,
    looks: EntityHashMap<Look>,
    puppets: EntityHashMap<Puppet>,
    /// Those of which the log has been told.
    refused: EntityHashSet,
}

impl Mirror {
    /// The scene, in which all is posed whose box a query may reach.
    pub(crate) fn scene(&mut self, may_reach: impl Fn(&Aabb) -> bool) -> &Scene {
        for (&entity, puppet) in &mut self.puppets {
            if puppet.awaited_in.take_if(|bounds| may_reach(bounds)).is_some() {
                let outcome = puppet.enter(&mut self.scene, entity);
                report(&mut self.refused, entity, outcome);
            }
        }
        &self.scene
    }

    /// Adds an entity, or changes it.
    pub(crate) fn set(&mut self, entity: Entity, look: Look, world_from_entity: DAffine3) {
        let id = object_of(entity);
        let old = self.looks.insert(entity, look.clone()).filter(|old| old.is_same_object(&look));
        if old.as_ref().is_some_and(|old| old.is_visible == look.is_visible) {
            return;
        }
        if old.is_none() {
            let material = Material::default().with_two_sided(look.is_two_sided);
            let object = Object::new(Arc::clone(&look.shape.mesh)).with_material(material);
            let outcome = self.scene.add_object(id, object.with_transform(NOWHERE));
            report(&mut self.refused, entity, outcome);
            self.place(entity, world_from_entity);
        }
        _ = self.scene.set_visible(id, look.is_visible);
        if look.is_deformed && look.is_visible {
            let pose = Pose { world_from_entity: DAffine3::NAN, ..Pose::default() };
            self.puppets.insert(entity, Puppet { shape: look.shape, pose, awaited_in: None });
        } else {
            self.puppets.remove(&entity);
        }
    }

    pub(crate) fn remove(&mut self, entity: Entity) {
        if self.looks.remove(&entity).is_some() {
            self.puppets.remove(&entity);
            self.refused.remove(&entity);
            _ = self.scene.remove(object_of(entity));
        }
    }

    /// Moves an entity, unless it is not here or its pose places it.
    pub(crate) fn place(&mut self, entity: Entity, world_from_entity: DAffine3) {
        if self.looks.get(&entity).is_some_and(|look| !look.is_deformed) {
            let outcome = self.scene.set_transform(object_of(entity), world_from_entity);
            if outcome.is_err() {
                _ = self.scene.set_transform(object_of(entity), NOWHERE);
            }
            report(&mut self.refused, entity, outcome);
        }
    }

    /// Has `read` fill in the pose of each visible entity that is deformed.
    pub(crate) fn set_poses(&mut self, read: impl Fn(Entity, &Rig, &mut Pose)) {
        let mut pose = Pose::default();
        for (&entity, puppet) in &mut self.puppets {
            let Some(rig) = &puppet.shape.rig else { continue };
            read(entity, rig, &mut pose);
            if pose != puppet.pose {
                std::mem::swap(&mut pose, &mut puppet.pose);
                let bounds = rig.bounds(&puppet.shape.mesh, &puppet.pose);
                if puppet.awaited_in.replace(bounds).is_none() {
                    _ = self.scene.set_transform(object_of(entity), NOWHERE);
                }
            }
        }
    }
}

impl Puppet {
    fn enter(&self, scene: &mut Scene, entity: Entity) -> Result<(), SceneError> {
        let Some(rig) = &self.shape.rig else { return Ok(()) };
        let (mesh, world_from_mesh) = rig.posed(&self.shape.mesh, &self.pose)?;
        scene.set_mesh(object_of(entity), mesh)?;
        scene.set_transform(object_of(entity), world_from_mesh)
    }
}

/// Tells the log of a failure, once for each entity.
fn report(refused: &mut EntityHashSet, entity: Entity, outcome: Result<(), SceneError>) {
    if let Err(cause) = outcome
        && refused.insert(entity)
    {
        tracing::warn!("{entity} cannot be picked where it stands: {cause}");
    }
}
