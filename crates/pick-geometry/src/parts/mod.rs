//! A large mesh, divided so that a snap traces only what it reaches.
//!
//! `folds` marks the sides that can be edges. What follows depends on the mesh:
//!
//! - One that was **designed** has faces, which cannot be cut. A part is one of its `shells`, or a few
//!   small ones that lie together.
//! - A **smooth scan** has few marked sides. A part is those that hang together.
//! - In a **noisy scan** they all hang together. A part is what a small box holds of them.
//!
//! Primitives are stored with neighbours together, in *cells* of up to 32. What a cell holds of one
//! part is a *piece*, and a BVH over the pieces finds the parts.

mod bend;
mod divider;
mod folds;
mod piece;
mod primitives;
mod reach;
mod shells;
mod tips;

use std::ops::Range;

pub use divider::Division;
use glam::{DMat3, DVec3, Vec3};
pub use piece::Piece;
pub use primitives::Primitives;
pub use reach::{MAX_RADIUS_PER_LENGTH, centre_reach};

use self::divider::Divider;
use self::folds::{Folds, Marks};
use self::piece::{PRIMITIVES_PER_CELL, cell_of};
use crate::Aabb;
use crate::bvh::Bvh;
use crate::lists::Lists;
use crate::parallel::prelude::*;
use crate::shape::{Method, Rules};
use crate::triangle::Sides;

/// A mesh with a larger shell is taken for a scan, since that would take over a second to trace.
const MAX_SHELL_TRIANGLES: u32 = 1 << 18;
/// A scan with more marked triangles is noisy.
const MAX_SMOOTH_MARKS: usize = 16_384;

/// What is traced at once.
#[derive(Clone, Copy, Debug)]
pub struct Part {
    corners: [Vec3; 2],
    /// What tracing it takes: one for each primitive, and a half for each open side.
    pub weight: u32,
    /// How far outside its box the centre of an arc can lie. `None` if it has no arc.
    pub centre_reach: Option<f32>,
}

impl Part {
    /// Holds its primitives.
    pub fn bounds(&self) -> Aabb {
        Aabb::new(self.corners[0].as_dvec3(), self.corners[1].as_dvec3())
    }
}

/// The parts of a mesh.
#[derive(Debug)]
pub struct Parts {
    /// How they came about.
    pub division: Division,
    /// Its leaves are the pieces on which there may be an edge.
    pub marked: Bvh,
    /// Only if most pieces are long. It has two leaves for each of `marked`: the corners at either end.
    pub tips: Option<Bvh>,
    /// Its leaves are the pieces in which the surface ends.
    pub open: Bvh,
    /// Its leaves are the parts, each as far as its centres reach.
    pub round: Bvh,
    /// Its leaves are the parts, if the mesh was designed.
    pub designed: Bvh,
    parts: Vec<Part>,
    /// In the order of their cells.
    pieces: Vec<Piece>,
    pieces_of_part: Lists<u32>,
    /// Where each cell starts, and where the last one ends.
    cell_starts: Vec<u32>,
}

impl Parts {
    /// `tree` is over runs of all but the authored lines. `rules` hold after `distortion`; a mesh is
    /// taken for a scan unless they seek faces, and also if it has a very large shell.
    pub fn new(primitives: &Primitives<'_>, tree: &Bvh, distortion: &DMat3, rules: &Rules) -> Self {
        let folds = Folds::new(primitives, distortion, rules);
        let marks = &folds.marks;
        let division = match marks.iter().filter(|marks| marks.sides.0 != 0).count() {
            _ if rules.method == Method::Faces => Division::Designed,
            ..=MAX_SMOOTH_MARKS => Division::SmoothScan,
            _ => Division::NoisyScan,
        };
        let mut cell_starts = tree.run_starts(PRIMITIVES_PER_CELL);
        let authored = primitives.count() - primitives.lines[1].len()..primitives.count();
        cell_starts.extend(authored.step_by(PRIMITIVES_PER_CELL).map(|start| start as u32));
        cell_starts.push(primitives.count() as u32);

        let divider = Divider::new(primitives, marks, division, &cell_starts, rules);
        if division == Division::Designed && divider.largest_shell() > MAX_SHELL_TRIANGLES {
            return Self::new(
                primitives,
                tree,
                distortion,
                &Rules { method: Method::Freeform, ..*rules },
            );
        }
        let (pieces, count) = divider.pieces();
        let pieces_of_part = Lists::of(count, pieces.iter().map(|p| p.part).zip(0..).collect());
        let reaches = divider.centre_reaches(folds.bends, rules.noise);
        let describe = |part: u32| {
            let own = pieces_of_part[part].iter().map(|&piece| &pieces[piece as usize]);
            let members = own.flat_map(Piece::all);
            let Aabb { min, max } = primitives.bounds(members.clone());
            let reach_of = |index: u32| reaches.get(&index).copied();
            let centre_reach = members.clone().filter_map(reach_of).reduce(f32::max);
            Part {
                corners: [min, max].map(DVec3::as_vec3),
                weight: members
                    .map(|index| 2 + marks[index as usize].open.0.count_ones())
                    .sum::<u32>()
                    / 2,
                centre_reach,
            }
        };
        let parts: Vec<Part> = (0..count as u32).into_par_iter().map(describe).collect();

        let turn = tree.tree_from_outer();
        let corners_of = |piece: &Piece, counts: fn(Marks) -> Sides| {
            let counted = piece.marked().filter(move |&index| counts(marks[index as usize]).0 != 0);
            let corners = counted.flat_map(|index| primitives.corners(index));
            corners.map(move |corner| turn.map_or(corner, |turn| turn * corner))
        };
        let tree_over = |boxes: &[Aabb]| Bvh::over_each(boxes.iter().copied()).turned(turn);
        let boxes_of = |counts: fn(Marks) -> Sides| -> Vec<Aabb> {
            pieces.par_iter().map(|piece| Aabb::around(corners_of(piece, counts))).collect()
        };
        let marked = tree_over(&boxes_of(|marks| marks.sides));
        let open = tree_over(&boxes_of(|marks| marks.open));
        let tips = tips::boxes(&pieces, |piece| corners_of(piece, |marks| marks.sides));
        let tips = tips.map(|boxes| tree_over(&boxes));
        let round = Bvh::over_each(parts.iter().map(|part| {
            part.centre_reach.map_or(Aabb::EMPTY, |reach| part.bounds().grown(reach.into()))
        }));
        let designed = parts.iter().filter(|_| division == Division::Designed);
        let designed = Bvh::over_each(designed.map(Part::bounds));
        Self {
            division,
            marked,
            tips,
            open,
            round,
            designed,
            parts,
            pieces,
            pieces_of_part,
            cell_starts,
        }
    }

    /// Every part, by its number.
    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// Whether any has a [`Part::centre_reach`].
    pub fn has_round_parts(&self) -> bool {
        !self.round.bounds().is_empty()
    }

    /// Every piece, as the trees number them.
    pub fn pieces(&self) -> &[Piece] {
        &self.pieces
    }

    /// The pieces of a part, in the order of their primitives.
    pub fn pieces_of(&self, part: u32) -> impl Iterator<Item = &Piece> {
        self.pieces_of_part[part].iter().map(|&piece| &self.pieces[piece as usize])
    }

    /// The part of a primitive. In a scan, only those with a marked side have one.
    pub fn part_of(&self, primitive: u32) -> Option<u32> {
        self.piece_of(primitive).map(|piece| piece.part)
    }

    /// Whether a triangle may be of a round face: its part has an arc, and the mesh folds near it.
    pub fn may_be_round_at(&self, triangle: u32) -> bool {
        self.piece_of(triangle).is_some_and(|piece| {
            piece.marked().next().is_some()
                && self.parts[piece.part as usize].centre_reach.is_some()
        })
    }

    fn piece_of(&self, primitive: u32) -> Option<&Piece> {
        let first = self.cell_starts[self.cell_of(primitive) as usize];
        let from = self.pieces.partition_point(|piece| piece.first < first);
        let mut of_cell = self.pieces[from..].iter().take_while(|piece| piece.first == first);
        of_cell.find(|piece| piece.holds(primitive))
    }

    /// The number of a primitive's cell.
    pub fn cell_of(&self, primitive: u32) -> u32 {
        cell_of(&self.cell_starts, primitive)
    }

    /// The primitives of a cell.
    pub fn cell(&self, cell: u32) -> Range<u32> {
        self.cell_starts[cell as usize]..self.cell_starts[cell as usize + 1]
    }

    /// The memory that it takes beside its own size.
    pub fn heap_bytes(&self) -> usize {
        let trees =
            [&self.marked, &self.open, &self.round, &self.designed].into_iter().chain(&self.tips);
        trees.map(Bvh::heap_bytes).sum::<usize>()
            + self.parts.capacity() * size_of::<Part>()
            + self.pieces.capacity() * size_of::<Piece>()
            + self.pieces_of_part.heap_bytes()
            + self.cell_starts.capacity() * size_of::<u32>()
    }
}
