//! Objects in which `null` is an absent field, and the later of two equal keys counts. serde's own
//! derive refuses both.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{Deserialize, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};

/// Declares structs, each field after its key. An absent field has its default, unless it is `= required`.
macro_rules! objects {
    ($(
        $(#[$meta:meta])*
        struct $name:ident {
            $($(#[$doc:meta])* $key:literal => $field:ident: $type:ty $(= $check:ident)?,)*
        }
    )*) => {$(
        $(#[$meta])*
        #[derive(Default)]
        pub(crate) struct $name {
            $($(#[$doc])* pub(crate) $field: $type,)*
        }

        impl $crate::json::Object for $name {
            fn read<'de, A: serde::de::MapAccess<'de>>(mut map: A) -> std::result::Result<Self, A::Error> {
                $(let mut $field = None;)*
                while let Some(key) = map.next_key::<String>()? {
                    match key.as_str() {
                        $($key => $field = $crate::json::field::<_, $type>(&mut map, $key)?,)*
                        _ => _ = map.next_value::<serde::de::IgnoredAny>()?,
                    }
                }
                $($($crate::json::$check::<A::Error>($field.is_some(), $key)?;)?)*
                Ok(Self { $($field: $field.unwrap_or_default(),)* })
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
                deserializer.deserialize_any($crate::json::ObjectVisitor(std::marker::PhantomData))
            }
        }
    )*};
}
pub(crate) use objects;

/// The next value, whose key is put before any error.
pub(crate) fn field<'de, A: MapAccess<'de>, T: Deserialize<'de>>(
    map: &mut A,
    key: &str,
) -> Result<Option<T>, A::Error> {
    map.next_value().map_err(|cause| under_key(key, cause))
}

#[cold]
fn under_key<E: Error>(key: &str, cause: E) -> E {
    E::custom(format_args!("{key}: {cause}"))
}

pub(crate) fn required<E: Error>(is_there: bool, key: &'static str) -> Result<(), E> {
    if is_there { Ok(()) } else { Err(E::missing_field(key)) }
}

/// A struct of [`objects`].
pub(crate) trait Object: Default {
    fn read<'de, A: MapAccess<'de>>(map: A) -> Result<Self, A::Error>;
}

pub(crate) struct ObjectVisitor<T>(pub(crate) PhantomData<T>);

impl<'de, T: Object> Visitor<'de> for ObjectVisitor<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<T, A::Error> {
        T::read(map)
    }

    /// PHP and Lua write an empty object as `[]`.
    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<T, A::Error> {
        match list.next_element::<IgnoredAny>()? {
            None => Ok(T::default()),
            Some(_) => Err(A::Error::custom("expected an object, not a list")),
        }
    }
}
