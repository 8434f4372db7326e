//! Keeps the GPU's copy of the section's caps and outlines up to date.

use snappick::{Cap, Plane, Scene, wgpu};

use super::pipelines::Look;
use super::tiles::GpuTile;
use crate::document::Part;
use crate::queries::OnShow;
use crate::section::profile;

const OUTLINE_COLOR: [u8; 4] = [25, 25, 30, 255];

#[derive(Default)]
pub(super) struct Profile {
    /// With the revision of the scene that it cut. The camera makes no difference.
    plane: Option<(Plane, u64)>,
    tiles: Vec<GpuTile>,
}

impl Profile {
    pub(super) fn update(&mut self, device: &wgpu::Device, scene: &Scene, on_show: &OnShow) {
        let view = &on_show.view;
        let plane = view.clip_planes().first().map(|plane| (*plane, on_show.revision));
        if std::mem::replace(&mut self.plane, plane) == plane {
            return;
        }
        self.tiles.clear();
        let Some((plane, _)) = plane else { return };
        let mut triangles = Vec::new();
        for cap in profile::caps(scene, view) {
            let (color, part) = (color_of(&cap, scene), cap.target.item().map(Part::whole));
            triangles.extend(
                cap.triangles.iter().map(|own| (*own, color.unwrap_or(OUTLINE_COLOR), part)),
            );
        }
        let segments: Vec<_> = (profile::outlines(scene, view, &plane).into_iter())
            .map(|ends| (ends, OUTLINE_COLOR, None))
            .collect();
        self.tiles.extend(GpuTile::of_world(device, Look::Cap, &triangles));
        self.tiles.extend(GpuTile::of_world(device, Look::Outline, &segments));
    }

    /// None unless the eye looks from the side that is cut away. Nothing can then be in front of
    /// them, so they are drawn last and with no depth test.
    pub(super) fn in_view(&self, on_show: &OnShow) -> &[GpuTile] {
        let view = &on_show.view;
        let is_seen = self.plane.is_some_and(|(plane, _)| {
            if view.is_perspective() {
                plane.distance(view.eye()) < 0.0
            } else {
                plane.normal().dot(view.forward()) > 1e-6
            }
        });
        if is_seen { &self.tiles } else { &[] }
    }
}

fn color_of(cap: &Cap, scene: &Scene) -> Option<[u8; 4]> {
    let instance = scene.model(cap.target.item()?.model)?.instances().get(cap.instance as usize)?;
    Some(instance.mesh().color_of(0).unwrap_or(instance.material().color()))
}
