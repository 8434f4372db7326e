//! The flat face of which a triangle is a part.

use glam::{DMat3, DVec3, Vec3};
use pick_core::Plane;
use rustc_hash::FxHashMap;

use super::chains::straighten;
use super::weld::Welded;
use super::{DEFAULT_CREASE_DEGREES, rules_for};
use crate::bvh::Slab;
use crate::cull::polygon::area_normal;
use crate::cull::{Placed, Planes, clip_polygon};

/// Triangles of one face lean by less than about a quarter of a degree.
pub(super) const FLAT_COSINE: f64 = 0.999_99;

impl Placed<'_> {
    /// The rings around the triangles that are joined to `primitive` in its plane, as the clip
    /// planes leave them: the outer ring, counter-clockwise from the front, and then the holes.
    pub fn face_rings(&self, primitive: u32) -> Vec<Vec<DVec3>> {
        let triangles = self.in_full().triangles();
        let corners = |primitive: usize| triangles[primitive].map(Vec3::as_dvec3);
        let seed = corners(primitive as usize);
        let Ok(plane) = Plane::through(seed[0], area_normal(&seed)) else { return Vec::new() };
        let noise = rules_for(self.mesh(), &DMat3::IDENTITY, DEFAULT_CREASE_DEGREES).noise;
        let planes: Planes =
            self.section_planes().map(|p| p.in_frame(&self.world_from_mesh)).collect();

        // A small seed gives its plane only roughly, hence the thickness.
        let thickness = 1e-3 * self.mesh().bounds().size().length();
        let mut welded = Welded::default();
        self.mesh().tree.walk(&Slab { plane, thickness }, [0.0, 0.0], |run, _| {
            for face in run {
                let polygon = clip_polygon(&corners(face), &planes);
                if area_normal(&polygon).normalize_or_zero().dot(plane.normal()) >= FLAT_COSINE {
                    welded.add_face(face as u32, &polygon);
                }
            }
        });
        welded.close_cracks(noise, |_, _| false);

        let mut rings: Vec<Vec<DVec3>> = (rings(&welded, primitive).iter())
            .map(|ring| straighten(ring, noise).split_off(1))
            .filter(|ring| ring.len() >= 3)
            .collect();
        let area = |ring: &Vec<DVec3>| area_normal(ring).length();
        rings.sort_by(|a, b| area(b).total_cmp(&area(a)));
        for ring in &mut rings {
            ring.iter_mut().for_each(|p| *p = self.world_from_mesh.transform_point3(*p));
            if self.is_mirrored() {
                ring.reverse();
            }
        }
        rings
    }
}

/// The closed boundaries of the faces joined to `seed`, each with its first point again at the end.
fn rings(welded: &Welded, seed: u32) -> Vec<Vec<DVec3>> {
    let mut neighbours: FxHashMap<u32, Vec<u32>> = FxHashMap::default();
    for pair in welded.edges().flat_map(|sides| sides.windows(2)) {
        neighbours.entry(pair[0].face).or_default().push(pair[1].face);
        neighbours.entry(pair[1].face).or_default().push(pair[0].face);
    }
    let mut joined = rustc_hash::FxHashSet::from_iter([seed]);
    let mut open = vec![seed];
    while let Some(face) = open.pop() {
        let next = neighbours.remove(&face).unwrap_or_default();
        open.extend(next.into_iter().filter(|&face| joined.insert(face)));
    }

    let mut onward: std::collections::BTreeMap<u32, Vec<u32>> = Default::default();
    for sides in welded.edges().filter(|sides| joined.contains(&sides[0].face)) {
        if sides.iter().all(|side| side.from == sides[0].from) {
            onward.entry(sides[0].from).or_default().push(sides[0].to);
        }
    }
    let mut rings = Vec::new();
    for start in onward.keys().copied().collect::<Vec<u32>>() {
        let mut ring = vec![start];
        while let Some(next) = onward.get_mut(&ring[ring.len() - 1]).and_then(Vec::pop) {
            ring.push(next);
            if next == start {
                rings.push(ring.drain(..).map(|point| welded.points[point as usize]).collect());
                ring.push(start);
            }
        }
    }
    rings
}
