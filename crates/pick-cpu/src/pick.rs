//! What is drawn under cursors.

use glam::DVec2;
use pick_core::disc::Disc;
use pick_core::rank::Ranking;
use pick_core::{Hit, InputError, View};
use pick_scene::stage::{Sampler, Stage};
use pick_scene::{Filter, Scene};

use crate::parallel::each_ray;

/// What is drawn under a cursor. Outside the viewport that is nothing.
///
/// # Errors
/// If the cursor is not finite.
#[inline]
pub fn pick(
    scene: &Scene,
    view: &View,
    cursor: impl Into<DVec2>,
    filter: &Filter,
) -> Result<Option<Hit>, InputError> {
    let (stage, cursor) = (Stage::new(scene, Some(view), filter), cursor.into());
    Ok(if view.shows(cursor)? { hit_at(&stage, view, cursor) } else { None })
}

/// [`pick`] for each cursor, in order, across rayon's threads.
///
/// # Errors
/// If a cursor is not finite.
pub fn pick_batch(
    scene: &Scene,
    view: &View,
    cursors: &[impl Into<DVec2> + Copy],
    filter: &Filter,
) -> Result<Vec<Option<Hit>>, InputError> {
    let mut shown = Vec::with_capacity(cursors.len());
    for &cursor in cursors {
        shown.push(view.shows(cursor.into())?.then(|| cursor.into()));
    }
    let stage = Stage::new(scene, Some(view), filter).indexed();
    Ok(each_ray(shown.len(), |i| hit_at(&stage, view, shown[i]?)))
}

/// What shows at a cursor and at every whole-pixel offset from it within a radius: the best hit of
/// each item or object, best first.
///
/// # Errors
/// If the cursor is not finite, or the radius is not from 0 to 256 px.
pub fn pick_radius(
    scene: &Scene,
    view: &View,
    cursor: impl Into<DVec2>,
    radius_px: f64,
    ranking: Ranking,
    filter: &Filter,
) -> Result<Vec<Hit>, InputError> {
    let disc = Disc::new(view, cursor.into(), radius_px)?;
    let stage = Stage::new(scene, Some(view), filter).indexed();
    let hits =
        each_ray(disc.texels.len(), |i| hit_at(&stage, view, disc.grid.cursor(disc.texels[i])));
    Ok(disc.ranked(hits, ranking, filter.unit()))
}

#[inline]
fn hit_at(stage: &Stage<'_>, view: &View, cursor: DVec2) -> Option<Hit> {
    let sampler = Sampler::new(stage, view, cursor);
    sampler.nearest().map(|found| sampler.hit(&found))
}
