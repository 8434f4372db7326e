//! A whole snap: the modes in order, whether the previous target is held, what is on top, and then any lock.

use std::cmp::Ordering;

use pick_core::View;
use pick_scene::Scene;
use pick_scene::stage::{Found, Sampler, Stage};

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
    let request = &*request.in_view(view);
    let (mut answer, mut is_complete) = search_layer(stage, view, request, host);
    if let Some(top_layer) = stage.top_layer() {
        let (on_top, is_top_complete) = search_layer(top_layer, view, request, None);
        let is_covered = |answer: &Answer| {
            let cover = Sampler::new(&stage, view, answer.hit.screen_px).on_top();
            request.surfaces && matches!(cover, Some(Found::Surface(_)))
        };
        answer = match (on_top, answer.filter(|answer| !is_covered(answer))) {
            (Some(on_top), Some(below)) if outranks(request, &below, &on_top, 0.0) => Some(below),
            (on_top, below) => on_top.or(below),
        };
        is_complete &= is_top_complete;
    }
    let hit = match (answer.map(|answer| answer.hit), &request.lock) {
        (found, Some(lock)) => lock.apply(view, request.cursor, found),
        (found, None) => found,
    };
    SnapReport { hit, is_complete }
}

/// The answer among what hides each other by depth, and whether the search was complete.
fn search_layer(
    stage: Stage<'_>,
    view: &View,
    request: &Snap,
    host: Option<HostPixels<'_>>,
) -> (Option<Answer>, bool) {
    let tracer = request.tracer(stage.with_faces());
    let mut search = Search::new(&tracer, view, request, host);
    // Hysteresis: a held target yields only to one that would win although it were farther by the margin.
    let margin_px = request.previous.as_ref().map_or(0.0, |(_, margin_px)| *margin_px);
    let answer = match (best(&mut search), previous_target(&search, host)) {
        (Some(best), Some(held)) if !outranks(request, &best, &held, margin_px) => Some(held),
        (best, held) => best.or(held),
    };
    (answer, tracer.budget.is_complete())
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

/// Whether `best` would win over `held` although it were farther from the cursor by a margin.
fn outranks(request: &Snap, best: &Answer, held: &Answer, margin_px: f64) -> bool {
    let [best_rank, held_rank] =
        [best, held].map(|answer| request.modes.iter().position(|mode| *mode == answer.hit.kind));
    let lead_px = match best_rank.cmp(&held_rank) {
        Ordering::Less => lead_px(request, best.hit.kind, held.hit.kind),
        Ordering::Equal => 0.0,
        Ordering::Greater => -lead_px(request, held.hit.kind, best.hit.kind),
    };
    best.distance_px + margin_px < held.distance_px + lead_px
}
