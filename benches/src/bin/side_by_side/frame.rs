//! The yardstick of a hover. A *frame* is the time of 10,000 obvhs rays on the building's overview.

use snappick::Ray;
use snappick_benches::Building;

use crate::peers::{Obvhs, baked, micros_per_ray, rays_that_hit};
use crate::table::median;

const RAYS_PER_FRAME: f64 = 10_000.0;

pub(crate) struct Frame {
    obvhs: Obvhs,
    rays: Vec<Ray>,
}

impl Frame {
    pub(crate) fn new(Building { scene, camera, .. }: &Building) -> Self {
        Self { obvhs: Obvhs::new(&baked(scene)), rays: rays_that_hit(scene, camera) }
    }

    /// Measured anew at each call, since a machine's speed drifts within a run.
    pub(crate) fn micros(&self) -> f64 {
        let passes = [(); 7].map(|()| micros_per_ray(&self.rays, |ray| self.obvhs.cast(ray)));
        RAYS_PER_FRAME * median(&passes)
    }
}
