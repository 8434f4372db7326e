//! Decodes each shape that a sample uses into one shared mesh, on rayon.

use std::sync::Arc;

use glam::Vec3;
use pick_geometry::parallel::prelude::*;
use pick_scene::{Limit, Limits, LodShape, Mesh};
use rustc_hash::FxHashMap;

use super::cost::{self, Cost};
use super::problems::{Problem, Tally};
use super::{shell, tube};
use crate::FragError;
use crate::schema::{self, KIND_SHELL, KIND_TUBE, Meshes, RootGeometry, entries, entry};

/// A decoded shell or tube.
pub(super) struct Shape {
    /// `None` if no triangle is left.
    pub(super) mesh: Option<Arc<Mesh>>,
    pub(super) problems: Tally,
}

pub(super) struct Geometry<'a> {
    pub(super) root: RootGeometry<'a>,
    pub(super) meshes: Meshes<'a>,
    shapes: Vec<Shape>,
    /// By kind and index, so that representations of one shape share its mesh.
    shape_of: FxHashMap<(u8, u32), usize>,
}

/// A shape that is still in the buffer.
struct Job<'a> {
    representation: &'a schema::Representation,
    source: Source<'a>,
    samples: u64,
}

#[derive(Clone, Copy)]
enum Source<'a> {
    Shell(schema::Shell<'a>),
    Tube(schema::Tube<'a>),
    Broken(Problem),
}

impl<'a> Geometry<'a> {
    pub(super) fn decode(root: RootGeometry<'a>, limits: &Limits) -> Result<Self, FragError> {
        let meshes = root.meshes().ok_or(FragError::Damaged("it has no table of meshes"))?;
        limits.check(Limit::Instances, entries(meshes.samples()).len() as u64)?;

        let mut jobs = Vec::new();
        let mut shape_of = FxHashMap::default();
        for sample in entries(meshes.samples()) {
            let Some(representation) = entry(meshes.representations(), sample.representation())
            else {
                continue;
            };
            let job = *shape_of.entry(key(representation)).or_insert_with(|| {
                jobs.push(Job::new(meshes, representation));
                jobs.len() - 1
            });
            jobs[job].samples += 1;
        }
        let costs: Vec<_> = jobs.par_iter().map(|job| (job.cost(), job.samples)).collect();
        cost::check(&costs, limits)?;

        // Sizes differ a thousandfold, so any thread must be free to take any shape.
        let shapes = jobs.par_iter().with_max_len(1).map(Job::decode).collect();
        Ok(Self { root, meshes, shapes, shape_of })
    }

    pub(super) fn shape(&self, representation: u32) -> Option<&Shape> {
        let representation = entry(self.meshes.representations(), representation)?;
        Some(&self.shapes[*self.shape_of.get(&key(representation))?])
    }
}

fn key(representation: &schema::Representation) -> (u8, u32) {
    (representation.kind(), representation.index())
}

impl<'a> Job<'a> {
    fn new(meshes: Meshes<'a>, representation: &'a schema::Representation) -> Self {
        let source = match representation.kind() {
            KIND_SHELL => entry(meshes.shells(), representation.index()).map(Source::Shell),
            KIND_TUBE => entry(meshes.tubes(), representation.index()).map(Source::Tube),
            _ => Some(Source::Broken(Problem::UnknownShapeKind)),
        };
        let source = source.unwrap_or(Source::Broken(Problem::MissingShape));
        Self { representation, source, samples: 0 }
    }

    fn cost(&self) -> Cost {
        match self.source {
            Source::Shell(shell) => shell::cost(shell),
            Source::Tube(tube) => Cost::of_triangles(tube::count_triangles(tube)),
            Source::Broken(_) => Cost::default(),
        }
    }

    fn decode(&self) -> Shape {
        let mut problems = Tally::default();
        let mesh = match self.source {
            Source::Shell(shell) => self.shell_mesh(shell, &mut problems),
            Source::Tube(tube) => self.tube_mesh(tube, &mut problems),
            Source::Broken(problem) => {
                problems.add(problem);
                None
            }
        };
        Shape { mesh: mesh.map(Arc::new), problems }
    }

    fn shell_mesh(&self, shell: schema::Shell<'_>, problems: &mut Tally) -> Option<Mesh> {
        let (points, triangles) = shell::triangulate(shell, problems);
        let mesh = build(&points, &triangles, problems)?;
        let (min, max) = self.lod_box(&mesh);
        let size = max - min;
        let middle_extent = size.x.min(size.y).max(size.x.max(size.y).min(size.z));
        // The wire runs through the box along its longest side; ties go to x, then y.
        let longest = size.max_position();
        let mut wire = [min * 0.5 + max * 0.5; 2];
        (wire[0][longest], wire[1][longest]) = (min[longest], max[longest]);
        Some(mesh.with_lod(LodShape::new(min, max, middle_extent, [wire])))
    }

    fn tube_mesh(&self, tube: schema::Tube<'_>, problems: &mut Tally) -> Option<Mesh> {
        let surface = tube::tessellate(tube, problems);
        let mesh = build(&surface.points, &surface.triangles, problems)?;
        let (min, max) = self.lod_box(&mesh);
        let lod = LodShape::new(min, max, surface.radius, surface.axis.clone());
        Some(mesh.with_lod(lod).with_tube_axis(surface.axis, surface.radius))
    }

    /// The stored box decides the level of detail even where it is too small, as it does on screen.
    fn lod_box(&self, mesh: &Mesh) -> (Vec3, Vec3) {
        let (min, max) = (Vec3::from(self.representation.min()), self.representation.max().into());
        if Vec3::is_finite(max - min) && min.cmple(max).all() {
            return (min, max);
        }
        (mesh.bounds().min.as_vec3(), mesh.bounds().max.as_vec3())
    }
}

fn build(points: &[Vec3], triangles: &[[u32; 3]], problems: &mut Tally) -> Option<Mesh> {
    if triangles.is_empty() {
        return None;
    }
    // Only a tube so large that its surface overflows f32 gets this far with a bad point.
    Mesh::triangles(points, triangles).inspect_err(|_| problems.add(Problem::NonFinitePoint)).ok()
}
