//! Centres of circles and arcs, and the axes of tubes. A centre is often inside its item, so it
//! counts if the rim or the tube is visible in the region.

use glam::{DVec2, DVec3};
use pick_scene::cull::Placed;
use pick_scene::edges::Edge;

use super::Choice;
use crate::candidates::{CutEdge, Source, add_sources, along};
use crate::search::{Scope, Search};

/// The centre of an arc flatter than about 30° is found from its rim only. Else every mesh of the
/// scene would have to be traced for it.
const MAX_RADIUS_PER_SPAN: f64 = 2.0;

impl<'a> Search<'_, 'a> {
    pub(super) fn centre<'p>(&mut self, scope: &'p Scope<'a>) -> Option<Choice<'p, 'a>> {
        let window = self.sight.screen.window;
        let mut choices = Vec::new();
        for source in &scope.sources {
            let (mut centres, mut chords) = (Vec::new(), Vec::new());
            source.features.centres(&window, scope.depths, |centre| centres.push(centre));
            source.edges(&window, scope.depths, |edge| {
                chords.extend(edge.centre.map(|centre| (centre, edge)))
            });
            centres.retain(|&centre| source.placed.encloses(centre) && self.shows(source, centre));
            choices.extend(
                centres.iter().filter_map(|&centre| self.choice(&source.placed, centre, None)),
            );
            for (centre, chord) in chords {
                if !centres.contains(&centre)
                    && let Some(touch) = self.nearest_visible(chord.ends, chord.span)
                    && !self.runs_behind_rim(&chord, touch)
                {
                    centres.push(centre);
                    choices.extend(
                        self.choice(&source.placed, centre, None).map(|c| Choice { touch, ..c }),
                    );
                }
            }
        }
        for (source, centre) in scope.outlying.get_or_init(|| self.outlying_centres(scope.depths)) {
            if choices.iter().all(|choice| choice.point != *centre)
                && self.shows(source, *centre)
                && let Some(touch) = self.visible_rim(source, *centre)
            {
                choices.extend(
                    self.choice(&source.placed, *centre, None).map(|c| Choice { touch, ..c }),
                );
            }
        }
        self.add_tube_axes(scope, &mut choices);
        self.nearest(choices, |_, _| true)
    }

    fn shows(&mut self, source: &Source<'_>, centre: DVec3) -> bool {
        // A fitted centre is as noisy as its rim, and a plane through the axis must keep it.
        let slack = self.sight.screen.tolerance(self.sight.screen.view().depth_of(centre));
        let is_kept = source.placed.planes().all(|plane| plane.distance(centre) >= -slack);
        self.in_region(centre) && is_kept && self.is_visible(centre)
    }

    /// Whether a chord is seen only by rounding, as the far rim of a column is in a plan.
    fn runs_behind_rim(&self, chord: &CutEdge, touch: DVec3) -> bool {
        /// Where a chord only comes out from behind something, it is clear of that after this far.
        const STEP_PX: f64 = 0.25;
        let screen = &self.sight.screen;
        let step = STEP_PX * screen.view().world_per_px(screen.view().depth_of(touch));
        let others = chord.span.map(|s| touch.move_towards(along(chord.ends, s), step));
        [touch].into_iter().chain(others).all(|point| self.sight.is_behind_rim(point))
    }

    /// The centres near the region that lie outside their own instance, as a curved wall's does.
    fn outlying_centres(&self, depths: [f64; 2]) -> Vec<(Source<'a>, DVec3)> {
        let window = &self.sight.screen.window;
        let (mut sources, mut found) = (Vec::new(), Vec::new());
        self.stage.near(window, depths, MAX_RADIUS_PER_SPAN as f32, |placed| {
            add_sources(&self.stage, placed, self.request.crease_degrees, &mut sources);
            for source in sources.drain(..) {
                source.features.centres(window, depths, |centre| {
                    found.extend((!placed.encloses(centre)).then(|| (source.clone(), centre)));
                });
            }
        });
        found
    }

    /// A visible point of an arc anywhere on screen. Without one, its centre would float in the air
    /// for no reason that the user can see.
    fn visible_rim(&self, source: &Source<'_>, centre: DVec3) -> Option<DVec3> {
        let screen = &self.sight.screen;
        let rim: Vec<Edge> = source.features.rim(centre).collect();
        let length: f64 = rim.iter().map(|Edge { ends: [a, b], .. }| a.distance(*b)).sum();
        if rim.first()?.ends[0].distance(centre) > MAX_RADIUS_PER_SPAN * length {
            return None;
        }
        let chords =
            rim.into_iter().filter_map(|edge| CutEdge::new(&screen.window, &source.placed, edge));
        chords.map(|CutEdge { ends, span: [from, to], .. }| along(ends, from.midpoint(to))).find(
            |&point| {
                screen.view().project(point).is_some_and(|px| screen.view().viewport().contains(px))
                    && self
                        .sight
                        .surface_before(screen.lift(screen.window.in_window(point)))
                        .is_none()
            },
        )
    }

    fn add_tube_axes<'p>(&mut self, scope: &'p Scope<'a>, choices: &mut Vec<Choice<'p, 'a>>) {
        let screen = self.sight.screen;
        let mut tubes: Vec<&'p Placed<'a>> = (scope.sources.iter().map(|source| &source.placed))
            .filter(|placed| placed.tube_axis().next().is_some())
            .collect();
        tubes.dedup_by_key(|placed| placed.key());
        if tubes.is_empty() {
            return;
        }
        let seen: Vec<((u32, u32), DVec3)> = (self.offsets().into_iter())
            .filter_map(|offset| self.sight.surface_at(offset))
            .map(|(surface, ray)| (surface.placed.key(), surface.point(&ray)))
            .collect();

        for placed in tubes {
            for (ends, radius) in placed.tube_axis() {
                let Some(axis) = CutEdge::new(&screen.window, placed, Edge { ends, centre: None })
                else {
                    continue;
                };
                let shown = axis.span.map(|s| along(axis.ends, s));
                let in_window = shown.map(|end| screen.window.in_window(end));
                let s = screen.window.nearest_on_segment(in_window, DVec2::ZERO);
                let point = along(shown, s);
                let on_this_part = |(key, point): &&((u32, u32), DVec3)| {
                    let [a, b] = ends;
                    let foot = ((*point - a).dot(b - a)
                        / a.distance_squared(b).max(f64::MIN_POSITIVE))
                    .clamp(0.0, 1.0);
                    *key == placed.key() && point.distance(along(ends, foot)) <= 1.05 * radius
                };
                // A tube thinner than a pixel may win none, so its axis is tried as well.
                let own_skin_only = || {
                    let before = self.sight.surface_before(screen.lift(along(in_window, s)));
                    self.in_region(point)
                        && before.is_none_or(|surface| surface.placed.key() == placed.key())
                };
                let touch = seen.iter().find(on_this_part).map(|(_, point)| *point);
                if let Some(touch) = touch.or_else(|| own_skin_only().then_some(point)) {
                    choices.extend(
                        self.choice(placed, point, Some(axis.ends)).map(|c| Choice { touch, ..c }),
                    );
                }
            }
        }
    }
}
