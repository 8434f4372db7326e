//! Centres of circles and arcs, and the axes of tubes.
//!
//! A centre is often inside its item, so there are four ways in which one counts:
//!
//! 1. It is visible in the region, within its instance's box.
//! 2. Its rim is visible in the region.
//! 3. It is visible in the region outside that box, as a curved wall's is, and its rim is visible
//!    somewhere on screen.
//! 4. It is on the axis of a tube that is visible in the region.
//!
//! It is as near the cursor as what it counts by, so the rim under the cursor wins.

use glam::DVec3;
use pick_core::CircularArc;
use pick_core::rank::TIE_PX;
use pick_geometry::parts::MAX_RADIUS_PER_LENGTH;
use pick_geometry::segment;
use pick_geometry::shape::Edge;
use pick_geometry::tolerance::ENCLOSED_SHARE;
use pick_scene::stage::{CutEdge, InstanceFeatures, Placed, Sought};

use super::tube_axis;
use crate::SnapMode;
use crate::answer::Answer;
use crate::candidate::Candidate;
use crate::nearby::Nearby;
use crate::search::Search;
use crate::visible_points::VisiblePoints;

pub(super) fn snap(search: &mut Search<'_>) -> Option<Answer> {
    search.nearest_first(Sought::Circles, nearest)
}

fn nearest<'a>(search: &mut Search<'a>, nearby: &Nearby<'a>) -> Option<Answer> {
    let (screen, mut candidates) = (search.screen, Vec::new());
    for features in &nearby.features {
        features.centres(&nearby.window, nearby.depths, |centre, curve| {
            candidates.extend(by_itself(search, features, centre, curve));
        });
    }
    let (mut chords, mut visible) = (Vec::new(), VisiblePoints::default());
    nearby.edges(|features, cut| {
        if cut.edge.centre.is_some() && visible.add(&screen, &cut, chords.len()) {
            chords.push((features, cut));
        }
    });
    candidates.extend(nearest_rims(search, visible, |index| {
        let (features, chord) = chords[index];
        Some((&features.placed, chord, features.arc(chord.edge.curve)?))
    }));
    candidates.extend(tube_axis::nearest(search, nearby));
    let own = search.nearest(SnapMode::Center, &candidates);

    search.or_between_items(own, |search, window| {
        let faces = nearby.faces(window, &mut search.cover, |placed| placed.may_be_round());
        let (crossings, mut visible) =
            (nearby.crossings(window, &faces, &mut search.cover), VisiblePoints::default());
        for (index, crossing) in crossings.iter().enumerate() {
            visible.add(&screen, &crossing.piece, index);
        }
        let candidates = nearest_rims(search, visible, |index| {
            let (placed, arc) = crossings[index].arc(nearby.tracer, window)?;
            Some((placed, crossings[index].piece, arc))
        });
        search.nearest(SnapMode::Center, &candidates)
    })
}

/// The first and the third way.
fn by_itself<'n>(
    search: &mut Search<'_>,
    features: &'n InstanceFeatures<'n>,
    centre: DVec3,
    curve: u32,
) -> Option<Candidate<'n>> {
    let placed = &features.placed;
    if search.tracer.budget.cuts_short() || !is_visible_in_region(search, features, centre) {
        return None;
    }
    let candidate = Candidate::new(&search.screen, placed, centre)?.on_arc(features.arc(curve));
    if encloses(placed, centre) {
        return Some(candidate);
    }
    Some(candidate.touching(visible_rim_point(search, features, centre, curve)?))
}

/// The second way: the centre of the nearest visible rim, and of those that tie with it. For each of
/// the numbers in `visible`, `chord` gives the instance, the edge and the arc, if there is one.
fn nearest_rims<'n>(
    search: &mut Search<'_>,
    mut visible: VisiblePoints,
    chord: impl Fn(usize) -> Option<(&'n Placed<'n>, CutEdge, CircularArc)>,
) -> Vec<Candidate<'n>> {
    let (screen, mut candidates, mut limit_px) = (search.screen, Vec::new(), search.ring_px[1]);
    while let Some((index, point)) = visible.next(&mut search.occlusion, limit_px) {
        if let Some((placed, chord, arc)) = chord(index)
            && let Some(on_rim) = surely_visible_point(search, &chord, point)
            && let Some(rim) = Candidate::new(&screen, placed, on_rim)
            && let Some(candidate) = rim
                .on_arc(Some(arc))
                .standing_for(&screen, arc.center)
                .filter(|c| search.accepts(c))
        {
            if candidates.is_empty() {
                limit_px = candidate.distance_px + TIE_PX;
            }
            candidates.push(candidate);
        }
    }
    candidates
}

/// Whether a point of the world is in an instance's box.
fn encloses(placed: &Placed<'_>, point: DVec3) -> bool {
    let bounds = placed.bounds().grown(ENCLOSED_SHARE * placed.bounds().size().length());
    let point = placed.world_from_mesh().inverse().transform_point3(point);
    bounds.holds(point)
}

fn is_visible_in_region(
    search: &mut Search<'_>,
    features: &InstanceFeatures<'_>,
    centre: DVec3,
) -> bool {
    // A fitted centre is as noisy as its rim, and a plane through the axis must keep it.
    let slack = search.screen.tolerance(search.screen.view().depth_of(centre));
    search.screen.contains(centre)
        && features.placed.keeps(centre, slack)
        && features.clip.keeps_within(slack, centre)
        && search.occlusion.is_visible(centre)
}

/// A point of a chord in the region that is visible not only by rounding, as `nearest` may be.
fn surely_visible_point(search: &mut Search<'_>, chord: &CutEdge, nearest: DVec3) -> Option<DVec3> {
    let screen = search.screen;
    if !runs_along_silhouette(search, chord, nearest) {
        return Some(nearest);
    }
    // A chord that runs along a silhouette may still come out before it, or past its end.
    let drawn = chord.drawn_ends();
    let in_region = screen.clip(drawn.map(|end| screen.window.in_window(end)))?;
    segment::part(drawn, in_region).into_iter().find(|&end| search.occlusion.is_visible(end))
}

/// Whether a chord is seen at a point only by rounding, as the far rim of a column is in a plan.
fn runs_along_silhouette(search: &Search<'_>, chord: &CutEdge, point: DVec3) -> bool {
    /// Where a chord only comes out from behind something, it is clear of that after this far.
    const STEP_PX: f64 = 0.25;
    let view = search.screen.view();
    let step = STEP_PX * view.world_per_px(view.depth_of(point));
    let [before, after] = chord.drawn_ends().map(|end| point.move_towards(end, step));
    [point, before, after].into_iter().all(|point| search.occlusion.is_on_silhouette(point))
}

/// A visible point of an arc anywhere on screen. Without one, its centre would float in the air for
/// no reason that the user can see.
fn visible_rim_point(
    search: &Search<'_>,
    features: &InstanceFeatures<'_>,
    centre: DVec3,
    curve: u32,
) -> Option<DVec3> {
    let (screen, view) = (&search.screen, search.screen.view());
    let rim: Vec<Edge> = features.chords(curve).collect();
    let length: f64 = rim.iter().map(|Edge { ends: [a, b], .. }| a.distance(*b)).sum();
    if rim.first()?.ends[0].distance(centre) > MAX_RADIUS_PER_LENGTH * length {
        return None;
    }
    for chord in rim.into_iter().flat_map(|edge| CutEdge::pieces(view, &features.clip, edge)) {
        let middle = segment::point_at(chord.edge.ends, chord.span[0].midpoint(chord.span[1]));
        if view.project(middle).is_some_and(|cursor| view.viewport().contains(cursor))
            && search
                .occlusion
                .surface_before(screen.lift(screen.window.in_window(middle)))
                .is_none()
        {
            return Some(middle);
        }
    }
    None
}
