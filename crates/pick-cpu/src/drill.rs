//! Everything under a cursor.

use glam::DVec2;
use pick_core::pixel::Kind;
use pick_core::{Hit, HitOn, InputError, Ray, View, Window, rank};
use pick_geometry::order::sort_short;
use pick_scene::stage::{Stage, full_detail_hit, strokes_in};
use pick_scene::{Filter, Scene};

use crate::rays::nearest_layers;

/// Everything under a cursor, lines, points and wires too: what is on top and then the nearest first, each
/// item or object once.
///
/// # Errors
/// If the cursor is not finite.
pub fn drill(
    scene: &Scene,
    view: &View,
    cursor: impl Into<DVec2>,
    filter: &Filter,
) -> Result<Vec<Hit>, InputError> {
    drill_to_limit(scene, view, cursor.into(), filter, usize::MAX)
}

/// The first `limit` hits of a [`drill`]. What lies behind them is not looked at.
///
/// # Errors
/// If the cursor is not finite.
pub fn drill_to_limit(
    scene: &Scene,
    view: &View,
    cursor: DVec2,
    filter: &Filter,
    limit: usize,
) -> Result<Vec<Hit>, InputError> {
    let Some(ray) = view.ray(cursor)? else { return Ok(Vec::new()) };
    let stage = Stage::new(scene, Some(view), filter);
    let window = Window::new(view, cursor, DVec2::ZERO);
    let Some(top_layer) = stage.top_layer() else {
        return Ok(layers(&stage, &window, &ray, limit));
    };
    let mut hits = layers(&top_layer, &window, &ray, limit);
    hits.extend(layers(&stage, &window, &ray, limit));
    stage.unit().first_of_each(&mut hits);
    hits.truncate(limit);
    Ok(hits)
}

/// The first `limit` hits along the ray through a window's centre, by their depth alone.
fn layers(stage: &Stage<'_>, window: &Window<'_>, ray: &Ray, limit: usize) -> Vec<Hit> {
    let view = window.view();
    // One more, since whether the last gives way to its real surface depends on the next.
    let (mut hits, end) = nearest_layers(stage, ray, limit.saturating_add(1));
    let far = if end.is_finite() { rank::stroke_reach(view.depth_of(ray.at(end))) } else { end };
    let (mut behind_wires, surfaces) = (Vec::new(), hits.len());
    strokes_in(stage, window, far, |placed, stroke| {
        if stroke.covers_centre(window) {
            hits.push(stroke.hit(placed, window));
            if stroke.kind == Kind::Wire {
                behind_wires.extend(full_detail_hit(stage, placed, ray).map(|f| f.hit(ray)));
            }
        }
    });
    // The next sort is stable, so surfaces that tie keep the order in which a pick prefers them.
    sort_short(&mut hits[surfaces..], rank::by_distance);
    sort_short(&mut hits, |a, b| {
        let [a_depth, b_depth] = [a, b].map(|hit| competing_depth(view, ray, hit));
        a_depth.total_cmp(&b_depth).then(a.distance.total_cmp(&b.distance))
    });
    stage.unit().first_of_each(&mut hits);
    replace_wires(&mut hits, &behind_wires);
    hits.truncate(limit);
    hits
}

/// As in a pick's depth test, so that a drill starts with what a pick gives.
fn competing_depth(view: &View, ray: &Ray, hit: &Hit) -> f64 {
    match hit.on {
        HitOn::Surface => view.depth_of(ray.at(hit.distance)),
        _ => rank::stroke_depth(view.depth_of(hit.point)),
    }
}

/// A wire gives way to its item's real surface, if that has the same place in the list.
fn replace_wires(hits: &mut [Hit], surfaces: &[Hit]) {
    for i in 0..hits.len() {
        if hits[i].on != HitOn::Lod {
            continue;
        }
        let from = hits[..i].last().map_or(f64::NEG_INFINITY, |before| before.distance);
        let to = hits.get(i + 1).map_or(f64::INFINITY, |after| after.distance);
        let real = (surfaces.iter())
            .find(|real| real.target == hits[i].target && (from..=to).contains(&real.distance));
        hits[i] = *real.unwrap_or(&hits[i]);
    }
}
