//! A list in whose place anything may stand. A [`Part`](super::Part) would parse a tree once for each level.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{Deserialize, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

use crate::error::{GltfError, invalid};

/// Its elements but for `null`s, or `None` if it is no list.
pub(crate) struct Listed<T>(Option<Vec<T>>);

impl<T> Listed<T> {
    /// `what` names the field, for a message.
    pub(crate) fn take(self, what: &str) -> Result<Vec<T>, GltfError> {
        self.0.ok_or_else(|| invalid!("{what} are no list"))
    }
}

impl<T> Default for Listed<T> {
    fn default() -> Self {
        Self(Some(Vec::new()))
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Listed<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ListVisitor(PhantomData)).map(Self)
    }
}

struct ListVisitor<T>(PhantomData<T>);

macro_rules! no_list {
    ($($method:ident: $kind:ty),*) => {$(
        fn $method<E>(self, _: $kind) -> Result<Self::Value, E> {
            Ok(None)
        }
    )*};
}

impl<'de, T: Deserialize<'de>> Visitor<'de> for ListVisitor<T> {
    type Value = Option<Vec<T>>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Self::Value, A::Error> {
        let mut elements = Vec::new();
        while let Some(element) = list.next_element::<Option<T>>()? {
            elements.extend(element);
        }
        Ok(Some(elements))
    }

    /// Some languages have one empty value for lists and objects.
    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<Self::Value, A::Error> {
        let mut elements = Some(Vec::new());
        while object.next_entry::<IgnoredAny, IgnoredAny>()?.is_some() {
            elements = None;
        }
        Ok(elements)
    }

    no_list!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_f64: f64, visit_str: &str);
}
