//! The samples of a pick within a radius, and the order of their hits.

use glam::DVec2;

use crate::grid::Grid;
use crate::rank::{Ranking, Unit};
use crate::{Hit, InputError, View};

const MAX_RADIUS_PX: f64 = 256.0;

/// A cursor and every whole-pixel offset from it within a radius, inside the viewport.
#[derive(Clone, Debug)]
pub struct Disc {
    cursor: DVec2,
    /// The square around it.
    pub grid: Grid,
    /// Those texels of `grid` that count. None do if the cursor is outside the viewport.
    pub texels: Vec<usize>,
}

impl Disc {
    /// Lists the samples.
    ///
    /// # Errors
    /// If the radius is out of range, or the cursor is not finite.
    pub fn new(view: &View, cursor: DVec2, radius_px: f64) -> Result<Self, InputError> {
        if !(0.0..=MAX_RADIUS_PX).contains(&radius_px) {
            let fault = format!("must be from 0 to {MAX_RADIUS_PX} px, not {radius_px}");
            return Err(InputError::value("radius", fault));
        }
        let grid = Grid::centered(cursor, [2 * radius_px as u32; 2]);
        let mut disc = Self { cursor, grid, texels: Vec::new() };
        if view.shows(cursor)? {
            disc.texels = (0..grid.texel_count())
                .filter(|&texel| disc.distance_px(texel) <= radius_px)
                .filter(|&texel| view.viewport().contains(grid.cursor(texel)))
                .collect();
        }
        Ok(disc)
    }

    /// The best hit of each unit, best first. `hits` has an entry for each of [`Disc::texels`].
    pub fn ranked(&self, hits: Vec<Option<Hit>>, ranking: Ranking, unit: Unit) -> Vec<Hit> {
        debug_assert_eq!(hits.len(), self.texels.len());
        let mut found: Vec<(f64, Hit)> = (self.texels.iter().zip(hits))
            .filter_map(|(&texel, hit)| Some((self.distance_px(texel), hit?)))
            .collect();
        found.sort_by(|(a_px, a), (b_px, b)| ranking.compare((*a_px, a), (*b_px, b)));
        let mut ranked = found.into_iter().map(|(_, hit)| hit).collect();
        unit.first_of_each(&mut ranked);
        ranked
    }

    /// Offsets are whole, and rounding them makes equal distances tie.
    fn distance_px(&self, texel: usize) -> f64 {
        (self.grid.cursor(texel) - self.cursor).round().length()
    }
}
