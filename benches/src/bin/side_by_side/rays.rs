//! One thread's rays, and the time to the first, beside other ray casters. parry3d and obvhs get the
//! same triangles baked to f32, and Embree the same instances. They cull no back faces, so nor do we.

use anyhow::{Result, ensure};
use parry3d::query::RayCast;
use snappick::{Filter, Pick, Picker, Ray};
use snappick_benches::{Building, cursors_that_hit, scene_of_files};

use crate::embree::{Api, Embree};
use crate::peers::{Obvhs, baked, in_f32, index_with_parry, micros_per_ray, rays_that_hit};
use crate::table::Goal::AtMost;
use crate::table::{Table, each, median};

/// The distance along a ray.
type Cast<'a> = &'a dyn Fn(&Ray) -> Option<f64>;

pub(crate) fn run(building: &Building, embree: &Result<Api>, table: &mut Table) -> Result<()> {
    let (scene, corners) = (&building.scene, baked(&building.scene));
    first_pick(building, &corners, table)?;

    let (parry, obvhs) = (index_with_parry(&corners).0?, Obvhs::new(&corners));
    let embree = match embree {
        Ok(api) => Ok(Embree::new(*api, scene)?),
        Err(error) => Err(error),
    };
    let both_sides = Filter::default().with_two_sided(true);
    let ours: Cast<'_> = &|ray| {
        snappick::cast(scene, ray, &both_sides).map(|hit| std::hint::black_box(hit).distance)
    };
    let by_parry: Cast<'_> = &|ray| {
        let [origin, direction] = in_f32(ray);
        let ray = parry3d::query::Ray::new(origin.into(), direction.into());
        Some(parry.cast_local_ray_and_get_normal(&ray, f32::MAX, false)?.time_of_impact.into())
    };
    for (view, camera) in &building.views[..2] {
        let rays = rays_that_hit(scene, camera);
        let name = |peer: &str| format!("Our ray / {peer}, {view}");
        let mut beside = |peer: &str, cast: Cast<'_>, goal: f64| {
            let [ours, theirs] = race(&rays, [ours, cast])?;
            table.ratio(&name(peer), ours, theirs, AtMost(goal));
            anyhow::Ok(())
        };
        beside("parry3d's", by_parry, 0.5)?;
        beside("obvhs's", &|ray| obvhs.cast(ray), 1.0)?;
        let peer = "Embree's, instanced and robust";
        match &embree {
            Ok(embree) => beside(peer, &|ray| embree.cast(ray), 1.6)?,
            Err(error) => table.skipped(&name(peer), &format!("{error}; see --embree")),
        }
    }
    Ok(())
}

/// The time of a ray for each, if they agree. They take turns, so that a slow spell is shared.
fn race(rays: &[Ray], casts: [Cast<'_>; 2]) -> Result<[f64; 2]> {
    let agrees =
        |ray: &&Ray| casts[0](ray).zip(casts[1](ray)).is_some_and(|(a, b)| (a - b).abs() < 0.01);
    ensure!(
        rays.iter().filter(agrees).count() * 100 >= rays.len() * 98,
        "a peer sees another scene"
    );
    let rounds = [(); 9].map(|()| casts.map(|cast| micros_per_ray(rays, cast)));
    Ok([0, 1].map(|caster| median(&rounds.map(|round| round[caster]))))
}

fn first_pick(building: &Building, corners: &[[f32; 3]], table: &mut Table) -> Result<()> {
    let Building { scene, camera, files, .. } = building;
    let (view, pick) = (camera.view(), Pick::at(cursors_that_hit(scene, camera, 1)[0]));
    let indexing = [(); 5].map(|()| index_with_parry(corners).1);
    let to_first_pick = each(&[(); 2], |()| {
        let scene = scene_of_files(files);
        Picker::cpu().query_blocking(&scene, &view, &pick).map(|_| scene)
    })?;
    table.ratio(
        "File bytes to the first pick / parry3d's indexing",
        median(&to_first_pick),
        median(&indexing),
        AtMost(0.5),
    );
    Ok(())
}
