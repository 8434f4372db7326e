//! Which hit wins. Every order here is total, so the same request gives the same answer.

use std::cmp::Ordering;

use crate::{Hit, HitOn, Target};

/// Lines and points compete as if this share of their depth nearer, so that one drawn on a surface
/// wins over it although the GPU compares in f32.
#[doc(hidden)]
pub const STROKE_BIAS: f64 = 1e-5;

/// Targets this close on screen are equally near the cursor, and the one nearest the eye wins.
pub const TIE_PX: f64 = 0.01;

/// The depth with which a line or point competes.
#[doc(hidden)]
#[inline]
pub fn stroke_depth(depth: f64) -> f64 {
    depth - STROKE_BIAS * depth.abs()
}

/// No line or point that is deeper than this wins over a surface at `depth`.
#[doc(hidden)]
#[inline]
pub fn stroke_reach(depth: f64) -> f64 {
    depth + 2.0 * STROKE_BIAS * depth.abs()
}

/// Nearest first; then by target, instance and primitive.
pub fn by_distance(a: &Hit, b: &Hit) -> Ordering {
    let ids = |hit: &Hit| (hit.target, hit.instance, hit.primitive);
    a.distance.total_cmp(&b.distance).then_with(|| ids(a).cmp(&ids(b)))
}

/// Keeps the first hit of each target, in the order given.
pub fn first_of_each_target(hits: &mut Vec<Hit>) {
    Unit::Target.first_of_each(hits);
}

/// What a list of answers has only once.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Unit {
    /// An item or object.
    #[default]
    Target,
    /// One placement of a mesh.
    Instance,
}

impl Unit {
    /// The same for two answers exactly if they count as one.
    #[inline]
    pub fn key(self, target: Target, instance: u32) -> (Target, u32) {
        (target, if self == Self::Instance { instance } else { 0 })
    }

    /// Keeps the first hit of each, in the order given.
    pub fn first_of_each(self, hits: &mut Vec<Hit>) {
        let mut seen = std::collections::HashSet::new();
        hits.retain(|hit| seen.insert(self.key(hit.target, hit.instance)));
    }
}

/// How hits around a cursor are ordered.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ranking {
    /// Points, then lines and wires, then surfaces; within each, nearest the cursor first.
    #[default]
    ThinFirst,
    /// Nearest the cursor first, whatever it is.
    NearestCursor,
}

impl Ranking {
    /// Orders two hits, each with its distance from the cursor in pixels.
    ///
    /// ```
    /// # use pick_core::*;
    /// let hit = |id, on| Hit::new(ObjectId(id).into(), on, glam::DVec3::ZERO, 10.0);
    /// let (line, wall) = (hit(1, HitOn::Line), hit(2, HitOn::Surface));
    /// assert!(rank::Ranking::ThinFirst.compare((6.0, &line), (0.0, &wall)).is_lt());
    /// ```
    pub fn compare(self, (a_px, a): (f64, &Hit), (b_px, b): (f64, &Hit)) -> Ordering {
        let class = |hit: &Hit| match (self, hit.on) {
            (Self::NearestCursor, _) | (_, HitOn::Point) => 0,
            (_, HitOn::Line | HitOn::Lod) => 1,
            (_, HitOn::Surface) => 2,
        };
        class(a).cmp(&class(b)).then(a_px.total_cmp(&b_px)).then_with(|| by_distance(a, b))
    }
}
