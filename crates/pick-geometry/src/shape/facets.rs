//! Facets: the largest flat sets of triangles. A flat face is one, and a curved face is many.
//!
//! They are found by region growing, from the widest triangle that is left. The plane follows the
//! mean of all that it has taken, which on a quantised mesh is far truer than any one triangle's.

use std::collections::VecDeque;

use glam::DVec3;

use super::rules::Rules;
use super::topology::{Topology, Triangle};
use super::weld::Side;
use crate::lists::Lists;
use crate::surface::Surface;

/// The facet of a triangle that is too thin to have a plane.
pub(super) const NO_FACET: u32 = u32::MAX;
/// Facets whose areas differ by a greater factor are not of one tessellation.
pub(super) const LIKE_AREA_RATIO: f64 = 4.0;
/// In the mesh's noise. Rounding can stand a sliver on edge, but a real step is a whole one high.
const SLIVER_NOISES: f64 = 0.75;
/// In the mesh's noise. A plane must not lose one triangle in hundreds to rounding, so it takes one
/// that is this far off, as long as that leans by less than [`WIDE_SINE`], which no fillet's does.
const WIDE_NOISES: f64 = 2.5;
const WIDE_SINE: f64 = 0.03;
/// In radians. However small two facets are, they make a crease at 20° over the crease angle.
const MAX_DOUBT: f64 = 0.17;

#[derive(Clone, Copy, Debug)]
pub(super) struct Facet {
    pub(super) centroid: DVec3,
    /// Unit length, to either side.
    pub(super) normal: DVec3,
    pub(super) area: f64,
    /// Of its widest triangle.
    pub(super) width: f64,
    /// That triangle.
    pub(super) seed: u32,
}

impl Facet {
    pub(super) const fn plane(&self) -> Surface {
        Surface::Plane { point: self.centroid, normal: self.normal }
    }

    /// The greater area over the lesser.
    pub(super) fn area_ratio(&self, other: &Self) -> f64 {
        self.area.max(other.area) / self.area.min(other.area)
    }
}

/// A triangle's neighbour.
#[derive(Clone, Copy)]
struct Link {
    triangle: u32,
    /// −1 if it is wound the other way, and else 1.
    winding: f64,
}

/// The facets, and that of each triangle. Every triangle's normal becomes its facet's. Only
/// triangles that `belong_together` share one.
pub(super) fn grow(
    topology: &mut Topology,
    rules: &Rules,
    belong_together: impl Fn(u32, u32) -> bool,
) -> (Vec<Facet>, Vec<u32>) {
    let links = links(topology, rules);
    let width = |index: &u32| topology.triangles[*index as usize].width;
    let mut seeds: Vec<u32> = (0..topology.triangles.len() as u32).collect();
    seeds.retain(|index| width(index) > rules.rounding);
    seeds.sort_unstable_by(|a, b| width(b).total_cmp(&width(a)));

    let (mut facets, mut facet_of) = (Vec::new(), vec![NO_FACET; topology.triangles.len()]);
    let (mut open, mut members, mut refused) = (VecDeque::new(), Vec::new(), Vec::new());
    for seed in seeds {
        if facet_of[seed as usize] != NO_FACET {
            continue;
        }
        let mut growing = Growing::new(topology, seed);
        // What a rough first plane has refused may fit the final one, so that is tried again.
        refused.clear();
        refused.push(Link { triangle: seed, winding: 1.0 });
        for _ in 0..2 {
            open.extend(refused.drain(..));
            while let Some(link @ Link { triangle, winding }) = open.pop_front() {
                if facet_of[triangle as usize] != NO_FACET || !belong_together(seed, triangle) {
                    continue;
                }
                if growing.takes(topology, &topology.triangles[triangle as usize], winding, rules) {
                    facet_of[triangle as usize] = facets.len() as u32;
                    members.push(link);
                    open.extend(
                        links[triangle]
                            .iter()
                            .map(|next| Link { winding: winding * next.winding, ..*next }),
                    );
                } else {
                    refused.push(link);
                }
            }
        }
        let facet = growing.facet;
        for Link { triangle, winding } in members.drain(..) {
            let member = &mut topology.triangles[triangle as usize];
            member.normal = facet.normal * winding;
            member.doubt = (rules.noise / facet.width).min(MAX_DOUBT);
        }
        facets.push(facet);
    }
    (facets, facet_of)
}

/// Each triangle's neighbours, in its surface or across a crease.
fn links(topology: &Topology, rules: &Rules) -> Lists<Link> {
    let mut links = Vec::with_capacity(topology.welded.sides.len());
    let mut link = |a: &Side, b: &Side, agree: bool| {
        let winding = if agree { 1.0 } else { -1.0 };
        links.extend(
            [[a, b], [b, a]].map(|[from, to]| (from.face, Link { triangle: to.face, winding })),
        );
    };
    for sides in topology.welded.edges() {
        if let [a, b] = sides {
            link(a, b, a.from != b.from);
        } else if topology.is_smooth(sides, rules.smooth_cosine) {
            // A surface that is there twice over: its layers become one.
            for (i, a) in sides.iter().enumerate() {
                for b in &sides[..i] {
                    link(a, b, topology.triangle(a).normal.dot(topology.triangle(b).normal) > 0.0);
                }
            }
        }
    }
    Lists::of(topology.triangles.len(), links)
}

/// A facet, with the sum that its normal is the mean of.
struct Growing {
    facet: Facet,
    area_normal: DVec3,
}

impl Growing {
    fn new(topology: &Topology, seed: u32) -> Self {
        let first = &topology.triangles[seed as usize];
        let centroid = topology.corners(first)[0];
        let facet = Facet { centroid, normal: first.normal, area: 0.0, width: first.width, seed };
        Self { facet, area_normal: DVec3::ZERO }
    }

    /// Adds a triangle if it lies in the plane, and says whether it did.
    fn takes(&mut self, topology: &Topology, next: &Triangle, winding: f64, rules: &Rules) -> bool {
        let (facet, corners) = (&mut self.facet, topology.corners(next));
        let tolerance = if winding * next.normal.dot(facet.normal) >= rules.smooth_cosine {
            rules.tolerance(next.width).max((WIDE_NOISES * rules.noise).min(WIDE_SINE * next.width))
        } else if next.width <= rules.noise {
            SLIVER_NOISES * rules.noise
        } else {
            return false;
        };
        if facet.area > 0.0
            && corners
                .iter()
                .any(|corner| facet.normal.dot(*corner - facet.centroid).abs() > tolerance)
        {
            return false;
        }
        facet.area += next.area;
        facet.centroid =
            facet.centroid.lerp(corners.iter().sum::<DVec3>() / 3.0, next.area / facet.area);
        self.area_normal += next.normal * (winding * next.area);
        facet.normal = self.area_normal.normalize_or(facet.normal);
        true
    }
}
