//! Numbers, flags and words, in each form that JavaScript takes for them.

use std::fmt;

use serde::de::{Deserialize, Deserializer, Error};
use serde_json::Value;

use crate::error::{Result, invalid};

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

/// An index, count or offset. It may be written `3.0`, `3e0` or `"3"` too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Int(pub(crate) u32);

impl Int {
    pub(crate) fn from_json(value: &Value) -> Result<Self> {
        let number =
            value.as_f64().or_else(|| value.as_str()?.trim().parse::<u32>().ok().map(f64::from));
        let whole =
            number.map(|number| number as u32).filter(|&whole| Some(whole.into()) == number);
        whole.map(Self).ok_or_else(|| {
            let shown = crate::error::one_line(&value.to_string());
            invalid!("{shown} is out of range: expected a whole number from 0 to {}", u32::MAX)
        })
    }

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
        Self::from_json(&Value::deserialize(deserializer)?).map_err(D::Error::custom)
    }
}

/// A boolean, which may be written as a number or a word too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Flag(pub(crate) bool);

impl<'de> Deserialize<'de> for Flag {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        Ok(Self(match Value::deserialize(deserializer)? {
            Value::Bool(flag) => flag,
            Value::String(word) => word.eq_ignore_ascii_case("true"),
            other => other.as_f64().is_some_and(|number| number != 0.0),
        }))
    }
}

/// One of a format's own words, such as `REPLACE`, in upper case however it was written.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Word(String);

impl Word {
    /// Empty if it is absent.
    pub(crate) fn as_str(&self) -> &str {
        &self.0
    }
}

impl<'de> Deserialize<'de> for Word {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        Ok(Self(String::deserialize(deserializer)?.trim().to_ascii_uppercase()))
    }
}
