//! The system parameter.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::Rect;
use bevy_picking::pointer::PointerId;
use snappick::snap::MAX_REGION_PX;
use snappick::{Filter, Pick, Picker, Ruler, Scene, Select, SelectMode, Snap, SnapHit, Target};

use crate::aim::{Aims, Sight};
use crate::camera::Eye;
use crate::layers::Layers;
use crate::mirror::Mirror;
use crate::reach::Reach;
use crate::shapes::Shapes;
use crate::{Error, entity_of};

/// No query's region reaches farther from its cursor.
const MAX_REACH_PX: f64 = MAX_REGION_PX as f64;
/// A snap with no options has its targets within this of its cursor.
const DEFAULT_SNAP_REACH_PX: f64 = 25.0;

/// Snaps, selects and measures, in a system or an observer. It needs the [`SnappickPlugin`](crate::SnappickPlugin).
///
/// Answers are about the world as it was drawn last, and about the entities that pointers can hover.
/// Positions on screen are logical pixels of a camera's target, as a pointer's are.
#[derive(SystemParam)]
pub struct Snappick<'w, 's> {
    cameras: Query<'w, 's, Eye>,
    aims: Res<'w, Aims>,
    mirror: ResMut<'w, Mirror>,
    layers: Res<'w, Layers>,
    shapes: Res<'w, Shapes>,
}

impl Snappick<'_, '_> {
    /// The vertex, edge or face that a pointer snaps to. [`entity_of`] its target is the entity.
    pub fn snap(&mut self, pointer: PointerId) -> Option<SnapHit> {
        let radius_px = DEFAULT_SNAP_REACH_PX + self.shapes.stroke_reach_px();
        let reach = |sight: &Sight| Reach::around(&sight.view, sight.cursor, radius_px);
        self.snap_within(pointer, reach, |snap| snap).ok().flatten()
    }

    /// [`Snappick::snap`] with other modes, a lock or an anchor. `options` is given a snap at the pointer, whose filter
    /// passes what the camera draws.
    ///
    /// Cameras are asked from the top down, until one has a target, draws something under the pointer, or is an inset
    /// in the next. A lock's bare point, which has no entity, is that of the last one asked.
    ///
    /// # Errors
    /// If the options are unusable.
    pub fn snap_with(
        &mut self,
        pointer: PointerId,
        options: impl Fn(Snap) -> Snap,
    ) -> Result<Option<SnapHit>, Error> {
        // An arc anywhere on screen may have its centre at the cursor.
        let margin_px = self.margin_px();
        self.snap_within(pointer, |sight| Reach::in_view(&sight.view, margin_px), options)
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
        let eye = self.cameras.get(camera).or(Err(Error::NotACamera(camera)))?;
        let (view, query) = (eye.view()?, query(self.layers.filter(&eye.passes())));
        let reach = Reach::in_view(&view, self.margin_px());
        let scene = self.mirror.scene(&reach);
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

    /// Whether a task is still indexing a mesh. Until then its entities are picked as they were, and new ones not at all.
    pub fn is_indexing(&self) -> bool {
        self.shapes.is_indexing()
    }

    /// How far beyond its viewport a query can look.
    fn margin_px(&self) -> f64 {
        MAX_REACH_PX + self.shapes.stroke_reach_px()
    }

    fn snap_within(
        &mut self,
        pointer: PointerId,
        reach: impl Fn(&Sight) -> Reach<4>,
        options: impl Fn(Snap) -> Snap,
    ) -> Result<Option<SnapHit>, Error> {
        let (picker, mut hit) = (Picker::cpu(), None);
        for (aim, sight) in self.aims.down_to_an_inset(pointer) {
            let &Sight { ref view, cursor } = sight;
            let (scene, filter) =
                (self.mirror.scene(&reach(sight)), self.layers.filter(&aim.passes));
            let snap = options(Snap::at(cursor).with_filter(filter.clone()));
            hit = picker.query_now(scene, view, &snap)?;
            let has_target = hit.as_ref().is_some_and(|own| own.target != Target::Nothing);
            let cover = Pick::at(cursor).with_filter(filter);
            if has_target || picker.query_now(scene, view, &cover)?.is_some() {
                break;
            }
        }
        Ok(hit)
    }
}
