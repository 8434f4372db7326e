//! Topology from positions: which sides of which faces are the same edge.
//!
//! Equal points are welded by a hash. Sorting the faces' sides by their two points then puts those
//! of one edge together. Only where that leaves an edge open are near points and T-junctions sought.

use glam::DVec3;
use rustc_hash::FxHashMap;

use crate::bvh::{Bvh, Line};
use crate::order::sort_short;
use crate::{Aabb, segment};

/// A side of a face, from one welded point to the next.
#[derive(Clone, Copy, Debug)]
pub(super) struct Side {
    pub(super) from: u32,
    pub(super) to: u32,
    pub(super) face: u32,
}

impl Side {
    /// The same for every side along one edge.
    pub(super) fn edge(&self) -> u64 {
        u64::from(self.from.min(self.to)) << 32 | u64::from(self.from.max(self.to))
    }
}

/// A point that may be one with another, or lie on an edge, within its reach.
#[derive(Clone, Copy, Debug)]
pub(super) struct Loose {
    pub(super) point: u32,
    pub(super) reach: f64,
}

/// Faces as their sides, over shared points.
#[derive(Debug, Default)]
pub(super) struct Welded {
    pub(super) points: Vec<DVec3>,
    pub(super) sides: Vec<Side>,
    index: FxHashMap<[u64; 3], u32>,
}

impl Welded {
    pub(super) fn with_capacity(sides: usize) -> Self {
        let index = FxHashMap::with_capacity_and_hasher(sides / 4, Default::default());
        Self { points: Vec::with_capacity(sides / 4), sides: Vec::with_capacity(sides), index }
    }

    /// The index of a point, which is added if it is new.
    pub(super) fn point(&mut self, point: DVec3) -> u32 {
        // Adding zero makes −0 and 0 one key. Widened f32s end in zeros, which hash badly.
        let key = (point + 0.0).to_array().map(|c| c.to_bits().rotate_right(29));
        *self.index.entry(key).or_insert_with(|| {
            self.points.push(point);
            self.points.len() as u32 - 1
        })
    }

    pub(super) fn ends(&self, side: &Side) -> [DVec3; 2] {
        [side.from, side.to].map(|point| self.points[point as usize])
    }

    /// The sides along each edge, once they are sorted.
    pub(super) fn edges(&self) -> impl Iterator<Item = &[Side]> {
        debug_assert!(self.sides.is_sorted_by_key(Side::edge));
        self.sides.chunk_by(|a, b| a.edge() == b.edge())
    }

    pub(super) fn sort(&mut self) {
        self.sides.retain(|side| side.from != side.to);
        self.sides.sort_unstable_by_key(Side::edge);
    }

    /// Closes the cracks that only rounding or a T-junction opened. Sound meshes have none to look at.
    ///
    /// `reach` is how wide a crack beside a face may be. `are_back_to_back` tells the two faces of a
    /// sheet that was doubled to show both its sides.
    pub(super) fn close_cracks(
        &mut self,
        reach: impl Fn(u32) -> f64,
        are_back_to_back: impl Fn(u32, u32) -> bool,
    ) {
        let is_open = |edge: &[Side]| match edge {
            [a, b] => are_back_to_back(a.face, b.face),
            _ => edge.len() % 2 == 1,
        };
        self.sort();
        let loose = self.loose_points(is_open, &reach);
        if loose.is_empty() {
            return;
        }
        self.merge_near(loose);
        self.split_at_t_junctions(reach, is_open);
    }

    /// For the sides of loops in a plane: makes one point of the ends within `reach` of each other at
    /// which a loop would stop, and sorts. The nearest are joined first.
    pub(super) fn join_loose_ends(&mut self, reach: f64) {
        const ROUNDS: i32 = 4;
        self.sort();
        for round in (0..ROUNDS).rev() {
            let mut balances = vec![0; self.points.len()];
            for side in &self.sides {
                balances[side.from as usize] += 1;
                balances[side.to as usize] -= 1;
            }
            let loose = (0..).zip(balances).filter(|&(_, balance)| balance != 0);
            // Where a plane is askew to a crack, the two ends are farther apart than that is wide.
            let reach = 8.0 * reach / 16_f64.powi(round);
            let loose: Vec<Loose> = loose.map(|(point, _)| Loose { point, reach }).collect();
            if loose.is_empty() {
                return;
            }
            self.merge_near(loose);
        }
    }

    /// Splits each open edge at the ends of other open edges that lie on it.
    fn split_at_t_junctions(
        &mut self,
        reach: impl Fn(u32) -> f64,
        is_open: impl Fn(&[Side]) -> bool,
    ) {
        let loose = self.loose_points(&is_open, &reach);
        let around =
            |loose: &Loose| Aabb::around([self.points[loose.point as usize]]).grown(loose.reach);
        let tree = Bvh::over_each(loose.iter().map(around));

        let mut sides = Vec::with_capacity(self.sides.len());
        // Each point on the edge, with its share along the edge's first side.
        let mut stops: Vec<(f64, u32)> = Vec::new();
        for edge in self.edges() {
            if !is_open(edge) {
                sides.extend_from_slice(edge);
                continue;
            }
            let (first, [a, b]) = (edge[0], self.ends(&edge[0]));
            stops.clear();
            tree.walk(&Line { origin: a, step: b - a }, [0.0, 1.0], |leaf, _| {
                let Loose { point, reach: own_reach } = loose[leaf.start];
                let position = self.points[point as usize];
                let share = segment::foot([a, b], position);
                let is_end = point == first.from || point == first.to;
                let is_between = share > 0.0 && share < 1.0 && !is_end;
                let gap = segment::distance([a, b], position);
                if is_between && gap <= own_reach.min(reach(first.face)) {
                    stops.push((share, point));
                }
            });
            stops.extend([(0.0, first.from), (1.0, first.to)]);
            sort_short(&mut stops, |(a, _), (b, _)| a.total_cmp(b));
            for side in edge {
                for &[(_, p), (_, q)] in stops.array_windows() {
                    let (from, to) = if side.from == first.from { (p, q) } else { (q, p) };
                    sides.push(Side { from, to, face: side.face });
                }
            }
        }
        if sides.len() != self.sides.len() {
            self.sides = sides;
            self.sort();
        }
    }

    /// The ends of the edges on which a side has no partner, each with the least reach of those.
    fn loose_points(
        &self,
        is_open: impl Fn(&[Side]) -> bool,
        reach: impl Fn(u32) -> f64,
    ) -> Vec<Loose> {
        let open = self.edges().filter(|edge| is_open(edge)).map(|edge| edge[0]);
        let ends =
            |Side { from, to, face }| [from, to].map(|point| Loose { point, reach: reach(face) });
        let mut loose: Vec<Loose> = open.flat_map(ends).collect();
        loose.sort_unstable_by(|a, b| a.point.cmp(&b.point).then(a.reach.total_cmp(&b.reach)));
        loose.dedup_by_key(|loose| loose.point);
        loose
    }

    /// Makes one point of those that lie within reach of each other, and sorts.
    ///
    /// This is sort and sweep: near points are also near in their order along any one direction.
    pub(super) fn merge_near(&mut self, mut points: Vec<Loose>) {
        // No face of a building is square to this, so few points share a place along it.
        const SWEEP: DVec3 = DVec3::new(0.4367, 0.5591, 0.7047);
        /// Bounds the work on a mesh made to defeat the sweep.
        const MAX_NEIGHBOURS: usize = 64;
        let position = |loose: &Loose| self.points[loose.point as usize];
        let place = |loose: &Loose| position(loose).dot(SWEEP);
        points.sort_unstable_by(|a, b| place(a).total_cmp(&place(b)));
        let mut merged: FxHashMap<u32, u32> = FxHashMap::default();
        for (i, loose) in points.iter().enumerate() {
            let earlier = points[..i].iter().rev().take(MAX_NEIGHBOURS);
            let twin = (earlier.take_while(|other| place(loose) - place(other) <= loose.reach))
                .find(|other| {
                    position(other).distance(position(loose)) <= loose.reach.min(other.reach)
                });
            if let Some(Loose { point: twin, .. }) = twin {
                merged.insert(loose.point, *merged.get(twin).unwrap_or(twin));
            }
        }
        if !merged.is_empty() {
            for end in self.sides.iter_mut().flat_map(|side| [&mut side.from, &mut side.to]) {
                *end = *merged.get(end).unwrap_or(end);
            }
        }
        self.sort();
    }
}
