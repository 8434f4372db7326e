//! What is drawn at one point of the screen: the depth test, in f64.

use glam::DVec2;
use pick_core::pixel::Kind;
use pick_core::{Hit, Ray, View, Window};

use super::fragment::Fragment;
use super::placed::Placed;
use super::rays::{nearest_hit, nearest_hit_among};
use super::stroke::{Stroke, frontmost_stroke};
use super::walk::Stage;

/// The primitive that is drawn at a cursor.
#[derive(Clone, Copy, Debug)]
pub enum Found<'a> {
    /// A triangle or a ray callback.
    Surface(Fragment<'a>),
    /// A line, point, sprite or wire.
    Stroke(Placed<'a>, Stroke),
}

/// One point of the screen.
#[derive(Clone, Copy, Debug)]
pub struct Sampler<'s, 'a> {
    stage: &'s Stage<'a>,
    window: Window<'s>,
    ray: Ray,
}

impl<'s, 'a> Sampler<'s, 'a> {
    /// Samples at a cursor, which may lie outside the viewport.
    #[inline]
    pub fn new(stage: &'s Stage<'a>, view: &'s View, cursor: DVec2) -> Self {
        let window = Window::new(view, cursor, DVec2::ZERO);
        Self { stage, window, ray: window.ray(DVec2::ZERO) }
    }

    /// The cursor's ray.
    pub const fn ray(&self) -> &Ray {
        &self.ray
    }

    /// What is drawn here.
    #[inline]
    pub fn nearest(&self) -> Option<Found<'a>> {
        self.on_top().or_else(|| self.drawn_over(nearest_hit(self.stage, &self.ray)))
    }

    /// What is drawn here of the objects on top.
    #[inline]
    pub fn on_top(&self) -> Option<Found<'a>> {
        self.in_layer(&self.stage.top_layer()?)
    }

    #[cold]
    fn in_layer(&self, layer: &Stage<'a>) -> Option<Found<'a>> {
        Sampler { stage: layer, window: self.window, ray: self.ray }.nearest()
    }

    /// What is drawn here, given the nearest surface: a stroke before that, or the surface itself.
    #[inline]
    pub fn drawn_over(&self, surface: Option<Fragment<'a>>) -> Option<Found<'a>> {
        if self.stage.stroke_reach_px().is_none() {
            return surface.map(Found::Surface);
        }
        let depth = surface.map_or(f64::INFINITY, |surface| self.depth_of(&surface));
        self.stroke_before(depth, |_| true).or(surface.map(Found::Surface))
    }

    /// The depth of a surface that the cursor's ray has met.
    pub fn depth_of(&self, surface: &Fragment<'_>) -> f64 {
        self.window.view().depth_of(self.ray.at(surface.distance))
    }

    /// The nearest of the `wanted` instances' strokes that cover the cursor before a depth.
    fn stroke_before(&self, depth: f64, wanted: impl Fn(&Placed<'a>) -> bool) -> Option<Found<'a>> {
        let (placed, stroke) =
            frontmost_stroke(self.stage, &self.window, depth, |placed, _| wanted(placed))?;
        Some(Found::Stroke(placed, stroke))
    }

    /// The answer for a primitive, exactly as it is drawn.
    #[inline]
    pub fn hit_as_drawn(&self, found: &Found<'a>) -> Hit {
        match found {
            Found::Surface(surface) => surface.hit(&self.ray),
            Found::Stroke(placed, stroke) => stroke.hit(placed, &self.window),
        }
    }

    /// The answer for a primitive. A wire gives way to its item's real surface if the ray meets
    /// that, and nothing else that is drawn lies before it.
    #[inline]
    pub fn hit(&self, found: &Found<'a>) -> Hit {
        if let Found::Stroke(placed, Stroke { kind: Kind::Wire, .. }) = found
            && let Some(real) = full_detail_hit(self.stage, placed, &self.ray)
            && !self.is_hidden_by_others(&real)
        {
            return real.hit(&self.ray);
        }
        self.hit_as_drawn(found)
    }

    fn is_hidden_by_others(&self, surface: &Fragment<'a>) -> bool {
        let is_other = |other: &Placed<'a>| other.target() != surface.placed.target();
        let before = nearest_hit_among(self.stage, &self.ray.up_to(surface.distance), is_other);
        before.is_some_and(|before| before.distance < surface.distance)
            || self.stroke_before(self.depth_of(surface), is_other).is_some()
    }
}

/// Where a ray meets the item of `placed` without the level of detail.
pub fn full_detail_hit<'a>(
    stage: &Stage<'a>,
    placed: &Placed<'a>,
    ray: &Ray,
) -> Option<Fragment<'a>> {
    let hits = stage.siblings(placed).filter_map(|part| Fragment::cast(&part.in_full(), ray));
    hits.min_by(|a, b| a.distance.total_cmp(&b.distance))
}
