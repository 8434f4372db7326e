//! The seven modes, and what counts as a feature edge.

use snappick::SnapMode::{Edge, Face, Intersection, Midpoint, Perpendicular, Vertex};
use snappick::glam::{DAffine3, DVec2, DVec3, Vec3};
use snappick::*;
use snappick_testkit::LookAt;
use snappick_testkit::scenes::{
    self, cuboid, front_ortho, front_perspective, plate, prism, quad, scene_of,
};

use crate::{ask, assert_near, item};

/// Snaps a few pixels off a point in the world.
#[track_caller]
pub(crate) fn near(
    scene: &Scene,
    camera: &LookAt,
    point: [f64; 3],
    modes: &[SnapMode],
) -> Option<SnapHit> {
    let snap = Snap::at(camera.project(point) + DVec2::new(4.0, -3.0));
    ask(
        scene,
        &camera.view(),
        &snap.with_modes(modes.iter().copied()).with_anchor([0.7, -3.0, 1.0]),
    )
}

fn block() -> Scene {
    scene_of(&[cuboid([-2.0, -1.0, -1.0], [2.0, 1.0, 0.0])])
}

pub(crate) fn round(sides: u8, radius: f32) -> Vec<[f32; 2]> {
    let angle = |i: u8| f32::from(i) * std::f32::consts::TAU / f32::from(sides);
    (0..sides).map(|i| [1.0 + radius * angle(i).cos(), radius * angle(i).sin()]).collect()
}

#[test]
fn the_first_mode_with_a_target_wins() {
    let (scene, camera) = (block(), front_perspective());
    let all = [Vertex, Midpoint, Perpendicular, Edge, Face];
    let expected = [
        ([2.0, 1.0, 0.0], Vertex, [2.0, 1.0, 0.0]),
        ([0.0, 1.0, 0.0], Midpoint, [0.0, 1.0, 0.0]),
        ([0.7, 1.0, 0.0], Perpendicular, [0.7, 1.0, 0.0]),
        ([-1.0, 1.0, 0.0], Edge, [-0.92, 1.0, 0.0]),
        ([1.0, 0.5, 0.0], Face, [1.08, 0.56, 0.0]),
    ];
    for (around, kind, point) in expected {
        let snap = near(&scene, &camera, around, &all).unwrap();
        assert_eq!((snap.target, snap.kind, snap.normal), (item(0), kind, Some(DVec3::Z)));
        assert_near(snap.point, point);
        assert!(snap.screen_px.distance(camera.project(point)) < 1e-6);
        assert!(snap.face_point.unwrap().z == 0.0 && snap.face_point.unwrap().y < 1.0);
        let has_edge = kind != Vertex && kind != Face;
        assert_eq!(
            snap.edge,
            has_edge.then_some([[-2.0, 1.0, 0.0].into(), [2.0, 1.0, 0.0].into()])
        );
    }
    assert_eq!(near(&scene, &camera, [2.0, 1.0, 0.0], &[Edge, Vertex]).unwrap().kind, Edge);
    assert_eq!(near(&scene, &camera, [4.0, 4.0, 0.0], &all), None);
}

#[test]
fn off_the_surface_a_face_is_at_the_nearest_whole_pixel() {
    let snap = ask(&block(), &front_ortho().view(), &Snap::at([704.5, 450.25]).with_modes([Face]));
    assert_near(snap.unwrap().point, [1.995, 0.4975, 0.0]);
}

#[test]
fn a_receding_edge_is_perspective_correct() {
    let scene = scene_of(&[cuboid([1.0, -1.0, -90.0], [2.0, 0.0, 9.0])]);
    let snap = ask(&scene, &front_perspective().view(), &Snap::at([600.0, 495.0])).unwrap();
    assert_near(snap.point, [1.0, 0.0, 5.0]);
}

#[test]
fn diagonals_seams_and_facets_are_no_edges() {
    // The upper plate's one long side meets two short ones, in a T-junction.
    let seamed = [
        plate([-2.0, -1.0], [0.0, 0.0], 0.0),
        plate([0.0, -1.0], [2.0, 0.0], 0.0),
        plate([-2.0, 0.0], [2.0, 1.0], 0.0),
    ];
    let (scene, camera) = (scene_of(&[seamed.concat()]), front_ortho());
    assert_eq!(near(&scene, &camera, [0.0; 3], &[Vertex, Edge]), None);
    let bottom = near(&scene, &camera, [0.0, -1.0, 0.0], &[Vertex, Edge]).unwrap();
    assert_eq!(bottom.edge, Some([[-2.0, -1.0, 0.0].into(), [2.0, -1.0, 0.0].into()]));

    let from_the_side = LookAt::new([9.0, 0.0, 0.0], [0.0; 3]);
    for (sides, crease_degrees, is_edge) in [(11, 35.0, false), (11, 30.0, true), (8, 35.0, true)] {
        let column = scene_of(&[prism(&round(sides, 1.0), [-3.0, 3.0])]);
        let snap = Snap::at([650.0, 363.0]).with_crease_degrees(crease_degrees);
        assert_eq!(ask(&column, &from_the_side.view(), &snap).unwrap().kind == Edge, is_edge);
    }
}

#[test]
fn edges_intersect_only_where_they_meet_in_space() {
    for (z, expected) in [(0.0, Some(DVec3::new(1.0, 1.0, 0.0))), (0.01, None)] {
        let scene = scene_of(&[
            cuboid([-2.0, 0.0, -1.0], [2.0, 1.0, 0.0]),
            cuboid([0.0, -2.0, -0.5], [1.0, 2.0, z]),
        ]);
        let snap = near(&scene, &front_ortho(), [1.0, 1.0, 0.0], &[Vertex, Intersection]);
        assert_eq!(
            snap.map(|snap| (snap.kind, snap.point)),
            expected.map(|point| (Intersection, point))
        );
    }
}

#[test]
fn a_section_has_edges_and_corners() {
    let scene = block();
    let camera = LookAt { clip_planes: vec![[-1.0, 0.0, 0.0, 0.5]], ..front_perspective() };
    assert_near(near(&scene, &camera, [0.5, 1.0, 0.0], &[Vertex]).unwrap().point, [0.5, 1.0, 0.0]);
    let cut = near(&scene, &camera, [0.5, 0.0, 0.0], &[Edge]).unwrap();
    assert_eq!(cut.edge, Some([[0.5, -1.0, 0.0].into(), [0.5, 1.0, 0.0].into()]));
    assert_near(
        near(&scene, &camera, [-0.75, 1.0, 0.0], &[Midpoint]).unwrap().point,
        [-0.75, 1.0, 0.0],
    );
    assert_eq!(near(&scene, &camera, [2.0, 1.0, 0.0], &[Vertex, Edge, Face]), None);
}

#[test]
fn an_opening_has_corners_and_is_a_hole_in_the_outline() {
    let ring = |r: f32| [[-r, -r], [r, -r], [r, r], [-r, r]].map(|[x, y]| Vec3::new(x, y, 0.0));
    let (outer, inner) = (ring(3.0), ring(1.0));
    let wall =
        (0..4).flat_map(|i| quad([outer[i], outer[(i + 1) % 4], inner[(i + 1) % 4], inner[i]]));
    let snap = Snap::at([604.0, 397.0]).with_face_outline(true);
    let snap = ask(&scene_of(&[wall.collect()]), &front_ortho().view(), &snap).unwrap();
    assert_eq!((snap.kind, snap.point), (Vertex, DVec3::new(1.0, 1.0, 0.0)));
    let area = |ring: &Vec<DVec3>| {
        (0..ring.len()).map(|i| ring[i].cross(ring[(i + 1) % ring.len()]).z / 2.0).sum::<f64>()
    };
    assert_eq!(snap.face_outline.iter().map(area).collect::<Vec<_>>(), [36.0, -4.0]);
}

#[test]
fn lines_points_and_instances_of_the_host_snap() {
    let (mut scene, camera) = (Scene::new(), front_perspective());
    let path = Mesh::line_strip(&[[0.0; 3], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0]], 2.0).unwrap();
    let twice = [
        DAffine3::IDENTITY,
        DAffine3::from_translation(DVec3::Y * 3.0)
            * DAffine3::from_scale(DVec3::new(2.0, 1.0, 1.0)),
    ];
    scene.add_object(ObjectId(1), Object::new(path).with_instances(twice)).unwrap();
    scene
        .add_object(ObjectId(2), Object::new(Mesh::points(&[[-2.0, 0.0, 0.0]], 3.0).unwrap()))
        .unwrap();
    for (point, id) in [([1.0, 0.0, 0.0], 1), ([2.0, 4.0, 0.0], 1), ([-2.0, 0.0, 0.0], 2)] {
        let snap = near(&scene, &camera, point, &[Vertex]).unwrap();
        assert_eq!(
            (snap.target, snap.point, snap.normal),
            (ObjectId(id).into(), point.into(), None)
        );
    }
}

#[test]
fn circles_intersect_where_both_have_a_corner() {
    let other: Vec<[f32; 2]> = round(24, 1.0).iter().map(|&[x, y]| [x - 1.0, y]).collect();
    let scene = scene_of(&[prism(&round(24, 1.0), [-1.0, 0.0]), prism(&other, [-0.5, 0.0])]);
    let crossing = [0.5, 0.75_f64.sqrt(), 0.0];
    assert_near(near(&scene, &front_ortho(), crossing, &[Intersection]).unwrap().point, crossing);
}

#[test]
fn a_doubled_sheet_has_no_seam_and_overlapping_outlines_no_vertex() {
    let sheet = [
        plate([-2.0, -1.0], [0.0; 2], 0.0),
        plate([0.0, -1.0], [2.0, 0.0], 0.0),
        plate([-2.0, 0.0], [2.0, 1.0], 0.0),
    ];
    let doubled = sheet.concat().into_iter().flat_map(|[a, b, c]| [[a, b, c], [a, c, b]]).collect();
    assert_eq!(near(&scene_of(&[doubled]), &front_ortho(), [-1.0, 0.0, 0.0], &[Edge]), None);

    let abutting =
        [cuboid([-2.0, -1.0, -1.0], [2.0, 0.0, 0.0]), cuboid([-1.0, 0.0, -1.0], [1.0, 1.0, 0.0])];
    let cut = LookAt { clip_planes: vec![[0.0, 0.0, -1.0, -0.5]], ..front_ortho() };
    assert_eq!(near(&scene_of(&[abutting.concat()]), &cut, [0.0, 0.0, -0.5], &[Vertex]), None);
}

#[test]
fn a_snap_names_its_instance_and_feature() {
    let plates = [plate([-3.0, 0.0], [-2.0, 1.0], 0.0), plate([0.0; 2], [1.0; 2], 0.0)].concat();
    let ends = [[-3.0, 0.0, 0.0], [-2.0, 1.0, 0.0], [0.0; 3], [1.0, 1.0, 0.0]];
    let meshes = [
        (scenes::soup(&plates), vec![4, 4, 6, 6], &[Vertex, Edge, Face][..]),
        (Mesh::lines(&ends, &[[0, 1], [2, 3]], 2.0).unwrap(), vec![4, 6], &[Vertex, Edge]),
        (Mesh::points(&ends, 2.0).unwrap(), vec![3, 4, 5, 6], &[Vertex]),
    ];
    for (mesh, ids, modes) in meshes {
        let twice = [DAffine3::IDENTITY, DAffine3::from_translation(DVec3::Y * 2.0)];
        let object = Object::new(mesh.with_feature_ids(ids).unwrap()).with_instances(twice);
        let mut scene = Scene::new();
        scene.add_object(ObjectId(1), object).unwrap();
        for (corner, expected) in
            [([-2.0, 1.0, 0.0], (0, Some(4))), ([1.0, 3.0, 0.0], (1, Some(6)))]
        {
            for &mode in modes {
                let snap = near(&scene, &front_ortho(), corner, &[mode]).unwrap();
                assert_eq!((snap.instance, snap.feature_id), expected, "{mode:?}");
            }
        }
    }
}
