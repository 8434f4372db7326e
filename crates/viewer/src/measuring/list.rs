//! The measurements that have been taken, with undo.

use std::sync::Arc;

use super::Dimension;

type Entries = Vec<Arc<Dimension>>;

#[derive(Debug, Default)]
pub(crate) struct List {
    /// The oldest first.
    entries: Entries,
    /// The index of the one that Delete removes.
    pub(crate) chosen: Option<usize>,
    undone: Vec<Entries>,
    earlier: Vec<Entries>,
}

impl List {
    pub(crate) fn iter(&self) -> impl DoubleEndedIterator<Item = &Dimension> + ExactSizeIterator {
        self.entries.iter().map(|entry| &**entry)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub(crate) fn can_undo(&self) -> bool {
        !self.earlier.is_empty()
    }

    pub(crate) fn can_redo(&self) -> bool {
        !self.undone.is_empty()
    }

    pub(crate) fn push(&mut self, dimension: Dimension) {
        self.edit().push(Arc::new(dimension));
    }

    pub(crate) fn remove(&mut self, index: usize) {
        self.edit().remove(index);
    }

    /// The chosen one, or else the newest.
    pub(crate) fn remove_one(&mut self) {
        if let Some(index) = self.chosen.or(self.entries.len().checked_sub(1)) {
            self.remove(index);
        }
    }

    pub(crate) fn clear(&mut self) {
        self.edit().clear();
    }

    pub(crate) fn undo(&mut self) {
        if let Some(entries) = self.earlier.pop() {
            self.undone.push(std::mem::replace(&mut self.entries, entries));
            self.chosen = None;
        }
    }

    pub(crate) fn redo(&mut self) {
        if let Some(entries) = self.undone.pop() {
            self.earlier.push(std::mem::replace(&mut self.entries, entries));
            self.chosen = None;
        }
    }

    fn edit(&mut self) -> &mut Entries {
        self.earlier.push(self.entries.clone());
        self.undone.clear();
        self.chosen = None;
        &mut self.entries
    }
}
