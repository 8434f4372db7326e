//! Which part each primitive goes to.

use rustc_hash::FxHashMap;

use super::bend::Bend;
use super::folds::Marks;
use super::piece::{Piece, cell_of};
use super::primitives::Primitives;
use super::{reach, shells};
use crate::shape::Rules;
use crate::triangle::Sides;

/// A smaller shell shares its part with the other small ones that start in its cell.
const MIN_SHELL_PRIMITIVES: u32 = 16;

/// How a mesh was divided.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Division {
    /// Into whole shells.
    Designed,
    /// Into whole curves.
    SmoothScan,
    /// Into boxes, which curves pass through.
    NoisyScan,
}

/// What the primitives of one part have in common.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Home {
    Shell(u32),
    Cell(u32),
}

pub(super) struct Divider<'a> {
    primitives: &'a Primitives<'a>,
    marks: &'a [Marks],
    division: Division,
    cell_starts: &'a [u32],
    /// For each primitive, the first of its shell. Empty in a noisy scan.
    shells: Vec<u32>,
    /// For the first primitive of each shell, how many that has.
    sizes: Vec<u32>,
}

impl<'a> Divider<'a> {
    pub(super) fn new(
        primitives: &'a Primitives<'a>,
        marks: &'a [Marks],
        division: Division,
        cell_starts: &'a [u32],
        rules: &Rules,
    ) -> Self {
        let by = |joining: fn(Marks) -> Sides| {
            shells::first_of_each(primitives, marks, joining, rules.slack)
        };
        let shells = match division {
            Division::Designed => by(|_| Sides::ALL),
            Division::SmoothScan => by(|marks| marks.sides),
            Division::NoisyScan => Vec::new(),
        };
        let mut sizes = vec![0; shells.len()];
        shells.iter().for_each(|&shell| sizes[shell as usize] += 1);
        Self { primitives, marks, division, cell_starts, shells, sizes }
    }

    /// How many primitives the largest shell with a triangle has.
    pub(super) fn largest_shell(&self) -> u32 {
        self.sizes.iter().take(self.primitives.triangles.len()).copied().max().unwrap_or(0)
    }

    /// The pieces in the order of their cells, and how many parts they are of.
    pub(super) fn pieces(&self) -> (Vec<Piece>, usize) {
        let (mut pieces, mut parts) = (Vec::<Piece>::new(), FxHashMap::default());
        for (cell, &[first, end]) in (0..).zip(self.cell_starts.array_windows()) {
            let (of_earlier_cells, mut last) = (pieces.len(), None);
            for index in (first..end).filter(|&index| self.is_member(index)) {
                let home = match self.shells.get(index as usize) {
                    Some(&shell) if self.sizes[shell as usize] >= MIN_SHELL_PRIMITIVES => {
                        Home::Shell(shell)
                    }
                    Some(&shell) if shell < first => Home::Cell(cell_of(self.cell_starts, shell)),
                    _ => Home::Cell(cell),
                };
                let known = last.filter(|(same, _)| *same == home).map(|(_, piece)| piece);
                let piece = known.unwrap_or_else(|| {
                    let next = parts.len() as u32;
                    let part = *parts.entry(home).or_insert(next);
                    (of_earlier_cells..pieces.len())
                        .find(|&i| pieces[i].part == part)
                        .unwrap_or_else(|| {
                            pieces.push(Piece::empty(part, first));
                            pieces.len() - 1
                        })
                });
                pieces[piece].add(index, self.marks[index as usize].sides);
                last = Some((home, piece));
            }
        }
        pieces.shrink_to_fit();
        (pieces, parts.len())
    }

    fn is_member(&self, primitive: u32) -> bool {
        self.division == Division::Designed || self.marks[primitive as usize].sides.0 != 0
    }

    /// How far the centres of each shell reach, by its first primitive.
    pub(super) fn centre_reaches(&self, mut bends: Vec<Bend>, noise: f64) -> FxHashMap<u32, f32> {
        let mut add_turns = |loose: fn(Marks) -> Sides| {
            reach::add_turns(self.primitives, self.marks, loose, noise, &mut bends);
        };
        match self.division {
            Division::Designed => add_turns(Marks::beside_openings),
            // A scan's creases are as free as its borders.
            Division::SmoothScan => add_turns(|marks| marks.sides),
            Division::NoisyScan => {}
        }
        let shell_of = |bend: &Bend| self.shells[bend.primitives[0] as usize];
        bends.sort_unstable_by_key(shell_of);
        let reach = |own: &mut [Bend]| {
            let bounds = self.primitives.bounds(own.iter().flat_map(|bend| bend.primitives));
            Some((shell_of(&own[0]), reach::of_shell(own, bounds.size().length())?))
        };
        bends.chunk_by_mut(|a, b| shell_of(a) == shell_of(b)).filter_map(reach).collect()
    }
}
