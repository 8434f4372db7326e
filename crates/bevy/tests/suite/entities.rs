//! Following entities as they move, hide, change and go.

use bevy_camera::prelude::*;
use bevy_camera::visibility::VisibilityRange;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_math::prelude::*;
use bevy_mesh::{Mesh2d, Mesh3d};
use bevy_picking::mesh_picking::ray_cast::SimplifiedMesh;
use bevy_picking::pointer::PointerId;
use bevy_picking::prelude::*;
use bevy_shape::{Cuboid, Rectangle};

use crate::headless::{CENTRE, Headless, assert_near, at};
use crate::log;

#[test]
fn it_is_picked_where_it_or_its_parent_has_moved() {
    let mut app = Headless::new();
    let parent = app.world().spawn((at(0.0, 0.0, 0.0), Visibility::default())).id();
    let cube = app.cube(ChildOf(parent));
    assert_eq!(app.hover(CENTRE), [cube]);
    app.entity(cube).insert(at(3.0, 0.0, 0.0));
    assert_eq!(app.hover(CENTRE), []);
    assert_near(app.hit_over(3.0, 0.0, 1.0).point, [3.0, 0.0, 1.0]);
    app.entity(parent).insert(at(0.0, 2.0, 0.0).with_scale(Vec3::new(-1.0, 1.0, 2.0)));
    assert_eq!(app.hover_over(3.0, 0.0, 1.0), []);
    assert_near(app.hit_over(-3.0, 2.0, 2.0).point, [-3.0, 2.0, 2.0]);
}

#[test]
fn a_crowd_is_picked_and_snapped_to_in_each_frame_of_its_move_and_at_rest() {
    let mut app = Headless::new();
    let parent = app.world().spawn((at(0.0, 0.0, 0.0), Visibility::default())).id();
    let mesh = Mesh3d(app.add(Rectangle::from_length(0.8)));
    let mut spawn = |i: u16| {
        let place = at(f32::from(i % 30) - 15.0, f32::from(i / 30) - 15.0, -30.0);
        app.world().spawn((mesh.clone(), place, ChildOf(parent))).id()
    };
    let panes: Vec<Entity> = (0..900).map(&mut spawn).collect();
    app.point_at(CENTRE);
    let mut step = |x: f32, y: f32| {
        app.entity(parent).insert(at(x, y, 0.0));
        app.world().run_schedule(bevy_app::PostUpdate);
        app.app.update();
        let hovered = app.hovered_by(PointerId::Mouse).first().map(|(entity, _)| *entity);
        (hovered, app.snapped().map(|(entity, _)| entity))
    };
    for shift in [1, 2, 3, 9, 9, 9, 9, 9, 9, 4] {
        let pane = Some(panes[15 * 30 + 15 - shift]);
        assert_eq!(step(shift as f32, 0.0), (pane, pane));
    }
    assert_eq!(step(0.45, 0.45), (None, Some(panes[15 * 30 + 15])));
}

#[test]
fn a_transform_that_cannot_be_drawn_hides_it_until_the_next() {
    let mut app = Headless::new();
    let cube = app.cube(at(f32::NAN, 0.0, 0.0));
    let lines = log::lines_of(&mut app, |app| {
        for hiding in [at(0.0, f32::INFINITY, 0.0), at(0.0, 0.0, 0.0).with_scale(Vec3::ZERO)] {
            assert_eq!(app.hover(CENTRE), []);
            app.entity(cube).insert(at(0.0, 0.0, 0.0));
            assert_eq!(app.hover(CENTRE), [cube]);
            app.entity(cube).insert(hiding);
        }
        assert_eq!(app.hover(CENTRE), []);
    });
    log::assert_says_once(&lines, &format!("{cube} cannot be picked where it stands"));
    assert!(lines[0].contains("not finite"));
}

#[test]
fn what_is_hidden_by_itself_or_its_parent_uncovers_the_next() {
    let mut app = Headless::new();
    let parent = app.world().spawn((at(0.0, 0.0, 0.0), Visibility::default())).id();
    let (near, far) = (app.cube(ChildOf(parent)), app.cube(at(0.0, 0.0, -3.0)));
    for hidden in [near, parent] {
        app.entity(hidden).insert(Visibility::Hidden);
        assert_eq!(app.hover(CENTRE), [far]);
        app.entity(hidden).insert(Visibility::Inherited);
        assert_eq!(app.hover(CENTRE), [near]);
    }
    app.entity(near).insert((Visibility::Hidden, at(0.0, 0.0, 2.0)));
    assert_eq!(app.hover(CENTRE), [far]);
    app.world().resource_mut::<MeshPickingSettings>().ray_cast_visibility = RayCastVisibility::Any;
    assert_near(app.hit_over(0.0, 0.0, 0.0).point, [0.0, 0.0, 3.0]);
}

#[test]
fn of_two_levels_of_detail_the_one_that_is_drawn_is_picked() {
    let mut app = Headless::new();
    let fine = app.cube(VisibilityRange::abrupt(0.0, 15.0));
    let coarse = app.spawn(Cuboid::from_length(2.5), VisibilityRange::abrupt(15.0, 99.0));
    for (z, drawn) in [(10.0, fine), (20.0, coarse), (10.0, fine)] {
        app.entity(app.camera).insert(at(0.0, 0.0, z));
        assert_eq!(app.hover(CENTRE), [drawn]);
    }
    app.entity(coarse).remove::<VisibilityRange>();
    assert_eq!(app.hover(CENTRE), [coarse]);
}

#[test]
fn what_is_despawned_is_gone_in_the_next_frame() {
    let mut app = Headless::new();
    let [near, far] = [0.0, -3.0].map(|z| app.cube(at(0.0, 0.0, z)));
    assert_eq!(app.hover(CENTRE), [near]);
    app.world().despawn(near);
    app.app.update();
    assert_eq!(app.hovered_by(Default::default())[0].0, far);

    let next = app.cube(at(0.0, 0.0, 3.0));
    assert_eq!(app.hover(CENTRE), [next]);
    app.world().despawn(next);
    app.entity(far).remove::<Mesh3d>();
    assert_eq!(app.hover(CENTRE), []);
    assert_eq!(app.ask(|snappick| snappick.scene().bounds()), None);
}

#[test]
fn what_is_disabled_is_gone_until_it_is_enabled() {
    #[derive(Component)]
    struct Asleep;
    #[derive(Component)]
    #[component(storage = "SparseSet")]
    struct Dozing;

    disable_and_enable(Asleep);
    disable_and_enable(Dozing);
}

/// By Bevy's component, and then by the app's own.
fn disable_and_enable<C: Component>(own: C) {
    let mut app = Headless::new();
    app.world().register_disabling_component::<C>();
    let cube = app.cube(());
    assert_eq!(app.hover(CENTRE), [cube]);
    app.entity(cube).insert(Disabled);
    assert_eq!(app.hover(CENTRE), []);
    app.entity(cube).remove::<Disabled>();
    assert_eq!(app.hover(CENTRE), [cube]);
    app.entity(cube).insert(own);
    assert_eq!(app.hover(CENTRE), []);
    app.entity(cube).remove::<C>();
    assert_eq!(app.hover(CENTRE), [cube]);
    app.entity(cube).insert(at(3.0, 0.0, 0.0));
    assert_eq!(app.hover_over(3.0, 0.0, 1.0), [cube], "a sparse set changes how moves are found");
}

#[test]
fn another_handle_gives_another_shape() {
    let mut app = Headless::new();
    let cube = app.cube(());
    let [larger, simple] = [4.0, 6.0].map(|side| app.add(Cuboid::from_length(side)));
    let front = |app: &mut Headless| app.hit_over(0.0, 0.0, 0.0).point.z;
    assert_eq!(front(&mut app), 1.0);
    app.entity(cube).get_mut::<Mesh3d>().unwrap().0 = larger;
    assert_eq!(front(&mut app), 2.0);
    app.entity(cube).insert(SimplifiedMesh(simple));
    assert_eq!(front(&mut app), 3.0);
    app.entity(cube).remove::<SimplifiedMesh>();
    assert_eq!(front(&mut app), 2.0);
}

#[test]
fn a_back_is_picked_only_where_that_is_asked_for_or_in_2d() {
    let mut app = Headless::new();
    let turned = at(0.0, 0.0, 0.0).with_rotation(Quat::from_rotation_y(3.0));
    let pane = app.spawn(Rectangle::from_length(2.0), turned);
    assert_eq!(app.hover(CENTRE), []);
    app.entity(pane).insert(RayCastBackfaces);
    assert_eq!(app.hover(CENTRE), [pane]);
    app.entity(pane).remove::<RayCastBackfaces>();
    assert_eq!(app.hover(CENTRE), []);
    let Mesh3d(mesh) = app.entity(pane).take().unwrap();
    app.entity(pane).insert(Mesh2d(mesh));
    app.world().spawn((Camera2d, Camera { order: 1, ..Camera::default() }));
    assert_eq!(app.hover(CENTRE), [pane]);
}
