//! The seven modes. Each lists its targets; the nearest visible one wins.

mod centre;
mod edge;
mod face;
mod points;

use glam::DVec3;
use pick_core::rank::TIE_PX;
use pick_scene::cull::Placed;

use crate::screen::Screen;
use crate::search::{Scope, Search};
use crate::{SnapHit, SnapMode};

/// A possible answer.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Choice<'p, 'a> {
    pub(crate) placed: &'p Placed<'a>,
    pub(crate) point: DVec3,
    pub(crate) edge: Option<[DVec3; 2]>,
    /// Where it touches its mesh: the point itself, or for a centre a point of the rim.
    pub(crate) touch: DVec3,
    /// From the cursor.
    pub(crate) distance_px: f64,
    pub(crate) depth: f64,
}

/// Takes visible choices in order of distance from the cursor, and keeps the winner.
#[derive(Debug)]
pub(crate) struct Contest<'p, 'a> {
    /// Farther choices cannot win.
    limit_px: f64,
    winner: Option<Choice<'p, 'a>>,
}

impl<'p, 'a> Contest<'p, 'a> {
    const fn new() -> Self {
        Self { limit_px: f64::INFINITY, winner: None }
    }

    fn enter(&mut self, choice: Choice<'p, 'a>, screen: &Screen<'_>) {
        /// Distances on screen that differ by less are equal.
        const NOISE_PX: f64 = 1e-6;
        self.limit_px = self.limit_px.min(choice.distance_px + TIE_PX);
        // Depths and lengths that differ by less are equal.
        let noise = 1e-3 * screen.tolerance(choice.depth);
        let wins = self.winner.as_ref().is_none_or(|winner| {
            if (choice.depth - winner.depth).abs() > noise {
                choice.depth < winner.depth
            } else if choice.distance_px > winner.distance_px + NOISE_PX {
                false
            } else if choice.placed.target() == winner.placed.target() {
                // Of the edges that meet here the longest, or the one that leads towards the eye.
                let keys = |c: &Choice<'_, '_>| {
                    let [a, b] = c.edge.unwrap_or([c.point; 2]);
                    let middle = screen.window.in_window(a.midpoint(b));
                    [-a.distance(b), middle.z, middle.x, middle.y]
                };
                let mut gaps = keys(&choice).into_iter().zip(keys(winner)).map(|(a, b)| a - b);
                gaps.find(|gap| gap.abs() > noise).is_some_and(|gap| gap < 0.0)
            } else {
                choice.placed.target() < winner.placed.target()
            }
        });
        if wins {
            self.winner = Some(choice);
        }
    }
}

impl<'a> Search<'_, 'a> {
    pub(crate) fn try_mode(&mut self, mode: SnapMode) -> Option<SnapHit> {
        if mode == SnapMode::Face {
            return self.face();
        }
        let scope = self.scope();
        let winner = self.winner(mode, &scope)?;
        Some(self.answer(mode, &winner))
    }

    fn winner<'p>(&mut self, mode: SnapMode, scope: &'p Scope<'a>) -> Option<Choice<'p, 'a>> {
        let choices = match mode {
            SnapMode::Face => return None,
            SnapMode::Edge => return self.edge(scope),
            SnapMode::Center => return self.centre(scope),
            SnapMode::Vertex => self.vertices(scope),
            SnapMode::Midpoint => self.on_edges(scope, |_| Some(0.5)),
            SnapMode::Perpendicular => self.perpendiculars(scope),
            SnapMode::Intersection => self.intersections(scope),
        };
        self.nearest(choices, |search, choice| search.is_visible(choice.point))
    }

    /// A choice anywhere on screen, or `None` behind the eye.
    fn choice<'p>(
        &self,
        placed: &'p Placed<'a>,
        point: DVec3,
        edge: Option<[DVec3; 2]>,
    ) -> Option<Choice<'p, 'a>> {
        let window = &self.sight.screen.window;
        let in_window = window.in_window(point);
        let distance_px = window.offset_px(in_window).length();
        (window.w(in_window) > 0.0).then_some(Choice {
            placed,
            point,
            edge,
            touch: point,
            distance_px,
            depth: in_window.z,
        })
    }

    #[inline]
    fn in_region(&self, point: DVec3) -> bool {
        let screen = &self.sight.screen;
        let in_window = screen.window.in_window(point);
        screen.window.w(in_window) > 0.0 && screen.contains(screen.window.offset_px(in_window))
    }

    fn is_visible(&mut self, point: DVec3) -> bool {
        let screen = &self.sight.screen;
        let lifted = screen.lift(screen.window.in_window(point));
        self.sight.blocker(lifted).is_none() && !self.sight.is_behind_rim(point)
    }

    /// Whether a choice is the earlier snap that is being held, or none is.
    fn is_sought(&self, choice: &Choice<'_, '_>) -> bool {
        self.held.is_none_or(|held| {
            let same =
                |a: DVec3, b: DVec3| a.distance(b) <= self.sight.screen.tolerance(choice.depth);
            let slides = matches!(held.kind, SnapMode::Edge | SnapMode::Center);
            held.target == choice.placed.target()
                && match (held.edge, choice.edge) {
                    (Some([a, b]), Some([c, d])) if slides => {
                        (same(a, c) && same(b, d)) || (same(a, d) && same(b, c))
                    }
                    _ => same(held.point, choice.point),
                }
        })
    }

    fn nearest<'p>(
        &mut self,
        mut choices: Vec<Choice<'p, 'a>>,
        mut visible: impl FnMut(&mut Self, &Choice<'p, 'a>) -> bool,
    ) -> Option<Choice<'p, 'a>> {
        choices.retain(|choice| self.is_sought(choice));
        let mut order: Vec<&Choice<'p, 'a>> = choices.iter().collect();
        order.sort_unstable_by(|a, b| a.distance_px.total_cmp(&b.distance_px));
        let mut contest = Contest::new();
        for choice in order {
            if choice.distance_px > contest.limit_px {
                break;
            }
            if visible(self, choice) {
                contest.enter(*choice, &self.sight.screen);
            }
        }
        contest.winner
    }
}
