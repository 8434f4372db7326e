//! An item as a whole: all its instances, and which of their triangles enclose it.

use std::cell::OnceCell;

use glam::DVec3;
use pick_core::Spot;
use pick_geometry::order::sort_short;
use pick_geometry::shape::{Method, Rules, Solid};
use pick_geometry::{Aabb, winding};
use pick_scene::stage::Placed;
use smallvec::SmallVec;

use crate::NoAnswer;
use crate::setting::Setting;

pub(crate) struct Body<'a> {
    pub(crate) instances: Vec<Placed<'a>>,
    /// Of each of those. They may be wider than it.
    boxes: SmallVec<[Aabb; 4]>,
    joint: OnceCell<Option<Joint>>,
}

/// An instance of a body, as seen from a box.
pub(crate) struct Neighbour<'b, 'a> {
    pub(crate) placed: &'b Placed<'a>,
    pub(crate) bounds: &'b Aabb,
    pub(crate) gap: f64,
}

/// Several meshes that are each open, as a skin of several materials is, taken together.
struct Joint {
    solid: Solid,
    /// For each instance that is among them, the number in `solid` of its first triangle.
    firsts: Vec<Option<u32>>,
}

impl<'a> Body<'a> {
    pub(crate) fn of(setting: &Setting<'a>, spot: &Spot) -> Result<Self, NoAnswer> {
        let instances = setting.instances(spot)?;
        let boxes = instances.iter().map(|placed| placed.block().bounds()).collect();
        Ok(Self { instances, boxes, joint: OnceCell::new() })
    }

    /// Holds it, and may be wider.
    pub(crate) fn rough_bounds(&self) -> Aabb {
        self.boxes.iter().copied().fold(Aabb::EMPTY, Aabb::union)
    }

    /// Its instances, by the gap between their boxes and another.
    pub(crate) fn nearest_first(&self, other: &Aabb) -> SmallVec<[Neighbour<'_, 'a>; 4]> {
        let neighbour = |(placed, bounds)| Neighbour { placed, bounds, gap: bounds.gap(other) };
        let mut all: SmallVec<[Neighbour<'_, '_>; 4]> =
            self.instances.iter().zip(&self.boxes).map(neighbour).collect();
        sort_short(&mut all, |a, b| a.gap.total_cmp(&b.gap));
        all
    }

    /// Whether it has triangles, and all enclose something.
    pub(crate) fn is_closed(&self) -> bool {
        let mut solids = self.instances.iter().map(Placed::solid);
        match self.joint() {
            Some(joint) => !joint.solid.has_open_shells(),
            None => {
                solids.clone().any(Solid::has_closed_shells) && !solids.any(Solid::has_open_shells)
            }
        }
    }

    /// What gives [`Solid::sign`] for each triangle of the instance at an index.
    pub(crate) fn signs(&self, index: usize) -> impl Fn(u32) -> i8 {
        let joint = self.joint().and_then(|joint| Some((&joint.solid, joint.firsts[index]?)));
        let (solid, first) = joint.unwrap_or_else(|| (self.instances[index].solid(), 0));
        move |triangle| solid.sign(first + triangle)
    }

    /// Whether a point is inside it.
    pub(crate) fn holds(&self, point: DVec3) -> bool {
        let count = |direction: DVec3| {
            let of_each = self.instances.iter().enumerate().map(|(index, placed)| {
                let line = placed.line_in_mesh(point, direction);
                winding::along(
                    placed.triangles(),
                    placed.placed_mesh().tree,
                    self.signs(index),
                    &line,
                )
            });
            of_each.fold(winding::Count::NONE, winding::Count::and)
        };
        self.rough_bounds().holds(point) && winding::Count::surest(count, 0).winding > 0
    }

    fn joint(&self) -> Option<&Joint> {
        self.joint.get_or_init(|| Joint::of(&self.instances)).as_ref()
    }
}

impl Joint {
    /// `None` unless two or more are open.
    fn of(instances: &[Placed<'_>]) -> Option<Self> {
        let is_open = |placed: &&Placed<'_>| placed.solid().has_open_shells();
        let origin = instances.iter().filter(is_open).nth(1)?.block().centre;
        let (mut triangles, mut firsts, mut noise) = (Vec::new(), Vec::new(), 0.0_f64);
        for placed in instances {
            firsts.push(is_open(&placed).then_some(triangles.len() as u32));
            if is_open(&placed) {
                let own =
                    (0..placed.triangles().len() as u32).map(|index| placed.world_triangle(index));
                triangles.extend(own.map(|corners| corners.map(|corner| corner - origin)));
                noise = noise.max(placed.noise());
            }
        }
        let rules = Rules::new(
            &Aabb::around(triangles.as_flattened().iter().copied()),
            noise,
            0.0,
            Method::Angle,
        );
        Some(Self { solid: Solid::of(triangles.iter().copied(), &rules), firsts })
    }
}
