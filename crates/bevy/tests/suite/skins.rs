//! Skinned and morphed meshes.

use std::f32::consts::FRAC_PI_2;

use bevy_asset::Assets;
use bevy_camera::prelude::*;
use bevy_ecs::prelude::*;
use bevy_math::prelude::*;
use bevy_mesh::morph::{MeshMorphWeights, MorphAttributes, MorphWeights};
use bevy_mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes};
use bevy_mesh::{AttributeQuantization, Mesh, Mesh3d, PrimitiveTopology, VertexAttributeValues};
use bevy_snappick::object_of;
use bevy_snappick::snappick::{Measure, SelectMode};
use bevy_transform::prelude::*;

use crate::headless::{CENTRE, Headless, assert_near, at, mesh_of};
use crate::log;

/// A strip 0.5 wide from y = 0 to 3. It follows a shoulder at the origin, and from y = 2 on an elbow at y = 1.5.
fn arm_mesh(topology: PrimitiveTopology) -> Mesh {
    let rows = [0.0, 1.0, 2.0, 3.0];
    let positions = rows.map(|y| [[-0.25, y, 0.0], [0.25, y, 0.0]]);
    let weights =
        rows.map(|y| [if y < 1.5 { [1.0, 0.0, 0.0, 0.0] } else { [0.0, 1.0, 0.0, 0.0] }; 2]);
    let joints = VertexAttributeValues::Uint16x4(vec![[0, 1, 0, 0]; 8]);
    mesh_of(topology, positions.as_flattened())
        .with_inserted_attribute(Mesh::ATTRIBUTE_JOINT_INDEX, joints)
        .with_inserted_attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT, weights.as_flattened().to_vec())
}

fn strip() -> Mesh {
    arm_mesh(PrimitiveTopology::TriangleStrip)
}

/// With one morph target that moves all by x, and one that moves the last row by y.
fn morphable(mesh: Mesh) -> Mesh {
    let offsets = [Vec3::X; 8].into_iter().chain([Vec3::ZERO; 6]).chain([Vec3::Y; 2]);
    mesh.with_morph_targets(
        offsets.map(|own| MorphAttributes::new(own, Vec3::ZERO, Vec3::ZERO)).collect(),
    )
}

struct Arm {
    skin: Entity,
    shoulder: Entity,
    elbow: Entity,
}

impl Arm {
    fn new(app: &mut Headless, mesh: Mesh) -> Self {
        let mesh = Mesh3d(app.add(mesh));
        Self::sharing(app, mesh)
    }

    fn sharing(app: &mut Headless, mesh: Mesh3d) -> Self {
        let world = app.world();
        let shoulder = world.spawn((at(0.0, 0.0, 0.0), Visibility::default())).id();
        let elbow = world.spawn((at(0.0, 1.5, 0.0), ChildOf(shoulder))).id();
        let inverse_bindposes = (world.resource_mut::<Assets<SkinnedMeshInverseBindposes>>())
            .add(vec![Mat4::IDENTITY, Mat4::from_translation(Vec3::Y * -1.5)]);
        let skin = SkinnedMesh { inverse_bindposes, joints: vec![shoulder, elbow] };
        Self { skin: world.spawn((mesh, skin, ChildOf(shoulder))).id(), shoulder, elbow }
    }

    /// The hand then points along −x, and ends at (−1.5, 1.5).
    fn bend(&self, app: &mut Headless) {
        app.entity(self.elbow).get_mut::<Transform>().unwrap().rotate_z(FRAC_PI_2);
    }
}

#[test]
fn a_skin_is_picked_in_its_pose_and_not_where_it_was() {
    let mut quantised = strip();
    quantised.quantize_joint_weights(AttributeQuantization::Unorm8).unwrap();
    for mesh in [strip(), quantised] {
        let mut app = Headless::new();
        let arm = Arm::new(&mut app, mesh);
        assert_eq!(app.hover_over(0.0, 2.8, 0.0), [arm.skin]);
        arm.bend(&mut app);
        assert_eq!(app.hover_over(0.0, 2.8, 0.0), []);
        assert_near(app.hit_over(-1.3, 1.6, 0.0).point, [-1.3, 1.6, 0.0]);

        app.entity(arm.shoulder).insert(at(4.0, -3.0, -2.0));
        assert_eq!(app.hover_over(-1.3, 1.6, 0.0), []);
        assert_near(app.hit_over(2.7, -1.4, -2.0).point, [2.7, -1.4, -2.0]);
    }
}

#[test]
fn two_skins_of_one_mesh_have_their_own_poses() {
    let mut app = Headless::new();
    let mesh = Mesh3d(app.add(strip()));
    let [straight, bent] = [(); 2].map(|()| Arm::sharing(&mut app, mesh.clone()));
    bent.bend(&mut app);
    assert_eq!(app.hover_over(0.0, 2.8, 0.0), [straight.skin]);
    assert_eq!(app.hover_over(-1.3, 1.5, 0.0), [bent.skin]);
}

#[test]
fn weights_blend_the_joints_and_need_not_sum_to_one() {
    let mut app = Headless::new();
    let weights = vec![[0.25, 0.25, 0.0, 0.0]; 8];
    let arm =
        Arm::new(&mut app, strip().with_inserted_attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT, weights));
    app.entity(arm.shoulder).insert(at(6.0, 0.0, 0.0));
    app.entity(arm.elbow).insert(at(2.0, 1.5, 4.0));
    assert_near(app.hit_over(3.5, 1.0, 1.0).point, [3.5, 1.0, 1.0]);
}

#[test]
fn only_its_joints_place_a_skin_and_a_mirrored_one_keeps_its_front() {
    let mut app = Headless::new();
    let arm = Arm::new(&mut app, strip());
    arm.bend(&mut app);
    app.entity(arm.skin).insert(at(2.0, 0.0, 0.0));
    assert_eq!(app.hover_over(-1.3, 1.5, 0.0), [arm.skin]);
    app.entity(arm.shoulder).insert(Transform::from_scale(Vec3::new(-1.0, 1.0, 1.0)));
    assert_eq!(app.hover_over(1.3, 1.5, 0.0), [arm.skin]);

    app.entity(arm.skin).remove::<SkinnedMesh>();
    assert_eq!(app.hover_over(1.3, 1.5, 0.0), []);
    assert_eq!(app.hover_over(-2.0, 2.8, 0.0), [arm.skin]);
}

#[test]
fn a_skin_can_be_hidden_posed_meanwhile_and_given_another_mesh() {
    let mut app = Headless::new();
    let arm = Arm::new(&mut app, strip());
    assert_eq!(app.hover_over(0.0, 0.5, 0.0), [arm.skin]);
    app.entity(arm.skin).insert(Visibility::Hidden);
    assert_eq!(app.hover_over(0.0, 0.5, 0.0), []);
    arm.bend(&mut app);
    app.settle();
    app.entity(arm.skin).insert(Visibility::Visible);
    assert_eq!(app.hover_over(0.0, 2.8, 0.0), []);
    assert_eq!(app.hover_over(-1.3, 1.5, 0.0), [arm.skin]);

    let points = app.add(arm_mesh(PrimitiveTopology::PointList));
    app.entity(arm.skin).insert(Mesh3d(points));
    assert_eq!(app.hover_over(-1.3, 1.5, 0.0), []);
    let beside_the_last = app.pixel_of(-1.5, 1.75, 0.0) - 2.0;
    assert_eq!(app.hover(beside_the_last), [arm.skin]);
}

#[test]
fn a_lost_joint_leaves_its_vertices_at_rest_and_a_broken_one_hides_the_skin() {
    let mut app = Headless::new();
    let arm = Arm::new(&mut app, strip());
    arm.bend(&mut app);
    assert_eq!(app.hover_over(0.0, 2.8, 0.0), []);
    app.world().despawn(arm.elbow);
    assert_eq!(app.hover_over(0.0, 2.8, 0.0), [arm.skin]);

    app.entity(arm.shoulder).insert(at(f32::NAN, 0.0, 0.0));
    let lines = log::lines_of(&mut app, |app| {
        assert_eq!(app.hover_over(0.0, 2.8, 0.0), []);
        assert!(!app.ask(move |snappick| snappick.scene().is_visible(object_of(arm.skin))));
    });
    log::assert_says_once(&lines, "not finite");
    app.entity(arm.shoulder).insert(at(0.0, 0.0, 0.0));
    assert_eq!(app.hover_over(0.0, 2.8, 0.0), [arm.skin]);
}

#[test]
fn morph_weights_are_its_own_or_another_entitys_and_apply_before_the_joints() {
    let mut app = Headless::new();
    let plain = app.spawn(morphable(strip()), MeshMorphWeights::Value { weights: vec![-2.0, 0.5] });
    assert_eq!(app.hover_over(0.0, 1.0, 0.0), []);
    assert_eq!([3.4, 3.6].map(|y| app.hover_over(-2.0, y, 0.0)), [vec![plain], vec![]]);
    app.entity(plain).insert(at(0.0, -3.0, 0.0));
    assert_eq!(app.hover_over(-2.0, -2.0, 0.0), [plain]);
    app.world().despawn(plain);

    let arm = Arm::new(&mut app, morphable(strip()));
    arm.bend(&mut app);
    app.entity(arm.shoulder).insert(MorphWeights::new(vec![0.0, 0.0], None).unwrap());
    app.entity(arm.skin).insert(MeshMorphWeights::Reference(arm.shoulder));
    assert_eq!(app.hover_over(-3.0, 1.5, 0.0), []);
    app.entity(arm.shoulder).get_mut::<MorphWeights>().unwrap().weights_mut()[1] = 2.0;
    assert_eq!(app.hover_over(-3.0, 1.5, 0.0), [arm.skin]);
}

#[test]
fn snaps_selections_and_measures_have_a_pose_that_no_pointer_has_been_on() {
    let bent = || {
        let mut app = Headless::new();
        let arm = Arm::new(&mut app, strip());
        arm.bend(&mut app);
        app.point_at(CENTRE + 250.0);
        (app, arm.skin)
    };
    let (mut app, skin) = bent();
    let beside_a_corner = app.pixel_of(-1.5, 1.75, 0.0) - 8.0;
    app.point_at(beside_a_corner);
    let (entity, snap) = app.snapped().unwrap();
    assert_eq!(entity, skin);
    assert_near(snap.point, [-1.5, 1.75, 0.0]);

    let (mut app, skin) = bent();
    let hand = Rect::from_center_size(app.pixel_of(-1.3, 1.5, 0.0), Vec2::splat(4.0));
    let camera = app.camera;
    assert_eq!(app.ask(move |own| own.select(camera, hand, SelectMode::Crossing)).unwrap(), [skin]);

    let (mut app, skin) = bent();
    let cube = app.cube(at(-4.0, 1.5, 0.0));
    app.settle();
    let gap = app.ask(move |own| own.ruler().measure(Measure::Least, [skin, cube].map(object_of)));
    assert!((gap.unwrap().value - 1.5).abs() < 1e-6);
}
