//! The reader as a user calls it, on files that the tests write.

mod bad_input;
pub(crate) mod compression;
mod exporters;
pub(crate) mod file;
mod files;
mod folder;
mod geometry;
mod implicit;
#[cfg(feature = "masks")]
mod masks;
mod mutations;
mod packed;
mod properties;
mod streams;
mod tile_formats;
mod tilesets;

use glam::DVec3;
use pick_core::{Feature, Hit, ItemId, LocalId, ModelId, Ray};
use pick_scene::{Filter, Limit, Model, Scene};
use serde_json::Value;

use crate::GltfError;

/// The corners of every instance in the model's frame, in the order of the file.
fn corners(model: &Model) -> Vec<[f64; 3]> {
    let mut all = Vec::new();
    for instance in model.instances() {
        let mut primitives: Vec<_> = instance.mesh().primitives().collect();
        primitives.sort_by_key(|primitive| primitive.0);
        let points = primitives.into_iter().flat_map(|primitive| primitive.1);
        let transform = instance.model_from_mesh();
        all.extend(points.map(|point| transform.transform_point3(point.as_dvec3()).to_array()));
    }
    all
}

fn scene_of(model: Model) -> Scene {
    let mut scene = Scene::new();
    scene.add_model(model);
    scene
}

/// What lies under a point, seen down the Z axis.
fn hit_at(scene: &Scene, [x, y]: [f64; 2]) -> Option<Hit> {
    pick_cpu::cast(scene, &Ray::new([x, y, 100.0], DVec3::NEG_Z).unwrap(), &Filter::default())
}

/// Of a feature of the first node.
fn properties_of(model: &Model, feature_id: u32) -> Value {
    let target = ItemId::new(ModelId(0), LocalId(0)).into();
    scene_of(model.clone()).properties(Feature::new(target, Some(feature_id))).into()
}

#[track_caller]
fn assert_near(found: &[[f64; 3]], wanted: &[[f64; 3]], tolerance: f64) {
    let near = |(a, b): (&[f64; 3], &[f64; 3])| DVec3::from(*a).distance((*b).into()) <= tolerance;
    assert!(found.len() == wanted.len() && found.iter().zip(wanted).all(near), "{found:?}");
}

#[track_caller]
fn assert_refused<T>(outcome: Result<T, GltfError>, words: &[&str]) {
    let message = outcome.err().expect("the file should be refused").to_string();
    assert!(words.iter().all(|word| message.contains(word)), "{message}");
    assert!(!message.contains(char::is_control), "{message:?}");
}

#[track_caller]
fn assert_limit<T>(outcome: Result<T, GltfError>, limit: Limit) {
    assert_refused(outcome, &[&format!("`{}`", limit.name())]);
}
