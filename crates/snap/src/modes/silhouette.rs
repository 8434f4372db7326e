//! Where a curved face turns away from the eye.
//!
//! The visible point of the mesh's contour that is nearest the cursor is found as an edge's is. On a
//! cylinder, a cone or a sphere the answer is then the point of the true silhouette beside that.

use glam::DVec2;
use pick_geometry::contour::contour;
use pick_geometry::shape::Edge;
use pick_geometry::surface::{Eye, Surface};
use pick_scene::stage::{CutEdge, Sought, Work};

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
            let clip = placed.clip_of_box().unwrap_or_default();
            let triangles = Vec::from_iter(triangles.map(|own| (own, placed.world_triangle(own))));
            tracer.budget.spend(Work::Placing, triangles.len());
            let sight_to = |point| screen.view().sight_to(point);
            for (ends, pair) in contour(&triangles, sight_to, placed.smooth_cosine()) {
                tracer.budget.spend(Work::Clipping, 1);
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
