use crate::{Hit, ItemId, Target};

/// One feature of an item or object, such as a building of a tile. A pick's hit, a snap's hit and an
/// item each convert into one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Feature {
    /// The item or object.
    pub target: Target,
    /// Its feature id or batch id. `None` stands for all of the target that has none.
    pub id: Option<u32>,
    /// A placement of a mesh that has it, as for a [`Hit`].
    pub instance: u32,
}

impl Feature {
    /// A feature that is known by its id alone.
    pub const fn new(target: Target, id: Option<u32>) -> Self {
        Self { target, id, instance: 0 }
    }

    /// The same feature, as one of its placements has it.
    #[doc(hidden)]
    #[must_use]
    pub const fn in_instance(self, instance: u32) -> Self {
        Self { instance, ..self }
    }
}

impl From<&Hit> for Feature {
    fn from(hit: &Hit) -> Self {
        Self::new(hit.target, hit.feature_id).in_instance(hit.instance)
    }
}

impl From<ItemId> for Feature {
    fn from(item: ItemId) -> Self {
        Self::new(item.into(), None)
    }
}
