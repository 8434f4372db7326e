//! One pass over a file, which checks that it is whole and sorts its records by what they are for.
//!
//! ifc-lite has no errors: it takes any text for an empty model, and half a file for a whole one.

use std::sync::Arc;

use ifc_lite_core::{
    ColumnarEntityIndex, EntityDecoder, EntityScanner, SchemaVersion, declared_schema_bounded,
};
use pick_core::LocalId;
use pick_scene::{Limit, Limits, Warning, WarningKind};
use rustc_hash::FxHashMap;

use crate::IfcError;
use crate::records::Records;
use crate::role::Role;
use crate::step::{self, Record};

const TERMINATOR: &[u8] = b"END-ISO-10303-21";

/// What a file holds.
pub(crate) struct Inventory<'a> {
    pub(crate) content: &'a [u8],
    /// In the file's order, each with whether it is drawn.
    pub(crate) items: Vec<(Record<'a>, bool)>,
    pub(crate) doubtful_solids: Vec<Record<'a>>,
    pub(crate) representations: Vec<Record<'a>>,
    pub(crate) warnings: Vec<Warning>,
    index: Arc<ColumnarEntityIndex>,
}

impl<'a> Inventory<'a> {
    /// With the records that the model keeps.
    pub(crate) fn of(content: &'a [u8], limits: &Limits) -> Result<(Self, Records), IfcError> {
        if u32::try_from(content.len()).is_err() {
            return Err(IfcError::Unsupported(
                "an IFC file of 4 GiB is not read; split the model".into(),
            ));
        }
        let schema = schema_of(content);
        let mut kept = Records::new(*schema.as_ref().unwrap_or(&SchemaVersion::Ifc4));
        let (mut items, mut doubtful_solids, mut representations) = (vec![], vec![], vec![]);
        let [mut ids, mut starts, mut lengths] = [(); 3].map(|()| Vec::new());
        let (mut scanner, mut roles) = (EntityScanner::new(content), FxHashMap::default());
        let mut end = 0;
        for record in step::records(&mut scanner, content) {
            ids.push(record.id.0);
            starts.push(record.start as u32);
            lengths.push(record.text.len() as u32);
            end = record.start + record.text.len();
            match *roles.entry(record.keyword).or_insert_with(|| Role::of(record.keyword)) {
                role @ (Role::Drawn | Role::Undrawn) => {
                    kept.add_description(record.text);
                    items.push((record, role == Role::Drawn));
                }
                Role::Definition => kept.add_description(record.text),
                Role::Containment => kept.add_containment(record.text),
                Role::Polygon(values_each) => check_polygon(record.text, values_each, limits)?,
                Role::Doubtful => doubtful_solids.push(record),
                Role::Representation => representations.push(record),
                Role::Other => {}
            }
        }
        let mut ends = content[end..].windows(TERMINATOR.len());
        if !ends.any(|word| word.eq_ignore_ascii_case(TERMINATOR)) {
            return Err(IfcError::CutShort);
        }
        schema?;
        let mut warnings = Vec::from_iter(check_scan(&scanner, content, end)?);
        if !roles.keys().any(|keyword| keyword.eq_ignore_ascii_case("IFCUNITASSIGNMENT")) {
            let message = "the file states no units, so its lengths are taken for metres";
            warnings.push(Warning::new(WarningKind::MissingData, message));
        }
        if ids.is_empty() {
            return Err(IfcError::Damaged("it has no entities".into()));
        }
        let index = ColumnarEntityIndex::from_owned_columns(ids, starts, lengths);
        let index = Arc::new(index.expect("the columns grew together"));
        Ok((Self { content, items, doubtful_solids, representations, warnings, index }, kept))
    }

    /// ifc-lite skips a face that is not there, and says nothing.
    pub(crate) fn stray_references(&self) -> Option<Warning> {
        let is_stray = |id: &LocalId| self.index.lookup(id.0).is_none();
        let mut strays = Vec::new();
        for (&start, &length) in self.index.starts().iter().zip(self.index.lengths()) {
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
        EntityDecoder::with_arc_columnar_index(self.content, Arc::clone(&self.index))
    }
}

fn schema_of(content: &[u8]) -> Result<SchemaVersion, IfcError> {
    let label = declared_schema_bounded(content)
        .ok_or_else(|| IfcError::Damaged("its header has no FILE_SCHEMA".into()))?;
    // A suffix names a draft or an addendum, and they all have the same geometry.
    let family = label.split('_').next().unwrap_or_default();
    SchemaVersion::from_file_schema(family).ok_or_else(|| {
        let name: String = label.chars().take(40).collect();
        IfcError::Unsupported(format!(
            "this STEP file has the schema {name:?}, which is not read; export it as IFC2x3, IFC4 or IFC4x3"
        ))
    })
}

fn check_polygon(text: &[u8], values_each: u64, limits: &Limits) -> Result<(), IfcError> {
    if text.len() as u64 > limits.polygon_points {
        let values = text.iter().filter(|byte| **byte == b',').count() as u64 + 1;
        limits.check(Limit::PolygonPoints, values / values_each)?;
    }
    Ok(())
}

/// The scanner drops a record that has no end of its own. After an open quote or comment it drops
/// all the rest, which is no better than a file that is cut short.
fn check_scan(
    scanner: &EntityScanner<'_>,
    content: &[u8],
    scanned_end: usize,
) -> Result<Option<Warning>, IfcError> {
    let line = |start: usize| content[..start].iter().filter(|byte| **byte == b'\n').count() + 1;
    let dropped =
        [scanner.malformed_record_starts(), scanner.skipped_oversized_id_starts()].concat();
    if let Some(&start) = dropped.iter().find(|start| **start >= scanned_end) {
        return Err(IfcError::Damaged(format!("nothing can be read from line {} on", line(start))));
    }
    Ok(dropped.iter().min().map(|&first| {
        let (count, line) = (dropped.len(), line(first));
        let message = format!("malformed records are left out: {count}, the first on line {line}");
        Warning::new(WarningKind::MissingData, message)
    }))
}
