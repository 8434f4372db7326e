//! Which sides of a mesh's triangles fold or are open: all that can be edges.
//!
//! Sorting the sides by their ends puts those of one edge together. Neighbours are stored together,
//! so batches are sorted apart, and only the few sides that they leave over are sorted as one.

use glam::{DMat3, DVec3, Vec3};

use super::bend::{self, Bend};
use super::primitives::Primitives;
use crate::fingerprint::fingerprint;
use crate::parallel::prelude::*;
use crate::shape::{Method, Rules};
use crate::tolerance::{CREASE_COSINE_MARGIN, FLAT_COSINE};
use crate::triangle::Sides;

const TRIANGLES_PER_BATCH: usize = 512;

/// What is known of one primitive. A line is one open side.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Marks {
    /// Those that may be edges.
    pub(super) sides: Sides,
    /// Of those, the ones on which the surface does not simply go on in one other triangle.
    pub(super) open: Sides,
}

impl Marks {
    /// All that may be edges, if one is open. Facets that meet at cracks or T-junctions show no
    /// fold, so only their rim tells that they are round.
    pub(super) const fn beside_openings(self) -> Sides {
        if self.open.0 == 0 { self.open } else { self.sides }
    }
}

#[derive(Debug)]
pub(super) struct Folds {
    pub(super) marks: Vec<Marks>,
    /// Only by [`Method::Faces`].
    pub(super) bends: Vec<Bend>,
}

#[derive(Clone, Copy)]
struct Side {
    /// The same for every side along one edge.
    edge: u64,
    triangle: u32,
    number: u8,
    runs_up: bool,
}

/// The edges of some triangles, as far as both their sides are among them.
#[derive(Default)]
struct Pairing {
    folded: Vec<Side>,
    left_over: Vec<Side>,
    bends: Vec<Bend>,
}

/// The front of a triangle, after the distortion.
#[derive(Clone, Copy)]
struct Front {
    /// Zero on a sliver, whose normal is noise. That then folds against everything.
    normal: Vec3,
    /// Over each side.
    heights: [f32; 3],
}

struct Folder<'a> {
    primitives: &'a Primitives<'a>,
    distortion: &'a DMat3,
    rules: &'a Rules,
    smooth_cosine: f32,
}

impl Folds {
    /// `rules` hold after `distortion`.
    pub(super) fn new(primitives: &Primitives<'_>, distortion: &DMat3, rules: &Rules) -> Self {
        // A facet's plane is the mean of its triangles', so half the least fold of a face counts.
        let smooth_cosine = match rules.method {
            Method::Faces => (FLAT_COSINE.acos() / 2.0).cos(),
            Method::Freeform | Method::Angle => rules.smooth_cosine + CREASE_COSINE_MARGIN,
        };
        let folder = Folder { primitives, distortion, rules, smooth_cosine: smooth_cosine as f32 };
        let (count, line) = (primitives.triangles.len(), Marks { sides: Sides(1), open: Sides(1) });
        let mut marks = vec![Marks::default(); count];
        let batches = marks.par_chunks_mut(TRIANGLES_PER_BATCH).enumerate();
        let (left_over, bends): (Vec<Vec<Side>>, Vec<Vec<Bend>>) = batches
            .map(|(batch, marks)| folder.mark_batch((batch * TRIANGLES_PER_BATCH) as u32, marks))
            .unzip();

        let rest = folder.pair(left_over.concat(), |triangle| folder.front(triangle));
        for side in rest.folded.iter().chain(&rest.left_over) {
            marks[side.triangle as usize].sides.0 |= 1 << side.number;
        }
        for side in &rest.left_over {
            marks[side.triangle as usize].open.0 |= 1 << side.number;
        }
        marks.resize(primitives.count(), line);
        let mut bends = [bends.concat(), rest.bends].concat();
        bend::tighten(&mut bends, count);
        Self { marks, bends }
    }
}

impl Folder<'_> {
    /// Marks the folds within a batch, and gives the sides that are left over and the bends.
    fn mark_batch(&self, first: u32, marks: &mut [Marks]) -> (Vec<Side>, Vec<Bend>) {
        let triangles = first..first + marks.len() as u32;
        let fronts: Vec<Front> = triangles.clone().map(|triangle| self.front(triangle)).collect();
        let mut sides = Vec::with_capacity(3 * marks.len());
        for triangle in triangles {
            let [a, b, c] = self.primitives.corners(triangle).map(fingerprint);
            sides.extend([(0, a, b), (1, b, c), (2, c, a)].map(|(number, from, to)| Side {
                edge: from.wrapping_add(to),
                triangle,
                number,
                runs_up: from < to,
            }));
        }
        let pairing = self.pair(sides, |triangle| fronts[(triangle - first) as usize]);
        for side in &pairing.folded {
            marks[(side.triangle - first) as usize].sides.0 |= 1 << side.number;
        }
        (pairing.left_over, pairing.bends)
    }

    fn front(&self, triangle: u32) -> Front {
        let [a, b, c] = self.primitives.corners(triangle);
        let sides = [b - a, c - b, a - c].map(|side| *self.distortion * side);
        let (normal, doubled_area) = sides[0].cross(sides[1]).normalize_and_length();
        let heights = doubled_area / DVec3::from(sides.map(DVec3::length));
        let is_sliver = !heights.cmpgt(DVec3::splat(self.rules.rounding)).all();
        let normal = if is_sliver { Vec3::ZERO } else { normal.as_vec3() };
        Front { normal, heights: heights.as_vec3().to_array() }
    }

    fn pair(&self, mut sides: Vec<Side>, front_of: impl Fn(u32) -> Front) -> Pairing {
        let mut pairing = Pairing::default();
        sides.sort_unstable_by_key(|side| side.edge);
        for edge in sides.chunk_by(|a, b| a.edge == b.edge) {
            let Some(pair) = edge.as_array().filter(|[a, b]| a.runs_up != b.runs_up) else {
                pairing.left_over.extend_from_slice(edge);
                continue;
            };
            let fronts = pair.map(|side| front_of(side.triangle));
            let cosine = fronts[0].normal.dot(fronts[1].normal);
            if cosine < -(FLAT_COSINE as f32) {
                // The rim of a sheet that was doubled to show both its sides.
                pairing.left_over.extend_from_slice(pair);
            } else if cosine < self.smooth_cosine {
                pairing.folded.extend_from_slice(pair);
                if self.rules.method == Method::Faces {
                    let chords = [0, 1].map(|i| fronts[i].heights[usize::from(pair[i].number)]);
                    pairing.bends.extend(Bend::new(
                        pair.map(|side| side.triangle),
                        fronts.map(|front| front.normal),
                        chords,
                    ));
                }
            }
        }
        pairing
    }
}
