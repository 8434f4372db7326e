//! A model's table of items: local ids, and the few properties that a pick is asked about.

use pick_core::{ItemIndex, LocalId};
use rustc_hash::FxHashMap;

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

const ABSENT: u32 = u32::MAX;

#[derive(Debug)]
struct Item {
    local_id: LocalId,
    category: u32,
    /// The name and then the GUID start here in the text.
    text_start: usize,
    name_len: u32,
    guid_len: u32,
}

/// A model's items.
#[doc(hidden)]
#[derive(Debug, Default)]
pub struct Items {
    items: Vec<Item>,
    text: String,
    categories: Vec<Box<str>>,
    category_index: FxHashMap<Box<str>, u32>,
    by_local_id: FxHashMap<LocalId, ItemIndex>,
}

impl Items {
    /// An id that is already there keeps its index and its properties.
    pub(crate) fn add(&mut self, local_id: LocalId, info: ItemInfo<'_>) -> ItemIndex {
        let next = ItemIndex(self.items.len() as u32);
        let index = *self.by_local_id.entry(local_id).or_insert(next);
        if index == next {
            let category = info.category.map_or(ABSENT, |category| self.intern(category));
            let text_start = self.text.len();
            let [name_len, guid_len] = [info.name, info.guid].map(|text| {
                let text = text.filter(|text| text.len() < ABSENT as usize);
                self.text.push_str(text.unwrap_or_default());
                text.map_or(ABSENT, |text| text.len() as u32)
            });
            self.items.push(Item { local_id, category, text_start, name_len, guid_len });
        }
        index
    }

    fn intern(&mut self, category: &str) -> u32 {
        self.category_index.get(category).copied().unwrap_or_else(|| {
            let index = self.categories.len() as u32;
            self.categories.push(category.into());
            self.category_index.insert(category.into(), index);
            index
        })
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.items.shrink_to_fit();
        self.text.shrink_to_fit();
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
        let item = &self.items[index.0 as usize];
        let text =
            |start: usize, len: u32| (len != ABSENT).then(|| &self.text[start..][..len as usize]);
        let name = text(item.text_start, item.name_len);
        ItemInfo {
            category: self.categories.get(item.category as usize).map(|category| &**category),
            name,
            guid: text(item.text_start + name.map_or(0, str::len), item.guid_len),
        }
    }
}
