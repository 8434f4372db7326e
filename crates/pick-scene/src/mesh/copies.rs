//! Meshes that are made from another: moved, thinned, flattened or outlined.

use glam::{DAffine3, DVec3, Vec3};
use rustc_hash::FxHashSet;

use super::{Extras, Mesh, MeshKind, SpriteSize, gather, margin_of};
use crate::SceneError;

impl Mesh {
    /// The same primitives at new places, for a skinned, morphed or edited mesh. Its BVH is refitted and
    /// not built again, which is many times quicker. `indices` has the vertices of each primitive in turn.
    ///
    /// Feature ids and colours stay. Edges, an axis, a grid and a level of detail were of the old places, and go.
    ///
    /// ```
    /// # use pick_scene::*;
    /// let flag = Mesh::triangles(&[[0.0, 0.0, 0.0], [2.0, 0.0, 0.0], [0.0, 1.0, 0.0]], &[[0, 1, 2]])?;
    /// let in_the_wind = flag.refitted(&[[0.0, 0.0, 0.0], [1.5, 0.0, 0.5], [0.0, 1.0, 0.0]], &[0, 1, 2])?;
    /// assert_eq!(in_the_wind.bounds().max.z, 0.5);
    /// # Ok::<(), SceneError>(())
    /// ```
    ///
    /// # Errors
    /// As [`Mesh::triangles`], and if the indices are for another number of primitives.
    pub fn refitted(
        &self,
        positions: &[impl Into<Vec3> + Copy],
        indices: &[u32],
    ) -> Result<Self, SceneError> {
        let sources = || self.source_index.iter().map(|source| source as usize);
        let stride = self.kind.vertex_count();
        // What hidden features have left of a mesh keeps the numbers of the whole.
        if indices.len() != self.vertices.len() || sources().any(|source| source >= self.len()) {
            return Err(SceneError::IndexCount(indices.len(), self.vertices.len()));
        }
        let vertices = match stride {
            3 => gather::<3>(positions, indices.as_chunks().0, sources()),
            2 => gather::<2>(positions, indices.as_chunks().0, sources()),
            _ => gather::<1>(positions, indices.as_chunks().0, sources()),
        }?;
        let tree = self.tree.refitted(&vertices, stride, margin_of(self.size));
        let extras = self.extras.as_deref().map(|own| {
            let (feature_ids, colors) = (own.feature_ids.clone(), own.colors.clone());
            Box::new(Extras { feature_ids, colors, mask: own.mask.clone(), ..Extras::default() })
        });
        let moved =
            Self::of_sorted(self.kind, vertices, self.source_index.clone(), tree, self.size);
        Ok(Self { extras, texture_corners: self.texture_corners.clone(), ..moved })
    }

    /// A copy without the primitives of some features, unless it has none of them. The rest keep
    /// their numbers and their order, so the tree is thinned and not built again.
    pub(crate) fn without_features(&self, hidden: &FxHashSet<u32>) -> Option<Self> {
        let is_shown = |source: u32| self.feature_id(source).is_none_or(|id| !hidden.contains(&id));
        let first_hidden = self.source_index.iter().position(|source| !is_shown(source))?;
        let mut vertices = Vec::with_capacity(self.vertices.len());
        let (mut sources, mut kept_before) = (Vec::with_capacity(self.len()), vec![0]);
        for (position, (source, corners)) in self.primitives().enumerate() {
            if position < first_hidden || is_shown(source) {
                vertices.extend_from_slice(corners);
                sources.push(source);
            }
            kept_before.push(sources.len() as u32);
        }
        let mut extras = self.extras.clone();
        if let Some(extras) = extras.as_mut().filter(|extras| !extras.edges.is_empty()) {
            extras.edges = edges_between(&extras.edges, &vertices);
        }
        let tree = self.tree.thinned(|position| kept_before[position] as usize);
        let left = Self::of_sorted(self.kind, vertices, sources.into(), tree, self.size);
        Some(Self { magnitude: self.magnitude, lod: self.lod.clone(), extras, ..left })
    }

    /// Lines between some ends, each with the number and the feature of one of its own triangles.
    pub(crate) fn lines_beside(&self, ends: &[Vec3], triangles: &[u32]) -> Self {
        let lines = Self::new(MeshKind::Lines, ends, SpriteSize::Pixels([1.0; 2]))
            .expect("there are no more edges than an id pixel can name");
        let beside: Vec<u32> =
            lines.source_index.iter().map(|line| triangles[line as usize]).collect();
        let extras = self.extras.as_deref().map(|own| {
            Box::new(Extras { feature_ids: own.feature_ids.clone(), ..Extras::default() })
        });
        Self { source_index: beside.into(), extras, ..lines }
    }

    /// A copy with `transform` applied to the vertices, for transforms that have no inverse.
    pub(crate) fn baked(&self, transform: &DAffine3) -> Result<Self, SceneError> {
        let apply = |v: Vec3| transform.transform_point3(v.as_dvec3()).as_vec3();
        let stride = self.kind.vertex_count();
        let mut vertices = vec![Vec3::ZERO; self.vertices.len()];
        for (source, corners) in self.primitives() {
            for (slot, &corner) in vertices[source as usize * stride..].iter_mut().zip(corners) {
                *slot = apply(corner);
            }
        }
        if !vertices.iter().all(|v| v.is_finite()) {
            return Err(SceneError::Transform("it moves vertices out of range"));
        }
        let mut extras = self.extras.clone();
        if let Some(extras) = &mut extras {
            extras.grid_step *= (transform.matrix3.abs() * DVec3::ONE).max_element() as f32;
            for segment in extras.edges.iter_mut().chain(&mut extras.tube_axis) {
                *segment = segment.map(apply);
            }
        }
        let texture_corners = self.texture_corners.clone();
        Ok(Self { extras, texture_corners, ..Self::new(self.kind, &vertices, self.size)? })
    }
}

/// The edges of which both ends are among the vertices.
fn edges_between(edges: &[[Vec3; 2]], vertices: &[Vec3]) -> Box<[[Vec3; 2]]> {
    let bits = |vertex: &Vec3| vertex.to_array().map(f32::to_bits);
    let mut lost: FxHashSet<[u32; 3]> = edges.as_flattened().iter().map(bits).collect();
    vertices.iter().for_each(|vertex| _ = lost.remove(&bits(vertex)));
    edges.iter().copied().filter(|edge| !edge.iter().any(|end| lost.contains(&bits(end)))).collect()
}
