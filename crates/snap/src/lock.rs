//! Holding a snap to a line or a plane.

use glam::{DVec2, DVec3};
use pick_core::{Target, View, Window};
use pick_geometry::tolerance::{EDGE_ON_COSINE, END_ON_PX};

use crate::{SnapHit, SnapMode};

/// A line or a plane that a snap's answer must lie on.
///
/// ```
/// # use {pick_core::*, pick_snap::*};
/// # let mut earlier = SnapHit::new(ObjectId(1).into(), SnapMode::Edge, [1.0, 0.0, 0.0].into(), [455.0, 300.0].into());
/// # (earlier.edge, earlier.normal) = (Some([[0.0; 3].into(), [2.0, 0.0, 0.0].into()]), Some(glam::DVec3::Z));
/// # earlier.face_point = Some([1.0, 0.5, 0.0].into());
/// let anchor = [5.0, 3.0, 0.0];
/// let plumb = Lock::line(anchor, [0.0, 1.0, 0.0]);
/// let level = Lock::plane(anchor, [0.0, 1.0, 0.0]);
/// let extension = Lock::edge_of(&earlier).unwrap();
/// let parallel = extension.through(anchor);
/// assert_eq!(parallel, Lock::line(anchor, [1.0, 0.0, 0.0]));
/// let flush = Lock::face_of(&earlier).unwrap();
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lock {
    point: DVec3,
    /// Of a line, or square to a plane. Unit length, or zero if it is unusable.
    direction: DVec3,
    is_line: bool,
}

impl Lock {
    /// The line through a point. The direction need not have unit length.
    pub fn line(point: impl Into<DVec3>, direction: impl Into<DVec3>) -> Self {
        Self { point: point.into(), direction: direction.into().normalize_or_zero(), is_line: true }
    }

    /// The plane through a point. The normal need not have unit length.
    pub fn plane(point: impl Into<DVec3>, normal: impl Into<DVec3>) -> Self {
        Self { is_line: false, ..Self::line(point, normal) }
    }

    /// The line of an earlier snap's edge, past its ends too. `None` if it has no edge.
    pub fn edge_of(snap: &SnapHit) -> Option<Self> {
        snap.edge.map(|[from, to]| Self::line(from, to - from))
    }

    /// The plane of an earlier snap's face. `None` if it has no face.
    pub fn face_of(snap: &SnapHit) -> Option<Self> {
        Some(Self::plane(snap.face_point?, snap.normal?))
    }

    /// The parallel through another point.
    #[must_use]
    pub fn through(self, point: impl Into<DVec3>) -> Self {
        Self { point: point.into(), ..self }
    }

    pub(crate) fn is_usable(&self) -> bool {
        self.point.is_finite() && self.direction != DVec3::ZERO
    }

    /// What a snap's answer becomes.
    pub(crate) fn apply(
        &self,
        view: &View,
        cursor: DVec2,
        found: Option<SnapHit>,
    ) -> Option<SnapHit> {
        let mut snap = match found {
            Some(found) => SnapHit {
                point: self.foot(found.point),
                unlocked_point: Some(found.point),
                ..found
            },
            None => {
                SnapHit::new(Target::Nothing, SnapMode::Lock, self.under(view, cursor)?, cursor)
            }
        };
        snap.screen_px = view.project(snap.point).unwrap_or(snap.screen_px);
        Some(snap)
    }

    fn foot(&self, point: DVec3) -> DVec3 {
        let along = (point - self.point).project_onto_normalized(self.direction);
        if self.is_line { self.point + along } else { point - along }
    }

    /// Its point that appears nearest the cursor. `None` if it is seen end on or edge on, or that
    /// point is behind the eye.
    fn under(&self, view: &View, cursor: DVec2) -> Option<DVec3> {
        let window = Window::new(view, cursor, DVec2::ZERO);
        let point = if self.is_line { self.on_line(&window)? } else { self.on_plane(&window)? };
        window.is_ahead(window.in_window(point)).then_some(point)
    }

    /// The nearest point's offset from the cursor is square to the line on screen. Times w that offset
    /// is linear along the line, and so one division finds it.
    fn on_line(&self, window: &Window<'_>) -> Option<DVec3> {
        let (view, start) = (window.view(), self.foot(window.view().eye()));
        let step = self.direction * start.distance(view.eye()).max(view.world_per_px(1.0));
        let [from, to] = [start, start + step].map(|point| window.in_window(point));
        let on_screen = to.xy * window.w(from) - from.xy * window.w(to);
        let is_end_on = on_screen.length() <= END_ON_PX * (window.w(from) * window.w(to)).abs();
        let share = -on_screen.dot(from.xy) / on_screen.dot(to.xy - from.xy);
        Some(start + step * share).filter(|point| !is_end_on && point.is_finite())
    }

    fn on_plane(&self, window: &Window<'_>) -> Option<DVec3> {
        let ray = window.ray(DVec2::ZERO);
        let rate =
            Some(self.direction.dot(ray.direction())).filter(|rate| rate.abs() > EDGE_ON_COSINE)?;
        Some(self.foot(ray.at(self.direction.dot(self.point - ray.origin()) / rate)))
    }
}
