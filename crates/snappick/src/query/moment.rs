//! From a pixel to an exact hit, with nothing but what the request saw.

use glam::DVec2;
use pick_core::pixel::Kind;
use pick_cpu::{Found, Sampler};
use pick_gpu::{GpuError, Host, Pixels, Read};
use pick_scene::cull::Stage;

use crate::{Error, Filter, Hit, HitOn, Scene, View};

/// The snapshot that a ticket keeps.
#[derive(Debug)]
pub(super) struct Moment {
    scene: Scene,
    pub(super) view: View,
    filter: Filter,
}

/// What the host draws cannot be refined, so its depth and normal have to come back too.
pub(super) const fn read_for(host: &Host<'_>, otherwise: Read<'static>) -> Read<'static> {
    if host.draws() { Read::All } else { otherwise }
}

impl Moment {
    pub(super) fn new(scene: &Scene, view: &View, filter: &Filter) -> Self {
        Self { scene: scene.clone(), view: view.clone(), filter: filter.clone() }
    }

    pub(super) fn stage(&self) -> Stage<'_> {
        Stage::new(&self.scene, Some(&self.view), &self.filter)
    }

    /// The hit that the attachments alone give.
    pub(super) fn raw_hit(
        &self,
        pixels: &Pixels<'_>,
        index: usize,
        cursor: DVec2,
    ) -> Result<Option<Hit>, Error> {
        let Some(id) = pixels.id(index) else { return Ok(None) };
        let (target, depth) =
            self.stage().target(&id).zip(pixels.depth(index)).ok_or(GpuError::BadPixel)?;
        let ray = pick_core::Window::new(&self.view, cursor, DVec2::ZERO).ray(DVec2::ZERO);
        let point = self.view.unproject(cursor, depth);
        let mut hit =
            Hit::new(target, id.kind.hit_on(), point, (point - ray.origin()).dot(ray.direction()));
        let against_ray =
            |normal: glam::DVec3| if normal.dot(ray.direction()) > 0.0 { -normal } else { normal };
        hit.normal = pixels.normal(index).map(against_ray).filter(|_| hit.on == HitOn::Surface);
        hit.instance = id.instance;
        hit.primitive =
            self.stage().placed(&id).map_or(id.primitive, |p| p.source_index(id.primitive));
        Ok(Some(hit))
    }

    /// The exact hit on the primitive that a pixel names, unless a ray callback is nearer.
    pub(super) fn hit(
        &self,
        pixels: &Pixels<'_>,
        index: usize,
        cursor: DVec2,
    ) -> Result<Option<Hit>, Error> {
        let stage = self.stage();
        let sampler = Sampler::new(&stage, &self.view, cursor);
        let callback = pick_cpu::cast_callbacks(&stage, sampler.ray()).map(Found::Surface);
        let before = |depth: f64| callback.filter(|callback| sampler.depth(callback) < depth);
        let Some((id, placed)) = pixels.id(index).and_then(|id| Some((id, stage.placed(&id)?)))
        else {
            let by_host = self.raw_hit(pixels, index, cursor)?;
            let depth = by_host.map_or(f64::INFINITY, |hit| self.view.depth_of(hit.point));
            return Ok(before(depth).map(|callback| sampler.hit(&callback)).or(by_host));
        };
        let found = match id.kind {
            Kind::Surface => placed.refine(sampler.ray(), id.primitive).map(Found::Surface),
            _ => placed
                .stroke(sampler.window(), id.primitive)
                .map(|stroke| Found::Stroke(placed, stroke)),
        };
        let found = found.ok_or(GpuError::BadPixel)?;
        Ok(Some(sampler.hit(&before(sampler.depth(&found)).unwrap_or(found))))
    }
}
