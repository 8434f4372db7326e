//! Occlusion culling for the region: which boxes and edges are surely hidden.
//!
//! It is beam tracing, after Heckbert and Hanrahan (1984). A ray to the middle of a polygon finds a
//! triangle before it. What that leaves of the polygon is a few convex pieces, which are treated
//! likewise. Neighbours are mostly hidden by the same triangles, so the latest are tried before a ray.
//! This only saves work: any cover gives the same snap.

use std::cell::Cell;

use glam::{DVec2, DVec3};
use pick_core::{Window, WindowPoint};
use pick_geometry::polygon::{self, Polygon};
use pick_geometry::tolerance::COVER_GAP_PX;
use pick_geometry::{Block, projected, triangle};
use pick_scene::stage::{CountedRays, Placed, Veil, Work, sheet_hides};

use crate::occluder::{Occluder, Occluders};
use crate::screen::{Screen, ScreenPoint};

/// For one question. More hide more, and cost more.
const MAX_RAYS: u32 = 8;
const MAX_PIECES: u32 = 64;
/// Of a piece's length. A narrower triangle hides too little of it.
const MIN_WIDTH_SHARE: f64 = 1.0 / 64.0;
/// How many occlusion tolerances behind a triangle something must be for it to be surely hidden. It
/// is more than the one that decides, so that rounding here cannot drop a target.
const SURE_TOLERANCES: f64 = 2.0;
/// After this many boxes in a row that show, the window is taken for a scan or foliage, where few
/// are hidden. Only one in [`TRIED_IN_VAIN`] is then tried, until one is hidden.
const MAX_BOXES_IN_VAIN: u32 = 24;
const TRIED_IN_VAIN: u32 = 8;

#[derive(Debug)]
pub(crate) struct Cover<'a> {
    screen: Screen<'a>,
    /// `None` in a wireframe view, where nothing hides.
    rays: Option<CountedRays<'a, 'a>>,
    occluders: Occluders,
    /// The part of the region that is asked about.
    window: Window<'a>,
    boxes_in_vain: u32,
    /// Copies in one place have many equal boxes.
    last_block: Option<(Block, bool)>,
    of_viewport: Option<Box<Self>>,
}

/// One question to the cover.
struct Inquiry<'a> {
    rays: CountedRays<'a, 'a>,
    rays_left: u32,
    pieces_left: u32,
    /// The deepest level of the triangles that have answered.
    deepest: f64,
    /// What a ray has met that has only narrow triangles there, and the point at which it was aimed.
    too_fine: Option<(Placed<'a>, ScreenPoint)>,
}

impl<'a> Cover<'a> {
    pub(crate) fn new(screen: Screen<'a>, rays: Option<CountedRays<'a, 'a>>) -> Self {
        let (occluders, window) = (Occluders::default(), screen.window);
        Self {
            screen,
            rays,
            occluders,
            window,
            boxes_in_vain: 0,
            last_block: None,
            of_viewport: None,
        }
    }

    /// Asks about another window around the cursor from now on.
    pub(crate) fn look_through(&mut self, window: Window<'a>) {
        (self.window, self.boxes_in_vain, self.last_block) = (window, 0, None);
    }

    fn inquiry(&self) -> Option<Inquiry<'a>> {
        let (rays, deepest) = (self.rays?, f64::NEG_INFINITY);
        Some(Inquiry {
            rays,
            rays_left: MAX_RAYS,
            pieces_left: MAX_PIECES,
            deepest,
            too_fine: None,
        })
    }

    /// No target in the window that is deeper than this is visible.
    pub(crate) fn far(&mut self) -> f64 {
        /// Finite, so that it can be interpolated.
        const ENDLESS: f64 = 1e30;
        let (half, level) = (self.window.half_size_px(), self.screen.level_of(ENDLESS));
        let backdrop =
            polygon::rectangle([-half, half]).map(|offset_px| ScreenPoint { offset_px, level });
        let Some(mut inquiry) = self.inquiry() else { return f64::INFINITY };
        if !self.covers(&backdrop, &mut inquiry) {
            return f64::INFINITY;
        }
        let depth = self.screen.depth_of(inquiry.deepest);
        depth + 2.0 * SURE_TOLERANCES * self.screen.tolerance(depth)
    }

    /// Whether a convex polygon of screen space is hidden.
    fn covers(&mut self, corners: &[ScreenPoint], inquiry: &mut Inquiry<'a>) -> bool {
        let Some(pieces_left) = inquiry.pieces_left.checked_sub(1) else { return false };
        inquiry.pieces_left = pieces_left;
        inquiry.rays.budget.spend(Work::Branch, 1);
        let Some(index) = self.occluder_of(corners, inquiry) else { return false };
        let (plane, count) = (self.occluders[index].plane, self.occluders[index].sides.len());
        let [inside, rest, outside] = &mut <[Polygon<ScreenPoint>; 3]>::default();
        let (mut inside, mut rest) = (inside, rest);
        inside.extend_from_slice(corners);
        for side in 0..count {
            let side = self.occluders[index].sides[side];
            let at = |corner: ScreenPoint| side.at(corner.offset_px);
            if inside.iter().any(|&corner| at(corner) < -COVER_GAP_PX) {
                inquiry.rays.budget.spend(Work::Branch, 1);
                polygon::split(inside, at, [rest, outside]);
                if !self.covers(outside, inquiry) {
                    return false;
                }
                std::mem::swap(&mut inside, &mut rest);
            }
        }
        inside.iter().all(|corner| {
            inquiry.deepest = inquiry.deepest.max(plane.at(corner.offset_px));
            plane.at(corner.offset_px) < corner.level
        })
    }

    /// The index of a triangle that hides the middle of a polygon, and is wide enough to hide more.
    fn occluder_of(&mut self, corners: &[ScreenPoint], inquiry: &mut Inquiry<'a>) -> Option<usize> {
        let (middle, view) = (ScreenPoint::mean(corners), self.screen.view());
        let lengths = corners
            .iter()
            .map(|corner| 2.0 * (corner.offset_px - middle.offset_px).abs().max_element());
        let min_width_px = MIN_WIDTH_SHARE * lengths.fold(0.0, f64::max);
        if let Some(known) = self.occluders.recall(middle, min_width_px) {
            return Some(known);
        }
        inquiry.rays_left = inquiry.rays_left.checked_sub(1)?;
        let too_fine = Cell::new(None);
        let is_wide = |placed: &Placed<'a>, triangle: u32| {
            let corners = placed.world_triangle(triangle);
            let depths = DVec3::from(corners.map(|corner| view.depth_of(corner)));
            let is_narrow = triangle::is_narrower(
                corners,
                min_width_px * view.world_per_px(depths.min_element().max(0.0)),
            );
            too_fine.update(|earlier| earlier.or(is_narrow.then_some((*placed, middle))));
            !is_narrow
        };
        let ray = self.screen.ray_to(middle);
        let surface = inquiry.rays.any_that(&ray, is_wide);
        inquiry.too_fine = too_fine.get();
        let found = Occluder::new(&self.screen, &surface?, &ray, inquiry.rays.budget)
            .filter(|found| found.hides(middle))?;
        Some(self.occluders.add(found))
    }

    /// A point that is so far before another that what hides it surely hides that. `far` is the
    /// depth whose tolerance counts. `None` if it would reach the eye.
    fn lifted(&self, point: WindowPoint, far: f64) -> Option<ScreenPoint> {
        let screen = &self.screen;
        let depth = point.depth - SURE_TOLERANCES * screen.tolerance(far);
        (depth > 0.0 || !screen.view().is_perspective()).then(|| ScreenPoint {
            offset_px: screen.window.offset_px(point),
            level: screen.level_of(depth),
        })
    }

    /// Likewise a convex polygon.
    fn lifted_polygon(&self, corners: &[WindowPoint]) -> Option<Polygon<ScreenPoint>> {
        let far = corners.iter().map(|corner| corner.depth).fold(f64::NEG_INFINITY, f64::max);
        let mut lifted = Polygon::new();
        for &corner in corners {
            lifted.push(self.lifted(corner, far)?);
        }
        Some(lifted)
    }

    /// A box is hidden if its faces towards the eye are. `None` if it surely is not.
    fn covers_block(&mut self, block: &Block) -> Option<bool> {
        let (mut inquiry, view) = (self.inquiry()?, self.screen.view());
        inquiry.rays.budget.spend(Work::Clipping, 1);
        // Along the box's own axes: where the eye is, and how far out it must be to see a face.
        let (origin, step) = self.window.axis();
        let (towards_eye, beyond) =
            if view.is_perspective() { (origin - block.centre, 1.0) } else { (-step, 0.0) };
        let eye = block.half_axes.inverse() * towards_eye;
        let (mut is_covered, mut bounds_px) = (None, [DVec2::INFINITY, DVec2::NEG_INFINITY]);
        for axis in (0..3).filter(|&axis| eye[axis].abs() > beyond) {
            inquiry.rays.budget.spend(Work::Placing, 1);
            let face =
                block.face(axis, eye[axis].signum()).map(|corner| self.window.in_window(corner));
            let front = self.lifted_polygon(&projected::clip_polygon(&self.window, &face))?;
            is_covered = Some(
                is_covered != Some(false)
                    && (front.is_empty() || self.covers(&front, &mut inquiry)),
            );
            if is_covered == Some(false) && inquiry.too_fine.is_none() {
                return None;
            }
            bounds_px = front
                .iter()
                .fold(bounds_px, |[min, max], c| [min.min(c.offset_px), max.max(c.offset_px)]);
        }
        Some(
            is_covered? || {
                let ((sheet, point), [min, max]) = (inquiry.too_fine?, bounds_px);
                let window =
                    Window::new(view, self.window.center_px() + min.midpoint(max), max - min);
                sheet_hides(&sheet, block, &window, &self.screen.ray_to(point), inquiry.rays.budget)
            },
        )
    }
}

impl Veil for Cover<'_> {
    fn hides_block(&mut self, block: &Block) -> bool {
        if let Some((_, is_hidden)) = self.last_block.filter(|(last, _)| last == block) {
            return is_hidden;
        }
        let is_tried = self.boxes_in_vain < MAX_BOXES_IN_VAIN
            || self.boxes_in_vain.is_multiple_of(TRIED_IN_VAIN);
        let is_hidden = is_tried && self.covers_block(block) == Some(true);
        self.boxes_in_vain = if is_hidden { 0 } else { self.boxes_in_vain + 1 };
        self.last_block = Some((*block, is_hidden));
        is_hidden
    }

    fn hides_block_everywhere(&mut self, block: &Block) -> bool {
        let whole = || Box::new(Self::new(Screen::of_viewport(self.screen.view()), self.rays));
        self.of_viewport.get_or_insert_with(whole).covers_block(block) == Some(true)
    }

    fn hides(&mut self, corners: &[WindowPoint]) -> bool {
        let Some(mut inquiry) = self.inquiry() else { return false };
        if let [point] = *corners {
            inquiry.rays.budget.spend(Work::Glance, 1);
            let lifted = self.lifted(point, point.depth);
            return lifted
                .is_some_and(|lifted| self.occluder_of(&[lifted], &mut inquiry).is_some());
        }
        self.lifted_polygon(corners).is_some_and(|lifted| self.covers(&lifted, &mut inquiry))
    }
}
