//! Render layers, as a filter for each camera.

use std::collections::BTreeMap;

use bevy_camera::visibility::RenderLayers;
use bevy_ecs::entity::{EntityHashMap, EntityHashSet};
use bevy_ecs::prelude::*;
use snappick::Filter;

use crate::object_of;

/// Most entities are on layer 0 alone. Only the others are listed.
#[derive(Debug, Default, Resource)]
pub(crate) struct Layers {
    of_entity: EntityHashMap<RenderLayers>,
    members: BTreeMap<RenderLayers, EntityHashSet>,
    /// By the layers of a camera.
    filters: BTreeMap<RenderLayers, Filter>,
}

impl Layers {
    pub(crate) fn assign(&mut self, entity: Entity, layers: Option<&RenderLayers>) {
        let layers = layers.filter(|&own| *own != RenderLayers::default());
        if self.of_entity.get(&entity) == layers {
            return;
        }
        if let Some(old) = self.of_entity.remove(&entity) {
            self.members_mut(&old).remove(&entity);
        }
        if let Some(layers) = layers {
            self.of_entity.insert(entity, layers.clone());
            self.members_mut(layers).insert(entity);
        }
    }

    /// Drops the filters that list them.
    fn members_mut(&mut self, layers: &RenderLayers) -> &mut EntityHashSet {
        self.filters.retain(|camera, _| !is_exception(layers, camera));
        self.members.entry(layers.clone()).or_default()
    }

    /// Passes what a camera on these layers draws.
    pub(crate) fn filter(&mut self, camera: &RenderLayers) -> Filter {
        let filter = self.filters.entry(camera.clone()).or_insert_with(|| {
            let groups = self.members.iter().filter(|(layers, _)| is_exception(layers, camera));
            let exceptions = groups.flat_map(|(_, members)| members.iter().copied().map(object_of));
            if sees_unlisted(camera) {
                Filter::default().exclude_objects(exceptions)
            } else {
                Filter::default().include_objects(exceptions)
            }
        });
        filter.clone()
    }
}

fn sees_unlisted(camera: &RenderLayers) -> bool {
    camera.intersects(&RenderLayers::default())
}

/// Whether a camera treats the entities on some layers otherwise than those which are not listed.
fn is_exception(layers: &RenderLayers, camera: &RenderLayers) -> bool {
    camera.intersects(layers) != sees_unlisted(camera)
}
