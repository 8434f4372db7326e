//! The visible point of a cloud that is nearest the cursor. A best-first search finds it among millions.

use glam::{DVec2, DVec3};
use pick_core::rank::TIE_PX;
use pick_geometry::Block;
use pick_scene::SpriteSize;
use pick_scene::stage::{Cloud, Patch, Placed, PointSearch, Veil};

use crate::candidate::Candidate;
use crate::nearby::Nearby;
use crate::search::Search;

/// The nearest of the points that count and are visible, and any that tie with it.
pub(crate) fn nearest_points<'n, 'a>(
    search: &mut Search<'a>,
    nearby: &'n Nearby<'a>,
) -> Vec<Candidate<'n>> {
    let clouds = || nearby.instances.iter().filter(|placed| placed.is_cloud());
    let Some(placed) = clouds().next() else { return Vec::new() };
    // What is drawn under the cursor hides the points well behind it, so a snap agrees with a pick.
    let under_cursor = search.occlusion.walls.as_ref().map(|walls| walls.far_at(DVec2::ZERO));
    let (far, held) =
        (under_cursor.unwrap_or(f64::INFINITY).min(nearby.depths[1]), search.held_point());
    let mut nearest =
        Nearest { search, placed, reach_px: nearby.reach_px + TIE_PX, found: Vec::new() };
    for placed in clouds() {
        nearest.placed = placed;
        match (Cloud::of(placed, &nearby.window), held) {
            (Some(cloud), None) => cloud.outwards(far, &nearby.tracer.budget, &mut nearest),
            (Some(cloud), Some(held)) => {
                let own =
                    cloud.point_near(held).filter(|&own| nearby.window.view().depth_of(own) <= far);
                own.into_iter().for_each(|own| nearest.consider(own));
            }
            (None, _) => {}
        }
    }
    nearest.found
}

struct Nearest<'s, 'n, 'a> {
    search: &'s mut Search<'a>,
    /// The cloud that is being searched.
    placed: &'n Placed<'a>,
    reach_px: f64,
    found: Vec<Candidate<'n>>,
}

impl Nearest<'_, '_, '_> {
    /// Whether another point is drawn over it, and well before it, where it comes nearest the cursor.
    fn is_covered(&self, point: &Candidate<'_>) -> bool {
        let Some(SpriteSize::Pixels([size_px, _])) = self.placed.mesh().stroke_size() else {
            return false;
        };
        let (window, half_px) = (&self.search.screen.window, f64::from(size_px) / 2.0);
        let offset_px = window.offset_px(window.in_window(point.point));
        let nearest_px = DVec2::ZERO.clamp(offset_px - half_px, offset_px + half_px);
        let walls = self.search.occlusion.walls.as_ref().filter(|_| nearest_px != DVec2::ZERO);
        walls.is_some_and(|walls| point.depth > walls.far_at(nearest_px))
    }
}

impl PointSearch for Nearest<'_, '_, '_> {
    fn reach_px(&self) -> f64 {
        self.reach_px
    }

    fn hides(&mut self, block: &Block, patch: &Patch) -> bool {
        let Search { cover, occlusion, .. } = self.search;
        occlusion.walls.as_ref().is_some_and(|walls| walls.hide(patch)) || cover.hides_block(block)
    }

    fn consider(&mut self, point: DVec3) {
        let Some(candidate) = Candidate::in_region(&self.search.screen, self.placed, point) else {
            return;
        };
        if candidate.distance_px <= self.reach_px
            && self.search.accepts(&candidate)
            && self.search.occlusion.is_visible(point)
            && !self.is_covered(&candidate)
        {
            self.reach_px = self.reach_px.min(candidate.distance_px + TIE_PX);
            self.found.push(candidate);
        }
    }
}
