//! The property tables and property attributes of `EXT_structural_metadata`.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use pick_scene::{Properties, PropertyTable};
use serde_json::Value;

use super::class::{Enum, Meaning, Property, Schema, Stored, StoredTable};
use super::{PROPERTY_LOST, Table};
use crate::budget::Meter;
use crate::data::{Array, Component, Data, Layout, Lazy};
use crate::error::{GltfError, Result, invalid, quoted};
use crate::json::{self, Int, Word};
use crate::warnings::Warnings;

/// Charged for each column, since many tables can name one large class.
const COLUMN_BYTES: u64 = 512;

/// The elements of a column, of which a row has one or a list.
enum Elements {
    Numbers(Array<'static>),
    Names(Array<'static>, Vec<(i64, String)>),
    Bits(Box<[u8]>),
    /// With where each starts, and the last ends.
    Texts(Box<[u8]>, Array<'static>),
    /// The table leaves the property at its default.
    Absent,
}

impl Elements {
    fn get(&self, index: usize) -> Option<Value> {
        match self {
            Self::Numbers(numbers) => numbers.json(index),
            Self::Names(codes, names) => {
                let code = codes.json(index)?;
                let named = names.iter().find(|(own, _)| code.as_i64() == Some(*own));
                Some(named.map_or(code, |(_, name)| name.as_str().into()))
            }
            Self::Bits(bytes) => Some((bytes.get(index / 8)? >> (index % 8) & 1 == 1).into()),
            Self::Texts(bytes, starts) => {
                Some(String::from_utf8_lossy(bytes.get(span(starts, index)?)?).into())
            }
            Self::Absent => None,
        }
    }
}

fn span(starts: &Array<'_>, index: usize) -> Option<Range<usize>> {
    (index.checked_add(1)? < starts.len())
        .then(|| starts.raw(index, 0) as usize..starts.raw(index + 1, 0) as usize)
}

enum Rows {
    Single,
    Fixed(usize),
    /// With the element at which each starts.
    Varying(Array<'static>),
}

struct Column {
    name: String,
    elements: Elements,
    rows: Rows,
    meaning: Meaning,
}

impl Column {
    fn stored(&self, row: usize) -> Option<Value> {
        let elements = match &self.rows {
            Rows::Single => return self.elements.get(row),
            Rows::Fixed(count) => {
                row.checked_mul(*count)?..row.checked_add(1)?.checked_mul(*count)?
            }
            Rows::Varying(starts) => span(starts, row)?,
        };
        elements.map(|index| self.elements.get(index)).collect()
    }
}

struct Columns {
    columns: Vec<Column>,
    row_count: u32,
}

impl PropertyTable for Columns {
    fn row(&self, feature_id: u32) -> Properties {
        let columns = self.columns.iter().filter(|_| feature_id < self.row_count);
        columns
            .filter_map(|own| {
                Some((own.name.clone(), own.meaning.of(own.stored(feature_id as usize))?))
            })
            .collect()
    }
}

/// The tables of one glTF, each read when a feature id first names it.
pub(crate) struct Tables<'a> {
    data: &'a Data<'a>,
    external_schema: Lazy<Schema>,
    read: Vec<Lazy<Table>>,
    pub(crate) kept_bytes: Meter<'a>,
}

/// Gives the elements and rows of a property that is stored somewhere.
type ReadColumn<'r> = &'r dyn Fn(&Property, &Stored) -> Result<(Elements, Rows)>;

impl<'a> Tables<'a> {
    pub(crate) fn new(data: &'a Data<'a>) -> Self {
        let count = data.document.extensions.metadata.ok().map_or(0, |own| own.tables.len());
        Self {
            data,
            external_schema: Lazy::default(),
            read: Lazy::list(count),
            kept_bytes: Meter::of_file(data.limits),
        }
    }

    pub(crate) fn get(&self, index: Int, warnings: &mut Warnings) -> Result<Table> {
        let stored =
            self.data.document.extensions.metadata.get()?.tables.at(index, "property table")?;
        let table = self.read[index.index()].get(|| {
            let columns = self.columns(
                stored,
                &|property, stored| self.in_views(property, stored),
                warnings,
            )?;
            Ok(Arc::new(Columns { columns, row_count: stored.count.0 }))
        });
        table.cloned()
    }

    /// One with a row for each vertex. `attribute` looks one up by its name.
    pub(crate) fn of_attributes<'v>(
        &self,
        indices: &[Int],
        attribute: &dyn Fn(&str) -> Result<Option<Array<'v>>>,
        warnings: &mut Warnings,
    ) -> Result<Table> {
        let in_attribute = |property: &Property, stored: &Stored| {
            let values = attribute(&stored.attribute)?
                .ok_or_else(|| invalid!("its attribute is missing"))?;
            Ok((self.named(property, values.kept(&self.kept_bytes)?)?, Rows::Single))
        };
        let mut columns = Vec::new();
        for &index in indices {
            let stored = self
                .data
                .document
                .extensions
                .metadata
                .get()?
                .attributes
                .at(index, "property attribute")?;
            columns.extend(self.columns(stored, &in_attribute, warnings)?);
        }
        Ok(Arc::new(Columns { columns, row_count: u32::MAX }))
    }

    fn schema(&self) -> Result<&Schema> {
        let (data, metadata) = (self.data, self.data.document.extensions.metadata.get()?);
        match (&metadata.schema, &metadata.schema_uri) {
            (Some(schema), _) => Ok(schema),
            (None, Some(uri)) => self
                .external_schema
                .get(|| json::parse(&data.place.read_beside(uri, &data.decoded_bytes)?)),
            (None, None) => Err(invalid!("EXT_structural_metadata has no schema")),
        }
    }

    fn columns(
        &self,
        table: &StoredTable,
        read: ReadColumn,
        warnings: &mut Warnings,
    ) -> Result<Vec<Column>> {
        let class = self.schema()?.classes.get(&table.class);
        let class = class
            .ok_or_else(|| invalid!("the schema has no class {}", quoted(&table.class)))?
            .get()?;
        let mut columns = Vec::new();
        for (name, property) in &class.properties {
            self.kept_bytes.charge(COLUMN_BYTES + name.len() as u64)?;
            let column = || {
                let (property, stored) =
                    (property.get()?, table.properties.get(name).map(|own| own.get()).transpose()?);
                let (elements, rows) = stored
                    .map_or(Ok((Elements::Absent, Rows::Single)), |own| read(property, own))?;
                let meaning = Meaning::new(property, stored.unwrap_or(&Stored::default()));
                Ok(Column { name: name.clone(), elements, rows, meaning })
            };
            let column = column()
                .map_err(|error: GltfError| error.at(format_args!("property {}", quoted(name))));
            columns.extend(warnings.survive(column, PROPERTY_LOST)?);
        }
        Ok(columns)
    }

    fn in_views(&self, property: &Property, stored: &Stored) -> Result<(Elements, Rows)> {
        let view = |index: Option<Int>, what: &str| {
            self.data.view(index.ok_or_else(|| invalid!("it has no {what}"))?)
        };
        let array = |bytes: &[u8], layout: Layout| {
            Array::packed(Cow::Borrowed(bytes), layout).kept(&self.kept_bytes)
        };
        let starts = |bytes: &[u8], kind: &Word| {
            array(bytes, Layout::new(Component::named_or(kind, Component::U32)?, 1))
        };
        let values = view(stored.values, "values")?;
        let copy = || self.kept_bytes.charge(values.len() as u64).map(|()| values.into());
        let elements = match property.shape.as_str() {
            "BOOLEAN" => Elements::Bits(copy()?),
            "STRING" => Elements::Texts(
                copy()?,
                starts(view(stored.text_offsets, "stringOffsets")?, &stored.text_offset_type)?,
            ),
            "ENUM" => {
                let component =
                    Component::named_or(&self.enum_of(property)?.component, Component::U16)?;
                self.named(property, array(values, Layout::new(component, 1))?)?
            }
            _ => {
                let component = Component::from_name(property.component.as_str())?;
                Elements::Numbers(array(
                    values,
                    Layout::new(component, Layout::width_of(&property.shape)?),
                )?)
            }
        };
        let rows = match property.count {
            _ if !property.is_list.0 => Rows::Single,
            Some(count) => Rows::Fixed(count.index()),
            None => Rows::Varying(starts(
                view(stored.list_offsets, "arrayOffsets")?,
                &stored.list_offset_type,
            )?),
        };
        Ok((elements, rows))
    }

    fn enum_of(&self, property: &Property) -> Result<&Enum> {
        let found = self.schema()?.enums.get(&property.enum_name);
        found
            .ok_or_else(|| invalid!("the schema has no enum {}", quoted(&property.enum_name)))?
            .get()
    }

    /// Numbers, with their names if they are those of an enum.
    fn named(&self, property: &Property, numbers: Array<'static>) -> Result<Elements> {
        if property.shape.as_str() != "ENUM" {
            return Ok(Elements::Numbers(numbers));
        }
        let values = &self.enum_of(property)?.values;
        self.kept_bytes
            .charge(values.iter().map(|own| (size_of_val(own) + own.name.len()) as u64).sum())?;
        Ok(Elements::Names(
            numbers,
            values.iter().map(|own| (own.value, own.name.clone())).collect(),
        ))
    }
}
