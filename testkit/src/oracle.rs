//! Every drawn triangle, baked relative to the eye and tested in a loop.

use snappick::glam::DVec3;
use snappick::{ItemId, MeshKind, Scene, Target};

use crate::LookAt;

pub(crate) struct Part {
    pub(crate) target: Target,
    /// Counter-clockwise from the front.
    pub(crate) triangles: Vec<[DVec3; 3]>,
    pub(crate) two_sided: bool,
    centre: DVec3,
    radius: f64,
}

/// Where a cursor's ray crosses a triangle.
#[derive(Clone, Copy, Debug)]
pub struct Crossing {
    /// Whose triangle it is.
    pub target: Target,
    /// In the world.
    pub point: DVec3,
    /// Against the ray.
    pub normal: DVec3,
    /// From the ray's origin.
    pub distance: f64,
}

/// Answers for the models of one scene in one view, at full detail.
pub struct Oracle {
    pub(crate) camera: LookAt,
    pub(crate) parts: Vec<Part>,
}

impl Oracle {
    /// Bakes what the scene draws.
    ///
    /// # Panics
    /// If the camera is unusable.
    pub fn new(scene: &Scene, camera: &LookAt, two_sided: bool) -> Self {
        let mut parts = Vec::new();
        for (id, _) in scene.models() {
            let world_from_model = scene.transform(id).expect("the model is in the scene");
            for drawn in scene
                .drawn(id, &camera.view())
                .filter(|d| d.instance.mesh().kind() == MeshKind::Triangles)
            {
                let mut eye_from_mesh = world_from_model * drawn.model_from_mesh;
                eye_from_mesh.translation -= camera.eye;
                let order =
                    if eye_from_mesh.matrix3.determinant() < 0.0 { [0, 2, 1] } else { [0, 1, 2] };
                let triangles: Vec<[DVec3; 3]> = (drawn.instance.mesh().primitives())
                    .map(|(_, corners)| {
                        order.map(|i| eye_from_mesh.transform_point3(corners[i].as_dvec3()))
                    })
                    .collect();
                let corners = triangles.as_flattened();
                let centre = corners.iter().sum::<DVec3>() / corners.len() as f64;
                parts.push(Part {
                    target: ItemId::new(id, drawn.instance.local_id()).into(),
                    two_sided: two_sided || drawn.instance.material().is_two_sided(),
                    radius: corners
                        .iter()
                        .map(|corner| corner.distance(centre))
                        .fold(0.0, f64::max)
                        * 1.001,
                    centre,
                    triangles,
                });
            }
        }
        Self { camera: camera.clone(), parts }
    }

    /// Every crossing under a cursor, nearest first.
    pub fn crossings(&self, cursor: impl Into<[f64; 2]>) -> Vec<Crossing> {
        let (origin, step) = self.camera.line(cursor.into());
        let (direction, planes) = (step.normalize(), self.camera.planes());
        let mut crossings = Vec::new();
        for part in self
            .parts
            .iter()
            .filter(|part| (part.centre - origin).cross(direction).length() <= part.radius)
        {
            for &[a, b, c] in &part.triangles {
                // Cramer's rule for origin + t · direction = a + u · (b − a) + v · (c − a).
                let normal = (b - a).cross(c - a);
                let facing = -direction.dot(normal);
                let moment = (origin - a).cross(direction);
                let (u, v) = ((c - a).dot(moment) / facing, -(b - a).dot(moment) / facing);
                let is_drawn = facing > 1e-9 * normal.length()
                    || (part.two_sided && -facing > 1e-9 * normal.length());
                if is_drawn && u >= 0.0 && v >= 0.0 && u + v <= 1.0 {
                    let distance = (origin - a).dot(normal) / facing;
                    let point = origin + direction * distance;
                    if planes.iter().all(|(normal, offset)| normal.dot(point) + offset >= 0.0) {
                        let normal = normal.normalize() * facing.signum();
                        crossings.push(Crossing {
                            target: part.target,
                            point: self.camera.eye + point,
                            normal,
                            distance,
                        });
                    }
                }
            }
        }
        crossings.sort_by(|a, b| a.distance.total_cmp(&b.distance));
        crossings
    }

    /// The nearest crossing of each item under a cursor, nearest first.
    pub fn drill(&self, cursor: [f64; 2]) -> Vec<Crossing> {
        let mut seen = std::collections::HashSet::new();
        self.crossings(cursor).into_iter().filter(|crossing| seen.insert(crossing.target)).collect()
    }

    /// Whether rays 0.02 px around a cursor all miss, or all land on the plane of the same item.
    pub fn is_stable(&self, [x, y]: [f64; 2]) -> bool {
        let centre = self.crossings([x, y]).first().copied();
        let around = [-0.02, 0.0, 0.02]
            .into_iter()
            .flat_map(|dx| [-0.02, 0.0, 0.02].map(|dy| [x + dx, y + dy]));
        around.map(|cursor| self.crossings(cursor).first().copied()).all(|other| {
            match (centre, other) {
                (Some(a), Some(b)) => {
                    a.target == b.target
                        && (b.point - a.point).dot(a.normal).abs() <= 5e-4
                        && a.normal.dot(b.normal) > 0.9999
                }
                (a, b) => a.is_none() && b.is_none(),
            }
        })
    }

    /// How far a point lies behind the nearest drawn surface on its own ray. 0 if it is in front.
    pub fn depth_behind(&self, point: DVec3) -> f64 {
        let cursor = self.camera.project(point).to_array();
        let (origin, step) = self.camera.line(cursor);
        let distance = (point - self.camera.eye - origin).dot(step.normalize());
        self.crossings(cursor).first().map_or(0.0, |nearest| (distance - nearest.distance).max(0.0))
    }
}
