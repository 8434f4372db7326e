//! Of the tiles that a view chooses: which fit the budget, and which are shown with what has arrived.
//!
//! Children are shown only once their parent has arrived, and it is kept for as long as they are. So
//! there is always something to fall back on, whichever way the view moves.

use super::cache::{Cache, Entry};
use crate::address::Address;
use crate::tiles::file::{File, Role};
use crate::tiles::selection::Selection;
use pick_geometry::order::sort_rising;

pub(super) struct Plan<'f> {
    pub(super) selection: Selection<'f>,
    /// That of each use's file, once that has been read.
    entries: Vec<Option<&'f Entry>>,
    /// The uses that fit, the most urgent first.
    admitted: Vec<usize>,
    /// Tiles that are no more urgent than this do not fit. Negative if all do.
    cut_px: f64,
    /// What the models take of files that are used more than once, past their first use.
    pub(super) repeated_bytes: u64,
}

impl<'f> Plan<'f> {
    /// As CesiumJS does, it meets a budget by allowing a greater error everywhere. `number` is its own.
    pub(super) fn new(
        mut selection: Selection<'f>,
        cache: &'f Cache,
        budget_bytes: u64,
        number: u64,
    ) -> Self {
        let entries: Vec<Option<&Entry>> =
            selection.uses.iter().map(|used| cache.get(&used.address())).collect();
        selection.keep_parents_of_lost(|index| entries[index]?.file.as_ref());
        let urgency_px = |index: usize| selection.visits[selection.uses[index].visit].urgency_px;
        let mut admitted: Vec<usize> = (0..entries.len()).collect();
        sort_rising(&mut admitted, |&index| -urgency_px(index));
        let (mut total, mut cut_px) = (0, -1.0);
        for (index, entry) in admitted.iter().filter_map(|&index| Some((index, entries[index]?))) {
            total +=
                if entry.chosen_by.set(number) { entry.byte_len } else { entry.models_byte_len };
            if total > budget_bytes {
                cut_px = urgency_px(index).max(cut_px);
            }
        }
        admitted.retain(|&index| urgency_px(index) > cut_px);
        let repeats = admitted
            .iter()
            .filter_map(|&index| entries[index])
            .filter(|entry| !entry.admitted_by.set(number));
        let repeated_bytes = repeats.map(|entry| entry.models_byte_len).sum();
        Self { selection, entries, admitted, cut_px, repeated_bytes }
    }

    pub(super) fn file(&self, index: usize) -> Option<&'f File> {
        self.entries[index]?.file.as_ref()
    }

    /// The files that fit and are not at hand, each once.
    pub(super) fn lacking(&self) -> impl Iterator<Item = (Address, Role)> {
        let admitted = self.admitted.iter().copied();
        self.selection.files_of(admitted.filter(|&index| self.file(index).is_none()))
    }

    pub(super) fn is_cut(&self) -> bool {
        self.cut_px >= 0.0
    }

    /// The uses whose geometry is in the scene. Every place is covered by one level, and no more.
    pub(super) fn shown(&self) -> Vec<usize> {
        let visits = &self.selection.visits;
        let files = |visit: usize| visits[visit].uses.clone().map(|index| self.file(index));
        let has_arrived = |visit: usize| files(visit).all(|file| file.is_some());
        let has_geometry =
            |visit: usize| files(visit).flatten().any(|file| !file.pieces().is_empty());
        let fitting = || (0..visits.len()).filter(|&visit| visits[visit].urgency_px > self.cut_px);

        // Upwards: whether all of a tile's children can be drawn, themselves or by their own.
        let mut are_children_ready = vec![true; visits.len()];
        for visit in fitting().rev() {
            let is_ready = has_arrived(visit) && (has_geometry(visit) || are_children_ready[visit]);
            visits[visit].parent.inspect(|&parent| are_children_ready[parent] &= is_ready);
        }
        // Downwards: a tile that is to be replaced stands in for its children until they are ready.
        let (mut passes_on, mut shown) = (vec![false; visits.len()], Vec::new());
        for visit in fitting() {
            if visits[visit].parent.is_some_and(|parent| !passes_on[parent]) {
                continue;
            }
            let is_replaced = visits[visit].replaced_px > self.cut_px.max(0.0);
            let stands_in = has_geometry(visit) && !are_children_ready[visit];
            passes_on[visit] = !is_replaced || has_arrived(visit) && !stands_in;
            if has_arrived(visit) && (!is_replaced || stands_in) {
                shown.extend(visits[visit].uses.clone());
            }
        }
        shown.retain(|&index| self.file(index).is_some_and(|file| !file.pieces().is_empty()));
        shown
    }
}
