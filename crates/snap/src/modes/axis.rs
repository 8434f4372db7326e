//! The axis of a cylinder. It lies inside its item, so it counts wherever the cylinder shows, and is as
//! near the cursor as that. Rays go out from the cursor until they meet one.

use glam::DVec3;
use pick_geometry::clip::Clip;
use pick_geometry::shape::Edge;
use pick_geometry::surface::Surface;
use pick_scene::stage::{CutEdge, Placed};

use super::face::is_empty_sky;
use crate::SnapMode;
use crate::answer::{Answer, describe};
use crate::candidate::{Candidate, Face};
use crate::offsets::whole_offsets;
use crate::search::Search;

pub(super) fn snap(search: &mut Search<'_>) -> Option<Answer> {
    let (search, budget) = (&*search, &search.tracer.budget);
    let offsets = whole_offsets(&search.screen, f64::INFINITY, |tile| is_empty_sky(search, tile));
    offsets.take_while(|_| search.request.surfaces && !budget.cuts_short()).find_map(|offset_px| {
        let (surface, ray) = search.occlusion.visible_surface_at(offset_px)?;
        let on_axis =
            axis_under(search, &surface.placed, surface.triangle()?, surface.point(&ray))?;
        Some(describe(search.tracer, &search.screen, search.request, SnapMode::Axis, &on_axis))
    })
}

/// The point nearest the cursor on the axis of the cylinder that a point of a triangle is on.
fn axis_under<'n, 'a>(
    search: &Search<'a>,
    placed: &'n Placed<'a>,
    triangle: u32,
    point: DVec3,
) -> Option<Candidate<'n>> {
    let (tracer, screen) = (search.tracer, &search.screen);
    let Surface::Cylinder(_) = tracer.round_surface_under(placed, triangle)? else { return None };
    let whole = tracer.axis_of_face(placed, triangle)?;
    // A plane along the axis may cut all of that away, and still leave a trough.
    let ends = placed.clip().part_around(whole, point).unwrap_or(whole);
    let axis = CutEdge::pieces(screen.view(), &Clip::default(), Edge::line(ends)).next()?;
    let on_skin = Candidate::new(screen, placed, point)?.on_face(Face::Triangle(triangle));
    on_skin
        .on_edge(&axis.edge)
        .standing_for(screen, screen.nearest_on(axis.drawn_ends()))
        .filter(|own| search.accepts(own))
}
