//! One thread's rays, and the time to the first, beside the Rust raycasters. These get the same
//! triangles, baked to f32, and cull no back faces, so nor do we.

use anyhow::{Result, ensure};
use obvhs::triangle::Triangle;
use parry3d::query::RayCast;
use snappick::glam::Vec3;
use snappick::{Filter, Pick, Picker, Ray, Scene};
use snappick_benches::{Building, cursors_that_hit, scene_of_files};

use crate::table::Goal::{AtLeast, AtMost, Report};
use crate::table::{Table, each, median, timed};

/// The distance along a ray.
type Cast<'a> = &'a dyn Fn(&Ray) -> Option<f64>;

fn baked(scene: &Scene) -> Vec<[f32; 3]> {
    let mut corners = Vec::new();
    for (id, model) in scene.models() {
        for instance in model.instances() {
            let world_from_mesh =
                scene.transform(id).unwrap_or_default() * instance.model_from_mesh();
            let in_world =
                |v: &Vec3| world_from_mesh.transform_point3(v.as_dvec3()).as_vec3().to_array();
            corners.extend(
                instance.mesh().primitives().flat_map(|(_, triangle)| triangle).map(in_world),
            );
        }
    }
    corners
}

pub(crate) fn run(building: &Building, table: &mut Table) -> Result<()> {
    let Building { scene, camera, files, .. } = building;
    let (view, corners, both_sides) =
        (camera.view(), baked(scene), Filter::default().with_two_sided(true));
    let cursors = cursors_that_hit(scene, camera, 20_000);
    let rays: Vec<Ray> = cursors.iter().filter_map(|at| view.ray(*at).ok()?).collect();

    let index_with_parry = || {
        let vertices = corners.iter().map(|&corner| corner.into()).collect();
        let indices =
            (0..corners.len() as u32 / 3).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]).collect();
        timed(move || parry3d::shape::TriMesh::new(vertices, indices))
    };
    let indexing = [(); 5].map(|()| index_with_parry().1);
    let to_first_pick = each(&[(); 2], |()| {
        let scene = scene_of_files(files);
        Picker::cpu().query_blocking(&scene, &view, &Pick::at(cursors[0])).map(|_| scene)
    })?;
    table.ratio(
        "File bytes to the first pick / parry3d's indexing",
        median(&to_first_pick),
        median(&indexing),
        AtMost(0.5),
    );

    let parry = index_with_parry().0?;
    let triangle =
        |&[a, b, c]: &[[f32; 3]; 3]| Triangle { v0: a.into(), v1: b.into(), v2: c.into() };
    let triangles: Vec<Triangle> = corners.as_chunks().0.iter().map(triangle).collect();
    let quality = obvhs::BvhBuildParams::medium_build();
    let tree =
        obvhs::cwbvh::builder::build_cwbvh_from_tris(&triangles, quality, &mut Default::default());
    let in_leaf_order: Vec<Triangle> =
        tree.primitive_indices.iter().map(|&i| triangles[i as usize]).collect();

    let in_f32 = |ray: &Ray| [ray.origin(), ray.direction()].map(|v| v.as_vec3().to_array());
    let casts: [Cast<'_>; 3] = [
        &|ray| {
            snappick::cast(scene, ray, &both_sides).map(|hit| std::hint::black_box(hit).distance)
        },
        &|ray| {
            let [origin, direction] = in_f32(ray);
            let ray = parry3d::query::Ray::new(origin.into(), direction.into());
            Some(parry.cast_local_ray_and_get_normal(&ray, f32::MAX, false)?.time_of_impact.into())
        },
        &|ray| {
            let [origin, direction] = in_f32(ray);
            let (ray, mut hit) = (
                obvhs::ray::Ray::new_inf(origin.into(), direction.into()),
                obvhs::ray::RayHit::none(),
            );
            tree.ray_traverse(ray, &mut hit, |ray, id| in_leaf_order[id].intersect(ray))
                .then_some(hit.t.into())
        },
    ];
    for peer in &casts[1..] {
        let agrees =
            |ray: &&Ray| casts[0](ray).zip(peer(ray)).is_some_and(|(a, b)| (a - b).abs() < 0.01);
        ensure!(
            rays.iter().filter(agrees).count() * 100 >= rays.len() * 98,
            "a peer sees another scene"
        );
    }
    // They take turns, so that a slow spell of the machine is shared.
    let mut micros = [(); 3].map(|()| Vec::new());
    for _ in 0..7 {
        for (cast, micros) in casts.iter().zip(&mut micros) {
            micros.push(timed(|| rays.iter().filter_map(cast).sum::<f64>()).1 / rays.len() as f64);
        }
    }
    let [ours, parry, obvhs] = micros.map(|micros| median(&micros));
    table.ratio("parry3d's ray / ours", parry, ours, AtLeast(2.0));
    table.ratio("obvhs's ray / ours", obvhs, ours, Report);
    Ok(())
}
