//! Walls of points. A scan has gaps between its points, and a snap must not slip through them.
//!
//! This is a morphological closing of the nearer points by a square: a place is behind a wall if no
//! empty square holds it. So gaps are filled, and a wall grows no wider than its outermost points.
//! Nine squares are tried, which have the place at their middle, a side or a corner.

use std::cell::RefCell;

use glam::DVec2;
use pick_core::Window;
use pick_scene::stage::{CountedRays, Patch, Work, frontmost_stroke, point_before};

use crate::screen::Screen;

/// A square of twice this holds a point of any grid of 8 px, however that is turned.
const HALF_SQUARE_PX: f64 = 5.7;
/// A wall hides what is deeper by this many pixels. The sides of a room come nearer by less within a
/// square around its corner, which must not be hidden.
const WALL_GAP_PX: f64 = 20.0;
/// One point hides those under it that are deeper by this many. Nearer ones are of its own surface.
const POINT_GAP_PX: f64 = 10.0;
/// Asking so many costs a fraction of a search.
const KEPT_POINTS: usize = 32;

#[derive(Debug)]
pub(crate) struct Walls<'a> {
    screen: Screen<'a>,
    rays: CountedRays<'a, 'a>,
    /// The offset and depth of the points that were last found, since neighbours are behind the same.
    known: RefCell<Vec<(DVec2, f64)>>,
}

impl<'a> Walls<'a> {
    /// `None` if the scene has no points.
    pub(crate) fn new(screen: Screen<'a>, rays: CountedRays<'a, 'a>) -> Option<Self> {
        rays.stage.has_points().then(|| Self { screen, rays, known: RefCell::default() })
    }

    fn shifted(&self, depth: f64, by_px: f64) -> f64 {
        depth + by_px * self.screen.view().world_per_px(depth)
    }

    /// Whether all of a patch is behind a wall.
    pub(crate) fn hide(&self, &Patch { bounds_px: [min, max], depth }: &Patch) -> bool {
        // What the squares of all its places have in common.
        let (middle, half_px) = (min.midpoint(max), HALF_SQUARE_PX - (max - min) / 2.0);
        let (depth, steps) =
            (self.shifted(depth, -WALL_GAP_PX), [0.0, -HALF_SQUARE_PX, HALF_SQUARE_PX]);
        let mut centres = steps.into_iter().flat_map(|y| steps.map(|x| middle + DVec2::new(x, y)));
        half_px.min_element() > HALF_SQUARE_PX / 2.0
            && centres.all(|centre| self.has_point(centre, half_px, depth))
    }

    fn has_point(&self, centre: DVec2, half_px: DVec2, before: f64) -> bool {
        self.rays.budget.spend(Work::Glance, 1);
        let is_inside = |&(at, depth): &(DVec2, f64)| {
            depth < before && (at - centre).abs().cmple(half_px).all()
        };
        let mut known = self.known.borrow_mut();
        if known.iter().any(is_inside) {
            return true;
        }
        let window = self.window_at(centre, half_px);
        let found = point_before(&self.rays.stage, &window, before, self.rays.budget);
        if let Some(point) = found {
            known.truncate(KEPT_POINTS - 1);
            known.insert(0, (centre + window.offset_px(point), point.depth));
        }
        found.is_some()
    }

    /// The depth past which points are hidden by the one that is drawn at an offset from the cursor.
    pub(crate) fn far_at(&self, offset_px: DVec2) -> f64 {
        let (window, budget) = (self.window_at(offset_px, DVec2::ZERO), self.rays.budget);
        let ray = window.ray(DVec2::ZERO);
        let surface =
            self.rays.nearest(&ray).map(|surface| window.view().depth_of(ray.at(surface.distance)));
        let drawn = frontmost_stroke(
            &self.rays.stage,
            &window,
            surface.unwrap_or(f64::INFINITY),
            |placed, _| {
                budget.spend(Work::Glance, 1);
                placed.is_cloud()
            },
        );
        drawn.map_or(f64::INFINITY, |(_, point)| self.shifted(point.ends[0].depth, POINT_GAP_PX))
    }

    fn window_at(&self, offset_px: DVec2, half_px: DVec2) -> Window<'a> {
        Window::new(self.screen.view(), self.screen.window.center_px() + offset_px, 2.0 * half_px)
    }
}
