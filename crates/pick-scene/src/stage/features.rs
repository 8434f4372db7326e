//! An instance's edges, vertices and centres in the world, as the clip planes leave them.

use std::sync::Arc;

use glam::{DAffine3, DVec2, DVec3};
use pick_core::{CircularArc, Window};
use pick_geometry::bvh::{Beam, Probe};
use pick_geometry::clip::Clip;
use pick_geometry::shape::{Edge, Look};

use super::cut_edge::CutEdge;
use super::placed::Placed;
use crate::tracing::{EdgeRule, Shape};

/// What a request counts as an edge.
#[derive(Clone, Copy, Debug)]
pub struct Linework {
    /// Which there are.
    pub rule: EdgeRule,
    /// `false` in a wireframe view, which shows those of back faces too.
    pub surfaces: bool,
}

impl Linework {
    /// The recovered shape of what is drawn.
    pub const DEFAULT: Self = Self { rule: EdgeRule::Shape, surfaces: true };

    /// Whether there are edges where the faces of two items cross.
    pub fn has_crossings(self) -> bool {
        self.rule == EdgeRule::Shape && self.surfaces
    }
}

/// The features of an instance or of one of its parts, or the outline of one section through that.
/// What lies only on faces that are culled is left out.
#[derive(Clone, Debug)]
pub struct InstanceFeatures<'a> {
    /// Whose they are.
    pub placed: Placed<'a>,
    /// What leaves them, in the world. A section ends with its wall.
    pub clip: Clip,
    /// Not cut by any plane.
    pub(super) shape: Arc<Shape>,
    pub(super) world_from_shape: DAffine3,
    pub(super) culls: bool,
}

impl InstanceFeatures<'_> {
    fn look(&self, window: &Window<'_>, depths: [f64; 2]) -> Look {
        let beam = Beam::of(window).transformed(&self.world_from_shape.inverse());
        Look { beam, depths, culls: self.culls }
    }

    fn point(&self, point: DVec3) -> DVec3 {
        self.world_from_shape.transform_point3(point)
    }

    /// Visits the edges that may show in the window within a range of depth.
    pub fn edges(&self, window: &Window<'_>, depths: [f64; 2], mut visit: impl FnMut(CutEdge)) {
        self.shape.features.edges_in(&self.look(window, depths), |edge| {
            let edge = edge.transformed(&self.world_from_shape);
            CutEdge::pieces(window.view(), &self.clip, edge).for_each(&mut visit);
        });
    }

    /// Likewise the vertices.
    pub fn vertices(&self, window: &Window<'_>, depths: [f64; 2], mut visit: impl FnMut(DVec3)) {
        self.shape.features.vertices_in(&self.look(window, depths), |point| {
            let point = self.point(point);
            if self.clip.keeps(point) {
                visit(point);
            }
        });
    }

    /// Likewise the centres of circles and arcs, cut away or not, each with the number of its curve.
    pub fn centres(
        &self,
        window: &Window<'_>,
        depths: [f64; 2],
        mut visit: impl FnMut(DVec3, u32),
    ) {
        let look = self.look(window, depths);
        self.shape.features.arcs_in(&look, |arc| visit(self.point(arc.circle.centre), arc.curve));
    }

    /// The whole arc that a curve is, if it is one.
    pub fn arc(&self, curve: u32) -> Option<CircularArc> {
        Some(self.shape.features.arc_of(curve)?.transformed(&self.world_from_shape))
    }

    /// Every edge, whole.
    pub fn all_edges(&self) -> impl Iterator<Item = Edge> + '_ {
        self.shape.features.edges().iter().map(|edge| edge.transformed(&self.world_from_shape))
    }

    /// The whole chords of a curve, in no order.
    pub fn chords(&self, curve: u32) -> impl Iterator<Item = Edge> + '_ {
        let chords = self.shape.features.edges().iter().filter(move |edge| edge.curve == curve);
        chords.map(|chord| chord.transformed(&self.world_from_shape))
    }

    /// In the world: how wide a crack may be, if another mesh could carry its surface on.
    pub fn seam_reach(&self) -> Option<f64> {
        let may_have_seams = self.shape.features.has_borders() && self.placed.may_have_kin();
        may_have_seams.then(|| self.placed.slack())
    }
}

/// A window and a range of depth that hold all within `reach` of a point, or within a pixel.
pub(super) fn surroundings<'v>(
    window: &Window<'v>,
    point: DVec3,
    reach: f64,
) -> (Window<'v>, [f64; 2]) {
    let (in_window, view) = (window.in_window(point), window.view());
    let pixel = view.world_per_px(in_window.depth);
    let reach = reach.max(pixel);
    let around = Window::new(view, window.screen_px(in_window), DVec2::splat(2.0 * reach / pixel));
    (around, [in_window.depth - reach, in_window.depth + reach])
}
