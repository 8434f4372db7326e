//! Where an owner, its items and its instances stand.

use std::sync::Arc;

use glam::DAffine3;
use pick_geometry::bvh::Bvh;
use smallvec::SmallVec;

use super::{Extent, Owner};
use crate::transform::{Placement, check_range};
use crate::{Aabb, Instance, SceneError, state};

impl Owner {
    /// What [`Owner::place`] sets.
    pub(crate) fn transform_of(&self, extent: Extent) -> DAffine3 {
        match extent {
            Extent::Whole => self.world_from_model,
            Extent::Item(item) => self.moves.get(&item).copied().unwrap_or(DAffine3::IDENTITY),
            Extent::Instance(index) => (self.placements.get(&index).copied())
                .unwrap_or_else(|| self.model.instances()[index as usize].model_from_mesh()),
        }
    }

    /// Whether it has only lines or points, which are drawn even when they are pressed onto a line.
    pub(crate) fn has_only_strokes(&self) -> bool {
        self.model.0.reach_px > 0.0 && self.model.triangle_count() == 0
    }

    /// Whether a transform would leave all of an extent in range.
    pub(crate) fn check_place(
        &self,
        extent: Extent,
        transform: DAffine3,
    ) -> Result<(), SceneError> {
        let check = |index: u32, model_from_mesh: DAffine3| {
            check_range(&self.bounds_of(index, &model_from_mesh))
        };
        match extent {
            Extent::Whole => check_range(&self.tree.bounds().transformed(&transform)),
            Extent::Item(item) => self.model.instances_of(item).iter().try_for_each(|&index| {
                check(index, transform * self.transform_of(Extent::Instance(index)))
            }),
            Extent::Instance(index) => {
                check(index, self.transform_of(Extent::Item(self.item_of(extent))) * transform)
            }
        }
    }

    /// Places the whole in the world, moves an item within that, or places an instance within its item.
    pub(crate) fn place(
        &mut self,
        extent: Extent,
        Placement { transform, is_collapsed }: Placement,
    ) {
        self.set_state(extent, state::COLLAPSED, is_collapsed);
        let moved: SmallVec<[u32; 4]> = match extent {
            Extent::Whole => {
                self.world_from_model = transform;
                self.model_from_world =
                    if is_collapsed { DAffine3::IDENTITY } else { transform.inverse() };
                return;
            }
            Extent::Item(item) => {
                Arc::make_mut(&mut self.moves).insert(item, transform);
                self.model.instances_of(item).into()
            }
            Extent::Instance(index) => {
                Arc::make_mut(&mut self.placements).insert(index, transform);
                SmallVec::from_slice(&[index])
            }
        };
        self.set_state(extent, state::MOVED, true);
        let is_refitted = moved.into_iter().all(|index| {
            let bounds = self.present_bounds(index);
            Arc::make_mut(&mut self.tree).set(index, &bounds)
        });
        if !is_refitted {
            let indices = 0..self.model.instances().len() as u32;
            let boxes: Vec<Aabb> = indices.map(|index| self.present_bounds(index)).collect();
            self.tree = Arc::new(Bvh::over_each(boxes.iter().copied()));
        }
    }

    fn bounds_of(&self, index: u32, model_from_mesh: &DAffine3) -> Aabb {
        self.model.instances()[index as usize].mesh().drawn_bounds().transformed(model_from_mesh)
    }

    fn present_bounds(&self, index: u32) -> Aabb {
        self.bounds_of(index, &self.model_from_mesh(index, &self.model.instances()[index as usize]))
    }

    /// Where the instance at an index stands now.
    #[inline]
    pub(crate) fn model_from_mesh(&self, index: u32, instance: &Instance) -> DAffine3 {
        let is_moved = self.instance_state(index, instance) & state::MOVED != 0;
        if is_moved { self.moved_placement(index, instance) } else { instance.model_from_mesh() }
    }

    #[inline(never)]
    fn moved_placement(&self, index: u32, instance: &Instance) -> DAffine3 {
        self.transform_of(Extent::Item(instance.item()))
            * self.transform_of(Extent::Instance(index))
    }
}
