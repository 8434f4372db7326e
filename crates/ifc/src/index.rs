//! Where each record of a file is.

use std::sync::Arc;

use ifc_lite_core::{ColumnarEntityIndex, EntityDecoder};
use pick_core::LocalId;
use pick_scene::{Warning, WarningKind};

use crate::step::{self, Record};

/// The records so far, of a file of less than 4 GiB.
#[derive(Default)]
pub(crate) struct Columns {
    ids: Vec<u32>,
    starts: Vec<u32>,
    lengths: Vec<u32>,
}

impl Columns {
    pub(crate) fn add(&mut self, record: Record<'_>) {
        self.ids.push(record.id.0);
        self.starts.push(record.start as u32);
        self.lengths.push(record.text.len() as u32);
    }
}

/// Finds any record of a file by its id.
pub(crate) struct Index<'a> {
    content: &'a [u8],
    columns: Arc<ColumnarEntityIndex>,
}

impl<'a> Index<'a> {
    pub(crate) fn new(content: &'a [u8], Columns { ids, starts, lengths }: Columns) -> Self {
        let columns = ColumnarEntityIndex::from_owned_columns(ids, starts, lengths);
        Self { content, columns: Arc::new(columns.expect("the columns grew together")) }
    }

    /// ifc-lite skips a face that is not there, and says nothing.
    pub(crate) fn stray_references(&self) -> Option<Warning> {
        let is_stray = |id: &LocalId| self.columns.lookup(id.0).is_none();
        let mut strays = Vec::new();
        for (&start, &length) in self.columns.starts().iter().zip(self.columns.lengths()) {
            let text = &self.content[start as usize..][..length as usize];
            // Parsing is slow, and is needed only to tell a reference from a number in a name.
            if step::numbers(text).skip(1).any(|id| is_stray(&id)) {
                strays.extend(step::references_of(text).into_iter().filter(is_stray));
            }
        }
        strays.sort_unstable();
        strays.dedup();
        let (count, first) = (strays.len(), strays.first()?.0);
        let message =
            format!("entities that the file refers to are not in it: {count}, the first #{first}");
        Some(Warning::new(WarningKind::MissingData, message))
    }

    /// Decodes any entity of the file by its id.
    pub(crate) fn decoder(&self) -> EntityDecoder<'a> {
        EntityDecoder::with_arc_columnar_index(self.content, Arc::clone(&self.columns))
    }
}
