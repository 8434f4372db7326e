//! A rectangle of the viewport's physical pixels, and what is drawn at each.

use glam::{DVec2, UVec2};
use pick_core::pixel;
use pick_cpu::{Found, Sampler};
use pick_scene::cull::Stage;
use rayon::prelude::*;

use super::RAYS_PER_TASK;
use crate::image::Texel;
use crate::{Error, View};

/// An 8K screen has half as many.
const MAX_TEXELS: f64 = (1 << 26) as f64;

#[derive(Clone, Copy, Debug)]
pub(super) struct Grid {
    corner_px: DVec2,
    pub(super) texel_px: DVec2,
    pub(super) size: UVec2,
}

impl Grid {
    pub(super) fn of_viewport(view: &View) -> Result<Self, Error> {
        let viewport = view.viewport();
        let size = (viewport.size_px() * viewport.scale_factor()).round().max(DVec2::ONE);
        if size.element_product() > MAX_TEXELS {
            let fault = format!(
                "has {} × {} physical pixels, and an image at most {MAX_TEXELS}",
                size.x, size.y
            );
            return Err(Error::invalid("viewport", fault));
        }
        Ok(Self {
            corner_px: viewport.offset_px(),
            texel_px: viewport.size_px() / size,
            size: size.as_uvec2(),
        })
    }

    /// The texels that a rectangle touches, which may be none.
    pub(super) fn cropped(&self, [min, max]: [DVec2; 2]) -> Self {
        let texel = |px: DVec2| {
            ((px - self.corner_px) / self.texel_px).clamp(DVec2::ZERO, self.size.as_dvec2())
        };
        let (first, end) = (texel(min).floor(), texel(max).ceil());
        Self {
            corner_px: self.corner_px + first * self.texel_px,
            size: (end - first).as_uvec2(),
            ..*self
        }
    }

    pub(super) fn len(&self) -> usize {
        self.size.element_product() as usize
    }

    pub(super) fn size_px(&self) -> DVec2 {
        self.size.as_dvec2() * self.texel_px
    }

    pub(super) fn center_px(&self) -> DVec2 {
        self.corner_px + self.size_px() / 2.0
    }

    /// The centre of a texel, counting row after row.
    pub(super) fn cursor(&self, index: usize) -> DVec2 {
        let texel = UVec2::new(index as u32 % self.size.x, index as u32 / self.size.x);
        self.corner_px + (texel.as_dvec2() + 0.5) * self.texel_px
    }

    /// The texel under a cursor.
    pub(super) fn index(&self, cursor: DVec2) -> Option<usize> {
        let texel = ((cursor - self.corner_px) / self.texel_px).floor();
        let inside = texel.cmpge(DVec2::ZERO).all() && texel.cmplt(self.size.as_dvec2()).all();
        inside.then(|| texel.y as usize * self.size.x as usize + texel.x as usize)
    }

    /// Casts a ray through each texel that is wanted.
    pub(super) fn cast(
        &self,
        stage: &Stage<'_>,
        view: &View,
        wanted: impl Fn(usize) -> bool + Sync,
    ) -> Vec<Option<Texel>> {
        let stage = stage.indexed();
        let texel = |index: usize| {
            let sampler = wanted(index).then(|| Sampler::new(&stage, view, self.cursor(index)))?;
            Some(texel_of(&sampler, &sampler.nearest()?))
        };
        (0..self.len()).into_par_iter().with_min_len(RAYS_PER_TASK).map(texel).collect()
    }

    /// Decodes all three attachments, and adds the ray callbacks.
    #[cfg(feature = "gpu")]
    pub(super) fn decode(
        &self,
        stage: &Stage<'_>,
        view: &View,
        pixels: &pick_gpu::Pixels<'_>,
    ) -> Result<Vec<Option<Texel>>, Error> {
        let texel = |index: usize| {
            let drawn = pixels.id(index).map(|id| {
                let (target, depth) = stage.target(&id).zip(pixels.depth(index))?;
                let normal = pixels.normal(index).map_or(0, pixel::encode_normal);
                Some(Texel {
                    target,
                    depth: depth as f32,
                    normal,
                    is_edge: id.kind == pixel::Kind::Edge,
                })
            });
            let drawn = drawn.map(|texel| texel.ok_or(crate::GpuError::BadPixel)).transpose()?;
            let callback = stage.has_callbacks().then(|| {
                let sampler = Sampler::new(stage, view, self.cursor(index));
                Some(texel_of(
                    &sampler,
                    &Found::Surface(pick_cpu::cast_callbacks(stage, sampler.ray())?),
                ))
            });
            Ok(callback
                .flatten()
                .filter(|c| drawn.is_none_or(|drawn| c.depth < drawn.depth))
                .or(drawn))
        };
        (0..self.len()).map(texel).collect()
    }
}

fn texel_of<'a>(sampler: &Sampler<'_, 'a>, found: &Found<'a>) -> Texel {
    let hit = sampler.hit_as_drawn(found);
    let depth = sampler.window().view().depth_of(hit.point) as f32;
    Texel {
        target: hit.target,
        depth,
        normal: hit.normal.map_or(0, pixel::encode_normal),
        is_edge: false,
    }
}
