//! The scene that mirrors the world.
//!
//! An object is visible in it only while it is up to date and its entity is shown. Whatever else is shown is in
//! the [`Backlog`], from which a query first takes all that it can reach.

use std::sync::Arc;

use bevy_ecs::entity::{EntityHashMap, EntityHashSet};
use bevy_ecs::prelude::*;
use bevy_math::DAffine3;
use snappick::{Material, Object, ObjectId, Scene, SceneError};

use crate::backlog::{Backlog, Due};
use crate::object_of;
use crate::reach::Reach;
use crate::rig::{Pose, Rig};
use crate::shape::Shape;

/// How an entity is to be picked.
#[derive(Debug)]
pub(crate) struct Look {
    pub(crate) shape: Arc<Shape>,
    pub(crate) is_two_sided: bool,
    /// Whether joints or morph weights move its vertices.
    pub(crate) is_deformed: bool,
}

impl PartialEq for Look {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.shape, &other.shape)
            && (self.is_two_sided, self.is_deformed) == (other.is_two_sided, other.is_deformed)
    }
}

#[derive(Debug)]
struct Entry {
    look: Look,
    pose: Pose,
    is_shown: bool,
    has_object: bool,
    has_warned: bool,
}

#[derive(Debug, Default, Resource)]
pub(crate) struct Mirror {
    scene: Scene,
    entries: EntityHashMap<Entry>,
    deformed: EntityHashSet,
    backlog: Backlog,
}

impl Mirror {
    /// The scene, which is up to date within a reach.
    pub(crate) fn scene<const N: usize>(&mut self, reach: &Reach<N>) -> &Scene {
        let reached = self.backlog.take_within(reach);
        self.bring_up_to_date(reached);
        &self.scene
    }

    /// Once in each frame, so that queries have less to do.
    pub(crate) fn catch_up(&mut self) {
        let due = self.backlog.take_due();
        self.bring_up_to_date(due);
    }

    pub(crate) fn shape_of(&self, entity: Entity) -> Option<&Arc<Shape>> {
        self.entries.get(&entity).map(|entry| &entry.look.shape)
    }

    /// Adds an entity, unless it is here with this look. It is hidden until it is [shown](Self::show).
    pub(crate) fn add(&mut self, entity: Entity, look: Look, world_from_entity: DAffine3) {
        if self.entries.get(&entity).is_some_and(|entry| entry.look == look) {
            return;
        }
        self.remove(entity);
        self.deformed.extend(look.is_deformed.then_some(entity));
        let pose = Pose { world_from_entity, ..Pose::default() };
        let entry = Entry { look, pose, is_shown: false, has_object: false, has_warned: false };
        self.entries.insert(entity, entry);
    }

    pub(crate) fn remove(&mut self, entity: Entity) {
        if self.entries.remove(&entity).is_some() {
            self.deformed.remove(&entity);
            self.backlog.remove(entity);
            _ = self.scene.remove(object_of(entity));
        }
    }

    pub(crate) fn show(&mut self, entity: Entity, is_shown: bool) {
        let Some(entry) = self.entries.get_mut(&entity).filter(|own| own.is_shown != is_shown)
        else {
            return;
        };
        entry.is_shown = is_shown;
        entry.defer(entity, &mut self.backlog, &mut self.scene);
        if !is_shown {
            self.backlog.remove(entity);
            _ = self.scene.set_visible(object_of(entity), false);
        }
    }

    /// Moves an entity, if it is here.
    pub(crate) fn place(&mut self, entity: Entity, world_from_entity: DAffine3) {
        if let Some(entry) = self.entries.get_mut(&entity) {
            entry.pose.world_from_entity = world_from_entity;
            entry.defer(entity, &mut self.backlog, &mut self.scene);
        }
    }

    /// Has `read` fill in the joints and morph weights of each deformed entity that is shown.
    pub(crate) fn pose(&mut self, read: impl Fn(Entity, &Rig, &mut Pose)) {
        let mut pose = Pose::default();
        for &entity in &self.deformed {
            let Some(entry) = self.entries.get_mut(&entity).filter(|own| own.is_shown) else {
                continue;
            };
            pose.world_from_entity = entry.pose.world_from_entity;
            entry.rig().inspect(|rig| read(entity, rig, &mut pose));
            if pose != entry.pose {
                std::mem::swap(&mut pose, &mut entry.pose);
                entry.defer(entity, &mut self.backlog, &mut self.scene);
            }
        }
    }

    fn bring_up_to_date(&mut self, entities: Vec<Entity>) {
        for entity in entities {
            let entry =
                self.entries.get_mut(&entity).expect("an entity leaves the backlog with it");
            let outcome = entry.write_object(object_of(entity), &mut self.scene);
            _ = self.scene.set_visible(object_of(entity), outcome.is_ok());
            if let Err(cause) = outcome
                && !std::mem::replace(&mut entry.has_warned, true)
            {
                tracing::warn!("{entity} cannot be picked where it stands: {cause}");
            }
        }
    }
}

impl Entry {
    fn rig(&self) -> Option<&Rig> {
        self.look.shape.rig.as_ref().filter(|_| self.look.is_deformed)
    }

    /// After a change, hides its object and puts it into the backlog.
    fn defer(&self, entity: Entity, backlog: &mut Backlog, scene: &mut Scene) {
        if !self.is_shown {
            return;
        }
        let mesh = &self.look.shape.mesh;
        let (bounds, due) = match self.rig() {
            Some(rig) => (rig.bounds(mesh, &self.pose), Due::Never),
            None => {
                (mesh.bounds().transformed(&self.pose.world_from_entity), Due::AfterAFrameAtRest)
            }
        };
        if backlog.put(entity, bounds, due) {
            _ = scene.set_visible(object_of(entity), false);
        }
    }

    fn write_object(&mut self, id: ObjectId, scene: &mut Scene) -> Result<(), SceneError> {
        let (mesh, world_from_entity) = (&self.look.shape.mesh, self.pose.world_from_entity);
        if !self.has_object {
            let material = Material::default().with_two_sided(self.look.is_two_sided);
            let object = Object::new(Arc::clone(mesh)).with_material(material);
            scene.add_object(id, object.with_transform(world_from_entity))?;
            self.has_object = true;
        }
        let Some(rig) = self.rig() else { return scene.set_transform(id, world_from_entity) };
        let (posed, world_from_mesh) = rig.posed(mesh, &self.pose)?;
        scene.set_mesh(id, posed)?;
        scene.set_transform(id, world_from_mesh)
    }
}
