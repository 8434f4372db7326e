//! A drawn triangle or a piece of a cap, as the part of screen space that it hides: behind its plane and inside its sides.

use glam::{DVec2, DVec3, Vec3, Vec4};
use pick_core::Ray;
use pick_geometry::polygon::{self, Polygon};
use pick_geometry::segment::kept_span;
use pick_geometry::tolerance::{EDGE_ON_AREA_PX2, SHADOW_RIM_PX, TOUCH_PX};
use pick_geometry::triangle;
use pick_scene::stage::{Budget, Fragment, Placed, Work};
use smallvec::SmallVec;

use crate::screen::{Screen, ScreenPoint};

/// Rounding across a triangle counts for more along a grazing ray, up to the inverse of this cosine.
const MIN_FACING_COSINE: f64 = 0.1;

/// Asking so many costs a fraction of a ray.
const KEPT_OCCLUDERS: usize = 64;

/// A linear function of the offset from the cursor.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Linear {
    slope: DVec2,
    at_cursor: f64,
}

impl Linear {
    #[inline]
    pub(crate) fn at(&self, offset_px: DVec2) -> f64 {
        self.slope.dot(offset_px) + self.at_cursor
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Occluder {
    /// Each gives the distance inside a side, in pixels. Sides clear of the region are left out.
    pub(crate) sides: SmallVec<[Linear; 4]>,
    /// Gives the level behind which it hides. That is its own, pushed back by `extra_tolerance`.
    pub(crate) plane: Linear,
    /// About how wide it appears.
    width_px: f64,
    /// Roughly: its least x and y, and its greatest negated.
    bounds_px: Vec4,
    /// What its vertices' rounding needs beyond the occlusion tolerance: in depth, and in level.
    pub(crate) extra_tolerance: f64,
    extra_level: f64,
}

impl Occluder {
    /// What a ray has met. `None` for a ray callback, and if it is seen edge on.
    pub(crate) fn new(
        screen: &Screen<'_>,
        surface: &Fragment<'_>,
        ray: &Ray,
        budget: &Budget,
    ) -> Option<Self> {
        budget.spend(Work::Clipping, 1);
        let mut corners: Polygon<ScreenPoint> = Polygon::new();
        for corner in surface.polygon(ray, &screen.window, budget)? {
            let in_window = screen.window.in_window(corner);
            corners.push(screen.window.is_ahead(in_window).then(|| screen.project(in_window))?);
        }
        // Planes are flat in screen space, so the polygon's normal there gives its level's slope.
        let vectors: Polygon = corners.iter().map(|c| c.offset_px.extend(c.level)).collect();
        let normal = polygon::area_normal(&vectors);
        if normal.z.abs() < EDGE_ON_AREA_PX2 || !normal.is_finite() {
            return None;
        }
        let slope = -normal.truncate() / normal.z;
        let level = corners[0].level - slope.dot(corners[0].offset_px);

        let depth = screen.depth_of(level);
        let (mut extra_tolerance, mut extra_level) = (0.0, 0.0);
        if let Some(triangle) =
            surface.triangle().filter(|_| depth > 0.0 || !screen.view().is_perspective())
        {
            let rounding = rounding_in_depth(screen, &surface.placed, triangle);
            extra_tolerance = screen.extra_tolerance(depth, rounding);
        }
        if extra_tolerance > 0.0 {
            extra_level = screen.level_of(depth + extra_tolerance) - level;
        }
        let plane = Linear { slope, at_cursor: level + extra_level };
        let sides = sides_in_region(screen, &corners, normal.z.signum());
        let lengths = corners.iter().map(|corner| corner.offset_px.distance(corners[0].offset_px));
        let width_px = normal.z.abs() / lengths.fold(0.0, f64::max);
        let offsets = corners.iter().map(|corner| corner.offset_px.as_vec2());
        let bounds_px = offsets.map(|at| Vec4::from((at, -at))).fold(Vec4::INFINITY, Vec4::min);
        Some(Self { sides, plane, width_px, bounds_px, extra_tolerance, extra_level })
    }

    /// How many levels a point is behind its plane.
    #[inline]
    fn behind(&self, point: ScreenPoint) -> f64 {
        point.level - self.plane.at(point.offset_px)
    }

    #[inline]
    pub(crate) fn plane_is_before(&self, point: ScreenPoint) -> bool {
        self.behind(point) > 0.0
    }

    /// Whether it surely hides a lifted point. On its very rim it leaves that to a ray.
    #[inline]
    pub(crate) fn hides(&self, point: ScreenPoint) -> bool {
        self.plane_is_before(point) && self.sides.iter().all(|s| s.at(point.offset_px) > TOUCH_PX)
    }

    /// Its *shadow* on a lifted segment: the span that it hides, as shares on screen.
    pub(crate) fn shadow(&self, ends: [ScreenPoint; 2]) -> Option<[f64; 2]> {
        let inside =
            self.sides.iter().map(|side| ends.map(|end| side.at(end.offset_px) + SHADOW_RIM_PX));
        kept_span(inside.chain([ends.map(|end| self.behind(end))]))
    }

    /// The share on screen at which a lifted segment passes through its plane.
    pub(crate) fn piercing(&self, ends: [ScreenPoint; 2]) -> f64 {
        let [from, to] = ends.map(|end| self.behind(end));
        from / (from - to)
    }

    /// Likewise where a segment passes through the triangle's own plane, with no tolerance.
    pub(crate) fn exact_piercing(&self, ends: [ScreenPoint; 2]) -> f64 {
        self.piercing(ends.map(|end| ScreenPoint { level: end.level + self.extra_level, ..end }))
    }
}

/// The occluders that were last of use.
#[derive(Debug, Default)]
pub(crate) struct Occluders {
    all: Vec<Occluder>,
    /// The bounds of each and its index in `all`, the latest first.
    order: Vec<(Vec4, usize)>,
}

impl Occluders {
    /// The index of one that hides a lifted point and is wide enough. That is then the latest.
    #[inline]
    pub(crate) fn recall(&mut self, point: ScreenPoint, min_width_px: f64) -> Option<usize> {
        let at = point.offset_px.as_vec2();
        let at = Vec4::from((at, -at));
        let rank = self.order.iter().position(|&(bounds, index)| {
            bounds.cmple(at).all()
                && self[index].width_px >= min_width_px
                && self[index].hides(point)
        })?;
        let found = self.order[rank];
        self.order.copy_within(..rank, 1);
        self.order[0] = found;
        Some(found.1)
    }

    /// Gives its index. That holds until as many more were added as are kept.
    pub(crate) fn add(&mut self, occluder: Occluder) -> usize {
        let bounds = occluder.bounds_px;
        let index = match self.order.pop_if(|_| self.all.len() == KEPT_OCCLUDERS) {
            Some((_, oldest)) => {
                self.all[oldest] = occluder;
                oldest
            }
            None => {
                self.all.push(occluder);
                self.all.len() - 1
            }
        };
        self.order.insert(0, (bounds, index));
        index
    }
}

impl std::ops::Index<usize> for Occluders {
    type Output = Occluder;

    fn index(&self, index: usize) -> &Occluder {
        &self.all[index]
    }
}

/// Those sides of a polygon whose lines pass through the region. `winding` is its area's sign.
fn sides_in_region(
    screen: &Screen<'_>,
    corners: &[ScreenPoint],
    winding: f64,
) -> SmallVec<[Linear; 4]> {
    let mut sides = SmallVec::new();
    for (from, to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        let Some(along) = (to.offset_px - from.offset_px).try_normalize() else { continue };
        let inward = along.perp() * winding;
        let side = Linear { slope: inward, at_cursor: -inward.dot(from.offset_px) };
        if side.at_cursor <= inward.abs().dot(screen.window.half_size_px()) {
            sides.push(side);
        }
    }
    sides
}

/// How far apart along the cursor's ray rounding can have put a triangle and a point that was on it.
fn rounding_in_depth(screen: &Screen<'_>, placed: &Placed<'_>, primitive: u32) -> f64 {
    let corners = placed.triangles()[primitive as usize].map(Vec3::as_dvec3);
    let largest = corners.iter().fold(DVec3::ZERO, |largest, corner| largest.max(corner.abs()));
    let normal = triangle::normal(corners);
    let in_mesh = (largest * f64::from(f32::EPSILON)).dot(normal.abs());
    let in_world = in_mesh * (placed.world_from_mesh().matrix3 * normal).length();
    let in_world = in_world.max(placed.grid_step());
    let facing = placed.front_normal(primitive).dot(screen.window.axis().1.normalize()).abs();
    in_world / facing.max(MIN_FACING_COSINE)
}
