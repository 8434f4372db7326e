//! Where a curved face turns away from the eye.
//!
//! The mesh's *contour* is the sides whose two triangles both lie to one hand of them on screen. Its
//! visible point nearest the cursor is found as an edge's is. On a cylinder, a cone or a sphere the answer
//! is then the point of the true silhouette beside that.

use glam::{DVec2, DVec3};
use pick_core::View;
use pick_geometry::shape::Edge;
use pick_geometry::surface::{Eye, Surface};
use pick_geometry::tolerance::EDGE_ON_COSINE;
use pick_scene::stage::{CutEdge, Placed, Sought, Work};

use crate::SnapMode;
use crate::answer::Answer;
use crate::candidate::{Candidate, Contest, Face};
use crate::screen::Screen;
use crate::search::Search;
use crate::visible_points::VisiblePoints;

pub(super) fn snap(search: &mut Search<'_>) -> Option<Answer> {
    let region = search.screen;
    search.widened_for_facets().nearest_first(Sought::Contours, |search, nearby| {
        let (screen, tracer) = (search.screen, nearby.tracer);
        let (mut sides, mut visible) = (Vec::new(), VisiblePoints::default());
        for (placed, triangles) in nearby.triangles() {
            let (clip, triangles) =
                (placed.clip_of_box().unwrap_or_default(), Vec::from_iter(triangles));
            tracer.budget.spend(Work::Clipping, triangles.len());
            for (ends, pair) in contour(screen.view(), placed, &triangles) {
                for cut in CutEdge::pieces(screen.view(), &clip, Edge::line(ends)) {
                    sides.extend(
                        visible.add(&screen, &cut, sides.len()).then_some((placed, pair, cut)),
                    );
                }
            }
        }
        let mut contest = Contest::within(search.ring_px[1]);
        while let Some((index, point)) = visible.next(&mut search.occlusion, contest.limit_px) {
            let (placed, pair @ [triangle, _], side) = sides[index];
            let surface = tracer.surface_under(placed, triangle);
            if !surface.is_plane()
                && tracer.share_a_face(placed, pair)
                && let Some(drawn) = Candidate::new(&screen, placed, point)
                && let Some(found) =
                    fitted(&screen, &surface, drawn.on_face(Face::Triangle(triangle)), &side)
                && (region.contains(found.point) || region.contains(point))
                && search.accepts(&found)
            {
                contest.enter(&screen, found);
            }
        }
        search.answer(SnapMode::Silhouette, &contest)
    })
}

/// The sides of the contour among some triangles of an instance, each with the two that it is between.
fn contour(view: &View, placed: &Placed<'_>, triangles: &[u32]) -> Vec<([DVec3; 2], [u32; 2])> {
    /// A side from its lesser end, its triangle, and the unit direction into that.
    type Side = ([DVec3; 2], u32, DVec3);
    let mut sides: Vec<Side> = Vec::new();
    for &triangle in triangles {
        let [a, b, c] = placed.world_triangle(triangle);
        for [from, to, third] in [[a, b, c], [b, c, a], [c, a, b]] {
            let ends = if from.to_array() < to.to_array() { [from, to] } else { [to, from] };
            sides.push((ends, triangle, (third - from).reject_from(to - from).normalize_or_zero()));
        }
    }
    sides.sort_unstable_by_key(|&(ends, triangle, _)| {
        (ends.map(|end| (end + 0.0).to_array().map(f64::to_bits)), triangle)
    });
    let smooth_cosine = placed.smooth_cosine();
    let turns_away = |[(ends, _, first), (others, _, second)]: &&[Side; 2]| {
        let aside = view.sight_to(ends[0]).cross(ends[1] - ends[0]).normalize_or_zero();
        // A facet that is seen edge on lies to neither hand, and both its borders count.
        let hand = |inward: &DVec3| {
            Some(inward.dot(aside))
                .filter(|lean| lean.abs() > EDGE_ON_COSINE)
                .map_or(0.0, f64::signum)
        };
        ends == others && -first.dot(*second) >= smooth_cosine && hand(first) + hand(second) != 0.0
    };
    sides
        .array_windows()
        .filter(turns_away)
        .map(|[first, second]| (first.0, [first.1, second.1]))
        .collect()
}

/// What a visible point on a side of the contour stands for.
fn fitted<'n>(
    screen: &Screen<'_>,
    surface: &Surface,
    drawn: Candidate<'n>,
    side: &CutEdge,
) -> Option<Candidate<'n>> {
    let (view, ends) = (screen.view(), side.drawn_ends());
    let eye = if view.is_perspective() {
        Eye::At(view.eye())
    } else {
        Eye::Along(view.sight_to(drawn.point))
    };
    let Some(beside) = surface.silhouette_near(drawn.point, eye) else {
        return Some(drawn.on_edge(&side.edge));
    };
    // Unless something hides the side's nearest point, the true silhouette's nearest shows too.
    let is_nearest = screen.nearest_on(ends).distance(drawn.point) <= screen.tolerance(drawn.depth);
    if let Surface::Sphere { centre, .. } = *surface {
        let ray = screen.window.ray(DVec2::ZERO);
        let under_cursor = ray.at((centre - ray.origin()).dot(ray.direction()));
        let nearest = surface.silhouette_near(under_cursor, eye).filter(|_| is_nearest);
        return drawn.standing_for(screen, nearest.unwrap_or(beside));
    }
    let [from, to] = ends.map(|end| surface.silhouette_near(end, eye).unwrap_or(beside));
    let point = if is_nearest { screen.nearest_on([from, to]) } else { beside };
    drawn.on_edge(&Edge::line([from, to])).standing_for(screen, point)
}
