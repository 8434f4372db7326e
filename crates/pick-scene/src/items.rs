//! A model's table of items: local ids, and the few properties that a pick is asked about.

use pick_core::{ItemIndex, LocalId};
use rustc_hash::FxHashMap;

use crate::texts::{TextId, Texts};

/// What is known of an item.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ItemInfo<'a> {
    /// Its IFC class, such as `IFCDOOR`.
    pub category: Option<&'a str>,
    /// Its name.
    pub name: Option<&'a str>,
    /// Its IFC GlobalId.
    pub guid: Option<&'a str>,
}

impl<'a> ItemInfo<'a> {
    /// Sets the category.
    #[must_use]
    pub const fn with_category(self, category: &'a str) -> Self {
        Self { category: Some(category), ..self }
    }

    /// Sets the name.
    #[must_use]
    pub const fn with_name(self, name: &'a str) -> Self {
        Self { name: Some(name), ..self }
    }

    /// Sets the GUID.
    #[must_use]
    pub const fn with_guid(self, guid: &'a str) -> Self {
        Self { guid: Some(guid), ..self }
    }
}

#[derive(Debug)]
struct Item {
    local_id: LocalId,
    category: TextId,
    name: TextId,
    guid: TextId,
}

/// A model's items.
#[doc(hidden)]
#[derive(Debug, Default)]
pub struct Items {
    items: Vec<Item>,
    texts: Texts,
    by_local_id: FxHashMap<LocalId, ItemIndex>,
}

impl Items {
    /// An id that is already there keeps its index and its properties.
    pub(crate) fn add(&mut self, local_id: LocalId, info: ItemInfo<'_>) -> ItemIndex {
        let next = ItemIndex(self.items.len() as u32);
        let index = *self.by_local_id.entry(local_id).or_insert(next);
        if index == next {
            let [category, name] = [info.category, info.name].map(|text| self.texts.share(text));
            self.items.push(Item { local_id, category, name, guid: self.texts.add(info.guid) });
        }
        index
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.items.shrink_to_fit();
        self.texts.shrink_to_fit();
    }

    /// In the order of their indices.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (LocalId, ItemInfo<'_>)> {
        let items = self.items.iter().enumerate();
        items.map(|(index, item)| (item.local_id, self.info(ItemIndex(index as u32))))
    }

    /// That of the item at an index.
    #[inline]
    pub fn local_id(&self, index: ItemIndex) -> Option<LocalId> {
        Some(self.items.get(index.0 as usize)?.local_id)
    }

    /// That of an item.
    pub fn index(&self, local_id: LocalId) -> Option<ItemIndex> {
        self.by_local_id.get(&local_id).copied()
    }

    /// What is known of an item.
    pub fn get(&self, local_id: LocalId) -> Option<ItemInfo<'_>> {
        self.index(local_id).map(|index| self.info(index))
    }

    pub(crate) fn info(&self, index: ItemIndex) -> ItemInfo<'_> {
        let Item { category, name, guid, .. } = self.items[index.0 as usize];
        let [category, name, guid] = [category, name, guid].map(|id| self.texts.get(id));
        ItemInfo { category, name, guid }
    }
}
