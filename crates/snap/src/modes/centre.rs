//! Centres of circles and arcs, and the axes of tubes. A centre is often inside its item, so it
//! counts if the rim or the tube is visible in the region.

use glam::{DVec2, DVec3};
use pick_scene::cull::Placed;
use pick_scene::edges::Edge;

use super::Choice;
use crate::candidates::{CutEdge, along};
use crate::search::{Scope, Search};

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
            centres.retain(|&centre| {
                // A fitted centre is as noisy as its rim, and a plane through the axis must keep it.
                let slack = self.sight.screen.tolerance(window.view().depth_of(centre));
                let is_kept = source.placed.planes().all(|plane| plane.distance(centre) >= -slack);
                self.in_region(centre) && is_kept && self.is_visible(centre)
            });
            choices.extend(
                centres.iter().filter_map(|&centre| self.choice(&source.placed, centre, None)),
            );
            for (centre, chord) in chords {
                if !centres.contains(&centre)
                    && let Some(touch) = self.nearest_visible(chord.ends, chord.span)
                {
                    centres.push(centre);
                    choices.extend(
                        self.choice(&source.placed, centre, None).map(|c| Choice { touch, ..c }),
                    );
                }
            }
        }
        self.add_tube_axes(scope, &mut choices);
        self.nearest(choices, |_, _| true)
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
