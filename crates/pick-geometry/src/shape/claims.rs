//! Which curved surface each facet lies on.

use super::mosaic::Mosaic;
use super::round::Round;
use super::rules::Rules;
use crate::lists::Lists;
use crate::surface::Surface;

/// What became of a facet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fate {
    /// No curved surface has it.
    Flat,
    /// It lies on the surface with this index.
    On(u32),
    /// It lay on a surface by chance, so it is part of a freeform one.
    Drifting,
}

impl Fate {
    pub(super) const fn surface(self) -> Option<u32> {
        match self {
            Self::On(surface) => Some(surface),
            Self::Flat | Self::Drifting => None,
        }
    }
}

/// The curved surfaces that were fitted, and the fate of each facet. A surface may have lost all its
/// facets to a later one.
#[derive(Debug)]
pub(super) struct Claims {
    pub(super) surfaces: Vec<Surface>,
    /// Whether each fits its corners only loosely, as one by chance does.
    pub(super) is_loose: Vec<bool>,
    pub(super) fates: Vec<Fate>,
}

impl Claims {
    pub(super) fn none(mosaic: &Mosaic) -> Self {
        Self {
            surfaces: Vec::new(),
            is_loose: Vec::new(),
            fates: vec![Fate::Flat; mosaic.facets.len()],
        }
    }

    pub(super) fn fate(&self, facet: u32) -> Fate {
        self.fates[facet as usize]
    }

    pub(super) fn surface(&self, index: u32) -> &Surface {
        &self.surfaces[index as usize]
    }

    pub(super) fn set(&mut self, facets: &[u32], fate: Fate) {
        facets.iter().for_each(|&facet| self.fates[facet as usize] = fate);
    }

    /// Adds the final surface of a round with its facets, and returns its index.
    pub(super) fn add(&mut self, surface: Surface, round: &Round<'_>) -> u32 {
        let index = self.surfaces.len() as u32;
        self.surfaces.push(surface);
        self.is_loose.push(!round.is_exact());
        self.set(&round.facets, Fate::On(index));
        index
    }

    /// Those of each surface.
    pub(super) fn facets(&self) -> Lists<u32> {
        let on_surface = |(facet, fate): (u32, &Fate)| Some((fate.surface()?, facet));
        Lists::of(self.surfaces.len(), (0..).zip(&self.fates).filter_map(on_surface).collect())
    }

    /// Gives the facets of each surface to a larger neighbour on which they all lie. A face is found in
    /// pieces if one facet across it was refused.
    pub(super) fn merge_twins(&mut self, mosaic: &Mosaic, rules: &Rules) {
        let facets = self.facets();
        let rank = |surface: u32| (facets[surface].len(), surface);
        let mut largest_first: Vec<u32> = (0..self.surfaces.len() as u32).collect();
        largest_first.sort_unstable_by_key(|&surface| std::cmp::Reverse(rank(surface)));
        for own in largest_first {
            let around = facets[own].iter().flat_map(|&facet| mosaic.around(facet));
            let mut larger: Vec<u32> =
                around.filter_map(|next| self.fate(next).surface()).collect();
            larger.retain(|&other| rank(other) > rank(own));
            larger.sort_unstable();
            larger.dedup();
            let holds = |other: u32, facet: u32| {
                self.surface(other).greatest_distance(mosaic.positions(facet))
                    <= rules.stray_tolerance(mosaic.facet(facet).width)
            };
            let is_twin = |other: &u32| facets[own].iter().all(|&facet| holds(*other, facet));
            if let Some(twin) = larger.into_iter().find(is_twin) {
                self.set(&facets[own], Fate::On(twin));
            }
        }
    }
}
