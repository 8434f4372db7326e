//! Which ways the edges between numbered points are run.
//!
//! An edge is filed under the later of its points. Points are numbered as they are met, so that is
//! memory that was just used, where one hash table of all edges would miss the cache every time.

use arrayvec::ArrayVec;
use rustc_hash::FxHashMap;

use crate::shape::weld::Side;

/// A point of a grid has three earlier neighbours on average. The hub of a fan may have any number.
const FILED_PER_POINT: usize = 5;

#[derive(Clone, Copy)]
struct Edge {
    earlier_point: u32,
    /// That of its first side.
    face: u32,
    /// Whether a side runs from the earlier point, and whether one runs to it.
    ways: [bool; 2],
}

#[derive(Default)]
pub(super) struct Edges {
    of_point: Vec<ArrayVec<Edge, FILED_PER_POINT>>,
    /// Those for which there was no room, by their later and their earlier point.
    others: FxHashMap<(u32, u32), Edge>,
}

impl Edges {
    /// Returns the face that was the first to run along the same edge.
    #[inline]
    pub(super) fn add(&mut self, Side { from, to, face }: Side) -> u32 {
        let (earlier_point, later_point) = (from.min(to), from.max(to));
        if self.of_point.len() <= later_point as usize {
            self.of_point.resize_with(later_point as usize + 1, ArrayVec::new);
        }
        let filed = &mut self.of_point[later_point as usize];
        let new = Edge { earlier_point, face, ways: [false; 2] };
        let edge = match filed.iter().position(|edge| edge.earlier_point == earlier_point) {
            Some(position) => &mut filed[position],
            None if filed.try_push(new).is_ok() => filed.last_mut().expect("it was just pushed"),
            None => self.others.entry((later_point, earlier_point)).or_insert(new),
        };
        edge.ways[usize::from(from > to)] = true;
        edge.face
    }

    /// A side for each edge that is run one way only. An inner edge is run both ways.
    pub(super) fn open_sides(&self) -> impl Iterator<Item = Side> {
        let filed =
            (0..).zip(&self.of_point).flat_map(|(point, own)| own.iter().map(move |e| (point, e)));
        let others = self.others.iter().map(|(&(point, _), edge)| (point, edge));
        filed.chain(others).filter_map(|(later_point, &Edge { earlier_point, face, ways })| {
            match ways {
                [true, false] => Some(Side { from: earlier_point, to: later_point, face }),
                [false, true] => Some(Side { from: later_point, to: earlier_point, face }),
                _ => None,
            }
        })
    }
}
