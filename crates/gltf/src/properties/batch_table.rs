//! The batch table of a b3dm, i3dm or pnts.

use std::collections::BTreeMap;
use std::sync::Arc;

use pick_scene::{Properties, PropertyTable};
use serde_json::Value;
use serde_json::value::RawValue;

use super::hierarchy::{self, Hierarchy};
use super::{PROPERTIES_LOST, PROPERTY_LOST, Table};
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

    struct Extensions {
        "3DTILES_batch_table_hierarchy" => hierarchy: Option<Box<RawValue>>,
        "3DTILES_draco_point_compression" => draco: DracoColumns,
    }

    struct DracoColumns {
        "properties" => ids: BTreeMap<String, Int>,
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
    /// A batch table, with so many rows in its binary columns.
    pub(crate) fn table(&self, json: &[u8], rows: Int, warnings: &mut Warnings) -> Result<Table> {
        let mut raw: RawColumns =
            json::parse(json).map_err(|error| error.at(format_args!("the batch table")))?;
        let mut take = |key: &str| raw.remove(key).flatten();
        // Before 3D Tiles 1.0 the hierarchy was no extension.
        let (extensions, old_hierarchy, _) =
            (take("extensions"), take("HIERARCHY"), take("extras"));
        let extensions: Extensions = extensions
            .map_or(Ok(Extensions::default()), |own| json::parse(own.get().as_bytes()))?;
        let hierarchy =
            extensions.hierarchy.or(old_hierarchy).map(|own| hierarchy::read(&own, self, warnings));
        let hierarchy = warnings.survive(hierarchy.transpose(), PROPERTIES_LOST)?.flatten();
        let columns = self.columns(&raw, rows, &extensions.draco.ids, warnings)?;
        Ok(Arc::new(BatchTable { columns, hierarchy }))
    }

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

struct BatchTable {
    columns: Vec<(String, Column)>,
    hierarchy: Option<Hierarchy>,
}

/// Adds the values of a row that are not there yet.
pub(super) fn add_row(columns: &[(String, Column)], row: usize, properties: &mut Properties) {
    for (name, value) in columns.iter().filter_map(|(name, column)| Some((name, column.get(row)?)))
    {
        properties.entry(name).or_insert(value);
    }
}

impl PropertyTable for BatchTable {
    fn row(&self, feature_id: u32) -> Properties {
        let mut properties = Properties::new();
        add_row(&self.columns, feature_id as usize, &mut properties);
        self.hierarchy.iter().for_each(|hierarchy| hierarchy.add_row(feature_id, &mut properties));
        properties
    }
}
