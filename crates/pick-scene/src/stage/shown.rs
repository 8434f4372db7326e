//! The triangles that are drawn in a window, where another item may pass through them.

use glam::DVec3;
use pick_core::{Plane, View, Window};
use pick_geometry::bvh::{Beam, Branch, Next, Probe};
use pick_geometry::polygon;
use pick_geometry::tolerance::{EDGE_ON_COSINE, OCCLUSION, flush_gap};
use pick_geometry::{Aabb, triangle};
use smallvec::SmallVec;

use super::budget::{Budget, Work, pairs_within};
use super::placed::Placed;
use super::veil::{UNVEILED_NODES, Veil};

/// No crossing is sought on a narrower triangle. There are thousands to a pixel in a distant fan.
const MIN_WIDTH_PX: f64 = 0.1;

/// A triangle that faces the eye or is two-sided, and of which the window holds a part.
#[derive(Clone, Copy, Debug)]
pub struct Shown<'a> {
    /// Whose it is.
    pub placed: &'a Placed<'a>,
    /// Where its mesh stores it.
    pub triangle: u32,
    /// In the world.
    pub corners: [DVec3; 3],
    /// Of its front.
    pub normal: DVec3,
    /// What is no farther from its plane is flush with it.
    pub flush_gap: f64,
    /// Holds the part in the window.
    pub bounds: Aabb,
}

impl<'a> Shown<'a> {
    /// `None` unless some of it is in a window of a view, which has these sides.
    fn of(
        placed: &'a Placed<'a>,
        triangle: u32,
        corners: [DVec3; 3],
        (view, sides): (&View, &[Plane]),
    ) -> Option<Self> {
        let part = polygon::clip(&corners, sides);
        let flush_gap = flush_gap(view.world_per_px(view.depth_of(*part.first()?)), placed.noise());
        let (normal, bounds) = (triangle::normal(corners), Aabb::around(part).grown(flush_gap));
        Some(Self { placed, triangle, corners, normal, flush_gap, bounds })
    }

    /// How far a point is before its plane.
    #[inline]
    pub fn height(&self, point: DVec3) -> f64 {
        self.normal.dot(point - self.corners[0])
    }
}

/// Those of some instances within a range of depth, instance after instance. Only those are wanted
/// that lie in the box of another item, of which one of the two `matters`.
pub fn shown_triangles<'a>(
    instances: &'a [Placed<'a>],
    matters: impl Fn(&Placed<'_>) -> bool,
    (window, depths): (&Window<'_>, [f64; 2]),
    budget: &Budget,
    veil: &mut impl Veil,
) -> Vec<Shown<'a>> {
    let mut shown = Vec::new();
    if is_one_item(instances.iter()) {
        return shown;
    }
    let (beam, sides): (_, SmallVec<[Plane; 4]>) =
        (Beam::of(window), window.side_planes().collect());
    for (placed, contact) in instances.iter().zip(contacts(instances, matters, budget)) {
        if contact.is_empty() || placed.triangles().is_empty() || placed.is_masked() {
            continue;
        }
        budget.spend(Work::Clipping, 1);
        let in_mesh = beam.transformed(&placed.world_from_mesh().inverse());
        let (view, mut nodes) = (window.view(), 0);
        let nearest = contact
            .corners()
            .map(|corner| view.depth_of(corner))
            .into_iter()
            .fold(f64::MAX, f64::min);
        let min_width = MIN_WIDTH_PX * view.world_per_px(nearest.max(0.0));
        _ = placed.mesh().tree.descend(&in_mesh, depths, |branch| {
            budget.spend(Work::Branch, 1);
            match branch {
                Branch::Node(block) => {
                    let block = block.transformed(placed.world_from_mesh());
                    nodes += 1;
                    if !block.bounds().overlaps(&contact)
                        || block.is_thinner(min_width)
                        || (nodes > UNVEILED_NODES && veil.hides_block(&block))
                    {
                        return Next::Skip;
                    }
                }
                Branch::Leaf(run) => {
                    budget.spend(Work::Glance, run.len());
                    let candidates =
                        run.map(|index| (index as u32, placed.world_triangle(index as u32)));
                    for (triangle, corners) in candidates {
                        if !triangle::is_narrower(corners, min_width)
                            && Aabb::around(corners).overlaps(&contact)
                            && faces_the_eye(placed, corners, &beam)
                        {
                            budget.spend(Work::Clipping, 1);
                            shown.extend(Shown::of(placed, triangle, corners, (view, &sides)));
                        }
                    }
                }
            }
            if budget.cuts_short() { Next::Stop } else { Next::Onward }
        });
    }
    shown
}

/// For each instance, the box around all that it shares with the boxes of other items.
fn contacts(
    instances: &[Placed<'_>],
    matters: impl Fn(&Placed<'_>) -> bool,
    budget: &Budget,
) -> Vec<Aabb> {
    let around = |placed: &Placed<'_>| placed.block().bounds().grown(placed.noise().max(OCCLUSION));
    let boxes: Vec<Aabb> = instances.iter().map(around).collect();
    let (matter, mut contacts) =
        (Vec::from_iter(instances.iter().map(matters)), vec![Aabb::EMPTY; boxes.len()]);
    pairs_within(budget, &boxes, &boxes, |own, other| {
        if (matter[own] || matter[other])
            && instances[own].target() != instances[other].target()
            && let Some(shared) = boxes[own].intersection(&boxes[other]).non_empty()
        {
            contacts[own] = contacts[own].union(shared);
        }
    });
    contacts
}

fn faces_the_eye(placed: &Placed<'_>, [a, b, c]: [DVec3; 3], beam: &Beam) -> bool {
    let (normal, sight) = ((b - a).cross(c - a), beam.towards(a));
    let away = normal.dot(sight);
    (away < 0.0 || placed.is_two_sided())
        && away * away > EDGE_ON_COSINE.powi(2) * normal.length_squared() * sight.length_squared()
}

pub(super) fn is_one_item<'a>(mut instances: impl Iterator<Item = &'a Placed<'a>>) -> bool {
    instances.next().is_none_or(|first| instances.all(|other| other.target() == first.target()))
}
