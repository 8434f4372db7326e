//! What clip planes leave of points, segments and polygons.
//!
//! Planes that cut alone leave a convex region. Those that cut only together take a convex region out
//! of that, a *cutaway*, and what is left of a convex thing is then in several pieces.

use std::f64::consts::TAU;

use glam::{DAffine3, DVec3};
use pick_core::{CircularArc, Plane};
use smallvec::{SmallVec, smallvec};

use crate::polygon::{self, Polygon};
use crate::segment::{self, kept_span};
use crate::tolerance::{F64_SHARE, IN_PLANE, SAME_RADIANS};

/// A few clip planes.
pub type Planes = SmallVec<[Plane; 4]>;

/// Some clip planes. What lies in one of them is kept.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Clip {
    /// Each cuts alone.
    pub planes: Planes,
    /// Each cuts what all of its planes cut.
    pub cutaways: Vec<Planes>,
}

/// Where a plane's cut is open to view: the part of it that bounds what a [`Clip`] keeps.
#[derive(Clone, Debug)]
pub struct Wall {
    /// It faces away from the side that this keeps.
    pub plane: Plane,
    /// What leaves that part of the plane.
    pub bounds: Clip,
}

impl Clip {
    /// Whether it cuts nothing.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.planes.is_empty() && self.cutaways.is_empty()
    }

    /// Every plane, however it cuts.
    pub fn all_planes(&self) -> impl Iterator<Item = &Plane> + Clone {
        self.planes.iter().chain(self.cutaways.iter().flatten())
    }

    /// Only the planes that cut some region, of which `span` gives the least and the greatest distance
    /// from a plane. `None` if nothing of the region is left.
    #[inline]
    pub fn cutting<Cutaway: IntoIterator<Item = Plane>>(
        planes: impl IntoIterator<Item = Plane>,
        cutaways: impl IntoIterator<Item = Cutaway>,
        span: impl Fn(&Plane) -> [f64; 2],
    ) -> Option<Self> {
        let mut clip = Self::default();
        for plane in planes {
            match span(&plane) {
                [_, greatest] if greatest < 0.0 => return None,
                [least, _] if least <= 0.0 => clip.planes.push(plane),
                _ => {}
            }
        }
        for cutaway in cutaways {
            let keeping: Planes = cutaway.into_iter().filter(|p| span(p)[1] >= 0.0).collect();
            match keeping[..] {
                _ if keeping.iter().any(|plane| span(plane)[0] > 0.0) => {}
                // The two sides of one plane have nothing in common to cut.
                _ if keeping.iter().any(|plane| keeping.contains(&plane.flipped())) => {}
                [] => return None,
                [alone] => clip.planes.push(alone),
                _ => clip.cutaways.push(keeping),
            }
        }
        Some(clip)
    }

    /// What either cuts.
    #[must_use]
    pub fn and(mut self, other: Self) -> Self {
        self.planes.extend(other.planes);
        self.cutaways.extend(other.cutaways);
        self
    }

    /// The same planes for points given in a local frame.
    #[must_use]
    pub fn in_frame(mut self, world_from_local: &DAffine3) -> Self {
        for plane in self.planes.iter_mut().chain(self.cutaways.iter_mut().flatten()) {
            *plane = plane.in_frame(world_from_local);
        }
        self
    }

    /// Whether a point is left.
    #[inline]
    pub fn keeps(&self, point: DVec3) -> bool {
        self.keeps_within(0.0, point)
    }

    /// Likewise if each plane is moved back by `slack`.
    #[inline]
    pub fn keeps_within(&self, slack: f64, point: DVec3) -> bool {
        let keeps = |plane: &Plane| kept_by(plane, point) >= -slack;
        self.planes.iter().all(keeps) && self.cutaways.iter().all(|own| own.iter().any(keeps))
    }

    /// The spans that are left of a segment, in order. One may have no length.
    #[inline]
    pub fn spans(&self, ends: [DVec3; 2]) -> SmallVec<[[f64; 2]; 2]> {
        let heights = |plane: &Plane| ends.map(|end| kept_by(plane, end));
        let mut spans = SmallVec::from_iter(kept_span(self.planes.iter().map(heights)));
        for cutaway in &self.cutaways {
            let depths = cutaway.iter().map(|plane| heights(plane).map(|height| -height));
            let keeps_all = depths.clone().any(|[from, to]| from <= 0.0 && to <= 0.0);
            if let Some([start, end]) = kept_span(depths).filter(|[a, b]| a < b && !keeps_all) {
                let around = |&[from, to]: &[f64; 2]| [[from, to.min(start)], [from.max(end), to]];
                spans = spans.iter().flat_map(around).filter(|[from, to]| from < to).collect();
            }
        }
        spans
    }

    /// The piece that is left of a segment nearest a point.
    pub fn part_around(&self, ends: [DVec3; 2], point: DVec3) -> Option<[DVec3; 2]> {
        let parts = self.spans(ends).into_iter().map(|span| segment::part(ends, span));
        parts.min_by(|a, b| segment::distance(*a, point).total_cmp(&segment::distance(*b, point)))
    }

    /// What is left of an arc on either side of a point of it. It is all of it if that is cut away.
    pub fn arc_around(&self, arc: &CircularArc, point: DVec3) -> CircularArc {
        // A plane's distance is c + r · cos(θ − φ) along a circle, which gives the angles that it cuts.
        let cuts = self.all_planes().flat_map(|plane| {
            let across = plane.normal().reject_from_normalized(arc.normal);
            let half = (-plane.distance(arc.center) / (across.length() * arc.radius)).acos();
            [-half, half]
                .map(|turn| (arc.angle_of(arc.center + across * arc.radius) + turn).rem_euclid(TAU))
        });
        let is_whole = arc.span_radians > TAU - SAME_RADIANS;
        let laps: &[f64] = if is_whole { &[-TAU, 0.0, TAU] } else { &[0.0] };
        let mut stops: Vec<f64> = cuts
            .filter(|&angle| angle < arc.span_radians)
            .flat_map(|angle| laps.iter().map(move |lap| angle + lap))
            .collect();
        stops.extend([0.0, arc.span_radians].into_iter().filter(|_| !is_whole));
        stops.sort_unstable_by(f64::total_cmp);
        let spans =
            stops.array_windows().filter(|[from, to]| self.keeps(arc.point_at(from.midpoint(*to))));
        let mut kept: Vec<[f64; 2]> = spans.copied().collect();
        kept.dedup_by(|next, last| (next[0] == last[1]).then(|| last[1] = next[1]).is_some());
        let angle = arc.angle_of(point);
        let found = kept
            .into_iter()
            .find(|[from, to]| (from - SAME_RADIANS..=to + SAME_RADIANS).contains(&angle));
        let mut left = *arc;
        if let Some([from, to]) = found.filter(|[from, to]| to - from < TAU) {
            (left.start, left.span_radians) = (arc.point_at(from), to - from);
        }
        left
    }

    /// The convex pieces that are left of a convex polygon. They do not overlap.
    pub fn pieces(&self, corners: &[DVec3]) -> SmallVec<[Polygon; 1]> {
        let mut pieces: SmallVec<[Polygon; 1]> = smallvec![polygon::clip(corners, &self.planes)];
        for cutaway in &self.cutaways {
            pieces = pieces.into_iter().flat_map(|piece| outside(cutaway, piece)).collect();
        }
        pieces.retain(|piece| piece.len() >= 3);
        pieces
    }

    /// A convex part of what is left of a convex polygon: that which reaches farthest around a point.
    pub fn piece_around(&self, corners: &[DVec3], point: DVec3) -> Polygon {
        let surest = self.cutaways.iter().filter_map(|cutaway| {
            cutaway.iter().max_by(|a, b| a.distance(point).total_cmp(&b.distance(point)))
        });
        polygon::clip(corners, self.planes.iter().chain(surest))
    }

    /// One for each plane, however often that was given.
    pub fn walls(&self) -> impl Iterator<Item = Wall> + '_ {
        let is_first = |&(index, plane): &(usize, &Plane)| {
            !self.all_planes().take(index).any(|earlier| earlier == plane)
        };
        self.all_planes().enumerate().filter(is_first).map(|(_, plane)| self.wall(*plane))
    }

    /// That of one of its planes. A cutaway's wall ends where its other planes no longer cut.
    pub fn wall(&self, plane: Plane) -> Wall {
        let mut bounds = self.clone();
        if let Some(index) = self.cutaways.iter().position(|cutaway| cutaway.contains(&plane)) {
            let others = bounds.cutaways.remove(index).into_iter().filter(|other| *other != plane);
            bounds.planes.extend(others.map(|other| other.flipped()));
        }
        bounds.planes.retain(|other| *other != plane);
        Wall { plane, bounds }
    }
}

/// Each plane in turn takes what it keeps of the rest.
fn outside(cutaway: &[Plane], mut rest: Polygon) -> SmallVec<[Polygon; 1]> {
    let keeps_all = |plane: &Plane| rest.iter().all(|&corner| plane.distance(corner) >= 0.0);
    if cutaway.iter().any(keeps_all) {
        return smallvec![rest];
    }
    let mut pieces = SmallVec::new();
    for plane in cutaway {
        pieces.push(polygon::clip(&rest, [plane]));
        rest = polygon::clip(&rest, [&plane.flipped()]);
    }
    pieces
}

/// How far a point is on a plane's kept side. A section outline lies in its plane only to within
/// the rounding of world coordinates, and must not be cut away for that.
#[inline]
fn kept_by(plane: &Plane, point: DVec3) -> f64 {
    let distance = plane.distance(point);
    let rounding = IN_PLANE + F64_SHARE * point.abs().max_element();
    if distance.abs() <= rounding { 0.0 } else { distance }
}
