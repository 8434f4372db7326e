//! Which tiles a view needs, by their screen-space error.

use glam::DAffine3;
use pick_core::{Plane, View};

use super::volume::{Bounds, Volume, largest_scale};
use crate::error::{Result, invalid};

/// Which tiles of a tileset to load. By default, the finest level.
#[derive(Clone, Debug, Default)]
pub struct TilesetOptions {
    view: Option<(View, f64)>,
}

impl TilesetOptions {
    /// Loads only the tiles in `view`, and refines a tile only while its geometric error covers
    /// more than `max_screen_space_error_px` (viewers often use 16).
    ///
    /// The view is in the tileset's frame, which is Z-up and usually Earth-centred.
    #[must_use]
    pub fn with_view(mut self, view: View, max_screen_space_error_px: f64) -> Self {
        self.view = Some((view, max_screen_space_error_px));
        self
    }

    pub(super) fn lens(&self) -> Result<Option<Lens<'_>>> {
        self.view.as_ref().map(|(view, max_error_px)| Lens::new(view, *max_error_px)).transpose()
    }
}

/// A view, and how coarse its tiles may be.
pub(super) struct Lens<'a> {
    view: &'a View,
    frustum: Vec<Plane>,
    pub(super) max_error_px: f64,
}

impl<'a> Lens<'a> {
    pub(super) fn new(view: &'a View, max_error_px: f64) -> Result<Self> {
        if max_error_px.is_nan() || max_error_px < 0.0 {
            return Err(invalid!(
                "the screen-space error must be 0 px or more, not {max_error_px}"
            ));
        }
        Ok(Self { view, frustum: view.frustum_planes(), max_error_px })
    }

    pub(super) fn is_inside(&self, bounds: &Bounds, world_from_tile: &DAffine3) -> bool {
        Volume::new(bounds, world_from_tile)
            .is_none_or(|volume| volume.distance_to(self.view.eye()) == 0.0)
    }

    /// How many pixels a tile's unit covers at its nearest point. `None` if it does not show.
    pub(super) fn px_per_unit(&self, bounds: &Bounds, world_from_tile: &DAffine3) -> Option<f64> {
        let Some(volume) = Volume::new(bounds, world_from_tile) else { return Some(f64::INFINITY) };
        let world_per_px = || self.view.world_per_px(volume.distance_to(self.view.eye())).abs();
        (!self.frustum.iter().any(|&plane| volume.is_behind(plane)))
            .then(|| largest_scale(world_from_tile) / world_per_px())
    }
}
