//! Every way to describe one view gives the same answers, and one that describes none is an error.

use snappick::glam::{DAffine3, DMat4, DQuat, DVec2, DVec3, DVec4};
use snappick::*;
use snappick_testkit::{LookAt, Oracle, Random, scenes};

use crate::{assert_near, engines};

/// A 1280 × 720 view of the building, and stable cursors with their true answers.
fn truth() -> (Scene, LookAt, Vec<(DVec2, Option<DVec3>)>) {
    let (scene, (_, camera)) = (scenes::building(), scenes::building_views().remove(0));
    let (oracle, mut random) = (Oracle::new(&scene, &camera, false), Random(3));
    let cursors = (0..60).map(|_| random.cursor(camera.size)).filter(|at| oracle.is_stable(*at));
    let answers = cursors.map(|at| (at.into(), oracle.crossings(at).first().map(|c| c.point)));
    let answers = answers.collect();
    (scene, camera, answers)
}

#[track_caller]
fn assert_picks(scene: &Scene, view: &View, answers: impl Iterator<Item = (DVec2, Option<DVec3>)>) {
    let mut hits = 0;
    for (cursor, expected) in answers {
        for picker in engines() {
            let found = picker.query_blocking(scene, view, &Pick::at(cursor)).unwrap();
            assert_eq!(found.is_some(), expected.is_some(), "at {cursor}");
            if let Some((found, expected)) = found.zip(expected) {
                assert_near(found.point, expected);
                hits += 1;
            }
        }
    }
    assert!(hits > 10);
}

fn view_from_world(camera: &LookAt) -> DMat4 {
    let back = (camera.eye - camera.target).normalize();
    let right = camera.up.cross(back).normalize();
    DAffine3::from_cols(right, back.cross(right), back, camera.eye).inverse().into()
}

/// The projection of [`truth`], in which clip z is `a · z + b`.
fn projection([a, b]: [f64; 2]) -> DMat4 {
    let focal = 3_f64.sqrt();
    DMat4::from_cols(
        DVec4::X * focal * 720.0 / 1280.0,
        DVec4::Y * focal,
        DVec4::new(0.0, 0.0, a, -1.0),
        DVec4::Z * b,
    )
}

#[test]
fn scale_factors_and_offsets_change_no_pick() {
    let (scene, camera, answers) = truth();
    for (scale, offset) in [(1.0, DVec2::ZERO), (2.0, DVec2::ZERO), (1.25, DVec2::new(301.5, 40.0))]
    {
        let viewport = Viewport::from(camera.size).with_scale_factor(scale).with_offset(offset);
        let view = View::new(camera.camera(), viewport).unwrap();
        assert_picks(
            &scene,
            &view,
            answers.iter().map(|&(cursor, point)| (cursor + offset, point)),
        );
    }
}

#[test]
fn every_depth_convention_gives_the_same_picks() {
    let ((scene, camera, answers), near, far) = (truth(), 0.1, 1000.0);
    let span = far - near;
    let conventions = [
        ([-far / span, -near * far / span], ClipDepth::ZeroToOne),
        ([near / span, near * far / span], ClipDepth::ZeroToOne),
        ([-1.0, -near], ClipDepth::ZeroToOne),
        ([0.0, near], ClipDepth::ZeroToOne),
        ([-(far + near) / span, -2.0 * near * far / span], ClipDepth::MinusOneToOne),
    ];
    for (z_row, depth) in conventions {
        let matrices = Camera::from_matrices(view_from_world(&camera), projection(z_row), depth);
        assert_picks(&scene, &View::new(matrices, camera.size).unwrap(), answers.iter().copied());
    }
}

#[test]
fn an_off_axis_projection_picks_as_the_part_of_the_view_that_it_is() {
    let (scene, camera, answers) = truth();
    let right_half =
        DMat4::from_translation(DVec3::NEG_X) * DMat4::from_scale(DVec3::new(2.0, 1.0, 1.0));
    let clip_from_view = (right_half * projection([0.0, 0.1])).to_cols_array();
    let matrices =
        Camera::from_matrices(view_from_world(&camera), clip_from_view, ClipDepth::ZeroToOne);
    let shown = answers.into_iter().filter(|(cursor, _)| cursor.x >= 640.0);
    let view = View::new(matrices, [640.0, 720.0]).unwrap();
    assert_picks(&scene, &view, shown.map(|(cursor, point)| (cursor - DVec2::X * 640.0, point)));
}

#[test]
fn a_model_at_earth_radius_is_as_exact() {
    let (mut scene, camera, answers) = truth();
    let turn = DQuat::from_scaled_axis(DVec3::new(0.7, -1.1, 0.4));
    let far = DAffine3::from_rotation_translation(turn, DVec3::new(1.2e6, -4.7e6, 4.1e6));
    scene.set_transform(ModelId(0), far).unwrap();
    let moved =
        answers.into_iter().map(|(cursor, point)| (cursor, point.map(|p| far.transform_point3(p))));
    assert_picks(&scene, &camera.moved(&far).view(), moved);
}

#[test]
fn unusable_input_is_a_typed_error_and_outside_is_a_miss() {
    let good = Camera::perspective([0.0, 0.0, 5.0], [0.0; 3], DVec3::Y, 1.0);
    for size in [[0.0, 600.0], [800.0, -1.0], [f64::NAN, 1.0]] {
        assert!(matches!(View::new(good, size), Err(InputError::Viewport(_))));
    }
    let singular = [
        Camera::perspective([1.0; 3], [1.0; 3], DVec3::Y, 1.0),
        Camera::perspective(DVec3::Y, [0.0; 3], DVec3::Y, 1.0),
        Camera::perspective(DVec3::Z, [0.0; 3], DVec3::Y, 0.0),
        Camera::orthographic(DVec3::NAN, [0.0; 3], DVec3::Y, 1.0),
        Camera::from_matrices(DMat4::IDENTITY, DMat4::ZERO, ClipDepth::ZeroToOne),
        Camera::from_matrices(DMat4::ZERO, projection([0.0, 0.1]), ClipDepth::ZeroToOne),
        good.with_depth_range(5.0, 1.0),
    ];
    for camera in singular {
        assert!(
            matches!(View::new(camera, [800.0, 600.0]), Err(InputError::Camera(_))),
            "{camera:?}"
        );
    }

    let scene = scenes::scene_of(&[scenes::plate([-99.0; 2], [99.0; 2], 0.0)]);
    let view = View::new(good, [800.0, 600.0]).unwrap();
    for picker in engines() {
        let pick = |cursor: [f64; 2]| picker.query_blocking(&scene, &view, &Pick::at(cursor));
        assert!(matches!(pick([f64::NAN, 1.0]), Err(Error::Input(InputError::Cursor(..)))));
        let hits = [[0.0, 0.0], [-0.1, 5.0], [800.0, 5.0], [5.0, 1e300]]
            .map(|at| pick(at).unwrap().is_some());
        assert_eq!(hits, [true, false, false, false]);
    }
}

#[test]
fn the_framing_camera_sees_models_and_objects() {
    let mut scene = scenes::building();
    let beacon = DVec3::new(90.0, 40.0, -20.0);
    scene
        .add_object(ObjectId(1), Object::new(Mesh::points(&[beacon.as_vec3()], 4.0).unwrap()))
        .unwrap();
    let view = View::new(framing_camera(&scene, 0.5, 0.7), [400.0, 800.0]).unwrap();
    let building = scene.model(ModelId(0)).unwrap().bounds().unwrap().corners();
    assert!(
        building
            .iter()
            .chain([&beacon])
            .all(|p| view.viewport().contains(view.project(*p).unwrap()))
    );
}
