//! Which instances are surely hidden.
//!
//! The region is cut into convex patches, each behind one drawn triangle or open. An instance whose
//! box is behind every patch that it overlaps needs no feature edges, and offers no candidates.
//! This only saves work: any set of occluders gives the same snap.

use glam::{DVec2, DVec3};
use pick_scene::cull::{Placed, Polygon, clip_polygon_by};

use crate::candidates::along;
use crate::occluder::{Occluder, value};
use crate::screen::Screen;

/// Slivers between neighbouring triangles are rounding, and nothing shows through them.
const MIN_AREA_PX2: f64 = 1e-7;
/// After a few triangles that each cover less of their patch, the region is taken for foliage or
/// slivers, which no number of steps would cover.
const POOR_SHARE: f64 = 0.02;
const MAX_POOR_STEPS: usize = 4;

#[derive(Clone, Debug)]
struct Patch {
    corners: Polygon,
    area: f64,
    min: DVec2,
    max: DVec2,
}

impl Patch {
    fn new(corners: Polygon) -> Option<Self> {
        let first = corners.first()?.truncate();
        let (mut area, mut min, mut max) = (0.0, first, first);
        for side in corners.windows(2) {
            let (a, b) = (side[0].truncate(), side[1].truncate());
            area += (a - first).perp_dot(b - first) / 2.0;
            (min, max) = (min.min(b), max.max(b));
        }
        (area > MIN_AREA_PX2).then_some(Self { corners, area, min, max })
    }

    fn overlaps(&self, min: DVec2, max: DVec2) -> bool {
        self.min.cmple(max).all() && self.max.cmpge(min).all()
    }
}

#[derive(Debug)]
pub(crate) struct Cover {
    /// Not looked at yet.
    unknown: Vec<Patch>,
    /// Nothing was found at their middle.
    open: Vec<Patch>,
    /// With the index of the occluder.
    covered: Vec<(Patch, usize)>,
    poor_steps: usize,
}

impl Cover {
    pub(crate) fn new(screen: &Screen<'_>) -> Self {
        let (min, max) = (screen.min, screen.max);
        let corners = [min, DVec2::new(max.x, min.y), max, DVec2::new(min.x, max.y)];
        let corners: Polygon = corners.iter().map(|corner| corner.extend(0.0)).collect();
        let whole = Patch { corners, area: (max - min).element_product(), min, max };
        Self { unknown: vec![whole], open: Vec::new(), covered: Vec::new(), poor_steps: 0 }
    }

    /// Finds an occluder for the largest unknown patch, with `find`, which is given the patch's
    /// middle and returns an index into `occluders`. `false` when more steps are of no use.
    pub(crate) fn refine(
        &mut self,
        occluders: &mut Vec<Occluder>,
        find: impl FnOnce(DVec2, &mut Vec<Occluder>) -> Option<usize>,
    ) -> bool {
        let area = |i: &usize| self.unknown[*i].area;
        let Some(largest) = (0..self.unknown.len()).max_by(|a, b| area(a).total_cmp(&area(b)))
        else {
            return false;
        };
        let patch = self.unknown.swap_remove(largest);
        let middle = patch.corners.iter().sum::<DVec3>() / patch.corners.len() as f64;
        let Some(index) = find(middle.truncate(), occluders) else {
            self.open.push(patch);
            return true;
        };
        let mut inside = patch.corners;
        for &side in &occluders[index].sides {
            if inside.iter().any(|corner| value(side, *corner) < 0.0) {
                self.unknown.extend(Patch::new(clip_polygon_by(&inside, |p| -value(side, p))));
                inside = clip_polygon_by(&inside, |p| value(side, p));
            }
        }
        let covered = Patch::new(inside);
        self.poor_steps += usize::from(
            covered.as_ref().is_none_or(|covered| covered.area < POOR_SHARE * patch.area),
        );
        self.covered.extend(covered.map(|patch| (patch, index)));
        self.poor_steps < MAX_POOR_STEPS
    }

    /// No target deeper than this is visible.
    pub(crate) fn far(&self, screen: &Screen<'_>, occluders: &[Occluder]) -> f64 {
        if !(self.unknown.is_empty() && self.open.is_empty()) || self.covered.is_empty() {
            return f64::INFINITY;
        }
        let levels = self.covered.iter().flat_map(|(patch, occluder)| {
            patch.corners.iter().map(|corner| occluders[*occluder].level_at(corner.truncate()))
        });
        let level = levels.fold(f64::NEG_INFINITY, f64::max);
        if screen.view().is_perspective() && level >= 0.0 {
            return f64::INFINITY;
        }
        let depth = screen.level(level);
        depth + 4.0 * screen.tolerance(depth)
    }

    pub(crate) fn hides_box(
        &self,
        screen: &Screen<'_>,
        occluders: &[Occluder],
        placed: &Placed<'_>,
    ) -> bool {
        let window_from_mesh = screen.window.window_from(placed.world_from_mesh());
        self.hides(
            screen,
            occluders,
            placed.bounds().corners().map(|c| window_from_mesh.transform_point3(c)),
        )
    }

    /// Whether no part of a segment in the world can show in the region.
    pub(crate) fn hides_segment(
        &self,
        screen: &Screen<'_>,
        occluders: &[Occluder],
        ends: [DVec3; 2],
    ) -> bool {
        let ends = ends.map(|end| screen.window.in_window(end));
        screen
            .clip(ends)
            .is_none_or(|span| self.hides(screen, occluders, span.map(|s| along(ends, s))))
    }

    /// Whether the hull of some points of window space is surely hidden.
    fn hides<const N: usize>(
        &self,
        screen: &Screen<'_>,
        occluders: &[Occluder],
        mut corners: [DVec3; N],
    ) -> bool {
        if self.covered.is_empty() {
            return false;
        }
        let (near, far) = corners
            .iter()
            .fold((f64::INFINITY, f64::NEG_INFINITY), |(lo, hi), c| (lo.min(c.z), hi.max(c.z)));
        let lift = 2.0 * screen.tolerance(far);
        if screen.view().is_perspective() && near <= lift {
            return false;
        }
        let (mut min, mut max) = (DVec2::INFINITY, DVec2::NEG_INFINITY);
        for corner in &mut corners {
            let offset = screen.window.offset_px(*corner);
            *corner = offset.extend(screen.level(corner.z - lift));
            (min, max) = (min.min(offset), max.max(offset));
        }
        let nearest = screen.level(near - lift);
        let is_behind = |patch: &Patch, occluder: &Occluder| {
            patch.corners.iter().all(|c| occluder.level_at(c.truncate()) < nearest)
                || corners.iter().all(|corner| occluder.is_before(*corner))
        };
        !self.unknown.iter().chain(&self.open).any(|patch| patch.overlaps(min, max))
            && (self.covered.iter().filter(|(patch, _)| patch.overlaps(min, max)))
                .all(|(patch, occluder)| is_behind(patch, &occluders[*occluder]))
    }
}
