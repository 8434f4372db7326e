//! What a mode works with: the region, the features in it, and the occlusion test.

use glam::DVec3;
use pick_core::rank::TIE_PX;
use pick_core::{View, Window};
use pick_geometry::shape::Edge;
use pick_scene::stage::{CountedRays, CutEdge, Placed, Sought, Tracer, Work};

use crate::answer::{Answer, describe};
use crate::candidate::{Candidate, Contest, Face};
use crate::cover::Cover;
use crate::host::HostPixels;
use crate::nearby::{Nearby, Round};
use crate::occlusion::Occlusion;
use crate::screen::Screen;
use crate::{Snap, SnapHit, SnapMode};

/// The first round has no more instances or parts than this, unless it is as narrow as can be.
const MAX_IN_FIRST_ROUND: usize = 24;
const MIN_REACH_PX: f64 = 0.02;

/// One search of one region. The modes of a request share it, and so what it knows to be hidden.
pub(crate) struct Search<'a> {
    pub(crate) tracer: &'a Tracer<'a>,
    pub(crate) request: &'a Snap,
    pub(crate) screen: Screen<'a>,
    pub(crate) cover: Cover<'a>,
    pub(crate) occlusion: Occlusion<'a>,
    /// In this round, targets count between these distances from the cursor. Earlier rounds have
    /// found none that is nearer.
    pub(crate) ring_px: [f64; 2],
    /// Set when only this earlier snap's target is sought.
    held: Option<&'a SnapHit>,
}

impl<'a> Search<'a> {
    /// A search of the request's region.
    pub(crate) fn new(
        tracer: &'a Tracer<'a>,
        view: &'a View,
        request: &'a Snap,
        host: Option<HostPixels<'a>>,
    ) -> Self {
        Self::with_margin(tracer, view, request, host, 0.0)
    }

    /// A search for the target of the request's previous snap, in the region and its margin.
    pub(crate) fn for_previous(
        tracer: &'a Tracer<'a>,
        view: &'a View,
        request: &'a Snap,
        host: Option<HostPixels<'a>>,
    ) -> Option<Self> {
        let (previous, margin_px) = request.previous.as_ref()?;
        let search = Self::with_margin(tracer, view, request, host, *margin_px);
        Some(Self { held: Some(previous), ..search })
    }

    fn with_margin(
        tracer: &'a Tracer<'a>,
        view: &'a View,
        request: &'a Snap,
        host: Option<HostPixels<'a>>,
        margin_px: f64,
    ) -> Self {
        Self::of_screen(
            tracer,
            Screen::new(view, request.cursor, request.region_px, margin_px),
            request,
            host,
        )
    }

    /// The same search of a wider region, for targets that are fitted to what is drawn beside them.
    pub(crate) fn widened_for_facets(&self) -> Self {
        /// The facets of a curve lie inside it by no more, unless they are seen very close.
        const SAGITTA_PX: f64 = 12.0;
        let search = Self::of_screen(
            self.tracer,
            self.screen.grown(SAGITTA_PX),
            self.request,
            self.occlusion.host,
        );
        Self { held: self.held, ..search }
    }

    fn of_screen(
        tracer: &'a Tracer<'a>,
        screen: Screen<'a>,
        request: &'a Snap,
        host: Option<HostPixels<'a>>,
    ) -> Self {
        let rays =
            request.surfaces.then_some(CountedRays { stage: tracer.stage, budget: &tracer.budget });
        let (cover, occlusion) =
            (Cover::new(screen, rays), Occlusion::new(screen, &tracer.budget, rays, host));
        Self { tracer, request, screen, cover, occlusion, ring_px: [0.0; 2], held: None }
    }

    pub(crate) fn gather(&mut self, round: Round) -> Option<Nearby<'a>> {
        Nearby::gather(self.tracer, &self.screen, &mut self.cover, round)
    }

    /// The first answer that `find` gives, in *rounds* of doubling reach around the cursor. So what
    /// is traced and tested follows from how far the answer is, however dense the region.
    ///
    /// Where little is in the region, that is the only round.
    pub(crate) fn nearest_first(
        &mut self,
        sought: Sought,
        find: impl Fn(&mut Self, &Nearby<'a>) -> Option<Answer>,
    ) -> Option<Answer> {
        let mut reach_px = self.screen.window.half_size_px().max_element();
        let mut nearby = loop {
            let limit = if reach_px > MIN_REACH_PX { MAX_IN_FIRST_ROUND } else { usize::MAX };
            match self.gather(Round { sought, reach_px, limit }) {
                Some(nearby) => break nearby,
                None if self.tracer.budget.cuts_short() => return None,
                None => reach_px /= 4.0,
            }
        };
        self.ring_px = [0.0; 2];
        loop {
            self.ring_px = [self.ring_px[1], nearby.reach_px];
            let answer = find(self, &nearby);
            if answer.is_some() || nearby.reach_px.is_infinite() {
                return answer;
            }
            nearby =
                self.gather(Round { sought, reach_px: 2.0 * nearby.reach_px, limit: usize::MAX })?;
        }
    }

    /// Where the target is, if only an earlier snap's is sought.
    pub(crate) fn held_point(&self) -> Option<DVec3> {
        self.held.map(|held| held.unlocked_point.unwrap_or(held.point))
    }

    /// Whether a candidate may win. None in a mask's hole may, and while an earlier snap is held only its target.
    pub(crate) fn accepts(&self, candidate: &Candidate<'_>) -> bool {
        if candidate.placed.is_cut_out(candidate.touch) {
            return false;
        }
        let Some(held) = self.held else { return true };
        let tolerance = self.screen.tolerance(candidate.depth);
        let same = |a: DVec3, b: DVec3| a.distance(b) <= tolerance;
        let slides_along_edge = matches!(
            held.kind,
            SnapMode::Edge | SnapMode::Center | SnapMode::Axis | SnapMode::Silhouette
        );
        held.target == candidate.placed.target()
            && match (held.edge, candidate.edge) {
                (Some([a, b]), Some([c, d])) if slides_along_edge => {
                    (same(a, c) && same(b, d)) || (same(a, d) && same(b, c))
                }
                _ => same(held.unlocked_point.unwrap_or(held.point), candidate.point),
            }
    }

    /// Whether a face is drawn at one of its points, and not culled as a back face.
    pub(crate) fn draws(&self, placed: &Placed<'_>, face: Face, point: DVec3) -> bool {
        let faces_the_eye = face.normal(placed).dot(self.screen.view().sight_to(point)) < 0.0;
        faces_the_eye || placed.is_two_sided() || !self.request.surfaces
    }

    /// The answer at the visible one nearest the cursor, of the points that `place` gives as shares of straight
    /// edges: those of the meshes, and those between items.
    pub(crate) fn nearest_on_edges<Shares: IntoIterator<Item = f64>>(
        &mut self,
        kind: SnapMode,
        sought: Sought,
        place: impl Fn(&Edge) -> Shares,
    ) -> Option<Answer> {
        self.nearest_first(sought, |search, nearby| {
            let screen = search.screen;
            let on = |placed, cut: CutEdge| {
                let shares = place(&cut.edge).into_iter();
                shares.filter_map(move |share| Candidate::along_whole(&screen, placed, &cut, share))
            };
            let mut candidates = Vec::new();
            nearby.edges(|features, cut| {
                candidates.extend(
                    on(&features.placed, cut).map(|own| own.on_arc(features.arc(cut.edge.curve))),
                );
            });
            let own = search.nearest_visible(kind, &candidates);
            search.or_between_items(own, |search, window| {
                let faces = nearby.faces(window, &mut search.cover, |_| true);
                let crossings = nearby.crossings(window, &faces, &mut search.cover);
                let candidates: Vec<Candidate<'_>> = (crossings.iter())
                    .take_while(|_| !nearby.tracer.budget.cuts_short())
                    .flat_map(|crossing| {
                        let whole = crossing.whole(screen.view(), &nearby.tracer.budget);
                        on(crossing.faces[0].placed, whole)
                            .filter(|_| crossing.is_straight(nearby.tracer))
                    })
                    .collect();
                search.nearest_visible(kind, &candidates)
            })
        })
    }

    /// The answer among the meshes' own edges, unless there is a nearer one where items cross. Those
    /// cost more to find, so `between` is asked only about the window in which they could still win.
    pub(crate) fn or_between_items(
        &mut self,
        own: Option<Answer>,
        between: impl FnOnce(&mut Self, &Window<'a>) -> Option<Answer>,
    ) -> Option<Answer> {
        let limit_px = own.as_ref().map_or(f64::INFINITY, |own| own.distance_px - TIE_PX);
        if limit_px <= 0.0 || !self.tracer.linework.has_crossings() {
            return own;
        }
        let window = self.screen.window_within(limit_px.min(self.ring_px[1] + TIE_PX));
        between(self, &window).filter(|found| found.distance_px < limit_px).or(own)
    }

    /// The answer at the visible candidate nearest the cursor.
    pub(crate) fn nearest_visible(
        &mut self,
        kind: SnapMode,
        candidates: &[Candidate<'_>],
    ) -> Option<Answer> {
        self.nearest_that(kind, candidates, |occlusion, candidate| {
            occlusion.is_visible(candidate.touch)
        })
    }

    /// The answer at the candidate nearest the cursor, of some that are all known to count.
    pub(crate) fn nearest(
        &mut self,
        kind: SnapMode,
        candidates: &[Candidate<'_>],
    ) -> Option<Answer> {
        // Some count by what shows farther out, and so come to light only in a later round.
        self.ring_px[0] = 0.0;
        self.nearest_that(kind, candidates, |_, _| true)
    }

    /// The answer at the candidate nearest the cursor that `counts`, which is asked of few.
    pub(crate) fn nearest_that(
        &mut self,
        kind: SnapMode,
        candidates: &[Candidate<'_>],
        counts: impl Fn(&mut Occlusion<'a>, &Candidate<'_>) -> bool,
    ) -> Option<Answer> {
        let [inner_px, outer_px] = self.ring_px;
        let in_ring = |c: &&Candidate<'_>| (inner_px..=outer_px + TIE_PX).contains(&c.distance_px);
        let mut order: Vec<&Candidate<'_>> =
            candidates.iter().filter(in_ring).filter(|c| self.accepts(c)).collect();
        order.sort_unstable_by(|a, b| a.distance_px.total_cmp(&b.distance_px));
        self.tracer.budget.spend(Work::Branch, order.len());
        let mut contest = Contest::within(outer_px);
        for candidate in order {
            if candidate.distance_px > contest.limit_px || self.tracer.budget.cuts_short() {
                break;
            }
            if contest.is_led_by(&self.screen, candidate) && counts(&mut self.occlusion, candidate)
            {
                contest.enter(&self.screen, *candidate);
            }
        }
        self.answer(kind, &contest)
    }

    /// The answer at a contest's winner.
    pub(crate) fn answer(&self, kind: SnapMode, contest: &Contest<'_>) -> Option<Answer> {
        Some(describe(self.tracer, &self.screen, self.request, kind, contest.winner.as_ref()?))
    }
}
