//! Parts of a file that may be broken, which matters only if they are used.

use std::ops::Index;

use serde::de::{Deserialize, DeserializeOwned, Deserializer};
use serde_json::value::RawValue;

use super::{BAD_JSON, Int, parse_text};
use crate::error::{Result, invalid};

/// A value, or what is wrong with it.
pub(crate) struct Part<T>(std::result::Result<T, Box<str>>);

impl<T> Part<T> {
    pub(crate) fn get(&self) -> Result<&T> {
        self.0.as_ref().map_err(|cause| invalid!("{cause}"))
    }

    pub(crate) fn take(self) -> Result<T> {
        self.0.map_err(|cause| invalid!("{cause}"))
    }

    /// For a value that can be done without.
    pub(crate) fn ok(&self) -> Option<&T> {
        self.0.as_ref().ok()
    }
}

impl<T: Default> Default for Part<T> {
    fn default() -> Self {
        Self(Ok(T::default()))
    }
}

impl<'de, T: DeserializeOwned> Deserialize<'de> for Part<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        let text = <&RawValue>::deserialize(deserializer)?.get();
        Ok(Self(parse_text(text).map_err(|error| without_place(&error.to_string()).into())))
    }
}

/// Lines and columns count from the start of the part, and so would mislead.
fn without_place(message: &str) -> &str {
    let cause = message.strip_prefix(BAD_JSON).unwrap_or(message);
    cause.rsplit_once(" at line ").map_or(cause, |(cause, _)| cause)
}

/// Parts that others name by their index.
#[derive(serde::Deserialize)]
#[serde(transparent, bound = "T: DeserializeOwned")]
pub(crate) struct List<T>(Vec<Part<T>>);

impl<T> Default for List<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> List<T> {
    pub(crate) const fn len(&self) -> usize {
        self.0.len()
    }

    /// `what` is the name of one, for a message.
    pub(crate) fn at(&self, index: Int, what: &str) -> Result<&T> {
        index.of(&self.0, what)?.get().map_err(|error| error.at(format_args!("{what} {index}")))
    }

    /// `None` for each that is broken.
    pub(crate) fn iter(&self) -> impl Iterator<Item = Option<&T>> {
        self.0.iter().map(Part::ok)
    }
}

impl<T> Index<Int> for List<T> {
    type Output = T;

    /// For one that [`List::at`] has given.
    fn index(&self, index: Int) -> &T {
        self.0[index.index()].ok().expect("it was looked up before")
    }
}
