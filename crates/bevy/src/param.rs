//! The system parameter.

use std::cmp::Reverse;

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::{Rect, Vec2};
use bevy_picking::pointer::PointerId;
use snappick::snap::MAX_REGION_PX;
use snappick::{Filter, Pick, Picker, Ruler, Scene, Select, SelectMode, Snap, SnapHit};

use crate::camera::Cameras;
use crate::layers::Layers;
use crate::mirror::Mirror;
use crate::reach::Reach;
use crate::shapes::Shapes;
use crate::{Error, entity_of};

/// No query looks farther from its cursor.
const MAX_REACH_PX: f32 = MAX_REGION_PX as f32;
/// Nor does a snap with no options look farther than this.
const DEFAULT_SNAP_REACH_PX: f32 = 25.0;

/// Snaps, selects and measures, in a system or an observer. It needs the [`SnappickPlugin`](crate::SnappickPlugin).
///
/// Answers are about the world as it was drawn last, and about the entities that pointers can hover.
/// Positions on screen are logical pixels of a camera's target, as a pointer's are.
#[derive(SystemParam)]
pub struct Snappick<'w, 's> {
    cameras: Cameras<'w, 's>,
    mirror: ResMut<'w, Mirror>,
    layers: ResMut<'w, Layers>,
    shapes: Res<'w, Shapes>,
}

impl Snappick<'_, '_> {
    /// The vertex, edge or face that a pointer snaps to.
    pub fn snap(&mut self, pointer: PointerId) -> Option<(Entity, SnapHit)> {
        self.snap_within(pointer, DEFAULT_SNAP_REACH_PX, |snap| snap).ok().flatten()
    }

    /// [`Snappick::snap`] with other modes, a lock or an anchor. `options` is given a snap at the pointer, whose filter
    /// passes what the camera draws.
    ///
    /// Cameras are asked from the top down, until one has a target or covers those below.
    ///
    /// # Errors
    /// If the options or a camera under the pointer are unusable.
    pub fn snap_with(
        &mut self,
        pointer: PointerId,
        options: impl Fn(Snap) -> Snap,
    ) -> Result<Option<(Entity, SnapHit)>, Error> {
        self.snap_within(pointer, MAX_REACH_PX, options)
    }

    /// The entities in a rectangle of a camera's picture.
    ///
    /// # Errors
    /// As [`Snappick::query`].
    pub fn select(
        &mut self,
        camera: Entity,
        area_px: Rect,
        mode: SelectMode,
    ) -> Result<Vec<Entity>, Error> {
        let marquee = Select::marquee(area_px.min, area_px.max).with_mode(mode);
        let targets = self.query(camera, |filter| marquee.with_filter(filter))?;
        Ok(targets.into_iter().filter_map(entity_of).collect())
    }

    /// Any of snappick's queries through a camera, such as a lasso or a drill. `query` is given the filter that passes
    /// what the camera draws, and may add to it.
    ///
    /// # Errors
    /// If the entity is not a camera that has a picture, or the query is unusable.
    pub fn query<Q: snappick::Query>(
        &mut self,
        camera: Entity,
        query: impl FnOnce(Filter) -> Q,
    ) -> Result<Q::Answer, Error> {
        let eye = self.cameras.get(camera)?;
        let (view, query) = (eye.view()?, query(self.layers.filter(eye.layers())));
        let area_px = eye.viewport_px()?.inflate(MAX_REACH_PX + self.shapes.stroke_reach_px());
        let scene = self.mirror.scene(&Reach::on_screen(&view, area_px));
        Ok(Picker::cpu().query_now(scene, &view, &query)?)
    }

    /// Measures hits, snaps and whole [entities](crate::object_of), on every render layer.
    pub fn ruler(&mut self) -> Ruler {
        Ruler::new(self.scene())
    }

    /// All that can be picked, for rays of your own or to take to another thread.
    pub fn scene(&mut self) -> &Scene {
        self.mirror.scene(&Reach::EVERYWHERE)
    }

    /// Whether a task is still indexing a mesh. Until then it is not picked, or if it was edited, picked as it was.
    pub fn is_indexing(&self) -> bool {
        self.shapes.is_indexing()
    }

    fn snap_within(
        &mut self,
        pointer: PointerId,
        reach_px: f32,
        options: impl Fn(Snap) -> Snap,
    ) -> Result<Option<(Entity, SnapHit)>, Error> {
        let (picker, reach_px) = (Picker::cpu(), reach_px + self.shapes.stroke_reach_px());
        let mut aims: Vec<_> =
            self.cameras.aims().filter(|aim| aim.id.pointer == pointer).collect();
        aims.sort_by_key(|aim| (Reverse(aim.eye.order()), aim.id.camera));
        for aim in aims {
            let Some(cursor) = aim.cursor else { continue };
            let (view, filter) = (aim.eye.view()?, self.layers.filter(aim.eye.layers()));
            let area_px = Rect::from_center_half_size(cursor, Vec2::splat(reach_px));
            let scene = self.mirror.scene(&Reach::on_screen(&view, area_px));
            let snap = options(Snap::at(cursor).with_filter(filter.clone()));
            if let Some(hit) = picker.query_now(scene, &view, &snap)? {
                return Ok(entity_of(hit.target).map(|entity| (entity, hit)));
            }
            if picker.query_now(scene, &view, &Pick::at(cursor).with_filter(filter))?.is_some() {
                break;
            }
        }
        Ok(None)
    }
}
