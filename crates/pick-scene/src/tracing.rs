//! From a [`Mesh`] to its shape: what of it is traced at once, and by which rules.

use std::sync::Arc;

use glam::{DAffine3, DMat3, DVec3, Vec3};
use pick_core::Plane;
use pick_geometry::Aabb;
use pick_geometry::bvh::{OnPlane, Probe, Within};
use pick_geometry::parts::{self, Division, Parts, Primitives};
use pick_geometry::shape::{Faces, Features, Method, Rules, Sketch, Solid, Survey};
use pick_geometry::surface::Surface;
use pick_geometry::triangle::Sides;

use crate::tube::Joints;
use crate::{Mesh, MeshKind};

/// A mesh with more primitives is traced in parts.
const MAX_WHOLE_PRIMITIVES: usize = 512;
/// Faces that meet at more make an edge whatever they are. Real round columns have facets of 32.7°.
const CREASE_DEGREES: f64 = 35.0;
/// Rebar is drawn as a hexagon, whose facets of 60° are no edges; its caps still are.
const TUBE_CREASE_DEGREES: f64 = 80.0;

/// What counts as an edge.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum EdgeRule {
    /// The curves of the recovered shape, those between items included.
    #[default]
    Shape,
    /// Each mesh's own open borders, and its creases over this many degrees.
    Crease(f64),
    /// Only what a file or a host has given as edges or lines.
    Authored,
}

/// What is traced at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Scope {
    Whole,
    Part(u32),
    /// Only of a section through a large scan.
    Cell(u32),
}

/// What was traced of a mesh, or of a section through it.
#[derive(Debug)]
pub(crate) struct Shape {
    /// Where the mesh stores the triangles that `faces` numbers, in rising order. Empty for a section.
    triangles: Box<[u32]>,
    faces: Faces,
    pub(crate) features: Features,
    /// Whether it has only planes and straight edges, which no placement changes.
    pub(crate) is_polyhedral: bool,
}

impl Shape {
    fn new(triangles: Box<[u32]>, faces: Faces, features: Features) -> Self {
        let is_polyhedral = faces.surfaces().iter().all(Surface::is_plane)
            && features.edges().iter().all(|edge| !edge.is_chord && edge.centre.is_none());
        Self { triangles, faces, features, is_polyhedral }
    }

    /// What a triangle lies on, given by where its mesh stores it.
    pub(crate) fn surface_under(&self, triangle: u32) -> &Surface {
        let own = self.triangles.binary_search(&triangle);
        own.map_or(&Surface::Freeform, |own| self.faces.surface_under(own as u32))
    }

    /// The number of a triangle's face.
    pub(crate) fn face_of(&self, triangle: u32) -> Option<u32> {
        self.faces.of_triangle(self.triangles.binary_search(&triangle).ok()? as u32)
    }

    /// Each triangle that has a face, with the number of that.
    pub(crate) fn triangles_with_faces(&self) -> impl Iterator<Item = (u32, u32)> {
        let numbered = self.triangles.iter().zip(0..);
        numbered.filter_map(|(&triangle, own)| Some((triangle, self.faces.of_triangle(own)?)))
    }

    /// What each face lies on, by its number.
    pub(crate) fn surfaces(&self) -> &[Surface] {
        self.faces.surfaces()
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of::<Self>()
            + size_of_val(&*self.triangles)
            + self.faces.heap_bytes()
            + self.features.heap_bytes()
    }
}

impl Mesh {
    /// All that can have edges.
    pub(crate) fn traceable(&self) -> Primitives<'_> {
        let of_kind = |kind: MeshKind| if self.kind() == kind { &*self.vertices } else { &[] };
        Primitives {
            triangles: of_kind(MeshKind::Triangles).as_chunks().0,
            lines: [of_kind(MeshKind::Lines).as_chunks().0, self.authored_edges()],
        }
    }

    /// Whether it is traced in parts.
    pub(crate) fn is_large(&self) -> bool {
        self.kind().vertex_count() > 1 && self.traceable().count() > MAX_WHOLE_PRIMITIVES
    }

    /// Its parts, if it is large. A scan has others under a distortion or a crease angle.
    pub(crate) fn parts(&self) -> Option<&Arc<Parts>> {
        self.is_large().then(|| self.parts.get(|| self.divided()))
    }

    /// Makes the parts of a large mesh that has just been made.
    pub(crate) fn divide(&self) {
        self.parts.fill_new(|| self.divided());
    }

    fn divided(&self) -> Arc<Parts> {
        Arc::new(Tracing::plain(self).parts_by(self.surveyed_method()))
    }

    /// How far outside its box the centre of an arc can lie, if it has no parts. `None` without arcs.
    pub(crate) fn centre_reach(&self) -> Option<f32> {
        *self.centre_reach.get(|| parts::centre_reach(&self.traceable(), &self.known_rules()))
    }

    /// Its closed shells.
    pub(crate) fn solid(&self) -> &Solid {
        self.solid.get(|| {
            let triangles = self.traceable().triangles.iter();
            Box::new(Solid::of(triangles.map(|own| own.map(Vec3::as_dvec3)), &self.known_rules()))
        })
    }

    fn surveyed_method(&self) -> Method {
        if self.tube().is_some() || self.survey().is_rough {
            Method::Freeform
        } else {
            Method::Faces
        }
    }

    fn survey(&self) -> &Survey {
        self.survey.get(|| {
            let primitives = self.traceable();
            Survey::of(
                primitives.triangles.len(),
                |index| primitives.corners(index as u32),
                &self.known_rules(),
            )
        })
    }

    /// The rules before any survey.
    pub(crate) fn known_rules(&self) -> Rules {
        Rules::new(&self.bounds(), self.grid_step(), CREASE_DEGREES, Method::Faces)
    }
}

/// All that a mesh's shape depends on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tracing<'a> {
    pub(crate) mesh: &'a Mesh,
    /// The part of its placement that changes angles. The shape is in the frame after it.
    pub(crate) distortion: DMat3,
    pub(crate) rule: EdgeRule,
}

impl<'a> Tracing<'a> {
    /// As most snaps see most meshes.
    pub(crate) const fn plain(mesh: &'a Mesh) -> Self {
        Self { mesh, distortion: DMat3::IDENTITY, rule: EdgeRule::Shape }
    }

    /// The parts of a scan.
    pub(crate) fn parts(&self) -> Parts {
        self.parts_by(self.method())
    }

    fn parts_by(&self, method: Method) -> Parts {
        Parts::new(
            &self.mesh.traceable(),
            &self.mesh.tree,
            &self.distortion,
            &self.rules_by(method),
        )
    }

    /// The faces and their borders, the lines and the authored edges of a mesh that has no parts.
    pub(crate) fn whole(&self) -> Shape {
        let count = self.mesh.traceable().count() as u32;
        self.shape((0..count).map(|index| (index, Sides::ALL)).collect(), None)
    }

    /// Likewise of one part.
    pub(crate) fn part(&self, parts: &Parts, part: u32) -> Shape {
        let own = parts.pieces_of(part).flat_map(|piece| piece.members());
        match parts.division {
            Division::Designed => {
                self.shape(own.map(|(index, _)| (index, Sides::ALL)).collect(), None)
            }
            Division::SmoothScan => self.shape(own.collect(), None),
            Division::NoisyScan => {
                let (bounds, mut around) = (parts.parts()[part as usize].bounds(), Vec::new());
                let (wider, primitives) = (bounds.grown(self.rules().noise), self.mesh.traceable());
                parts.marked.walk(&Within(wider), [0.0; 2], |piece, _| {
                    around.extend(parts.pieces()[piece.start].members().filter(|(index, _)| {
                        Aabb::around(primitives.corners(*index)).overlaps(&wider)
                    }));
                });
                around.sort_unstable_by_key(|(index, _)| *index);
                self.shape(around, Some(bounds))
            }
        }
    }

    /// Of some primitives in rising order, and only `within` a box if there is one.
    fn shape(&self, mut triangles: Vec<(u32, Sides)>, within: Option<Aabb>) -> Shape {
        let (mesh, rules, primitives) = (self.mesh, self.rules(), self.mesh.traceable());
        let lines =
            triangles.split_off(triangles.partition_point(|(i, _)| primitives.is_triangle(*i)));
        if self.rule == EdgeRule::Authored {
            triangles.clear();
        }
        let distorted =
            |index: u32| primitives.corners(index).map(|corner| self.distortion * corner);
        // A mirrored mesh keeps its outside.
        let is_mirrored = self.distortion.determinant() < 0.0;
        let placed = triangles.iter().map(|&(index, sides)| {
            let [a, b, c] = distorted(index);
            if is_mirrored { ([a, c, b], sides.mirrored()) } else { ([a, b, c], sides) }
        });
        let is_mute = |own: u32| mesh.hides_sides_of(triangles[own as usize].0);
        let (mut sketch, faces) = Sketch::of_triangles(placed, &rules, is_mute);
        if let Some((axis, radius)) = mesh.tube().filter(|_| self.rule == EdgeRule::Shape) {
            let joints = Joints::new(axis, radius, &self.distortion);
            sketch.retain(|ends| !joints.hold(ends));
        }
        sketch.add_lines(lines.iter().map(|&(index, _)| distorted(index)).map(|[a, b, _]| [a, b]));
        let features = self.features(sketch, &faces, within);
        triangles.retain(|_| rules.method == Method::Faces);
        Shape::new(triangles.iter().map(|(index, _)| *index).collect(), faces, features)
    }

    fn features(&self, sketch: Sketch, faces: &Faces, within: Option<Aabb>) -> Features {
        let (rules, distortion) = (self.rules(), DAffine3::from_mat3(self.distortion));
        match within.map(|bounds| bounds.transformed(&distortion).grown(rules.rounding)) {
            Some(bounds) => Features::within(&bounds, sketch, &rules),
            None => Features::new(sketch, faces, &rules),
        }
    }

    /// Some lines in the mesh's frame, which has no distortion.
    pub(crate) fn lines(&self, lines: Vec<[DVec3; 2]>) -> Shape {
        let (mut sketch, faces) = (Sketch::default(), Faces::default());
        sketch.add_lines(lines);
        let features = self.features(sketch, &faces, None);
        Shape::new(Box::default(), faces, features)
    }

    /// The outline that a plane in the mesh's frame cuts from the faces of a shape.
    pub(crate) fn section(&self, shape: &Shape, plane: &Plane) -> Shape {
        self.outline(&shape.triangles, &shape.faces, plane, None)
    }

    /// Likewise where faces are not sought.
    pub(crate) fn faceless_section(&self, scope: Scope, plane: &Plane) -> Shape {
        fn met_by(mesh: &Mesh, probe: &impl Probe) -> Vec<u32> {
            let mut met = Vec::new();
            mesh.tree.walk(probe, [0.0; 2], |run, _| met.extend(run.map(|index| index as u32)));
            met
        }
        let (mesh, primitives) = (self.mesh, self.mesh.traceable());
        let (triangles, within) = match (scope, mesh.parts()) {
            (Scope::Part(part), Some(parts)) => {
                let members = parts.pieces_of(part).flat_map(|piece| piece.members());
                (
                    members
                        .map(|(index, _)| index)
                        .filter(|&i| primitives.is_triangle(i))
                        .collect(),
                    None,
                )
            }
            (Scope::Cell(cell), Some(parts)) => {
                let bounds = primitives.bounds(parts.cell(cell));
                (met_by(mesh, &Within(bounds)), Some(bounds))
            }
            _ => (met_by(mesh, &OnPlane(*plane)), None),
        };
        self.outline(&triangles, &Faces::default(), plane, within)
    }

    fn outline(
        &self,
        triangles: &[u32],
        faces: &Faces,
        plane: &Plane,
        within: Option<Aabb>,
    ) -> Shape {
        let primitives = self.mesh.traceable();
        let numbered = (0..).zip(triangles.iter().map(|&index| primitives.corners(index)));
        let sketch = Sketch::of_section(numbered, plane, &self.distortion, faces, &self.rules());
        Shape::new(Box::default(), Faces::default(), self.features(sketch, faces, within))
    }

    pub(crate) fn method(&self) -> Method {
        match (self.rule, self.mesh.parts().map(|parts| parts.division)) {
            (EdgeRule::Crease(_), _) => Method::Angle,
            (_, Some(Division::Designed)) => Method::Faces,
            (_, Some(Division::SmoothScan | Division::NoisyScan)) => Method::Freeform,
            (_, None) => self.mesh.surveyed_method(),
        }
    }

    pub(crate) fn rules(&self) -> Rules {
        self.rules_by(self.method())
    }

    fn rules_by(&self, method: Method) -> Rules {
        let mesh = self.mesh;
        let asked =
            if let EdgeRule::Crease(degrees) = self.rule { degrees } else { CREASE_DEGREES };
        let degrees = if mesh.tube().is_some() { asked.max(TUBE_CREASE_DEGREES) } else { asked };
        let bounds = mesh.bounds().transformed(&DAffine3::from_mat3(self.distortion));
        let stretch = (self.distortion.abs() * DVec3::ONE).max_element();
        let surveyed = if method == Method::Faces { mesh.survey().grid_step } else { 0.0 };
        Rules::new(&bounds, mesh.grid_step().max(surveyed) * stretch, degrees, method)
    }
}
