//! A ray through each physical pixel: images, and the selection of what shows.

use glam::DVec2;
use pick_core::grid::Grid;
use pick_core::raster::{Texel, sorted_targets};
use pick_core::{InputError, Target, View};
use pick_geometry::lasso::Lasso;
use pick_geometry::mask::Mask;
use pick_scene::stage::{Sampler, Stage};
use pick_scene::{Filter, Scene};

use crate::parallel::{each_ray, streamed};

/// What is drawn at each texel of a grid.
pub fn render(stage: &Stage<'_>, view: &View, grid: &Grid) -> Vec<Option<Texel>> {
    let stage = stage.indexed();
    each_ray(grid.texel_count(), |index| texel_at(&stage, view, grid.cursor(index)))
}

/// The items and objects that show at least one physical pixel inside a polygon, sorted. Where the
/// polygon crosses itself, what it encloses an odd number of times is inside.
///
/// # Errors
/// If a corner is not finite, or the viewport has more than 2²⁶ physical pixels.
pub fn select_visible(
    scene: &Scene,
    view: &View,
    polygon: &[impl Into<DVec2> + Copy],
    filter: &Filter,
) -> Result<Vec<Target>, InputError> {
    let Some(lasso) = Lasso::new(polygon)? else { return Ok(Vec::new()) };
    let (mask, stage) = (Mask::new(view, &lasso)?, Stage::new(scene, Some(view), filter).indexed());
    let targets = streamed(mask.grid.texel_count(), |index| {
        let cursor = mask.holds(index).then(|| mask.grid.cursor(index))?;
        Some(texel_at(&stage, view, cursor)?.target)
    });
    Ok(sorted_targets(targets.flatten()))
}

fn texel_at(stage: &Stage<'_>, view: &View, cursor: DVec2) -> Option<Texel> {
    let sampler = Sampler::new(stage, view, cursor);
    Some(Texel::of(&sampler.hit_as_drawn(&sampler.nearest()?), view))
}
