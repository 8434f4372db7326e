//! The batch table of a b3dm, i3dm or pnts.

use std::collections::BTreeMap;
use std::sync::Arc;

use pick_scene::{Properties, PropertyTable};
use serde_json::value::RawValue;

use super::columns::{Body, Column, RawColumns, add_row};
use super::hierarchy::{self, Hierarchy};
use super::{PROPERTIES_LOST, Table};
use crate::error::Result;
use crate::json::{self, Int, objects};
use crate::warnings::Warnings;

objects! {
    struct Extensions {
        "3DTILES_batch_table_hierarchy" => hierarchy: Option<Box<RawValue>>,
        "3DTILES_draco_point_compression" => draco: DracoColumns,
    }

    struct DracoColumns {
        "properties" => ids: BTreeMap<String, Int>,
    }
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
}

struct BatchTable {
    columns: Vec<(String, Column)>,
    hierarchy: Option<Hierarchy>,
}

impl PropertyTable for BatchTable {
    fn row(&self, feature_id: u32) -> Properties {
        let mut properties = Properties::new();
        add_row(&self.columns, feature_id as usize, &mut properties);
        self.hierarchy.iter().for_each(|hierarchy| hierarchy.add_row(feature_id, &mut properties));
        properties
    }
}
