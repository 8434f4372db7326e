//! Hovers, clicks and what they carry.

use bevy_app::PreUpdate;
use bevy_ecs::prelude::*;
use bevy_math::prelude::*;
use bevy_picking::PickingSystems;
use bevy_picking::backend::ray::{RayId, RayMap};
use bevy_picking::pointer::{PointerAction, PointerId};
use bevy_picking::prelude::*;
use bevy_shape::Ray3d;
use bevy_snappick::entity_of;
use bevy_snappick::snappick::{Hit, HitOn};

use crate::headless::{CENTRE, Headless, SEE_THROUGH, assert_near, at};
use crate::log;

#[derive(Default, Resource)]
struct Heard(Vec<(&'static str, Entity)>);

#[test]
fn a_hover_has_the_nearest_entity_with_bevys_hit_and_ours() {
    let mut app = Headless::new();
    let [near, _far] = [0.0, -3.0].map(|z| app.cube(at(0.0, 0.0, z)));
    let [(entity, data)] = &app.hits_at(CENTRE)[..] else { panic!("one hit") };
    assert_eq!((*entity, data.camera), (near, app.camera));
    assert_eq!((data.position, data.normal), (Some(Vec3::Z), Some(Vec3::Z)));
    assert!((data.depth - 8.9).abs() < 1e-5, "it counts from the near plane");

    let hit = app.hit_over(0.25, -0.5, 1.0);
    assert_eq!((entity_of(hit.target), hit.on), (Some(near), HitOn::Surface));
    assert_near(hit.point, [0.25, -0.5, 1.0]);
    assert_eq!(app.hover(Vec2::splat(5.0)), []);
}

#[test]
fn far_from_the_origin_our_hit_keeps_what_f32_loses() {
    let mut app = Headless::new();
    app.entity(app.camera).insert(at(4e6, 0.0, 10.0));
    app.cube(at(4e6, 0.0, 0.0));
    let (_, data) = app.hits_at(CENTRE + Vec2::X).remove(0);
    let pixel_at_the_face = 9.0 * std::f64::consts::FRAC_PI_8.tan() / 300.0;
    assert_near(data.extra_as::<Hit>().unwrap().point, [4e6 + pixel_at_the_face, 0.0, 1.0]);
    assert_eq!(data.position.unwrap().x, 4e6);
}

#[test]
fn observers_hear_of_a_hover_a_click_and_a_leaving_and_so_does_a_parent() {
    let mut app = Headless::new();
    let parent =
        app.world().spawn((at(0.0, 0.0, 0.0), bevy_camera::prelude::Visibility::Visible)).id();
    let cube = app.cube(ChildOf(parent));
    app.world().init_resource::<Heard>();
    app.entity(cube)
        .observe(|on: On<PointerOver>, mut heard: ResMut<Heard>| heard.0.push(("over", on.entity)))
        .observe(|on: On<PointerOut>, mut heard: ResMut<Heard>| heard.0.push(("out", on.entity)));
    app.entity(parent).observe(|on: On<PointerClick>, mut heard: ResMut<Heard>| {
        heard.0.push(("click", entity_of(on.hit.extra_as::<Hit>().unwrap().target).unwrap()));
    });
    app.click(CENTRE);
    app.click(Vec2::splat(5.0));
    assert_eq!(app.world().resource::<Heard>().0, [("over", cube), ("click", cube), ("out", cube)]);
}

#[test]
fn each_pointer_has_its_own_hit() {
    let mut app = Headless::new();
    let [left, right] = [-2.0, 2.0].map(|x| app.cube(at(x, 0.0, 0.0)));
    let finger = PointerId::Touch(7);
    app.world().spawn(finger);
    let position = app.pixel_of(2.0, 0.0, 1.0);
    app.send(finger, position, PointerAction::Move { delta: Vec2::ONE });
    assert_eq!(app.hover_over(-2.0, 0.0, 1.0), [left]);
    assert_eq!(app.hovered_by(finger)[0].0, right);
}

#[test]
fn pickable_says_what_is_hovered_and_what_blocks() {
    let mut app = Headless::new();
    let [first, second, third, _fourth] = [3.0, 0.0, -3.0, -6.0].map(|z| app.cube(at(0.0, 0.0, z)));
    app.entity(first).insert(SEE_THROUGH);
    assert_eq!(app.hover(CENTRE), [first, second]);
    app.entity(second).insert(Pickable::IGNORE);
    assert_eq!(app.hover(CENTRE), [first, third]);
    *app.entity(second).get_mut().unwrap() = SEE_THROUGH;
    assert_eq!(app.hover(CENTRE), [first, second, third]);
    app.entity(first).insert(Pickable::IGNORE);
    assert_eq!(app.hover(CENTRE), [second, third]);
    app.entity(first).remove::<Pickable>();
    assert_eq!(app.hover(CENTRE), [first]);
}

#[test]
fn markers_can_be_required_of_cameras_and_entities_at_any_time() {
    let mut app = Headless::new();
    let (plain, marked) = (app.cube(()), app.cube((at(0.0, 0.0, -3.0), Pickable::default())));
    assert_eq!(app.hover(CENTRE), [plain]);
    app.world().resource_mut::<MeshPickingSettings>().require_markers = true;
    assert_eq!(app.hover(CENTRE), []);
    app.entity(app.camera).insert(MeshPickingCamera);
    assert_eq!(app.hover(CENTRE), [marked]);
    app.world().resource_mut::<MeshPickingSettings>().require_markers = false;
    assert_eq!(app.hover(CENTRE), [plain]);
}

#[test]
fn a_ray_that_the_app_puts_into_the_ray_map_is_cast_as_it_is() {
    let mut app = Headless::new();
    let [_in_view, glass, behind, _hidden] =
        [0.0, 50.0, 53.0, 56.0].map(|x| app.cube(at(x, 0.0, 0.0)));
    app.entity(glass).insert(SEE_THROUGH);
    let (id, ray) = (RayId::new(app.camera, PointerId::Mouse), Ray3d::new(Vec3::X * 40.0, Dir3::X));
    let replace = move |mut rays: ResMut<RayMap>| _ = rays.map.insert(id, ray);
    let in_time = replace.after(PickingSystems::ProcessInput).before(PickingSystems::Backend);
    app.app.add_systems(PreUpdate, in_time);
    let depths: Vec<_> =
        app.hits_at(CENTRE).into_iter().map(|(own, hit)| (own, hit.depth)).collect();
    assert_eq!(depths, [(glass, 9.0), (behind, 12.0)]);
}

#[test]
fn bevys_own_backend_beside_it_is_named() {
    let lines = log::lines_of(&mut Headless::new(), |_| {
        Headless::with(|app: &mut bevy_app::App| {
            app.add_plugins((MeshPickingPlugin, bevy_snappick::SnappickPlugin::default()));
        });
    });
    log::assert_says_once(&lines, "remove `MeshPickingPlugin`");
}
