//! From pixels to answers, with nothing but what the request saw.
//!
//! A pixel names a primitive. f32 cannot order faces that coincide, or nearly do from far away, and a
//! rasteriser rounds their rims. So a pick's answer is that of an f64 ray, by the CPU engine's rule,
//! and the named primitive bounds the ray's length. What the host drew has no f64 shape: there the
//! pixel is the answer, and no ray may go on behind it.

use glam::DVec2;
use pick_core::grid::Grid;
use pick_core::pixel::{IdPixel, Kind};
use pick_core::raster::Texel;
use pick_core::{Hit, Ray, View};
use pick_geometry::tolerance::F64_SHARE;
use pick_scene::stage::{
    Found, Fragment, Placed, Sampler, Snapshot, Stage, nearest_hit, nearest_undrawn_hit,
};

use crate::GpuError;
use crate::pixels::Pixels;

pub(crate) struct Decoder<'a> {
    pub(crate) stage: Stage<'a>,
    pub(crate) view: &'a View,
    pub(crate) pixels: Pixels<'a>,
    /// What the host drew is known only where it won. All attachments have then been read.
    pub(crate) host_drew: bool,
}

impl<'a> Decoder<'a> {
    pub(crate) fn new(snapshot: &'a Snapshot, pixels: Pixels<'a>, host_drew: bool) -> Self {
        Self { stage: snapshot.stage(), view: snapshot.view(), pixels, host_drew }
    }

    /// The hit that the attachments alone give.
    pub(crate) fn raw_hit(&self, index: usize, cursor: DVec2) -> Result<Option<Hit>, GpuError> {
        let Some(pixel) = self.pixels.pixel(index)? else { return Ok(None) };
        let target = self.stage.target(&pixel.id).ok_or(GpuError::BadPixel)?;
        let mut hit = pixel.hit(target, self.view, cursor);
        if let Some(placed) = self.stage.drawer_of(&pixel.id) {
            hit.primitive = placed.source_index(pixel.id.primitive);
            hit.feature_id = placed.feature_id(Some(pixel.id.primitive));
        }
        Ok(Some(hit))
    }

    /// The exact hit at a pixel.
    pub(crate) fn hit(&self, index: usize, cursor: DVec2) -> Result<Option<Hit>, GpuError> {
        let sampler = Sampler::new(&self.stage, self.view, cursor);
        if let Some(on_top) = sampler.on_top() {
            return Ok(Some(sampler.hit(&on_top)));
        }
        let Some(id) = self.pixels.id(index) else {
            // A ray callback, a cap or a masked mesh draws no pixel, and a sliver may not either.
            return Ok(sampler.nearest().map(|found| sampler.hit(&found)));
        };
        let Some(placed) = self.stage.drawer_of(&id) else {
            return self.hit_on_host(&sampler, index, cursor);
        };
        let surface = self.nearest_surface(&placed, &id, sampler.ray())?;
        let found = sampler.drawn_over(surface);
        if self.host_drew && id.kind != Kind::Surface && !matches!(found, Some(Found::Stroke(..))) {
            // The ray passes just beside the named line. What lies behind may be behind the host's.
            return self.hit_on_host(&sampler, index, cursor);
        }
        Ok(found.map(|found| sampler.hit(&found)))
    }

    /// The nearest surface in f64, which is no farther than a triangle that the pixel names.
    fn nearest_surface(
        &self,
        placed: &Placed<'a>,
        id: &IdPixel,
        ray: &Ray,
    ) -> Result<Option<Fragment<'a>>, GpuError> {
        if id.kind != Kind::Surface {
            return Ok(nearest_hit(&self.stage, ray));
        }
        let named = Fragment::on_triangle(placed, ray, id.primitive).ok_or(GpuError::BadPixel)?;
        let rounding = F64_SHARE * (ray.origin().length() + named.distance.abs());
        let up_to_named = nearest_hit(&self.stage, &ray.up_to(named.distance + rounding));
        // Without one, the ray passes just outside the triangle. It goes on, unless what it would
        // meet may be behind something of the host's.
        Ok(up_to_named
            .or_else(|| if self.host_drew { Some(named) } else { nearest_hit(&self.stage, ray) }))
    }

    /// The pixel as it is, unless a surface that no pass draws is nearer.
    fn hit_on_host(
        &self,
        sampler: &Sampler<'_, 'a>,
        index: usize,
        cursor: DVec2,
    ) -> Result<Option<Hit>, GpuError> {
        let drawn = self.raw_hit(index, cursor)?;
        let depth = drawn.map_or(f64::INFINITY, |hit| self.view.depth_of(hit.point));
        let undrawn = nearest_undrawn_hit(&self.stage, sampler.ray());
        let nearer = undrawn.filter(|surface| sampler.depth_of(surface) < depth);
        Ok(nearer.map(|surface| surface.hit(sampler.ray())).or(drawn))
    }

    /// An image of all three attachments, with the surfaces added that no pass draws.
    pub(crate) fn texels(&self, grid: &Grid) -> Result<Vec<Option<Texel>>, GpuError> {
        let mut texels = Vec::new();
        texels.try_reserve_exact(grid.texel_count()).map_err(|_| GpuError::OutOfMemory)?;
        for index in 0..grid.texel_count() {
            let drawn = self.drawn_texel(index)?;
            texels.push(self.undrawn_texel(grid.cursor(index), drawn).or(drawn));
        }
        Ok(texels)
    }

    fn drawn_texel(&self, index: usize) -> Result<Option<Texel>, GpuError> {
        let Some(pixel) = self.pixels.pixel(index)? else { return Ok(None) };
        let target = self.stage.target(&pixel.id).ok_or(GpuError::BadPixel)?;
        let (depth, normal_bits) = (pixel.depth as f32, pixel.normal_bits);
        Ok(Some(Texel { target, depth, normal_bits, is_edge: false }))
    }

    /// Such a surface at a cursor, if that is on top of what was drawn there, or before it.
    fn undrawn_texel(&self, cursor: DVec2, drawn: Option<Texel>) -> Option<Texel> {
        if !self.stage.has_undrawn_surfaces() {
            return None;
        }
        let sampler = Sampler::new(&self.stage, self.view, cursor);
        if let Some(on_top) = sampler.on_top() {
            return Some(Texel::of(&sampler.hit_as_drawn(&on_top), self.view));
        }
        let ray = *sampler.ray();
        let depth = drawn.map_or(f64::INFINITY, |drawn| drawn.depth.into());
        let before = ray.up_to(depth / ray.direction().dot(self.view.forward()));
        Some(Texel::of(&nearest_undrawn_hit(&self.stage, &before)?.hit(&ray), self.view))
    }
}
