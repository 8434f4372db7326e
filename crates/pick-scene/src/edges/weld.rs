//! Topology from positions: which sides of which faces are the same edge.

use glam::DVec3;
use rustc_hash::FxHashMap;

use crate::Aabb;
use crate::bvh::{Bvh, Line};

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

    pub(super) fn point(&mut self, point: DVec3) -> u32 {
        // Adding zero makes −0 and 0 one key. Widened f32s end in zeros, which hash badly.
        let key = (point + 0.0).to_array().map(|c| c.to_bits().rotate_right(29));
        *self.index.entry(key).or_insert_with(|| {
            self.points.push(point);
            self.points.len() as u32 - 1
        })
    }

    pub(super) fn add_face(&mut self, face: u32, corners: &[DVec3]) {
        let first = self.point(corners[0]);
        let mut from = first;
        for &corner in &corners[1..] {
            let to = self.point(corner);
            self.sides.push(Side { from, to, face });
            from = to;
        }
        self.sides.push(Side { from, to: first, face });
    }

    pub(super) fn ends(&self, side: &Side) -> [DVec3; 2] {
        [side.from, side.to].map(|point| self.points[point as usize])
    }

    /// The sides along each edge, once they are sorted.
    pub(super) fn edges(&self) -> impl Iterator<Item = &[Side]> {
        self.sides.chunk_by(|a, b| a.edge() == b.edge())
    }

    pub(super) fn sort(&mut self) {
        self.sides.retain(|side| side.from != side.to);
        self.sides.sort_unstable_by_key(Side::edge);
    }

    /// Closes the cracks that only rounding or a T-junction opened. Sound meshes have none to look at.
    /// `are_back_to_back` tells the two faces of a sheet that was doubled to show both its sides.
    pub(super) fn close_cracks(&mut self, noise: f64, are_back_to_back: impl Fn(u32, u32) -> bool) {
        let is_open = |edge: &[Side]| match edge {
            [a, b] => are_back_to_back(a.face, b.face),
            _ => edge.len() % 2 == 1,
        };
        self.sort();
        let loose = self.loose_points(is_open);
        if loose.is_empty() {
            return;
        }
        self.merge_near(loose, noise);
        let loose = self.loose_points(is_open);
        let around = |&point: &u32| {
            let point = self.points[point as usize];
            Aabb::new(point, point).grown(noise)
        };
        let tree = Bvh::over_each(loose.iter().map(around));

        let mut sides = Vec::with_capacity(self.sides.len());
        let mut stops: Vec<(f64, u32)> = Vec::new();
        for edge in self.edges() {
            if !is_open(edge) {
                sides.extend_from_slice(edge);
                continue;
            }
            let [a, b] = self.ends(&edge[0]);
            stops.clear();
            tree.walk(&Line { origin: a, step: b - a }, [0.0, 1.0], |leaf, _| {
                let point = loose[leaf.start];
                let offset = self.points[point as usize] - a;
                let s = offset.dot(b - a) / a.distance_squared(b);
                let between = s > 0.0 && s < 1.0 && point != edge[0].from && point != edge[0].to;
                if between && offset.distance((b - a) * s) <= noise {
                    stops.push((s, point));
                }
            });
            stops.extend([(0.0, edge[0].from), (1.0, edge[0].to)]);
            stops.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
            for side in edge {
                sides.extend(stops.windows(2).map(|pair| {
                    let (p, q) = (pair[0].1, pair[1].1);
                    let (from, to) = if side.from == edge[0].from { (p, q) } else { (q, p) };
                    Side { from, to, face: side.face }
                }));
            }
        }
        if sides.len() != self.sides.len() {
            self.sides = sides;
            self.sort();
        }
    }

    /// The ends of the edges on which a side has no partner.
    fn loose_points(&self, is_open: impl Fn(&[Side]) -> bool) -> Vec<u32> {
        let open = self.edges().filter(|edge| is_open(edge));
        let mut loose: Vec<u32> = open.flat_map(|edge| [edge[0].from, edge[0].to]).collect();
        loose.sort_unstable();
        loose.dedup();
        loose
    }

    /// Makes one point of those among `points` that lie within `noise` of each other, and sorts.
    pub(super) fn merge_near(&mut self, mut points: Vec<u32>, noise: f64) {
        // No face of a building is square to this, so few points share a place along it.
        const SWEEP: DVec3 = DVec3::new(0.4367, 0.5591, 0.7047);
        /// Bounds the work on a mesh made to defeat the sweep.
        const MAX_NEIGHBOURS: usize = 64;
        let place = |point: &u32| self.points[*point as usize].dot(SWEEP);
        points.sort_unstable_by(|a, b| place(a).total_cmp(&place(b)));
        let mut merged: FxHashMap<u32, u32> = FxHashMap::default();
        for (i, point) in points.iter().enumerate() {
            let position = self.points[*point as usize];
            let earlier = points[..i].iter().rev().take(MAX_NEIGHBOURS);
            let twin = (earlier.take_while(|other| place(point) - place(other) <= noise))
                .find(|other| self.points[**other as usize].distance(position) <= noise);
            if let Some(twin) = twin {
                merged.insert(*point, *merged.get(twin).unwrap_or(twin));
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
