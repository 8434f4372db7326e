use pick_core::LocalId;
use pick_scene::Properties;

/// The entities of a file, by their ids. They may refer to each other in circles, or to what is not there.
pub trait Entities {
    /// Its IFC class, in upper case.
    fn category(&self, id: LocalId) -> Option<&str>;

    /// Those that are set and refer to no other entity, but for its `GlobalId`.
    fn attributes(&self, id: LocalId) -> Properties;

    /// The type and the sets of an object, the sets of a type, or the properties in a set or in a
    /// complex property.
    fn definitions(&self, id: LocalId) -> Vec<LocalId>;

    /// The place that holds an object, or else the whole that it is a part of.
    fn container(&self, id: LocalId) -> Option<LocalId>;
}
