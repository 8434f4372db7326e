//! Which triangles of a mesh enclose a volume, and which of their sides is outside.
//!
//! 1. Triangles that meet two to an edge make a *skin*, and are turned to agree with each other.
//! 2. A skin with a free border is open. The others make *shells* where they meet on an edge.
//! 3. A shell is closed if each of its edges is run as often one way as the other.
//! 4. One that is inside out is a cavity if a solid holds it, and else is turned round.

use glam::DVec3;
use rustc_hash::FxHashMap;

use super::rules::Rules;
use super::topology::Topology;
use super::weld::Side;
use crate::disjoint_sets::DisjointSets;
use crate::fingerprint::fingerprint;
use crate::order::sort_rising;
use crate::triangle::{self, Sides};
use crate::{Aabb, winding};

/// The closed shells among some triangles.
#[derive(Debug, Default)]
pub struct Solid {
    /// As [`Solid::sign`]. Empty if all have `common_sign`.
    signs: Box<[i8]>,
    common_sign: i8,
    has_open_shells: bool,
    /// A triangle of each shell, closed or not.
    seeds: Box<[u32]>,
}

impl Solid {
    /// Cracks are closed as the rules say. The triangles may be wound either way.
    pub fn of(triangles: impl ExactSizeIterator<Item = [DVec3; 3]> + Clone, rules: &Rules) -> Self {
        let is_copy = copies(triangles.clone());
        let counted = |(corners, is_copy): ([DVec3; 3], bool)| {
            (corners, if is_copy { Sides::default() } else { Sides::ALL })
        };
        let topology = Topology::new(triangles.zip(is_copy).map(counted), rules);
        let mut skins = Skins::of(&topology);
        let mut shells = skins.shells(&topology);
        shells.iter_mut().for_each(|shell| shell.measure(&topology, &skins.signs, rules));
        turn_outside_out(&mut shells, &topology, &mut skins.signs);

        let mut signs = vec![0; topology.triangles.len()];
        for &triangle in shells.iter().filter(|shell| shell.is_closed).flat_map(|s| &s.triangles) {
            signs[triangle as usize] = skins.signs[triangle as usize];
        }
        let common_sign = signs.first().copied().unwrap_or(0);
        let are_alike = signs.iter().all(|&sign| sign == common_sign);
        Self {
            signs: if are_alike { Box::default() } else { signs.into() },
            common_sign,
            has_open_shells: shells.iter().any(|shell| !shell.is_closed),
            seeds: shells.iter().map(|shell| shell.triangles[0]).collect(),
        }
    }

    /// 1 if a triangle's front is the outside of a closed shell, −1 if its back is, and else 0.
    #[inline]
    pub fn sign(&self, triangle: u32) -> i8 {
        self.signs.get(triangle as usize).copied().unwrap_or(self.common_sign)
    }

    /// Whether any shell is closed.
    pub fn has_closed_shells(&self) -> bool {
        self.common_sign != 0 || !self.signs.is_empty()
    }

    /// Whether any is not.
    pub const fn has_open_shells(&self) -> bool {
        self.has_open_shells
    }

    /// A triangle of each shell, closed or not.
    pub fn seeds(&self) -> &[u32] {
        &self.seeds
    }
}

/// Which triangles only repeat another. Two that lie back to back may be the wall between two solids,
/// so they count as one only where all do, as in a mesh that was doubled to show both its sides.
fn copies(triangles: impl ExactSizeIterator<Item = [DVec3; 3]>) -> Vec<bool> {
    let mut first_ways: FxHashMap<u64, [Option<u32>; 2]> = FxHashMap::default();
    first_ways.reserve(triangles.len());
    let mut is_copy = Vec::with_capacity(triangles.len());
    for (index, corners) in (0..).zip(triangles) {
        let [a, b, c] = corners.map(fingerprint);
        let is_rising = u8::from(a < b) + u8::from(b < c) + u8::from(c < a) == 2;
        let ways = first_ways.entry(a.wrapping_add(b).wrapping_add(c)).or_default();
        is_copy.push(*ways[usize::from(is_rising)].get_or_insert(index) != index);
    }
    if first_ways.values().all(|ways| !ways.contains(&None)) {
        for later in first_ways.into_values().filter_map(|[a, b]| a.max(b)) {
            is_copy[later as usize] = true;
        }
    }
    is_copy
}

struct Skins {
    /// For each triangle, the first of its skin.
    firsts: Vec<u32>,
    /// −1 for a triangle that is wound against the greater part of its skin, and else 1.
    signs: Vec<i8>,
}

impl Skins {
    /// Each triangle is two members of a disjoint-set forest: as it is wound, and turned over. An
    /// edge joins the two ways in which its triangles agree.
    fn of(topology: &Topology) -> Self {
        let count = topology.triangles.len() as u32;
        let mut ways = DisjointSets::apart(2 * count);
        for [a, b] in topology.welded.edges().filter_map(|sides| sides.as_array()) {
            let disagree = u32::from(a.from == b.from);
            ways.join(2 * a.face, 2 * b.face + disagree);
            ways.join(2 * a.face + 1, 2 * b.face + 1 - disagree);
        }
        let roots: Vec<usize> = (0..count).map(|index| ways.root(2 * index) as usize).collect();
        let mut areas = vec![0.0; 2 * count as usize];
        roots.iter().zip(&topology.triangles).for_each(|(&root, own)| areas[root] += own.area);
        let sign =
            |&root: &usize| if (areas[root], root ^ 1) > (areas[root ^ 1], root) { 1 } else { -1 };
        Self {
            firsts: roots.iter().map(|&root| root as u32 / 2).collect(),
            signs: roots.iter().map(sign).collect(),
        }
    }

    fn shells(&self, topology: &Topology) -> Vec<Shell> {
        let skin = |side: &Side| self.firsts[side.face as usize];
        let (mut is_open, mut has_sides) =
            (vec![false; self.firsts.len()], vec![false; self.firsts.len()]);
        for sides in topology.welded.edges() {
            is_open[skin(&sides[0]) as usize] |= sides.len() == 1;
            sides.iter().for_each(|side| has_sides[side.face as usize] = true);
        }
        let (mut shells, mut unbalanced) = (DisjointSets::apart(is_open.len() as u32), Vec::new());
        for sides in topology.welded.edges() {
            let mut closed = sides.iter().filter(|side| !is_open[skin(side) as usize]).peekable();
            let Some(first) = closed.peek().map(|side| skin(side)) else { continue };
            let mut balance = 0;
            for side in closed {
                shells.join(first, skin(side));
                balance += i32::from(self.signs[side.face as usize])
                    * if side.from < side.to { 1 } else { -1 };
            }
            unbalanced.extend((balance != 0).then_some(first));
        }
        unbalanced.into_iter().for_each(|skin| is_open[shells.root(skin) as usize] = true);

        let mut members: Vec<(u32, u32)> = (0..self.firsts.len() as u32)
            .filter(|&triangle| has_sides[triangle as usize])
            .map(|triangle| (shells.root(self.firsts[triangle as usize]), triangle))
            .collect();
        members.sort_unstable();
        let shell = |own: &[(u32, u32)]| Shell {
            triangles: own.iter().map(|&(_, triangle)| triangle).collect(),
            is_closed: !is_open[own[0].0 as usize],
            volume: 0.0,
            bounds: Aabb::EMPTY,
        };
        members.chunk_by(|a, b| a.0 == b.0).map(shell).collect()
    }
}

struct Shell {
    triangles: Vec<u32>,
    is_closed: bool,
    /// Negative if it is inside out.
    volume: f64,
    bounds: Aabb,
}

impl Shell {
    /// Each triangle with its sign.
    fn faces<'a>(
        &'a self,
        topology: &'a Topology,
        signs: &'a [i8],
    ) -> impl Iterator<Item = ([DVec3; 3], i8)> + Clone + 'a {
        let face =
            |&own: &u32| (topology.corners(&topology.triangles[own as usize]), signs[own as usize]);
        self.triangles.iter().map(face)
    }

    /// A sheet that was doubled has no free border, but no volume either.
    fn measure(&mut self, topology: &Topology, signs: &[i8], rules: &Rules) {
        if !self.is_closed {
            return;
        }
        self.bounds = Aabb::around(self.faces(topology, signs).flat_map(|(corners, _)| corners));
        let (apex, mut area, mut volume) = (self.bounds.center(), 0.0, 0.0);
        for (corners, sign) in self.faces(topology, signs) {
            volume += f64::from(sign) * triangle::volume_under(corners, apex);
            area += triangle::area(corners);
        }
        (self.volume, self.is_closed) = (volume, volume.abs() > rules.rounding * area / 2.0);
    }
}

/// Turns each inside-out shell round that is in no other, and with it all that it holds.
fn turn_outside_out(shells: &mut [Shell], topology: &Topology, signs: &mut [i8]) {
    sort_rising(shells, |shell| -shell.volume.abs());
    let closed: Vec<&Shell> = shells.iter().filter(|shell| shell.is_closed).collect();
    if closed.iter().all(|shell| shell.volume > 0.0) {
        return;
    }
    let boxes: Vec<Aabb> = closed.iter().map(|shell| shell.bounds).collect();
    // The largest is first, so the least index is the outermost.
    let mut outermost: Vec<usize> = (0..closed.len()).collect();
    crate::bvh::overlaps(&boxes, &boxes, |inner, outer| {
        let holds = || {
            let [a, b, c] =
                topology.corners(&topology.triangles[closed[inner].triangles[0] as usize]);
            winding::among(closed[outer].faces(topology, signs), (a + b + c) / 3.0) != 0
        };
        if outer < outermost[inner] && boxes[outer].union(boxes[inner]) == boxes[outer] && holds() {
            outermost[inner] = outer;
        }
    });
    for (shell, outer) in closed.iter().zip(outermost) {
        if closed[outer].volume < 0.0 {
            shell.triangles.iter().for_each(|&triangle| signs[triangle as usize] *= -1);
        }
    }
}
