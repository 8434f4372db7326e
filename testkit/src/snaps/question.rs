//! A snap request whose parts the oracle can read.

use snappick::glam::{DVec2, DVec3, UVec2};
use snappick::{Snap, SnapMode};

use super::{MODES, SnapOracle};
use crate::Random;

/// Around the aim, as a share of the region's size. Over a half, so that some aims fall outside.
const SCATTER_SHARE: f64 = 0.6;

/// The parts of a [`Snap`] that decide its target.
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "the options of a snap")]
pub struct Question {
    pub cursor_px: DVec2,
    pub region_px: UVec2,
    pub modes: Vec<SnapMode>,
    pub anchor: DVec3,
    pub surfaces: bool,
}

impl Question {
    /// One to three modes, with the cursor near a target of the first, visible or not.
    pub fn random(oracle: &SnapOracle<'_>, random: &mut Random) -> Self {
        let camera = &oracle.sample.camera;
        let mut modes = Vec::new();
        for _ in 0..*random.pick(&[1, 2, 3]) {
            let mode = *random.pick(&MODES);
            if !modes.contains(&mode) {
                modes.push(mode);
            }
        }
        let region_px =
            UVec2::from(*random.pick(&[[25, 25], [25, 25], [7, 7], [60, 16], [41, 50]]));
        let view_height = camera.world_per_px(camera.target) * camera.size[1];
        let anchor = camera.target + random.point(view_height / 2.0);

        let mut aims: Vec<DVec3> =
            oracle.places(modes[0], anchor, true).iter().map(|place| place.point).collect();
        // Edges lead to rims and silhouettes, and stand in where a mode has no target.
        if aims.is_empty() || random.chance(0.25) {
            aims = oracle
                .sample
                .edges()
                .map(|(_, edge)| edge.ends[0].lerp(edge.ends[1], 0.3))
                .collect();
        }
        let aim = if aims.is_empty() { camera.target } else { *random.pick(&aims) };
        let scatter_px = random.point(SCATTER_SHARE).truncate() * region_px.as_dvec2();
        let inset_px = DVec2::from(random.cursor([1.0; 2]));
        let cursor_px =
            (camera.project(aim) + scatter_px).clamp(inset_px, DVec2::from(camera.size) - inset_px);
        Self { cursor_px, region_px, modes, anchor, surfaces: random.chance(0.9) }
    }

    /// The library's request for it.
    pub fn snap(&self) -> Snap {
        Snap::at(self.cursor_px)
            .with_region(self.region_px.x, self.region_px.y)
            .with_modes(self.modes.iter().copied())
            .with_anchor(self.anchor)
            .with_surfaces(self.surfaces)
    }
}
