//! Viewports, scale factors, projections and layers.

use bevy_camera::prelude::*;
use bevy_camera::visibility::RenderLayers;
use bevy_camera::{CameraProjection, ScalingMode, SubCameraView, Viewport};
use bevy_ecs::prelude::*;
use bevy_math::prelude::*;
use bevy_mesh::{Mesh2d, PrimitiveTopology};
use bevy_shape::Rectangle;
use bevy_snappick::snappick::Hit;
use bevy_window::Window;

use crate::headless::{CENTRE, Headless, assert_near, at, mesh_of};

fn in_part(order: isize, position: [u32; 2], size: [u32; 2]) -> Camera {
    let (physical_position, physical_size) = (position.into(), size.into());
    let viewport = Viewport { physical_position, physical_size, ..Viewport::default() };
    Camera { order, viewport: Some(viewport), ..Camera::default() }
}

fn parallel() -> OrthographicProjection {
    let scaling_mode = ScalingMode::FixedVertical { viewport_height: 8.0 };
    OrthographicProjection { scaling_mode, ..OrthographicProjection::default_3d() }
}

/// A cabinet projection, in which depth runs up and to the right.
#[derive(Clone, Debug)]
struct Oblique(OrthographicProjection);

impl CameraProjection for Oblique {
    fn get_clip_from_view(&self) -> Mat4 {
        let (z, w) = (Vec4::new(-0.35, -0.35, 1.0, 0.0), Vec4::new(-3.5, -3.5, 0.0, 1.0));
        self.0.get_clip_from_view() * Mat4::from_cols(Vec4::X, Vec4::Y, z, w)
    }

    fn get_clip_from_view_for_sub(&self, _: &SubCameraView) -> Mat4 {
        self.get_clip_from_view()
    }

    fn update(&mut self, width: f32, height: f32) {
        self.0.update(width, height);
    }

    fn far(&self) -> f32 {
        self.0.far()
    }

    fn get_frustum_corners(&self, z_near: f32, z_far: f32) -> [Vec3A; 8] {
        self.0.get_frustum_corners(z_near, z_far)
    }
}

#[test]
fn with_any_projection_viewport_and_scale_a_point_is_picked_where_bevy_shows_it() {
    let part = SubCameraView {
        full_size: [40, 30].into(),
        offset: [8.0, 3.0].into(),
        size: [28, 21].into(),
    };
    let lenses = [
        (Projection::default(), None),
        (Projection::default(), Some(part)),
        (parallel().into(), None),
        (parallel().into(), Some(part)),
        (Projection::custom(Oblique(parallel())), None),
    ];
    for (projection, sub_camera_view) in lenses {
        for scale_factor in [1.0, 1.5, 2.0] {
            let mut app = Headless::new();
            let mut window = app.entity(app.window).into_mut::<Window>().unwrap();
            window.resolution.set_scale_factor(scale_factor);
            let camera = Camera { sub_camera_view, ..in_part(0, [150, 90], [600, 450]) };
            let place = at(1.0, 2.0, 10.0).looking_at(Vec3::ZERO, Vec3::ONE);
            app.entity(app.camera).insert((camera, projection.clone(), place));
            app.cube(());
            let dot = app.spawn(mesh_of(PrimitiveTopology::PointList, &[[-2.0, 0.0, 0.0]]), ());

            assert_near(app.hit_over(0.75, -0.5, 1.0).point, [0.75, -0.5, 1.0]);
            let on_dot = app.pixel_of(-2.0, 0.0, 0.0);
            assert_eq!([2.0, 3.0].map(|off| app.hover(on_dot - off)), [vec![dot], vec![]]);
        }
    }
}

#[test]
fn a_2d_camera_picks_the_highest_mesh_even_behind_its_eye() {
    let mut app = Headless::new();
    app.entity(app.camera).despawn();
    app.camera = app.world().spawn(Camera2d).id();
    let mesh = Mesh2d(app.add(Rectangle::from_length(100.0)));
    let [low, high] = [(0.0, 0.0), (60.0, 5.0)]
        .map(|(x, z)| app.world().spawn((mesh.clone(), at(x, 0.0, z))).id());
    assert_eq!([0.0, 30.0].map(|x| app.hover(CENTRE + Vec2::X * x)), [[low], [high]]);
}

#[test]
fn what_the_near_or_far_plane_cuts_away_is_not_picked() {
    let mut app = Headless::new();
    let [_cut, seen] = [0.0, -5.0].map(|z| app.cube(at(0.0, 0.0, z)));
    let near_clip_plane = Vec4::new(0.1, 0.0, -1.0, -12.0);
    let behind_a_portal = PerspectiveProjection { near_clip_plane, ..Default::default() };
    app.entity(app.camera).insert(Projection::from(behind_a_portal));
    assert_eq!(app.hover(CENTRE), [seen]);
    app.entity(app.camera)
        .insert(Projection::from(OrthographicProjection { far: 8.0, ..parallel() }));
    assert_eq!(app.hover(CENTRE), []);
}

#[test]
fn two_cameras_side_by_side_each_pick_in_their_own_half() {
    let mut app = Headless::new();
    let (left, cube) = (app.camera, app.cube(()));
    app.entity(left).insert(in_part(0, [0, 0], [400, 600]));
    let from_above = at(0.0, 10.0, 0.0).looking_at(Vec3::ZERO, Vec3::NEG_Z);
    let plan = (in_part(1, [400, 0], [400, 600]), Projection::from(parallel()), from_above);
    let right = app.world().spawn((Camera3d::default(), plan)).id();
    for (camera, point) in [(left, [0.5, 0.5, 1.0]), (right, [0.5, 1.0, 0.5])] {
        let position = app.pixel_in(camera, point.into());
        let [(entity, data)] = &app.hits_at(position)[..] else { panic!("one hit") };
        assert_eq!((*entity, data.camera), (cube, camera));
        assert_near(data.extra_as::<Hit>().unwrap().point, point.map(f64::from));
    }
    app.entity(right).get_mut::<Camera>().unwrap().is_active = false;
    assert_eq!(app.hover(Vec2::new(600.0, 300.0)), []);
}

#[test]
fn a_camera_on_top_answers_first_and_each_sees_its_own_layers() {
    let mut app = Headless::new();
    let overlay = (Camera { order: 1, ..Camera::default() }, RenderLayers::from_layers(&[70]));
    let overlay = app.world().spawn((Camera3d::default(), overlay, at(0.0, 0.0, 10.0))).id();
    let wall = app.spawn(Rectangle::from_length(8.0), ());
    let gizmo = app.cube((at(0.0, 0.0, -5.0), RenderLayers::from_layers(&[70])));
    let unseen = app.cube((at(0.0, 0.0, 5.0), RenderLayers::layer(2)));
    let seen_at = |app: &mut Headless, position: Vec2| -> Vec<(Entity, Entity)> {
        app.hits_at(position).into_iter().map(|(entity, hit)| (entity, hit.camera)).collect()
    };
    assert_eq!(seen_at(&mut app, CENTRE), [(gizmo, overlay)]);
    assert_eq!(seen_at(&mut app, CENTRE + 100.0), [(wall, app.camera)]);

    app.entity(gizmo).remove::<RenderLayers>();
    assert_eq!(seen_at(&mut app, CENTRE), [(wall, app.camera)]);
    app.entity(app.camera).insert(RenderLayers::from_layers(&[0, 2]));
    assert_eq!(seen_at(&mut app, CENTRE), [(unseen, app.camera)]);
    *app.entity(unseen).get_mut().unwrap() = RenderLayers::none();
    assert_eq!(seen_at(&mut app, CENTRE), [(wall, app.camera)]);
    app.entity(wall).insert(RenderLayers::from_layers(&[0, 70]));
    assert_eq!(seen_at(&mut app, CENTRE), [(wall, overlay)]);
}

#[test]
fn a_2d_camera_sees_2d_meshes_and_a_3d_camera_3d_ones() {
    let mut app = Headless::new();
    let flat = app.world().spawn((Camera2d, Camera { order: 1, ..Camera::default() })).id();
    let cube = app.cube(());
    let hud = Mesh2d(app.add(Rectangle::from_length(4.0)));
    let hud = app.world().spawn((hud, at(3.0, 0.0, 5.0))).id();
    let seen = [0.0, 3.0, 60.0].map(|x| {
        let (entity, hit) = app.hits_at(CENTRE + Vec2::X * x).remove(0);
        (entity, hit.camera)
    });
    assert_eq!(seen, [(cube, app.camera), (hud, flat), (cube, app.camera)]);
}

#[test]
fn a_camera_on_a_layer_of_its_own_sees_nothing() {
    let mut app = Headless::new();
    app.entity(app.camera).insert(RenderLayers::layer(1));
    app.cube(());
    assert_eq!(app.hover(CENTRE), []);
}

#[test]
fn all_four_borders_of_a_viewport_belong_to_it() {
    let mut app = Headless::new();
    let wall = app.spawn(Rectangle::from_length(100.0), ());
    for border in [[0.0, 9.0], [9.0, 0.0], [800.0, 9.0], [9.0, 600.0]] {
        assert_eq!(app.hover(border.into()), [wall], "{border:?}");
    }
}
