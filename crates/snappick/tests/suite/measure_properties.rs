//! Measures of random solids, against brute force, and after a rigid move or a scaling.

use std::sync::Arc;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use snappick::Measure::*;
use snappick::glam::{DAffine3, DQuat, DVec3};
use snappick::*;
use snappick_testkit::Random;
use snappick_testkit::brute::{self, Triangle};
use snappick_testkit::scenes::{cuboid, front_ortho, scene_of, soup};
use snappick_testkit::solids::{Triangles, column, pipe, rock, shifted};

use crate::item;

fn random_solid(random: &mut Random) -> Triangles {
    match random.between(0.0, 5.0) as u8 {
        0 => cuboid([-1.0; 3], [1.0, 0.5, 0.2]),
        1 => pipe(12, [0.7, 1.0], [-1.0, 1.0]),
        2 => [column(5, 0.4, [-1.0, 1.0]), shifted(&column(16, 0.3, [0.0, 1.0]), [1.0, 0.0, 0.0])]
            .concat(),
        _ => rock(*random.pick(&[6, 12]), random),
    }
}

/// Turned, stretched, perhaps sheared and mirrored, and often near the origin or inside another.
fn random_placement(random: &mut Random) -> DAffine3 {
    let size = *random.pick(&[0.1, 1.0, 1.0, 2.0]);
    let stretch = (DVec3::ONE + random.point(*random.clone().pick(&[0.0, 0.6])))
        * size
        * *random.pick(&[-1.0, 1.0]);
    let [before, after] = [(); 2]
        .map(|()| DQuat::from_scaled_axis(random.point(*random.clone().pick(&[0.0, 3.0, 3.0]))));
    let shift = random.point(*random.clone().pick(&[0.3, 3.0, 3.0]));
    DAffine3::from_scale_rotation_translation(stretch, after, shift) * DAffine3::from_quat(before)
}

/// Two items, and their triangles in the world.
pub(crate) fn random_scene(random: &mut Random) -> (Scene, [Vec<Triangle>; 2]) {
    let (mut builder, mut scene) = (ModelBuilder::new(), Scene::new());
    let solids = [0, 1].map(|id| {
        let (triangles, placement) = (random_solid(random), random_placement(random));
        let own = builder.add_item(LocalId(id), ItemInfo::default());
        builder
            .add_instance(own, &Arc::new(soup(&triangles)), placement, Material::default())
            .unwrap();
        brute::placed(&triangles, &placement)
    });
    scene.add_model(builder.build());
    (scene, solids)
}

fn cap_area(scene: &Scene, plane: Plane, target: Target) -> f64 {
    let caps = scene.caps(&front_ortho().view().with_clip_planes([plane]), &Filter::default());
    let triangles = caps.iter().filter(|cap| cap.target == target).flat_map(|cap| {
        cap.triangles.iter().map(|&[a, b, c]| (b - a).cross(c - a).dot(cap.normal) / 2.0)
    });
    triangles.sum()
}

fn is_close(actual: f64, expected: f64) -> bool {
    (actual - expected).abs() <= 1e-7 * expected.abs().max(1.0)
}

#[test]
fn a_cap_whose_hole_touches_its_rim_has_the_area_of_brute_force() {
    let (triangles, random) = (pipe(12, [0.7, 1.0], [-1.0, 1.0]), &mut Random(1));
    let solid = brute::placed(&triangles, &DAffine3::IDENTITY);
    let scene = scene_of(&[triangles]);
    for _ in 0..5000 {
        // Through a vertex, or by a hair beside it.
        let hair = *random.pick(&[0.0, 0.0, 1e-9, 1e-7, 1e-6]);
        let point = random.pick(&solid)[0] + random.point(hair);
        let plane = Plane::through(point, random.point(1.0)).unwrap();
        let (area, expected) = (
            cap_area(&scene, plane, item(0)),
            brute::cut_area(&solid, plane.normal(), plane.offset()),
        );
        assert!((area - expected).abs() < 1e-5, "{area} is not {expected} for {plane:?}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn the_least_distance_is_that_of_brute_force(seed: u64) {
        let random = &mut Random(seed);
        let (scene, [first, second]) = random_scene(random);
        let ruler = Ruler::new(&scene);
        let least = ruler.measure(Least, [item(0), item(1)]).unwrap();
        // A mesh of two shells may have only its second inside the other.
        let is_inside = |inner: &[Triangle], outer: &[Triangle]| brute::holds(outer, inner[inner.len() - 1][0]);
        let expected = if is_inside(&first, &second) || is_inside(&second, &first) { 0.0 } else { brute::least_distance(&first, &second) };
        // It is as exact as the f32 vertices of the two.
        let sizes = [0, 1].map(|id| ruler.measure(Bounds, [item(id)]).unwrap().value);
        let rounding = f64::from(f32::EPSILON) * (sizes[0] + sizes[1]);
        prop_assert!((least.value - expected).abs() <= rounding, "{} is not {expected}", least.value);
        if least.value > 0.0 {
            prop_assert!(brute::distance_to(&first, least.points[0]) + brute::distance_to(&second, least.points[1]) < 1e-9);
        }

        let point = random.point(3.0);
        let to_scene = brute::distance_to(&[first.clone(), second].concat(), point);
        prop_assert!(is_close(ruler.measure(Least, [point]).unwrap().value, to_scene));
        let to_item = if brute::holds(&first, point) { 0.0 } else { brute::distance_to(&first, point) };
        prop_assert!(is_close(ruler.measure(Least, [point.into(), Spot::from(item(0))]).unwrap().value, to_item));
    }

    #[test]
    fn a_volume_and_a_cap_s_area_are_those_of_brute_force(seed: u64) {
        let random = &mut Random(seed);
        let (scene, [solid, _]) = random_scene(random);
        let volume = Ruler::new(&scene).measure(Volume, [item(0)]).unwrap();
        prop_assert!(is_close(volume.value, brute::volume(&solid)));

        // Through any point, or exactly through a vertex.
        let point = if random.chance(0.3) { random.pick(&solid)[0] } else { volume.center + random.point(0.1) };
        let plane = Plane::through(point, random.point(1.0)).unwrap();
        let (area, expected) = (cap_area(&scene, plane, item(0)), brute::cut_area(&solid, plane.normal(), plane.offset()));
        // A vertex within the rounding of f32 of the plane counts as in it.
        prop_assert!((area - expected).abs() < 1e-5, "{area} is not {expected}");
    }

    #[test]
    fn a_rigid_move_changes_no_measure_and_a_scaling_scales_each(seed: u64, reach in prop::sample::select(vec![10.0, 1e6]), scale in prop::sample::select(vec![1.0, 0.01, 1000.0])) {
        let random = &mut Random(seed);
        let (scene, solids) = random_scene(random);
        let turn = DQuat::from_scaled_axis(random.point(3.0));
        let by = DAffine3::from_scale_rotation_translation(DVec3::splat(scale), turn, random.point(reach * scale));
        let mut moved = scene.clone();
        moved.set_transform(ModelId(0), by).unwrap();

        let aims = solids.each_ref().map(|solid| random.pick(solid).iter().sum::<DVec3>() / 3.0);
        let eye = random.normal_point().normalize() * 20.0;
        let measure_all = |scene: &Scene, by: &DAffine3| {
            let ray = |aim: DVec3| Ray::new(by.transform_point3(eye), by.transform_vector3(aim - eye)).unwrap();
            let hits = aims.map(|aim| cast(scene, &ray(aim), &Filter::default()).unwrap());
            let ruler = Ruler::new(scene).with_up(by.transform_vector3(DVec3::Y));
            let powers = [(Angle, 2, 0), (Slope, 1, 0), (Least, 2, 1), (Least, 1, 1), (Radius, 1, 1), (Thickness, 1, 1), (Clear, 1, 1), (Gap, 2, 1), (Perimeter, 1, 1), (Area, 1, 2), (SurfaceArea, 1, 2), (Volume, 1, 3)];
            powers.map(|(measure, count, power)| {
                let value = ruler.measure(measure, &hits[..count]).ok().map(|own| own.value / by.matrix3.x_axis.length().powi(power));
                (measure, value)
            })
        };
        for ((measure, before), (_, after)) in measure_all(&scene, &DAffine3::IDENTITY).into_iter().zip(measure_all(&moved, &by)) {
            let is_same = before.zip(after).map_or(before == after, |(a, b)| (a - b).abs() <= 1e-5 * a.max(1.0));
            prop_assert!(is_same, "{measure:?}: {before:?}, and then {after:?}");
        }
        let (point, normal) = (aims[0] + random.point(0.05), random.point(1.0));
        let planes = [Plane::through(point, normal), Plane::through(by.transform_point3(point), turn * normal)].map(Result::unwrap);
        prop_assert!((cap_area(&scene, planes[0], item(0)) - cap_area(&moved, planes[1], item(0)) / (scale * scale)).abs() < 1e-5);
    }
}
