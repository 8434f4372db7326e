//! What has a centre, and where.

use snappick::SnapMode::{Center, Edge, Vertex};
use snappick::glam::{DAffine3, DVec3, Vec3};
use snappick::*;
use snappick_testkit::scenes::{self, front_ortho, front_perspective, plate, prism, scene_of};
use snappick_testkit::{LookAt, Random};

use crate::snap_modes::{near, round};
use crate::{ask, assert_near};

#[test]
fn a_rim_has_a_centre_and_no_vertices() {
    let (scene, camera) = (scene_of(&[prism(&round(24, 1.0), [-1.0, 0.0])]), front_perspective());
    for around in [[1.0, 0.0, 0.0], [2.0, 0.0, 0.0]] {
        let snap = near(&scene, &camera, around, &[Vertex, Center]).unwrap();
        assert_eq!(snap.kind, Center);
        assert_near(snap.point, [1.0, 0.0, 0.0]);
    }
    assert_eq!(near(&scene, &camera, [1.5, 0.0, 0.0], &[Center]), None);
}

#[test]
fn a_rim_that_other_edges_meet_keeps_its_centre() {
    let outline = round(12, 1.0);
    let seams = outline.iter().map(|&[x, y]| [[x, y, -1.0], [x, y, 0.0]]);
    let outlined = scenes::soup(&prism(&outline, [-1.0, 0.0])).with_edges(seams);
    let mut wheel: Vec<[f32; 3]> = outline.iter().map(|&[x, y]| [x, y, 0.0]).collect();
    wheel.push([1.3, 0.2, 0.0]);
    let spokes: Vec<[u32; 2]> = (0..12).flat_map(|i| [[i, (i + 1) % 12], [i, 12]]).collect();
    for mesh in [outlined, Mesh::lines(&wheel, &spokes, 1.0).unwrap()] {
        let mut scene = Scene::new();
        scene.add_object(ObjectId(1), Object::new(mesh)).unwrap();
        let snap = |mode: SnapMode| near(&scene, &front_ortho(), [2.0, 0.0, 0.0], &[mode]).unwrap();
        assert_near(snap(Center).point, [1.0, 0.0, 0.0]);
        assert_near(snap(Vertex).point, [2.0, 0.0, 0.0]);
    }
}

/// The part of a convex outline where x ≤ `limit`.
fn trimmed(outline: &[[f32; 2]], limit: f32) -> Vec<[f32; 2]> {
    let mut kept = Vec::new();
    for (&[x, y], &[next_x, next_y]) in outline.iter().zip(outline.iter().cycle().skip(1)) {
        kept.extend((x <= limit).then_some([x, y]));
        let crossing = [limit, y + (next_y - y) * (limit - x) / (next_x - x)];
        kept.extend(((x <= limit) != (next_x <= limit)).then_some(crossing));
    }
    kept
}

#[test]
fn a_circle_that_is_cut_between_its_corners_keeps_its_centre() {
    for sides in [12, 16, 24, 32, 64] {
        for limit in (0..60_u8).map(|i| 0.7 + 0.0217 * f32::from(i)) {
            let scene = scene_of(&[prism(&trimmed(&round(sides, 1.0), limit), [-1.0, 0.0])]);
            let snap = near(&scene, &front_ortho(), [0.0; 3], &[Center]);
            let error = snap.map(|snap| snap.point.distance(DVec3::X));
            assert!(error.is_some_and(|error| error < 2e-6), "{sides} cut at {limit}: {error:?}");
        }
    }
}

#[test]
fn a_fine_circle_with_rounded_coordinates_has_a_centre() {
    for (sides, step) in [(48, 1e-3), (96, 1e-4), (128, 1e-3)] {
        let rounded = |point: &[f32; 2]| point.map(|c| (c / step).round() * step);
        let outline: Vec<[f32; 2]> = round(sides, 0.25).iter().map(rounded).collect();
        let scene = scene_of(&[prism(&outline, [-1.0, 0.0])]);
        let snap = near(&scene, &front_ortho(), [1.25, 0.0, 0.0], &[Center]).unwrap();
        assert!(snap.point.distance(DVec3::X) < f64::from(step) / 4.0, "{}", snap.point);
    }
}

#[test]
fn a_centre_outside_its_item_counts_while_the_arc_shows() {
    // From 60° to 120° around (1, 0).
    let cap = prism(&round(48, 3.0)[8..=16], [-1.0, 0.0]);
    let screen = plate([-4.0, 2.0], [4.0; 2], 1.0);
    let centre = |items: &[Vec<[Vec3; 3]>]| {
        near(&scene_of(items), &front_perspective(), [1.0, 0.0, 0.0], &[Center])
    };
    assert!(centre(std::slice::from_ref(&cap)).unwrap().point.distance(DVec3::X) < 1e-5);
    assert_eq!(centre(&[cap, screen]), None);
}

#[test]
fn seen_end_on_a_column_gives_its_near_centre_however_its_corners_round() {
    for turn in (0..24).map(|i| 0.3 + 0.25 * f64::from(i)) {
        let tilt = DAffine3::from_axis_angle(DVec3::new(0.6, 0.0, 0.8), turn);
        let by = DAffine3::from_translation(DVec3::splat(30.0)) * tilt;
        let bake = |corners: &[Vec3; 3]| corners.map(|c| by.transform_point3(c.into()).as_vec3());
        let scene =
            scene_of(&[prism(&round(48, 3.0)[..5], [-1.0, 0.0]).iter().map(bake).collect()]);
        let rim = by.transform_point3([3.95, 0.6, 0.0].into());
        let snap = near(&scene, &front_ortho().moved(&by), rim.into(), &[Center]).unwrap();
        assert!(snap.point.distance(by.transform_point3(DVec3::X)) < 1e-3, "{turn}");
    }
}

#[test]
fn a_line_that_is_straight_but_for_rounding_has_no_centre() {
    let mut path: Vec<[f32; 3]> =
        (-4..=4_i8).map(|i| f32::from(i) * 0.02).map(|x| [x, 0.03 * x * x, 0.0]).collect();
    path.push([0.08, 60.0, 0.0]);
    let mut scene = Scene::new();
    scene.add_object(ObjectId(1), Object::new(Mesh::line_strip(&path, 1.0).unwrap())).unwrap();
    assert_eq!(near(&scene, &front_ortho(), [0.0; 3], &[Center]), None);
}

#[test]
fn a_tube_snaps_to_its_axis_and_not_its_facets() {
    let axis = vec![[[1.0, 0.0, -3.0], [1.0, 0.0, 3.0]].map(Vec3::from)];
    let hexagonal = scenes::soup(&prism(&round(6, 0.5), [-3.0, 3.0])).with_tube_axis(axis, 0.5);
    let (mut scene, from_the_side) = (Scene::new(), LookAt::new([9.0, 0.0, 0.0], [0.0; 3]));
    scene.add_object(ObjectId(1), Object::new(hexagonal)).unwrap();
    let snap = Snap::at([640.0, 330.0]).with_modes([Vertex, Edge, Center]);
    let snap = ask(&scene, &from_the_side.view(), &snap).unwrap();
    assert_eq!(snap.kind, Center);
    assert_near(snap.point, [1.0, 0.0, 0.0]);
}

#[test]
fn a_plane_through_a_columns_axis_keeps_its_centre() {
    for x in (0..10).map(|i| 0.37 * f64::from(i) - 2.0) {
        let outline: Vec<[f32; 2]> =
            round(24, 0.3).iter().map(|p| [p[0] + x as f32, p[1]]).collect();
        let camera = LookAt { clip_planes: vec![[-1.0, 0.0, 0.0, x + 1.0]], ..front_ortho() };
        let snap = near(
            &scene_of(&[prism(&outline, [-1.0, 0.0])]),
            &camera,
            [x + 1.0, 0.0, 0.0],
            &[Center],
        );
        assert_near(snap.unwrap().point, [x + 1.0, 0.0, 0.0]);
    }
}

#[test]
fn an_ellipse_has_no_centre_and_a_slot_has_two() {
    let camera = front_ortho();
    for (sides, squash) in [(32, 0.8), (64, 0.8), (128, 0.5)] {
        let outline: Vec<[f32; 2]> =
            round(sides, 1.0).iter().map(|&[x, y]| [x, y * squash]).collect();
        let scene = scene_of(&[prism(&outline, [-1.0, 0.0])]);
        for [x, y] in &outline {
            assert_eq!(near(&scene, &camera, [*x, *y, 0.0].map(f64::from), &[Center]), None);
        }
    }
    let ring = round(32, 1.0);
    for straight in [3.0, 0.03] {
        let left = ring[8..=24].iter().map(|&[x, y]| [x - straight, y]);
        let slot: Vec<[f32; 2]> =
            ring[..=8].iter().copied().chain(left).chain(ring[24..].iter().copied()).collect();
        let scene = scene_of(&[prism(&slot, [-1.0, 0.0])]);
        for (rim, centre) in [(2.0, 1.0), (-f64::from(straight), 1.0 - f64::from(straight))] {
            assert_near(
                near(&scene, &camera, [rim, 0.0, 0.0], &[Center]).unwrap().point,
                [centre, 0.0, 0.0],
            );
        }
    }
}

#[test]
fn an_arc_along_a_silhouette_has_its_centre_where_it_comes_out_before_it() {
    let on_arc = |i: u8| {
        let (sine, cosine) = (15.0 * f32::from(i)).to_radians().sin_cos();
        [cosine, 1e-7, 0.1 - sine]
    };
    let arc = Mesh::line_strip(&[0, 1, 2, 3, 4, 5, 6].map(on_arc), 2.0).unwrap();
    let mut scene = scene_of(&[snappick_testkit::scenes::plate([-2.0; 2], [2.0, 0.0], 0.0)]);
    scene.add_object(ObjectId(1), Object::new(arc)).unwrap();
    let snap = Snap::at([590.0, 497.0]).with_modes([SnapMode::Center]);
    assert_near(ask(&scene, &front_ortho().view(), &snap).unwrap().point, [0.0, 0.0, 0.1]);
}

#[test]
fn a_slightly_squashed_loop_has_its_centre_in_its_middle() {
    let squashed: Vec<[f32; 2]> = round(17, 1.0).iter().map(|&[x, y]| [x, y * 0.992]).collect();
    let scene = scene_of(&[prism(&squashed, [-1.0, 0.0])]);
    let snap = Snap::at([603.0, 497.0]).with_modes([SnapMode::Center]);
    assert_near(ask(&scene, &front_ortho().view(), &snap).unwrap().point, [1.0, 0.0, 0.0]);
}

#[test]
fn a_curved_wall_whose_triangles_share_no_corner_keeps_its_centre() {
    // With 2 storeys it is traced whole, and with 40 in parts.
    for storeys in [2_u8, 40] {
        let at = |i: u8, storey: u8| {
            let (sine, cosine) = (0.1 * f32::from(i) - 0.6).sin_cos();
            Vec3::new(3.0 * cosine + 1.0, 3.0 * sine, -f32::from(storey) / f32::from(storeys))
        };
        let facet = |i, s| scenes::quad([at(i, s), at(i + 1, s), at(i + 1, s + 1), at(i, s + 1)]);
        let facets = (0..12).flat_map(|i| (0..storeys).flat_map(move |storey| facet(i, storey)));
        let mut random = Random(1);
        let cracked = facets.map(|corners| corners.map(|c| c + random.point(4e-7).as_vec3()));
        let scene = scene_of(&[cracked.collect()]);
        let snap = near(&scene, &front_perspective(), [1.0, 0.0, 0.0], &[Center]);
        let error = snap.map(|snap| snap.point.distance(DVec3::X));
        assert!(error.is_some_and(|error| error < 1e-4), "{storeys} storeys: {error:?}");
    }
}
