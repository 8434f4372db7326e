//! Faults that cost a part of the model, and how they become warnings.

use std::collections::BTreeMap;

use pick_core::LocalId;
use pick_scene::{ModelBuilder, Warning, WarningKind};

/// Beyond this many, warnings are only counted: a file can hold millions of faults.
const MOST_WARNINGS: usize = 1000;

/// One kind of fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Problem {
    StrayPointIndex,
    NonFinitePoint,
    StrayHole,
    TangledFace,
    BadTubeRadius,
    BadTubePart,
    MissingShape,
    UnknownShapeKind,
    MissingItem,
    MissingTransform,
    NonFiniteTransform,
    UnusableTransform,
    MissingMaterial,
}

impl Problem {
    fn describe(self) -> (WarningKind, &'static str) {
        use WarningKind::{BrokenGeometry, MissingData, Unsupported};
        match self {
            Self::StrayPointIndex => {
                (BrokenGeometry, "a polygon with a point index out of range was left out")
            }
            Self::NonFinitePoint => {
                (BrokenGeometry, "a polygon with a NaN or infinite point was left out")
            }
            Self::StrayHole => (BrokenGeometry, "a hole in a face that does not exist was ignored"),
            Self::TangledFace => (
                BrokenGeometry,
                "a polygon crosses itself or its holes, and is filled in part at most",
            ),
            Self::BadTubeRadius => {
                (BrokenGeometry, "a tube without a positive radius was left out")
            }
            Self::BadTubePart => {
                (BrokenGeometry, "a missing, repeated or non-finite part of a tube was left out")
            }
            Self::MissingShape => {
                (BrokenGeometry, "a shape whose index is out of range was left out")
            }
            Self::UnknownShapeKind => {
                (Unsupported, "a shape that is neither a shell nor a tube was left out")
            }
            Self::MissingItem => (BrokenGeometry, "a shape that belongs to no item was left out"),
            Self::MissingTransform => {
                (BrokenGeometry, "a shape whose transform index is out of range was left out")
            }
            Self::NonFiniteTransform => {
                (BrokenGeometry, "a NaN or infinite number in a transform was read as 0")
            }
            Self::UnusableTransform => {
                (BrokenGeometry, "a shape whose transform collapses or overflows was left out")
            }
            Self::MissingMaterial => {
                (MissingData, "a shape whose material index is out of range was made grey")
            }
        }
    }
}

/// How often each fault occurs in one shape.
#[derive(Debug, Default)]
pub(super) struct Tally(BTreeMap<Problem, u64>);

impl Tally {
    pub(super) fn add(&mut self, problem: Problem) {
        *self.0.entry(problem).or_default() += 1;
    }
}

/// The faults of a model, one entry per item and kind.
#[derive(Debug, Default)]
pub(super) struct Problems {
    counts: BTreeMap<(Option<u32>, Problem), u64>,
    unlisted: u64,
}

impl Problems {
    pub(super) fn add(&mut self, item: Option<LocalId>, problem: Problem) {
        self.add_many(item, problem, 1);
    }

    pub(super) fn add_tally(&mut self, item: LocalId, tally: &Tally) {
        for (&problem, &count) in &tally.0 {
            self.add_many(Some(item), problem, count);
        }
    }

    fn add_many(&mut self, item: Option<LocalId>, problem: Problem, count: u64) {
        let key = (item.map(|id| id.0), problem);
        if self.counts.len() < MOST_WARNINGS || self.counts.contains_key(&key) {
            *self.counts.entry(key).or_default() += count;
        } else {
            self.unlisted += count;
        }
    }

    pub(super) fn report(self, builder: &mut ModelBuilder) {
        for ((item, problem), count) in self.counts {
            let (kind, text) = problem.describe();
            let message = if count == 1 { text.into() } else { format!("{text} ({count} times)") };
            let warning = Warning::new(kind, message);
            builder.warn(match item {
                Some(id) => warning.with_item(LocalId(id)),
                None => warning,
            });
        }
        if self.unlisted > 0 {
            let message = format!("{} more faults are not listed", self.unlisted);
            builder.warn(Warning::new(WarningKind::BrokenGeometry, message));
        }
    }
}
