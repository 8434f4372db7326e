//! What a click would measure. This runs on a worker for every hover, so the user sees the value
//! before the click.

use snappick::glam::{DVec2, DVec3};
use snappick::{
    Lock, Measure, Measurement, NoAnswer, Ruler, Scene, Snap, SnapHit, SnapMode, Spot, View,
};

use super::{Clicks, Gauge, Lit, Takes, cap};
use crate::document::{Datum, Part};

/// How much nearer another target must be before the marker leaves the one it is on.
const STICKY_PX: f64 = 3.0;
/// Where a face will do too, an edge is taken only in so small a region.
const EDGE_REGION_PX: u32 = 13;
/// A click this near an earlier point is on it.
const SAME_POINT_PX: f64 = 2.0;

/// What a lock holds the next point to, through the last one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Guide {
    Line { direction: DVec3 },
    Plane { normal: DVec3 },
}

/// All that a reading depends on, but the scene, the view and the cursor.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Aim {
    pub(crate) gauge: Gauge,
    /// For points, in order of priority.
    pub(crate) modes: Vec<SnapMode>,
    /// What has been clicked so far.
    pub(crate) earlier: Vec<SnapHit>,
    pub(crate) guide: Option<Guide>,
    pub(crate) datum: Datum,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Reading {
    pub(crate) gauge: Gauge,
    pub(crate) snap: SnapHit,
    pub(crate) lit: Lit,
    pub(crate) datum: Datum,
    /// It is what was clicked last again, or a polygon's first corner.
    pub(crate) is_repeat: bool,
    /// With this snap as the last click. `None` while that is too few.
    pub(crate) value: Option<Result<Measurement, NoAnswer>>,
}

impl Reading {
    /// What is measured there.
    pub(crate) fn part(&self) -> Option<Part> {
        let part = Part::of(&self.snap)?;
        Some(if self.gauge.takes == Takes::Items { Part::whole(part.item) } else { part })
    }
}

impl Aim {
    fn anchor(&self) -> Option<DVec3> {
        Some(self.earlier.last().filter(|_| self.gauge.takes == Takes::Points)?.point)
    }

    /// `previous` is where the marker is now.
    pub(crate) fn snap(&self, cursor: DVec2, previous: Option<&SnapHit>) -> Snap {
        let mut snap = Snap::at(cursor).with_modes(self.usable_modes());
        if matches!(self.gauge.takes, Takes::EdgesOrFaces | Takes::ArcsOrFaces) {
            snap = snap.with_region(EDGE_REGION_PX, EDGE_REGION_PX);
        }
        if let Some(previous) = previous {
            snap = snap.with_previous(previous, STICKY_PX);
        }
        let Some(anchor) = self.anchor() else { return snap };
        snap = snap.with_anchor(anchor);
        match self.guide {
            Some(Guide::Line { direction }) => snap.with_lock(Lock::line(anchor, direction)),
            Some(Guide::Plane { normal }) => snap.with_lock(Lock::plane(anchor, normal)),
            None => snap,
        }
    }

    /// Whether the face under the cursor should be taken in this snap's place: a straight edge
    /// beside a column must not keep its radius from being measured.
    pub(crate) fn passes_over(&self, snap: &SnapHit) -> bool {
        self.gauge.takes == Takes::ArcsOrFaces && snap.edge.is_some() && snap.arc.is_none()
    }

    fn usable_modes(&self) -> Vec<SnapMode> {
        let needs_anchor = |mode| matches!(mode, SnapMode::Perpendicular | SnapMode::Tangent);
        let mut modes = self.gauge.takes.modes().unwrap_or(&self.modes).to_vec();
        modes.retain(|&mode| !needs_anchor(mode) || self.anchor().is_some());
        if modes.is_empty() { vec![SnapMode::Face] } else { modes }
    }

    pub(crate) fn read(
        &self,
        snap: SnapHit,
        (scene, view): (&Scene, &View),
        ruler: &Ruler,
    ) -> Reading {
        let gauge = self.gauge;
        let lit = match gauge.takes {
            Takes::Items => Lit::default(),
            _ => Lit::of(&snap, scene, ruler),
        };
        let is_repeat = self.earlier.last().is_some_and(|last| match gauge.takes {
            Takes::Points => self.is_on_earlier_point(snap.point, view),
            Takes::Items => last.target == snap.target,
            _ => lit != Lit::default() && lit == Lit::of(last, scene, ruler),
        });
        let clicks = self.earlier.iter().chain((!is_repeat).then_some(&snap));
        let spots: Vec<Spot> = match gauge.takes {
            Takes::Points => clicks.map(|click| click.point.into()).collect(),
            _ => clicks.map(Spot::from).collect(),
        };
        let value = (spots.len() >= gauge.least_clicks()).then(|| match gauge.measure {
            Measure::Thickness if snap.is_cap => cap::width(&snap, ruler),
            measure => ruler.measure(measure, spots),
        });
        Reading { gauge, snap, lit, datum: self.datum, is_repeat, value }
    }

    fn is_on_earlier_point(&self, point: DVec3, view: &View) -> bool {
        let is_polygon =
            self.gauge.measure == Measure::Area && matches!(self.gauge.clicks, Clicks::AtLeast(_));
        let first = self.earlier.first().filter(|_| is_polygon).map(|first| first.point);
        let reach = SAME_POINT_PX * view.world_per_px(view.depth_of(point));
        self.anchor().into_iter().chain(first).any(|earlier| earlier.distance(point) <= reach)
    }
}
