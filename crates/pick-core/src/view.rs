use std::sync::Arc;

use glam::{DAffine3, DMat3, DVec2, DVec3};

use crate::{Camera, ClipRule, InputError, Lod, Plane, Ray, Viewport};

/// A checked camera, its viewport and its clip planes. Cheap to clone.
///
/// ```
/// use pick_core::{Camera, View};
///
/// let camera = Camera::perspective([0.0, 0.0, 10.0], [0.0; 3], [0.0, 1.0, 0.0], 1.0);
/// let view = View::new(camera, [800.0, 600.0])?;
/// let middle = view.viewport().size_px() / 2.0;
/// assert_eq!(view.project([0.0; 3]), Some(middle));
///
/// let depth = view.depth_of([0.0; 3]);
/// assert_eq!(view.unproject(middle, depth), view.eye() + view.forward() * depth);
/// assert_eq!(view.ray(middle)?.map(|ray| ray.direction()), Some(view.forward()));
/// let gizmo_size = 80.0 * view.world_per_px(depth);
/// # Ok::<(), pick_core::InputError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct View {
    pub(crate) eye: DVec3,
    /// From a point relative to `eye` to (x, y, depth), where (x, y) / w is in pixels from the
    /// viewport's centre, y down.
    pub(crate) screen_from_eye: DAffine3,
    pub(crate) eye_from_screen: DAffine3,
    pub(crate) centre_px: DVec2,
    perspective: bool,
    viewport: Viewport,
    /// The near and far planes, then the host's.
    planes: Arc<[Plane]>,
    depth_plane_count: usize,
    clip_rule: ClipRule,
    caps: bool,
    lod: Option<Lod>,
    wireframe_px: Option<f32>,
}

impl View {
    /// Checks the camera and the viewport. `[width, height]` will do for a viewport.
    ///
    /// # Errors
    /// If the camera is singular, the viewport has no area, or anything is not finite.
    pub fn new(camera: Camera, viewport: impl Into<Viewport>) -> Result<Self, InputError> {
        let viewport = viewport.into();
        viewport.validate()?;
        let projection = camera.projection(viewport.size_px())?;
        let half = viewport.size_px() / 2.0;
        let screen_from_ndc = DMat3::from_diagonal(DVec3::new(half.x, -half.y, 1.0));
        let screen_from_eye = DAffine3::from_mat3(screen_from_ndc) * projection.ndc_from_eye;
        let eye_from_screen = screen_from_eye.inverse();
        if !(screen_from_eye.is_finite() && eye_from_screen.is_finite()) {
            return Err(InputError::Camera("it sees too little or too much"));
        }
        Ok(Self {
            eye: projection.eye,
            screen_from_eye,
            eye_from_screen,
            centre_px: viewport.offset_px() + half,
            perspective: projection.perspective,
            viewport,
            depth_plane_count: projection.depth_planes.len(),
            planes: projection.depth_planes.into(),
            clip_rule: ClipRule::Any,
            caps: false,
            lod: None,
            wireframe_px: None,
        })
    }

    /// Cuts everything in the view by these planes, in place of any set before.
    ///
    /// ```
    /// # use pick_core::*;
    /// # let camera = Camera::perspective([0.0, 0.0, 10.0], [0.0; 3], [0.0, 1.0, 0.0], 1.0);
    /// # let view = View::new(camera, [800.0, 600.0])?;
    /// let cut = view.with_clip_planes([Plane::through([0.0, 1.2, 0.0], [0.0, -1.0, 0.0])?]);
    /// assert_eq!(cut.clip_planes().len(), 1);
    /// # Ok::<(), InputError>(())
    /// ```
    #[must_use]
    pub fn with_clip_planes(self, planes: impl IntoIterator<Item = Plane>) -> Self {
        let planes = self.depth_planes().iter().copied().chain(planes).collect();
        Self { planes, ..self }
    }

    /// Says what the view's clip planes cut away together.
    ///
    /// ```
    /// # use pick_core::*;
    /// # let camera = Camera::perspective([0.0, 0.0, 10.0], [0.0; 3], [0.0, 1.0, 0.0], 1.0);
    /// # let view = View::new(camera, [800.0, 600.0])?;
    /// let planes = [Plane::new([-1.0, 0.0, 0.0], 0.0)?, Plane::new([0.0, -1.0, 0.0], 0.0)?];
    /// let without_a_quarter = view.with_clip_planes(planes).with_clip_rule(ClipRule::All);
    /// assert_eq!(without_a_quarter.clip_rule(), ClipRule::All);
    /// # Ok::<(), InputError>(())
    /// ```
    #[must_use]
    pub fn with_clip_rule(self, clip_rule: ClipRule) -> Self {
        Self { clip_rule, ..self }
    }

    /// Closes each solid with a flat face where a clip plane cuts it, be that the view's or its model's.
    ///
    /// ```
    /// # use pick_core::*;
    /// # let camera = Camera::perspective([0.0, 0.0, 10.0], [0.0; 3], [0.0, 1.0, 0.0], 1.0);
    /// # let view = View::new(camera, [800.0, 600.0])?;
    /// let plan = view.with_clip_planes([Plane::new([0.0, -1.0, 0.0], 1.2)?]).with_caps(true);
    /// assert!(plan.has_caps());
    /// # Ok::<(), InputError>(())
    /// ```
    #[must_use]
    pub fn with_caps(self, caps: bool) -> Self {
        Self { caps, ..self }
    }

    /// Turns level of detail on, or off with `None`.
    ///
    /// ```
    /// # use pick_core::*;
    /// # let camera = Camera::perspective([0.0, 0.0, 10.0], [0.0; 3], [0.0, 1.0, 0.0], 1.0);
    /// # let view = View::new(camera, [800.0, 600.0])?;
    /// let coarse = view.with_lod(Lod::default().with_quality(0.5));
    /// assert_eq!(coarse.lod().map(|lod| lod.quality()), Some(0.5));
    /// # Ok::<(), InputError>(())
    /// ```
    #[must_use]
    pub fn with_lod(self, lod: impl Into<Option<Lod>>) -> Self {
        Self { lod: lod.into(), ..self }
    }

    /// Draws each mesh as its feature edges alone, this wide. Surfaces then neither answer nor block.
    /// `None` turns that off, and so does a width that is not a number above 0.
    ///
    /// ```
    /// # use pick_core::*;
    /// # let camera = Camera::perspective([0.0, 0.0, 10.0], [0.0; 3], [0.0, 1.0, 0.0], 1.0);
    /// # let view = View::new(camera, [800.0, 600.0])?;
    /// assert_eq!(view.with_wireframe(3.0).wireframe_px(), Some(3.0));
    /// # Ok::<(), InputError>(())
    /// ```
    #[must_use]
    pub fn with_wireframe(self, width_px: impl Into<Option<f32>>) -> Self {
        let is_usable = |width_px: &f32| *width_px > 0.0 && width_px.is_finite();
        Self { wireframe_px: width_px.into().filter(is_usable), ..self }
    }

    /// The same view with no near or far plane, for questions that no cursor asks.
    #[doc(hidden)]
    #[must_use]
    pub fn without_depth_limits(self) -> Self {
        Self { planes: self.clip_planes().into(), depth_plane_count: 0, ..self }
    }

    /// The centre of projection, or the origin of an orthographic camera.
    pub const fn eye(&self) -> DVec3 {
        self.eye
    }

    /// The unit vector along which depth is measured.
    pub fn forward(&self) -> DVec3 {
        self.screen_from_eye.matrix3.row(2)
    }

    /// Whether rays spread from one point.
    pub const fn is_perspective(&self) -> bool {
        self.perspective
    }

    /// Where the scene is drawn.
    pub const fn viewport(&self) -> &Viewport {
        &self.viewport
    }

    /// The level of detail, if it is on.
    pub const fn lod(&self) -> Option<Lod> {
        self.lod
    }

    /// What [`View::with_wireframe`] set.
    pub const fn wireframe_px(&self) -> Option<f32> {
        self.wireframe_px
    }

    /// The planes given to [`View::with_clip_planes`].
    pub fn clip_planes(&self) -> &[Plane] {
        &self.planes[self.depth_plane_count..]
    }

    /// What [`View::with_clip_rule`] set.
    pub const fn clip_rule(&self) -> ClipRule {
        self.clip_rule
    }

    /// What [`View::with_caps`] set.
    pub const fn has_caps(&self) -> bool {
        self.caps
    }

    /// The clip planes that cut alone, and those that cut only together.
    #[doc(hidden)]
    #[inline]
    pub fn split_planes(&self) -> (&[Plane], &[Plane]) {
        self.clip_rule.split(self.clip_planes())
    }

    /// The near plane, and the far plane unless it is infinite.
    #[doc(hidden)]
    pub fn depth_planes(&self) -> &[Plane] {
        &self.planes[..self.depth_plane_count]
    }

    /// The depth planes, then the clip planes that cut alone.
    #[doc(hidden)]
    #[inline]
    pub fn planes(&self) -> &[Plane] {
        &self.planes[..self.depth_plane_count + self.split_planes().0.len()]
    }

    /// How far `point` lies along the view axis.
    #[inline]
    pub fn depth_of(&self, point: impl Into<DVec3>) -> f64 {
        self.forward().dot(point.into() - self.eye)
    }

    /// A step along the line of sight to a point.
    #[doc(hidden)]
    #[inline]
    pub fn sight_to(&self, point: DVec3) -> DVec3 {
        if self.perspective { point - self.eye } else { self.eye_from_screen.matrix3.z_axis }
    }

    /// The height of a pixel at `depth`, in world units.
    pub fn world_per_px(&self, depth: f64) -> f64 {
        self.eye_from_screen.matrix3.y_axis.length() * self.w(depth).abs()
    }

    /// The cursor that points at `point`, or `None` if that is behind a perspective eye.
    pub fn project(&self, point: impl Into<DVec3>) -> Option<DVec2> {
        let screen = self.screen_from_eye.transform_point3(point.into() - self.eye);
        let w = self.w(screen.z);
        (w > 0.0).then(|| self.centre_px + screen.truncate() / w)
    }

    /// The point under `cursor` at `depth`.
    pub fn unproject(&self, cursor: impl Into<DVec2>, depth: f64) -> DVec3 {
        let screen = ((cursor.into() - self.centre_px) * self.w(depth)).extend(depth);
        self.eye + self.eye_from_screen.transform_point3(screen)
    }

    /// The ray under `cursor`, between the near and far planes and cut by the clip planes, unless
    /// their rule is [`ClipRule::All`]. `None` outside the viewport.
    ///
    /// # Errors
    /// If the cursor is not finite.
    #[inline]
    pub fn ray(&self, cursor: impl Into<DVec2>) -> Result<Option<Ray>, InputError> {
        let cursor = cursor.into();
        Ok(self.shows(cursor)?.then(|| self.ray_anywhere(cursor)))
    }

    /// Whether a cursor is in the viewport. Outside it every query misses.
    ///
    /// # Errors
    /// If the cursor is not finite.
    #[doc(hidden)]
    #[inline]
    pub fn shows(&self, cursor: DVec2) -> Result<bool, InputError> {
        if !cursor.is_finite() {
            return Err(InputError::Cursor(cursor.x, cursor.y));
        }
        Ok(self.viewport.contains(cursor))
    }

    #[inline]
    pub(crate) fn ray_anywhere(&self, cursor: DVec2) -> Ray {
        let (origin, step) = self.line_under(cursor);
        let start = if self.perspective { 0.0 } else { f64::NEG_INFINITY };
        Ray { origin, direction: step.normalize(), range: [start, f64::INFINITY] }
            .clipped_by(self.planes())
    }

    /// The point at depth 0 under `cursor`, and the step from it per unit of depth.
    #[inline]
    pub(crate) fn line_under(&self, cursor: DVec2) -> (DVec3, DVec3) {
        let offset = cursor - self.centre_px;
        if self.perspective {
            (self.eye, self.eye_from_screen.matrix3 * offset.extend(1.0))
        } else {
            let origin = self.eye + self.eye_from_screen.transform_point3(offset.extend(0.0));
            (origin, self.eye_from_screen.matrix3.z_axis)
        }
    }

    #[inline]
    pub(crate) const fn w(&self, depth: f64) -> f64 {
        if self.perspective { depth } else { 1.0 }
    }
}
