use std::fmt;

use pick_core::{ItemId, ModelId, ObjectId, Target};

/// What an edit applies to. Every kind of id converts into one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Subject {
    /// A whole model, with its delta.
    Model(ModelId),
    /// One item or one object.
    Target(Target),
    /// One placement of a mesh in an item or object, by the number that its [hits](pick_core::Hit::instance) have.
    Instance(Target, u32),
}

impl From<ModelId> for Subject {
    fn from(model: ModelId) -> Self {
        Self::Model(model)
    }
}

impl From<Target> for Subject {
    fn from(target: Target) -> Self {
        Self::Target(target)
    }
}

impl From<ItemId> for Subject {
    fn from(item: ItemId) -> Self {
        Self::Target(item.into())
    }
}

impl From<ObjectId> for Subject {
    fn from(object: ObjectId) -> Self {
        Self::Target(object.into())
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Model(model) => write!(f, "model {}", model.0),
            Self::Target(target) => target.fmt(f),
            Self::Instance(target, instance) => write!(f, "instance {instance} of {target}"),
        }
    }
}
