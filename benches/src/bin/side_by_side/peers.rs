//! What the peers among ray casters are given, and obvhs, which also sets the length of a frame.

use std::sync::Arc;

use obvhs::cwbvh::CwBvh;
use obvhs::triangle::Triangle;
use snappick::glam::{DAffine3, Vec3};
use snappick::{Mesh, MeshKind, Ray, Scene};
use snappick_benches::cursors_that_hit;
use snappick_testkit::LookAt;

use crate::table::timed;

/// Each instance of triangles, with its `world_from_mesh`.
pub(crate) fn placed_meshes(scene: &Scene) -> impl Iterator<Item = (&Arc<Mesh>, DAffine3)> {
    let all = scene.models().flat_map(|(id, model)| {
        let world_from_model = scene.transform(id).unwrap_or_default();
        model.instances().iter().map(move |i| (i.mesh(), world_from_model * i.model_from_mesh()))
    });
    all.filter(|(mesh, _)| mesh.kind() == MeshKind::Triangles && !mesh.is_empty())
}

/// The corners of every triangle, in the world.
pub(crate) fn baked(scene: &Scene) -> Vec<[f32; 3]> {
    let mut corners = Vec::new();
    for (mesh, world_from_mesh) in placed_meshes(scene) {
        let in_world =
            |v: &Vec3| world_from_mesh.transform_point3(v.as_dvec3()).as_vec3().to_array();
        corners.extend(mesh.primitives().flat_map(|(_, triangle)| triangle).map(in_world));
    }
    corners
}

/// The origin and the direction.
pub(crate) fn in_f32(ray: &Ray) -> [[f32; 3]; 2] {
    [ray.origin(), ray.direction()].map(|v| v.as_vec3().to_array())
}

/// Enough that they do not all stay in the processor's caches.
pub(crate) fn rays_that_hit(scene: &Scene, camera: &LookAt) -> Vec<Ray> {
    let (view, cursors) = (camera.view(), cursors_that_hit(scene, camera, 20_000));
    cursors.iter().filter_map(|at| view.ray(*at).ok()?).collect()
}

/// The mean time of a ray in µs. `cast` gives the distance along it.
pub(crate) fn micros_per_ray(rays: &[Ray], cast: impl Fn(&Ray) -> Option<f64>) -> f64 {
    timed(|| rays.iter().filter_map(cast).sum::<f64>()).1 / rays.len() as f64
}

pub(crate) struct Obvhs {
    tree: CwBvh,
    in_leaf_order: Vec<Triangle>,
}

impl Obvhs {
    pub(crate) fn new(corners: &[[f32; 3]]) -> Self {
        let triangle =
            |&[a, b, c]: &[[f32; 3]; 3]| Triangle { v0: a.into(), v1: b.into(), v2: c.into() };
        let triangles: Vec<Triangle> = corners.as_chunks().0.iter().map(triangle).collect();
        let quality = obvhs::BvhBuildParams::medium_build();
        let tree = obvhs::cwbvh::builder::build_cwbvh_from_tris(
            &triangles,
            quality,
            &mut Default::default(),
        );
        let in_leaf_order = tree.primitive_indices.iter().map(|&i| triangles[i as usize]).collect();
        Self { tree, in_leaf_order }
    }

    pub(crate) fn cast(&self, ray: &Ray) -> Option<f64> {
        let [origin, direction] = in_f32(ray);
        let ray = obvhs::ray::Ray::new_inf(origin.into(), direction.into());
        let mut hit = obvhs::ray::RayHit::none();
        self.tree
            .ray_traverse(ray, &mut hit, |ray, id| self.in_leaf_order[id].intersect(ray))
            .then_some(hit.t.into())
    }
}
