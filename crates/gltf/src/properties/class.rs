//! The JSON of `EXT_structural_metadata`, and what a class makes of a stored value.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::data::Component;
use crate::json::{Flag, Int, List, Part, Word, objects};

objects! {
    struct StructuralMetadata {
        "schema" => schema: Option<Schema>,
        "schemaUri" => schema_uri: Option<String>,
        "propertyTables" => tables: List<StoredTable>,
        "propertyAttributes" => attributes: List<StoredTable>,
    }

    struct Schema {
        "classes" => classes: BTreeMap<String, Part<Class>>,
        "enums" => enums: BTreeMap<String, Part<Enum>>,
    }

    struct Class {
        "properties" => properties: BTreeMap<String, Part<Property>>,
    }

    struct Property {
        "type" => shape: Word = required,
        "componentType" => component: Word,
        "enumType" => enum_name: String,
        "array" => is_list: Flag,
        "count" => count: Option<Int>,
        "normalized" => normalized: Flag,
        "offset" => offset: Value,
        "scale" => scale: Value,
        "noData" => no_data: Value,
        "default" => default: Value,
    }

    struct Enum {
        "valueType" => component: Word,
        "values" => values: Vec<EnumValue>,
    }

    struct EnumValue {
        "name" => name: String,
        "value" => value: i64,
    }

    struct StoredTable {
        "class" => class: String = required,
        "count" => count: Int,
        "properties" => properties: BTreeMap<String, Part<Stored>>,
    }

    struct Stored {
        /// A buffer view in a table, and else the name of an attribute.
        "values" => values: Option<Int>,
        "attribute" => attribute: String,
        "arrayOffsets" => list_offsets: Option<Int>,
        "arrayOffsetType" => list_offset_type: Word,
        "stringOffsets" => text_offsets: Option<Int>,
        "stringOffsetType" => text_offset_type: Word,
        "offset" => offset: Value,
        "scale" => scale: Value,
    }
}

/// From a stored value to the one that it means. What is absent is null.
pub(super) struct Meaning {
    /// What stands for 1, if the numbers are normalised.
    unit: Option<f64>,
    is_f32: bool,
    offset: Value,
    scale: Value,
    no_data: Value,
    default: Value,
}

impl Meaning {
    pub(super) fn new(property: &Property, stored: &Stored) -> Self {
        let component = Component::from_name(property.component.as_str()).ok();
        let either =
            |own: &Value, usual: &Value| if own.is_null() { usual.clone() } else { own.clone() };
        Self {
            unit: component
                .filter(|_| property.normalized.0)
                .and_then(Component::max)
                .map(|max| max as f64),
            is_f32: component == Some(Component::F32),
            offset: either(&stored.offset, &property.offset),
            scale: either(&stored.scale, &property.scale),
            no_data: property.no_data.clone(),
            default: property.default.clone(),
        }
    }

    /// `None` if it has no value and no default.
    pub(super) fn of(&self, stored: Option<Value>) -> Option<Value> {
        match stored.filter(|stored| !self.is_same(stored, &self.no_data)) {
            Some(stored) => Some(self.transformed(stored, &self.offset, &self.scale)),
            None => (!self.default.is_null()).then(|| self.default.clone()),
        }
    }

    fn is_same(&self, stored: &Value, written: &Value) -> bool {
        match (stored, written) {
            (Value::Array(own), Value::Array(other)) => {
                own.len() == other.len()
                    && own.iter().zip(other).all(|(own, other)| self.is_same(own, other))
            }
            (Value::Number(own), Value::Number(other)) if own.is_f64() || other.is_f64() => {
                own.as_f64()
                    == other
                        .as_f64()
                        .map(|other| if self.is_f32 { (other as f32).into() } else { other })
            }
            _ => stored == written,
        }
    }

    /// The offset and the scale have the value's own shape.
    fn transformed(&self, value: Value, offset: &Value, scale: &Value) -> Value {
        let is_plain = self.unit.is_none() && offset.is_null() && scale.is_null();
        match value {
            Value::Array(list) if !is_plain => list
                .into_iter()
                .enumerate()
                .map(|(i, own)| self.transformed(own, &offset[i], &scale[i]))
                .collect(),
            Value::Number(number) if !is_plain => {
                let number =
                    number.as_f64().map(|own| self.unit.map_or(own, |unit| (own / unit).max(-1.0)));
                number
                    .map(|own| own * scale.as_f64().unwrap_or(1.0) + offset.as_f64().unwrap_or(0.0))
                    .into()
            }
            other => other,
        }
    }
}
