//! A mesh as a wireframe view draws it: lines along its feature edges.

use glam::{DVec3, Vec3};
use pick_geometry::bvh::Around;
use pick_geometry::order::sort_short;
use pick_geometry::triangle;

use crate::Mesh;
use crate::tracing::Tracing;

impl Mesh {
    /// Its feature edges as a mesh of lines, each numbered as a triangle that it borders. An edge between two
    /// features is there once for each. The whole mesh is traced for it, once.
    #[cold]
    pub(crate) fn wireframe(&self) -> &Self {
        self.wireframe.get(|| {
            let (mut ends, mut triangles) = (Vec::new(), Vec::new());
            for edge in self.feature_edges() {
                for triangle in self.triangles_at(edge[0].midpoint(edge[1])) {
                    ends.extend(edge.map(DVec3::as_vec3));
                    triangles.push(triangle);
                }
            }
            Box::new(self.lines_beside(&ends, &triangles))
        })
    }

    fn feature_edges(&self) -> Vec<[DVec3; 2]> {
        let tracing = Tracing::plain(self);
        let mut edges = Vec::new();
        for part in 0..self.parts().map_or(1, |parts| parts.parts().len() as u32) {
            let shape = self.parts().map_or_else(|| tracing.whole(), |all| tracing.part(all, part));
            edges.extend(shape.features.edges().iter().map(|edge| edge.ends));
        }
        edges
    }

    /// The numbers of the triangles that are nearest to a point: one for each feature that meets there, and at least one.
    fn triangles_at(&self, point: DVec3) -> Vec<u32> {
        let (triangles, slack) = (self.traceable().triangles, self.known_rules().slack);
        let mut near: Vec<(f64, u32)> = Vec::new();
        let reach = self.tree.walk(&Around::point(point), [0.0, f64::INFINITY], |run, reach| {
            for index in run {
                let corners = triangles[index].map(Vec3::as_dvec3);
                let distance = triangle::distance(corners, triangle::normal(corners), point);
                near.push((distance, self.source_index.at(index)));
                *reach = reach.min(distance + slack);
            }
        });
        near.retain(|(distance, _)| *distance <= reach);
        sort_short(&mut near, |a, b| a.0.total_cmp(&b.0));
        let mut found: Vec<u32> = Vec::new();
        for (_, triangle) in near {
            let is_new =
                found.iter().all(|&other| self.feature_id(other) != self.feature_id(triangle));
            found.extend(is_new.then_some(triangle));
        }
        if found.is_empty() { vec![0] } else { found }
    }
}
