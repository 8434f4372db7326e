//! Assets: when and where they are indexed, and who shares them.

use std::sync::{Arc, Barrier, Mutex, MutexGuard};

use bevy_app::PreUpdate;
use bevy_math::prelude::*;
use bevy_mesh::{Mesh, Mesh3d, MeshBuilder, Meshable};
use bevy_picking::Pickable;
use bevy_shape::{Cuboid, Plane3d};
use bevy_tasks::AsyncComputeTaskPool;

use crate::headless::{CENTRE, Headless, SEE_THROUGH, at};

/// While it lives, no task starts. So what is picked meanwhile was indexed in a frame.
struct BusyPool {
    gate: Arc<Barrier>,
    _alone: MutexGuard<'static, ()>,
}

impl BusyPool {
    fn new() -> Self {
        static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
        let (alone, pool) = (ONE_AT_A_TIME.lock().unwrap(), AsyncComputeTaskPool::get());
        let gate = Arc::new(Barrier::new(pool.thread_num() + 1));
        for gate in vec![Arc::clone(&gate); pool.thread_num()] {
            pool.spawn(async move { (gate.wait(), gate.wait()) }).detach();
        }
        gate.wait();
        Self { gate, _alone: alone }
    }
}

impl Drop for BusyPool {
    fn drop(&mut self) {
        self.gate.wait();
    }
}

/// A square of 2 × 2 that faces the camera, with `2 × cells²` triangles.
fn grid(cells: u32, z: f32) -> Mesh {
    let flat = Plane3d::new(Vec3::Z, Vec2::ONE).mesh().subdivisions(cells - 1).build();
    flat.translated_by(Vec3::Z * z)
}

fn large(z: f32) -> Mesh {
    grid(40, z)
}

fn front(app: &mut Headless) -> f64 {
    (app.hit_over(0.01, 0.02, 0.0).point.z * 1e3).round() / 1e3
}

#[test]
fn a_large_mesh_waits_for_a_task_and_a_small_one_does_not() {
    let mut app = Headless::new();
    let (large, small) = (app.spawn(large(0.0), ()), app.cube(at(0.0, 0.0, -3.0)));
    let busy = BusyPool::new();
    assert_eq!(app.hover(CENTRE), [small]);
    assert!(app.ask(|snappick| snappick.is_indexing()));
    app.entity(large).insert(at(0.0, 0.0, 2.0));
    app.settle();
    drop(busy);
    app.finish_indexing();
    assert_eq!((app.hover(CENTRE), front(&mut app)), (vec![large], 2.0));
}

#[test]
fn many_small_meshes_at_once_go_to_tasks_too() {
    let mut app = Headless::new();
    (0..30).for_each(|i| _ = app.spawn(grid(10, -0.1 * i as f32), SEE_THROUGH));
    let busy = BusyPool::new();
    assert!((1..30).contains(&app.hover(CENTRE).len()));
    drop(busy);
    app.finish_indexing();
    assert_eq!(app.hover(CENTRE).len(), 30);
}

#[test]
fn entities_share_one_index_which_outlasts_them() {
    let mut app = Headless::new();
    let mesh = app.add(large(0.0));
    let first = app.world().spawn(Mesh3d(mesh.clone())).id();
    app.finish_indexing();
    app.world().despawn(first);
    app.settle();

    let _busy = BusyPool::new();
    for x in [-3.0, 3.0] {
        let copy = app.world().spawn((Mesh3d(mesh.clone()), at(x, 0.0, 0.0))).id();
        assert_eq!(app.hover_over(x, 0.0, 0.0), [copy]);
    }
    assert!(!app.ask(|snappick| snappick.is_indexing()));
}

#[test]
fn what_is_not_pickable_is_not_indexed() {
    let mut app = Headless::new();
    let _busy = BusyPool::new();
    app.spawn(large(0.0), Pickable::IGNORE);
    let _unused = app.add(large(0.0));
    app.settle();
    assert!(!app.ask(|snappick| snappick.is_indexing()));
}

#[test]
fn an_asset_may_come_late_be_edited_go_and_come_back() {
    let mut app = Headless::new();
    let mesh = app.meshes().reserve_handle();
    let [first, second] =
        [0.0, 3.0].map(|x| app.world().spawn((Mesh3d(mesh.clone()), at(x, 0.0, 0.0))).id());
    for _ in 0..2 {
        assert_eq!(app.hover(CENTRE), []);
        app.meshes().insert(&mesh, Cuboid::from_length(2.0).into()).unwrap();
        assert_eq!(app.hover(CENTRE), [first]);
        app.meshes().get_mut(&mesh).unwrap().translate_by(Vec3::Y * 2.0);
        assert_eq!(app.hover(CENTRE), []);
        assert_eq!(app.hover_over(3.0, 2.0, 1.0), [second]);
        app.meshes().remove(&mesh);
        assert_eq!(app.hover_over(3.0, 2.0, 1.0), []);
    }
}

#[test]
fn a_large_mesh_that_is_edited_is_picked_as_it_was_and_then_as_its_last_edit_left_it() {
    let mut app = Headless::new();
    let mesh = app.add(large(0.0));
    app.world().spawn(Mesh3d(mesh.clone()));
    app.finish_indexing();
    let busy = BusyPool::new();
    for z in [1.0, 2.0, 3.0] {
        app.meshes().insert(&mesh, large(z)).unwrap();
        assert_eq!(front(&mut app), 0.0);
    }
    drop(busy);
    app.finish_indexing();
    assert_eq!(front(&mut app), 3.0);
}

#[test]
fn a_task_that_ends_after_its_asset_or_entity_has_gone_brings_neither_back() {
    let mut app = Headless::new();
    let busy = BusyPool::new();
    let [despawned, emptied, replaced] = [(); 3].map(|()| app.spawn(large(3.0), ()));
    app.settle();
    app.world().despawn(despawned);
    let Mesh3d(mesh) = app.entity(emptied).get().cloned().unwrap();
    app.meshes().remove(&mesh);
    let small = app.add(grid(1, 1.0));
    app.entity(replaced).insert(Mesh3d(small));
    drop(busy);
    app.finish_indexing();
    assert_eq!((app.hover(CENTRE), front(&mut app)), (vec![replaced], 1.0));
}

#[test]
fn an_entity_that_is_given_a_large_mesh_is_picked_as_it_was_until_that_is_indexed() {
    let mut app = Headless::new();
    let entity = app.spawn(grid(1, 1.0), ());
    assert_eq!(front(&mut app), 1.0);
    let busy = BusyPool::new();
    for z in [2.0, 3.0] {
        let mesh = app.add(large(z));
        app.entity(entity).insert(Mesh3d(mesh));
        assert_eq!(front(&mut app), 1.0);
    }
    drop(busy);
    app.finish_indexing();
    assert_eq!(front(&mut app), 3.0);

    let not_loaded = app.meshes().reserve_handle();
    app.entity(entity).insert(Mesh3d(not_loaded));
    assert_eq!(app.hover(CENTRE), []);
}

#[test]
fn an_asset_that_is_taken_out_in_silence_and_put_back_is_read_anew() {
    let mut app = Headless::new();
    let mesh = app.add(grid(1, 1.0));
    app.world().spawn(Mesh3d(mesh.clone()));
    assert_eq!(front(&mut app), 1.0);
    app.meshes().remove_untracked(&mesh);
    app.meshes().insert(&mesh, grid(1, 2.0)).unwrap();
    assert_eq!(front(&mut app), 2.0);
}

#[test]
fn an_asset_that_is_used_before_bevy_announces_it_is_indexed_once() {
    let mut app = Headless::new();
    app.spawn(large(0.0), ());
    app.world().run_schedule(PreUpdate);
    assert!(app.ask(|snappick| snappick.is_indexing()));
    app.until_indexed(|app| app.world_mut().run_schedule(PreUpdate));
    let _busy = BusyPool::new();
    app.settle();
    assert!(!app.ask(|snappick| snappick.is_indexing()));
}
