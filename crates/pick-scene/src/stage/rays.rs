//! Rays through the whole scene: to the nearest surface, or to any.

use pick_core::Ray;

use super::budget::{Budget, Work};
use super::fragment::{Fragment, Met};
use super::placed::Placed;
use super::walk::Stage;

/// The nearest surface along a ray. Of equally near ones, the least by [`Fragment::tie_order`].
#[inline]
pub fn nearest_hit<'a>(stage: &Stage<'a>, ray: &Ray) -> Option<Fragment<'a>> {
    nearest_hit_among(stage, ray, |_| true)
}

/// The nearest of the surfaces that no pass draws: ray callbacks, caps and masked meshes.
pub fn nearest_undrawn_hit<'a>(stage: &Stage<'a>, ray: &Ray) -> Option<Fragment<'a>> {
    let cast = |placed: &Placed<'a>, ray: &Ray| {
        if placed.is_callback() || placed.is_masked() {
            Fragment::cast(placed, ray)
        } else {
            Fragment::cast_at_caps(placed, ray)
        }
    };
    stage.has_undrawn_surfaces().then(|| nearest_by(stage, ray, cast))?
}

/// [`nearest_hit`] on the instances that are `wanted`.
#[inline]
pub(super) fn nearest_hit_among<'a>(
    stage: &Stage<'a>,
    ray: &Ray,
    wanted: impl Fn(&Placed<'a>) -> bool,
) -> Option<Fragment<'a>> {
    nearest_by(stage, ray, |placed, ray| wanted(placed).then(|| Fragment::cast(placed, ray))?)
}

/// The nearest of the surfaces that `cast` finds on each instance.
#[inline]
fn nearest_by<'a>(
    stage: &Stage<'a>,
    ray: &Ray,
    cast: impl Fn(&Placed<'a>, &Ray) -> Option<Fragment<'a>>,
) -> Option<Fragment<'a>> {
    let mut nearest: Option<Fragment<'a>> = None;
    stage.along(ray, |placed, far| {
        if let Some(found) = cast(placed, &ray.up_to(*far))
            && (found.distance < *far
                || nearest.is_none_or(|tied| found.tie_order() < tied.tie_order()))
        {
            (*far, nearest) = (found.distance, Some(found));
        }
    });
    nearest
}

/// Rays whose work counts against a budget.
#[derive(Clone, Copy, Debug)]
pub struct CountedRays<'b, 'a> {
    /// What they meet.
    pub stage: Stage<'a>,
    /// What they are counted against.
    pub budget: &'b Budget,
}

impl<'a> CountedRays<'_, 'a> {
    /// As [`nearest_hit`].
    pub fn nearest(&self, ray: &Ray) -> Option<Fragment<'a>> {
        self.budget.spend(Work::Ray, 1);
        nearest_by(&self.stage, ray, |placed, ray| self.cast(placed, ray, |_| Met::Competes))
    }

    /// The first surface that is found, which tells whether the end of the ray is hidden.
    pub fn any(&self, ray: &Ray) -> Option<Fragment<'a>> {
        self.any_that(ray, |_, _| true)
    }

    /// Likewise among the triangles that `count`, caps and ray callbacks.
    pub fn any_that(
        &self,
        ray: &Ray,
        counts: impl Fn(&Placed<'a>, u32) -> bool,
    ) -> Option<Fragment<'a>> {
        self.budget.spend(Work::Ray, 1);
        let mut found = None;
        self.stage.along(ray, |placed, far| {
            found = found.or_else(|| {
                self.cast(placed, ray, |triangle| {
                    if counts(placed, triangle) { Met::Ends } else { Met::Ignored }
                })
            });
            if found.is_some() {
                *far = f64::NEG_INFINITY;
            }
        });
        found
    }

    fn cast(
        &self,
        placed: &Placed<'a>,
        ray: &Ray,
        judge: impl Fn(u32) -> Met,
    ) -> Option<Fragment<'a>> {
        self.budget.spend(Work::Placing, 1);
        Fragment::search(placed, ray, judge, || self.budget.spend(Work::Branch, 1))
    }
}
