//! Top-down construction by the binned surface-area heuristic.

use glam::{DVec3, Vec3, Vec3A};
use rayon::prelude::*;
use smallvec::SmallVec;

use super::{LEAF, NO_CHILD, Node};
use crate::Aabb;

const BINS: usize = 8;
/// Below this depth splits are by count, which bounds the recursion whatever the input.
const MAX_SAH_DEPTH: u32 = 24;
/// Smaller subtrees are not worth a task.
const PARALLEL_ENTRIES: usize = 16_384;

/// A box to be sorted into the tree.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry {
    min: Vec3,
    id: u32,
    max: Vec3A,
}

impl Entry {
    pub(super) fn new(id: u32, bounds: &Aabb, origin: DVec3) -> Self {
        Self { id, min: (bounds.min - origin).as_vec3(), max: (bounds.max - origin).as_vec3a() }
    }

    pub(super) const fn id(&self) -> u32 {
        self.id
    }

    #[inline]
    pub(super) fn corners(&self) -> (Vec3A, Vec3A) {
        (self.min.into(), self.max)
    }

    /// Twice the centre, which orders the same.
    #[inline]
    fn center(&self) -> Vec3A {
        Vec3A::from(self.min) + self.max
    }
}

#[derive(Clone, Copy)]
struct Bin {
    min: Vec3A,
    max: Vec3A,
    count: u32,
}

impl Bin {
    const EMPTY: Self = Self { min: Vec3A::INFINITY, max: Vec3A::NEG_INFINITY, count: 0 };

    fn around(entries: &[Entry]) -> Self {
        entries.iter().fold(Self::EMPTY, |bin, entry| bin.with(entry))
    }

    #[inline]
    fn with(self, entry: &Entry) -> Self {
        let (min, max) = entry.corners();
        self.union(Self { min, max, count: 1 })
    }

    #[inline]
    fn union(self, other: Self) -> Self {
        let count = self.count + other.count;
        Self { min: self.min.min(other.min), max: self.max.max(other.max), count }
    }

    #[inline]
    fn half_area(&self) -> f32 {
        let size = self.max - self.min;
        size.dot(Vec3A::new(size.y, size.z, size.x))
    }
}

/// A run of entries that becomes one child.
struct Part<'a> {
    entries: &'a mut [Entry],
    first: usize,
    bounds: Bin,
}

/// Sorts `entries` into leaf order and returns the nodes, root first.
pub(super) fn nodes(entries: &mut [Entry], leaf_size: usize) -> Vec<Node> {
    let mut nodes = Vec::new();
    let bounds = Bin::around(entries);
    push_node(&mut nodes, Part { entries, first: 0, bounds }, leaf_size, 0);
    nodes.shrink_to_fit();
    nodes
}

fn push_node(nodes: &mut Vec<Node>, whole: Part<'_>, leaf_size: usize, depth: u32) -> u32 {
    let parallel = whole.entries.len() >= PARALLEL_ENTRIES;
    let mut parts: SmallVec<[Part<'_>; 4]> = smallvec::smallvec![whole];
    while parts.len() < 4 {
        let area = |i: &usize| parts[*i].bounds.half_area();
        let largest = (0..parts.len())
            .filter(|&i| parts[i].entries.len() > leaf_size)
            .max_by(|a, b| area(a).total_cmp(&area(b)));
        let Some(largest) = largest else { break };
        let halves = split(parts.swap_remove(largest), leaf_size, depth);
        parts.extend(halves);
    }

    let index = nodes.len();
    nodes.push(Node::EMPTY);
    let mut inner = Vec::new();
    for (lane, part) in parts.into_iter().enumerate() {
        nodes[index].set_bounds(lane, part.bounds.min, part.bounds.max);
        if part.entries.len() <= leaf_size {
            nodes[index].children[lane] =
                LEAF | (part.first << 2 | (part.entries.len() - 1)) as u32;
        } else if parallel {
            inner.push((lane, part));
        } else {
            nodes[index].children[lane] = push_node(nodes, part, leaf_size, depth + 1);
        }
    }
    if parallel {
        let subtree = |(lane, part)| {
            let mut nodes = Vec::new();
            push_node(&mut nodes, part, leaf_size, depth + 1);
            (lane, nodes)
        };
        for (lane, mut subtree) in inner.into_par_iter().map(subtree).collect::<Vec<(usize, _)>>() {
            let base = nodes.len() as u32;
            let children = subtree.iter_mut().flat_map(|node| &mut node.children);
            children.filter(|c| **c != NO_CHILD && **c & LEAF == 0).for_each(|c| *c += base);
            nodes[index].children[lane] = base;
            nodes.append(&mut subtree);
        }
    }
    index as u32
}

fn split(part: Part<'_>, leaf_size: usize, depth: u32) -> [Part<'_>; 2] {
    let Part { entries, first, .. } = part;
    let (low, high) = entries.iter().fold((Vec3A::INFINITY, Vec3A::NEG_INFINITY), |(lo, hi), e| {
        (lo.min(e.center()), hi.max(e.center()))
    });
    // Few entries are split by count, which fills the leaves and so keeps the tree small.
    let by_area = depth < MAX_SAH_DEPTH && entries.len() > 4 * leaf_size;
    let (middle, bounds) =
        by_area.then(|| split_by_area(entries, low, high)).flatten().unwrap_or_else(|| {
            let axis = (high - low).max_position();
            let middle = (entries.len().div_ceil(leaf_size) / 2) * leaf_size;
            entries.select_nth_unstable_by(middle, |a, b| {
                a.center()[axis].total_cmp(&b.center()[axis])
            });
            (middle, [Bin::around(&entries[..middle]), Bin::around(&entries[middle..])])
        });
    let (left, right) = entries.split_at_mut(middle);
    [
        Part { entries: left, first, bounds: bounds[0] },
        Part { entries: right, first: first + middle, bounds: bounds[1] },
    ]
}

/// Partitions at the cheapest boundary between bins. `None` if the centres all fall in one.
fn split_by_area(entries: &mut [Entry], low: Vec3A, high: Vec3A) -> Option<(usize, [Bin; 2])> {
    let scale = BINS as f32 / (high - low).max(Vec3A::splat(1e-30));
    let bins_of = |entry: &Entry| {
        ((entry.center() - low) * scale).to_array().map(|bin| (bin as usize).min(BINS - 1))
    };
    let mut bins = [[Bin::EMPTY; BINS]; 3];
    for entry in entries.iter() {
        for (row, bin) in bins.iter_mut().zip(bins_of(entry)) {
            row[bin] = row[bin].with(entry);
        }
    }

    let mut best = None;
    let mut least = f32::INFINITY;
    for (axis, row) in bins.iter().enumerate() {
        let mut from = *row;
        for bin in (0..BINS - 1).rev() {
            from[bin] = from[bin].union(from[bin + 1]);
        }
        let mut left = Bin::EMPTY;
        for bin in 1..BINS {
            left = left.union(row[bin - 1]);
            let right = from[bin];
            let cost =
                left.half_area() * left.count as f32 + right.half_area() * right.count as f32;
            if left.count > 0 && right.count > 0 && cost < least {
                (least, best) = (cost, Some((axis, bin, [left, right])));
            }
        }
    }

    let (axis, boundary, bounds) = best?;
    let mut middle = 0;
    for i in 0..entries.len() {
        let goes_left = (entries[i].center()[axis] - low[axis]) * scale[axis] < boundary as f32;
        entries.swap(i, middle);
        middle += usize::from(goes_left);
    }
    (middle == bounds[0].count as usize).then_some((middle, bounds))
}
