//! What one ray or one cursor meets.

use glam::DVec2;
use pick_core::pixel::Kind;
use pick_core::{Hit, HitOn, Ray, Window, rank};
use pick_scene::cull::{Fragment, Placed, Stage, Stroke};

/// The nearest surface along a ray. Of equally near ones, that of the least target.
#[inline]
pub fn cast<'a>(stage: &Stage<'a>, ray: &Ray) -> Option<Fragment<'a>> {
    cast_some(stage, ray, |_| true)
}

/// The nearest of the objects that are ray callbacks, which no GPU can draw.
pub fn cast_callbacks<'a>(stage: &Stage<'a>, ray: &Ray) -> Option<Fragment<'a>> {
    stage.has_callbacks().then(|| cast_some(stage, ray, Placed::is_callback))?
}

#[inline]
fn cast_some<'a>(
    stage: &Stage<'a>,
    ray: &Ray,
    wanted: impl Fn(&Placed<'a>) -> bool,
) -> Option<Fragment<'a>> {
    let mut nearest: Option<Fragment<'a>> = None;
    stage.along(ray, |placed, far| {
        let order = |placed: &Placed<'_>| (placed.target(), placed.key());
        if wanted(placed)
            && let Some(found) = placed.cast(&ray.up_to(*far))
            && (found.distance < *far || nearest.is_none_or(|n| order(placed) < order(&n.placed)))
        {
            (*far, nearest) = (found.distance, Some(found));
        }
    });
    nearest
}

/// The nearest surface of every item and object along a ray, nearest first.
pub fn cast_all(stage: &Stage<'_>, ray: &Ray) -> Vec<Hit> {
    let mut hits = Vec::new();
    stage.along(ray, |placed, _| hits.extend(placed.cast(ray).map(|found| found.hit(ray))));
    hits.sort_by(rank::by_distance);
    rank::first_of_each_target(&mut hits);
    hits
}

/// Everything under the window's centre, lines, points and wires too: nearest first, each once.
/// A wire gives way to its item's real surface where the ray meets that in the same place in the list.
pub fn drill(stage: &Stage<'_>, window: &Window<'_>) -> Vec<Hit> {
    let ray = window.ray(DVec2::ZERO);
    let mut hits = cast_all(stage, &ray);
    let mut real = Vec::new();
    stage.strokes(window, f64::INFINITY, |placed, stroke| {
        if stroke.covers(window, DVec2::ZERO) {
            hits.push(placed.stroke_hit(window, stroke, DVec2::ZERO));
            let surface = (stroke.kind == Kind::Wire).then(|| real_surface(stage, placed, &ray));
            real.extend(surface.flatten().map(|surface| surface.hit(&ray)));
        }
    });
    // The order of a pick's depth test.
    let depth = |hit: &Hit| {
        let depth = window.view().depth_of(hit.point);
        if hit.on == HitOn::Surface {
            window.view().depth_of(ray.at(hit.distance))
        } else {
            rank::stroke_depth(depth)
        }
    };
    hits.sort_by(|a, b| depth(a).total_cmp(&depth(b)).then_with(|| rank::by_distance(a, b)));
    rank::first_of_each_target(&mut hits);
    for i in 0..hits.len() {
        let fits = |surface: &&Hit| {
            surface.target == hits[i].target
                && hits[..i].last().is_none_or(|before| before.distance <= surface.distance)
                && hits.get(i + 1).is_none_or(|after| surface.distance <= after.distance)
        };
        hits[i] = *real.iter().find(fits).unwrap_or(&hits[i]);
    }
    hits
}

/// Where the ray meets the item of `placed` in full detail.
fn real_surface<'a>(stage: &Stage<'a>, placed: &Placed<'a>, ray: &Ray) -> Option<Fragment<'a>> {
    let surfaces = stage.siblings(placed).filter_map(|sibling| sibling.in_full().cast(ray));
    surfaces.min_by(|a, b| a.distance.total_cmp(&b.distance))
}

/// The primitive that is drawn at one point of the screen.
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
    pub fn new(stage: &'s Stage<'a>, view: &'s pick_core::View, cursor: DVec2) -> Self {
        let window = Window::new(view, cursor, DVec2::ZERO);
        Self { stage, window, ray: window.ray(DVec2::ZERO) }
    }

    /// The cursor's ray.
    pub const fn ray(&self) -> &Ray {
        &self.ray
    }

    /// A window of no size at the cursor.
    pub const fn window(&self) -> &Window<'s> {
        &self.window
    }

    /// The depth with which a primitive competes.
    pub fn depth(&self, found: &Found<'_>) -> f64 {
        match found {
            Found::Surface(surface) => self.window.view().depth_of(self.ray.at(surface.distance)),
            Found::Stroke(_, stroke) => {
                rank::stroke_depth(stroke.depth_near(&self.window, DVec2::ZERO))
            }
        }
    }

    /// What is drawn here.
    #[inline]
    pub fn nearest(&self) -> Option<Found<'a>> {
        let surface = cast(self.stage, &self.ray).map(Found::Surface);
        if self.stage.stroke_reach_px().is_none() {
            return surface;
        }
        let depth = surface.map_or(f64::INFINITY, |surface| self.depth(&surface));
        self.stroke_before(depth, |_| true).or(surface)
    }

    fn stroke_before(
        &self,
        mut depth: f64,
        wanted: impl Fn(&Placed<'a>) -> bool,
    ) -> Option<Found<'a>> {
        let mut nearest = None;
        let far = depth + 2.0 * rank::STROKE_BIAS * depth.abs();
        self.stage.strokes(&self.window, far, |placed, stroke| {
            if stroke.covers(&self.window, DVec2::ZERO) && wanted(placed) {
                let found = Found::Stroke(*placed, *stroke);
                if self.depth(&found) < depth {
                    (depth, nearest) = (self.depth(&found), Some(found));
                }
            }
        });
        nearest
    }

    /// The answer for a primitive, exactly as it is drawn.
    #[inline]
    pub fn hit_as_drawn(&self, found: &Found<'a>) -> Hit {
        match found {
            Found::Surface(surface) => surface.hit(&self.ray),
            Found::Stroke(placed, stroke) => placed.stroke_hit(&self.window, stroke, DVec2::ZERO),
        }
    }

    /// The answer for a primitive. A wire gives way to its item's real surface if the ray meets
    /// that, and nothing else that is drawn lies before it.
    #[inline]
    pub fn hit(&self, found: &Found<'a>) -> Hit {
        if let Found::Stroke(placed, Stroke { kind: Kind::Wire, .. }) = found
            && let Some(real) = real_surface(self.stage, placed, &self.ray)
        {
            let other = |other: &Placed<'a>| other.target() != placed.target();
            let surface = cast_some(self.stage, &self.ray.up_to(real.distance), other);
            if surface.is_none_or(|surface| surface.distance >= real.distance)
                && self.stroke_before(self.depth(&Found::Surface(real)), other).is_none()
            {
                return real.hit(&self.ray);
            }
        }
        self.hit_as_drawn(found)
    }
}
