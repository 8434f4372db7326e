use glam::DVec2;

#[cfg(feature = "gpu")]
use super::run::Work;
use super::run::{Query, Run, with_filter};
use crate::{Error, Filter, Hit, Scene, View};

/// Asks for everything under a cursor, nearest first, each item or object once.
///
/// A depth test keeps one layer, so on both engines this is one f64 ray and the ticket is ready at once.
///
/// ```
/// let first_three = snappick::Drill::at([640.0, 360.0]).with_limit(3);
/// ```
#[derive(Clone, Debug)]
pub struct Drill {
    cursor: DVec2,
    filter: Filter,
    limit: usize,
}

impl Drill {
    /// Drills at a cursor.
    pub fn at(cursor: impl Into<DVec2>) -> Self {
        Self { cursor: cursor.into(), filter: Filter::default(), limit: usize::MAX }
    }

    with_filter!();

    /// Keeps only this many of the nearest, and spares the search behind them.
    #[must_use]
    pub fn with_limit(self, limit: usize) -> Self {
        Self { limit, ..self }
    }
}

impl Query for Drill {
    type Answer = Vec<Hit>;
}

impl Run<Vec<Hit>> for Drill {
    fn on_cpu(&self, scene: &Scene, view: &View) -> Result<Vec<Hit>, Error> {
        Ok(pick_cpu::drill_to_limit(scene, view, self.cursor, &self.filter, self.limit)?)
    }

    #[cfg(feature = "gpu")]
    fn work(&self) -> Work {
        Work::Layers
    }
}
