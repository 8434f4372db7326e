//! Gives repeated shapes one mesh.
//!
//! ifc-lite bakes each occurrence into vertices of its own, and says which representation it came
//! from and how that was placed. That only proposes a transform from an earlier occurrence. The two
//! share a mesh if it takes every vertex to its twin.

use std::hash::BuildHasher;

use glam::{DAffine3, DMat4, DVec3, Vec3};
use ifc_lite_processing::MeshData;
use pick_scene::{Mesh, SceneError};
use rustc_hash::{FxBuildHasher, FxHashMap};

/// Of a shape's reach from its origin: a few steps of f32, which is how exact its vertices are.
const SAME_SHARE: f64 = 4.0 * f32::EPSILON as f64;
/// How many earlier shapes of one key are tried, so that a crowd of near misses stays linear.
const MOST_TRIED: usize = 8;

/// The first occurrence of a shape, as it was baked.
pub(crate) struct Shape {
    positions: Vec<Vec3>,
    pub(crate) triangles: Vec<[u32; 3]>,
    /// To the frame of its representation.
    own_from_mesh: DAffine3,
}

/// A baked mesh.
struct Occurrence<'a> {
    positions: &'a [[f32; 3]],
    triangles: &'a [[u32; 3]],
    project_from_mesh: DAffine3,
    mesh_from_own: DAffine3,
}

#[derive(Default)]
pub(crate) struct Shapes {
    pub(crate) list: Vec<Shape>,
    by_key: FxHashMap<u64, Vec<usize>>,
}

fn from_rows(rows: &[f64; 16]) -> DAffine3 {
    DAffine3::from_mat4(DMat4::from_cols_array(rows).transpose())
}

impl Shapes {
    /// The position of a mesh's shape in the list, and `project_from_shape`.
    pub(crate) fn add(
        &mut self,
        mesh: &MeshData,
        project_from_baked: DAffine3,
    ) -> (usize, DAffine3) {
        let (occurrence, key) = (Occurrence::new(mesh, project_from_baked), key(mesh));
        let alike = self.by_key.entry(key).or_default();
        let twin = alike.iter().rev().take(MOST_TRIED).find_map(|&index| {
            Some((index, occurrence.project_from_mesh * occurrence.fit(&self.list[index])?))
        });
        twin.unwrap_or_else(|| {
            alike.push(self.list.len());
            self.list.push(Shape {
                positions: occurrence.positions.iter().copied().map(Vec3::from).collect(),
                triangles: occurrence.triangles.to_vec(),
                own_from_mesh: occurrence.mesh_from_own.inverse(),
            });
            (self.list.len() - 1, occurrence.project_from_mesh)
        })
    }
}

/// The same for any two meshes that may be one shape.
fn key(mesh: &MeshData) -> u64 {
    let identity = mesh.instance.as_ref().map(|instance| instance.rep_identity);
    FxBuildHasher.hash_one((identity, mesh.positions.len(), mesh.indices.len()))
}

impl<'a> Occurrence<'a> {
    fn new(mesh: &'a MeshData, project_from_baked: DAffine3) -> Self {
        let positions: &[[f32; 3]] = mesh.positions.as_chunks().0;
        let project_from_mesh = project_from_baked * DAffine3::from_translation(mesh.origin.into());
        let mesh_from_own = match &mesh.instance {
            Some(instance) => {
                let inner = [instance.local_transform, instance.canonical_transform];
                let inner: DAffine3 =
                    inner.iter().flatten().map(from_rows).fold(DAffine3::IDENTITY, |a, b| a * b);
                project_from_mesh.inverse() * from_rows(&instance.transform) * inner
            }
            // What has openings comes with no transform, but may be repeated on the next storey.
            None => {
                let first = Vec3::from(positions.first().copied().unwrap_or_default());
                DAffine3::from_translation(first.as_dvec3())
            }
        };
        Self { positions, triangles: mesh.indices.as_chunks().0, project_from_mesh, mesh_from_own }
    }

    /// `mesh_from_shape`, if it is that shape.
    fn fit(&self, shape: &Shape) -> Option<DAffine3> {
        let mesh_from_shape = self.mesh_from_own * shape.own_from_mesh;
        // A scene keeps the outside of a mirrored mesh, and ifc-lite has turned its triangles over.
        let is_mirrored = mesh_from_shape.matrix3.determinant() < 0.0;
        let is_same_triangle = |(own, &[a, b, c]): (&[u32; 3], &[u32; 3])| {
            let [a, b, c] = if is_mirrored { [a, c, b] } else { [a, b, c] };
            [[a, b, c], [b, c, a], [c, a, b]].contains(own)
        };
        let points = || self.positions.iter().map(|own| Vec3::from(*own).as_dvec3());
        let reach = points().map(|point| point.abs().max_element()).fold(0.0, f64::max);
        let is_same_point = |(own, other): (DVec3, &Vec3)| {
            own.abs_diff_eq(mesh_from_shape.transform_point3(other.as_dvec3()), SAME_SHARE * reach)
        };
        let sizes = (self.positions.len(), self.triangles.len());
        (sizes == (shape.positions.len(), shape.triangles.len())
            && points().zip(&shape.positions).all(is_same_point)
            && self.triangles.iter().zip(&shape.triangles).all(is_same_triangle))
        .then_some(mesh_from_shape)
    }
}

impl Shape {
    pub(crate) fn into_mesh(self) -> Result<Mesh, SceneError> {
        Mesh::triangles(&self.positions, &self.triangles)
    }
}
