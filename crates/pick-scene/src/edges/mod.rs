//! Feature edges: boundaries, creases, authored edges, drawn lines and section outlines.
//!
//! `weld` recovers a mesh's topology from positions alone, `creases` keeps the sides that are
//! features, `chains` joins these into straight edges and finds their vertices, and `circles` finds
//! the arcs among them.

mod cache;
mod chains;
mod circles;
mod creases;
mod face;
mod section;
mod weld;

use std::sync::Arc;

use glam::{DAffine3, DMat3, DVec3, Vec3};
use pick_core::Window;

pub(crate) use self::cache::EdgeCache;
use self::chains::{Rules, Traced};
use crate::bvh::{Beam, Bvh, Probe};
use crate::cull::{Placed, Stage};
use crate::{Aabb, Mesh, MeshKind};

/// Real round columns have facets of 32.7°.
pub const DEFAULT_CREASE_DEGREES: f64 = 35.0;
/// Rebar is drawn as a hexagon, whose facets of 60° are no edges; its caps still are.
const TUBE_CREASE_DEGREES: f64 = 80.0;

/// A straight feature edge.
#[derive(Clone, Copy, Debug)]
pub struct Edge {
    /// Its ends.
    pub ends: [DVec3; 2],
    /// The centre of the circle or arc of which it is a chord.
    pub centre: Option<DVec3>,
}

/// Things in a tree of their own.
#[derive(Debug)]
struct Indexed<T> {
    all: Vec<T>,
    tree: Bvh,
}

impl<T: Copy> Indexed<T> {
    fn new(all: &[T], bounds: impl Fn(&T) -> Aabb + Copy) -> Self {
        let (tree, order) = Bvh::over_runs(all.iter().map(bounds));
        Self { all: order.iter().map(|&i| all[i as usize]).collect(), tree }
    }

    fn heap_bytes(&self) -> usize {
        self.all.capacity() * size_of::<T>() + self.tree.heap_bytes()
    }
}

/// The features of a mesh or of a section, in a frame of their own.
#[derive(Debug)]
struct Features {
    /// Ends, and an index into `circles`.
    edges: Indexed<([DVec3; 2], Option<u32>)>,
    vertices: Indexed<DVec3>,
    centres: Indexed<DVec3>,
    circles: Vec<DVec3>,
}

impl Features {
    fn new(Traced { edges, vertices, circles }: Traced) -> Self {
        let at = |point: &DVec3| Aabb::new(*point, *point);
        Self {
            edges: Indexed::new(&edges, |(ends, _)| Aabb::around(*ends)),
            vertices: Indexed::new(&vertices, at),
            centres: Indexed::new(&circles, at),
            circles,
        }
    }

    fn of_mesh(mesh: &Mesh, shape: &DMat3, crease_degrees: f64) -> Self {
        let rules = rules_for(mesh, shape, crease_degrees);
        let shaped = |vertex: Vec3| *shape * vertex.as_dvec3();
        let mut segments = match mesh.kind() {
            MeshKind::Triangles => {
                let triangles = mesh.vertices.as_chunks::<3>().0.iter().map(|t| t.map(shaped));
                creases::feature_sides(triangles, &rules)
            }
            MeshKind::Lines => mesh.vertices.as_chunks().0.iter().map(|l| l.map(shaped)).collect(),
            MeshKind::Points | MeshKind::Sprites => Vec::new(),
        };
        segments.extend(mesh.extras.iter().flat_map(|e| &e.edges).map(|edge| edge.map(shaped)));
        let mut traced = chains::trace(&segments, &rules);
        if mesh.kind() == MeshKind::Points {
            traced.vertices.extend(mesh.vertices.iter().copied().map(shaped));
        }
        Self::new(traced)
    }

    fn bytes(&self) -> usize {
        size_of::<Self>()
            + self.edges.heap_bytes()
            + self.vertices.heap_bytes()
            + self.centres.heap_bytes()
            + self.circles.capacity() * size_of::<DVec3>()
    }
}

fn rules_for(mesh: &Mesh, shape: &DMat3, crease_degrees: f64) -> Rules {
    let is_tube = mesh.extras.as_ref().is_some_and(|extras| !extras.tube_axis.is_empty());
    let degrees = if is_tube { crease_degrees.max(TUBE_CREASE_DEGREES) } else { crease_degrees };
    let bounds = mesh.bounds().transformed(&DAffine3::from_mat3(*shape));
    let diagonal = bounds.size().length();
    let magnitude = bounds.min.abs().max(bounds.max.abs()).max_element().max(diagonal);
    // A few steps of f32, but never so much of a mesh far from its origin that its shape is lost.
    let noise = (4.0 * f64::from(f32::EPSILON) * magnitude).min(1e-4 * diagonal);
    // The hair's breadth keeps an angle of exactly the threshold on the smooth side.
    Rules { noise, smooth_cosine: degrees.to_radians().cos() - 1e-6 }
}

/// The features of an instance, or of one section through it, placed in the world. They are not
/// cut by any clip plane.
#[derive(Clone, Debug)]
pub struct PlacedEdges {
    features: Arc<Features>,
    world_from_features: DAffine3,
}

impl PlacedEdges {
    fn search<T>(
        &self,
        things: &Indexed<T>,
        window: &Window<'_>,
        depths: [f64; 2],
        mut visit: impl FnMut(&T),
    ) {
        if !things.all.is_empty() {
            let beam = Beam::of(window).transformed(&self.world_from_features.inverse());
            things.tree.walk(&beam, depths, |run, _| things.all[run].iter().for_each(&mut visit));
        }
    }

    fn to_world(&self, point: DVec3) -> DVec3 {
        self.world_from_features.transform_point3(point)
    }

    fn edge(&self, (ends, circle): &([DVec3; 2], Option<u32>)) -> Edge {
        let centre = circle.map(|circle| self.to_world(self.features.circles[circle as usize]));
        Edge { ends: ends.map(|end| self.to_world(end)), centre }
    }

    /// Visits the edges that may show in the window within a range of depth.
    pub fn edges(&self, window: &Window<'_>, depths: [f64; 2], mut visit: impl FnMut(Edge)) {
        self.search(&self.features.edges, window, depths, |edge| visit(self.edge(edge)));
    }

    /// Likewise the points where a chain of edges ends, branches or turns sharply.
    pub fn vertices(&self, window: &Window<'_>, depths: [f64; 2], mut visit: impl FnMut(DVec3)) {
        self.search(&self.features.vertices, window, depths, |point| visit(self.to_world(*point)));
    }

    /// Likewise the centres of circles and arcs.
    pub fn centres(&self, window: &Window<'_>, depths: [f64; 2], mut visit: impl FnMut(DVec3)) {
        self.search(&self.features.centres, window, depths, |point| visit(self.to_world(*point)));
    }

    /// The chords of the circle around a centre that [`PlacedEdges::centres`] gave.
    pub fn rim(&self, centre: DVec3) -> impl Iterator<Item = Edge> + '_ {
        let edges = self.features.edges.all.iter().map(|edge| self.edge(edge));
        edges.filter(move |edge| edge.centre == Some(centre))
    }
}

/// Splits a placement into the part that changes angles, in which features must be found, and the
/// rest. Nearly all placements change none, and so share one set of features.
fn split_shape(world_from_mesh: &DAffine3) -> (DMat3, DAffine3) {
    /// Rounded axes are off by 0.06 %; this much moves an angle by under a degree.
    const MAX_DISTORTION: f64 = 0.02;
    let linear = world_from_mesh.matrix3;
    let gram = linear.transpose() * linear;
    let scale = gram.diagonal().element_sum() / 3.0;
    if gram.abs_diff_eq(DMat3::IDENTITY * scale, MAX_DISTORTION * scale) {
        (DMat3::IDENTITY, *world_from_mesh)
    } else {
        (linear, DAffine3::from_translation(world_from_mesh.translation))
    }
}

impl Stage<'_> {
    /// `false` if [`Stage::features`] would have to trace the mesh, although its triangles in the
    /// window have no feature edge that `shows`. Most of a terrain or a roof has none.
    pub fn may_show_features(
        &self,
        placed: &Placed<'_>,
        crease_degrees: f64,
        window: &Window<'_>,
        depths: [f64; 2],
        shows: impl Fn([DVec3; 2]) -> bool,
    ) -> bool {
        let (mesh, triangles) = (placed.mesh(), placed.in_full().triangles());
        let has_other_edges = mesh.extras.as_ref().is_some_and(|extras| !extras.edges.is_empty())
            || placed.section_planes().next().is_some();
        if triangles.is_empty() || has_other_edges {
            return true;
        }
        let (shape, world_from_features) = split_shape(placed.world_from_mesh());
        if self.scene.edges.holds(mesh, &shape, crease_degrees) {
            return true;
        }
        let mut patch = Vec::new();
        placed.runs(window, depths, |run| {
            patch.extend(triangles[run].iter().map(|t| t.map(|c| shape * c.as_dvec3())))
        });
        let shows =
            |ends: [DVec3; 2]| shows(ends.map(|end| world_from_features.transform_point3(end)));
        if !patch.iter().any(|&[a, b, c]| [[a, b], [b, c], [c, a]].into_iter().any(shows)) {
            return false;
        }
        // The patch's own rim is found too, but lies outside the window or too deep.
        let rules = rules_for(mesh, &shape, crease_degrees);
        patch.len() > triangles.len() / 4
            || creases::feature_sides(patch.into_iter(), &rules).into_iter().any(shows)
    }

    /// Visits an instance's own features, which are cached, and then the outline of each section.
    pub fn features(
        &self,
        placed: &Placed<'_>,
        crease_degrees: f64,
        mut visit: impl FnMut(PlacedEdges),
    ) {
        if placed.is_callback() {
            return;
        }
        let (shape, world_from_features) = split_shape(placed.world_from_mesh());
        let features = self.scene.edges.get(placed.mesh(), &shape, crease_degrees);
        visit(PlacedEdges { features, world_from_features });
        for plane in placed.section_planes() {
            let plane = plane.in_frame(placed.world_from_mesh());
            if let Some(outline) = section::outline(placed.mesh(), &plane, &shape, crease_degrees) {
                visit(PlacedEdges { features: Arc::new(outline), world_from_features });
            }
        }
    }
}

impl Placed<'_> {
    /// The segments of its centre line in the world, if it is a tube, and the tube's radius.
    pub fn tube_axis(&self) -> impl Iterator<Item = ([DVec3; 2], f64)> + '_ {
        self.mesh().extras.iter().flat_map(move |extras| {
            let radius =
                f64::from(extras.tube_radius) * self.world_from_mesh.matrix3.x_axis.length();
            extras.tube_axis.iter().map(move |ends| (ends.map(|end| self.to_world(end)), radius))
        })
    }
}
