//! A list for each index, all in one allocation.

use std::ops::Index;

use crate::order::sort_short;

#[derive(Debug)]
pub(crate) struct Lists<T> {
    /// Where each list starts in `values`, and where the last one ends.
    starts: Vec<u32>,
    values: Vec<T>,
}

impl<T> Lists<T> {
    /// `count` lists, from values that each come with the index of their list, in order of that.
    pub(crate) fn of_sorted(count: usize, entries: impl IntoIterator<Item = (u32, T)>) -> Self {
        let mut lists = Self { starts: Vec::with_capacity(count + 1), values: Vec::new() };
        for (index, value) in entries {
            debug_assert!(index as usize + 1 >= lists.starts.len(), "the entries are not sorted");
            lists.starts.resize(index as usize + 1, lists.values.len() as u32);
            lists.values.push(value);
        }
        lists.starts.resize(count + 1, lists.values.len() as u32);
        lists
    }

    /// Likewise in any order. Each list keeps that of its own values.
    pub(crate) fn of(count: usize, mut entries: Vec<(u32, T)>) -> Self {
        entries.sort_by_key(|entry| entry.0);
        Self::of_sorted(count, entries)
    }

    pub(crate) const fn heap_bytes(&self) -> usize {
        self.starts.capacity() * size_of::<u32>() + self.values.capacity() * size_of::<T>()
    }
}

/// A stretch of border with a neighbour.
pub(crate) trait Contact {
    /// The neighbour's index.
    fn other(&self) -> u32;
    fn length(&self) -> f64;
    /// Adds another stretch with the same neighbour.
    fn merge(&mut self, more: &Self);
}

impl<T: Contact> Lists<T> {
    /// `count` lists, each with one contact for each neighbour, the longest first.
    pub(crate) fn of_contacts(count: usize, mut entries: Vec<(u32, T)>) -> Self {
        entries.sort_unstable_by_key(|(own, contact)| (*own, contact.other()));
        entries.dedup_by(|(own, contact), (kept_own, kept)| {
            let is_same = (*own, contact.other()) == (*kept_own, kept.other());
            if is_same {
                kept.merge(contact);
            }
            is_same
        });
        for of_one in entries.chunk_by_mut(|a, b| a.0 == b.0) {
            sort_short(of_one, |a, b| b.1.length().total_cmp(&a.1.length()));
        }
        Self::of_sorted(count, entries)
    }
}

impl<T> Index<u32> for Lists<T> {
    type Output = [T];

    fn index(&self, index: u32) -> &[T] {
        let [start, end] = [index, index + 1].map(|i| self.starts[i as usize] as usize);
        &self.values[start..end]
    }
}
