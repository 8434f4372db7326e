//! The points of a cloud as a window sees them. A cloud's own tree is its list of vertices.

use std::ops::Range;

use glam::{DAffine3, DVec2, DVec3};
use pick_core::{Window, WindowPoint};
use pick_geometry::bvh::{Around, Beam, Branch, Next, Probe};
use pick_geometry::clip::Clip;
use pick_geometry::{Block, polygon};

use super::budget::{Budget, Work};
use super::lookout::is_cut_away;
use super::placed::Placed;
use super::walk::Stage;
use crate::MeshKind;

/// Holds some points, as a window sees them.
#[derive(Clone, Copy, Debug)]
pub struct Patch {
    /// Their least and greatest offsets from its centre.
    pub bounds_px: [DVec2; 2],
    /// The least of their depths.
    pub depth: f64,
}

impl Patch {
    /// That of one point.
    #[inline]
    pub const fn at(offset_px: DVec2, depth: f64) -> Self {
        Self { bounds_px: [offset_px; 2], depth }
    }
}

/// An instance of points in a window.
#[derive(Debug)]
pub struct Cloud<'s> {
    placed: &'s Placed<'s>,
    window: &'s Window<'s>,
    window_from_mesh: DAffine3,
    /// In the mesh's frame, as is the clip.
    beam: Beam,
    clip: Clip,
}

impl<'s> Cloud<'s> {
    /// `None` unless it is drawn as points, and the clip planes leave some.
    pub fn of(placed: &'s Placed<'s>, window: &'s Window<'s>) -> Option<Self> {
        let clip = placed.is_cloud().then(|| placed.clip_in_mesh())??;
        let beam = Beam::of(window).transformed(&placed.world_from_mesh().inverse());
        let window_from_mesh = window.window_from(placed.world_from_mesh());
        Some(Self { placed, window, window_from_mesh, beam, clip })
    }

    /// Of some of its points, those that are drawn in the window: each in the mesh, and in the window.
    fn points(&self, run: Range<usize>) -> impl Iterator<Item = (DVec3, WindowPoint)> {
        let (window, half_size_px) = (self.window, self.window.half_size_px());
        self.placed.mesh().vertices[run].iter().filter_map(move |vertex| {
            let in_mesh = vertex.as_dvec3();
            let point = WindowPoint::of(&self.window_from_mesh, in_mesh);
            let shows =
                window.is_ahead(point) && window.offset_px(point).abs().cmple(half_size_px).all();
            (shows && self.clip.keeps(in_mesh)).then_some((in_mesh, point))
        })
    }

    /// Of a box in the mesh's frame. `None` if it reaches behind the eye.
    fn patch(&self, block: &Block) -> Option<Patch> {
        let corners = block.transformed(&self.window_from_mesh).bounds().corners();
        let corners = corners.map(|corner| WindowPoint { xy: corner.truncate(), depth: corner.z });
        let depth = corners.iter().map(|corner| corner.depth).fold(f64::INFINITY, f64::min);
        let bounds_px = polygon::bounds(&corners.map(|corner| self.window.offset_px(corner)));
        corners
            .iter()
            .all(|corner| self.window.is_ahead(*corner))
            .then_some(Patch { bounds_px, depth })
    }

    /// Its point that is nearest one of the world, drawn or not.
    pub fn point_near(&self, point: DVec3) -> Option<DVec3> {
        let (mesh, mut nearest) = (self.placed.mesh(), None);
        let wanted = self.placed.line_in_mesh(point, DVec3::ZERO).origin;
        mesh.tree.walk(&Around::point(wanted), [0.0, f64::INFINITY], |run, reach| {
            for &own in &mesh.vertices[run] {
                if own.as_dvec3().distance(wanted) <= *reach {
                    (*reach, nearest) = (own.as_dvec3().distance(wanted), Some(own));
                }
            }
        });
        nearest.map(|own| self.placed.to_world(own))
    }

    /// Shows a search its points before a depth, roughly by their distance from the window's centre.
    pub fn outwards(&self, far: f64, budget: &Budget, search: &mut impl PointSearch) {
        let ([near, end], world_from_mesh) =
            (self.window.depth_range(), self.placed.world_from_mesh());
        let distance_px = |block: &Block| {
            budget.spend(Work::Branch, 1);
            self.patch(block).map_or(0.0, |Patch { bounds_px: [min, max], .. }| {
                min.max(-max).max(DVec2::ZERO).length()
            })
        };
        self.placed.mesh().tree.best_first(
            &self.beam,
            [near, end.min(far)],
            distance_px,
            |branch, distance_px| {
                if distance_px > search.reach_px() || budget.cuts_short() {
                    return Next::Stop;
                }
                match branch {
                    Branch::Node(block) if is_cut_away(&block, &self.clip.planes) => {
                        return Next::Skip;
                    }
                    Branch::Node(block) => {
                        let hides = |patch: Patch| {
                            search.hides(&block.transformed(world_from_mesh), &patch)
                        };
                        if self.patch(&block).is_some_and(hides) {
                            return Next::Skip;
                        }
                    }
                    Branch::Leaf(run) => {
                        budget.spend(Work::Glance, run.len());
                        for (in_mesh, _) in self.points(run).filter(|(_, point)| point.depth <= far)
                        {
                            search.consider(world_from_mesh.transform_point3(in_mesh));
                        }
                    }
                }
                Next::Onward
            },
        );
    }
}

/// What [`Cloud::outwards`] serves.
pub trait PointSearch {
    /// No point farther from the window's centre is still of interest.
    fn reach_px(&self) -> f64;

    /// Whether nothing shows of a box in the world, which the window sees as `patch`.
    fn hides(&mut self, block: &Block, patch: &Patch) -> bool;

    /// Takes a point of the world.
    fn consider(&mut self, point: DVec3);
}

impl Placed<'_> {
    /// Whether it is drawn as points.
    #[inline]
    pub fn is_cloud(&self) -> bool {
        self.mesh().kind() == MeshKind::Points && !self.is_wire()
    }
}

/// Any point of a cloud whose centre is in a window and before a depth.
pub fn point_before(
    stage: &Stage<'_>,
    window: &Window<'_>,
    depth: f64,
    budget: &Budget,
) -> Option<WindowPoint> {
    budget.spend(Work::Ray, 1);
    let ([near, end], mut found) = (window.depth_range(), None);
    stage.walk(&Beam::of(window), [near, end.min(depth)], |placed, far| {
        let Some(cloud) = Cloud::of(placed, window) else { return };
        budget.spend(Work::Clipping, 1);
        _ = placed.mesh().tree.descend(&cloud.beam, [near, *far], |branch| {
            budget.spend(Work::Branch, 1);
            match branch {
                Branch::Node(block) if is_cut_away(&block, &cloud.clip.planes) => {
                    return Next::Skip;
                }
                Branch::Node(_) => {}
                Branch::Leaf(run) => {
                    found =
                        cloud.points(run).map(|(_, point)| point).find(|point| point.depth < depth)
                }
            }
            if found.is_some() { Next::Stop } else { Next::Onward }
        });
        if found.is_some() {
            *far = f64::NEG_INFINITY;
        }
    });
    found
}
