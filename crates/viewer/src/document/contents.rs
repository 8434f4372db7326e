//! The storeys and the categories that a scene has.

use std::collections::{BTreeMap, BTreeSet};

use snappick::glam::DVec3;
use snappick::{CoordinateSystem, Scene};

use super::Datum;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Storey {
    pub(crate) name: String,
    /// Of its floor, above the datum.
    pub(crate) height: f64,
}

/// From the top down. Models of one building repeat its storeys, and those count once.
pub(super) fn storeys(scene: &Scene, datum: &Datum) -> Vec<Storey> {
    /// Exporters round a storey's elevation, each in its own way.
    const SAME_HEIGHT_M: f64 = 0.01;
    let mut storeys: Vec<Storey> = Vec::new();
    for (id, model) in scene.models() {
        for own in model.storeys() {
            let Some(floor) = own.elevation.and_then(|elevation| {
                scene.world_from_source(id, CoordinateSystem::Project, DVec3::Z * elevation)
            }) else {
                continue;
            };
            let height = datum.coordinates(floor).z;
            let is_same = |known: &Storey| {
                known.name == own.name && (known.height - height).abs() < SAME_HEIGHT_M
            };
            if !storeys.iter().any(is_same) {
                storeys.push(Storey { name: own.name.clone(), height });
            }
        }
    }
    storeys.sort_by(|a, b| b.height.total_cmp(&a.height));
    storeys
}

/// How many items that are drawn each has.
pub(super) fn categories(scene: &Scene) -> BTreeMap<String, usize> {
    let mut counts = BTreeMap::new();
    for (_, model) in scene.models() {
        let drawn: BTreeSet<_> = model.instances().iter().map(|own| own.local_id()).collect();
        for category in drawn.into_iter().filter_map(|item| model.item(item)?.category) {
            *counts.entry(category.to_ascii_uppercase()).or_default() += 1;
        }
    }
    counts.remove("");
    counts
}
