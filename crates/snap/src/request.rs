use std::borrow::Cow;

use glam::{DVec2, DVec3};
use pick_core::View;
use pick_scene::Filter;
use pick_scene::stage::{Budget, EdgeRule, Linework, Stage, Tracer};
use smallvec::SmallVec;

use crate::error::MAX_DIVISIONS;
use crate::{Lock, MAX_REGION_PX, SnapError, SnapHit, SnapMode};

/// Asks for the nearest visible corner, edge or other target around a cursor.
///
/// The first mode with a visible target in the region wins. Within a mode the target nearest the
/// cursor on screen wins, and within 0.01 px the one nearest the eye.
///
/// ```
/// # use {pick_core::*, pick_scene::*, pick_snap::*};
/// # let mesh = Mesh::triangles(&[[0.0, 0.0, 0.0], [2.0, 0.0, 0.0], [0.0, 2.0, 0.0]], &[[0, 1, 2]])?;
/// # let mut scene = Scene::new();
/// # scene.add_object(ObjectId(1), Object::new(mesh))?;
/// # let camera = Camera::perspective([0.0, 0.0, 10.0], [0.0; 3], [0.0, 1.0, 0.0], 1.0);
/// # let (view, cursor) = (View::new(camera, [800.0, 600.0])?, [403.0, 297.0]);
/// let corners = Snap::at(cursor).with_modes([SnapMode::Vertex, SnapMode::Midpoint]).with_region(15, 15);
/// let last = snap(&scene, &view, &corners)?.unwrap();
/// assert_eq!((last.kind, last.point), (SnapMode::Vertex, [0.0; 3].into()));
///
/// let square_on = Snap::at(cursor).with_modes([SnapMode::Perpendicular]).with_anchor(last.point);
/// let thirds = Snap::at(cursor).with_modes([SnapMode::Keypoint]).with_divisions(3);
/// let plumb = Snap::at(cursor).with_lock(Lock::line(last.point, [0.0, 1.0, 0.0]));
/// let steady = Snap::at(cursor).with_previous(&last, 4.0);
/// let area = Snap::at(cursor).with_modes([SnapMode::Face]).with_face_outline(true);
/// let wireframe = Snap::at(cursor).with_surfaces(false).with_crease_degrees(10.0);
/// let nearer_wins = Snap::at(cursor).with_modes([SnapMode::Vertex, SnapMode::Center]).with_priority_px(4.0);
/// let as_the_file_says = Snap::at(cursor).with_authored_edges_only(true);
/// let on_click = Snap::at(cursor).with_exhaustive(true);
/// let winning_pixel = Snap::at(cursor).with_raw(true);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Snap {
    pub(crate) cursor: DVec2,
    pub(crate) modes: SmallVec<[SnapMode; 8]>,
    pub(crate) region_px: [u32; 2],
    pub(crate) anchor: Option<DVec3>,
    pub(crate) divisions: u32,
    pub(crate) lock: Option<Lock>,
    pub(crate) priority_px: f64,
    crease_degrees: Option<f64>,
    authored_edges_only: bool,
    pub(crate) filter: Filter,
    pub(crate) surfaces: bool,
    pub(crate) face_outline: bool,
    pub(crate) raw: bool,
    exhaustive: bool,
    pub(crate) previous: Option<(Box<SnapHit>, f64)>,
}

impl Snap {
    /// Snaps to a vertex, an edge or a face in a region of 25 × 25 px.
    pub fn at(cursor: impl Into<DVec2>) -> Self {
        Self {
            cursor: cursor.into(),
            modes: SmallVec::from_slice(&[SnapMode::Vertex, SnapMode::Edge, SnapMode::Face]),
            region_px: [25, 25],
            anchor: None,
            divisions: 2,
            lock: None,
            priority_px: f64::INFINITY,
            crease_degrees: None,
            authored_edges_only: false,
            filter: Filter::default(),
            surfaces: true,
            face_outline: false,
            raw: false,
            exhaustive: false,
            previous: None,
        }
    }

    /// The modes, in order of priority.
    #[must_use]
    pub fn with_modes(self, modes: impl IntoIterator<Item = SnapMode>) -> Self {
        Self { modes: modes.into_iter().collect(), ..self }
    }

    /// The rectangle around the cursor in which targets count.
    #[must_use]
    pub fn with_region(self, width_px: u32, height_px: u32) -> Self {
        Self { region_px: [width_px, height_px], ..self }
    }

    /// Lets nearness count across modes: a later mode's target wins if it is nearer the cursor by
    /// more than this. By default it never does, and a face never does.
    ///
    /// A corner is never nearer than its own edges, so a few pixels serve better than 0.
    #[must_use]
    pub fn with_priority_px(self, priority_px: f64) -> Self {
        Self { priority_px, ..self }
    }

    /// The point from which [`SnapMode::Perpendicular`] and [`SnapMode::Tangent`] are drawn. Without
    /// one, those modes are passed over.
    #[must_use]
    pub fn with_anchor(self, anchor: impl Into<DVec3>) -> Self {
        Self { anchor: Some(anchor.into()), ..self }
    }

    /// Into how many equal parts [`SnapMode::Keypoint`] divides an edge: 1 to 1,000, and 2 by default.
    #[must_use]
    pub fn with_divisions(self, divisions: u32) -> Self {
        Self { divisions, ..self }
    }

    /// Keeps the answer on a line or in a plane. It is the target's foot there, or without a target
    /// the point under the cursor.
    #[must_use]
    pub fn with_lock(self, lock: Lock) -> Self {
        Self { lock: Some(lock), ..self }
    }

    /// Takes each mesh's own edges by this angle alone, in place of its recovered shape: triangles
    /// that meet at a greater one make an edge.
    #[must_use]
    pub fn with_crease_degrees(self, crease_degrees: f64) -> Self {
        Self { crease_degrees: Some(crease_degrees), ..self }
    }

    /// Takes only the edges that a file or [`Mesh::with_edges`](pick_scene::Mesh::with_edges) has
    /// given, and drawn lines and points. None is found from triangles, whatever the crease angle.
    #[must_use]
    pub fn with_authored_edges_only(self, authored_edges_only: bool) -> Self {
        Self { authored_edges_only, ..self }
    }

    /// Which items and objects can be snapped to, and can hide others.
    #[must_use]
    pub fn with_filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }

    /// `false` for a wireframe view: surfaces then hide nothing, and are not snapped to.
    #[must_use]
    pub fn with_surfaces(self, surfaces: bool) -> Self {
        Self { surfaces, ..self }
    }

    /// Fills [`SnapHit::face_outline`].
    #[must_use]
    pub fn with_face_outline(self, face_outline: bool) -> Self {
        Self { face_outline, ..self }
    }

    /// Keeps a marker from flickering. While the previous target is visible within `margin_px` of
    /// the region, it yields only to an earlier mode, or to a target nearer by more than the margin.
    #[must_use]
    pub fn with_previous(self, previous: &SnapHit, margin_px: f64) -> Self {
        Self { previous: Some((Box::new(previous.clone()), margin_px)), ..self }
    }

    /// Lifts the work budget, so that the snap is always complete, however long it takes. For a
    /// click or a batch job, where a hover would rather keep the frame.
    #[must_use]
    pub fn with_exhaustive(self, exhaustive: bool) -> Self {
        Self { exhaustive, ..self }
    }

    /// On the GPU, skips the exact step and returns the winning pixel, unprojected: an edge or a
    /// face, whatever the modes. For measuring what the exact step adds.
    #[must_use]
    pub fn with_raw(self, raw: bool) -> Self {
        Self { raw, ..self }
    }

    /// What [`Snap::with_raw`] set.
    #[doc(hidden)]
    pub const fn is_raw(&self) -> bool {
        self.raw
    }

    /// A wireframe view has no surfaces, whatever the request says.
    pub(crate) fn in_view(&self, view: &View) -> Cow<'_, Self> {
        match view.wireframe_px() {
            Some(_) => Cow::Owned(self.clone().with_surfaces(false)),
            None => Cow::Borrowed(self),
        }
    }

    pub(crate) fn tracer<'a>(&self, stage: Stage<'a>) -> Tracer<'a> {
        let budget = if self.exhaustive { Budget::unlimited() } else { Budget::of_hover() };
        Tracer::new(stage, self.linework(), budget)
    }

    pub(crate) fn linework(&self) -> Linework {
        let by_triangles = self.crease_degrees.map_or(EdgeRule::Shape, EdgeRule::Crease);
        let rule = if self.authored_edges_only { EdgeRule::Authored } else { by_triangles };
        Linework { rule, surfaces: self.surfaces }
    }

    pub(crate) fn validate(&self) -> Result<(), SnapError> {
        let [width, height] = self.region_px;
        let margin = self.previous.as_ref().map_or(0.0, |(_, margin)| *margin);
        let needs_anchor = |mode: &SnapMode| mode.needs_anchor();
        let lacks_anchor = match self.anchor {
            Some(anchor) => !anchor.is_finite() && self.modes.iter().any(needs_anchor),
            None => self.modes.iter().all(needs_anchor),
        };
        if self.modes.is_empty() {
            Err(SnapError::NoModes)
        } else if lacks_anchor {
            Err(SnapError::NoAnchor)
        } else if !self.region_px.iter().all(|side| (1..=MAX_REGION_PX).contains(side)) {
            Err(SnapError::Region(width, height))
        } else if let Some(degrees) = self.crease_degrees.filter(|d| !(0.0..=180.0).contains(d)) {
            Err(SnapError::CreaseAngle(degrees))
        } else if !(0.0..=f64::INFINITY).contains(&self.priority_px) {
            Err(SnapError::Priority(self.priority_px))
        } else if !(0.0..=f64::from(MAX_REGION_PX)).contains(&margin) {
            Err(SnapError::Margin(margin))
        } else if !(1..=MAX_DIVISIONS).contains(&self.divisions) {
            Err(SnapError::Divisions(self.divisions))
        } else if self.lock.is_some_and(|lock| !lock.is_usable()) {
            Err(SnapError::Lock)
        } else {
            Ok(())
        }
    }
}
