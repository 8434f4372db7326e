//! The foot of the perpendicular from the request's anchor, on an edge or on a face.

use glam::{DVec2, DVec3};
use pick_core::rank::TIE_PX;
use pick_geometry::segment;
use pick_geometry::tolerance::ON_END_SHARE;
use pick_scene::stage::{Fragment, Placed, Sought};

use crate::SnapMode;
use crate::answer::Answer;
use crate::candidate::{Candidate, Face};
use crate::nearby::Round;
use crate::search::Search;

/// A ray aimed at a point of a true surface meets a facet whose normal there is this alike.
const SAME_PLACE_COSINE: f64 = 0.9;

pub(super) fn snap(search: &mut Search<'_>) -> Option<Answer> {
    let anchor = search.request.anchor?;
    let on_edge = search.nearest_on_edges(SnapMode::Perpendicular, Sought::Feet(anchor), |edge| {
        let share = segment::foot(edge.whole.unwrap_or(edge.ends), anchor);
        (-ON_END_SHARE..=1.0 + ON_END_SHARE).contains(&share).then_some(share.clamp(0.0, 1.0))
    });
    let limit_px = on_edge.as_ref().map_or(f64::INFINITY, |found| found.distance_px - TIE_PX);
    if limit_px <= 0.0 || !search.tracer.linework.has_crossings() {
        return on_edge;
    }
    search.tracer.budget.renew();
    on_face(search, anchor, limit_px).filter(|found| found.distance_px < limit_px).or(on_edge)
}

fn on_face(search: &mut Search<'_>, anchor: DVec3, reach_px: f64) -> Option<Answer> {
    let nearby = search.gather(Round {
        sought: Sought::FeetOnFaces(anchor),
        reach_px,
        limit: usize::MAX,
    })?;
    let (tracer, mut candidates) = (search.tracer, Vec::new());
    for (placed, triangles) in nearby.triangles() {
        for triangle in triangles {
            let foot = on_plane(
                search,
                placed,
                Face::Triangle(triangle),
                placed.world_triangle(triangle)[0],
                anchor,
            );
            candidates
                .extend(foot.filter(|_| tracer.round_surface_under(placed, triangle).is_none()));
        }
    }
    for placed in nearby.instances.iter().filter(|placed| placed.may_have_caps()) {
        let clip = placed.clip_of_box().unwrap_or_default();
        for &plane in clip.all_planes() {
            let in_plane = anchor - plane.normal() * plane.distance(anchor);
            let is_on_cap = |foot: &Candidate<'_>| {
                clip.wall(plane).bounds.keeps(foot.point)
                    && placed.solid_behind(foot.point, &[plane]).is_some()
            };
            candidates.extend(
                on_plane(search, placed, Face::Cap(-plane.normal()), in_plane, anchor)
                    .filter(is_on_cap),
            );
        }
    }
    let under_cursor = search.occlusion.surface_at(DVec2::ZERO).map(|(surface, _)| surface);
    candidates
        .extend(under_cursor.as_ref().and_then(|surface| on_round_face(search, surface, anchor)));
    search.ring_px = [0.0, nearby.reach_px];
    search.nearest_visible(SnapMode::Perpendicular, &candidates)
}

/// The foot in the plane of a face that holds `point`. An anchor in that plane has none.
fn on_plane<'n>(
    search: &Search<'_>,
    placed: &'n Placed<'n>,
    face: Face,
    point: DVec3,
    anchor: DVec3,
) -> Option<Candidate<'n>> {
    let normal = face.normal(placed);
    let height = normal.dot(anchor - point);
    let foot = Candidate::in_region(&search.screen, placed, anchor - normal * height)?;
    let counts = height.abs() > search.screen.tolerance(foot.depth)
        && search.draws(placed, face, foot.point);
    counts.then(|| foot.on_face(face))
}

/// The foot on the true surface of a face, which no facet need have.
fn on_round_face<'n, 'a>(
    search: &Search<'a>,
    face: &'n Fragment<'a>,
    anchor: DVec3,
) -> Option<Candidate<'n>> {
    let (screen, placed, triangle) = (&search.screen, &face.placed, face.triangle()?);
    let surface = search.tracer.round_surface_under(placed, triangle)?;
    let foot = Candidate::in_region(screen, placed, surface.nearest(anchor))?;
    let (drawn, ray) = search
        .occlusion
        .surface_at(screen.window.offset_px(screen.window.in_window(foot.point)))?;
    let (point, there) = (drawn.point(&ray), drawn.triangle()?);
    let counts = drawn.placed.key() == placed.key()
        && search.tracer.share_a_face(placed, [triangle, there])
        && surface.normal(point).dot(surface.normal(foot.point)) > SAME_PLACE_COSINE
        && foot.point.distance(anchor) > screen.tolerance(foot.depth);
    counts.then(|| foot.touching(point).on_face(Face::Triangle(there)))
}
