//! Top-down construction by the binned surface-area heuristic (SAH), after Wald, "On fast
//! Construction of SAH-based Bounding Volume Hierarchies" (2007).
//!
//! A ray meets a box about as often as that has area, so a split costs the area times the count of
//! each half. Only the boundaries of a few bins are tried, which makes a split linear.

use glam::{DVec3, Vec3, Vec3A};
use smallvec::SmallVec;

use super::node::{Child, Node, half_area};
use crate::Aabb;
use crate::parallel::prelude::*;

const BINS: usize = 8;
/// Below this depth splits are by count, which bounds the recursion whatever the input.
const MAX_SAH_DEPTH: u32 = 24;
/// No build adds more levels: those by area, and those that quarter the most entries.
pub(super) const MAX_BUILT_DEPTH: u32 = MAX_SAH_DEPTH + 16;
/// Smaller subtrees are not worth a task.
const PARALLEL_ENTRIES: usize = 16_384;

/// A box to be sorted into the tree.
#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    min: Vec3,
    id: u32,
    max: Vec3A,
}

impl Entry {
    pub(super) fn new(id: u32, bounds: &Aabb, origin: DVec3) -> Self {
        Self { id, min: (bounds.min - origin).as_vec3(), max: (bounds.max - origin).as_vec3a() }
    }

    pub(super) fn of(id: u32, (min, max): (Vec3A, Vec3A)) -> Self {
        Self { id, min: min.into(), max }
    }

    /// The leaf that is named by its id.
    pub(super) fn leaf(&self) -> Child {
        Child::leaf(self.id as usize..self.id as usize + 1)
    }

    pub(super) const fn id(&self) -> u32 {
        self.id
    }

    #[inline(always)]
    pub(super) fn corners(&self) -> (Vec3A, Vec3A) {
        (self.min.into(), self.max)
    }

    /// Twice the centre, which orders the same.
    #[inline(always)]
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
        let mut bin = Self::EMPTY;
        for entry in entries {
            bin.add(entry);
        }
        bin
    }

    #[inline(always)]
    fn add(&mut self, entry: &Entry) {
        let (min, max) = entry.corners();
        *self = self.union(Self { min, max, count: 1 });
    }

    #[inline(always)]
    fn union(self, other: Self) -> Self {
        let count = self.count + other.count;
        Self { min: self.min.min(other.min), max: self.max.max(other.max), count }
    }

    #[inline(always)]
    fn half_area(&self) -> f32 {
        half_area(self.max - self.min)
    }
}

/// A run of entries that becomes one child.
struct Part<'a> {
    entries: &'a mut [Entry],
    first: usize,
    bounds: Bin,
}

/// Sorts `entries` into leaf order and returns the nodes, root first. That is to hang at `depth`.
pub(super) fn nodes(entries: &mut [Entry], leaf_size: usize, depth: u32) -> Vec<Node> {
    let mut nodes = Vec::new();
    let bounds = Bin::around(entries);
    push_node(&mut nodes, Part { entries, first: 0, bounds }, leaf_size, depth);
    nodes.shrink_to_fit();
    nodes
}

/// Names each leaf of one entry by that entry's id, in place of its position.
pub(super) fn name_leaves(nodes: &mut [Node], entries: &[Entry]) {
    for child in nodes.iter_mut().flat_map(|node| &mut node.children) {
        if let Some(leaf) = child.entries() {
            *child = entries[leaf.start].leaf();
        }
    }
}

/// Appends the subtree over `whole`, its root first.
fn push_node(nodes: &mut Vec<Node>, whole: Part<'_>, leaf_size: usize, depth: u32) -> Child {
    let is_parallel = whole.entries.len() >= PARALLEL_ENTRIES;
    let index = nodes.len();
    nodes.push(Node::EMPTY);
    let mut tasks = Vec::new();
    for (lane, part) in split_in_four(whole, leaf_size, depth).into_iter().enumerate() {
        nodes[index].set_bounds(lane, part.bounds.min, part.bounds.max);
        if part.entries.len() <= leaf_size {
            nodes[index].children[lane] = Child::leaf(part.first..part.first + part.entries.len());
        } else if is_parallel {
            tasks.push((lane, part));
        } else {
            nodes[index].children[lane] = push_node(nodes, part, leaf_size, depth + 1);
        }
    }
    if is_parallel {
        let subtrees = tasks.into_par_iter().map(|(lane, part)| {
            let mut subtree = Vec::new();
            push_node(&mut subtree, part, leaf_size, depth + 1);
            (lane, subtree)
        });
        for (lane, subtree) in subtrees.collect::<Vec<(usize, Vec<Node>)>>() {
            nodes[index].children[lane] = graft(nodes, subtree);
        }
    }
    Child::inner(index)
}

/// Appends a subtree whose nodes are numbered from 0.
fn graft(nodes: &mut Vec<Node>, mut subtree: Vec<Node>) -> Child {
    let base = nodes.len();
    subtree.iter_mut().for_each(|node| node.renumber(|index| base + index));
    nodes.append(&mut subtree);
    Child::inner(base)
}

/// Halves the largest part until there are four, or all are leaves.
///
/// A part that just fills one node is left whole, since its halves would take two.
fn split_in_four(whole: Part<'_>, leaf_size: usize, depth: u32) -> SmallVec<[Part<'_>; 4]> {
    let all = whole.entries.len();
    let is_divisible =
        |count: usize| count > leaf_size && (count == all || count.div_ceil(leaf_size) != 4);
    let mut parts: SmallVec<[Part<'_>; 4]> = smallvec::smallvec![whole];
    let size = |part: &Part<'_>| {
        if depth < MAX_SAH_DEPTH { part.bounds.half_area() } else { part.entries.len() as f32 }
    };
    while parts.len() < 4 {
        let largest = (0..parts.len())
            .filter(|&i| is_divisible(parts[i].entries.len()))
            .max_by(|&a, &b| size(&parts[a]).total_cmp(&size(&parts[b])));
        let Some(largest) = largest else { break };
        let halves = split(parts.swap_remove(largest), leaf_size, depth);
        parts.extend(halves);
    }
    parts
}

fn split(part: Part<'_>, leaf_size: usize, depth: u32) -> [Part<'_>; 2] {
    let Part { entries, first, .. } = part;
    let (mut low, mut high) = (Vec3A::INFINITY, Vec3A::NEG_INFINITY);
    for entry in entries.iter() {
        (low, high) = (low.min(entry.center()), high.max(entry.center()));
    }
    // Few entries are split by count, which fills the leaves and so keeps the tree small.
    let is_worth_sah = depth < MAX_SAH_DEPTH && entries.len() > 4 * leaf_size;
    let by_area = if is_worth_sah { split_by_area(entries, low, high) } else { None };
    let (middle, bounds) =
        by_area.unwrap_or_else(|| split_by_count(entries, (high - low).max_position(), leaf_size));
    let (left, right) = entries.split_at_mut(middle);
    [
        Part { entries: left, first, bounds: bounds[0] },
        Part { entries: right, first: first + middle, bounds: bounds[1] },
    ]
}

/// Partitions near the median, so that the first half is whole leaves.
fn split_by_count(entries: &mut [Entry], axis: usize, leaf_size: usize) -> (usize, [Bin; 2]) {
    let middle = (entries.len().div_ceil(leaf_size) / 2) * leaf_size;
    entries.select_nth_unstable_by(middle, |a, b| a.center()[axis].total_cmp(&b.center()[axis]));
    (middle, [Bin::around(&entries[..middle]), Bin::around(&entries[middle..])])
}

/// The whole parts of three numbers that are not negative, up to the last bin. A sum with 2²³ has that in its lowest bits,
/// which spares three conversions that are slow in WebAssembly.
#[inline(always)]
fn bins_at(place: Vec3A) -> [usize; 3] {
    let whole = place.min(Vec3A::splat((BINS - 1) as f32)).floor() + (1 << 23) as f32;
    [
        whole.x.to_bits() as usize % BINS,
        whole.y.to_bits() as usize % BINS,
        whole.z.to_bits() as usize % BINS,
    ]
}

/// Partitions at the cheapest boundary between bins. `None` if the centres all fall in one.
fn split_by_area(entries: &mut [Entry], low: Vec3A, high: Vec3A) -> Option<(usize, [Bin; 2])> {
    /// Keeps the scale finite along an axis on which all centres are level.
    const MIN_EXTENT: Vec3A = Vec3A::splat(1e-30);
    let scale = BINS as f32 / (high - low).max(MIN_EXTENT);
    let mut bins = [[Bin::EMPTY; BINS]; 3];
    for entry in entries.iter() {
        let [x, y, z] = bins_at((entry.center() - low) * scale);
        bins[0][x].add(entry);
        bins[1][y].add(entry);
        bins[2][z].add(entry);
    }

    let mut best = None;
    let mut least = f32::INFINITY;
    for (axis, row) in bins.iter().enumerate() {
        // `from[bin]` holds that bin and all after it.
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
    // Lomuto's partition, without a branch that would be mispredicted half the time.
    let mut middle = 0;
    for i in 0..entries.len() {
        let goes_left = (entries[i].center()[axis] - low[axis]) * scale[axis] < boundary as f32;
        entries.swap(i, middle);
        middle += usize::from(goes_left);
    }
    (middle == bounds[0].count as usize).then_some((middle, bounds))
}
