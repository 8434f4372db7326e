//! The scene as one measure sees it.

use glam::DVec3;
use pick_core::{Spot, Target, View};
use pick_scene::stage::{Budget, Linework, Placed, Stage, Tracer};
use pick_scene::{Filter, Scene};

use crate::NoAnswer;

pub(crate) struct Setting<'a> {
    pub(crate) tracer: Tracer<'a>,
}

impl<'a> Setting<'a> {
    pub(crate) fn new(scene: &'a Scene, view: Option<&'a View>, filter: &'a Filter) -> Self {
        Self {
            tracer: Tracer::new(
                Stage::new(scene, view, filter).with_faces(),
                Linework::DEFAULT,
                Budget::unlimited(),
            ),
        }
    }

    /// Whether an instance is a part of what a spot is on: of its item, or if the filter takes each instance alone, of that.
    pub(crate) fn is_part_of(&self, placed: &Placed<'_>, target: Target, instance: u32) -> bool {
        let unit = self.tracer.stage.unit();
        unit.key(placed.target(), placed.key().instance) == unit.key(target, instance)
    }

    /// The instances of a spot's item that have a mesh. There is at least one.
    pub(crate) fn instances(&self, spot: &Spot) -> Result<Vec<Placed<'a>>, NoAnswer> {
        let mut instances = self.tracer.stage.instances_of(spot.target);
        instances.retain(|placed| {
            !placed.is_callback()
                && !placed.mesh().is_empty()
                && self.is_part_of(placed, spot.target, spot.instance)
        });
        if instances.is_empty() { Err(NoAnswer::NoItem) } else { Ok(instances) }
    }

    /// The one that it lies on.
    pub(crate) fn instance(&self, spot: &Spot) -> Result<Placed<'a>, NoAnswer> {
        let mut instances = self.instances(spot)?.into_iter();
        instances.find(|placed| placed.key().instance == spot.instance).ok_or(NoAnswer::NoItem)
    }
}

/// One that is so far out that its distances overflow counts as not finite.
pub(crate) fn point_of(spot: &Spot) -> Result<DVec3, NoAnswer> {
    spot.point.filter(|point| (2.0 * point).length_squared().is_finite()).ok_or(NoAnswer::NoPoint)
}

pub(crate) fn points_of(spots: &[Spot]) -> Result<Vec<DVec3>, NoAnswer> {
    spots.iter().map(point_of).collect()
}
