//! Frames among many entities.

use std::hint::black_box;
use std::time::Instant;

use bevy_asset::Assets;
use bevy_camera::prelude::*;
use bevy_ecs::prelude::*;
use bevy_math::prelude::*;
use bevy_mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes};
use bevy_mesh::{Mesh, Mesh3d, Meshable, VertexAttributeValues};
use bevy_picking::prelude::*;
use bevy_shape::{Cuboid, Sphere};
use bevy_transform::prelude::*;

use crate::headless::{CENTRE, Headless, at};
use crate::timing::{Stopwatch, print_ratio, print_times};

const ENTITY_COUNT: usize = 100_000;
const MAX_IDLE_RATIO: f64 = 1.5;

type AnyChange = Or<(
    Changed<Mesh3d>,
    Changed<GlobalTransform>,
    Changed<InheritedVisibility>,
    Changed<Pickable>,
)>;

/// The least that any backend which follows these components can do.
fn one_changed_query(app: &mut bevy_app::App) {
    let scan =
        |changed: Query<Entity, AnyChange>| changed.iter().for_each(|own| _ = black_box(own));
    app.add_systems(bevy_app::PreUpdate, scan.in_set(bevy_picking::PickingSystems::Backend));
}

/// Cubes in a block of 50 × 50 × 40 before the camera, with a pointer on them.
struct Crowd {
    app: Headless,
    watch: Stopwatch,
    entities: Vec<Entity>,
}

impl Crowd {
    fn new(mut app: Headless) -> Self {
        let watch = Stopwatch::in_app(&mut app);
        app.point_at(CENTRE);
        let mesh = Mesh3d(app.add(Cuboid::from_length(0.5)));
        let place = |i: usize| Vec3::from([i % 50, i / 50 % 50, i / 2500].map(|own| own as f32));
        let cube = |i| {
            let transform = Transform::from_translation(place(i) - Vec3::new(25.0, 25.0, 80.0));
            (mesh.clone(), transform, Pickable::default())
        };
        let entities = app.world().spawn_batch((0..ENTITY_COUNT).map(cube)).collect();
        // As if they had been spawned in `Update`.
        app.world().run_schedule(bevy_app::PostUpdate);
        Self { app, watch, entities }
    }

    /// Some entities take a step, and then a frame is timed.
    fn frame(&mut self, moving_count: usize, step: Vec3) -> f64 {
        for &entity in
            self.entities.iter().step_by(ENTITY_COUNT / moving_count.max(1)).take(moving_count)
        {
            self.app.entity(entity).get_mut::<Transform>().unwrap().translation += step;
        }
        self.watch.frame(&mut self.app)
    }
}

pub(crate) fn rigid() {
    let apps =
        [Headless::new(), Headless::with(one_changed_query), Headless::with(MeshPickingPlugin)];
    let mut crowds = apps.map(Crowd::new);
    let mut frames = |count: usize, moving_count: usize| -> [Vec<f64>; 3] {
        let mut times = [const { Vec::new() }; 3];
        for i in 0..count {
            let step = Vec3::new((i as f32 / 5.0).cos(), (i as f32 / 5.0).sin(), 0.0) * 0.05;
            for (crowd, times) in crowds.iter_mut().zip(&mut times) {
                times.push(crowd.frame(moving_count, step));
            }
        }
        times
    };
    print_times("The 400 frames after 100,000 entities are spawned", &frames(400, 0)[0]);

    let [ours, scan, bevys] = frames(1000, 0);
    print_times("Nothing changes: the backend in a frame", &ours);
    print_times("… one `Changed` query", &scan);
    print_ratio("… ours over that", [&ours, &scan], |ratio| ratio <= MAX_IDLE_RATIO);
    print_times("… `MeshPickingPlugin`", &bevys);
    for moving_count in [100, 1000, 10_000, ENTITY_COUNT] {
        let [ours, _, bevys] = frames(60, moving_count);
        print_times(&format!("{moving_count} move: the backend in a frame"), &ours);
        print_ratio("… over `MeshPickingPlugin`", [&ours, &bevys], |_| true);
    }
}

/// What the plugin's observers add outside its systems, even for entities that have no mesh.
pub(crate) fn churn() {
    let mut apps = [Headless::new(), Headless::with(MeshPickingPlugin)];
    let mut times = [Vec::new(), Vec::new()];
    for _ in 0..200 {
        for (app, times) in apps.iter_mut().zip(&mut times) {
            let (world, start) = (app.world(), Instant::now());
            let spawned: Vec<Entity> = world.spawn_batch([Transform::IDENTITY; 1000]).collect();
            spawned.into_iter().for_each(|entity| _ = world.despawn(entity));
            times.push(start.elapsed().as_secs_f64() * 1e6);
            app.app.update();
        }
    }
    print_times("1,000 entities with only a transform are spawned and despawned", &times[0]);
    print_ratio("… over `MeshPickingPlugin`", [&times[0], &times[1]], |_| true);
}

/// A hundred balls of 20,000 triangles, each with 50 joints that all move in each frame.
pub(crate) fn skinned() {
    const JOINT_COUNT: u16 = 50;
    let mut ball = Sphere::new(0.3).mesh().uv(100, 101);
    let count = ball.count_vertices();
    let band = |i: usize| (i * usize::from(JOINT_COUNT - 3) / count) as u16;
    let joints = (0..count).map(|i| [0, 1, 2, 3].map(|next| band(i) + next)).collect();
    ball.insert_attribute(Mesh::ATTRIBUTE_JOINT_INDEX, VertexAttributeValues::Uint16x4(joints));
    ball.insert_attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT, vec![[0.25; 4]; count]);

    let mut app = Headless::new();
    let (watch, mesh) = (Stopwatch::in_app(&mut app), Mesh3d(app.add(ball)));
    let world = app.world();
    let inverse_bindposes = (world.resource_mut::<Assets<SkinnedMeshInverseBindposes>>())
        .add(vec![Mat4::IDENTITY; JOINT_COUNT.into()]);
    let mut all_joints = Vec::new();
    for i in 0..100 {
        let place = at((i % 10 - 5) as f32 * 0.8, (i / 10 - 5) as f32 * 0.8, 0.0);
        let joints: Vec<Entity> = (0..JOINT_COUNT).map(|_| world.spawn(place).id()).collect();
        all_joints.extend_from_slice(&joints);
        world.spawn((
            mesh.clone(),
            SkinnedMesh { inverse_bindposes: inverse_bindposes.clone(), joints },
        ));
    }
    app.finish_indexing();
    for (name, cursor) in [("none", Vec2::ONE), ("one", CENTRE)] {
        app.point_at(cursor);
        let frame = |_| {
            for &joint in &all_joints {
                app.entity(joint).get_mut::<Transform>().unwrap().rotate_y(0.01);
            }
            watch.frame(&mut app)
        };
        let times: Vec<f64> = (0..300).map(frame).collect();
        print_times(&format!("100 skins move, with the pointer on {name}"), &times);
    }
}
