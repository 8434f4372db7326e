//! The facade, on both engines. One binary, because linking wgpu is slow.
#![allow(clippy::unwrap_used, reason = "a test's helpers may panic")]

mod auto;
mod caps;
mod clouds;
mod cutaways;
mod deltas;
mod edge_images;
mod edits;
mod faults;
mod features;
mod files;
mod flight;
mod gltf;
mod host;
mod instances;
mod layers;
mod lod;
mod masks;
mod measure_properties;
mod measures;
mod objects;
mod picks;
mod precision;
mod refits;
mod selections;
mod snap_between;
mod snap_bounds;
mod snap_centres;
mod snap_drawing;
mod snap_modes;
mod snap_oracle;
mod snap_parts;
mod snap_rules;
mod snap_shapes;
mod sweeps;
mod threads;
mod tickets;
mod views;
mod wireframes;

use std::sync::LazyLock;

use snappick::glam::{DAffine3, DQuat, DVec3};
use snappick::{
    Engine, Hit, ItemId, LocalId, ModelId, Pick, Picker, Query, Scene, Snap, SnapHit, SnapMode,
    Target, View,
};
use snappick_testkit::scenes::scene_of;
use snappick_testkit::solids::Triangles;
use snappick_testkit::{LookAt, Random};

/// A picker whose counters and device belong to one test.
fn own_gpu() -> Picker {
    Picker::new_blocking(Engine::Gpu).expect("`cargo xtask test` installs a software adapter")
}

/// A device that a test may hand to a picker, and break.
fn own_device(limits: wgpu::Limits) -> (wgpu::Device, wgpu::Queue) {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    descriptor.flags = wgpu::InstanceFlags::empty();
    let instance = wgpu::Instance::new(descriptor.with_env());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default())).unwrap();
    let descriptor = wgpu::DeviceDescriptor { required_limits: limits, ..Default::default() };
    pollster::block_on(adapter.request_device(&descriptor)).unwrap()
}

fn gpu() -> Picker {
    static GPU: LazyLock<Picker> = LazyLock::new(own_gpu);
    GPU.clone()
}

fn engines() -> [Picker; 2] {
    [gpu(), Picker::cpu()]
}

/// The answer, on which both engines must agree to the bit.
#[track_caller]
fn ask<Q: Query<Answer: PartialEq + std::fmt::Debug>>(
    scene: &Scene,
    view: &View,
    query: &Q,
) -> Q::Answer {
    let [on_gpu, on_cpu] =
        engines().map(|picker| picker.query_blocking(scene, view, query).unwrap());
    assert_eq!(on_gpu, on_cpu, "the engines differ");
    on_cpu
}

#[track_caller]
fn hit(scene: &Scene, view: &View, pick: &Pick) -> Option<Hit> {
    ask(scene, view, pick)
}

#[track_caller]
fn target_at(scene: &Scene, view: &View, cursor: [f64; 2]) -> Option<Target> {
    hit(scene, view, &Pick::at(cursor)).map(|hit| hit.target)
}

/// An item of the first model.
const fn item(local_id: u32) -> Target {
    Target::Item(ItemId::new(ModelId(0), LocalId(local_id)))
}

/// Within a micrometre, which is what f32 vertices keep of a test's decimals.
#[track_caller]
fn assert_near(actual: DVec3, expected: impl Into<DVec3>) {
    let expected = expected.into();
    assert!(actual.distance(expected) < 1e-6, "{actual} is not {expected}");
}

/// Some items and a camera, moved rigidly together. Points and directions are given as before the move.
struct Site {
    scene: Scene,
    camera: LookAt,
    view: View,
    world_from_site: DAffine3,
}

impl Site {
    /// Unmoved, then turned a few ways, and last turned and on a map.
    fn each(items: &[Triangles], camera: &LookAt) -> impl Iterator<Item = Self> {
        let (scene, mut random) = (scene_of(items), Random(16));
        let moves = [0.0, 5.0, 5.0, 4e6].map(|reach: f64| {
            DAffine3::from_rotation_translation(
                DQuat::from_scaled_axis(random.point(reach.min(3.0))),
                random.point(reach),
            )
        });
        moves.into_iter().map(move |world_from_site| {
            let (mut scene, camera) = (scene.clone(), camera.moved(&world_from_site));
            scene.set_transform(ModelId(0), world_from_site).unwrap();
            Self { scene, view: camera.view(), camera, world_from_site }
        })
    }

    fn at(&self, point: impl Into<DVec3>) -> DVec3 {
        self.world_from_site.transform_point3(point.into())
    }

    fn along(&self, direction: impl Into<DVec3>) -> DVec3 {
        self.world_from_site.transform_vector3(direction.into())
    }

    #[track_caller]
    fn pick(&self, point: [f64; 3]) -> Option<Hit> {
        hit(&self.scene, &self.view, &Pick::at(self.camera.project(self.at(point))))
    }

    /// A request with its cursor at a point.
    fn aim(&self, point: [f64; 3], mode: SnapMode) -> Snap {
        Snap::at(self.camera.project(self.at(point))).with_modes([mode])
    }

    #[track_caller]
    fn snap(&self, snap: &Snap) -> Option<SnapHit> {
        ask(&self.scene, &self.view, snap)
    }

    /// The answer, which must be at a point.
    #[track_caller]
    fn snaps_to(&self, snap: &Snap, point: impl Into<DVec3>) -> SnapHit {
        let hit = self.snap(snap).expect("a target");
        assert_near(hit.point, self.at(point));
        hit
    }
}

#[track_caller]
fn assert_close(actual: f64, expected: f64) {
    assert!(
        (actual - expected).abs() <= 2e-6 * expected.abs().max(1.0),
        "{actual} is not {expected}"
    );
}

/// Runs the calling test alone in a process of its own, in which a software adapter counts as hardware.
fn as_if_on_hardware(test: impl FnOnce()) {
    const VARIABLE: &str = "SNAPPICK_ASSUME_HARDWARE";
    if std::env::var_os(VARIABLE).is_some() {
        return test();
    }
    let output = std::process::Command::new(std::env::current_exe().unwrap())
        .args(["--exact", std::thread::current().name().unwrap()])
        .env(VARIABLE, "1")
        .output()
        .unwrap();
    let printed = String::from_utf8_lossy(&output.stdout) + String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && printed.contains("1 passed"), "{printed}");
}
