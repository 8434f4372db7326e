use glam::DVec2;
use pick_cpu::Lasso;
use pick_scene::cull::Stage;

use super::grid::Grid;
use super::sealed::Run;
use super::{Query, with_filter};
use crate::image::{Texel, sorted_targets};
use crate::{Error, Filter, Scene, Target, View};
#[cfg(feature = "gpu")]
use {
    super::moment::Moment,
    crate::Ticket,
    pick_gpu::{Gpu, Host, Job, Read},
};

/// Past this, f64 no longer holds a pixel's fraction well enough to cut the lasso by the viewport.
const MAX_COORDINATE_PX: f64 = 1e9;

/// What it takes to be selected.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum SelectMode {
    /// Showing at least one physical pixel inside.
    #[default]
    Visible,
    /// Having any drawn part inside and on screen, through occluders.
    Crossing,
    /// As `Crossing`, with no part outside.
    Window,
}

impl SelectMode {
    /// `visible`, `crossing` or `window`, which [`str::parse`] reads back.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Visible => "visible",
            Self::Crossing => "crossing",
            Self::Window => "window",
        }
    }
}

impl std::str::FromStr for SelectMode {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        crate::error::parse_name(
            "mode",
            text,
            &[Self::Visible, Self::Crossing, Self::Window],
            Self::name,
        )
    }
}

/// Asks for the items and objects in a marquee or lasso, sorted.
///
/// `Crossing` and `Window` are decided in f64 on what the clip planes leave of each primitive, so
/// on both engines their ticket is ready at once.
///
/// ```
/// use snappick::{Select, SelectMode};
///
/// let dragged = Select::marquee([700.0, 400.0], [100.0, 80.0]).with_mode(SelectMode::Crossing);
/// ```
#[derive(Clone, Debug)]
pub struct Select {
    polygon: Vec<DVec2>,
    mode: SelectMode,
    filter: Filter,
}

impl Select {
    /// The rectangle between any two opposite corners.
    pub fn marquee(from: impl Into<DVec2>, to: impl Into<DVec2>) -> Self {
        let (from, to) = (from.into(), to.into());
        Self::lasso([from, DVec2::new(to.x, from.y), to, DVec2::new(from.x, to.y)])
    }

    /// Any polygon. Where it crosses itself, what it encloses an odd number of times is inside.
    ///
    /// ```
    /// let triangle = snappick::Select::lasso([[100.0, 100.0], [700.0, 150.0], [400.0, 500.0]]);
    /// ```
    pub fn lasso(polygon: impl IntoIterator<Item = impl Into<DVec2>>) -> Self {
        let polygon = polygon.into_iter().map(Into::into).collect();
        Self { polygon, mode: SelectMode::default(), filter: Filter::default() }
    }

    /// [`SelectMode::Visible`] by default.
    #[must_use]
    pub fn with_mode(self, mode: SelectMode) -> Self {
        Self { mode, ..self }
    }

    with_filter!();

    /// `None` if it has no area.
    fn checked(&self) -> Result<Option<Lasso>, Error> {
        match self
            .polygon
            .iter()
            .find(|corner| !corner.abs().cmple(DVec2::splat(MAX_COORDINATE_PX)).all())
        {
            Some(corner) => Err(Error::invalid(
                "polygon",
                format!("has the corner {corner}, which is not on any screen"),
            )),
            None => Ok(Lasso::new(&self.polygon)),
        }
    }
}

/// The physical pixels whose centres are in a lasso.
struct Mask {
    grid: Grid,
    bits: Vec<u32>,
}

impl Mask {
    fn new(view: &View, lasso: &Lasso) -> Result<Self, Error> {
        let grid = Grid::of_viewport(view)?.cropped(lasso.bounds());
        let mut bits = vec![0; grid.len().div_ceil(32)];
        let width = grid.size.x as usize;
        for first in (0..grid.len()).step_by(width.max(1)) {
            let start = grid.cursor(first);
            let column = |x: f64| (((x - start.x) / grid.texel_px.x).ceil() as usize).min(width);
            for &[enter, leave] in lasso.crossings(start.y).as_chunks().0 {
                (first + column(enter)..first + column(leave))
                    .for_each(|i| bits[i / 32] |= 1 << (i % 32));
            }
        }
        Ok(Self { grid, bits })
    }

    fn holds(&self, index: usize) -> bool {
        self.bits[index / 32] >> (index % 32) & 1 == 1
    }

    fn targets(&self, texels: &[Option<Texel>]) -> Vec<Target> {
        sorted_targets(
            (0..)
                .zip(texels)
                .filter_map(|(i, texel)| Some(texel.filter(|_| self.holds(i))?.target)),
        )
    }
}

impl Query for Select {
    type Answer = Vec<Target>;
}

impl Run<Vec<Target>> for Select {
    fn on_cpu(&self, scene: &Scene, view: &View) -> Result<Vec<Target>, Error> {
        let Some(lasso) = self.checked()? else { return Ok(Vec::new()) };
        let stage = Stage::new(scene, Some(view), &self.filter);
        Ok(match self.mode {
            SelectMode::Crossing => pick_cpu::crossing(&stage, view, &lasso),
            SelectMode::Window => pick_cpu::window(&stage, view, &lasso),
            SelectMode::Visible => {
                let mask = Mask::new(view, &lasso)?;
                mask.targets(&mask.grid.cast(&stage, view, |index| mask.holds(index)))
            }
        })
    }

    #[cfg(feature = "gpu")]
    fn on_gpu(
        &self,
        gpu: &Gpu,
        scene: &Scene,
        view: &View,
        host: Host<'_>,
    ) -> Result<Ticket<Vec<Target>>, Error> {
        if self.mode != SelectMode::Visible {
            return super::without_pass(self, scene, view, &host);
        }
        let mask = self.checked()?.map(|lasso| Mask::new(view, &lasso)).transpose()?;
        let Some(mask) = mask.filter(|mask| !mask.bits.is_empty()) else {
            return Ok(Ticket::ready(Vec::new()));
        };
        let (moment, centre) = (Moment::new(scene, view, &self.filter), [mask.grid.center_px()]);
        // A ray callback hides what is behind it pixel by pixel, so then the pixels must come back.
        let reduced = !moment.stage().has_callbacks();
        let read = if reduced { Read::Seen(&mask.bits) } else { Read::All };
        let job = Job::new(moment.stage(), view, &centre, mask.grid.size_px(), mask.grid.size);
        let readback = gpu.start(&Job { read, ..job }, host)?;
        Ok(Ticket::in_flight(readback, move |pixels| {
            let stage = moment.stage();
            Ok(if reduced {
                sorted_targets(pixels.seen(&stage).into_iter())
            } else {
                mask.targets(&mask.grid.decode(&stage, &moment.view, &pixels)?)
            })
        }))
    }
}
