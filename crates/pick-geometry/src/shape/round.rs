//! A curved surface with the facets that lie on it, grown from a seed.
//!
//! It takes the neighbours that fit and is fitted again, until it stops. This is region growing after
//! Besl and Jain, "Segmentation through variable-order surface fitting" (1988).

use std::collections::VecDeque;
use std::f64::consts::FRAC_PI_4;

use glam::DVec3;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::facets::Facet;
use super::mosaic::{Corner, Mosaic};
use super::rules::Rules;
use crate::least_squares::lower_median;
use crate::surface::{Surface, Taper};

/// In radians about the axis or centre: the facet of an octagon, and a little more.
const MAX_SPAN: f64 = 1.02 * FRAC_PI_4;
/// In radians. No other surface stays on a round for so long.
pub(super) const SURE_SPAN: f64 = 2.0;
/// Times the span of a seed's widest facet. A wider one is a flat that was milled on the surface.
pub(super) const MAX_SPAN_RATIO: f64 = 2.5;
/// Times a chord's sagitta. A cut through a facet leaves its corners no deeper in the surface.
const CUT_DEPTH_RATIO: f64 = 1.2;
/// Of a round's area. A facet with more is a flat face, with the first facets of its fillets.
const MAX_FACET_SHARE: f64 = 0.5;
/// In the mesh's noise. Half the corners of an exact fit are nearer its surface.
const EXACT_NOISES: f64 = 0.4;
/// Or else within this share of the tolerance: a B-rep's edges miss its faces by more than f32 does.
/// A fit by chance grows until it has used all of it.
const EXACT_SHARE: f64 = 0.03;
/// Of a facet's span. Those at the apex of an ellipse differ by more.
const EVEN_SHARE: f64 = 0.005;
/// Times the median error. A corner with more is left out of the last fit, which is made so many times
/// over, as long as so many are left.
const OUTLIER_RATIO: f64 = 3.0;
const TRIMMINGS: usize = 3;
const MIN_TRIMMED_POINTS: usize = 10;
/// More points make a fit slower and hardly truer.
const MAX_FIT_POINTS: usize = 256;

pub(super) struct Round<'a> {
    pub(super) mosaic: &'a Mosaic,
    pub(super) rules: &'a Rules,
    pub(super) surface: Surface,
    pub(super) facets: Vec<u32>,
    max_span: f64,
}

impl<'a> Round<'a> {
    /// All the facets that `is_free` and that are joined to a seed on a surface. `None` if the seed is
    /// not on it.
    pub(super) fn grow(
        mosaic: &'a Mosaic,
        rules: &'a Rules,
        surface: Surface,
        seed: &[u32],
        is_free: impl Fn(u32) -> bool,
    ) -> Option<Self> {
        let mut round = Self { mosaic, rules, surface, facets: Vec::new(), max_span: MAX_SPAN };
        if !seed.iter().all(|&facet| round.holds(facet)) {
            return None;
        }
        round.facets.extend(seed);
        let mut spans: SmallVec<[f64; 8]> = round.spans().collect();
        spans.sort_unstable_by(f64::total_cmp);
        let [.., second, widest] = spans[..] else { return None };
        if widest > MAX_SPAN_RATIO * second {
            return None;
        }
        round.max_span = (MAX_SPAN_RATIO * widest).min(MAX_SPAN);

        let mut frontier =
            Frontier { is_seen: seed.iter().copied().collect(), ..Frontier::default() };
        while round.spread(&mut frontier, &is_free) {
            round.surface = round.surface.fitted_to(&round.points())?;
        }
        let areas = round.facets.iter().map(|&facet| mosaic.facet(facet).area);
        (areas.clone().fold(0.0, f64::max) <= MAX_FACET_SHARE * areas.sum::<f64>()).then_some(round)
    }

    /// Takes the neighbours that fit, and says whether there were any. It stops at twice its size,
    /// since a fit holds about as far again as the facets that it was made from.
    fn spread(&mut self, frontier: &mut Frontier, is_free: impl Fn(u32) -> bool) -> bool {
        let (before, mut refused) = (self.facets.len(), Vec::new());
        while self.facets.len() < 2 * before {
            for &facet in &self.facets[frontier.looked_from..] {
                let around = self.mosaic.around(facet);
                frontier
                    .waiting
                    .extend(around.filter(|&next| is_free(next) && frontier.is_seen.insert(next)));
            }
            frontier.looked_from = self.facets.len();
            let Some(facet) = frontier.waiting.pop_front() else { break };
            if self.holds(facet) { &mut self.facets } else { &mut refused }.push(facet);
        }
        frontier.waiting.extend(refused);
        self.facets.len() > before
    }

    /// The cone that is nearest its corners.
    pub(super) fn cone_instead(&self) -> Option<Surface> {
        if let Surface::Cylinder(taper) = self.surface {
            return Surface::Cone(taper).fitted_to(&self.points());
        }
        let outward = |facet: &Facet| {
            facet.normal * facet.normal.dot(self.surface.normal(facet.centroid)).signum()
        };
        let normals: Vec<DVec3> =
            self.facets.iter().map(|&facet| outward(self.mosaic.facet(facet))).collect();
        Surface::cone_through(&self.points(), &normals)
    }

    /// Whether its facets lie in one row. Any two circles that mirror each other, or share an axis, lie
    /// on a sphere.
    pub(super) fn is_strip(&self) -> bool {
        let own: FxHashSet<u32> = self.facets.iter().copied().collect();
        let own_beside = |facet: u32| self.mosaic.around(facet).filter(|next| own.contains(next));
        self.facets.iter().all(|&facet| own_beside(facet).count() <= 2)
    }

    /// A cylinder, if it is a cone that needs no slope.
    pub(super) fn straightened(mut self) -> Self {
        let cone = self.surface;
        let Some(&taper) = cone.taper() else { return self };
        let cylinder = Surface::Cylinder(Taper { slope: 0.0, ..taper }).fitted_to(&self.points());
        self.surface = cylinder.unwrap_or(cone);
        if !self.facets.iter().all(|&facet| self.holds(facet)) {
            self.surface = cone;
        }
        self
    }

    /// Its cone with the axis in a given direction, if that fits as well. A short stretch of a narrow
    /// band leaves the axis nearly open, and with it the centre of its rim.
    pub(super) fn upright(&self, axis: DVec3) -> Option<Surface> {
        let Surface::Cone(_) = self.surface else { return None };
        let points = self.points();
        let worst = |surface: &Surface| surface.greatest_distance(points.iter().copied());
        Surface::cone_along(axis, &points)
            .filter(|cone| worst(cone) <= self.rules.noise.max(worst(&self.surface)))
    }

    /// Whether its corners are on it as exactly as the mesh's known precision allows.
    pub(super) fn is_exact(&self) -> bool {
        let errors = self.points().into_iter().map(|point| self.surface.distance(point).abs());
        lower_median(errors)
            <= (EXACT_NOISES * self.rules.noise).max(EXACT_SHARE * self.tolerance(self.facets[0]))
    }

    /// How far from it a facet's corners may be.
    fn tolerance(&self, facet: u32) -> f64 {
        self.rules.tolerance(self.mosaic.facet(facet).width)
    }

    /// Whether a facet is a piece of its surface's tessellation.
    fn holds(&self, facet: u32) -> bool {
        let (surface, tolerance, mut deepest) = (&self.surface, self.tolerance(facet), 0.0_f64);
        for corner in &self.mosaic.corners[facet] {
            let distance = surface.distance(corner.position);
            if !(distance <= tolerance && (distance >= -tolerance || !corner.is_joined)) {
                return false;
            }
            deepest = deepest.max(-distance);
        }
        let (span, flat) = (self.span(facet), self.mosaic.facet(facet));
        let sagitta = surface.spoke(flat.centroid).length() * span * span / 8.0;
        span <= self.max_span
            && deepest <= tolerance + CUT_DEPTH_RATIO * sagitta
            && surface.normal(flat.centroid).dot(flat.normal).abs() >= self.rules.smooth_cosine
    }

    /// Its surface, fitted without the corners that are only near it, as those that a cut has made
    /// just beside a true one are.
    pub(super) fn truest_surface(&self) -> Surface {
        let (mut surface, mut points) = (self.surface, self.points());
        for _ in 0..TRIMMINGS {
            let (error, count) = (|point: &DVec3| surface.distance(*point).abs(), points.len());
            let limit =
                (OUTLIER_RATIO * lower_median(points.iter().map(error))).max(self.rules.noise);
            points.retain(|point| error(point) <= limit);
            if points.len() == count || points.len() < MIN_TRIMMED_POINTS {
                break;
            }
            surface = surface.fitted_to(&points).unwrap_or(surface);
        }
        surface
    }

    /// The most of its facets that are equally wide. A tessellator divides an arc evenly.
    pub(super) fn even_facets(&self) -> usize {
        let rounding = 2.0 * self.rules.noise / self.mosaic.facet(self.facets[0]).width;
        let spans: SmallVec<[f64; 8]> = self.spans().collect();
        let as_wide = |widest: &f64| {
            let even = widest * (1.0 - EVEN_SHARE - rounding)..=*widest;
            spans.iter().filter(|span| even.contains(span)).count()
        };
        spans.iter().map(as_wide).max().unwrap_or(0)
    }

    /// The angle that each facet takes up, as seen from the axis or the centre.
    fn spans(&self) -> impl Iterator<Item = f64> + Clone {
        self.facets.iter().map(|&facet| self.span(facet))
    }

    /// Likewise all of them together, up to π.
    pub(super) fn whole_span(&self) -> f64 {
        self.span_of(self.facets.iter().map(|&facet| self.mosaic.facet(facet).centroid), 0.0)
    }

    fn span(&self, facet: u32) -> f64 {
        // The tip of a cone has no direction from its axis.
        self.span_of(self.mosaic.positions(facet), 2.0 * self.tolerance(facet))
    }

    fn span_of(&self, points: impl Iterator<Item = DVec3>, least_reach: f64) -> f64 {
        spread_radians(points.map(|point| self.surface.spoke(point)), least_reach)
    }

    /// An even choice of the corners that are on the surface.
    pub(super) fn points(&self) -> Vec<DVec3> {
        let mut corners: Vec<&Corner> = Vec::with_capacity(4 * self.facets.len());
        for &facet in &self.facets {
            let is_on = |corner: &&Corner| {
                corner.is_joined || self.surface.distance(corner.position) >= -self.rules.noise
            };
            corners.extend(self.mosaic.corners[facet].iter().filter(is_on));
        }
        corners.sort_unstable_by_key(|corner| corner.point);
        corners.dedup_by_key(|corner| corner.point);
        let chosen = corners.iter().step_by(corners.len().div_ceil(MAX_FIT_POINTS));
        chosen.map(|corner| corner.position).collect()
    }
}

/// The angle between the two that differ most, of the spokes that are longer than `least_reach`.
pub(super) fn spread_radians(spokes: impl Iterator<Item = DVec3>, least_reach: f64) -> f64 {
    let spokes = spokes.map(DVec3::normalize_and_length);
    let ways: SmallVec<[DVec3; 8]> =
        spokes.filter(|(_, reach)| *reach > least_reach).map(|(way, _)| way).collect();
    let farthest_from = |from: DVec3| {
        ways.iter().copied().min_by(|a, b| a.dot(from).total_cmp(&b.dot(from))).unwrap_or(from)
    };
    let first = farthest_from(ways.first().copied().unwrap_or_default());
    2.0 * (first.distance(farthest_from(first)) / 2.0).min(1.0).asin()
}

/// The facets around a round.
#[derive(Default)]
struct Frontier {
    waiting: VecDeque<u32>,
    is_seen: FxHashSet<u32>,
    /// The neighbours of so many of the round's facets have been put in `waiting`.
    looked_from: usize,
}
