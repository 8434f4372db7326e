//! The clip planes that cut one instance: those of the view, of its model or object, and of its item.
//!
//! Each is as thick as the rounding of the instance's f32 vertices, so a face that was meant to lie in
//! a plane does, and is kept.

use arrayvec::ArrayVec;
use glam::DVec3;
use pick_core::{Plane, Ray, View};
use pick_geometry::clip::Clip;

use super::placed::Placed;
use crate::Aabb;
use crate::owner::Cut;

/// A file places a mesh in f32 up to about this far from its origin, and farther out in f64.
const MAX_ROUNDED_OFFSET: f64 = 100.0;
const ENDLESS: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];

/// The ranges of a ray that are left, in order. The view, the owner and the item can each cut one in two.
pub(super) type Ranges = ArrayVec<[f64; 2], 4>;

impl<'a> Placed<'a> {
    /// Whether it has any clip plane, near it or not.
    #[inline]
    pub fn has_clip_planes(&self) -> bool {
        !self.owner.cut.planes.is_empty()
            || self.view.is_some_and(|view| !view.clip_planes().is_empty())
            || self.is_item_cut
    }

    #[inline]
    pub(super) fn item_cut(&self) -> Option<&'a Cut> {
        self.is_item_cut.then(|| self.owner.item_cuts.get(&self.instance.item()))?
    }

    /// Along each axis of the world, how far f32 may have moved a vertex.
    pub(super) fn rounding(&self) -> DVec3 {
        let Aabb { min, max } = self.mesh().bounds();
        let offset =
            self.instance.model_from_mesh().translation.abs().min(DVec3::splat(MAX_ROUNDED_OFFSET));
        let of_vertices = self.world_from_mesh.matrix3.abs() * min.abs().max(max.abs());
        (of_vertices + self.owner.world_from_model.matrix3.abs() * offset) * f64::from(f32::EPSILON)
    }

    /// Of the view, the owner and the item: the planes that cut alone, and those that cut only together.
    #[inline]
    pub(super) fn split_planes(&self) -> [(&'a [Plane], &'a [Plane]); 3] {
        let split = |cut: &'a Cut| cut.rule.split(&cut.planes);
        [
            self.view.map(View::split_planes).unwrap_or_default(),
            split(&self.owner.cut),
            self.item_cut().map(split).unwrap_or_default(),
        ]
    }

    /// Those of its planes, and of `more`, that cut a region with this `span` of distances from each.
    #[inline]
    fn clip_within(&self, more: &[Plane], span: impl Fn(&Plane) -> [f64; 2]) -> Option<Clip> {
        let rounding = if self.has_clip_planes() { self.rounding() } else { DVec3::ZERO };
        let thickened =
            move |planes: &'a [Plane]| planes.iter().map(move |plane| plane.for_rounding(rounding));
        let lists = self.split_planes();
        let planes =
            more.iter().copied().chain(lists.iter().flat_map(|(planes, _)| thickened(planes)));
        Clip::cutting(planes, cutaways(&lists).map(thickened), span)
    }

    /// All its clip planes, in the world.
    pub fn clip(&self) -> Clip {
        self.clip_within(&[], |_| ENDLESS).expect("something is left of all space")
    }

    /// Those that cut or touch its box. `None` if they leave nothing.
    #[inline]
    pub fn clip_of_box(&self) -> Option<Clip> {
        if !self.has_clip_planes() {
            return Some(Clip::default());
        }
        let block = self.block();
        self.clip_within(&[], |plane| block.span(plane))
    }

    /// Likewise with the near and far planes.
    pub fn clip_in_view(&self) -> Option<Clip> {
        let block = self.block();
        self.clip_within(self.view.map_or(&[], View::depth_planes), |plane| block.span(plane))
    }

    /// [`Placed::clip_in_view`], in the mesh's frame.
    pub fn clip_in_mesh(&self) -> Option<Clip> {
        Some(self.clip_in_view()?.in_frame(&self.world_from_mesh))
    }

    /// Whether a point of the world is drawn, or would be if each plane were moved back by `slack`.
    pub fn keeps(&self, point: DVec3, slack: f64) -> bool {
        let is_in_depth = |plane: &Plane| plane.distance(point) >= -slack;
        self.view.map_or(&[][..], View::depth_planes).iter().all(is_in_depth)
            && (!self.has_clip_planes() || self.clip().keeps_within(slack, point))
    }

    /// What its planes leave of a ray, which those of the view that cut alone have already cut.
    pub(super) fn kept_ranges(&self, ray: &Ray, rounding: DVec3) -> Ranges {
        let kept_by = |plane: &Plane| plane.clip_range(ray.origin(), ray.direction(), ENDLESS);
        let lists @ [(view_planes, _), (own_planes, _), (item_planes, _)] = self.split_planes();
        let mut range = ray.range();
        for plane in view_planes {
            // Where the plane has ended the ray, its thickness gives a little back.
            let thin = kept_by(plane);
            for end in (0..2).filter(|&end| ray.range()[end] == thin[end] && thin[end].is_finite())
            {
                range[end] = kept_by(&plane.for_rounding(rounding))[end];
            }
        }
        for plane in own_planes.iter().chain(item_planes) {
            range = plane.for_rounding(rounding).clip_range(ray.origin(), ray.direction(), range);
        }
        let mut ranges = Ranges::from_iter([range]);
        for cutaway in cutaways(&lists) {
            let [mut start, mut end] = ENDLESS;
            for [from, to] in cutaway.iter().map(|plane| kept_by(&plane.for_rounding(rounding))) {
                if from > f64::NEG_INFINITY { end = end.min(from) } else { start = start.max(to) }
            }
            if start < end {
                let around = |&[from, to]: &[f64; 2]| [[from, to.min(start)], [from.max(end), to]];
                ranges = ranges.iter().flat_map(around).filter(|[from, to]| from < to).collect();
            }
        }
        ranges
    }
}

fn cutaways<'a>(lists: &[(&'a [Plane], &'a [Plane])]) -> impl Iterator<Item = &'a [Plane]> {
    lists.iter().map(|(_, cutaway)| *cutaway).filter(|planes| !planes.is_empty())
}
