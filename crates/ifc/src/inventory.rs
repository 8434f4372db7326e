//! One pass over a file, which checks that it is whole and sorts its records by what they are for.
//!
//! ifc-lite has no errors: it takes any text for an empty model, and half a file for a whole one.

use ifc_lite_core::{EntityScanner, SchemaVersion, declared_schema_bounded};
use pick_scene::{Limit, Limits, Warning, WarningKind};
use rustc_hash::FxHashMap;

use crate::IfcError;
use crate::index::{Columns, Index};
use crate::records::Records;
use crate::role::Role;
use crate::step::{self, Record};

const TERMINATOR: &[u8] = b"END-ISO-10303-21";

/// What a file holds. The lists are in its order, by [`Role`].
#[derive(Default)]
pub(crate) struct Inventory<'a> {
    pub(crate) content: &'a [u8],
    /// Each with whether it is drawn.
    pub(crate) items: Vec<(Record<'a>, bool)>,
    pub(crate) doubtful: Vec<Record<'a>>,
    pub(crate) links: Vec<Record<'a>>,
    pub(crate) contexts: Vec<Record<'a>>,
    pub(crate) warnings: Vec<Warning>,
}

impl<'a> Inventory<'a> {
    /// With an index of all records, and those that the model keeps.
    pub(crate) fn of(
        content: &'a [u8],
        limits: &Limits,
    ) -> Result<(Self, Index<'a>, Records), IfcError> {
        if u32::try_from(content.len()).is_err() {
            return Err(IfcError::Unsupported(
                "an IFC file of 4 GiB is not read; split the model".into(),
            ));
        }
        // A file that ends inside its header is cut short, whatever that lacks.
        let schema = schema_of(content);
        let mut kept = Records::new(*schema.as_ref().unwrap_or(&SchemaVersion::Ifc4));
        let mut inventory = Self { content, ..Self::default() };
        let mut columns = Columns::default();
        let (mut scanner, mut roles) = (EntityScanner::new(content), FxHashMap::default());
        let mut end = 0;
        for record in step::records(&mut scanner, content) {
            columns.add(record);
            end = record.start + record.text.len();
            let role = *roles.entry(record.keyword).or_insert_with(|| Role::of(record.keyword));
            inventory.sort_in(record, role, &mut kept, limits)?;
        }
        let mut ends = content[end..].windows(TERMINATOR.len());
        if !ends.any(|word| word.eq_ignore_ascii_case(TERMINATOR)) {
            return Err(IfcError::CutShort);
        }
        schema?;
        inventory.warnings.extend(check_scan(&scanner, content, end)?);
        if roles.is_empty() {
            return Err(IfcError::Damaged("it has no entities".into()));
        }
        if !roles.keys().any(|keyword| keyword.eq_ignore_ascii_case("IFCUNITASSIGNMENT")) {
            let message = "the file states no units, so its lengths are taken for metres";
            inventory.warnings.push(Warning::new(WarningKind::MissingData, message));
        }
        if !kept.is_utf_8() {
            let message =
                "letters that are neither escaped nor UTF-8 are lost; save the file as UTF-8";
            inventory.warnings.push(Warning::new(WarningKind::Unsupported, message));
        }
        Ok((inventory, Index::new(content, columns), kept))
    }

    /// The items that are to have triangles.
    pub(crate) fn drawn(&self) -> impl Iterator<Item = &Record<'a>> {
        self.items.iter().filter_map(|(record, is_drawn)| is_drawn.then_some(record))
    }

    fn sort_in(
        &mut self,
        record: Record<'a>,
        role: Role,
        kept: &mut Records,
        limits: &Limits,
    ) -> Result<(), IfcError> {
        match role {
            Role::Unknown if !looks_like_an_element(record) => {}
            Role::Drawn | Role::Undrawn | Role::Unknown => {
                kept.add_description(record.text);
                self.items.push((record, role != Role::Undrawn));
            }
            Role::Definition => kept.add_description(record.text),
            Role::Containment => kept.add_containment(record.text),
            Role::Polygon(values_each) => check_polygon(record.text, values_each, limits)?,
            Role::Doubtful => self.doubtful.push(record),
            Role::Link => self.links.push(record),
            Role::Context => self.contexts.push(record),
            Role::Other => {}
        }
        Ok(())
    }
}

/// It starts with a GUID, and refers to something where an element has its shape.
fn looks_like_an_element(record: Record<'_>) -> bool {
    const QUOTED_GUID_LEN: usize = 24;
    let (guid, shape) = (record.attribute(0), record.attribute(step::REPRESENTATION));
    guid.is_some_and(|guid| guid.len() == QUOTED_GUID_LEN)
        && shape.is_some_and(|shape| shape.starts_with(b"#"))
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
