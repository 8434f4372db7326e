//! The records of a STEP file (ISO 10303-21), on ifc-lite's scanner and parser.

use std::borrow::Cow;

use ifc_lite_core::{AttributeValue, EntityScanner, StepListItems, parse_entity};
use pick_core::LocalId;
use serde_json::Value;

/// The position of `Representation` among an element's attributes.
pub(crate) const REPRESENTATION: usize = 6;

/// One `#id = KEYWORD(…);`.
#[derive(Clone, Copy)]
pub(crate) struct Record<'a> {
    pub(crate) id: LocalId,
    /// In any case.
    pub(crate) keyword: &'a str,
    /// Where `text` starts in what was scanned.
    pub(crate) start: usize,
    pub(crate) text: &'a [u8],
}

impl<'a> Record<'a> {
    /// As it is written, which is far quicker to find than to [`parse`].
    pub(crate) fn attribute(self, position: usize) -> Option<&'a [u8]> {
        Some(StepListItems::of_record(self.text)?.nth(position)?.trim_ascii())
    }

    pub(crate) fn is(self, keyword: &str) -> bool {
        self.keyword.eq_ignore_ascii_case(keyword)
    }
}

/// Those that `scanner` has still to find in `content`.
pub(crate) fn records<'a>(
    scanner: &mut EntityScanner<'a>,
    content: &'a [u8],
) -> impl Iterator<Item = Record<'a>> {
    std::iter::from_fn(|| scanner.next_entity()).map(|(id, keyword, start, end)| Record {
        id: LocalId(id),
        keyword,
        start,
        text: &content[start..end],
    })
}

/// The attributes of a record, in order. `None` if it is malformed.
pub(crate) fn parse(record: &[u8]) -> Option<Vec<AttributeValue>> {
    // A line may be broken anywhere, even inside a text, and the break is no part of it.
    let mut unbroken = Cow::Borrowed(record);
    if memchr::memchr2(b'\r', b'\n', record).is_some() {
        unbroken.to_mut().retain(|byte| !b"\r\n".contains(byte));
    }
    let (_, _, tokens) = parse_entity(&*unbroken).ok()?;
    Some(tokens.iter().map(AttributeValue::from_token).collect())
}

/// The entities that a value refers to, alone or in a list.
pub(crate) fn references(value: &AttributeValue) -> Vec<LocalId> {
    match value.unwrap_typed() {
        AttributeValue::EntityRef(id) => vec![LocalId(*id)],
        AttributeValue::List(values) => values.iter().flat_map(references).collect(),
        _ => Vec::new(),
    }
}

/// Those of all the attributes of a record.
pub(crate) fn references_of(record: &[u8]) -> Vec<LocalId> {
    parse(record).iter().flatten().flat_map(references).collect()
}

/// What follows each `#` of a record: its own id, its references, and any such number in its texts.
pub(crate) fn numbers(record: &[u8]) -> impl Iterator<Item = LocalId> {
    memchr::memchr_iter(b'#', record).map(|sign| {
        let digits = record[sign + 1..].iter().take_while(|byte| byte.is_ascii_digit());
        LocalId(digits.fold(0, |id, digit| id.wrapping_mul(10).wrapping_add((digit - b'0').into())))
    })
}

/// `None` if it is not set, or refers to an entity.
pub(crate) fn to_json(value: &AttributeValue) -> Option<Value> {
    Some(match value.unwrap_typed() {
        AttributeValue::String(text) | AttributeValue::Binary(text) => text.as_str().into(),
        AttributeValue::Integer(number) => (*number).into(),
        AttributeValue::Float(number) => (*number).into(),
        AttributeValue::Enum(word) => match word.as_str() {
            "T" => true.into(),
            "F" => false.into(),
            "U" => "UNKNOWN".into(),
            word => word.into(),
        },
        AttributeValue::List(values) if !values.is_empty() => {
            values.iter().map(to_json).collect::<Option<Value>>()?
        }
        _ => return None,
    })
}
