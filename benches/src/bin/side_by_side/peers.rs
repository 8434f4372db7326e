//! What the peers among ray casters are given, and obvhs, which also sets the length of a frame.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use obvhs::cwbvh::CwBvh;
use obvhs::triangle::Triangle;
use parry3d::shape::TriMesh;
use snappick::glam::{DAffine3, DVec3, Vec3};
use snappick::{ItemId, Mesh, MeshKind, Ray, Scene};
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

/// Each item's triangles, in the world.
pub(crate) fn triangles_by_item(scene: &Scene) -> BTreeMap<ItemId, Vec<[DVec3; 3]>> {
    let mut items: BTreeMap<ItemId, Vec<[DVec3; 3]>> = BTreeMap::new();
    for (id, model) in scene.models() {
        let world_from_model = scene.transform(id).unwrap_or_default();
        for instance in model.instances() {
            let world_from_mesh = world_from_model * instance.model_from_mesh();
            let triangles = instance.mesh().primitives().filter_map(|(_, own)| own.as_array());
            let in_world = |corner: Vec3| world_from_mesh.transform_point3(corner.into());
            let own = items.entry(ItemId::new(id, instance.local_id())).or_default();
            own.extend(triangles.map(|corners| corners.map(in_world)));
        }
    }
    items.retain(|_, triangles| !triangles.is_empty());
    items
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

/// With the time that it took.
pub(crate) fn index_with_parry(corners: &[[f32; 3]]) -> (Result<TriMesh>, f64) {
    let vertices = corners.iter().map(|&corner| corner.into()).collect();
    let indices = (0..corners.len() as u32 / 3).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]).collect();
    timed(move || Ok(TriMesh::new(vertices, indices)?))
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
