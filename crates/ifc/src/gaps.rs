//! Warnings of the elements that are not drawn as the file describes them.

use std::collections::BTreeMap;

use ifc_lite_core::ifc_type_from_keyword;
use pick_core::LocalId;
use pick_scene::{Warning, WarningKind};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::bodies::has_body;
use crate::index::Index;
use crate::inventory::Inventory;
use crate::step::{self, Record};
use crate::tessellation::Findings;

/// Of each kind of element, how many are named.
const MOST_IDS: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Gap<'a> {
    Missing,
    Partial,
    Rounded,
    /// With the keyword of the cause.
    Doubtful(&'a str),
    Uncut,
}

impl Gap<'_> {
    fn describe(self) -> (WarningKind, String) {
        let broken = |fault: &str| (WarningKind::BrokenGeometry, fault.to_owned());
        match self {
            Self::Missing => broken("could not be built, and are left out"),
            Self::Partial => broken("lack a part or an opening that could not be built"),
            Self::Rounded => broken(
                "are rounded by millimetres or more, since their shapes lie kilometres from their placements",
            ),
            Self::Uncut => broken("have a cut or an opening that may be inexact"),
            Self::Doubtful(keyword) => {
                let class = ifc_type_from_keyword(keyword);
                (
                    WarningKind::Unsupported,
                    format!("may be wrong, as an {} sometimes is", class.name()),
                )
            }
        }
    }
}

/// One for each kind of gap. `placed` has the elements that have a mesh in the model, and `lost`
/// those with a mesh that is not.
pub(crate) fn warnings(
    inventory: &Inventory<'_>,
    index: &Index<'_>,
    findings: &Findings,
    [placed, lost]: &[FxHashSet<LocalId>; 2],
) -> Vec<Warning> {
    let (doubts, mut decoder) = (doubts(inventory), index.decoder());
    let mut gaps_of = |element: &Record<'_>| {
        if !placed.contains(&element.id) {
            return Vec::from_iter(has_body(element.id, &mut decoder).then_some(Gap::Missing));
        }
        // The audit has only words.
        let faults = findings.audit.require_complete(element.id.0).err().unwrap_or_default();
        let is_partial = lost.contains(&element.id)
            || faults.contains("dropped representation")
            || faults.contains("refused");
        let references =
            if doubts.is_empty() { Vec::new() } else { step::references_of(element.text) };
        let gaps = [
            is_partial.then_some(Gap::Partial),
            findings.rounded.contains(&element.id).then_some(Gap::Rounded),
            references.iter().find_map(|id| doubts.get(id)).map(|keyword| Gap::Doubtful(keyword)),
            (faults.contains("CSG") && !is_partial).then_some(Gap::Uncut),
        ];
        gaps.into_iter().flatten().collect()
    };
    let mut gaps: BTreeMap<Gap<'_>, BTreeMap<String, Vec<LocalId>>> = BTreeMap::new();
    for element in inventory.drawn() {
        for gap in gaps_of(element) {
            let kinds = gaps.entry(gap).or_default();
            kinds.entry(element.keyword.to_ascii_uppercase()).or_default().push(element.id);
        }
    }
    gaps.into_iter().map(|(gap, kinds)| warning(gap, &kinds)).collect()
}

/// Such as `these elements …: 5 IFCBEAM (#12, #40, #41, …), 1 IFCSLAB (#7)`.
fn warning(gap: Gap<'_>, kinds: &BTreeMap<String, Vec<LocalId>>) -> Warning {
    let name = |(category, ids): (&String, &Vec<LocalId>)| {
        let first = ids.iter().take(MOST_IDS).map(|id| format!("#{}", id.0));
        let named: Vec<String> = first.chain((ids.len() > MOST_IDS).then(|| "…".into())).collect();
        format!("{} {category} ({})", ids.len(), named.join(", "))
    };
    let ((kind, fault), names) = (gap.describe(), Vec::from_iter(kinds.iter().map(name)));
    Warning::new(kind, format!("these elements {fault}: {}", names.join(", ")))
}

/// The doubtful records and every link that leads to one, each with the keyword of that one.
fn doubts<'a>(inventory: &Inventory<'a>) -> FxHashMap<LocalId, &'a str> {
    let mut open =
        Vec::from_iter(inventory.doubtful.iter().map(|record| (record.id, record.keyword)));
    let mut users: FxHashMap<LocalId, Vec<LocalId>> = FxHashMap::default();
    for link in inventory.links.iter().filter(|_| !open.is_empty()) {
        step::references_of(link.text)
            .into_iter()
            .for_each(|id| users.entry(id).or_default().push(link.id));
    }
    let mut found = FxHashMap::default();
    while let Some((id, keyword)) = open.pop() {
        found.insert(id, keyword);
        open.extend(users.remove(&id).into_iter().flatten().map(|user| (user, keyword)));
    }
    found
}
