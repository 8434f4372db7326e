//! Warnings of the elements that are not drawn as the file describes them.

use std::collections::BTreeMap;

use ifc_lite_core::EntityDecoder;
use ifc_lite_processing::ProductGeometryAudit;
use pick_core::LocalId;
use pick_scene::{Warning, WarningKind};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::inventory::Inventory;
use crate::step::{self, Record};

/// The position of `Representation` among an element's attributes.
const REPRESENTATION: usize = 6;
/// The representations that are not meant to be drawn as a solid.
const NO_BODY: [&str; 12] = [
    "Annotation",
    "Axis",
    "Box",
    "BoundingBox",
    "Clearance",
    "CoG",
    "FootPrint",
    "Lighting",
    "Plan",
    "Profile",
    "Reference",
    "SurveyPoints",
];
/// Of each kind of element, how many are named.
const MOST_IDS: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Gap {
    Missing,
    Partial,
    Uncut,
    Doubtful,
}

impl Gap {
    const fn describe(self) -> (WarningKind, &'static str) {
        match self {
            Self::Missing => (WarningKind::BrokenGeometry, "could not be built, and are left out"),
            Self::Partial => (WarningKind::BrokenGeometry, "lack a part that could not be built"),
            Self::Uncut => {
                (WarningKind::BrokenGeometry, "have a cut or an opening that may be inexact")
            }
            Self::Doubtful => (
                WarningKind::Unsupported,
                "may have the wrong shape, as they hold an IfcSurfaceCurveSweptAreaSolid or an IfcFixedReferenceSweptAreaSolid",
            ),
        }
    }
}

/// One for each kind of gap. `built` has each element that has a mesh, and whether all its meshes were usable.
pub(crate) fn warnings(
    inventory: &Inventory<'_>,
    built: &FxHashMap<LocalId, bool>,
    audit: &ProductGeometryAudit,
) -> Vec<Warning> {
    let (doubtful, mut decoder) = (over_doubtful_solids(inventory), inventory.decoder());
    let mut gap_of = |element: &Record<'_>| {
        let Some(&is_usable) = built.get(&element.id) else {
            return has_body(element.id, &mut decoder).then_some(Gap::Missing);
        };
        // The audit has only words.
        let faults = audit.require_complete(element.id.0).err().unwrap_or_default();
        if !is_usable || faults.contains("dropped representation") || faults.contains("refused") {
            Some(Gap::Partial)
        } else if !doubtful.is_empty() && refers_to(element, &doubtful) {
            Some(Gap::Doubtful)
        } else {
            faults.contains("CSG").then_some(Gap::Uncut)
        }
    };
    let mut gaps: BTreeMap<Gap, BTreeMap<String, Vec<LocalId>>> = BTreeMap::new();
    for (element, _) in inventory.items.iter().filter(|(_, is_drawn)| *is_drawn) {
        if let Some(gap) = gap_of(element) {
            let kinds = gaps.entry(gap).or_default();
            kinds.entry(element.keyword.to_ascii_uppercase()).or_default().push(element.id);
        }
    }
    gaps.into_iter().map(|(gap, kinds)| warning(gap, &kinds)).collect()
}

/// Such as `these elements …: 5 IFCBEAM (#12, #40, #41, …), 1 IFCSLAB (#7)`.
fn warning(gap: Gap, kinds: &BTreeMap<String, Vec<LocalId>>) -> Warning {
    let name = |(category, ids): (&String, &Vec<LocalId>)| {
        let first = ids.iter().take(MOST_IDS).map(|id| format!("#{}", id.0));
        let named: Vec<String> = first.chain((ids.len() > MOST_IDS).then(|| "…".into())).collect();
        format!("{} {category} ({})", ids.len(), named.join(", "))
    };
    let ((kind, fault), names) = (gap.describe(), Vec::from_iter(kinds.iter().map(name)));
    Warning::new(kind, format!("these elements {fault}: {}", names.join(", ")))
}

/// Whether an element should be drawn. One whose shape cannot even be found should.
fn has_body(element: LocalId, decoder: &mut EntityDecoder<'_>) -> bool {
    let mut bodies = || {
        let Some(shape) = decoder.decode_by_id(element.0).ok()?.get_ref(REPRESENTATION) else {
            return Some(false);
        };
        let mut has_any = false;
        for id in decoder.decode_by_id(shape).ok()?.get_refs(2)? {
            let representation = decoder.decode_by_id(id).ok()?;
            let [identifier, kind] = [1, 2].map(|at| representation.get_string(at).unwrap_or(""));
            has_any |= !NO_BODY.iter().any(|other| other.eq_ignore_ascii_case(identifier))
                && !["Curve", "Point", "GeometricCurveSet"]
                    .iter()
                    .any(|flat| kind.starts_with(flat));
        }
        Some(has_any)
    };
    bodies().unwrap_or(true)
}

fn refers_to(record: &Record<'_>, ids: &FxHashSet<LocalId>) -> bool {
    step::references_of(record.text).iter().any(|id| ids.contains(id))
}

/// Those solids, and every representation that leads to one.
fn over_doubtful_solids(inventory: &Inventory<'_>) -> FxHashSet<LocalId> {
    let mut open: Vec<LocalId> = inventory.doubtful_solids.iter().map(|solid| solid.id).collect();
    let mut users: FxHashMap<LocalId, Vec<LocalId>> = FxHashMap::default();
    for record in inventory.representations.iter().filter(|_| !open.is_empty()) {
        step::references_of(record.text)
            .into_iter()
            .for_each(|id| users.entry(id).or_default().push(record.id));
    }
    let mut found = FxHashSet::default();
    while let Some(id) = open.pop() {
        found.insert(id);
        open.extend(users.remove(&id).unwrap_or_default());
    }
    found
}
