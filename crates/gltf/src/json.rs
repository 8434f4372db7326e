//! JSON as exporters write it.

use std::fmt;

use pick_scene::{Limit, Limits};
use serde::de::{self, Deserialize, DeserializeOwned, Deserializer};

use crate::error::{Result, invalid, one_line};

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
    let mut parser = serde_json::Deserializer::from_str(&text);
    serde_path_to_error::deserialize(&mut parser).map_err(|error| {
        let cause = one_line(&error.inner().to_string());
        match error.inner() {
            inner if inner.is_eof() => invalid!("the JSON is cut short: {cause}"),
            inner if inner.is_data() && error.path().iter().next().is_some() => {
                invalid!("{}: {cause}", one_line(&error.path().to_string()))
            }
            _ if cause.starts_with("recursion limit") => {
                invalid!("the JSON's nesting is deeper than 128 levels")
            }
            _ => invalid!("bad JSON: {cause}"),
        }
    })
}

/// A coordinate or weight. JavaScript writes NaN as `null`, which must cost only what it places.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Real(f64);

impl From<Real> for f64 {
    fn from(Real(number): Real) -> Self {
        number
    }
}

impl<'de> Deserialize<'de> for Real {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        Ok(Self(Option::deserialize(deserializer)?.unwrap_or(f64::NAN)))
    }
}

/// An index, count or offset. glTF lets these be written `3.0` or `3e0` too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Int(pub(crate) u32);

impl Int {
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }

    /// Wide enough that sums and products of two cannot overflow, even on wasm32.
    pub(crate) fn wide(self) -> u64 {
        self.0.into()
    }

    /// The element of `list` that this index names.
    pub(crate) fn of<'a, T>(self, list: &'a [T], what: &str) -> Result<&'a T> {
        list.get(self.index())
            .ok_or_else(|| invalid!("{what} {self} is out of range (there are {})", list.len()))
    }
}

impl fmt::Display for Int {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl<'de> Deserialize<'de> for Int {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        let number = f64::deserialize(deserializer)?;
        let whole = number as u32;
        if f64::from(whole) == number {
            Ok(Self(whole))
        } else {
            Err(de::Error::custom(format_args!(
                "{number:?} is out of range: expected a whole number from 0 to {}",
                u32::MAX
            )))
        }
    }
}
