//! The entities whose objects are out of date.
//!
//! Moving an object in the scene's BVH costs as much as testing a hundred boxes, and posing a skin far more. So
//! an entity that has changed waits here with its box, until a query comes near it or it has come to rest.

use bevy_ecs::entity::{Entity, EntityIndexMap};
use snappick::Aabb;

use crate::reach::Reach;

/// How many entities at rest one frame brings up to date, which takes up to a millisecond.
const FRAME_BUDGET: usize = 256;

/// When an entity is brought up to date although no query has come near it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Due {
    Now,
    AfterAFrameAtRest,
    Never,
}

#[derive(Debug)]
struct Waiting {
    bounds: Aabb,
    due: Due,
}

#[derive(Debug, Default)]
pub(crate) struct Backlog(EntityIndexMap<Waiting>);

impl Backlog {
    /// Says whether the entity is new here.
    pub(crate) fn put(&mut self, entity: Entity, bounds: Aabb, due: Due) -> bool {
        self.0.insert(entity, Waiting { bounds, due }).is_none()
    }

    pub(crate) fn remove(&mut self, entity: Entity) {
        self.0.swap_remove(&entity);
    }

    pub(crate) fn take_within<const N: usize>(&mut self, reach: &Reach<N>) -> Vec<Entity> {
        self.take_where(|waiting| reach.may_touch(&waiting.bounds))
    }

    /// Once in each frame.
    pub(crate) fn take_due(&mut self) -> Vec<Entity> {
        let mut turns = 0..FRAME_BUDGET;
        self.take_where(|waiting| match waiting.due {
            Due::Now => turns.next().is_some(),
            Due::AfterAFrameAtRest => {
                waiting.due = Due::Now;
                false
            }
            Due::Never => false,
        })
    }

    fn take_where(&mut self, mut takes: impl FnMut(&mut Waiting) -> bool) -> Vec<Entity> {
        let chosen = self.0.iter_mut().filter_map(|(&entity, own)| takes(own).then_some(entity));
        let taken: Vec<Entity> = chosen.collect();
        taken.iter().for_each(|&entity| self.remove(entity));
        taken
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_has_come_to_rest_is_taken_a_budget_at_a_time() {
        let entity = |index: usize| Entity::from_raw_u32(index as u32).unwrap();
        let (mut backlog, [restless, posed]) = (Backlog::default(), [0, 1].map(entity));
        backlog.put(posed, Aabb::EMPTY, Due::Never);
        for index in 2..FRAME_BUDGET + 12 {
            backlog.put(entity(index), Aabb::EMPTY, Due::AfterAFrameAtRest);
        }
        let counts = [(); 4].map(|()| {
            backlog.put(restless, Aabb::EMPTY, Due::AfterAFrameAtRest);
            backlog.take_due().len()
        });
        assert_eq!(counts, [0, FRAME_BUDGET, 10, 0]);
        let mut left = backlog.take_within(&Reach::EVERYWHERE);
        left.sort_by_key(|own| own.index_u32());
        assert_eq!(left, [restless, posed]);
    }
}
