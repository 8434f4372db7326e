//! Local ids with their categories, names and GUIDs.
//!
//! `categories` and `attributes` are *rows* that run parallel to `local_ids`, except in a delta.
//! GUIDs name their local id, so they are right in every file.

use std::borrow::Cow;

use pick_core::LocalId;
use pick_scene::{ItemInfo, Model, ModelBuilder, Warning, WarningKind};
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::delta::{Alignment, Source};
use crate::FragError;
use crate::schema::{Attributes, RootItems, entries, entry};

/// Shared strings are copied once per item. An item takes 30 bytes of the buffer or more, so this
/// allows names of several hundred bytes on average even if every item has the same one.
const MOST_TEXT_PER_BUFFER_BYTE: u64 = 16;
/// Keeps that rule from refusing a small file over a few long names.
const FREE_TEXT_BYTES: u64 = 1 << 24;

/// A model that has its items and no geometry yet.
pub(super) struct Items<'a> {
    pub(super) builder: ModelBuilder,
    /// By item index.
    pub(super) attributes: Vec<Option<Attributes<'a>>>,
}

pub(super) fn decode<'a>(
    root: RootItems<'a>,
    parent: Option<&Model>,
    buffer_bytes: usize,
) -> Result<Items<'a>, FragError> {
    let count = entries(root.local_ids()).len();
    let rows = entries(root.categories()).len();
    // Not collected, which would reserve room for every entry even if all name the same item.
    let mut guids = FxHashMap::default();
    for (id, guid) in entries(root.guid_items()).zip(entries(root.guids())) {
        guids.insert(id, guid);
    }
    let mut items = Items { builder: ModelBuilder::new(), attributes: Vec::new() };

    let alignment = match parent {
        Some(parent) => Some(Alignment::new(root, &guids, parent)?),
        None => None,
    };
    let has_names = entries(root.attributes()).len() == rows;
    let mut text_left = buffer_bytes as u64 * MOST_TEXT_PER_BUFFER_BYTE + FREE_TEXT_BYTES;
    let mut repeated = 0_u64;
    for (position, id) in (0..).zip(entries(root.local_ids())) {
        if items.builder.items().index(LocalId(id)).is_some() {
            repeated += 1;
            continue;
        }
        let source = match &alignment {
            Some(alignment) => alignment.source(id),
            None if rows == count => Source::Row(position),
            None => Source::Unknown,
        };
        let guid = guids.get(&id).copied();
        let mut attributes = None;
        let (category, name) = match source {
            Source::Row(row) => {
                attributes = entry(root.attributes(), row).filter(|_| has_names);
                let attribute =
                    attributes.and_then(|row| entries(row.entries()).find_map(name_value));
                spend(&mut text_left, attribute)?;
                let category = entry(root.categories(), row).filter(|text| !text.is_empty());
                (category, attribute.and_then(parse_value))
            }
            Source::Parent(info) => (info.category, info.name.map(Cow::Borrowed)),
            Source::Unknown => (None, None),
        };
        spend(&mut text_left, category)?;
        spend(&mut text_left, guid)?;
        let mut info = ItemInfo::default();
        (info.category, info.name, info.guid) = (category, name.as_deref(), guid);
        items.builder.add_item(LocalId(id), info);
        items.attributes.push(attributes);
    }

    let mut warn = |text: String| items.builder.warn(Warning::new(WarningKind::MissingData, text));
    if repeated > 0 {
        warn(format!("{repeated} local ids repeat earlier ones; their items were merged"));
    }
    match &alignment {
        Some(alignment) if alignment.is_exact() => {}
        Some(_) => warn(
            "the delta deletes items and does not show which; they stay visible, and edited \
             items keep the names and categories that they had"
                .into(),
        ),
        None if rows > count => warn(
            "this is a delta or a subset, whose names and categories are unknown alone; load it \
             after the model that it came from"
                .into(),
        ),
        None if rows < count => {
            warn("there are fewer categories than items, so no name or category was read".into());
        }
        None if !has_names && entries(root.attributes()).len() > 0 => {
            warn("the attributes do not line up with the items, so no name was read".into());
        }
        None => {}
    }
    for &(id, info) in alignment.iter().flat_map(Alignment::deleted) {
        items.builder.add_item(id, info);
    }
    Ok(items)
}

fn spend(bytes_left: &mut u64, text: Option<&str>) -> Result<(), FragError> {
    let bytes = text.map_or(0, str::len) as u64;
    *bytes_left = bytes_left.checked_sub(bytes).ok_or(FragError::Repetitive)?;
    Ok(())
}

/// What follows the key, if this is the attribute `["Name", value, type]`.
pub(super) fn name_value(attribute: &str) -> Option<&str> {
    let tokens = ["[", "\"Name\"", ","];
    tokens.iter().try_fold(attribute, |rest, token| rest.trim_ascii_start().strip_prefix(token))
}

/// The JSON value at the start of `json`, as text. Most names have no escapes and are borrowed.
fn parse_value(json: &str) -> Option<Cow<'_, str>> {
    if let Some((text, _)) = json.strip_prefix('"').and_then(|rest| rest.split_once('"'))
        && !text.contains('\\')
    {
        return Some(Cow::Borrowed(text));
    }
    // Only a scalar is a name, and parsing a huge array would take many times its size.
    if json.trim_ascii_start().starts_with(['[', '{']) {
        return None;
    }
    match serde_json::Deserializer::from_str(json).into_iter().next()?.ok()? {
        Value::String(text) => Some(Cow::Owned(text)),
        Value::Null => None,
        other => Some(Cow::Owned(other.to_string())),
    }
}

#[cfg(test)]
mod tests {
    use super::parse_value;

    #[test]
    fn a_name_is_any_json_scalar() {
        for (json, name) in [
            (r#""Wall 1","IFCLABEL"]"#, Some("Wall 1")),
            (r#" "Wall", "IFCLABEL"]"#, Some("Wall")),
            (r#""36\" \u00d8 \\","IFCLABEL"]"#, Some("36\" Ø \\")),
            (r#"104,"IFCINTEGER"]"#, Some("104")),
            (r#"true]"#, Some("true")),
            (r#"null,"IFCLABEL"]"#, None),
            (r#"["a","b"],"IFCLABEL"]"#, None),
            (r#""never closed"#, None),
            ("", None),
        ] {
            assert_eq!(parse_value(json).as_deref(), name, "{json}");
        }
    }
}
