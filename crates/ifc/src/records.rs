//! The records that a model keeps, which say what its items are. They stay text until they are asked for.

use std::ops::Range;
use std::sync::OnceLock;

use ifc_lite_core::{AttributeValue, EntityScanner, SchemaVersion, ifc_type_from_keyword};
use pick_bim::Entities;
use pick_core::LocalId;
use pick_scene::{ItemTable, Items, Properties, Storeys};
use rustc_hash::FxHashMap;

use crate::step::{self, Record};

/// The attributes by which a type, a set or a complex property lists its own.
const MEMBER_LISTS: [&str; 4] = ["HasPropertySets", "HasProperties", "Quantities", "HasQuantities"];
/// The relations that put an object into something, the best first.
const CONTAINMENTS: [&str; 3] =
    ["IFCRELCONTAINEDINSPATIALSTRUCTURE", "IFCRELAGGREGATES", "IFCRELNESTS"];

pub(crate) struct Records {
    schema: SchemaVersion,
    /// Items, types, sets and properties, and the relations between them.
    descriptions: Vec<u8>,
    /// Apart, since far more hosts ask for storeys than for properties.
    containments: Vec<u8>,
    elevations_m: FxHashMap<LocalId, f64>,
    index: OnceLock<Index>,
    containers: OnceLock<FxHashMap<LocalId, (usize, LocalId)>>,
}

/// Of the descriptions.
#[derive(Default)]
struct Index {
    /// Each with the position of its category.
    places: FxHashMap<LocalId, (usize, Range<usize>)>,
    categories: Vec<String>,
    /// What each relation gives to its objects, and by object the positions in that list.
    given: Vec<Vec<LocalId>>,
    given_to: FxHashMap<LocalId, Vec<usize>>,
}

/// The fifth and the sixth attribute, which are the two sides of any relation.
fn sides(relation: Record<'_>) -> Option<[Vec<LocalId>; 2]> {
    let attributes = step::parse(relation.text)?;
    Some([attributes.get(4)?, attributes.get(5)?].map(step::references))
}

impl Index {
    fn of(text: &[u8]) -> Self {
        let (mut index, mut positions) = (Self::default(), FxHashMap::default());
        for record in step::records(&mut EntityScanner::new_at(text, 0), text) {
            let category = *positions.entry(record.keyword).or_insert_with(|| {
                index.categories.push(record.keyword.to_ascii_uppercase());
                index.categories.len() - 1
            });
            if !index.categories[category].starts_with("IFCREL") {
                let place = record.start..record.start + record.text.len();
                index.places.insert(record.id, (category, place));
            } else if let Some([objects, definitions]) = sides(record) {
                for object in objects {
                    index.given_to.entry(object).or_default().push(index.given.len());
                }
                index.given.push(definitions);
            }
        }
        index
    }
}

/// By object, the rank of its best containment and its container.
fn containers_in(text: &[u8]) -> FxHashMap<LocalId, (usize, LocalId)> {
    let mut containers = FxHashMap::default();
    for record in step::records(&mut EntityScanner::new_at(text, 0), text) {
        let rank = CONTAINMENTS.iter().position(|known| record.is(known));
        let Some([first, second]) = sides(record) else { continue };
        // Only the relation to a place names the contents first.
        let (contents, container) = if rank == Some(0) { (first, second) } else { (second, first) };
        let Some(&container) = container.first() else { continue };
        let found = (rank.unwrap_or(CONTAINMENTS.len()), container);
        for object in contents {
            let best = containers.entry(object).or_insert(found);
            *best = found.min(*best);
        }
    }
    containers
}

impl Records {
    pub(crate) fn new(schema: SchemaVersion) -> Self {
        Self {
            schema,
            descriptions: Vec::new(),
            containments: Vec::new(),
            elevations_m: FxHashMap::default(),
            index: OnceLock::new(),
            containers: OnceLock::new(),
        }
    }

    pub(crate) fn add_description(&mut self, record: &[u8]) {
        self.descriptions.extend_from_slice(record);
    }

    pub(crate) fn add_containment(&mut self, record: &[u8]) {
        self.containments.extend_from_slice(record);
    }

    pub(crate) fn is_utf_8(&self) -> bool {
        std::str::from_utf8(&self.descriptions).is_ok()
    }

    /// Storeys have their elevations from their placements, which are not kept.
    pub(crate) fn finish(mut self, elevations_m: FxHashMap<LocalId, f64>) -> Self {
        self.descriptions.shrink_to_fit();
        self.containments.shrink_to_fit();
        Self { elevations_m, ..self }
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| Index::of(&self.descriptions))
    }

    /// The attributes of an entity, each with its name.
    fn named(&self, id: LocalId) -> impl Iterator<Item = (&'static str, AttributeValue)> {
        let found = self.index().places.get(&id).and_then(|(category, place)| {
            let category = &self.index().categories[*category];
            // Exporters also write classes that came after the schema which they name.
            let in_any = || ifc_type_from_keyword(category).attribute_names();
            let names = self.schema.attribute_names(category).unwrap_or_else(in_any);
            Some(names.iter().copied().zip(step::parse(&self.descriptions[place.clone()])?))
        });
        found.into_iter().flatten()
    }
}

impl Entities for Records {
    fn category(&self, id: LocalId) -> Option<&str> {
        Some(&self.index().categories[self.index().places.get(&id)?.0])
    }

    fn attributes(&self, id: LocalId) -> Properties {
        let own = self.named(id).filter(|(name, _)| *name != "GlobalId");
        own.filter_map(|(name, value)| Some((name.to_owned(), step::to_json(&value)?))).collect()
    }

    fn definitions(&self, id: LocalId) -> Vec<LocalId> {
        let Index { given, given_to, .. } = self.index();
        let lists = self.named(id).filter(|(name, _)| MEMBER_LISTS.contains(name));
        let related = given_to.get(&id).into_iter().flatten().flat_map(|&list| &given[list]);
        lists.flat_map(|(_, list)| step::references(&list)).chain(related.copied()).collect()
    }

    fn container(&self, id: LocalId) -> Option<LocalId> {
        Some(self.containers.get_or_init(|| containers_in(&self.containments)).get(&id)?.1)
    }
}

impl ItemTable for Records {
    fn properties(&self, _: &Items, item: LocalId) -> Properties {
        pick_bim::properties(self, item)
    }

    fn storeys(&self, items: &Items) -> Storeys {
        pick_bim::storeys(self, items, &|id| self.elevations_m.get(&id).copied())
    }
}
