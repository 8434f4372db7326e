//! What is visible. A ray decides; the triangles that rays have met answer first for later targets.

use glam::{DVec2, DVec3};
use pick_core::{Hit, Ray};
use pick_scene::cull::Fragment;

use crate::occluder::Occluder;
use crate::screen::Screen;

/// How far past a shadow's end the search goes on, so that the next ray is clear of the rim.
const CLEARANCE_PX: f64 = 2e-5;
/// A point this near to a silhouette is on it. The direction is that of no building's side.
const RIM_PX: DVec2 = DVec2::new(0.000_83, 0.000_56);
/// The step along an edge behind something that has no triangle to measure.
const BLIND_STEP_PX: f64 = 0.125;
/// A depth read from a pixel holds for its centre only, so it hides what is well behind it.
const HOST_DEPTH_SHARE: f64 = 2e-3;

/// The nearest surface along a ray.
pub(crate) type Cast<'s, 'a> = &'s dyn Fn(&Ray) -> Option<Fragment<'a>>;
/// What the host has drawn at an offset from the cursor.
pub(crate) type HostSurface<'s> = &'s dyn Fn(DVec2) -> Option<Hit>;

pub(crate) struct Sight<'s, 'a> {
    pub(crate) screen: Screen<'s>,
    /// `None` in a wireframe view.
    pub(crate) cast: Option<Cast<'s, 'a>>,
    pub(crate) host: Option<HostSurface<'s>>,
    pub(crate) occluders: Vec<Occluder>,
}

/// What hides a point.
pub(crate) enum Blocker {
    Triangle(usize),
    Unknown,
}

impl<'a> Sight<'_, 'a> {
    /// The nearest surface at an offset from the cursor, and the ray that met it.
    pub(crate) fn surface_at(&self, offset_px: DVec2) -> Option<(Fragment<'a>, Ray)> {
        let ray = self.screen.window.ray(offset_px);
        Some((self.cast?(&ray)?, ray))
    }

    /// The nearest surface before a lifted point of screen space.
    pub(crate) fn surface_before(&self, point: DVec3) -> Option<Fragment<'a>> {
        let ray = self.screen.window.ray(point.truncate());
        let distance =
            self.screen.level(point.z) / ray.direction().dot(self.screen.view().forward());
        self.cast?(&ray.up_to(distance))
    }

    /// What hides a lifted point of screen space.
    pub(crate) fn blocker(&mut self, point: DVec3) -> Option<Blocker> {
        if let Some(known) = self.occluders.iter().position(|occluder| occluder.hides(point)) {
            return Some(Blocker::Triangle(known));
        }
        if let Some(surface) = self.surface_before(point) {
            let occluder =
                surface.triangle().and_then(|t| Occluder::new(&self.screen, &surface.placed, t));
            let Some(occluder) = occluder else { return Some(Blocker::Unknown) };
            if occluder.slack == 0.0 || occluder.is_before(point) {
                self.occluders.push(occluder);
                return Some(Blocker::Triangle(self.occluders.len() - 1));
            }
        }
        let depth = self.screen.view().depth_of(self.host?(point.truncate())?.point);
        let hidden = self.screen.level(point.z) > depth + HOST_DEPTH_SHARE * depth.abs();
        hidden.then_some(Blocker::Unknown)
    }

    /// Whether a world point lies exactly behind the silhouette of something well before it, as
    /// many do in a plan. One ray would leave that to rounding.
    pub(crate) fn is_behind_rim(&self, point: DVec3) -> bool {
        let in_window = self.screen.window.in_window(point);
        let (lifted, px) =
            (self.screen.lift(in_window), self.screen.view().world_per_px(in_window.z));
        // The point's own face is far before it too along a grazing ray, but not across its plane.
        let is_well_before = |surface: Fragment<'_>| {
            surface.triangle().is_some_and(|triangle| {
                let [corner, ..] = surface.placed.world_triangle(triangle);
                surface.placed.front_normal(triangle).dot(point - corner).abs() > px
            })
        };
        [RIM_PX, -RIM_PX, RIM_PX.perp(), -RIM_PX.perp()].iter().any(|aside| {
            self.surface_before(lifted + aside.extend(0.0)).is_some_and(is_well_before)
        })
    }

    /// The range around `at` to give up on a stretch, which `blocker` hides there.
    pub(crate) fn shadow(&self, blocker: &Blocker, stretch: &Stretch, at: f64) -> [f64; 2] {
        let per_px = 1.0 / stretch.length_px();
        let shadow = match blocker {
            Blocker::Triangle(index) => {
                self.occluders[*index].shadow(stretch.lifted).map(|range| (range, index))
            }
            Blocker::Unknown => None,
        };
        let clearance = CLEARANCE_PX * per_px;
        let Some(([start, end], index)) =
            shadow.filter(|([s, e], _)| (s - clearance..=e + clearance).contains(&at))
        else {
            return [at - BLIND_STEP_PX * per_px, at + BLIND_STEP_PX * per_px];
        };
        let [mut start, mut end] = [start.min(at) - clearance, end.max(at) + clearance];
        // An edge that plunges into a face is seen up to the face itself, not a tolerance deeper.
        let occluder = &self.occluders[*index];
        let piercing = occluder.exact_piercing(stretch.ends);
        let lifted_piercing = occluder.piercing(stretch.lifted);
        let plunges = (piercing - lifted_piercing).abs() * stretch.length
            <= 10.0 * (stretch.tolerance + occluder.slack);
        if plunges && (lifted_piercing - start).abs() <= 2.0 * clearance {
            start = start.min(piercing);
        } else if plunges && (lifted_piercing - end).abs() <= 2.0 * clearance {
            end = end.max(piercing);
        }
        [start, end]
    }
}

/// A part of an edge that lies in the region.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stretch {
    /// In screen space.
    pub(crate) ends: [DVec3; 2],
    pub(crate) lifted: [DVec3; 2],
    /// Where it starts and ends along its edge.
    span: [f64; 2],
    w: [f64; 2],
    /// In the world.
    length: f64,
    tolerance: f64,
}

impl Stretch {
    /// Visits the stretches of the part `span` of an edge. One that recedes is cut wherever its
    /// depth doubles, because the tolerance is not linear on screen.
    pub(crate) fn split(
        screen: &Screen<'_>,
        edge: [DVec3; 2],
        span: [f64; 2],
        mut visit: impl FnMut(Self),
    ) {
        let [a, b] = edge.map(|end| screen.window.in_window(end));
        let Some(shown) = screen.clip([a, b]) else { return };
        let (mut from, mut to) = (span[0].max(shown[0]), span[1].min(shown[1]));
        if from > to {
            return;
        }
        if a.z > b.z {
            (from, to) = (to, from);
        }
        let at = |s: f64| a + (b - a) * s;
        while screen.window.w(at(from)) > 0.0 {
            let (near, far) = (screen.window.w(at(from)), screen.window.w(at(to)));
            let stop = if far > 2.0 * near { from + (to - from) * near / (far - near) } else { to };
            let ends = [at(from), at(stop)];
            visit(Self {
                ends: ends.map(|end| screen.project(end)),
                lifted: ends.map(|end| screen.lift(end)),
                span: [from, stop],
                w: ends.map(|end| screen.window.w(end)),
                length: edge[0].distance(edge[1]) * (stop - from).abs(),
                tolerance: screen.tolerance(ends[0].z),
            });
            if stop == to || stop == from {
                break;
            }
            from = stop;
        }
    }

    /// Never 0.
    pub(crate) fn length_px(&self) -> f64 {
        self.ends[0].truncate().distance(self.ends[1].truncate()).max(1e-12)
    }

    /// Where within `range` it is nearest the cursor, and how near. Seen end on, that is its start,
    /// which is the end nearer the eye.
    pub(crate) fn nearest(&self, [from, to]: [f64; 2]) -> (f64, f64) {
        /// Shorter than this on screen, its direction is rounding.
        const END_ON_PX: f64 = 1e-5;
        let (start, along) = (self.ends[0].truncate(), (self.ends[1] - self.ends[0]).truncate());
        let free = if along.length() < END_ON_PX {
            0.0
        } else {
            -start.dot(along) / along.length_squared()
        };
        let at = free.max(from).min(to);
        (at, (start + along * at).length())
    }

    /// The lifted point at `at`, from 0 to 1 along it on screen.
    pub(crate) fn lifted_at(&self, at: f64) -> DVec3 {
        self.lifted[0] + (self.lifted[1] - self.lifted[0]) * at
    }

    /// The same point, from 0 to 1 along the whole edge in the world.
    pub(crate) fn along_edge(&self, at: f64) -> f64 {
        let weight = at * self.w[0];
        self.span[0] + (self.span[1] - self.span[0]) * weight / (weight + (1.0 - at) * self.w[1])
    }
}
