//! A ray through each physical pixel: images, and the selection of what shows.

use glam::DVec2;
use pick_core::grid::Grid;
use pick_core::raster::{Texel, sorted_once};
use pick_core::{Feature, Hit, InputError, Target, View};
use pick_geometry::lasso::Lasso;
use pick_geometry::mask::Mask;
use pick_scene::stage::{Sampler, Stage};
use pick_scene::{Filter, Scene};

use crate::parallel::{each_ray, streamed};

/// What is drawn at each texel of a grid.
pub fn render(stage: &Stage<'_>, view: &View, grid: &Grid) -> Vec<Option<Texel>> {
    let stage = stage.indexed();
    each_ray(grid.texel_count(), |index| {
        Some(Texel::of(&drawn_at(&stage, view, grid.cursor(index))?, view))
    })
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
    shown_in(scene, view, polygon, filter, |hit| hit.target)
}

/// Likewise their features.
///
/// # Errors
/// As [`select_visible`].
pub fn select_visible_features(
    scene: &Scene,
    view: &View,
    polygon: &[impl Into<DVec2> + Copy],
    filter: &Filter,
) -> Result<Vec<Feature>, InputError> {
    let mut features = shown_in(scene, view, polygon, filter, |hit| Feature::from(hit))?;
    features.dedup_by_key(|own| (filter.unit().key(own.target, own.instance), own.id));
    Ok(features)
}

/// What `name` makes of the hits at the physical pixels inside a polygon: each once, sorted.
fn shown_in<T: Ord + Copy + Send>(
    scene: &Scene,
    view: &View,
    polygon: &[impl Into<DVec2> + Copy],
    filter: &Filter,
    name: impl Fn(&Hit) -> T + Sync,
) -> Result<Vec<T>, InputError> {
    let Some(lasso) = Lasso::new(polygon)? else { return Ok(Vec::new()) };
    let (mask, stage) = (Mask::new(view, &lasso)?, Stage::new(scene, Some(view), filter).indexed());
    let names = streamed(mask.grid.texel_count(), |index| {
        let cursor = mask.holds(index).then(|| mask.grid.cursor(index))?;
        Some(name(&drawn_at(&stage, view, cursor)?))
    });
    Ok(sorted_once(names.flatten()))
}

fn drawn_at(stage: &Stage<'_>, view: &View, cursor: DVec2) -> Option<Hit> {
    let sampler = Sampler::new(stage, view, cursor);
    Some(sampler.hit_as_drawn(&sampler.nearest()?))
}
