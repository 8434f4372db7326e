//! The surface under the cursor, or at the nearest whole-pixel offset from it.

use glam::DVec2;
use pick_core::Window;
use pick_scene::stage::Work;

use crate::SnapHit;
use crate::answer::{Answer, add_face};
use crate::candidate::Face;
use crate::offsets::whole_offsets;
use crate::search::Search;

pub(super) fn snap(search: &mut Search<'_>) -> Option<Answer> {
    let hit = nearest_face(search)?;
    Some(Answer { distance_px: hit.screen_px.distance(search.request.cursor), hit })
}

fn nearest_face(search: &Search<'_>) -> Option<SnapHit> {
    if !search.request.surfaces {
        return None;
    }
    if let Some(under_cursor) = face_at(search, DVec2::ZERO) {
        return Some(under_cursor);
    }
    let budget = &search.tracer.budget;
    whole_offsets(&search.screen, f64::INFINITY, |tile| is_empty_sky(search, tile))
        .take_while(|_| !budget.cuts_short())
        .find_map(|offset_px| face_at(search, offset_px))
}

/// Whether a tile surely holds no surface. One cull then saves many rays.
pub(super) fn is_empty_sky(search: &Search<'_>, tile: &Window<'_>) -> bool {
    search.tracer.budget.spend(Work::Ray, 2);
    !search.occlusion.has_host() && !search.tracer.stage.may_show_surfaces(tile)
}

fn face_at(search: &Search<'_>, offset_px: DVec2) -> Option<SnapHit> {
    let screen_px = search.screen.window.center_px() + offset_px;
    let Some((surface, ray)) = search.occlusion.visible_surface_at(offset_px) else {
        return search
            .occlusion
            .visible_host_surface_at(offset_px)
            .map(|hit| SnapHit::on_face(&hit, screen_px));
    };
    let mut snap = SnapHit::on_face(&surface.hit(&ray), screen_px);
    if let Some(face) = Face::of(&surface) {
        add_face(&mut snap, search.tracer, search.request, &surface.placed, face);
    }
    Some(snap)
}
