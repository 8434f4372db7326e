//! Divides a model's instances into the groups that are batched together.
//!
//! The members of a group look alike, lie near one another and are of a size, so that they tend
//! to change their level of detail together and a change rebakes little else.

use std::ops::Range;

use pick_geometry::order::sort_short;
use pick_scene::{Aabb, Instance, Model};

/// A group with more primitives is split. Smaller groups rebake sooner and need more draw calls.
const MOST_PRIMITIVES: usize = 8192;
/// In a group this wide, f32 positions are good to 0.008 mm if the unit is the metre.
const WIDEST: f64 = 256.0;
/// A group of large members may be this many times as wide as the smallest, whatever the unit.
const WIDEST_IN_MEMBERS: f64 = 256.0;
/// Sizes within this factor of one another can share a group.
const SIZE_CLASS_FACTOR: f64 = 4.0;

#[derive(Debug, Default)]
pub(super) struct Groups {
    /// Instance indices, group by group.
    members: Vec<u32>,
    ranges: Vec<Range<usize>>,
    group_of: Vec<u32>,
}

struct Member {
    index: u32,
    look: Look,
    bounds: Aabb,
    primitives: usize,
}

/// What the members of a group have in common.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Look {
    color: [u8; 4],
    is_two_sided: bool,
    kind: u8,
    stroke_size_bits: Option<u32>,
    size_class: Option<i32>,
}

impl Look {
    fn of(instance: &Instance) -> Self {
        let mesh = instance.mesh();
        let size = mesh.bounds().size();
        // The middle extent is what mostly decides when a shape becomes a wire.
        let width = size.element_sum() - size.max_element() - size.min_element();
        Self {
            color: instance.material().color(),
            is_two_sided: instance.material().is_two_sided(),
            kind: mesh.kind() as u8,
            stroke_size_bits: super::bake::stroke_size_px(mesh).map(f32::to_bits),
            size_class: mesh.lod().map(|_| width.log(SIZE_CLASS_FACTOR).floor() as i32),
        }
    }
}

impl Groups {
    pub(super) fn new(model: &Model) -> Self {
        let mut members: Vec<Member> = (0..)
            .zip(model.instances())
            .map(|(index, instance)| Member {
                index,
                look: Look::of(instance),
                bounds: instance.mesh().bounds().transformed(&instance.model_from_mesh()),
                primitives: instance.mesh().len(),
            })
            .collect();
        sort_short(&mut members, |a, b| a.look.cmp(&b.look));
        let mut groups = Self { group_of: vec![0; members.len()], ..Self::default() };
        for alike in members.chunk_by_mut(|a, b| a.look == b.look) {
            groups.divide(alike);
        }
        groups
    }

    /// Halves `members` along their longest side until each part is small and compact enough.
    fn divide(&mut self, members: &mut [Member]) {
        let spread = Aabb::around(members.iter().map(|member| member.bounds.center())).size();
        let sizes = members.iter().map(|member| member.bounds.size().max_element());
        let widest = WIDEST.max(WIDEST_IN_MEMBERS * sizes.fold(f64::INFINITY, f64::min));
        let primitives: usize = members.iter().map(|member| member.primitives).sum();
        if members.len() > 1 && (primitives > MOST_PRIMITIVES || spread.max_element() > widest) {
            let (axis, middle) = (spread.max_position(), members.len() / 2);
            let along = |member: &Member| member.bounds.center()[axis];
            members.select_nth_unstable_by(middle, |a, b| along(a).total_cmp(&along(b)));
            let (low, high) = members.split_at_mut(middle);
            self.divide(low);
            return self.divide(high);
        }
        let start = self.members.len();
        for member in members {
            self.group_of[member.index as usize] = self.ranges.len() as u32;
            self.members.push(member.index);
        }
        self.ranges.push(start..self.members.len());
    }

    pub(super) fn of(&self, instance: u32) -> u32 {
        self.group_of[instance as usize]
    }

    pub(super) fn members(&self, group: u32) -> &[u32] {
        &self.members[self.ranges[group as usize].clone()]
    }
}
