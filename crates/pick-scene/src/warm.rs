//! The host's hold on the cache of features: filling it ahead of time, and its budget.

use pick_geometry::parallel::prelude::*;
use pick_geometry::shape::split_distortion;
use rustc_hash::FxHashSet;

use crate::feature_cache::Key;
use crate::stage::{Budget, Linework, Stage, Tracer};
use crate::tracing::{Scope, Tracing};
use crate::{Filter, Scene};

impl Scene {
    /// Finds the feature edges of every mesh now, on rayon, so that no snap has to. It stops when
    /// the cache is nearly full. A clone of the scene shares the cache, so this can run on another thread.
    ///
    /// ```
    #[doc = include_str!("example_scene.txt")]
    /// let snapshot = scene.clone();
    /// let warming = std::thread::spawn(move || snapshot.warm_edge_cache());
    /// warming.join().unwrap();
    /// assert!(scene.edge_cache_bytes() > 0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn warm_edge_cache(&self) {
        let filter = Filter::default();
        let stage = Stage::new(self, None, &filter);
        let tracer = || Tracer::new(stage, Linework::DEFAULT, Budget::unlimited());
        let (mut is_listed, mut scopes) = (FxHashSet::default(), Vec::new());
        for placed in stage.instances().filter(|placed| !placed.is_callback()) {
            let (distortion, _) = split_distortion(placed.world_from_mesh());
            let key = Key::of_parts(&Tracing { distortion, ..Tracing::plain(placed.mesh()) });
            if is_listed.insert((placed.owner.id, key)) {
                scopes.push((
                    placed,
                    tracer().parts(&placed).map(|parts| parts.parts().len() as u32),
                ));
            }
        }
        scopes.par_iter().for_each(|(placed, parts)| {
            let warm = |scope: Scope| {
                (!self.0.features.is_nearly_full()).then(|| tracer().warm(placed, scope))
            };
            match *parts {
                Some(count) => (0..count).into_par_iter().map(Scope::Part).try_for_each(warm),
                None => warm(Scope::Whole),
            };
        });
    }

    /// Bounds the memory of cached feature edges, for this scene and its clones. 256 MiB by default.
    ///
    /// ```
    #[doc = include_str!("example_scene.txt")]
    /// scene.warm_edge_cache();
    /// scene.set_edge_cache_budget(0);
    /// assert_eq!(scene.edge_cache_bytes(), 0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn set_edge_cache_budget(&self, bytes: usize) {
        self.0.features.set_budget_bytes(bytes);
    }

    /// Frees all cached feature edges, after a call that has stopped halfway. If that was changing the cache, it is given up.
    #[doc(hidden)]
    pub fn reset_edge_cache(&mut self) {
        if !self.0.features.try_clear() {
            std::mem::forget(std::mem::take(&mut std::sync::Arc::make_mut(&mut self.0).features));
        }
    }

    /// The memory that cached feature edges take now.
    pub fn edge_cache_bytes(&self) -> usize {
        self.0.features.bytes()
    }
}
