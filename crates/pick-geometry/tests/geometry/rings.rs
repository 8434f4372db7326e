//! The outline of a flat face.

use std::collections::BTreeSet;

use glam::{DAffine3, DVec3, Vec3};
use pick_core::Plane;
use pick_geometry::clip::Clip;
use pick_geometry::outlines::{Outlines, Rings};
use pick_geometry::polygon::area_normal;
use pick_geometry::shape::face_rings;
use proptest::prelude::*;

use crate::rigid_move;
use crate::solids::{Mesh, Triangle, prism, rectangle};

/// The triangle whose middle is nearest to a point.
fn seed_at(mesh: &Mesh, point: DVec3) -> u32 {
    let gap = |i: &u32| {
        (mesh.triangles[*i as usize].iter().sum::<Vec3>() / 3.0).as_dvec3().distance(point)
    };
    (0..mesh.triangles.len() as u32).min_by(|a, b| gap(a).total_cmp(&gap(b))).unwrap()
}

fn rings_at(mesh: &Mesh, point: DVec3, planes: &[Plane], known: &Outlines) -> Rings {
    let clip = Clip { planes: planes.into(), ..Clip::default() };
    face_rings(&mesh.triangles, &mesh.tree, &mesh.rules, seed_at(mesh, point), clip, known)
}

/// The corners and the area of each ring of the face at the origin, as seen from above.
fn outline(triangles: &[Triangle], planes: &[Plane]) -> Vec<(usize, f64)> {
    let mesh = Mesh::new(triangles, &DAffine3::IDENTITY);
    let rings = rings_at(&mesh, DVec3::ZERO, planes, &Outlines::default());
    rings.iter().map(|ring| (ring.len(), area_normal(ring).z / 2.0)).collect()
}

fn tile([x, y]: [i32; 2]) -> [Triangle; 2] {
    rectangle([x, y].map(f64::from), [x + 1, y + 1].map(f64::from))
}

/// The tiles that are joined to one by their sides.
fn joined(tiles: &BTreeSet<[i32; 2]>, start: [i32; 2]) -> BTreeSet<[i32; 2]> {
    let (mut found, mut open) = (BTreeSet::from([start]), vec![start]);
    while let Some([x, y]) = open.pop() {
        let beside = [[x - 1, y], [x + 1, y], [x, y - 1], [x, y + 1]].into_iter();
        open.extend(beside.filter(|next| tiles.contains(next) && found.insert(*next)));
    }
    found
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(48))]

    #[test]
    fn an_outline_encloses_the_joined_tiles_whatever_is_remembered(
        is_laid in prop::collection::vec(prop::bool::weighted(0.68), 30 * 30),
        placement in prop_oneof![Just(DAffine3::IDENTITY), rigid_move()],
        asked in prop::collection::vec((any::<prop::sample::Index>(), any::<bool>()), 12),
    ) {
        let laid: Vec<[i32; 2]> = (0..900).filter(|&i| is_laid[i as usize]).map(|i| [i % 30, i / 30]).collect();
        let mesh = Mesh::new(&Vec::from_iter(laid.iter().copied().flat_map(tile)), &placement);
        let (known, in_mesh) = (Outlines::default(), |x, y| placement.transform_point3(DVec3::new(x, y, 0.0)));
        let half_of_column_24 = Plane::through(in_mesh(24.5, 0.0), -placement.matrix3.x_axis).unwrap();
        for (which, is_cut) in asked {
            let tiles: Vec<[i32; 2]> = laid.iter().copied().filter(|[x, _]| !is_cut || *x <= 24).collect();
            let start @ [x, y] = *which.get(&tiles);
            let (point, planes) = (in_mesh(f64::from(x) + 0.5, f64::from(y) + 0.5), Vec::from_iter(is_cut.then_some(half_of_column_24)));
            let rings = rings_at(&mesh, point, &planes, &known);
            prop_assert_eq!(&rings, &rings_at(&mesh, point, &planes, &Outlines::default()));

            let area: f64 = rings.iter().map(|ring| area_normal(ring).dot(placement.matrix3.z_axis) / 2.0).sum();
            let face = joined(&tiles.into_iter().collect(), start);
            let expected: f64 = face.iter().map(|[x, _]| if is_cut && *x == 24 { 0.5 } else { 1.0 }).sum();
            prop_assert!((area - expected).abs() < 1e-3, "{area} is not {expected}");
        }
    }
}

#[test]
fn a_face_has_its_outer_ring_and_then_its_hole_as_the_planes_leave_them() {
    // These meet in T-junctions.
    let frame = [
        rectangle([0.0; 2], [3.0, 1.0]),
        rectangle([0.0, 2.0], [3.0; 2]),
        rectangle([0.0, 1.0], [1.0, 2.0]),
        rectangle([2.0, 1.0], [3.0, 2.0]),
    ];
    let up_to = |x: f64| [Plane::new(DVec3::NEG_X, x).unwrap()];
    assert_eq!(outline(frame.as_flattened(), &[]), [(4, 9.0), (4, -1.0)]);
    assert_eq!(outline(frame.as_flattened(), &up_to(1.5)), [(8, 4.0)]);
    assert_eq!(outline(frame.as_flattened(), &up_to(-1.0)), []);
}

#[test]
fn a_face_is_followed_far_from_its_seed_and_back() {
    let arms = (0..200).flat_map(|x| [[x, 0], [x, 2]]);
    let hairpin: Vec<Triangle> = arms.chain([[199, 1]]).flat_map(tile).collect();
    assert_eq!(outline(&hairpin, &[]), [(8, 401.0)]);
}

#[test]
fn copies_of_triangles_and_their_backs_change_no_outline() {
    let floor: Vec<Triangle> = (0..25).flat_map(|i| tile([i % 5, i / 5])).collect();
    let backs = floor.iter().skip(2).map(|&[a, b, c]| [a, c, b]);
    let extras: [Vec<Triangle>; 3] = [floor.clone(), tile([2, 2]).into(), backs.collect()];
    for extra in extras {
        assert_eq!(outline(&[floor.clone(), extra].concat(), &[]), [(4, 25.0)]);
    }
}

#[test]
fn a_face_ends_at_a_fold_and_a_triangle_without_area_has_none() {
    let column = Mesh::new(&prism(100), &DAffine3::IDENTITY);
    let corners_at = |point: DVec3| -> Vec<usize> {
        rings_at(&column, point, &[], &Outlines::default()).iter().map(Vec::len).collect()
    };
    assert_eq!([DVec3::Z * 2.0, DVec3::new(1.0, 0.0, 1.0)].map(corners_at), [[100], [4]]);
    assert_eq!(outline(&[[DVec3::ZERO, DVec3::X, DVec3::X * 2.0]], &[]), []);
}
