//! Tells a subset from a delta. The editor lays both out alike: a few items, and rows for all of them.
//! But a subset has changed nothing.

use pick_core::LocalId;
use pick_scene::{Instance, Model};
use rustc_hash::FxHashMap;

/// Whether a file that was read as a delta only repeats items of its parent.
#[doc(hidden)]
pub fn is_subset_of(part: &Model, whole: &Model) -> bool {
    let mut unmatched: FxHashMap<LocalId, Vec<&Instance>> =
        part.items().map(|(local_id, _)| (local_id, Vec::new())).collect();
    for instance in whole.instances() {
        unmatched.entry(instance.local_id()).and_modify(|own| own.push(instance));
    }
    let mut finds_match = |instance: &Instance| {
        let candidates = unmatched.entry(instance.local_id()).or_default();
        let found = candidates.iter().position(|other| is_same(instance, other));
        found.map(|position| candidates.swap_remove(position)).is_some()
    };
    part.instances().iter().all(&mut finds_match)
        && unmatched.values().all(Vec::is_empty)
        && part.items().all(|(local_id, info)| {
            whole.item(local_id) == Some(info)
                && whole.item_properties(local_id) == part.item_properties(local_id)
        })
}

fn is_same(a: &Instance, b: &Instance) -> bool {
    (a.model_from_mesh(), a.material()) == (b.model_from_mesh(), b.material())
        && a.mesh().primitives().eq(b.mesh().primitives())
}
