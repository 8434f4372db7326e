//! A mesh as a wireframe view draws it: lines along its feature edges.

use glam::{DVec3, Vec3};
use pick_geometry::bvh::Around;
use pick_geometry::triangle;

use super::{Extras, Mesh, MeshKind, SpriteSize};
use crate::tracing::Tracing;

impl Mesh {
    /// Its feature edges as a mesh of lines, each numbered as a triangle that it borders. The whole mesh
    /// is traced for it, once.
    pub(crate) fn wireframe(&self) -> &Self {
        self.wireframe.get(|| {
            let ends = self.feature_edges();
            let mut lines = Self::new(MeshKind::Lines, &ends, SpriteSize::Pixels([1.0; 2]))
                .expect("there are no more edges than an id pixel can name");
            let beside =
                lines.primitives().map(|(_, ends)| self.triangle_at(ends[0].midpoint(ends[1])));
            lines.source_index = beside.collect::<Vec<u32>>().into();
            lines.extras = self.extras.as_deref().map(|own| {
                Box::new(Extras { feature_ids: own.feature_ids.clone(), ..Extras::default() })
            });
            Box::new(lines)
        })
    }

    /// Both ends of each.
    fn feature_edges(&self) -> Vec<Vec3> {
        let tracing = Tracing::plain(self);
        let mut ends = Vec::new();
        for part in 0..self.parts().map_or(1, |parts| parts.parts().len() as u32) {
            let shape = self.parts().map_or_else(|| tracing.whole(), |all| tracing.part(all, part));
            ends.extend(
                shape.features.edges().iter().flat_map(|edge| edge.ends).map(DVec3::as_vec3),
            );
        }
        ends
    }

    /// The number of the triangle that is nearest to a point.
    fn triangle_at(&self, point: Vec3) -> u32 {
        let (point, triangles) = (point.as_dvec3(), self.traceable().triangles);
        let mut nearest = 0;
        self.tree.walk(&Around::point(point), [0.0, f64::INFINITY], |run, least| {
            for index in run {
                let corners = triangles[index].map(Vec3::as_dvec3);
                let distance = triangle::distance(corners, triangle::normal(corners), point);
                if distance < *least {
                    (nearest, *least) = (self.source_index.at(index), distance);
                }
            }
        });
        nearest
    }
}
