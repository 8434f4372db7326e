//! Whether a target is hidden. A ray decides, and the triangle that it meets is kept as an occluder
//! that answers first for later targets, since neighbours are mostly hidden by the same few.

use glam::{DVec2, DVec3};
use pick_core::{Hit, Ray};
use pick_geometry::tolerance::{HOST_DEPTH_SHARE, SILHOUETTE_PX};
use pick_scene::stage::{Budget, CountedRays, Fragment, Patch, Work};

use crate::host::HostPixels;
use crate::occluder::{Occluder, Occluders};
use crate::screen::{Screen, ScreenPoint};
use crate::walls::Walls;

/// What hides a point.
pub(crate) enum Blocker<'o> {
    /// Its whole shadow is known.
    Triangle(&'o Occluder),
    /// A ray callback, something that the host drew, a wall of points, or a triangle with holes or seen edge on.
    Shapeless,
}

pub(crate) struct Occlusion<'a> {
    screen: Screen<'a>,
    pub(crate) budget: &'a Budget,
    /// `None` in a wireframe view, where nothing hides and there are no surfaces.
    rays: Option<CountedRays<'a, 'a>>,
    pub(crate) host: Option<HostPixels<'a>>,
    pub(crate) walls: Option<Walls<'a>>,
    occluders: Occluders,
    /// Copies in one place ask about the same point many times.
    last_clear: Option<ScreenPoint>,
}

impl<'a> Occlusion<'a> {
    pub(crate) fn new(
        screen: Screen<'a>,
        budget: &'a Budget,
        rays: Option<CountedRays<'a, 'a>>,
        host: Option<HostPixels<'a>>,
    ) -> Self {
        let host = host.filter(|_| rays.is_some());
        let walls = rays.and_then(|rays| Walls::new(screen, rays));
        Self {
            screen,
            budget,
            rays,
            host,
            walls,
            occluders: Occluders::default(),
            last_clear: None,
        }
    }

    pub(crate) const fn has_host(&self) -> bool {
        self.host.is_some()
    }

    /// What the host has drawn at an offset from the cursor.
    pub(crate) fn host_surface_at(&self, offset_px: DVec2) -> Option<Hit> {
        self.host.as_ref()?.hit(offset_px)
    }

    /// Likewise, unless it is behind a wall of points.
    pub(crate) fn visible_host_surface_at(&self, offset_px: DVec2) -> Option<Hit> {
        let is_walled =
            |hit: &Hit| self.is_behind_wall(offset_px, self.screen.view().depth_of(hit.point));
        self.host_surface_at(offset_px).filter(|hit| !is_walled(hit))
    }

    /// The scene's nearest surface at an offset from the cursor, and the ray that met it.
    pub(crate) fn surface_at(&self, offset_px: DVec2) -> Option<(Fragment<'a>, Ray)> {
        let ray = self.screen.window.ray(offset_px);
        Some((self.rays?.nearest(&ray)?, ray))
    }

    /// Likewise, unless the host has drawn something before it or it is behind a wall of points.
    pub(crate) fn visible_surface_at(&self, offset_px: DVec2) -> Option<(Fragment<'a>, Ray)> {
        let by_host = self.host_surface_at(offset_px).map_or(f64::INFINITY, |hit| hit.distance);
        self.surface_at(offset_px).filter(|(surface, ray)| {
            let depth = self.screen.view().depth_of(ray.at(surface.distance));
            surface.distance <= by_host && !self.is_behind_wall(offset_px, depth)
        })
    }

    /// The scene's nearest surface before a lifted point.
    pub(crate) fn surface_before(&self, lifted: ScreenPoint) -> Option<Fragment<'a>> {
        self.rays?.nearest(&self.screen.ray_to(lifted))
    }

    /// Whether a point of the world is visible, and not just by rounding.
    pub(crate) fn is_visible(&mut self, point: DVec3) -> bool {
        let lifted = self.screen.lift(self.screen.window.in_window(point));
        self.blocker(lifted).is_none() && !self.is_on_silhouette(point)
    }

    /// What hides a lifted point.
    pub(crate) fn blocker(&mut self, lifted: ScreenPoint) -> Option<Blocker<'_>> {
        self.budget.spend(Work::Branch, 1);
        if self.last_clear == Some(lifted) {
            return None;
        }
        if let Some(known) = self.occluders.recall(lifted, 0.0) {
            return Some(Blocker::Triangle(&self.occluders[known]));
        }
        match self.occluder_before(lifted) {
            Some(Some(occluder)) => {
                let index = self.occluders.add(occluder);
                Some(Blocker::Triangle(&self.occluders[index]))
            }
            Some(None) => Some(Blocker::Shapeless),
            None if self.is_hidden_by_host(lifted)
                || self.is_behind_wall(lifted.offset_px, self.screen.depth_of(lifted.level)) =>
            {
                Some(Blocker::Shapeless)
            }
            None => {
                self.last_clear = Some(lifted);
                None
            }
        }
    }

    /// `None` if nothing in the scene hides a lifted point, and else its shape if that is known.
    fn occluder_before(&self, lifted: ScreenPoint) -> Option<Option<Occluder>> {
        // A ray knows only the usual tolerance, and a coarsely rounded triangle has more.
        let ray = self.screen.ray_to(lifted);
        let if_it_hides = |surface: Fragment<'_>| {
            let shape = Occluder::new(&self.screen, &surface, &ray, self.budget);
            let hides =
                |shape: &Occluder| shape.extra_tolerance == 0.0 || shape.plane_is_before(lifted);
            shape.as_ref().is_none_or(hides).then_some(shape)
        };
        let any = self.rays?.any(&ray)?;
        if_it_hides(any).or_else(|| if_it_hides(self.surface_before(lifted)?))
    }

    /// Whether a wall of points is before a depth, at an offset from the cursor.
    fn is_behind_wall(&self, offset_px: DVec2, depth: f64) -> bool {
        self.walls.as_ref().is_some_and(|walls| walls.hide(&Patch::at(offset_px, depth)))
    }

    fn is_hidden_by_host(&self, lifted: ScreenPoint) -> bool {
        self.host_surface_at(lifted.offset_px).is_some_and(|surface| {
            let depth = self.screen.view().depth_of(surface.point);
            self.screen.depth_of(lifted.level) > depth + HOST_DEPTH_SHARE * depth.abs()
        })
    }

    /// Whether a point of the world lies exactly behind the silhouette of something well before it,
    /// as many do in a plan. One ray would leave that to rounding, so four pass just beside it.
    pub(crate) fn is_on_silhouette(&self, point: DVec3) -> bool {
        /// A direction that no side of a building has.
        const ASIDE: DVec2 = DVec2::new(0.83, 0.56);
        let in_window = self.screen.window.in_window(point);
        let lifted = self.screen.lift(in_window);
        let pixel_size = self.screen.view().world_per_px(in_window.depth);
        for aside in [ASIDE, -ASIDE, ASIDE.perp(), -ASIDE.perp()] {
            let offset_px = lifted.offset_px + aside * SILHOUETTE_PX;
            let ray = self.screen.ray_to(ScreenPoint { offset_px, ..lifted });
            let Some(surface) = self.rays.and_then(|rays| rays.nearest(&ray)) else { continue };
            // Along a grazing ray the point's own face is far before it too, but not across its plane.
            let behind = surface.front_normal().dot(point - surface.point(&ray)).abs();
            if behind > pixel_size && !surface.placed.is_callback() {
                return true;
            }
        }
        false
    }
}
