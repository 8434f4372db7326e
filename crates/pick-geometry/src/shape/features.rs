//! Edges, vertices and arcs, each in a BVH of its own.

use glam::{DVec3, Vec3};

use super::chains::{self, Traced, TracedEdge};
use super::edge::{Arc, Edge};
use super::faces::Faces;
use super::rules::Rules;
use super::sketch::{Fronts, Sketch};
use crate::Aabb;
use crate::bvh::{Beam, Bvh};
use crate::order::sort_short;
use crate::tolerance::EDGE_ON_COSINE;

/// Where to look for features, and at which sides of faces.
#[derive(Clone, Copy, Debug)]
pub struct Look {
    /// What it sees.
    pub beam: Beam,
    /// Between which depths.
    pub depths: [f64; 2],
    /// Whether back faces are culled. What lies on those alone is then not drawn, and is left out.
    pub culls: bool,
}

/// Things in the order of their tree's leaves.
#[derive(Debug)]
struct Indexed<T> {
    all: Vec<T>,
    tree: Bvh,
    /// The fronts of all things in a row, and where those of each end. Empty if none has any.
    fronts: Vec<Vec3>,
    front_ends: Vec<u32>,
}

impl<T: Copy> Indexed<T> {
    fn new(things: &[(T, Fronts)], bounds: impl Fn(&T) -> Aabb + Copy) -> Self {
        let (tree, order) = Bvh::over_runs(things.iter().map(|(thing, _)| bounds(thing)));
        let sorted = order.iter().map(|&i| &things[i as usize]);
        let mut fronts = Vec::with_capacity(things.iter().map(|(_, own)| own.len()).sum());
        let mut front_ends = Vec::new();
        if fronts.capacity() > 0 {
            front_ends.extend(sorted.clone().map(|(_, own)| {
                fronts.extend_from_slice(own);
                fronts.len() as u32
            }));
        }
        Self { all: sorted.map(|(thing, _)| *thing).collect(), tree, fronts, front_ends }
    }

    fn search(&self, look: &Look, place: impl Fn(&T) -> DVec3, mut visit: impl FnMut(T)) {
        self.tree.walk(&look.beam, look.depths, |run, _| {
            for index in run {
                let thing = &self.all[index];
                if !look.culls || self.is_drawn(index, look.beam.towards(place(thing))) {
                    visit(*thing);
                }
            }
        });
    }

    /// A face that is seen edge on still has its outline.
    #[inline]
    fn is_drawn(&self, index: usize, sight: DVec3) -> bool {
        let Some(&end) = self.front_ends.get(index) else { return true };
        let start = index.checked_sub(1).map_or(0, |before| self.front_ends[before]);
        let fronts = &self.fronts[start as usize..end as usize];
        let faces_the_eye = |front: &Vec3| {
            let away = front.as_dvec3().dot(sight);
            away <= 0.0 || away * away <= EDGE_ON_COSINE.powi(2) * sight.length_squared()
        };
        fronts.is_empty() || fronts.iter().any(faces_the_eye)
    }

    fn heap_bytes(&self) -> usize {
        self.all.capacity() * size_of::<T>()
            + self.tree.heap_bytes()
            + self.fronts.capacity() * size_of::<Vec3>()
            + self.front_ends.capacity() * size_of::<u32>()
    }
}

/// The curves and vertices of a mesh, or of a section through it.
#[derive(Debug)]
pub struct Features {
    edges: Indexed<Edge>,
    vertices: Indexed<DVec3>,
    arcs: Indexed<Arc>,
    /// The indices of those, in the order of their [`Arc::curve`].
    arcs_by_curve: Vec<u32>,
    has_borders: bool,
}

impl Features {
    /// Traces a sketch of something that has these faces.
    pub fn new(sketch: Sketch, faces: &Faces, rules: &Rules) -> Self {
        let mut traced = chains::trace(sketch.segments, faces, rules);
        traced.vertices.extend(sketch.points);
        Self::indexed(traced)
    }

    /// Traces what a box holds of a scan. The sketch must have every segment that touches the box.
    ///
    /// Curves leave the box with no vertex, so an edge that does is a chord. A scan has no arcs.
    pub fn within(bounds: &Aabb, mut sketch: Sketch, rules: &Rules) -> Self {
        sketch.retain(|ends| Aabb::around(ends).overlaps(bounds));
        let mut traced = chains::trace(sketch.segments, &Faces::default(), rules);
        traced.vertices.retain(|(point, _)| bounds.holds(*point));
        traced.arcs.clear();
        for TracedEdge { edge, .. } in &mut traced.edges {
            edge.centre = None;
            edge.is_chord |= !edge.ends.iter().all(|&end| bounds.holds(end));
        }
        Self::indexed(traced)
    }

    fn indexed(traced: Traced) -> Self {
        let edges: Vec<(Edge, Fronts)> =
            traced.edges.into_iter().flat_map(TracedEdge::into_drawn).collect();
        let arcs = Indexed::new(&traced.arcs, |arc| Aabb::around([arc.circle.centre]));
        let mut arcs_by_curve: Vec<u32> = (0..arcs.all.len() as u32).collect();
        let curve_of = |index: &u32| arcs.all[*index as usize].curve;
        sort_short(&mut arcs_by_curve, |a, b| curve_of(a).cmp(&curve_of(b)));
        Self {
            has_borders: edges.iter().any(|(edge, _)| edge.border.is_some()),
            edges: Indexed::new(&edges, |edge| Aabb::around(edge.ends)),
            vertices: Indexed::new(&traced.vertices, |point| Aabb::around([*point])),
            arcs,
            arcs_by_curve,
        }
    }

    /// Whether some edge is an open border.
    pub const fn has_borders(&self) -> bool {
        self.has_borders
    }

    /// Every edge.
    pub fn edges(&self) -> &[Edge] {
        &self.edges.all
    }

    /// Every point where curves end or meet, and every tip of a cone.
    pub fn vertices(&self) -> &[DVec3] {
        &self.vertices.all
    }

    /// Every circle and arc.
    pub fn arcs(&self) -> &[Arc] {
        &self.arcs.all
    }

    /// The arc that a curve is, if it is one.
    pub fn arc_of(&self, curve: u32) -> Option<&Arc> {
        let arc = |index: &u32| &self.arcs.all[*index as usize];
        let found =
            self.arcs_by_curve.binary_search_by_key(&curve, |index| arc(index).curve).ok()?;
        Some(arc(&self.arcs_by_curve[found]))
    }

    /// Visits the edges that a look may meet.
    pub fn edges_in(&self, look: &Look, visit: impl FnMut(Edge)) {
        self.edges.search(look, |edge| edge.ends[0], visit);
    }

    /// Likewise the vertices.
    pub fn vertices_in(&self, look: &Look, visit: impl FnMut(DVec3)) {
        self.vertices.search(look, |point| *point, visit);
    }

    /// Likewise the arcs, by their centres.
    pub fn arcs_in(&self, look: &Look, visit: impl FnMut(Arc)) {
        self.arcs.search(look, |arc| arc.circle.centre, visit);
    }

    /// The memory that it takes beside its own size.
    pub fn heap_bytes(&self) -> usize {
        self.edges.heap_bytes()
            + self.vertices.heap_bytes()
            + self.arcs.heap_bytes()
            + size_of_val(&*self.arcs_by_curve)
    }
}
