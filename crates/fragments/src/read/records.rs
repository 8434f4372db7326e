//! What a model keeps of a file's attributes and relations, to answer from when it is asked.
//!
//! Most of a file is geometry, so the file itself is not kept. Attributes stay the JSON that they
//! are, each distinct one once, and of relations only those that lead to sets and to storeys stay.

use pick_bim::Entities;
use pick_core::{ItemIndex, LocalId};
use pick_scene::{ItemTable, Items, Model, Properties, Storeys};
use rustc_hash::FxHashMap;
use serde_json::Value;

use crate::FragError;

/// The relations that give [`Entities::definitions`]. `Units` finds the unit of a map.
const DEFINITIONS: [&str; 7] = [
    "IsDefinedBy",
    "HasProperties",
    "Quantities",
    "HasQuantities",
    "IsTypedBy",
    "HasPropertySets",
    "Units",
];
/// Those that give [`Entities::container`], the best first.
const CONTAINERS: [&str; 5] =
    ["ContainedInStructure", "Decomposes", "Nests", "FillsVoids", "VoidsElements"];

/// The kind of a cell, in its top two bits. The others are a place in the text, or an item's index.
#[derive(Clone, Copy)]
enum Kind {
    Attribute,
    Definition,
    Container,
}

const VALUE_BITS: u32 = 30;

#[derive(Default)]
pub(super) struct Records {
    /// The names and values of attributes, each pair ended by a NUL, which JSON cannot hold.
    text: String,
    cells: Vec<u32>,
    /// By item index, where its cells end.
    row_ends: Vec<u32>,
}

/// Takes the items in the order of their indices.
pub(super) struct RecordsBuilder<'a> {
    records: Records,
    items: &'a Items,
    /// Where each distinct attribute is in the text.
    places: FxHashMap<&'a str, usize>,
    /// No honest file has more text or cells than bytes.
    most_len: usize,
}

impl<'a> RecordsBuilder<'a> {
    pub(super) fn new(items: &'a Items, buffer_bytes: usize) -> Self {
        let most_len = buffer_bytes.min(1 << VALUE_BITS);
        Self { records: Records::default(), items, places: FxHashMap::default(), most_len }
    }

    /// Each attribute is `[name, value, type]`, and each relation `[name, local id, …]`.
    pub(super) fn add_item(
        &mut self,
        attributes: impl Iterator<Item = &'a str>,
        relations: impl Iterator<Item = &'a str>,
    ) -> Result<(), FragError> {
        for attribute in attributes.map(name_and_value) {
            let text = &mut self.records.text;
            let place = *self.places.entry(attribute).or_insert_with(|| {
                let place = text.len();
                text.extend([attribute, "\0"]);
                place
            });
            self.push(Kind::Attribute, place)?;
        }
        let mut container: Option<(usize, ItemIndex)> = None;
        for relation in relations {
            let mut words = relation.split(',').map(|word| word.trim_matches(['[', ']', '"', ' ']));
            let (name, items) = (words.next().unwrap_or_default(), self.items);
            let mut targets = words.filter_map(|id| items.index(LocalId(id.parse().ok()?)));
            if DEFINITIONS.contains(&name) {
                targets.try_for_each(|index| self.push(Kind::Definition, index.0 as usize))?;
            } else if let Some(rank) = CONTAINERS.iter().position(|known| *known == name) {
                container = container.into_iter().chain(Some(rank).zip(targets.next())).min();
            }
        }
        if let Some((_, index)) = container {
            self.push(Kind::Container, index.0 as usize)?;
        }
        self.records.row_ends.push(self.records.cells.len() as u32);
        Ok(())
    }

    fn push(&mut self, kind: Kind, value: usize) -> Result<(), FragError> {
        if value.max(self.records.cells.len()) >= self.most_len {
            return Err(FragError::Repetitive);
        }
        self.records.cells.push((kind as u32) << VALUE_BITS | value as u32);
        Ok(())
    }

    pub(super) fn build(mut self) -> Records {
        self.records.text.shrink_to_fit();
        self.records.cells.shrink_to_fit();
        self.records.row_ends.shrink_to_fit();
        self.records
    }
}

/// Records, with the items that they are of.
pub(super) struct Described<'a>(pub(super) &'a Records, pub(super) &'a Items);

impl Described<'_> {
    fn values(&self, id: LocalId, kind: Kind) -> impl Iterator<Item = u32> {
        let Self(Records { cells, row_ends, .. }, items) = self;
        let row = || {
            let index = items.index(id)?.0 as usize;
            let end = *row_ends.get(index)?;
            let start = index.checked_sub(1).map_or(0, |before| row_ends[before]);
            Some(&cells[start as usize..end as usize])
        };
        let of_kind = move |cell: &&u32| *cell >> VALUE_BITS == kind as u32;
        row().unwrap_or_default().iter().filter(of_kind).map(|cell| cell & ((1 << VALUE_BITS) - 1))
    }

    fn linked(&self, id: LocalId, kind: Kind) -> impl Iterator<Item = LocalId> {
        self.values(id, kind).filter_map(|index| self.1.local_id(ItemIndex(index)))
    }
}

/// An attribute without its brackets and the name of its type, which are half of its text.
fn name_and_value(attribute: &str) -> &str {
    let inner = attribute.trim_ascii().strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
    let inner = inner.unwrap_or_default();
    let is_type = |last: &str| {
        let name = last.strip_prefix("\"IFC").and_then(|rest| rest.strip_suffix('"'));
        name.is_some_and(|name| name.bytes().all(|byte| byte.is_ascii_alphanumeric()))
    };
    let typed = inner.rsplit_once(',').filter(|(rest, last)| rest.contains(',') && is_type(last));
    typed.map_or(inner, |(rest, _)| rest)
}

/// The attribute that `text` starts with.
fn parse_attribute(text: &str) -> Option<(String, Value)> {
    let json = format!("[{}]", text.split('\0').next()?);
    let Value::Array(parts) = serde_json::from_str(&json).ok()? else { return None };
    let mut parts = parts.into_iter();
    match (parts.next()?, parts.next()?) {
        (Value::String(name), value) if !value.is_null() => Some((name, value)),
        _ => None,
    }
}

impl Entities for Described<'_> {
    fn category(&self, id: LocalId) -> Option<&str> {
        Some(self.1.get(id)?.category.unwrap_or_default())
    }

    fn attributes(&self, id: LocalId) -> Properties {
        let mut attributes = Properties::new();
        let name = self.1.get(id).and_then(|info| Some(("Name".to_owned(), info.name?.into())));
        let texts = self.values(id, Kind::Attribute).map(|place| &self.0.text[place as usize..]);
        for (key, value) in texts.filter_map(parse_attribute).chain(name) {
            attributes.insert(key, value);
        }
        attributes
    }

    fn definitions(&self, id: LocalId) -> Vec<LocalId> {
        self.linked(id, Kind::Definition).collect()
    }

    fn container(&self, id: LocalId) -> Option<LocalId> {
        self.linked(id, Kind::Container).next()
    }
}

impl ItemTable for Records {
    fn properties(&self, items: &Items, item: LocalId) -> Properties {
        pick_bim::properties(&Described(self, items), item)
    }

    fn storeys(&self, items: &Items) -> Storeys {
        let entities = Described(self, items);
        // The importer puts the height of the storey's placement there, in metres.
        let elevation_m = |id| entities.attributes(id).get("Elevation")?.as_f64();
        pick_bim::storeys(&entities, items, &elevation_m)
    }
}

/// A delta has the attributes of its items, but their sets and storeys are in its parent.
pub(super) struct Edited {
    pub(super) own: Records,
    pub(super) parent: Model,
}

impl ItemTable for Edited {
    fn properties(&self, items: &Items, item: LocalId) -> Properties {
        let mut properties = self.parent.item_properties(item).unwrap_or_default();
        properties.extend(Described(&self.own, items).attributes(item));
        properties
    }

    fn storeys(&self, items: &Items) -> Storeys {
        let position = |id| self.parent.storey_position(self.parent.item_index(id)?);
        let of_item = items.iter().map(|(id, _)| position(id).map_or(u32::MAX, |own| own as u32));
        Storeys { list: self.parent.storeys().to_vec(), of_item: of_item.collect() }
    }
}
