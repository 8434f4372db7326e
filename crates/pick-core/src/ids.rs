use std::fmt;

/// A model in a scene. Models are numbered from 0 as they are added, and no number is used twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ModelId(pub u32);

/// The name of an item within its model: the IFC `#` number in a BIM model, the node index in glTF.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct LocalId(pub u32);

/// Where an item sits in its model's tables. Dense, so it suits id buffers; not a [`LocalId`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ItemIndex(pub u32);

/// The host's own name for one of its objects.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ObjectId(pub u64);

/// An item of a model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ItemId {
    /// The model that holds the item.
    pub model: ModelId,
    /// The item's name in that model.
    pub local_id: LocalId,
}

impl ItemId {
    /// Names an item.
    pub const fn new(model: ModelId, local_id: LocalId) -> Self {
        Self { model, local_id }
    }
}

/// What a query found. Items sort before objects, and each by id.
///
/// ```
/// # use pick_core::*;
/// let door = ItemId::new(ModelId(0), LocalId(2161));
/// assert_eq!(Target::from(door).item(), Some(door));
/// assert_eq!(Target::from(door).object(), None);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Target {
    /// An item of a model.
    Item(ItemId),
    /// One of the host's objects.
    Object(ObjectId),
    /// Neither. Only a locked snap that has found no target has this.
    Nothing,
}

impl Target {
    /// The item, if this is one.
    pub const fn item(self) -> Option<ItemId> {
        match self {
            Self::Item(item) => Some(item),
            _ => None,
        }
    }

    /// The object, if this is one.
    pub const fn object(self) -> Option<ObjectId> {
        match self {
            Self::Object(object) => Some(object),
            _ => None,
        }
    }
}

impl From<ItemId> for Target {
    fn from(item: ItemId) -> Self {
        Self::Item(item)
    }
}

impl From<ObjectId> for Target {
    fn from(object: ObjectId) -> Self {
        Self::Object(object)
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Item(item) => write!(f, "item {} of model {}", item.local_id.0, item.model.0),
            Self::Object(object) => write!(f, "object {}", object.0),
            Self::Nothing => f.write_str("nothing"),
        }
    }
}
