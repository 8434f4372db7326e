//! The outline that a clip plane cuts from a mesh.

use glam::{DMat3, DVec3, Vec3};
use pick_core::Plane;
use smallvec::SmallVec;

use super::{Features, chains, rules_for};
use crate::bvh::Slab;
use crate::cull::polygon::crossing;
use crate::{Mesh, MeshKind};

/// `plane` is in the mesh's frame. `None` if it cuts no triangle.
pub(super) fn outline(
    mesh: &Mesh,
    plane: &Plane,
    shape: &DMat3,
    crease_degrees: f64,
) -> Option<Features> {
    let [least, greatest] = mesh.bounds().span(plane);
    if mesh.kind() != MeshKind::Triangles || least >= 0.0 || greatest < 0.0 {
        return None;
    }
    let triangles: &[[Vec3; 3]] = mesh.vertices.as_chunks().0;
    let mut segments = Vec::new();
    mesh.tree.walk(&Slab { plane: *plane, thickness: 0.0 }, [0.0, 0.0], |run, _| {
        for triangle in &triangles[run] {
            let corners =
                triangle.map(Vec3::as_dvec3).map(|corner| (corner, plane.distance(corner)));
            let cuts: SmallVec<[DVec3; 2]> = (0..3)
                .map(|i| (corners[i], corners[(i + 1) % 3]))
                .filter(|(a, b)| (a.1 < 0.0) != (b.1 < 0.0))
                .map(|(a, b)| *shape * crossing(a, b))
                .collect();
            segments.extend(cuts.into_inner().ok());
        }
    });
    let rules = rules_for(mesh, shape, crease_degrees);
    (!segments.is_empty()).then(|| Features::new(chains::trace(&segments, &rules)))
}
