//! Picks on a building, with an entity for each instance of a mesh.

use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use bevy_asset::Handle;
use bevy_camera::prelude::*;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemState;
use bevy_math::prelude::*;
use bevy_mesh::{Mesh, Mesh3d, PrimitiveTopology};
use bevy_picking::pointer::{PointerAction, PointerId};
use bevy_picking::prelude::*;
use bevy_snappick::snappick::{Loader, MeshKind, Pick, Scene};
use bevy_snappick::{Snappick, entity_of};
use bevy_transform::prelude::*;
use rustc_hash::FxHashMap;

use crate::headless::{Headless, mesh_of};
use crate::timing::{Stopwatch, print_ratio, print_times};

const CURSOR_COUNT: usize = 2000;
/// In metres. Bevy's point is f32.
const SAME_POINT: f32 = 1e-3;
const MIN_TIMES_QUICKER: f64 = 50.0;

/// The eye and the target of a view.
type Viewpoint = (&'static str, [[f32; 3]; 2]);

/// The school if `SNAPPICK_SHARED` names it, and otherwise the generated building.
fn files_and_views() -> (Vec<PathBuf>, [Viewpoint; 2]) {
    let Some(shared) = std::env::var_os("SNAPPICK_SHARED").filter(|path| !path.is_empty()) else {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures/building.frag");
        let overview = ("overview", [[20.0, 16.0, 26.0], [0.0, 4.0, 0.0]]);
        return (vec![path], [overview, ("interior", [[-2.5, 1.6, 5.0], [3.0, 1.6, -4.0]])]);
    };
    let paths = ["school_arq.frag", "school_str.frag"]
        .map(|name| Path::new(&shared).join("models").join(name));
    let overview = ("overview", [[55.8541, 28.8209, 65.7798], [28.0, 3.0, 26.0]]);
    (paths.into(), [overview, ("interior", [[8.0, 1.0, 44.0], [30.0, 1.0, 40.0]])])
}

/// Instances of one mesh share an asset.
fn spawn(app: &mut Headless, scene: &Scene) {
    let mut assets: FxHashMap<*const _, Handle<Mesh>> = FxHashMap::default();
    for (id, model) in scene.models() {
        for instance in
            model.instances().iter().filter(|own| own.mesh().kind() == MeshKind::Triangles)
        {
            let asset = assets.entry(&raw const **instance.mesh()).or_insert_with(|| {
                let corners = instance.mesh().primitives().flat_map(|(_, corners)| corners);
                let positions: Vec<[f32; 3]> = corners.map(|own| own.to_array()).collect();
                app.add(mesh_of(PrimitiveTopology::TriangleList, &positions))
            });
            let world_from_mesh = scene.transform(id).unwrap() * instance.model_from_mesh();
            let transform = Transform::from_matrix(world_from_mesh.as_affine3a().into());
            let mut entity = app.world().spawn((Mesh3d(asset.clone()), transform));
            if instance.material().is_two_sided() {
                entity.insert(RayCastBackfaces);
            }
        }
    }
}

pub(crate) fn run() {
    let (paths, views) = files_and_views();
    let mut scene = Scene::new();
    paths.iter().for_each(|path| _ = Loader::new().add_file(&mut scene, path).unwrap());
    let mut apps = [Headless::new(), Headless::with(MeshPickingPlugin)];
    apps.iter_mut().for_each(|app| spawn(app, &scene));
    let watches = apps.each_mut().map(Stopwatch::in_app);

    let mut frames = vec![watches[0].frame(&mut apps[0])];
    while apps[0].ask(|snappick| snappick.is_indexing()) {
        std::thread::sleep(Duration::from_millis(16));
        frames.push(watches[0].frame(&mut apps[0]));
    }
    print_times(&format!("The {} frames in which the building is indexed", frames.len()), &frames);

    // The backlog empties meanwhile.
    (0..100).for_each(|_| apps[0].app.update());

    let mut random = fastrand::Rng::with_seed(1);
    for (name, [eye, target]) in views {
        for app in &mut apps {
            let place = Transform::from_translation(eye.into()).looking_at(target.into(), Vec3::Y);
            app.entity(app.camera).insert(place);
            app.point_at(Vec2::ZERO);
        }
        let anywhere = |_| Vec2::new(random.f32() * 800.0, random.f32() * 600.0);
        let cursors: Vec<Vec2> = (0..CURSOR_COUNT).map(anywhere).collect();
        picks(name, &mut apps[0], &cursors);
        frames_with_a_pointer(name, &mut apps, &watches, &cursors);
    }
}

/// From a cursor to the nearest entity, each by its system parameter and in the same world.
fn picks(view: &str, app: &mut Headless, cursors: &[Vec2]) {
    let (camera, world) = (app.camera, app.world());
    let mut state =
        SystemState::<(Snappick, MeshRayCast, Query<(&Camera, &GlobalTransform)>)>::new(world);
    let (mut snappick, mut ray_cast, cameras) = state.get_mut(world).unwrap();
    let (lens, place) = cameras.get(camera).unwrap();
    let (ours, our_hits) = time_each(cursors, |cursor| {
        let hit = snappick.query(camera, |filter| Pick::at(cursor).with_filter(filter)).unwrap()?;
        Some((entity_of(hit.target)?, hit.point.as_vec3()))
    });
    let (bevys, bevys_hits) = time_each(cursors, |cursor| {
        let ray = lens.viewport_to_world(place, cursor).unwrap();
        let (entity, hit) = ray_cast.cast_ray(ray, &MeshRayCastSettings::default()).first()?;
        Some((*entity, hit.point))
    });
    let (mut tied, mut shifted, mut apart) = (0, 0, 0);
    for pair in our_hits.into_iter().zip(bevys_hits) {
        match pair {
            (None, None) => {}
            (Some(a), Some(b)) if a.0 == b.0 => {
                shifted += u32::from(a.1.distance(b.1) >= SAME_POINT)
            }
            (Some(a), Some(b)) if a.1.distance(b.1) < SAME_POINT => tied += 1,
            _ => apart += 1,
        }
    }
    print_times(&format!("{view}: a pick"), &ours);
    let other = format!(
        "a coincident face at {tied} cursors, another point of the entity at {shifted}, and another entity at {apart}"
    );
    print_times(&format!("… by `MeshRayCast`, which gives {other}"), &bevys);
    print_ratio("… times quicker", [&bevys, &ours], |ratio| ratio >= MIN_TIMES_QUICKER);
}

fn time_each<T>(cursors: &[Vec2], mut pick: impl FnMut(Vec2) -> T) -> (Vec<f64>, Vec<T>) {
    let timed = |&cursor: &Vec2| {
        let start = Instant::now();
        let answer = black_box(pick(cursor));
        (start.elapsed().as_secs_f64() * 1e6, answer)
    };
    cursors.iter().map(timed).unzip()
}

/// All that either backend does in a frame, change detection included.
fn frames_with_a_pointer(
    view: &str,
    apps: &mut [Headless; 2],
    watches: &[Stopwatch; 2],
    cursors: &[Vec2],
) {
    let mut times = [Vec::new(), Vec::new()];
    for &cursor in cursors {
        for ((app, watch), times) in apps.iter_mut().zip(watches).zip(&mut times) {
            app.send(PointerId::Mouse, cursor, PointerAction::Move { delta: Vec2::ONE });
            times.push(watch.frame(app));
        }
    }
    print_times(&format!("{view}: the backend in a frame"), &times[0]);
    print_times("… `MeshPickingPlugin`", &times[1]);
    print_ratio("… times quicker", [&times[1], &times[0]], |_| true);
}
