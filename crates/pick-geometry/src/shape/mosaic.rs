//! The facets of a mesh, and how they border on each other below the crease angle.
//!
//! Every question of faces is one about these *joins*. A mesh of boxes has none.

use glam::DVec3;

use super::facets::{self, Facet};
use super::rules::Rules;
use super::topology::Topology;
use super::weld::Side;
use crate::lists::{Contact, Lists};

/// A smooth edge between two facets.
#[derive(Clone, Copy, Debug)]
pub(super) struct Join {
    pub(super) ends: [DVec3; 2],
    pub(super) facets: [u32; 2],
    /// The unit direction into each.
    pub(super) inward: [DVec3; 2],
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Corner {
    pub(super) point: u32,
    pub(super) position: DVec3,
    /// Whether a join ends here. Such a corner is on the true surface, whereas one that a later cut
    /// has made is only on the facet.
    pub(super) is_joined: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Neighbour {
    pub(super) facet: u32,
    /// Of all the joins with it.
    pub(super) length: f64,
}

impl Contact for Neighbour {
    fn other(&self) -> u32 {
        self.facet
    }

    fn length(&self) -> f64 {
        self.length
    }

    fn merge(&mut self, more: &Self) {
        self.length += more.length;
    }
}

#[derive(Debug)]
pub(super) struct Mosaic {
    pub(super) facets: Vec<Facet>,
    pub(super) facet_of_triangle: Vec<u32>,
    pub(super) joins: Vec<Join>,
    /// Of each facet that has a join: the points of its border.
    pub(super) corners: Lists<Corner>,
    /// Of each facet, the longest border first.
    pub(super) neighbours: Lists<Neighbour>,
}

impl Mosaic {
    /// Only triangles that `belong_together` share a facet.
    pub(super) fn new(
        topology: &mut Topology,
        rules: &Rules,
        belong_together: impl Fn(u32, u32) -> bool,
    ) -> Self {
        let (facets, facet_of_triangle) = facets::grow(topology, rules, belong_together);
        let facet = |side: &Side| facet_of_triangle[side.face as usize];
        let (mut joins, mut corners) = (Vec::new(), Vec::new());
        for sides in topology.welded.edges() {
            let is_joined = topology.is_smooth(sides, rules.smooth_cosine);
            if is_joined {
                let Some(other) = sides.iter().find(|side| facet(side) != facet(&sides[0])) else {
                    continue;
                };
                let pair = [&sides[0], other];
                let inward = pair.map(|side| topology.inward(side));
                joins.push(Join {
                    ends: topology.welded.ends(other),
                    facets: pair.map(facet),
                    inward,
                });
            }
            for side in sides {
                corners.extend([side.from, side.to].map(|point| (facet(side), point, !is_joined)));
            }
        }
        let neighbours = neighbours(facets.len(), &joins);
        corners.retain(|(facet, ..)| !neighbours[*facet].is_empty());
        corners.sort_unstable();
        corners.dedup_by_key(|(facet, point, _)| (*facet, *point));
        let corner = |(facet, point, is_free): (u32, u32, bool)| {
            (
                facet,
                Corner {
                    point,
                    position: topology.welded.points[point as usize],
                    is_joined: !is_free,
                },
            )
        };
        let corners = Lists::of_sorted(facets.len(), corners.into_iter().map(corner));
        Self { facets, facet_of_triangle, joins, corners, neighbours }
    }

    /// The facets beside one, the longest border first.
    pub(super) fn around(&self, facet: u32) -> impl Iterator<Item = u32> {
        self.neighbours[facet].iter().map(|next| next.facet)
    }

    pub(super) fn facet(&self, index: u32) -> &Facet {
        &self.facets[index as usize]
    }

    pub(super) fn positions(&self, facet: u32) -> impl Iterator<Item = DVec3> + Clone {
        self.corners[facet].iter().map(|corner| corner.position)
    }

    pub(super) fn is_triangle(&self, facet: u32) -> bool {
        self.corners[facet].len() == 3
    }
}

fn neighbours(facet_count: usize, joins: &[Join]) -> Lists<Neighbour> {
    let mut all: Vec<(u32, Neighbour)> = Vec::with_capacity(2 * joins.len());
    for &Join { ends: [from, to], facets: [a, b], .. } in joins {
        let length = from.distance(to);
        all.extend([(a, Neighbour { facet: b, length }), (b, Neighbour { facet: a, length })]);
    }
    Lists::of_contacts(facet_count, all)
}
