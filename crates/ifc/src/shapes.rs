//! Gives repeated shapes one mesh.
//!
//! ifc-lite bakes each occurrence into vertices of its own. A transform from an earlier one is
//! proposed by their placements, if they have one representation, and otherwise by their vertices.
//! Either way the two share a mesh only if that takes every vertex to its twin.

use std::hash::BuildHasher;

use glam::{DAffine3, DMat4, DVec3, Vec3};
use ifc_lite_processing::MeshData;
use pick_scene::{Mesh, SceneError};
use rustc_hash::{FxBuildHasher, FxHashMap};

/// Of a shape's reach from its origin: a few steps of f32, which is how exact its vertices are.
const SAME_SHARE: f64 = 4.0 * f32::EPSILON as f64;
/// How many earlier shapes of one key are tried, so that a crowd of near misses stays linear.
const MOST_TRIED: usize = 4;
/// The low bits of an f32 that a key drops. Twins seldom differ in the rest, and then only go unshared.
const NOISY_BITS: u32 = 12;
/// From here on a step of f32 is a millimetre or more.
const FAR_M: f64 = 8192.0;

/// A baked mesh.
pub(crate) struct Shape {
    positions: Vec<Vec3>,
    pub(crate) triangles: Vec<[u32; 3]>,
    /// The identity of its representation, and `mesh_from_representation`. What has openings has none.
    source: Option<(u128, DAffine3)>,
}

/// The distinct shapes so far.
#[derive(Default)]
pub(crate) struct Shapes {
    pub(crate) list: Vec<Shape>,
    by_key: FxHashMap<u64, Vec<usize>>,
}

impl Shapes {
    /// The position of a shape or its twin in the list, and the transform from that one to it.
    pub(crate) fn add(&mut self, shape: Shape) -> (usize, DAffine3) {
        let keys = shape.keys();
        let alike = keys.iter().flatten().filter_map(|key| self.by_key.get(key));
        let mut tried = alike.flat_map(|positions| positions.iter().rev().take(MOST_TRIED));
        let twin = tried.find_map(|&position| Some((position, shape.fit(&self.list[position])?)));
        twin.unwrap_or_else(|| {
            for key in keys.into_iter().flatten() {
                self.by_key.entry(key).or_default().push(self.list.len());
            }
            self.list.push(shape);
            (self.list.len() - 1, DAffine3::IDENTITY)
        })
    }
}

impl Shape {
    pub(crate) fn new(mesh: &MeshData, project_from_mesh: DAffine3) -> Self {
        let from_rows =
            |rows: &[f64; 16]| DAffine3::from_mat4(DMat4::from_cols_array(rows).transpose());
        let source = mesh.instance.as_ref().map(|own| {
            let chain = [Some(own.transform), own.local_transform, own.canonical_transform];
            let chain = chain.iter().flatten().map(from_rows);
            (
                own.rep_identity,
                chain.fold(project_from_mesh.inverse(), |outer, inner| outer * inner),
            )
        });
        let positions = mesh.positions.as_chunks().0.iter().copied().map(Vec3::from).collect();
        Self { positions, triangles: mesh.indices.as_chunks().0.to_vec(), source }
    }

    pub(crate) fn into_mesh(self) -> Result<Mesh, SceneError> {
        Mesh::triangles(&self.positions, &self.triangles)
    }

    /// Whether it lies far from the origin of its representation, and there on the grid of f32. ifc-lite
    /// builds most solids in f32 and places them afterwards, so map coordinates in a profile are lost.
    pub(crate) fn is_rounded(&self, project_from_mesh: DAffine3) -> bool {
        let own_from_mesh = self.source.map_or(project_from_mesh, |(_, to_mesh)| to_mesh.inverse());
        let coordinates =
            self.points().flat_map(|point| own_from_mesh.transform_point3(point).to_array());
        let mut far = coordinates.filter(|own| own.abs() >= FAR_M).peekable();
        let is_on_grid = |own: f64| {
            (f64::from(own as f32) - own).abs() <= own.abs() * f64::from(f32::EPSILON) / 64.0
        };
        far.peek().is_some() && far.all(is_on_grid)
    }

    fn points(&self) -> impl Iterator<Item = DVec3> {
        self.positions.iter().map(|position| position.as_dvec3())
    }

    /// One for its representation, and one that no move or turn changes.
    fn keys(&self) -> [Option<u64>; 2] {
        let sizes = (self.positions.len(), self.triangles.len());
        let spread = self.points().next().map(|first| {
            let squares: f64 = self.points().map(|point| point.distance_squared(first)).sum();
            // Round sizes are common, and must not lie where the kept bits change.
            ((squares * std::f64::consts::PI) as f32).to_bits() >> NOISY_BITS
        });
        [
            self.source.map(|(identity, _)| FxBuildHasher.hash_one((sizes, identity))),
            spread.map(|spread| FxBuildHasher.hash_one((sizes, spread))),
        ]
    }

    /// `self_from_other`, if they are one shape. The more exact proposals come first.
    fn fit(&self, other: &Self) -> Option<DAffine3> {
        let sizes = |shape: &Self| (shape.positions.len(), shape.triangles.len());
        if sizes(self) != sizes(other) {
            return None;
        }
        let placed = || Some(self.source?.1 * other.source?.1.inverse());
        let moved =
            || Some(DAffine3::from_translation(self.points().next()? - other.points().next()?));
        let turned = || {
            let corners = other.wide_triple()?;
            Some(self.frame(corners)? * other.frame(corners)?.inverse())
        };
        let proposals: [&dyn Fn() -> Option<DAffine3>; 3] = [&placed, &moved, &turned];
        proposals.iter().find_map(|propose| propose().filter(|own| self.is_image_of(other, own)))
    }

    /// Three vertices that lie far apart, so that their rounding turns their frame least.
    fn wide_triple(&self) -> Option<[usize; 3]> {
        let farthest = |distance: &dyn Fn(DVec3) -> f64| {
            self.points().enumerate().max_by(|a, b| distance(a.1).total_cmp(&distance(b.1)))
        };
        let first = self.points().next()?;
        let (end, second) = farthest(&|point| point.distance_squared(first))?;
        let (apex, _) = farthest(&|point| (point - first).cross(second - first).length_squared())?;
        Some([0, end, apex])
    }

    fn frame(&self, corners: [usize; 3]) -> Option<DAffine3> {
        let [first, second, third] = corners.map(|corner| self.positions[corner].as_dvec3());
        let x = (second - first).try_normalize()?;
        let z = x.cross(third - first).try_normalize()?;
        Some(DAffine3::from_cols(x, z.cross(x), z, first))
    }

    fn is_image_of(&self, other: &Self, self_from_other: &DAffine3) -> bool {
        let reach = self.points().map(|point| point.abs().max_element()).fold(0.0, f64::max);
        let is_same_point = |(own, other): (DVec3, DVec3)| {
            own.abs_diff_eq(self_from_other.transform_point3(other), SAME_SHARE * reach)
        };
        // A scene keeps the outside of a mirrored mesh, as ifc-lite has by turning its triangles over.
        let is_mirrored = self_from_other.matrix3.determinant() < 0.0;
        let is_same_triangle = |(own, &[a, b, c]): (&[u32; 3], &[u32; 3])| {
            let [b, c] = if is_mirrored { [c, b] } else { [b, c] };
            [[a, b, c], [b, c, a], [c, a, b]].contains(own)
        };
        self.points().zip(other.points()).all(is_same_point)
            && self.triangles.iter().zip(&other.triangles).all(is_same_triangle)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A tetrahedron with no symmetry, of representation 7.
    fn baked(transform: DAffine3) -> Shape {
        let corners = [DVec3::ZERO, DVec3::X, DVec3::Y * 2.0, DVec3::Z * 3.0];
        let mut triangles = vec![[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]];
        if transform.matrix3.determinant() < 0.0 {
            triangles.iter_mut().for_each(|triangle| triangle.reverse());
        }
        let positions = corners.map(|corner| transform.transform_point3(corner).as_vec3()).into();
        Shape { positions, triangles, source: Some((7, transform)) }
    }

    fn after_the_plain_one(shape: Shape) -> (usize, DAffine3) {
        let mut shapes = Shapes::default();
        shapes.add(baked(DAffine3::IDENTITY));
        shapes.add(shape)
    }

    #[test]
    fn occurrences_of_a_representation_share_however_they_are_placed() {
        let turned = DAffine3::from_rotation_z(0.7);
        for scale in [DVec3::ONE, DVec3::new(2.0, 0.5, 1.0), DVec3::new(-1.0, 1.0, 1.0)] {
            let transform = turned * DAffine3::from_scale(scale);
            assert_eq!(after_the_plain_one(baked(transform)), (0, transform));
        }
    }

    #[test]
    fn a_copy_that_names_no_source_shares_too() {
        let moved = DAffine3::from_translation(DVec3::new(0.5, -1.0, 0.25));
        assert_eq!(after_the_plain_one(Shape { source: None, ..baked(moved) }), (0, moved));
        let turned = moved * DAffine3::from_axis_angle(DVec3::ONE.normalize(), 2.0);
        let (position, found) = after_the_plain_one(Shape { source: None, ..baked(turned) });
        assert!(position == 0 && found.abs_diff_eq(turned, 1e-6));
    }

    #[test]
    fn a_claim_to_be_the_same_is_not_believed() {
        let [mut dented, mut inside_out] = [(); 2].map(|()| baked(DAffine3::IDENTITY));
        dented.positions[3].z += 1e-5;
        inside_out.triangles.iter_mut().for_each(|triangle| triangle.reverse());
        assert_eq!([dented, inside_out].map(|shape| after_the_plain_one(shape).0), [1, 1]);
    }
}
