//! The section plane.

pub(crate) mod profile;

use snappick::glam::{DVec2, DVec3};
use snappick::{Aabb, Plane, View};

use crate::document::{Datum, DatumKind, Document, Site};

/// Architects cut a plan so far above its floor: through doors and windows, and over tables.
const PLAN_CUT_M: f64 = 1.2;
/// However small the scene is on screen, the handle takes so long a drag to cross it.
const LEAST_TRAVEL_PX: f64 = 500.0;
/// And in a building, so long a drag to rise by a metre.
const LEAST_PX_PER_M: f64 = 40.0;
/// An axis that is foreshortened more than this points at the eye, as in a plan.
const END_ON_SHARE: f64 = 0.2;
/// Two directions with this cosine are one.
const PARALLEL_COSINE: f64 = 1.0 - 1e-9;

pub(crate) fn is_parallel(a: DVec3, b: DVec3) -> bool {
    a.dot(b).abs() > PARALLEL_COSINE
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Facing {
    #[default]
    Level,
    Front,
    Side,
    /// Parallel to the face that is clicked next.
    Face,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Section {
    /// In the plane. The handle is here.
    pub(crate) point: DVec3,
    /// Of unit length, towards what is cut away.
    pub(crate) outward: DVec3,
}

impl Section {
    /// Through the middle of the scene, open towards the eye.
    pub(crate) fn new(site: &Site, facing: Facing, towards_eye: DVec3) -> Self {
        let axis = match facing {
            Facing::Level | Facing::Face => site.axes.y_axis,
            Facing::Front => site.axes.z_axis,
            Facing::Side => site.axes.x_axis,
        };
        let is_behind = facing != Facing::Level && axis.dot(towards_eye) < -1e-6;
        Self {
            point: site.axes * site.core_bounds.center(),
            outward: if is_behind { -axis } else { axis },
        }
    }

    pub(crate) fn plane(&self) -> Option<Plane> {
        Plane::through(self.point, -self.outward).ok()
    }

    /// The cut of the plan of a floor at this height.
    pub(crate) fn plan(document: &Document, floor_height: f64) -> Self {
        let mut section = Self::new(&document.site, Facing::Level, DVec3::ZERO);
        section.point +=
            section.outward * (floor_height + PLAN_CUT_M - section.position(&document.datum));
        section
    }

    /// The axis of the datum that it is square to, if any.
    pub(crate) fn axis(&self, datum: &Datum) -> Option<usize> {
        (0..3).find(|&axis| is_parallel(datum.axes.col(axis), self.outward))
    }

    /// Its coordinate on that axis, which flipping does not change. Or else its distance from the origin.
    pub(crate) fn position(&self, datum: &Datum) -> f64 {
        datum.offset(self.point, self.rising(datum))
    }

    /// As near to a position as [`Section::slide`] lets it go.
    pub(crate) fn set_position(&mut self, document: &Document, position: f64) {
        let outward_sign = self.rising(&document.datum).dot(self.outward).signum();
        self.slide(&document.site, outward_sign * (position - self.position(&document.datum)));
    }

    /// Where a step outward goes on screen, if the step is a pixel's size. Seen end on, it goes up.
    pub(crate) fn outward_px(&self, view: &View) -> DVec2 {
        let tip = self.point + self.outward * view.world_per_px(view.depth_of(self.point));
        let step = view.project(tip).zip(view.project(self.point)).map(|(tip, base)| tip - base);
        step.filter(|step| step.length() > END_ON_SHARE).unwrap_or(DVec2::NEG_Y)
    }

    fn rising(&self, datum: &Datum) -> DVec3 {
        self.axis(datum).map_or(self.outward, |axis| datum.axes.col(axis))
    }

    /// The most that one pixel of a drag may move it.
    pub(crate) fn most_step(&self, document: &Document) -> f64 {
        let site = &document.site;
        let [behind, ahead] = self.reach(site, site.core_bounds);
        // A flat scene has no thickness to go by.
        let step = (ahead - behind).max(0.01 * site.diagonal()) / LEAST_TRAVEL_PX;
        let is_plan = document.datum.kind == DatumKind::Project
            && is_parallel(self.outward, site.axes.y_axis);
        if is_plan { step.min(1.0 / LEAST_PX_PER_M) } else { step }
    }

    /// Moves it outward, but not far past the scene.
    pub(crate) fn slide(&mut self, site: &Site, distance: f64) {
        let ([behind, ahead], margin) = (self.reach(site, site.bounds), 0.01 * site.diagonal());
        self.point += self.outward * distance.clamp(behind - margin, ahead + margin);
    }

    /// The least and the greatest distance outward to a box along the site's axes.
    fn reach(&self, site: &Site, bounds: Aabb) -> [f64; 2] {
        let along = |corner: DVec3| DVec3::X * (site.axes * corner - self.point).dot(self.outward);
        let reach = Aabb::around(bounds.corners().map(along));
        [reach.min.x, reach.max.x]
    }

    /// The corners of a rectangle in the plane that spans the scene's core.
    pub(crate) fn frame(&self, site: &Site) -> [DVec3; 4] {
        let level = site.axes.y_axis.cross(self.outward);
        let u = if level.length() > 1e-6 { level.normalize() } else { site.axes.x_axis };
        let v = self.outward.cross(u);
        let in_plane = |corner: DVec3| {
            let offset = site.axes * corner - self.point;
            DVec3::new(offset.dot(u), offset.dot(v), 0.0)
        };
        let Aabb { min, max, .. } = Aabb::around(site.core_bounds.corners().map(in_plane));
        [[min.x, min.y], [max.x, min.y], [max.x, max.y], [min.x, max.y]]
            .map(|[a, b]| self.point + u * a + v * b)
    }
}
