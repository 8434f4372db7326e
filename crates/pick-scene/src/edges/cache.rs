//! Features are found on first use and kept within a budget, least recently used out first.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use glam::DMat3;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{DEFAULT_CREASE_DEGREES, Features, split_shape};
use crate::{Mesh, Scene};

const DEFAULT_BUDGET_BYTES: usize = 256 << 20;

/// The mesh, the crease angle, and any distortion of the mesh.
type Key = (u64, u64, Option<Box<[u64; 9]>>);

fn key(mesh: &Mesh, shape: &DMat3, crease_degrees: f64) -> Key {
    let distortion = (*shape != DMat3::IDENTITY).then(|| shape.to_cols_array().map(f64::to_bits));
    (mesh.key, crease_degrees.to_bits(), distortion.map(Box::new))
}

#[derive(Debug, Default)]
struct Entries {
    /// With the time of the last use.
    features: FxHashMap<Key, (Arc<Features>, u64)>,
    clock: u64,
    bytes: usize,
    budget_bytes: Option<usize>,
}

impl Entries {
    fn trim(&mut self) {
        let budget = self.budget_bytes.unwrap_or(DEFAULT_BUDGET_BYTES);
        if self.bytes <= budget {
            return;
        }
        let mut by_age: Vec<(u64, Key)> =
            self.features.iter().map(|(key, (_, used))| (*used, key.clone())).collect();
        by_age.sort_unstable();
        // Making room for more than one entry keeps this sort rare.
        for (_, key) in by_age {
            if self.bytes <= budget / 4 * 3 {
                break;
            }
            self.bytes -= self.features.remove(&key).map_or(0, |(features, _)| features.bytes());
        }
    }
}

#[derive(Debug, Default)]
pub(crate) struct EdgeCache(Mutex<Entries>);

impl EdgeCache {
    fn lock(&self) -> MutexGuard<'_, Entries> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn holds(&self, mesh: &Mesh, shape: &DMat3, crease_degrees: f64) -> bool {
        self.lock().features.contains_key(&key(mesh, shape, crease_degrees))
    }

    pub(super) fn get(&self, mesh: &Mesh, shape: &DMat3, crease_degrees: f64) -> Arc<Features> {
        let key = key(mesh, shape, crease_degrees);
        let now = {
            let entries = &mut *self.lock();
            entries.clock += 1;
            if let Some((features, used)) = entries.features.get_mut(&key) {
                *used = entries.clock;
                return Arc::clone(features);
            }
            entries.clock
        };
        let features = Arc::new(Features::of_mesh(mesh, shape, crease_degrees));
        let mut entries = self.lock();
        if entries.features.insert(key, (Arc::clone(&features), now)).is_none() {
            entries.bytes += features.bytes();
            entries.trim();
        }
        features
    }
}

impl Scene {
    /// Finds the feature edges of every mesh now, on rayon, so that no snap has to. A clone of the
    /// scene shares the cache, so this can run on another thread.
    ///
    /// ```
    /// # use {pick_core::*, pick_scene::*};
    /// # fn example(scene: &Scene) -> Result<(), Box<dyn std::error::Error>> {
    /// let snapshot = scene.clone();
    /// std::thread::spawn(move || snapshot.warm_edge_cache());
    /// # Ok(()) }
    /// ```
    pub fn warm_edge_cache(&self) {
        let mut seen = FxHashSet::default();
        let mut work = Vec::new();
        for owner in self.0.owners.iter().flatten().filter(|owner| owner.callback.is_none()) {
            for instance in owner.model.instances() {
                let (shape, _) =
                    split_shape(&(owner.world_from_model * owner.model_from_mesh(instance)));
                if seen.insert(key(instance.mesh(), &shape, DEFAULT_CREASE_DEGREES)) {
                    work.push((instance.mesh(), shape));
                }
            }
        }
        work.par_iter().for_each(|(mesh, shape)| {
            self.0.edges.get(mesh, shape, DEFAULT_CREASE_DEGREES);
        });
    }

    /// Bounds the memory of cached feature edges, for this scene and its clones. 256 MiB by default.
    ///
    /// ```
    /// # use {pick_core::*, pick_scene::*};
    /// # fn example(scene: &Scene) -> Result<(), Box<dyn std::error::Error>> {
    /// scene.set_edge_cache_budget(32 << 20);
    /// assert!(scene.edge_cache_bytes() <= 32 << 20);
    /// # Ok(()) }
    /// ```
    pub fn set_edge_cache_budget(&self, bytes: usize) {
        let mut entries = self.0.edges.lock();
        entries.budget_bytes = Some(bytes);
        entries.trim();
    }

    /// The memory that cached feature edges take now.
    pub fn edge_cache_bytes(&self) -> usize {
        self.0.edges.lock().bytes
    }
}
