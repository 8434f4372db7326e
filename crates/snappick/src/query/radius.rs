use glam::DVec2;
use pick_core::rank;
use pick_scene::cull::Stage;
use pick_snap::region::Region;
use rayon::prelude::*;

use super::sealed::Run;
use super::{Query, RAYS_PER_TASK, is_inside, with_filter};
use crate::{Error, Filter, Hit, Ranking, Scene, View};
#[cfg(feature = "gpu")]
use {
    super::moment::{Moment, read_for},
    crate::Ticket,
    pick_gpu::{Gpu, Host, Job, Read},
};

const MAX_RADIUS_PX: f64 = 256.0;

/// Asks for what shows within some pixels of a cursor, best first, each item or object once. For
/// touch, and for thin things.
///
/// The cursor and every whole-pixel offset from it are picked. Each target keeps its best hit.
///
/// ```
/// let finger = snappick::PickRadius::at([640.0, 360.0], 12.0);
/// ```
#[derive(Clone, Debug)]
pub struct PickRadius {
    cursor: DVec2,
    radius_px: f64,
    filter: Filter,
    ranking: Ranking,
}

impl PickRadius {
    /// The radius is from 0 to 256 px.
    pub fn at(cursor: impl Into<DVec2>, radius_px: f64) -> Self {
        Self {
            cursor: cursor.into(),
            radius_px,
            filter: Filter::default(),
            ranking: Ranking::default(),
        }
    }

    with_filter!();

    /// By default points and lines come before the surfaces behind them.
    ///
    /// ```
    /// # use snappick::*;
    /// let nearest_first = PickRadius::at([640.0, 360.0], 12.0).with_ranking(Ranking::NearestCursor);
    /// ```
    #[must_use]
    pub fn with_ranking(self, ranking: Ranking) -> Self {
        Self { ranking, ..self }
    }

    /// The square around the circle, and the index and cursor of each texel that counts.
    fn samples(&self, view: &View) -> Result<(Region, Vec<(usize, DVec2)>), Error> {
        if !(0.0..=MAX_RADIUS_PX).contains(&self.radius_px) {
            let fault = format!("must be from 0 to {MAX_RADIUS_PX} px, not {}", self.radius_px);
            return Err(Error::invalid("radius", fault));
        }
        let inside = is_inside(view, self.cursor)?;
        let region = Region::centered(self.cursor, [2 * self.radius_px as u32; 2]);
        let cursors = region.texels().map(|texel| region.cursor_at(texel)).enumerate();
        let counts = |at: DVec2| {
            inside && distance_px(self.cursor, at) <= self.radius_px && view.viewport().contains(at)
        };
        Ok((region, cursors.filter(|(_, at)| counts(*at)).collect()))
    }

    fn ranked(&self, mut hits: Vec<(DVec2, Hit)>) -> Vec<Hit> {
        let px = |at: DVec2| distance_px(self.cursor, at);
        hits.sort_by(|a, b| self.ranking.compare((px(a.0), &a.1), (px(b.0), &b.1)));
        let mut hits = hits.into_iter().map(|(_, hit)| hit).collect();
        rank::first_of_each_target(&mut hits);
        hits
    }
}

/// Offsets are whole, and rounding them makes equal distances tie.
fn distance_px(cursor: DVec2, sample: DVec2) -> f64 {
    (sample - cursor).round().length()
}

impl Query for PickRadius {
    type Answer = Vec<Hit>;
}

impl Run<Vec<Hit>> for PickRadius {
    fn on_cpu(&self, scene: &Scene, view: &View) -> Result<Vec<Hit>, Error> {
        let stage = Stage::new(scene, Some(view), &self.filter).indexed();
        let samples = self.samples(view)?.1.into_par_iter().with_min_len(RAYS_PER_TASK);
        Ok(self.ranked(
            samples
                .filter_map(|(_, at)| Some((at, super::pick::sample(&stage, view, at)?)))
                .collect(),
        ))
    }

    #[cfg(feature = "gpu")]
    fn on_gpu(
        &self,
        gpu: &Gpu,
        scene: &Scene,
        view: &View,
        host: Host<'_>,
    ) -> Result<Ticket<Vec<Hit>>, Error> {
        let (region, samples) = self.samples(view)?;
        if samples.is_empty() {
            return Ok(Ticket::ready(Vec::new()));
        }
        let (moment, query) = (Moment::new(scene, view, &self.filter), self.clone());
        let (centre, size) = ([self.cursor], glam::UVec2::from(region.size()));
        let job = Job::new(moment.stage(), view, &centre, size.as_dvec2(), size);
        let readback = gpu.start(&Job { read: read_for(&host, Read::Ids), ..job }, host)?;
        Ok(Ticket::in_flight(readback, move |pixels| {
            let mut hits = Vec::new();
            for (index, at) in samples {
                hits.extend(moment.hit(&pixels, index, at)?.map(|hit| (at, hit)));
            }
            Ok(query.ranked(hits))
        }))
    }
}
