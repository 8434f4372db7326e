//! JSON as exporters write it, and as JavaScript reads it.

mod listed;
mod object;
mod part;
mod scalars;

use pick_scene::{Limit, Limits};
use serde::de::DeserializeOwned;

pub(crate) use self::listed::Listed;
pub(crate) use self::object::{Object, ObjectVisitor, field, objects, required};
pub(crate) use self::part::{List, Part};
pub(crate) use self::scalars::{Flag, Int, Real, Word};
use crate::error::{GltfError, Result, invalid, one_line};

const BAD_JSON: &str = "bad JSON: ";

pub(crate) fn without_byte_order_mark(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes)
}

/// Refuses a mass of `{}`, each of which would grow a hundredfold when parsed.
pub(crate) fn check_growth(bytes: &[u8], limits: &Limits) -> Result<()> {
    /// Real files spend more text than this on the average object.
    const MIN_TEXT_BYTES: usize = 16;
    /// A node or a tile, in a list that grows by doubling.
    const PARSED_BYTES: u64 = 512;
    let objects = bytes.iter().filter(|&&byte| byte == b'{').count();
    let excess = objects.saturating_sub(bytes.len() / MIN_TEXT_BYTES) as u64;
    Ok(limits.check(Limit::InflatedBytes, excess * PARSED_BYTES)?)
}

/// Of `\u0000`.
const ESCAPE_LEN: usize = 6;

/// Where half of a surrogate pair is escaped alone, as when JavaScript cuts a name short.
fn lone_surrogates(text: &str) -> Vec<usize> {
    let unit = |at: usize| {
        u16::from_str_radix(text.get(at..at + ESCAPE_LEN)?.strip_prefix("\\u")?, 16).ok()
    };
    let (mut lone, mut next) = (Vec::new(), 0);
    for (at, _) in text.match_indices('\\') {
        if at < next {
            continue;
        }
        next = at + 2;
        match (unit(at), unit(at + ESCAPE_LEN)) {
            (Some(0xd800..0xdc00), Some(0xdc00..0xe000)) => next = at + 2 * ESCAPE_LEN,
            (Some(0xd800..0xe000), _) => lone.push(at),
            _ => {}
        }
    }
    lone
}

/// Parses one value. Padding after it and names that are not UTF-8 do no harm.
pub(crate) fn parse<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    let mut text = String::from_utf8_lossy(without_byte_order_mark(bytes));
    for at in lone_surrogates(&text) {
        text.to_mut().replace_range(at..at + ESCAPE_LEN, "\\ufffd");
    }
    parse_text(&text)
}

fn parse_text<T: DeserializeOwned>(text: &str) -> Result<T> {
    T::deserialize(&mut serde_json::Deserializer::from_str(text)).map_err(|error| explain(&error))
}

/// An object puts its key before an error, which makes every kind a data error. So the words must tell.
fn explain(error: &serde_json::Error) -> GltfError {
    let message = error.to_string();
    match message.find("EOF while") {
        Some(start) => invalid!("the JSON is cut short: {}", one_line(&message[start..])),
        None if message.contains("recursion limit") => {
            invalid!("the JSON's nesting is deeper than 128 levels")
        }
        None => invalid!("{BAD_JSON}{}", one_line(&message)),
    }
}
