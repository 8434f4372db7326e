//! Snapping a pointer.

use std::f32::consts::FRAC_PI_2;

use bevy_app::PostUpdate;
use bevy_camera::Viewport;
use bevy_camera::prelude::*;
use bevy_camera::visibility::RenderLayers;
use bevy_math::prelude::*;
use bevy_mesh::Meshable;
use bevy_picking::Pickable;
use bevy_picking::pointer::{PointerAction, PointerId};
use bevy_shape::{CircularSegment, Cylinder, Extrusion, Rectangle};
use bevy_snappick::entity_of;
use bevy_snappick::snappick::{Lock, Measure, SnapHit, SnapMode};

use crate::headless::{CENTRE, Headless, assert_near, at};

const MOUSE: PointerId = PointerId::Mouse;

fn centre(app: &mut Headless) -> SnapHit {
    let snap = app.ask(|own| own.snap_with(MOUSE, |snap| snap.with_modes([SnapMode::Center])));
    snap.unwrap().expect("a centre")
}

/// Held to the plane z = 0.
fn locked(app: &mut Headless) -> SnapHit {
    let lock = Lock::plane([0.0; 3], [0.0, 0.0, 1.0]);
    app.ask(move |own| own.snap_with(MOUSE, |snap| snap.with_lock(lock))).unwrap().expect("a snap")
}

#[test]
fn a_pointer_snaps_to_a_corner_from_beside_it() {
    let mut app = Headless::new();
    let cube = app.cube(());
    assert_eq!(app.snapped(), None, "it is nowhere yet");
    let beside = app.pixel_of(1.0, -1.0, 1.0) + 4.0;
    assert_eq!(app.hover(beside), []);
    let (entity, snap) = app.snapped().unwrap();
    assert_eq!((entity, snap.kind, snap.point), (cube, SnapMode::Vertex, [1.0, -1.0, 1.0].into()));
    assert_eq!(app.ask(|snappick| snappick.snap(PointerId::Touch(1))), None);

    app.entity(cube).insert(Pickable::IGNORE);
    app.settle();
    assert_eq!(app.snapped(), None);
}

#[test]
fn one_of_bevys_cylinders_has_its_true_centre_and_radius() {
    let mut app = Headless::new();
    let facing = at(1.0, 0.0, 0.0).with_rotation(Quat::from_rotation_arc(Vec3::Y, Vec3::Z));
    app.spawn(Cylinder::new(1.25, 2.0).mesh().resolution(24), facing);
    let near_the_axis = app.pixel_of(1.0, 0.0, 1.0) + 3.0;
    app.point_at(near_the_axis);
    let centre = centre(&mut app);
    assert_near(centre.point, [1.0, 0.0, 1.0]);
    let radius = app.ask(move |own| own.ruler().measure(Measure::Radius, [&centre])).unwrap();
    assert!((radius.value - 1.25).abs() < 1e-6);
}

#[test]
fn a_snap_comes_from_the_top_camera_that_shows_something_there() {
    let mut app = Headless::new();
    let overlay = (Camera { order: 1, ..Camera::default() }, RenderLayers::layer(1));
    app.world().spawn((Camera3d::default(), overlay, at(0.0, 0.0, 10.0)));
    let cube = app.cube(());
    let panel =
        app.spawn(Rectangle::from_length(20.0), (at(15.0, 0.0, -9.0), RenderLayers::layer(1)));
    let corner = app.pixel_of(1.0, 1.0, 1.0);
    let mut snapped = |x: f32, modes: &'static [SnapMode]| {
        app.entity(panel).insert(at(x, 0.0, -9.0));
        app.point_at(corner);
        let snap = app.ask(|own| own.snap_with(MOUSE, |snap| snap.with_modes(modes.to_vec())));
        snap.unwrap().and_then(|own| entity_of(own.target))
    };
    assert_eq!(snapped(15.0, &[SnapMode::Vertex, SnapMode::Face]), Some(cube));
    assert_eq!(snapped(0.0, &[SnapMode::Vertex, SnapMode::Face]), Some(panel));
    assert_eq!(snapped(0.0, &[SnapMode::Vertex]), None, "the panel covers the corner");
}

#[test]
fn the_centre_of_an_arc_across_the_screen_is_found_just_after_it_has_moved() {
    let mut app = Headless::new();
    let wall = app.spawn(Extrusion::new(CircularSegment::from_degrees(9.0, 45.0), 0.5), ());
    for x in [-4.75, -4.5] {
        app.entity(wall).insert(at(x, 0.0, 0.0).with_rotation(Quat::from_rotation_z(-FRAC_PI_2)));
        let on_the_axis = app.pixel_of(x, 0.0, 0.25);
        app.send(MOUSE, on_the_axis, PointerAction::Move { delta: Vec2::ONE });
        app.app.update();
        let found = centre(&mut app).point;
        assert!(found.distance([x.into(), 0.0, 0.25].into()) < 1e-3, "{found}");
    }
}

#[test]
fn a_2d_camera_on_top_neither_takes_the_snap_nor_spoils_a_lock() {
    let mut app = Headless::new();
    app.world().spawn((Camera2d, Camera { order: 1, ..Camera::default() }));
    let cube = app.cube(());
    assert_eq!(app.hover_over(0.99, 0.99, 1.0), [cube]);
    let near_a_corner = app.pixel_of(0.99, 0.99, 1.0);
    let beside_it_in_2d = (near_a_corner - CENTRE) * Vec2::new(1.0, -1.0) + 5.0;
    app.cube(at(beside_it_in_2d.x, beside_it_in_2d.y, 0.0));
    app.settle();
    assert_eq!(app.snapped().unwrap().0, cube);
    assert_eq!(entity_of(locked(&mut app).target), Some(cube));

    assert_eq!(app.hover_over(3.0, 2.0, 0.0), []);
    let bare = locked(&mut app);
    assert_eq!(entity_of(bare.target), None);
    assert_near(bare.point, [3.0, 2.0, 0.0]);
}

#[test]
fn nothing_is_snapped_to_through_an_inset() {
    let mut app = Headless::new();
    let (physical_position, physical_size) = (UVec2::new(350, 250), UVec2::splat(100));
    let viewport = Some(Viewport { physical_position, physical_size, ..Viewport::default() });
    let inset = Camera { order: 1, viewport, ..Camera::default() };
    app.world().spawn((Camera3d::default(), inset, at(50.0, 0.0, 10.0)));
    app.cube(());
    app.point_at(CENTRE);
    assert_eq!(app.snapped(), None);
    assert_near(locked(&mut app).point, [50.0, 0.0, 0.0]);
}

#[test]
fn a_snap_agrees_with_the_hover_after_the_camera_has_moved_in_that_frame() {
    let mut app = Headless::new();
    app.cube(());
    assert_near(app.hit_over(0.5, 0.25, 1.0).point, [0.5, 0.25, 1.0]);
    app.entity(app.camera).insert(at(0.125, 0.0, 10.0));
    app.world().run_schedule(PostUpdate);
    assert_near(app.snapped().unwrap().1.point, [0.5, 0.25, 1.0]);
}
