//! A whole snap: the modes in order, whether the previous target is held, and then any lock.

use std::cmp::Ordering;

use pick_core::View;
use pick_scene::Scene;
use pick_scene::stage::Stage;

use crate::answer::Answer;
use crate::host::HostPixels;
use crate::search::Search;
use crate::{Snap, SnapError, SnapHit, SnapMode, SnapReport, modes};

/// The target of the first mode that has a visible one in the region. Outside the viewport there
/// is none.
///
/// # Errors
/// If the request is unusable.
pub fn snap(scene: &Scene, view: &View, request: &Snap) -> Result<Option<SnapHit>, SnapError> {
    Ok(snap_report(scene, view, request)?.hit)
}

/// [`snap`], which also says whether the work budget cut it short.
///
/// # Errors
/// If the request is unusable.
pub fn snap_report(scene: &Scene, view: &View, request: &Snap) -> Result<SnapReport, SnapError> {
    request.validate()?;
    if !view.shows(request.cursor)? {
        return Ok(SnapReport::NOTHING);
    }
    Ok(report(Stage::new(scene, Some(view), &request.filter), view, request, None))
}

/// The answer to a request that is known to be usable.
pub(crate) fn report(
    stage: Stage<'_>,
    view: &View,
    request: &Snap,
    host: Option<HostPixels<'_>>,
) -> SnapReport {
    let tracer = request.tracer(stage);
    let mut search = Search::new(&tracer, view, request, host);
    let answer = match (best(&mut search), previous_target(&search, host)) {
        (Some(best), Some(held)) if !displaces(request, &best, &held) => Some(held),
        (best, held) => best.or(held),
    };
    let hit = match (answer.map(|answer| answer.hit), &request.lock) {
        (found, Some(lock)) => lock.apply(view, request.cursor, found),
        (found, None) => found,
    };
    SnapReport { hit, is_complete: tracer.budget.is_complete() }
}

/// The first mode's answer, unless a later one's is nearer by more than the priority.
fn best(search: &mut Search<'_>) -> Option<Answer> {
    let (request, mut best): (&Snap, Option<Answer>) = (search.request, None);
    for &mode in &request.modes {
        let to_beat_px =
            best.as_ref().map(|best| best.distance_px - lead_px(request, best.hit.kind, mode));
        if to_beat_px.is_none_or(|to_beat_px| to_beat_px > 0.0) {
            let beats = |answer: &Answer| to_beat_px.is_none_or(|px| answer.distance_px < px);
            best = modes::run(mode, search).filter(beats).or(best);
        }
    }
    best
}

/// How much nearer the cursor a later mode's target must be. A face is under nearly every cursor,
/// so there only the order counts.
fn lead_px(request: &Snap, earlier: SnapMode, later: SnapMode) -> f64 {
    if [earlier, later].contains(&SnapMode::Face) { f64::INFINITY } else { request.priority_px }
}

/// The previous snap's target, if it is still visible. A face has no one place to hold.
fn previous_target<'a>(search: &Search<'a>, host: Option<HostPixels<'a>>) -> Option<Answer> {
    let mode = search.request.previous.as_ref()?.0.kind;
    if mode == SnapMode::Face || !search.request.modes.contains(&mode) {
        return None;
    }
    let view = search.screen.view();
    modes::run(mode, &mut Search::for_previous(search.tracer, view, search.request, host)?)
}

/// Hysteresis: a held target yields only to one that would win although it were farther by the margin.
fn displaces(request: &Snap, best: &Answer, held: &Answer) -> bool {
    let margin_px = request.previous.as_ref().map_or(0.0, |(_, margin_px)| *margin_px);
    let [best_rank, held_rank] =
        [best, held].map(|answer| request.modes.iter().position(|mode| *mode == answer.hit.kind));
    let lead_px = match best_rank.cmp(&held_rank) {
        Ordering::Less => lead_px(request, best.hit.kind, held.hit.kind),
        Ordering::Equal => 0.0,
        Ordering::Greater => -lead_px(request, held.hit.kind, best.hit.kind),
    };
    best.distance_px + margin_px < held.distance_px + lead_px
}
