//! A hole in an alpha mask is not picked and hides nothing. In `front_ortho` a pixel is 1 cm.

use pick_scene::{AlphaMask, AlphaTexture, Wrap};
use snappick::SnapMode::{Edge, Face, Vertex};
use snappick::glam::{DVec3, UVec2, Vec3};
use snappick::*;
use snappick_testkit::scenes::{cuboid, front_ortho, plate, scene_of, soup};

use crate::{ask, assert_near, item};

const FENCE: ObjectId = ObjectId(1);

/// A block at the origin, behind a fence of ±2 whose eight slats are solid and clear in turn from the left.
fn fenced() -> (Scene, View) {
    let triangles = plate([-2.0; 2], [2.0; 2], 1.0);
    let corners =
        triangles.iter().map(|own| own.map(|corner| Vec3::new(corner.x + 2.0, 0.0, 1.0))).collect();
    let texture = AlphaTexture {
        texels: [255, 0].into(),
        size: UVec2::new(2, 1),
        wraps: [Wrap::Repeat; 2],
        is_bilinear: false,
    };
    let fence =
        soup(&triangles).with_mask(AlphaMask { texture: Some(texture), corners, cutoff: 0.5 });
    let mut scene = scene_of(&[cuboid([-0.75, -1.0, -1.0], [0.75, 1.0, 0.0])]);
    scene.add_object(FENCE, Object::new(fence)).unwrap();
    (scene, front_ortho().view())
}

fn at(x: f64, y: f64) -> [f64; 2] {
    front_ortho().project(DVec3::new(x, y, 0.0)).into()
}

#[test]
fn picks_drills_and_images_pass_through_the_holes() {
    let (scene, view) = fenced();
    let image = ask(&scene, &view, &Render::new());
    for (x, wanted) in [
        (0.25, vec![FENCE.into(), item(0)]),
        (-0.25, vec![item(0)]),
        (1.25, vec![FENCE.into()]),
        (1.75, vec![]),
    ] {
        let cursor = at(x, 0.3);
        assert_eq!(
            ask(&scene, &view, &Pick::at(cursor)).map(|hit| hit.target),
            wanted.first().copied()
        );
        assert_eq!(
            Vec::from_iter(ask(&scene, &view, &Drill::at(cursor)).iter().map(|hit| hit.target)),
            wanted
        );
        assert_eq!(image.target(cursor.map(|own| own as u32)), wanted.first().copied());
        assert_eq!(ask(&scene, &view, &PickRadius::at(cursor, 5.0)).len(), wanted.len().min(1));
    }
}

#[test]
fn a_selection_counts_only_what_is_solid() {
    let (scene, view) = fenced();
    let select = |[from, to]: [f64; 2], mode| {
        ask(&scene, &view, &Select::marquee(at(from, -3.0), at(to, 3.0)).with_mode(mode))
    };
    for mode in [SelectMode::Visible, SelectMode::Crossing] {
        assert_eq!(select([-0.4, -0.1], mode), [item(0)]);
        assert_eq!(select([1.4, 1.9], mode), [FENCE.into()]);
    }
    assert_eq!(select([0.1, 0.4], SelectMode::Visible), [FENCE.into()]);
    assert_eq!([1.4, 1.6].map(|to| select([-2.1, to], SelectMode::Window).len()), [1, 2]);
}

#[test]
fn a_snap_sees_through_the_holes_and_finds_nothing_in_them() {
    let (scene, view) = fenced();
    let snap = |x, y, mode| {
        ask(&scene, &view, &Snap::at(at(x, y)).with_modes([mode])).map(|hit| hit.point)
    };
    assert_near(snap(0.72, 0.97, Vertex).unwrap(), [0.75, 1.0, 0.0]);
    assert_eq!(
        [snap(-0.72, 0.97, Vertex), snap(1.97, 1.97, Vertex), snap(1.75, 1.97, Edge)],
        [None; 3]
    );
    assert_near(snap(-1.97, 1.97, Vertex).unwrap(), [-2.0, 2.0, 1.0]);
    assert_near(snap(-0.25, 0.0, Face).unwrap(), [-0.25, 0.0, 0.0]);
    // An edge is snapped where it comes out from behind a slat, or where its own slat starts.
    for (found, wanted) in
        [(snap(0.05, 1.0, Edge), [0.0, 1.0, 0.0]), (snap(-0.05, 2.0, Edge), [0.0, 2.0, 1.0])]
    {
        assert!(found.unwrap().distance(wanted.into()) < 0.002, "{found:?}");
    }
}
