//! The exact step: bound the search, gather what may show, and try the modes in order.

use std::cell::OnceCell;
use std::rc::Rc;

use glam::{DVec2, DVec3};
use pick_core::pixel::{EdgeStroke, IdPixel};
use pick_core::{Hit, Ray, View};
use pick_scene::Filter;
use pick_scene::cull::{Fragment, Placed, Stage};

use crate::candidates::{Source, add_sources, feature_edges, keep_nearest};
use crate::cover::Cover;
use crate::occluder::Occluder;
use crate::screen::Screen;
use crate::sight::Sight;
use crate::{Snap, SnapError, SnapHit, SnapMode};

/// How many triangles are sought to cover the region. More hide more instances, and cost more.
const COVER_STEPS: usize = 32;
/// The pass only names a first edge, nearest the cursor. The exact step still sees them all.
const MAX_DRAWN_EDGES: usize = 128;

/// What an engine needs to know of a checked [`Snap`].
#[derive(Clone, Copy, Debug)]
pub struct Settings<'a> {
    /// Where it is.
    pub cursor: DVec2,
    /// The size of its region.
    pub region_px: [u32; 2],
    /// What takes part.
    pub filter: &'a Filter,
    /// Whether the winning pixel is the answer.
    pub raw: bool,
}

impl<'a> Settings<'a> {
    /// Checks a request.
    ///
    /// # Errors
    /// If it cannot be answered.
    pub fn of(request: &'a Snap) -> Result<Self, SnapError> {
        request.validate()?;
        let &Snap { cursor, region_px, raw, .. } = request;
        Ok(Self { cursor, region_px, filter: &request.filter, raw })
    }
}

/// What a snap pass has seen. Hints save work and never change the answer; only `host` can.
#[derive(Clone, Copy, Default)]
pub struct Hints<'s> {
    /// The surface drawn at the pixel nearest an offset from the cursor.
    pub surface: Option<&'s dyn Fn(DVec2) -> Option<IdPixel>>,
    /// The ends of the edge that won the region search.
    pub edge: Option<[DVec3; 2]>,
    /// What the host has drawn at the pixel nearest an offset from the cursor.
    pub host: Option<&'s dyn Fn(DVec2) -> Option<Hit>>,
}

/// The instances that may show in the region, and the depths between which they do.
pub(crate) struct Scope<'a> {
    cover: Cover,
    unhidden: Vec<Placed<'a>>,
    pub(crate) sources: Vec<Source<'a>>,
    pub(crate) depths: [f64; 2],
    /// Centres whose instance lies elsewhere. Only the `center` mode looks for them.
    pub(crate) outlying: OnceCell<Vec<(Source<'a>, DVec3)>>,
}

/// One search of one region.
pub struct Search<'s, 'a> {
    pub(crate) stage: Stage<'a>,
    pub(crate) request: &'s Snap,
    pub(crate) sight: Sight<'s, 'a>,
    pub(crate) hints: Hints<'s>,
    /// Set when only this earlier snap's target is sought.
    pub(crate) held: Option<&'s SnapHit>,
    /// Found by the first mode that needs features.
    scope: Option<Rc<Scope<'a>>>,
}

impl<'s, 'a> Search<'s, 'a> {
    /// `cast` is the visibility test: the nearest surface of `stage` along a ray. The request must
    /// have passed [`Settings::of`], and its cursor must be in the viewport.
    pub fn new(
        stage: Stage<'a>,
        view: &'s View,
        request: &'s Snap,
        cast: &'s dyn Fn(&Ray) -> Option<Fragment<'a>>,
        hints: Hints<'s>,
    ) -> Self {
        let screen = Screen::new(view, request.cursor, request.region_px, 0.0);
        let cast = request.surfaces.then_some(cast);
        let sight = Sight {
            screen,
            cast,
            host: hints.host.filter(|_| request.surfaces),
            occluders: Vec::new(),
        };
        Self { stage, request, sight, hints, held: None, scope: None }
    }

    /// What a snap pass should draw: the instances and edges that may show, and the depth past
    /// which nothing does.
    pub fn into_drawn(mut self) -> (Vec<Placed<'a>>, Vec<EdgeStroke>, f64) {
        let scope = self.scope();
        let Sight { screen, occluders, .. } = &self.sight;
        let shows = |ends: [DVec3; 2]| !scope.cover.hides_segment(screen, occluders, ends);
        let mut edges = feature_edges(&scope.sources, &screen.window, scope.depths, shows);
        keep_nearest(&mut edges, &screen.window, MAX_DRAWN_EDGES);
        let surfaces = if self.request.surfaces { scope.unhidden.clone() } else { Vec::new() };
        (surfaces, edges, scope.depths[1])
    }

    pub(crate) fn scope(&mut self) -> Rc<Scope<'a>> {
        if let Some(scope) = &self.scope {
            return Rc::clone(scope);
        }
        let cover = self.cover();
        let (screen, occluders) = (&self.sight.screen, &self.sight.occluders);
        let [near, far] = screen.window.depth_range();
        let far = far.min(cover.far(screen, occluders));
        let Snap { crease_degrees, modes, .. } = self.request;
        let (mut unhidden, mut sources) = (Vec::new(), Vec::new());
        self.stage.within(&screen.window, far, |placed| {
            if cover.hides_box(screen, occluders, placed) {
                return;
            }
            unhidden.push(*placed);
            // A circle's centre may be in the region although its rim is not.
            let shows = |ends: [DVec3; 2]| !cover.hides_segment(screen, occluders, ends);
            if modes.contains(&SnapMode::Center)
                || self.stage.may_show_features(
                    placed,
                    *crease_degrees,
                    &screen.window,
                    [near, far],
                    shows,
                )
            {
                add_sources(&self.stage, placed, *crease_degrees, &mut sources);
            }
        });
        Rc::clone(self.scope.insert(Rc::new(Scope {
            cover,
            unhidden,
            sources,
            depths: [near, far],
            outlying: OnceCell::new(),
        })))
    }

    fn cover(&mut self) -> Cover {
        let mut cover = Cover::new(&self.sight.screen);
        let mut occluders = std::mem::take(&mut self.sight.occluders);
        let screen = &self.sight.screen;
        let find = |offset: DVec2, occluders: &mut Vec<Occluder>| {
            let far_behind = offset.extend(f64::INFINITY);
            let from_pixel = || {
                let pixel = self.hints.surface?(offset)?;
                let placed = self.stage.placed(&pixel)?;
                placed.triangles().get(pixel.primitive as usize)?;
                Occluder::new(screen, &placed, pixel.primitive)
                    .filter(|found| found.hides(far_behind))
            };
            let from_ray = || {
                let (surface, _) = self.sight.surface_at(offset)?;
                Occluder::new(screen, &surface.placed, surface.triangle()?)
            };
            occluders.push(from_pixel().or_else(from_ray)?);
            Some(occluders.len() - 1)
        };
        let steps = if self.request.surfaces { COVER_STEPS } else { 0 };
        (0..steps).take_while(|_| cover.refine(&mut occluders, find)).count();
        self.sight.occluders = occluders;
        cover
    }

    fn first_of(&mut self, modes: &[SnapMode]) -> Option<SnapHit> {
        modes.iter().find_map(|&mode| self.try_mode(mode))
    }
}

/// Answers a request. See [`Search::new`].
pub fn snap<'a>(
    stage: Stage<'a>,
    view: &View,
    request: &Snap,
    cast: &dyn Fn(&Ray) -> Option<Fragment<'a>>,
    hints: Hints<'_>,
) -> Option<SnapHit> {
    let best = Search::new(stage, view, request, cast, hints).first_of(&request.modes);
    let rank = |hit: &SnapHit| request.modes.iter().position(|mode| *mode == hit.kind);
    let held = request.previous.as_ref().and_then(|(previous, margin_px)| {
        rank(previous).filter(|_| previous.kind != SnapMode::Face)?;
        let mut search = Search::new(stage, view, request, cast, Hints { edge: None, ..hints });
        search.sight.screen = Screen::new(view, request.cursor, request.region_px, *margin_px);
        search.held = Some(previous);
        let held = search.try_mode(previous.kind)?;
        let px = |hit: &SnapHit| hit.screen_px.distance(request.cursor);
        let yields = best.as_ref().is_some_and(|best| {
            rank(best) < rank(&held) || (best.kind == held.kind && px(best) + margin_px < px(&held))
        });
        (!yields).then_some(held)
    });
    held.or(best)
}
