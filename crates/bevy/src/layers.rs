//! Which cameras draw which entities, as a filter for each camera.

use std::sync::Arc;

use bevy_camera::visibility::RenderLayers;
use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use snappick::Filter;

use crate::entity_of;

/// Of a camera or an entity. A camera draws the entities whose passes meet its own.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Passes {
    layers: RenderLayers,
    in_2d: bool,
    in_3d: bool,
}

/// Most entities have these.
static USUAL: Passes = Passes { layers: RenderLayers::layer(0), in_2d: false, in_3d: true };

impl Passes {
    /// What is neither 2D nor 3D, such as a camera with a render graph of its own, counts as both.
    pub(crate) fn new(layers: Option<&RenderLayers>, is_2d: bool, is_3d: bool) -> Self {
        let layers = layers.cloned().unwrap_or_default();
        Self { layers, in_2d: is_2d || !is_3d, in_3d: is_3d || !is_2d }
    }

    fn meet(&self, other: &Self) -> bool {
        ((self.in_2d && other.in_2d) || (self.in_3d && other.in_3d))
            && self.layers.intersects(&other.layers)
    }
}

/// The passes of the entities that have not the usual ones.
#[derive(Debug, Default, Resource)]
pub(crate) struct Layers(Arc<EntityHashMap<Passes>>);

impl Layers {
    pub(crate) fn assign(&mut self, entity: Entity, passes: Option<Passes>) {
        match passes.filter(|own| *own != USUAL) {
            same if same.as_ref() == self.0.get(&entity) => {}
            Some(passes) => _ = Arc::make_mut(&mut self.0).insert(entity, passes),
            None => _ = Arc::make_mut(&mut self.0).remove(&entity),
        }
    }

    /// Passes what a camera draws.
    pub(crate) fn filter(&self, camera: &Passes) -> Filter {
        if self.0.is_empty() && camera.meet(&USUAL) {
            return Filter::default();
        }
        let (unusual, camera) = (Arc::clone(&self.0), camera.clone());
        Filter::default().retain_objects(move |object| {
            let own = entity_of(object.into()).and_then(|entity| unusual.get(&entity));
            camera.meet(own.unwrap_or(&USUAL))
        })
    }
}
