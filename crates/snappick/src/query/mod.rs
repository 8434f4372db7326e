//! The questions, each with its way on either engine.

mod drill;
mod grid;
#[cfg(feature = "gpu")]
mod moment;
mod pick;
mod radius;
mod render;
mod select;
mod snap;

#[cfg(feature = "gpu")]
use pick_gpu::{Gpu, Host};

pub use self::drill::Drill;
pub use self::pick::{Pick, PickBatch};
pub use self::radius::PickRadius;
pub use self::render::Render;
pub use self::select::{Select, SelectMode};
#[cfg(feature = "gpu")]
use crate::Ticket;
use crate::{Error, Scene, View};

/// A ray takes about a microsecond, and handing over a task several.
pub(crate) const RAYS_PER_TASK: usize = 64;

/// A question for a [`Picker`](crate::Picker). It cannot be implemented outside this crate.
///
/// | Query | Answer |
/// | --- | --- |
/// | [`Pick`] | `Option<Hit>` |
/// | [`PickBatch`] | `Vec<Option<Hit>>` |
/// | [`PickRadius`], [`Drill`] | `Vec<Hit>` |
/// | [`Snap`](crate::Snap) | `Option<SnapHit>` |
/// | [`Select`] | `Vec<Target>` |
/// | [`Render`] | [`Image`](crate::Image) |
pub trait Query: sealed::Run<Self::Answer> {
    /// What its ticket gives.
    type Answer;
}

mod sealed {
    use super::*;

    pub trait Run<Answer> {
        fn on_cpu(&self, scene: &Scene, view: &View) -> Result<Answer, Error>;

        /// By default there is no pass to make.
        #[cfg(feature = "gpu")]
        fn on_gpu(
            &self,
            _gpu: &Gpu,
            scene: &Scene,
            view: &View,
            host: Host<'_>,
        ) -> Result<Ticket<Answer>, Error> {
            without_pass(self, scene, view, &host)
        }
    }
}

/// Answers in f64, where what the host draws could not take part.
#[cfg(feature = "gpu")]
pub(crate) fn without_pass<Answer>(
    query: &(impl sealed::Run<Answer> + ?Sized),
    scene: &Scene,
    view: &View,
    host: &Host<'_>,
) -> Result<Ticket<Answer>, Error> {
    if host.draws() { Err(Error::NoPass) } else { query.on_cpu(scene, view).map(Ticket::ready) }
}

/// Whether a cursor is in the viewport. Outside it every query misses.
#[inline]
fn is_inside(view: &View, cursor: glam::DVec2) -> Result<bool, Error> {
    if cursor.is_finite() {
        Ok(view.viewport().contains(cursor))
    } else {
        Err(crate::InputError::Cursor(cursor.x, cursor.y).into())
    }
}

/// `with_filter`, which every query has.
macro_rules! with_filter {
    () => {
        /// What takes part.
        #[must_use]
        pub fn with_filter(self, filter: crate::Filter) -> Self {
            Self { filter, ..self }
        }
    };
}
use with_filter;
