//! The modes whose targets are single points: vertex, midpoint, perpendicular and intersection.

use glam::DVec3;

use super::Choice;
use crate::candidates::{CutEdge, Source, along};
use crate::search::{Scope, Search};

/// Edges that meet at less than about half a degree run together, and do not cross.
const MIN_CROSSING_SINE: f64 = 0.01;

impl<'a> Search<'_, 'a> {
    fn target<'p>(
        &self,
        source: &'p Source<'a>,
        point: DVec3,
        edge: Option<[DVec3; 2]>,
    ) -> Option<Choice<'p, 'a>> {
        (self.in_region(point) && source.keeps(point))
            .then(|| self.choice(&source.placed, point, edge))?
    }

    pub(super) fn vertices<'p>(&self, scope: &'p Scope<'a>) -> Vec<Choice<'p, 'a>> {
        let window = &self.sight.screen.window;
        let mut choices = Vec::new();
        for source in &scope.sources {
            let mut add = |point: DVec3| choices.extend(self.target(source, point, None));
            source.features.vertices(window, scope.depths, &mut add);
            // Where a clip plane ends an edge, the chain ends or meets the section's outline.
            if source.placed.section_planes().next().is_some() {
                source.edges(window, scope.depths, |edge| {
                    (0..2).filter(|&end| edge.is_cut[end]).for_each(|end| add(edge.ends[end]));
                });
            }
        }
        choices
    }

    /// One target on each edge, from 0 to 1 along it.
    pub(super) fn on_edges<'p>(
        &self,
        scope: &'p Scope<'a>,
        place: impl Fn([DVec3; 2]) -> Option<f64>,
    ) -> Vec<Choice<'p, 'a>> {
        let mut choices = Vec::new();
        for source in &scope.sources {
            source.edges(&self.sight.screen.window, scope.depths, |CutEdge { ends, .. }| {
                choices.extend(
                    place(ends).and_then(|s| self.target(source, along(ends, s), Some(ends))),
                );
            });
        }
        choices
    }

    pub(super) fn perpendiculars<'p>(&self, scope: &'p Scope<'a>) -> Vec<Choice<'p, 'a>> {
        /// A foot on an edge's very end counts, whichever way it rounds.
        const ON_END: f64 = 1e-7;
        self.on_edges(scope, |[a, b]| {
            let s = (self.request.anchor? - a).dot(b - a) / a.distance_squared(b);
            (-ON_END..=1.0 + ON_END).contains(&s).then(|| s.clamp(0.0, 1.0))
        })
    }

    pub(super) fn intersections<'p>(&self, scope: &'p Scope<'a>) -> Vec<Choice<'p, 'a>> {
        let screen = &self.sight.screen;
        // Each edge with the box, in window space, of its part in the region.
        let mut edges: Vec<(&'p Source<'a>, CutEdge, DVec3, DVec3)> = Vec::new();
        let tolerance = |source: &Source<'_>, edge: &CutEdge, depth: f64| {
            let [a, b] = edge.ends.map(|end| source.placed.rounding_at(end));
            screen.tolerance(depth) + screen.slack(depth, a.max(b))
        };
        for source in &scope.sources {
            source.edges(&screen.window, scope.depths, |edge| {
                let in_window = edge.ends.map(|end| screen.window.in_window(end));
                if let Some(shown) = screen.clip(in_window) {
                    let [a, b] = shown.map(|s| along(in_window, s));
                    let deepest = a.max(b);
                    let slack = glam::DVec2::splat(screen.window.w(deepest))
                        .extend(tolerance(source, &edge, deepest.z));
                    edges.push((source, edge, a.min(b) - slack, deepest + slack));
                }
            });
        }
        edges.sort_unstable_by(|a, b| a.2.z.total_cmp(&b.2.z));

        let mut choices = Vec::new();
        for (i, &(source, edge, min, max)) in edges.iter().enumerate() {
            let overlapping = (edges[i + 1..].iter().take_while(|other| other.2.z <= max.z))
                .filter(|other| other.2.cmple(max).all() && other.3.cmpge(min).all());
            for &(other_source, other, ..) in overlapping {
                let apart =
                    tolerance(source, &edge, max.z).max(tolerance(other_source, &other, max.z));
                if let Some([on_this, on_other]) = crossing(edge, other, apart) {
                    choices.extend(self.target(source, on_this, Some(edge.ends)));
                    choices.extend(self.target(other_source, on_other, Some(other.ends)));
                }
            }
        }
        choices
    }
}

/// The point of each segment at which they meet within `tolerance`. Two that merely share an end
/// are a joint, not a crossing, unless they are chords of different circles.
fn crossing(first: CutEdge, second: CutEdge, tolerance: f64) -> Option<[DVec3; 2]> {
    let on_two_circles =
        first.centre.zip(second.centre).is_some_and(|(a, b)| a.distance(b) > tolerance);
    let (first, second) = (first.ends, second.ends);
    let (u, v, gap) = (first[1] - first[0], second[1] - second[0], second[0] - first[0]);
    let normal = u.cross(v);
    if normal.length_squared()
        <= MIN_CROSSING_SINE.powi(2) * u.length_squared() * v.length_squared()
    {
        return None;
    }
    let [s, t] = [v, u]
        .map(|other| (gap.cross(other).dot(normal) / normal.length_squared()).clamp(0.0, 1.0));
    let points = [along(first, s), along(second, t)];
    let is_end =
        |ends: [DVec3; 2], point: DVec3| ends.iter().any(|end| end.distance(point) <= tolerance);
    let joint = !on_two_circles && is_end(first, points[0]) && is_end(second, points[1]);
    (points[0].distance(points[1]) <= tolerance && !joint).then_some(points)
}
