//! The cylinders, cones and spheres among a mesh's facets.
//!
//! Each facet in turn starts a *seed*, a short path over the facets most like it, and among those
//! across the longest joins, which on a cylinder or a cone are its rulings. Each kind of surface that
//! fits the seed is grown into a [`Round`].
//!
//! Fits are cheap to come by: any three symmetric facets lie on a cylinder, and so does a short
//! stretch of any smooth surface. A true face fits exactly, has facets that turn alike, and does not
//! [`drift`] at its border.

use std::borrow::Borrow;

use glam::DVec3;
use smallvec::SmallVec;

use super::claims::{Claims, Fate};
use super::drift;
use super::facets::LIKE_AREA_RATIO;
use super::mosaic::Mosaic;
use super::round::{Round, SURE_SPAN};
use super::rules::Rules;
use crate::order::sort_rising;
use crate::surface::Surface;

/// A cone has six unknowns, and two more points test it.
const SEED_POINTS: usize = 8;
const MIN_FACETS: usize = 3;
/// So many facets are no coincidence of symmetry. Fewer wait until all these are found.
const SURE_FACETS: usize = 6;
/// Any two circles of a cone lie on a sphere too, and so do four that are symmetric. A sphere must
/// cover more bands than those.
const SPHERE_FACET_RATIO: f64 = 3.5;
/// Facets whose areas differ by less than this factor are most likely of one face.
const EQUAL_AREA_RATIO: f64 = 1.05;

pub(super) fn find(mosaic: &Mosaic, rules: &Rules) -> Claims {
    let mut search = Search { mosaic, rules, claims: Claims::none(mosaic) };
    let mut starts: Vec<u32> = (0..mosaic.facets.len() as u32).collect();
    starts.retain(|&facet| mosaic.neighbours[facet].len() >= 2);
    starts.sort_unstable_by(|&a, &b| mosaic.facet(b).area.total_cmp(&mosaic.facet(a).area));

    // The seed of a triangle is much like its neighbour's, so few of those are tried.
    let mut is_tried = vec![false; mosaic.facets.len()];
    let mut unsure: Vec<Round<'_>> = Vec::new();
    for start in starts {
        if search.claims.fate(start) != Fate::Flat
            || (is_tried[start as usize] && mosaic.is_triangle(start))
        {
            continue;
        }
        let Some(seed) = search.seed(start) else { continue };
        seed.facets.iter().for_each(|&facet| is_tried[facet as usize] = true);
        match search.best_round(&seed) {
            Some(round) if round.facets.len() >= SURE_FACETS => search.settle(&round),
            round => unsure.extend(round.filter(|round| round.even_facets() >= MIN_FACETS)),
        }
    }
    sort_rising(&mut unsure, |round| -(round.facets.len() as f64));
    for round in unsure {
        if round.facets.iter().all(|&facet| search.is_free(facet)) {
            search.settle(&round);
        }
    }
    search.claims
}

struct Search<'a> {
    mosaic: &'a Mosaic,
    rules: &'a Rules,
    claims: Claims,
}

impl<'a> Search<'a> {
    fn is_free(&self, facet: u32) -> bool {
        self.claims.fate(facet).surface().is_none()
    }

    /// A path of free facets with `start` in its middle. `None` if it gives too few points.
    fn seed(&self, start: u32) -> Option<Seed> {
        let (mosaic, mut seed) = (self.mosaic, Seed::default());
        seed.add(mosaic, start, DVec3::ZERO);
        // The path's ends, as indices into the seed. They grow by turns.
        let mut ends: SmallVec<[usize; 2]> = SmallVec::from([0, 0]);
        while seed.facets.len() < MIN_FACETS || seed.points.len() < SEED_POINTS {
            let end = ends.pop()?;
            let from = mosaic.facet(seed.facets[end]);
            let onward = mosaic.around(seed.facets[end]);
            let unlikeness = |next: &u32| {
                let ratio = mosaic.facet(*next).area_ratio(from);
                [EQUAL_AREA_RATIO, LIKE_AREA_RATIO].map(|limit| ratio > limit)
            };
            let free = onward
                .take(SEED_POINTS)
                .filter(|next| self.is_free(*next) && !seed.facets.contains(next));
            if let Some(next) = free.min_by_key(unlikeness) {
                ends.insert(0, seed.facets.len());
                seed.add(mosaic, next, seed.normals[end]);
            }
        }
        Some(seed)
    }

    fn grow(&self, seed: &Seed, surface: Option<Surface>) -> Option<Round<'a>> {
        Round::grow(self.mosaic, self.rules, surface?, &seed.facets, |facet| self.is_free(facet))
    }

    /// Of the surfaces that fit a seed, the one that covers most. The simpler has the benefit of doubt.
    fn best_round(&self, seed: &Seed) -> Option<Round<'a>> {
        let cylinder = self.grow(seed, Surface::cylinder_through(&seed.points, &seed.normals));
        let sphere = self.grow(seed, Surface::sphere_through(&seed.points));
        let cone = if seed.is_settled_by(cylinder.as_ref()) {
            None
        } else {
            self.best_cone(seed, cylinder.as_ref(), sphere.as_ref())
        };
        let ruled = larger(cylinder, cone);
        if size(sphere.as_ref()) > SPHERE_FACET_RATIO * size(ruled.as_ref()) {
            sphere.filter(|round| !round.is_strip())
        } else {
            ruled
        }
    }

    /// A few facets show a cone's axis poorly. So it is also taken from all that fit anything, and from
    /// the flat face beside them, to which a chamfer's axis is square.
    fn best_cone(
        &self,
        seed: &Seed,
        cylinder: Option<&Round<'a>>,
        sphere: Option<&Round<'a>>,
    ) -> Option<Round<'a>> {
        let mut cone = larger(
            self.grow(seed, larger(cylinder, sphere).and_then(Round::cone_instead)),
            self.grow(seed, Surface::cone_through(&seed.points, &seed.normals)),
        );
        if !seed.is_settled_by(cone.as_ref()) {
            let (facets, points) = match larger(cylinder, cone.as_ref()) {
                Some(round) => (&round.facets[..], round.points()),
                None => (&seed.facets[..], seed.points.to_vec()),
            };
            let upright =
                self.flat_beside(facets).and_then(|axis| Surface::cone_along(axis, &points));
            cone = larger(cone, self.grow(seed, upright));
        }
        cone.map(Round::straightened)
    }

    /// The normal of the largest facet beside some, if it is nothing like them.
    fn flat_beside(&self, facets: &[u32]) -> Option<DVec3> {
        let area = |facet: &u32| self.mosaic.facet(*facet).area;
        let around = facets.iter().flat_map(|&facet| self.mosaic.around(facet));
        let largest = around.max_by(|a, b| area(a).total_cmp(&area(b)))?;
        let is_unlike = facets.iter().all(|facet| area(&largest) > LIKE_AREA_RATIO * area(facet));
        is_unlike.then(|| self.mosaic.facet(largest).normal)
    }

    /// Gives a round's facets their fate.
    fn settle(&mut self, round: &Round<'_>) {
        if round.whole_span() >= SURE_SPAN || drift::ends_abruptly(round) {
            let upright = self.flat_beside(&round.facets).and_then(|axis| round.upright(axis));
            self.claims.add(upright.unwrap_or_else(|| round.truest_surface()), round);
        } else {
            self.claims.set(&round.facets, Fate::Drifting);
        }
    }
}

fn size(round: Option<&Round<'_>>) -> f64 {
    round.map_or(0.0, |round| round.facets.len() as f64)
}

/// The one with more facets, or else the first.
fn larger<'a, R: Borrow<Round<'a>>>(first: Option<R>, second: Option<R>) -> Option<R> {
    let size = |round: &Option<R>| size(round.as_ref().map(R::borrow));
    if size(&second) > size(&first) { second } else { first }
}

#[derive(Default)]
struct Seed {
    facets: SmallVec<[u32; 8]>,
    /// Of each facet, all to one side.
    normals: SmallVec<[DVec3; 8]>,
    points: SmallVec<[DVec3; 16]>,
}

impl Seed {
    /// Whether a round that grew from it is so good that no other need be tried.
    fn is_settled_by(&self, round: Option<&Round<'_>>) -> bool {
        round.is_some_and(|round| round.facets.len() > 2 * self.facets.len() && round.is_exact())
    }

    /// Adds a facet, with its normal to the side of `beside`.
    fn add(&mut self, mosaic: &Mosaic, facet: u32, beside: DVec3) {
        let normal = mosaic.facet(facet).normal;
        self.facets.push(facet);
        self.normals.push(if normal.dot(beside) < 0.0 { -normal } else { normal });
        // A facet at the end of a face has only one join, and so must vouch for its other corners.
        let is_last = mosaic.neighbours[facet].len() == 1;
        let corners = &mosaic.corners[facet];
        for corner in corners.iter().step_by(corners.len().div_ceil(SEED_POINTS)) {
            if (corner.is_joined || is_last) && !self.points.contains(&corner.position) {
                self.points.push(corner.position);
            }
        }
    }
}
