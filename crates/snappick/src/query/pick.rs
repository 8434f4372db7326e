use glam::DVec2;
use pick_cpu::Sampler;
use pick_scene::cull::Stage;
use rayon::prelude::*;

use super::sealed::Run;
use super::{Query, RAYS_PER_TASK, is_inside, with_filter};
use crate::{Error, Filter, Hit, Scene, View};
#[cfg(feature = "gpu")]
use {
    super::moment::{Moment, read_for},
    crate::Ticket,
    pick_gpu::{Gpu, Host, Job, Read},
};

/// Asks what is drawn under a cursor.
///
/// ```
/// # use snappick::*;
/// let pick = Pick::at([640.0, 360.0]).with_filter(Filter::default().exclude_categories(["IFCSPACE"]));
/// ```
#[derive(Clone, Debug)]
pub struct Pick {
    cursor: DVec2,
    filter: Filter,
    #[cfg_attr(not(feature = "gpu"), expect(dead_code, reason = "only the GPU has attachments"))]
    raw: bool,
}

impl Pick {
    /// Picks at a cursor. Outside the viewport that is a miss.
    #[inline]
    pub fn at(cursor: impl Into<DVec2>) -> Self {
        Self { cursor: cursor.into(), filter: Filter::default(), raw: false }
    }

    with_filter!();

    /// On the GPU, skips the f64 step and decodes the point and normal from the attachments alone.
    /// For measuring a driver.
    ///
    /// ```
    /// let from_attachments = snappick::Pick::at([640.0, 360.0]).with_raw(true);
    /// ```
    #[must_use]
    pub fn with_raw(self, raw: bool) -> Self {
        Self { raw, ..self }
    }
}

#[inline]
pub(super) fn sample(stage: &Stage<'_>, view: &View, cursor: DVec2) -> Option<Hit> {
    let sampler = Sampler::new(stage, view, cursor);
    sampler.nearest().map(|found| sampler.hit(&found))
}

#[cfg(feature = "gpu")]
fn job<'a>(moment: &'a Moment, cursors: &'a [DVec2], read: Read<'a>) -> Job<'a> {
    let size_px = DVec2::splat(pick_core::PICK_SIZE_PX);
    Job { read, ..Job::new(moment.stage(), &moment.view, cursors, size_px, glam::UVec2::ONE) }
}

impl Query for Pick {
    type Answer = Option<Hit>;
}

impl Run<Option<Hit>> for Pick {
    fn on_cpu(&self, scene: &Scene, view: &View) -> Result<Option<Hit>, Error> {
        let stage = Stage::new(scene, Some(view), &self.filter);
        Ok(if is_inside(view, self.cursor)? { sample(&stage, view, self.cursor) } else { None })
    }

    #[cfg(feature = "gpu")]
    fn on_gpu(
        &self,
        gpu: &Gpu,
        scene: &Scene,
        view: &View,
        host: Host<'_>,
    ) -> Result<Ticket<Option<Hit>>, Error> {
        let Self { cursor, raw, .. } = *self;
        if !is_inside(view, cursor)? {
            return Ok(Ticket::ready(None));
        }
        let moment = Moment::new(scene, view, &self.filter);
        let read = read_for(&host, if raw { Read::All } else { Read::Ids });
        let readback = gpu.start(&job(&moment, &[cursor], read), host)?;
        Ok(Ticket::in_flight(readback, move |pixels| {
            if raw { moment.raw_hit(&pixels, 0, cursor) } else { moment.hit(&pixels, 0, cursor) }
        }))
    }
}

/// Asks [`Pick`] at many cursors: in one GPU pass, or across rayon's threads.
///
/// ```
/// let row = snappick::PickBatch::at((0..256).map(|x| [f64::from(x) * 5.0, 360.0]));
/// ```
#[derive(Clone, Debug)]
pub struct PickBatch {
    cursors: Vec<DVec2>,
    filter: Filter,
}

impl PickBatch {
    /// The answers come in the order of the cursors.
    pub fn at(cursors: impl IntoIterator<Item = impl Into<DVec2>>) -> Self {
        Self { cursors: cursors.into_iter().map(Into::into).collect(), filter: Filter::default() }
    }

    with_filter!();

    fn inside(&self, view: &View) -> Result<Vec<bool>, Error> {
        self.cursors.iter().map(|cursor| is_inside(view, *cursor)).collect()
    }
}

impl Query for PickBatch {
    type Answer = Vec<Option<Hit>>;
}

impl Run<Vec<Option<Hit>>> for PickBatch {
    fn on_cpu(&self, scene: &Scene, view: &View) -> Result<Vec<Option<Hit>>, Error> {
        let stage = Stage::new(scene, Some(view), &self.filter).indexed();
        let cursors = self.cursors.par_iter().zip(self.inside(view)?).with_min_len(RAYS_PER_TASK);
        Ok(cursors.map(|(cursor, inside)| inside.then(|| sample(&stage, view, *cursor))?).collect())
    }

    #[cfg(feature = "gpu")]
    fn on_gpu(
        &self,
        gpu: &Gpu,
        scene: &Scene,
        view: &View,
        host: Host<'_>,
    ) -> Result<Ticket<Vec<Option<Hit>>>, Error> {
        let places: Vec<usize> =
            (0..).zip(self.inside(view)?).filter_map(|(i, inside)| inside.then_some(i)).collect();
        let cursors: Vec<DVec2> = places.iter().map(|&place| self.cursors[place]).collect();
        let mut hits = vec![None; self.cursors.len()];
        if cursors.is_empty() {
            return Ok(Ticket::ready(hits));
        }
        let moment = Moment::new(scene, view, &self.filter);
        let readback = gpu.start(&job(&moment, &cursors, read_for(&host, Read::Ids)), host)?;
        Ok(Ticket::in_flight(readback, move |pixels| {
            for (index, (place, cursor)) in places.into_iter().zip(cursors).enumerate() {
                hits[place] = moment.hit(&pixels, index, cursor)?;
            }
            Ok(hits)
        }))
    }
}
