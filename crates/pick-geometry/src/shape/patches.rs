//! Patches: each curved surface that was fitted, and each facet that is left, with their borders.

use glam::{DMat3, DVec3};

use super::claims::{Claims, Fate};
use super::mosaic::{Join, Mosaic};
use crate::least_squares::outer;
use crate::lists::{Contact, Lists};
use crate::surface::Surface;

/// Of the angle between the facets on a border. Where a plane runs into a fillet the true surfaces
/// make none of it, and where a fit has only left out a facet they make half.
const TANGENT_SHARE: f64 = 0.3;
/// In radians. The facets of two curved surfaces count as folding by this much, since in an S they do
/// not fold at all.
const MIN_CURVED_FOLD: f64 = 0.03;
/// Between a join and the way around an axis. With a greater one it is a chord of a rim.
const RIM_COSINE: f64 = 0.9;

#[derive(Clone, Copy, Debug)]
pub(super) struct Patch {
    pub(super) surface: Surface,
    /// From one border to the opposite one: its area over half its borders' length.
    pub(super) width: f64,
    pub(super) area: f64,
    pub(super) is_triangle: bool,
    pub(super) is_drifting: bool,
    /// Whether it is curved, and fits its corners only loosely.
    pub(super) is_loose: bool,
}

/// All the joins between two patches, as seen from one of them. Each sum is weighted by length.
#[derive(Clone, Copy, Debug)]
pub(super) struct Border {
    pub(super) other: u32,
    pub(super) length: f64,
    kink_sum: f64,
    unsigned_kink_sum: f64,
    fold_sum: f64,
    /// Of d dᵀ for each direction d, which unlike d itself does not cancel out around a ring.
    direction_sum: DMat3,
}

impl Border {
    /// The angle between the true surfaces in radians. It is negative if the other one leaves to the
    /// back, and not if it leaves to both sides, as around the joint of a bent pipe.
    pub(super) fn kink(&self) -> f64 {
        let sign = if self.kink_sum < -self.unsigned_kink_sum / 2.0 { -1.0 } else { 1.0 };
        sign * self.unsigned_kink_sum / self.length
    }

    /// The angle between the facets on it, in radians.
    pub(super) fn fold(&self) -> f64 {
        self.fold_sum / self.length
    }

    pub(super) fn is_tangent(&self) -> bool {
        self.unsigned_kink_sum < TANGENT_SHARE * self.fold_sum
    }

    /// Of the angle between two borders: 1 for parallel lines, and for rings in parallel planes.
    pub(super) fn squared_cosine(&self, other: &Self) -> f64 {
        let dot = |a: &DMat3, b: &DMat3| (*a * *b).diagonal().element_sum();
        let (own, other) = (&self.direction_sum, &other.direction_sum);
        dot(own, other) / (dot(own, own) * dot(other, other)).sqrt()
    }
}

impl Contact for Border {
    fn other(&self) -> u32 {
        self.other
    }

    fn length(&self) -> f64 {
        self.length
    }

    fn merge(&mut self, more: &Self) {
        self.length += more.length;
        self.kink_sum += more.kink_sum;
        self.unsigned_kink_sum += more.unsigned_kink_sum;
        self.fold_sum += more.fold_sum;
        self.direction_sum += more.direction_sum;
    }
}

impl Patch {
    pub(super) const fn is_flat(&self) -> bool {
        self.surface.is_plane()
    }
}

#[derive(Debug)]
pub(super) struct Patches {
    pub(super) all: Vec<Patch>,
    pub(super) of_facet: Vec<u32>,
    /// Of each patch, the longest first.
    pub(super) borders: Lists<Border>,
}

impl Patches {
    pub(super) fn new(mosaic: &Mosaic, claims: &Claims) -> Self {
        let plain = |surface: Surface| Patch {
            surface,
            width: 0.0,
            area: 0.0,
            is_triangle: false,
            is_drifting: false,
            is_loose: false,
        };
        let (mut all, mut of_surface) = (Vec::new(), vec![None; claims.surfaces.len()]);
        let mut of_facet = Vec::with_capacity(claims.fates.len());
        for ((index, facet), &fate) in (0..).zip(&mosaic.facets).zip(&claims.fates) {
            if let Fate::On(surface) = fate {
                let patch = *of_surface[surface as usize].get_or_insert_with(|| {
                    let is_loose = claims.is_loose[surface as usize];
                    all.push(Patch { is_loose, ..plain(*claims.surface(surface)) });
                    all.len() as u32 - 1
                });
                all[patch as usize].area += facet.area;
                of_facet.push(patch);
            } else {
                of_facet.push(all.len() as u32);
                all.push(Patch {
                    area: facet.area,
                    is_triangle: mosaic.is_triangle(index),
                    is_drifting: fate == Fate::Drifting,
                    ..plain(facet.plane())
                });
            }
        }
        let borders = borders(&mosaic.joins, &all, &of_facet);
        for (index, patch) in (0..).zip(&mut all) {
            patch.width =
                2.0 * patch.area / borders[index].iter().map(|border| border.length).sum::<f64>();
        }
        Self { all, of_facet, borders }
    }

    pub(super) fn get(&self, index: u32) -> &Patch {
        &self.all[index as usize]
    }

    /// How many faces they make, and the number of each one's face. Freeform ones that touch share it.
    pub(super) fn faces(&self, is_freeform: &[bool]) -> (usize, Vec<u32>) {
        const NONE: u32 = u32::MAX;
        let (mut count, mut face_of_patch, mut open) = (0, vec![NONE; self.all.len()], Vec::new());
        for first in self.indices() {
            if face_of_patch[first as usize] != NONE {
                continue;
            }
            open.push(first);
            while let Some(patch) = open.pop() {
                if std::mem::replace(&mut face_of_patch[patch as usize], count) == NONE
                    && is_freeform[patch as usize]
                {
                    let around = self.borders[patch].iter().map(|border| border.other);
                    open.extend(around.filter(|&other| is_freeform[other as usize]));
                }
            }
            count += 1;
        }
        (count as usize, face_of_patch)
    }

    pub(super) fn indices(&self) -> std::ops::Range<u32> {
        0..self.all.len() as u32
    }
}

fn borders(joins: &[Join], patches: &[Patch], of_facet: &[u32]) -> Lists<Border> {
    let mut all: Vec<(u32, Border)> = Vec::new();
    for &Join { ends: [from, to], facets, inward } in joins {
        let pair = facets.map(|facet| of_facet[facet as usize]);
        if pair[0] == pair[1] {
            continue;
        }
        let (direction, length) = (to - from).normalize_and_length();
        let (middle, surfaces) =
            (from.midpoint(to), pair.map(|one| &patches[one as usize].surface));
        let normals = surfaces.map(|surface| surface.normal(middle));
        let is_rim = |surface: &&Surface| {
            surface
                .taper()
                .is_some_and(|taper| taper.axis.around(middle).dot(direction).abs() > RIM_COSINE)
        };
        // Two cones that share a rim are both straight across it, and so make no S.
        let may_be_s = !surfaces.into_iter().any(Surface::is_plane) && !surfaces.iter().all(is_rim);
        let least_fold = if may_be_s { MIN_CURVED_FOLD } else { 0.0 };
        let fold = inward[0].cross(inward[1]).length().max(least_fold);
        for [own, other] in [[0, 1], [1, 0]] {
            let onward: DVec3 =
                inward[other].reject_from_normalized(normals[other]).normalize_or_zero();
            // These angles are small enough for their sines.
            let kink = normals[own].dot(onward);
            let border = Border {
                other: pair[other],
                length,
                kink_sum: length * kink,
                unsigned_kink_sum: length * kink.abs(),
                fold_sum: length * fold,
                direction_sum: outer(direction) * length,
            };
            all.push((pair[own], border));
        }
    }
    Lists::of_contacts(patches.len(), all)
}
