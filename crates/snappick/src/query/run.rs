//! What every query can do.

#[cfg(feature = "gpu")]
use pick_gpu::{Gpu, Host, Pending};

use crate::{Error, Scene, View};

/// A question for a [`Picker`](crate::Picker). It cannot be implemented outside this crate.
///
/// | Query | Answer |
/// | --- | --- |
/// | [`Pick`](crate::Pick) | `Option<Hit>` |
/// | [`PickBatch`](crate::PickBatch) | `Vec<Option<Hit>>` |
/// | [`PickRadius`](crate::PickRadius), [`Drill`](crate::Drill) | `Vec<Hit>` |
/// | [`Snap`](crate::Snap) | `Option<SnapHit>` |
/// | [`ReportedSnap`](crate::ReportedSnap) | [`SnapReport`](crate::SnapReport) |
/// | [`Select`](crate::Select) | `Vec<Target>` |
/// | [`SelectFeatures`](crate::SelectFeatures) | `Vec<Feature>` |
/// | [`Render`](crate::Render) | [`Image`](crate::Image) |
pub trait Query: Run<Self::Answer> {
    /// What its ticket gives.
    type Answer;
}

/// The kind of work that a query is, by which its engine is chosen.
#[cfg(feature = "gpu")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Work {
    /// It needs more than the one layer that a depth test keeps, so it has no pass.
    Layers,
    /// At or around one cursor.
    Hover,
    /// At this many cursors.
    Batch(usize),
    /// At every pixel of an area.
    Picture,
    /// The pass's own pixels are asked for.
    Raw,
}

/// No other crate can name this, which seals [`Query`].
pub trait Run<Answer>: Boxed<Answer> {
    fn on_cpu(&self, scene: &Scene, view: &View) -> Result<Answer, Error>;

    #[cfg(feature = "gpu")]
    fn work(&self) -> Work;

    /// Every kind of work but [`Work::Layers`] has one.
    #[cfg(feature = "gpu")]
    fn on_gpu(&self, _: &Gpu, _: &Scene, _: &View, _: Host<'_>) -> Result<Pending<Answer>, Error> {
        Err(Error::NoPass)
    }
}

/// Every query has this by being `Clone`.
pub trait Boxed<Answer> {
    /// A copy for a ticket to keep, in case it has to be asked again.
    #[cfg(feature = "gpu")]
    fn boxed(&self) -> Box<dyn Run<Answer> + Send + Sync>;
}

impl<Answer, Q: Run<Answer> + Clone + Send + Sync + 'static> Boxed<Answer> for Q {
    #[cfg(feature = "gpu")]
    fn boxed(&self) -> Box<dyn Run<Answer> + Send + Sync> {
        Box::new(self.clone())
    }
}

/// `with_filter`, which every query has.
macro_rules! with_filter {
    () => {
        /// Which items and objects can answer, and can hide others.
        #[must_use]
        pub fn with_filter(self, filter: crate::Filter) -> Self {
            Self { filter, ..self }
        }
    };
}
pub(super) use with_filter;
