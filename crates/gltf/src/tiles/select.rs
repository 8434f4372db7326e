//! Chooses the contents of one tree: the finest level, or what a view needs.

use std::sync::Arc;

use glam::DAffine3;
use pick_core::View;
use pick_scene::{Limit, Limits};

use super::schema::Refine;
use super::tree::{Link, Tile};
use super::volume::{Volume, largest_scale};
use crate::budget::Meter;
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

    pub(super) fn check(&self) -> Result<()> {
        match self.view {
            Some((_, px)) if px.is_nan() || px < 0.0 => {
                Err(invalid!("the screen-space error must be 0 px or more, not {px}"))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn has_view(&self) -> bool {
        self.view.is_some()
    }
}

/// What a tile hands down to its children and to a tileset that is its content.
#[derive(Clone, Copy)]
pub(super) struct Inherited {
    pub(super) world_from_tile: DAffine3,
    refine: Refine,
    geometric_error: f64,
    depth: u64,
}

impl Inherited {
    pub(super) const ROOT: Self = Self {
        world_from_tile: DAffine3::IDENTITY,
        refine: Refine::Replace,
        geometric_error: f64::INFINITY,
        depth: 0,
    };
}

pub(super) struct Selector<'a> {
    options: &'a TilesetOptions,
    limits: &'a Limits,
    tiles: Meter<'a>,
}

impl<'a> Selector<'a> {
    pub(super) fn new(options: &'a TilesetOptions, limits: &'a Limits) -> Self {
        Self { options, limits, tiles: Meter::new(limits, Limit::Tiles) }
    }

    /// Calls `keep` for each content to load at `tile` and below. Nested tilesets are contents, so
    /// this recurses no deeper than one file's JSON.
    pub(super) fn select(
        &self,
        tile: &Tile,
        parent: &Inherited,
        keep: &mut dyn FnMut(&Arc<Link>, &Inherited),
    ) -> Result<()> {
        let here = Inherited {
            world_from_tile: parent.world_from_tile * tile.parent_from_tile,
            refine: tile.refine.unwrap_or(parent.refine),
            geometric_error: tile.geometric_error.unwrap_or(parent.geometric_error),
            depth: parent.depth + 1,
        };
        self.tiles.charge(tile.contents.len().max(1) as u64)?;
        self.limits.check(Limit::Nesting, here.depth)?;

        let mut refined = !tile.children.is_empty();
        if let Some((view, max_error_px)) = &self.options.view {
            let Some(error_px) = screen_space_error_px(view, tile, &here) else { return Ok(()) };
            refined &= error_px > *max_error_px;
        }
        let replaced = refined && here.refine == Refine::Replace;
        // Children stand in for a tile's geometry, not for a whole tileset that it points to.
        let is_tileset = |link: &Link| link.label().to_ascii_lowercase().ends_with(".json");
        for link in tile.contents.iter().filter(|link| !replaced || is_tileset(link)) {
            keep(link, &here);
        }
        if refined {
            tile.children.iter().try_for_each(|child| self.select(child, &here, keep))?;
        }
        Ok(())
    }
}

/// `None` for a tile that the view does not show.
fn screen_space_error_px(view: &View, tile: &Tile, state: &Inherited) -> Option<f64> {
    let request_volume = Volume::new(&tile.request_volume, &state.world_from_tile);
    if request_volume.is_some_and(|volume| volume.distance_to(view.eye()) > 0.0) {
        return None;
    }
    let Some(volume) = Volume::new(&tile.volume, &state.world_from_tile) else {
        return Some(f64::INFINITY);
    };
    if view.frustum_planes().into_iter().any(|plane| volume.is_behind(plane)) {
        return None;
    }
    let error = state.geometric_error * largest_scale(&state.world_from_tile);
    let world_per_px = view.world_per_px(volume.distance_to(view.eye()));
    Some(if error > 0.0 { error / world_per_px.abs() } else { 0.0 })
}
