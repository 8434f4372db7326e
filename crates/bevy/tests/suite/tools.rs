//! The system parameter: selections, measures and bad input.

use bevy_camera::prelude::*;
use bevy_camera::visibility::RenderLayers;
use bevy_math::prelude::*;
use bevy_mesh::Mesh2d;
use bevy_picking::pointer::PointerId;
use bevy_shape::Rectangle;
use bevy_snappick::snappick::{self, Drill, Measure, Pick, Ray, Select, SelectMode};
use bevy_snappick::{Error, entity_of, object_of};

use crate::headless::{CENTRE, Headless, at};

#[test]
fn selections_have_what_their_camera_draws() {
    let mut app = Headless::new();
    let [front, covered, across] =
        [(0.0, 0.0), (0.0, -4.0), (2.5, 0.0)].map(|(x, z)| app.cube(at(x, 0.0, z)));
    app.cube((at(0.0, 0.0, 3.0), RenderLayers::layer(1)));
    let hud = Mesh2d(app.add(Rectangle::from_length(20.0)));
    app.world().spawn((hud, at(0.0, 0.0, 3.0)));
    app.settle();
    let (camera, area) = (app.camera, Rect::from_center_size(CENTRE, Vec2::splat(300.0)));
    for (mode, mut expected) in [
        (SelectMode::Visible, vec![front, across]),
        (SelectMode::Window, vec![front, covered]),
        (SelectMode::Crossing, vec![front, covered, across]),
    ] {
        let mut selected = app.ask(move |own| own.select(camera, area, mode)).unwrap();
        selected.sort();
        expected.sort();
        assert_eq!(selected, expected, "{mode:?}");
    }
    let lasso = Select::lasso([CENTRE, CENTRE + Vec2::X * 9.0, CENTRE + 9.0]);
    let lassoed = app.ask(move |own| own.query(camera, |filter| lasso.clone().with_filter(filter)));
    assert_eq!(lassoed.unwrap(), [object_of(front).into()]);

    let past = move |filter: snappick::Filter| filter.exclude_objects([object_of(front)]);
    let drilled =
        app.ask(move |own| own.query(camera, |all| Drill::at(CENTRE).with_filter(past(all))));
    let drilled: Vec<_> = drilled.unwrap().iter().map(|hit| entity_of(hit.target)).collect();
    assert_eq!(drilled, [Some(covered)]);
}

#[test]
fn a_list_narrows_a_cameras_filter_and_never_widens_it() {
    for layers in [0, 1].map(RenderLayers::layer) {
        let mut app = Headless::new();
        let camera = app.entity(app.camera).insert(layers.clone()).id();
        let [_near, far] = [0.0, -3.0].map(|z| app.cube((at(0.0, 0.0, z), layers.clone())));
        let unseen = app.cube((at(0.0, 0.0, 3.0), RenderLayers::layer(2)));
        app.settle();
        let listed = move |all: snappick::Filter| all.include_objects([far, unseen].map(object_of));
        let hit =
            app.ask(move |own| own.query(camera, |all| Pick::at(CENTRE).with_filter(listed(all))));
        assert_eq!(entity_of(hit.unwrap().unwrap().target), Some(far));
    }
}

#[test]
fn hits_and_entities_are_measured_even_to_what_is_out_of_sight() {
    let mut app = Headless::new();
    let block = app.cube(at(0.0, 0.0, 0.0).with_scale(Vec3::new(2.0, 1.0, 0.5)));
    let behind_the_camera = app.cube(at(0.0, 0.0, 20.0));
    let hit = app.hit_over(0.1, 0.2, 0.5);
    let ruler = app.ask(|snappick| snappick.ruler());
    assert!((ruler.measure(Measure::Area, [&hit]).unwrap().value - 8.0).abs() < 1e-9);
    assert!((ruler.measure(Measure::Clear, [&hit]).unwrap().value - 18.5).abs() < 1e-9);
    assert!((ruler.measure(Measure::Volume, [object_of(block)]).unwrap().value - 8.0).abs() < 1e-9);

    let ray = Ray::from_hit(&hit, [0.0, 0.0, 1.0]).unwrap();
    let met = app.ask(move |own| snappick::cast(own.scene(), &ray, &Default::default()));
    assert_eq!(entity_of(met.unwrap().target), Some(behind_the_camera));
}

#[test]
fn an_entity_is_measured_as_it_is_now_and_not_at_all_while_it_is_hidden() {
    let mut app = Headless::new();
    let cube = app.cube(());
    let mut volume_after = |scale: f32, visibility: Visibility| {
        app.entity(cube).insert((at(50.0, 0.0, 0.0).with_scale(Vec3::splat(scale)), visibility));
        app.settle();
        let taken = app.ask(move |own| own.ruler().measure(Measure::Volume, [object_of(cube)]));
        taken.ok().map(|own| own.value.round())
    };
    assert_eq!(volume_after(1.0, Visibility::Visible), Some(8.0));
    assert_eq!(volume_after(2.0, Visibility::Visible), Some(64.0));
    assert_eq!(volume_after(3.0, Visibility::Hidden), None);
    assert_eq!(volume_after(3.0, Visibility::Visible), Some(216.0));
}

#[test]
fn bad_input_is_an_error_that_names_it() {
    let mut app = Headless::new();
    let cube = app.cube(());
    app.point_at(CENTRE);
    let (camera, unsized_camera) = (app.camera, app.world().spawn(Camera3d::default()).id());
    let mut refusal = |camera, corner: Vec2| {
        let area = Rect { min: corner, max: CENTRE };
        app.ask(move |own| own.select(camera, area, SelectMode::Visible)).unwrap_err()
    };
    assert!(matches!(refusal(cube, Vec2::ZERO), Error::NotACamera(own) if own == cube));
    assert!(matches!(refusal(unsized_camera, Vec2::ZERO), Error::NoViewport(_)));
    assert!(refusal(camera, Vec2::NAN).to_string().contains("polygon"));
    let no_region = app.ask(|own| own.snap_with(PointerId::Mouse, |snap| snap.with_region(0, 0)));
    assert!(no_region.unwrap_err().to_string().contains("region"));
}
