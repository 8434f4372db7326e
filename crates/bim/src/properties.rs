//! An item's attributes and property sets as one object.

use std::collections::{HashMap, HashSet};

use pick_core::LocalId;
use pick_scene::Properties;
use serde_json::Value;

use crate::Entities;

/// The attributes of a property that tell about its value, and are no part of it.
const REMARKS: [&str; 6] =
    ["Description", "Specification", "Formula", "UsageName", "Discrimination", "Expression"];
/// The attributes of which a property or a quantity has just one. Bounds and tables have several.
const LONE_VALUES: [&str; 10] = [
    "NominalValue",
    "EnumerationValues",
    "ListValues",
    "LengthValue",
    "AreaValue",
    "VolumeValue",
    "CountValue",
    "WeightValue",
    "TimeValue",
    "NumberValue",
];
/// Of complex properties in one another. Real files have one or two.
const MOST_LEVELS: u32 = 16;

/// Its attributes by name, and under the name of each set an object of that set's values.
///
/// The sets of its type count too, and its own values replace theirs, as IFC says.
pub fn properties(entities: &dyn Entities, item: LocalId) -> Properties {
    let is_type = |id: &LocalId| entities.category(*id).is_some_and(is_type_object);
    let (types, own): (Vec<_>, Vec<_>) = definitions(entities, item).into_iter().partition(is_type);
    let inherited = types.into_iter().flat_map(|id| definitions(entities, id));

    let mut all = entities.attributes(item);
    for set in inherited.chain(own) {
        let ((mut name, _), values) = (named(entities, set), values_of_set(entities, set));
        if values.is_empty() {
            continue;
        }
        while all.get(&name).is_some_and(|taken| !taken.is_object()) {
            name += " (set)";
        }
        match all.get_mut(&name) {
            Some(Value::Object(earlier)) => earlier.extend(values),
            _ => _ = all.insert(name, values.into()),
        }
    }
    all
}

/// By name. A predefined set, such as a door's lining, has attributes in place of members.
pub fn values_of_set(entities: &dyn Entities, set: LocalId) -> Properties {
    members(entities, set, 0, &mut HashSet::new()).unwrap_or_else(|| named(entities, set).1)
}

/// IFC2x3 calls the types of doors and windows styles.
fn is_type_object(category: &str) -> bool {
    category.starts_with("IFCTYPE") || category.ends_with("TYPE") || category.ends_with("STYLE")
}

/// Those that the file has, each once.
fn definitions(entities: &dyn Entities, id: LocalId) -> Vec<LocalId> {
    let (mut all, mut listed) = (entities.definitions(id), HashSet::new());
    all.retain(|own| entities.category(*own).is_some() && listed.insert(*own));
    all
}

/// Its name, or else its class; and its other attributes but for remarks.
fn named(entities: &dyn Entities, id: LocalId) -> (String, Properties) {
    let mut attributes = entities.attributes(id);
    REMARKS.iter().for_each(|remark| _ = attributes.remove(*remark));
    let name = match attributes.remove("Name") {
        Some(Value::String(name)) => name,
        _ => entities.category(id).unwrap_or_default().to_owned(),
    };
    (name, attributes)
}

/// `None` if it has none. Each is `opened` once, so that one which holds itself has an end.
fn members(
    entities: &dyn Entities,
    id: LocalId,
    level: u32,
    opened: &mut HashSet<LocalId>,
) -> Option<Properties> {
    let is_new = level <= MOST_LEVELS && opened.insert(id);
    let listed = is_new.then(|| definitions(entities, id)).filter(|listed| !listed.is_empty())?;
    let (mut values, mut repeats) = (Properties::new(), HashMap::<String, u32>::new());
    for member in listed {
        let (name, mut attributes) = named(entities, member);
        let lone = LONE_VALUES.iter().find_map(|key| attributes.remove(*key));
        let several = || Some(attributes).filter(|rest| !rest.is_empty());
        let value = lone.or_else(|| {
            members(entities, member, level + 1, opened).or_else(several).map(Into::into)
        });
        // The layers of a wall are all named for their material.
        let repeat = repeats.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1);
        let name = if *repeat == 1 { name } else { format!("{name} ({repeat})") };
        values.insert(name, value.unwrap_or_default());
    }
    Some(values)
}
