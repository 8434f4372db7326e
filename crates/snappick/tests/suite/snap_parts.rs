//! A large mesh is traced in parts and hides in bulk. Neither may show in a snap.

use std::collections::HashMap;
use std::sync::Arc;

use snappick::SnapMode::{Edge, Face, Vertex};
use snappick::glam::{DAffine3, DVec2, DVec3, Vec3};
use snappick::*;
use snappick_testkit::scenes::{self, cuboid, prism, quad, scene_of, soup};
use snappick_testkit::{LookAt, Oracle, Random};

use crate::snap_modes::round;

fn snap(scene: &Scene, camera: &LookAt, snap: Snap) -> Option<SnapHit> {
    Picker::cpu().query_blocking(scene, &camera.view(), &snap.with_exhaustive(true)).unwrap()
}

/// Boxes and round columns on a grid, which do not touch.
fn solids(random: &mut Random) -> Vec<Vec<[Vec3; 3]>> {
    let solid = |place: u8| {
        let [size, height] = [(); 2].map(|()| random.between(0.15, 0.4) as f32);
        let own = match random.pick(&[4, 6, 24]) {
            4 => cuboid([0.6, -size, 0.0], [1.0 + size, 0.3, 3.0 * height]),
            &sides => prism(&round(sides, size), [0.0, 3.0 * height]),
        };
        let shift = Vec3::new(f32::from(place % 8) - 4.5, f32::from(place / 8) - 3.5, 0.0);
        own.iter().map(|corners| corners.map(|corner| corner + shift)).collect()
    };
    (0..64).map(solid).collect()
}

#[test]
fn solids_in_one_mesh_snap_as_they_do_in_many() {
    let mut found = HashMap::<SnapMode, usize>::new();
    for seed in 0..8 {
        let random = &mut Random(seed);
        let (solids, mut builder, mut apart) = (solids(random), ModelBuilder::new(), Scene::new());
        let item = builder.add_item(LocalId(0), ItemInfo::default());
        for mesh in solids.iter().map(|solid| Arc::new(soup(solid))) {
            builder.add_instance(item, &mesh, DAffine3::IDENTITY, Material::default()).unwrap();
        }
        apart.add_model(builder.build());
        let merged = scene_of(&[solids.concat()]);

        let eye = random.point(12.0).with_z(random.between(4.0, 30.0));
        let clip_planes = Vec::from_iter((seed % 2 == 1).then_some([0.0, 0.0, -1.0, 0.6]));
        let camera = LookAt { clip_planes, ..LookAt::new(eye, DVec3::ZERO) };
        for _ in 0..100 {
            let [cursor, anchor] = [(); 2].map(|()| random.point(4.0).with_z(0.5));
            for &mode in SnapMode::ALL {
                let asked = Snap::at(camera.project(cursor)).with_modes([mode]).with_anchor(anchor);
                let [one, many] = [&merged, &apart]
                    .map(|scene| snap(scene, &camera, asked.clone()).map(|hit| hit.point));
                let is_same = one.zip(many).map_or(one == many, |(a, b)| a.distance(b) < 1e-5);
                assert!(is_same, "seed {seed}: {one:?} is not {many:?} for {asked:?}");
                *found.entry(mode).or_default() += usize::from(one.is_some());
            }
        }
    }
    // Nothing crosses here.
    found.remove(&SnapMode::Intersection);
    assert!(found.values().all(|&count| count > 50), "{found:?}");
}

/// A sheet over ±4 that faces +Z, without the cells that are `open`.
fn ground(
    cells: u16,
    mut height: impl FnMut(f32, f32) -> f32,
    is_open: impl Fn(Vec3) -> bool,
) -> Vec<[Vec3; 3]> {
    let place = |i: u16| 8.0 * f32::from(i) / f32::from(cells) - 4.0;
    let mut row =
        |y: f32| Vec::from_iter((0..=cells).map(place).map(|x| Vec3::new(x, y, height(x, y))));
    let rows: Vec<Vec<Vec3>> = (0..=cells).map(|i| row(place(i))).collect();
    let band = |[low, high]: &[Vec<Vec3>; 2]| {
        let cell = |i: usize| [low[i], low[i + 1], high[i + 1], high[i]];
        Vec::from_iter((0..low.len() - 1).map(cell).filter(|cell| !is_open(cell[0])).flat_map(quad))
    };
    rows.array_windows().flat_map(band).collect()
}

#[test]
fn fine_ground_hides_what_is_under_it_but_for_its_holes_and_from_beneath() {
    let corner = DVec3::new(0.0, 0.0, -0.5);
    let kind_at_corner = |is_open: fn(Vec3) -> bool, eye: [f64; 3]| {
        let ground = ground(300, |x, y| 0.1 * x.sin() * y.cos(), is_open);
        let scene = scene_of(&[cuboid([0.0, 0.0, -1.0], [0.5, 0.5, -0.5]), ground]);
        let camera = LookAt::new(eye, corner);
        let hit = snap(&scene, &camera, Snap::at(camera.project(corner))).unwrap();
        assert_eq!(hit.point.distance(corner) < 1e-6, hit.kind == Vertex, "{hit:?}");
        hit.kind
    };
    let (above, beneath) = ([-0.4, -0.6, 40.0], [-10.0, -10.0, -40.0]);
    assert_eq!(kind_at_corner(|_| false, above), Face);
    assert_eq!(kind_at_corner(|cell| cell.truncate().length() < 0.06, above), Vertex);
    assert_eq!(kind_at_corner(|_| false, beneath), Vertex);
}

/// The sides at which a sheet folds by more than an angle, and its border.
fn creases(triangles: &[[Vec3; 3]], degrees: f64) -> Vec<[DVec3; 2]> {
    let mut normals = HashMap::<[[u32; 3]; 2], Vec<DVec3>>::new();
    for &[a, b, c] in triangles {
        let normal = (b - a).as_dvec3().cross((c - a).as_dvec3()).normalize();
        for side in [[a, b], [b, c], [c, a]] {
            let mut ends = side.map(|end| end.to_array().map(f32::to_bits));
            ends.sort_unstable();
            normals.entry(ends).or_default().push(normal);
        }
    }
    normals.retain(|_, at| at.len() == 1 || at[0].angle_between(at[1]) > degrees.to_radians());
    normals.keys().map(|ends| ends.map(|end| Vec3::from(end.map(f32::from_bits)).into())).collect()
}

#[test]
fn a_noisy_scan_has_the_creases_that_brute_force_finds() {
    let mut random = Random(4);
    let triangles = ground(120, |_, _| random.between(0.0, 0.1) as f32, |_| false);
    let (scene, camera) = (scene_of(std::slice::from_ref(&triangles)), scenes::front_ortho());
    let (creases, oracle) = (creases(&triangles, 35.0), Oracle::new(&scene, &camera, false));
    assert!(creases.len() > 16_384, "{} creases are too few for a noisy scan", creases.len());

    // From straight above, all of a height field shows.
    let creases_px: Vec<[DVec2; 2]> =
        creases.iter().map(|ends| ends.map(|end| camera.project(end))).collect();
    for cursor in (0..300).map(|_| camera.project(random.point(4.0))) {
        let distance_px = |&[a, b]: &[DVec2; 2]| {
            let share = (cursor - a).dot(b - a) / a.distance_squared(b);
            cursor.distance(a.lerp(b, share.clamp(0.0, 1.0)))
        };
        let nearest_px = creases_px.iter().map(distance_px).fold(f64::INFINITY, f64::min);
        let hit = snap(&scene, &camera, Snap::at(cursor).with_modes([Edge])).unwrap();
        assert!((hit.screen_px.distance(cursor) - nearest_px).abs() < 0.02, "{cursor}: {hit:?}");
        assert!(oracle.depth_behind(hit.point).abs() < 1e-4);
    }
}
