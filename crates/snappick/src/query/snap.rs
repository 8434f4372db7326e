//! Joins the snap crate to the engines: it is handed the cull, a ray test, and on the GPU pixels.

use pick_scene::cull::Stage;
use pick_snap::{Hints, Settings};

use super::sealed::Run;
use super::{Query, is_inside};
use crate::{Error, Ray, Scene, Snap, SnapHit, View};

impl Query for Snap {
    type Answer = Option<SnapHit>;
}

fn exact(stage: Stage<'_>, view: &View, request: &Snap, hints: Hints<'_>) -> Option<SnapHit> {
    pick_snap::snap(stage, view, request, &|ray: &Ray| pick_cpu::cast(&stage, ray), hints)
}

impl Run<Option<SnapHit>> for Snap {
    fn on_cpu(&self, scene: &Scene, view: &View) -> Result<Option<SnapHit>, Error> {
        let settings = Settings::of(self)?;
        let stage = Stage::new(scene, Some(view), settings.filter);
        Ok(is_inside(view, settings.cursor)?
            .then(|| exact(stage, view, self, Hints::default()))
            .flatten())
    }

    #[cfg(feature = "gpu")]
    fn on_gpu(
        &self,
        gpu: &pick_gpu::Gpu,
        scene: &Scene,
        view: &View,
        host: pick_gpu::Host<'_>,
    ) -> Result<crate::Ticket<Option<SnapHit>>, Error> {
        pass::start(self, gpu, scene, view, host)
    }
}

#[cfg(feature = "gpu")]
mod pass {
    use glam::{DVec2, UVec2};
    use pick_core::pixel::Kind;
    use pick_gpu::{Gpu, Host, Job, Read};
    use pick_snap::Search;
    use pick_snap::region::{self, Region, Sample};

    use super::*;
    use crate::query::moment::{Moment, read_for};
    use crate::{SnapMode, Ticket};

    pub(super) fn start(
        request: &Snap,
        gpu: &Gpu,
        scene: &Scene,
        view: &View,
        host: Host<'_>,
    ) -> Result<Ticket<Option<SnapHit>>, Error> {
        let Settings { cursor, region_px, filter, raw } = Settings::of(request)?;
        if !is_inside(view, cursor)? {
            return Ok(Ticket::ready(None));
        }
        let (moment, host_draws) = (Moment::new(scene, view, filter), host.draws());
        let stage = moment.stage();
        let cast = |ray: &Ray| pick_cpu::cast(&stage, ray);
        let (surfaces, edges, far) =
            Search::new(stage, view, request, &cast, Hints::default()).into_drawn();
        let region = Region::centered(cursor, region_px);
        let (centre, size) = ([cursor], UVec2::from(region.size()));
        let read = read_for(&host, Read::IdsAndDepths);
        let job = Job::new(stage, view, &centre, size.as_dvec2(), size);
        // These pixels are hints, so a pinhole on a coarse rasteriser costs less than thousands of slivers.
        let job = Job { margin_texels: 1.0 / 256.0, ..job };
        let readback = gpu.start(
            &Job { far, surfaces: Some(&surfaces), edges: Some(&edges), read, ..job },
            host,
        )?;

        let request = request.clone();
        Ok(Ticket::in_flight(readback, move |pixels| {
            let (stage, view) = (moment.stage(), &moment.view);
            let index = |[x, y]: [u32; 2]| (y * size.x + x) as usize;
            let sample = |texel: [u32; 2]| {
                let is_edge = pixels.id(index(texel))?.kind == Kind::Edge;
                Some(Sample { depth: pixels.depth(index(texel))?, is_edge })
            };
            let winner = region::search(view, cursor, &region, sample);
            let winner = winner.and_then(|winner| Some((winner, pixels.id(index(winner.texel))?)));
            let edge = winner.filter(|(_, id)| id.kind == Kind::Edge);
            let edge = edge.and_then(|(_, id)| Some(edges.get(id.primitive as usize)?.ends));
            if raw {
                return Ok(winner.and_then(|(winner, id)| {
                    let kind = if edge.is_some() { SnapMode::Edge } else { SnapMode::Face };
                    let mut snap =
                        SnapHit::new(stage.target(&id)?, kind, winner.point, winner.screen_px);
                    (snap.edge, snap.instance) = (edge, id.instance);
                    Some(snap)
                }));
            }

            let texel = |offset: DVec2| {
                ((offset + size.as_dvec2() / 2.0).as_uvec2().min(size - 1)).to_array()
            };
            let surface = |offset: DVec2| {
                pixels.id(index(texel(offset))).filter(|id| id.kind == Kind::Surface)
            };
            let by_host = |offset: DVec2| {
                surface(offset).filter(|id| stage.placed(id).is_none())?;
                moment
                    .raw_hit(&pixels, index(texel(offset)), region.cursor_at(texel(offset)))
                    .ok()?
            };
            let host = host_draws.then_some(&by_host as &dyn Fn(DVec2) -> _);
            Ok(exact(stage, view, &request, Hints { surface: Some(&surface), edge, host }))
        }))
    }
}
