//! What can be selected and hidden.

use std::collections::BTreeSet;

use snappick::{Feature, ItemId};

/// An item, or one feature of it, such as a building of a tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Part {
    pub(crate) item: ItemId,
    pub(crate) feature: Option<u32>,
}

impl Part {
    pub(crate) const fn whole(item: ItemId) -> Self {
        Self { item, feature: None }
    }

    /// That of a pick, a snap or a selected feature.
    pub(crate) fn of(answer: impl Into<Feature>) -> Option<Self> {
        let feature = answer.into();
        Some(Self { item: feature.target.item()?, feature: feature.id })
    }

    pub(crate) fn is_in(self, parts: &BTreeSet<Self>) -> bool {
        parts.contains(&self) || parts.contains(&Self::whole(self.item))
    }

    /// Those of some parts that are an item or its features.
    pub(crate) fn among(parts: &BTreeSet<Self>, item: ItemId) -> impl Iterator<Item = &Self> {
        parts.range(Self::whole(item)..=Self { item, feature: Some(u32::MAX) })
    }
}
