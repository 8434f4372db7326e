//! The columns of a batch table, or of a class in its hierarchy.

use std::collections::BTreeMap;

use pick_scene::Properties;
use serde_json::Value;
use serde_json::value::RawValue;

use super::PROPERTY_LOST;
use crate::budget::Meter;
use crate::data::draco::DracoMesh;
use crate::data::{Array, Component, Layout};
use crate::error::{Result, invalid, quoted};
use crate::json::{self, Int, Word, objects};
use crate::warnings::Warnings;

/// Columns by name, each still as text.
pub(super) type RawColumns = BTreeMap<String, Option<Box<RawValue>>>;

objects! {
    struct Reference {
        "byteOffset" => byte_offset: Int,
        "componentType" => component: Word,
        "type" => shape: Option<Word>,
    }
}

pub(super) enum Column {
    /// The text of each value, one after the other, and where each starts and the last ends.
    Json(Box<str>, Vec<usize>),
    Binary(Array<'static>),
}

impl Column {
    pub(super) fn get(&self, row: usize) -> Option<Value> {
        match self {
            Self::Json(text, starts) => {
                let &[start, end] = starts.get(row..)?.first_chunk()?;
                serde_json::from_str(&text[start..end]).ok()
            }
            Self::Binary(array) => array.json(row),
        }
    }
}

/// Where the columns are that are not in the JSON.
pub(crate) struct Body<'a> {
    pub(crate) binary: &'a [u8],
    pub(crate) draco: Option<&'a DracoMesh>,
    /// Is charged for what is kept.
    pub(crate) meter: &'a Meter<'a>,
}

impl Body<'_> {
    /// `draco_ids` names the attributes of those that are in the Draco stream.
    pub(super) fn columns(
        &self,
        raw: &RawColumns,
        rows: Int,
        draco_ids: &BTreeMap<String, Int>,
        warnings: &mut Warnings,
    ) -> Result<Vec<(String, Column)>> {
        let mut columns = Vec::new();
        for (name, text) in raw.iter().filter_map(|(name, text)| Some((name, text.as_ref()?))) {
            let column = self.column(text, rows, draco_ids.get(name).copied());
            let column = column
                .map_err(|error| error.at(format_args!("the batch table's {}", quoted(name))));
            columns.extend(
                warnings.survive(column, PROPERTY_LOST)?.map(|column| (name.clone(), column)),
            );
        }
        Ok(columns)
    }

    pub(super) fn column(
        &self,
        text: &RawValue,
        rows: Int,
        draco_id: Option<Int>,
    ) -> Result<Column> {
        if let Ok(values) = serde_json::from_str::<Vec<&RawValue>>(text.get()) {
            self.meter.charge((text.get().len() + size_of::<usize>() * values.len()) as u64)?;
            let (mut joined, mut starts) = (String::new(), vec![0]);
            for value in values {
                joined.push_str(value.get());
                starts.push(joined.len());
            }
            starts.shrink_to_fit();
            return Ok(Column::Json(joined.into(), starts));
        }
        let reference: Reference = json::parse(text.get().as_bytes())
            .map_err(|_| invalid!("it is no list and no byteOffset"))?;
        let width = reference.shape.as_ref().map_or(Ok(1), Layout::width_of)?;
        if let Some((stream, id)) = self.draco.zip(draco_id) {
            return stream.attribute(id, width, false, self.meter).map(Column::Binary);
        }
        // Only the lists of a hierarchy may leave their type out.
        let layout = Layout::new(Component::named_or(&reference.component, Component::U16)?, width);
        // Some exporters give no length, or 0.
        let fitting =
            self.binary.len().saturating_sub(reference.byte_offset.index()) / layout.size();
        let rows = if rows == Int(0) { Int(fitting as u32) } else { rows };
        Array::within(self.binary, reference.byte_offset, rows, layout)?
            .kept(self.meter)
            .map(Column::Binary)
    }
}

/// Adds the values of a row that are not there yet.
pub(super) fn add_row(columns: &[(String, Column)], row: usize, properties: &mut Properties) {
    for (name, value) in columns.iter().filter_map(|(name, column)| Some((name, column.get(row)?)))
    {
        properties.entry(name).or_insert(value);
    }
}
