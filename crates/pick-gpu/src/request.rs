//! The queries: each says what its pass draws and reads, and how the pixels become its answer.

use std::sync::Arc;

use glam::DVec2;
use pick_core::disc::Disc;
use pick_core::grid::Grid;
use pick_core::rank::Ranking;
use pick_core::raster::{Texel, sorted_once};
use pick_core::{Hit, Target};
use pick_geometry::lasso::Lasso;
use pick_geometry::mask::Mask;
use pick_scene::stage::{RegionDrawing, RegionPixels, Snapshot};

use crate::decode::Decoder;
use crate::job::{Job, Read};
use crate::readback::Readback;
use crate::renderer::Renderer;
use crate::trial::Trial;
use crate::{GpuError, Host, Pending, RequestError};

/// A scene in a view, about to be asked one question. [`Gpu::request`](crate::Gpu::request) makes it.
///
/// Each question culls on the calling thread, records one pass and returns without waiting. It is an
/// error if the question is unusable or the GPU cannot take it, and then nothing has been recorded.
#[derive(Debug)]
#[must_use = "a request does nothing until it is asked a question"]
pub struct Request<'gpu, 'host> {
    pub(crate) recorder: Recorder<'gpu, 'host>,
    pub(crate) snapshot: Snapshot,
}

impl<'gpu> Request<'gpu, '_> {
    /// Records into the host's encoder, or with the host's own drawing.
    pub fn with_host<'host>(self, host: Host<'host>) -> Request<'gpu, 'host> {
        let Recorder { renderer, trial, .. } = self.recorder;
        Request { recorder: Recorder { renderer, trial, host }, snapshot: self.snapshot }
    }

    /// What is drawn under a cursor. Outside the viewport that is nothing.
    pub fn pick(self, cursor: impl Into<DVec2>) -> Result<Pending<Option<Hit>>, RequestError> {
        let (cursor, read) = (cursor.into(), self.attachments_to_read(Read::Ids));
        self.at_cursor(cursor, read, move |decoder| decoder.hit(0, cursor))
    }

    /// [`Request::pick`], from the attachments alone.
    #[doc(hidden)]
    pub fn pick_raw(self, cursor: DVec2) -> Result<Pending<Option<Hit>>, RequestError> {
        self.at_cursor(cursor, Read::All, move |decoder| decoder.raw_hit(0, cursor))
    }

    fn at_cursor(
        self,
        cursor: DVec2,
        read: Read<'_>,
        decode: impl FnOnce(Decoder<'_>) -> Result<Option<Hit>, GpuError> + Send + Sync + 'static,
    ) -> Result<Pending<Option<Hit>>, RequestError> {
        if !self.snapshot.view().shows(cursor)? {
            return Ok(Pending::ready(None));
        }
        let pass = self.recorder.start(&Job::at_cursors(&self.snapshot, vec![cursor], read))?;
        Ok(pass.then(self.snapshot, decode))
    }

    /// [`Request::pick`] for each cursor, in order.
    pub fn pick_batch(
        self,
        cursors: &[impl Into<DVec2> + Copy],
    ) -> Result<Pending<Vec<Option<Hit>>>, RequestError> {
        let (mut hits, mut shown) = (vec![None; cursors.len()], Vec::new());
        for (place, &cursor) in cursors.iter().enumerate() {
            if self.snapshot.view().shows(cursor.into())? {
                shown.push((place, cursor.into()));
            }
        }
        if shown.is_empty() {
            return Ok(Pending::ready(hits));
        }
        let read = self.attachments_to_read(Read::Ids);
        let centres = shown.iter().map(|(_, cursor)| *cursor).collect();
        let pass = self.recorder.start(&Job::at_cursors(&self.snapshot, centres, read))?;
        Ok(pass.then(self.snapshot, move |decoder| {
            for (index, (place, cursor)) in shown.into_iter().enumerate() {
                hits[place] = decoder.hit(index, cursor)?;
            }
            Ok(hits)
        }))
    }

    /// What shows at a cursor and at every whole-pixel offset from it within a radius of up to
    /// 256 px: the best hit of each item or object, best first.
    pub fn pick_radius(
        self,
        cursor: impl Into<DVec2>,
        radius_px: f64,
        ranking: Ranking,
    ) -> Result<Pending<Vec<Hit>>, RequestError> {
        let disc = Disc::new(self.snapshot.view(), cursor.into(), radius_px)?;
        if disc.texels.is_empty() {
            return Ok(Pending::ready(Vec::new()));
        }
        let read = self.attachments_to_read(Read::Ids);
        let pass = self.recorder.start(&Job::over_grid(&self.snapshot, &disc.grid, read))?;
        Ok(pass.then(self.snapshot, move |decoder| {
            let hits = disc.texels.iter().map(|&texel| decoder.hit(texel, disc.grid.cursor(texel)));
            Ok(disc.ranked(hits.collect::<Result<_, _>>()?, ranking, decoder.stage.unit()))
        }))
    }

    /// The items and objects that show at least one physical pixel inside a polygon, sorted. Where
    /// the polygon crosses itself, what it encloses an odd number of times is inside.
    pub fn select_visible(
        self,
        polygon: &[impl Into<DVec2> + Copy],
    ) -> Result<Pending<Vec<Target>>, RequestError> {
        let view = self.snapshot.view();
        let mask = Lasso::new(polygon)?.map(|lasso| Mask::new(view, &lasso)).transpose()?;
        let Some(mask) = mask.filter(|mask| !mask.bits.is_empty()) else {
            return Ok(Pending::ready(Vec::new()));
        };
        // What no pass draws hides what is behind it pixel by pixel, so then the pixels must come back.
        let is_reduced = !self.snapshot.stage().has_undrawn_surfaces();
        let read = if is_reduced { Read::Seen(&mask.bits) } else { Read::All };
        let pass = self.recorder.start(&Job::over_grid(&self.snapshot, &mask.grid, read))?;
        Ok(pass.then(self.snapshot, move |decoder| {
            if is_reduced {
                return Ok(sorted_once(decoder.pixels.seen(&decoder.stage).into_iter()));
            }
            let texels = decoder.texels(&mask.grid)?.into_iter().enumerate();
            let inside = texels.filter_map(|(index, texel)| texel.filter(|_| mask.holds(index)));
            Ok(sorted_once(inside.map(|texel| texel.target)))
        }))
    }

    /// What is drawn at each texel of a grid, as `finish` makes it into an answer.
    #[doc(hidden)]
    pub fn render<T>(
        self,
        grid: Grid,
        finish: impl FnOnce(Vec<Option<Texel>>) -> T + Send + Sync + 'static,
    ) -> Result<Pending<T>, RequestError> {
        let pass = self.recorder.start(&Job::over_grid(&self.snapshot, &grid, Read::All))?;
        Ok(pass.then(self.snapshot, move |decoder| decoder.texels(&grid).map(finish)))
    }

    /// The pixels of a snap's region, as `finish` makes them into an answer. `drawing` finds what
    /// is to be drawn in `state`, which is kept for `finish`.
    #[doc(hidden)]
    pub fn draw_region<State: Send + Sync + 'static, T>(
        self,
        state: State,
        drawing: impl Fn(&State) -> &RegionDrawing,
        finish: impl FnOnce(State, &RegionPixels) -> T + Send + Sync + 'static,
    ) -> Result<Pending<T>, RequestError> {
        let read = self.attachments_to_read(Read::IdsAndDepths);
        let pass = self.recorder.start(&Job::over_region(&self.snapshot, drawing(&state), read))?;
        let texel_count = drawing(&state).grid.texel_count();
        Ok(pass.then(self.snapshot, move |decoder| {
            // These are hints, so one whose depth is no number is as good as none.
            let pixels = (0..texel_count).map(|index| decoder.pixels.pixel(index).ok().flatten());
            Ok(finish(
                state,
                &RegionPixels { pixels: pixels.collect(), host_drew: decoder.host_drew },
            ))
        }))
    }

    /// What the host draws cannot be made exact, so its depth and normal have to come back too.
    const fn attachments_to_read(&self, read: Read<'static>) -> Read<'static> {
        if self.recorder.host.draws() { Read::All } else { read }
    }
}

/// Where a request's pass goes.
#[derive(Debug)]
pub(crate) struct Recorder<'gpu, 'host> {
    pub(crate) renderer: &'gpu Renderer,
    pub(crate) trial: &'gpu Arc<Trial>,
    pub(crate) host: Host<'host>,
}

impl Recorder<'_, '_> {
    fn start(self, job: &Job<'_>) -> Result<Recorded, GpuError> {
        self.trial.start(&self.renderer.context)?;
        let (host_drew, trial) = (self.host.draws(), Arc::clone(self.trial));
        Ok(Recorded { readback: self.renderer.start(job, self.host)?, trial, host_drew })
    }
}

/// A pass that has been recorded.
struct Recorded {
    readback: Readback,
    trial: Arc<Trial>,
    host_drew: bool,
}

impl Recorded {
    /// The answer that `decode` will make of its pixels.
    fn then<T>(
        self,
        snapshot: Snapshot,
        decode: impl FnOnce(Decoder<'_>) -> Result<T, GpuError> + Send + Sync + 'static,
    ) -> Pending<T> {
        let Self { readback, trial, host_drew } = self;
        Pending::in_flight(
            readback,
            trial,
            Box::new(move |pixels| decode(Decoder::new(&snapshot, pixels, host_drew))),
        )
    }
}
