//! A quicker `Changed` filter.

use bevy_ecs::change_detection::Tick;
use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::prelude::*;
use bevy_ecs::query::ArchetypeFilter;
use bevy_ecs::system::SystemParam;

/// How many change ticks are tested at once.
const RUN: usize = 64;

/// The entities whose `C` has changed, among those that pass `F`.
///
/// `Changed` branches on each entity's tick. This tests a run of them without a branch, so that the compiler can use SIMD.
#[derive(SystemParam)]
pub(crate) struct ChangeOf<'w, 's, C: Component, F: ArchetypeFilter + 'static> {
    query: Query<'w, 's, (Entity, Ref<'static, C>), F>,
}

impl<C: Component, F: ArchetypeFilter> ChangeOf<'_, '_, C, F> {
    pub(crate) fn add_to(&self, changed: &mut EntityHashSet) {
        self.for_each(|entity, _| _ = changed.insert(entity));
    }

    pub(crate) fn for_each(&self, mut visit: impl FnMut(Entity, &C)) {
        // A disabling component in a sparse set makes every query go entity by entity.
        let Ok(tables) = self.query.contiguous_iter() else {
            let changed = self.query.iter().filter(|(_, own)| own.is_changed());
            return changed.for_each(|(entity, own)| visit(entity, &own));
        };
        for (entities, column) in tables {
            let (last_run, this_run) = (column.last_run_tick(), column.this_run_tick());
            let is_new = |tick: &Tick| tick.is_newer_than(last_run, this_run);
            for (ticks, start) in column.changed_ticks_slice().chunks(RUN).zip((0..).step_by(RUN)) {
                if ticks.iter().fold(false, |any, tick| any | is_new(tick)) {
                    let rows = ticks.iter().zip(start..).filter(|&(tick, _)| is_new(tick));
                    rows.for_each(|(_, row)| visit(entities[row], &column[row]));
                }
            }
        }
    }
}
