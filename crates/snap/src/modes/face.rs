//! The surface under the cursor, or at the nearest whole-pixel offset from it.

use glam::{DVec2, IVec2};

use crate::SnapHit;
use crate::region::spiral_order;
use crate::search::Search;

impl Search<'_, '_> {
    /// Every whole-pixel offset in the region, nearest first.
    pub(super) fn offsets(&self) -> Vec<DVec2> {
        let screen = &self.sight.screen;
        let (min, max) = (screen.min.ceil().as_ivec2(), screen.max.floor().as_ivec2());
        let mut offsets: Vec<IVec2> = (min.y..=max.y)
            .flat_map(|y| (min.x..=max.x).map(move |x| IVec2::new(x, y)))
            .filter(|offset| {
                screen.view().viewport().contains(screen.window.center_px() + offset.as_dvec2())
            })
            .collect();
        offsets.sort_by_cached_key(|offset| (offset.length_squared(), spiral_order(*offset)));
        offsets.into_iter().map(|offset| offset.as_dvec2()).collect()
    }

    pub(super) fn face(&self) -> Option<SnapHit> {
        self.sight.cast?;
        self.face_at(DVec2::ZERO).or_else(|| {
            // Over empty sky one cull saves hundreds of rays.
            let window = &self.sight.screen.window;
            let mut may_show = self.sight.host.is_some();
            self.stage.within(window, f64::INFINITY, |placed| {
                may_show |= placed.is_callback();
                if !may_show {
                    placed.runs(window, window.depth_range(), |_| may_show = true);
                }
            });
            may_show.then(|| self.offsets().into_iter().find_map(|offset| self.face_at(offset)))?
        })
    }

    fn face_at(&self, offset_px: DVec2) -> Option<SnapHit> {
        let screen_px = self.sight.screen.window.center_px() + offset_px;
        let surface = self.sight.surface_at(offset_px);
        let by_host = self.sight.host.and_then(|host| host(offset_px));
        if let Some(hit) =
            by_host.filter(|hit| surface.is_none_or(|(s, _)| hit.distance < s.distance))
        {
            return Some(SnapHit::on_face(&hit, screen_px));
        }
        let (surface, ray) = surface?;
        let mut snap = SnapHit::on_face(&surface.hit(&ray), screen_px);
        if let Some(triangle) = surface.triangle().filter(|_| self.request.face_outline) {
            snap.face_outline = surface.placed.face_rings(triangle);
        }
        Some(snap)
    }
}
