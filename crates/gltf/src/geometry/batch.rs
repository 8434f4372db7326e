//! Gathers primitives that can be drawn as one, and makes a scene mesh of them.

use std::ops::Range;
use std::sync::Arc;

use glam::{DVec2, DVec3, Vec2, Vec3};
use pick_scene::{AlphaMask, AlphaTexture, Material, Mesh};

use super::annotations::{authored_edges, states_every_side};
use super::mask::Mask;
use super::material::Look;
use super::source::Source;
use super::vertices::{Fault, Vertices};
use crate::budget::Budget;
use crate::data::Array;
use crate::error::{Result, invalid};
use crate::features::{FeatureIds, NO_FEATURE};
use crate::properties::Table;

/// glTF leaves both sizes to the viewer. These can be hit with a mouse.
const LINE_WIDTH_PX: f32 = 2.0;
pub(super) const POINT_SIZE_PX: f32 = 4.0;

pub(crate) const CORNER_BYTES: u64 = size_of::<Vec3>() as u64;

/// One scene mesh of a glTF mesh.
pub(crate) struct Part {
    pub(crate) mesh: Arc<Mesh>,
    pub(crate) material: Material,
    /// The point that the mesh's f32 positions are measured from.
    pub(crate) origin: DVec3,
    /// That of the mesh's feature ids.
    pub(crate) table: Option<Table>,
    /// About what a copy of the mesh would take.
    pub(crate) bytes: u64,
}

/// How many elements and authored edges were dropped, by cause.
#[derive(Default)]
pub(super) struct Losses([u64; 3]);

impl Losses {
    pub(super) fn causes(&self) -> impl Iterator<Item = (u64, &'static str)> {
        let causes = [
            (Fault::StrayIndex, "a vertex index is out of range"),
            (Fault::StrayJoint, "a joint index is out of range"),
            (Fault::NotFinite, "a position is NaN, infinite or beyond 1e15"),
        ];
        causes.into_iter().map(|(f, cause)| (self.0[f as usize], cause)).filter(|(n, _)| *n > 0)
    }

    /// Appends the positions of all `corners`, or of none.
    fn append(&mut self, corners: &[u32], vertices: &Vertices, points: &mut Vec<DVec3>) -> bool {
        let start = points.len();
        let outcome =
            corners.iter().try_for_each(|&v| vertices.position(v).map(|p| points.push(p)));
        if let Err(fault) = outcome {
            points.truncate(start);
            self.0[fault as usize] += 1;
        }
        outcome.is_ok()
    }
}

/// What a primitive's vertices have beside their positions. A fault in one of these costs only that.
pub(super) struct Trimmings<'a> {
    pub(super) feature_ids: Option<FeatureIds<'a>>,
    pub(super) texture_coordinates: Option<Array<'a>>,
    pub(super) mask: Option<Mask<'a>>,
    pub(super) color: [u8; 4],
}

pub(super) struct Batch {
    corners_per_element: usize,
    look: Look,
    corners: Vec<DVec3>,
    edge_ends: Vec<DVec3>,
    /// The runs of triangles that have no edges but those.
    hidden_sides: Vec<Range<u32>>,
    /// The coarsest of its primitives'.
    grid_step: f64,
    /// Empty until a primitive has ids.
    feature_ids: Vec<u32>,
    /// Likewise, for each corner: its texture coordinates, and what it brings to a mask.
    texture_corners: Vec<Vec2>,
    mask_corners: Vec<Vec3>,
    /// The texture and the cutoff, which its primitives share.
    mask: Option<(Option<AlphaTexture>, f64)>,
    color_runs: Vec<(u32, [u8; 4])>,
    pub(super) table: Option<Table>,
}

impl Batch {
    pub(super) fn new(corners_per_element: usize, look: Look) -> Self {
        Self {
            corners_per_element,
            look,
            corners: Vec::new(),
            edge_ends: Vec::new(),
            hidden_sides: Vec::new(),
            grid_step: 0.0,
            feature_ids: Vec::new(),
            texture_corners: Vec::new(),
            mask_corners: Vec::new(),
            mask: None,
            color_runs: Vec::new(),
            table: None,
        }
    }

    fn len(&self) -> usize {
        self.corners.len() / self.corners_per_element
    }

    pub(super) fn add(
        &mut self,
        source: &Source,
        vertices: &Vertices,
        corners: &[u32],
        Trimmings { feature_ids, texture_coordinates, mask, color }: Trimmings,
        budget: &Budget,
    ) -> Result<Losses> {
        let is_surface = self.corners_per_element == 3;
        let edges = if is_surface { authored_edges(source, corners)? } else { Vec::new() };
        budget.kept_bytes.charge(edges.len() as u64 * CORNER_BYTES)?;
        // Thousands of morph targets can name one accessor, so each use counts as data.
        let reads =
            ((corners.len() + edges.len()) as u64).saturating_mul(vertices.extra_arrays() as u64);
        source.data.decoded_bytes.charge(reads)?;

        let first = self.len();
        let mut losses = Losses::default();
        self.corners.reserve(corners.len());
        let elements = corners.chunks_exact(self.corners_per_element);
        let kept: Vec<&[u32]> = elements
            .filter(|element| losses.append(element, vertices, &mut self.corners))
            .collect();
        let (kept_corners, first_corner) =
            (kept.iter().copied().flatten().copied(), first * self.corners_per_element);
        if let Some(ids) = feature_ids {
            self.feature_ids.resize(first, NO_FEATURE);
            self.feature_ids
                .extend(kept.iter().map(|element| ids.at(element[0]).unwrap_or(NO_FEATURE)));
        }
        if let Some(array) = texture_coordinates {
            self.texture_corners.resize(first_corner, Vec2::NAN);
            let at =
                |vertex: u32| array.get(vertex).map_or(Vec2::NAN, |own| DVec2::from(own).as_vec2());
            self.texture_corners.extend(kept_corners.clone().map(at));
        }
        if let Some(mask) = mask {
            self.mask_corners.resize(first_corner, Vec3::NAN);
            self.mask_corners.extend(kept_corners.map(|vertex| mask.at(vertex)));
            self.mask = Some((mask.texture, mask.cutoff));
        }
        for edge in edges.chunks_exact(2) {
            losses.append(edge, vertices, &mut self.edge_ends);
        }
        if is_surface && states_every_side(source) {
            self.hidden_sides.push(first as u32..self.len() as u32);
        }
        self.grid_step = self.grid_step.max(vertices.grid_step(source));
        let current = self.color_runs.last().map_or(self.look.color, |run| run.1);
        if self.len() > first && color != current {
            self.color_runs.push((first as u32, color));
        }
        Ok(losses)
    }

    /// Swaps front and back.
    pub(super) fn turn_over(&mut self) {
        self.corners.chunks_exact_mut(self.corners_per_element).for_each(<[DVec3]>::reverse);
        self.texture_corners.chunks_exact_mut(3).for_each(<[Vec2]>::reverse);
        self.mask_corners.chunks_exact_mut(3).for_each(<[Vec3]>::reverse);
    }

    /// Stored positions are kept bit for bit. Computed ones are measured from their middle, where
    /// f32 is finest.
    fn origin(&self) -> DVec3 {
        if self.corners.iter().all(|p| p.as_vec3().as_dvec3() == *p) {
            return DVec3::ZERO;
        }
        let empty = (DVec3::INFINITY, DVec3::NEG_INFINITY);
        let (min, max) = self.corners.iter().fold(empty, |(lo, hi), &p| (lo.min(p), hi.max(p)));
        min.midpoint(max)
    }

    pub(super) fn finish(mut self) -> Result<Option<Part>> {
        if self.corners.is_empty() {
            return Ok(None);
        }
        let origin = self.origin();
        let count = u32::try_from(self.corners.len())
            .map_err(|_| invalid!("it has more than {} corners", u32::MAX))?;
        let local = |point: DVec3| (point - origin).as_vec3();
        let positions: Vec<Vec3> = self.corners.iter().copied().map(local).collect();
        drop(self.corners);
        let points = positions.len() + self.edge_ends.len();
        let bytes = size_of::<Mesh>() as u64 + points as u64 * CORNER_BYTES;
        let indices: Vec<u32> = (0..count).collect();
        let refused = |cause| invalid!("{cause}");
        let mut mesh = match self.corners_per_element {
            1 => Mesh::points(&positions, POINT_SIZE_PX),
            2 => Mesh::lines(&positions, indices.as_chunks().0, LINE_WIDTH_PX),
            _ => Mesh::triangles(&positions, indices.as_chunks().0),
        }
        .map_err(refused)?
        .with_grid_step(self.grid_step as f32);
        if !self.hidden_sides.is_empty() {
            mesh = mesh.with_hidden_sides(self.hidden_sides);
        }
        if !self.edge_ends.is_empty() {
            let edges = self.edge_ends.as_chunks().0.iter();
            mesh = mesh.with_edges(edges.map(|ends| ends.map(local)));
        }
        if !self.feature_ids.is_empty() {
            self.feature_ids.resize(mesh.len(), NO_FEATURE);
            mesh = mesh.with_feature_ids(self.feature_ids).map_err(refused)?;
        }
        if !self.texture_corners.is_empty() {
            mesh = mesh.with_texture_corners(self.texture_corners.as_chunks().0.into());
        }
        let is_clear = |corner: &Vec3, cutoff: f64| f64::from(corner.z) < cutoff;
        if let Some((texture, cutoff)) = self.mask
            && (texture.is_some() || self.mask_corners.iter().any(|own| is_clear(own, cutoff)))
        {
            self.mask_corners.resize(positions.len(), Vec3::NAN);
            mesh = mesh.with_mask(AlphaMask {
                texture,
                corners: self.mask_corners.as_chunks().0.into(),
                cutoff,
            });
        }
        if !self.color_runs.is_empty() {
            mesh = mesh.with_colors(self.color_runs);
        }
        let material = Material::new(self.look.color).with_two_sided(self.look.two_sided);
        Ok(Some(Part { mesh: Arc::new(mesh), material, origin, table: self.table, bytes }))
    }
}

#[cfg(test)]
mod tests {
    use pick_scene::Limits;
    use serde_json::json;

    use super::*;
    use crate::address::Address;
    use crate::data::Data;
    use crate::geometry::{Plan, Supplies};
    use crate::json::Int;
    use crate::source::Place;
    use crate::tests::compression::draco_quad;
    use crate::tests::file::{File, SQUARE};
    use crate::warnings::Warnings;
    use crate::{NoResolver, Resolver};

    fn batch_of(file: &File) -> Batch {
        let document = crate::json::parse(&file.gltf()).unwrap();
        let (resolver, limits): (&dyn Resolver, _) = (&NoResolver, Limits::default());
        let (address, budget) = (Address::default(), Budget::new(&limits));
        let data =
            Data::new(&document, None, Place { source: &resolver, address: &address }, &limits);
        let plan = Plan::new(&data, Int(0)).unwrap();
        plan.gather(&Supplies::new(&data, &budget), &[], None, &mut Warnings::default())
            .unwrap()
            .remove(0)
    }

    fn edges_of(file: &File) -> Vec<[usize; 2]> {
        let vertex =
            |end: DVec3| SQUARE.iter().position(|p| *p == end.as_vec3().to_array()).unwrap();
        batch_of(file).edge_ends.as_chunks().0.iter().map(|ends| ends.map(vertex)).collect()
    }

    #[test]
    fn edge_visibility_gives_the_hard_edges_only() {
        for (bytes, edges) in
            [([18, 2], vec![[0, 1], [2, 3]]), ([226, 2], vec![[0, 1], [2, 0], [0, 2], [2, 3]])]
        {
            let mut file = File::square();
            let visibility = file.bytes(&bytes);
            file.primitive()["extensions"] =
                json!({"EXT_mesh_primitive_edge_visibility": {"visibility": visibility}});
            assert_eq!(edges_of(&file), edges);
        }
    }

    #[test]
    fn the_step_of_dracos_grid_is_told_from_the_decoded_positions() {
        let corners =
            [[0.0, 0.0, 0.0], [3.0, 0.137, 0.411], [2.519, 1.733, 0.958], [0.271, 1.307, 0.649]];
        for bits in [10, 11, 14] {
            let step = batch_of(&draco_quad(&corners, 7, bits)).grid_step;
            assert!((step * (2_f64.powi(bits) - 1.0) - 3.0).abs() < 1e-5, "{bits} bits: {step}");
        }
        assert_eq!(batch_of(&File::square()).grid_step, 0.0);
    }

    #[test]
    fn line_strings_restart_and_outlines_pair_up() {
        let mut file = File::square();
        let (strings, outline) = (file.bytes(&[0, 1, 2, 255, 3, 0]), file.bytes(&[1, 3, 0, 9]));
        file.primitive()["extensions"] = json!({
            "EXT_mesh_primitive_edge_visibility": {"lineStrings": [{"indices": strings}]},
            "CESIUM_primitive_outline": {"indices": outline},
        });
        assert_eq!(edges_of(&file), [[1, 3], [0, 1], [1, 2], [3, 0]]);
    }

    #[test]
    fn feature_ids_stay_with_their_triangles_across_primitives_and_losses() {
        let mut file = File::square();
        let plain = file.primitive().clone();
        let (ids, floats) =
            (file.bytes(&[7, 8, 9, 5]), file.floats(&[[2.9999], [4.0], [0.0], [0.0]]));
        let indices = file.bytes(&[0, 1, 2, 2, 3, 77, 1, 2, 3, 3, 0, 1]);
        let with_features = |attributes, sets| {
            json!({
                "attributes": attributes, "indices": indices,
                "extensions": {"EXT_mesh_features": {"featureIds": sets}},
            })
        };
        file.json["meshes"][0]["primitives"] = json!([
            plain,
            with_features(
                json!({"POSITION": 0, "_FEATURE_ID_1": ids}),
                json!([{"texture": {"index": 0}}, {"attribute": 1, "nullFeatureId": 8}]),
            ),
            with_features(json!({"POSITION": 0}), json!([{"featureCount": 4}])),
            {"attributes": {"POSITION": 0, "_BATCHID": floats}, "indices": indices},
            plain,
        ]);
        const NONE: u32 = NO_FEATURE;
        assert_eq!(batch_of(&file).feature_ids, [NONE, NONE, 7, NONE, 5, 0, 1, 3, 3, 4, 0]);
        assert_eq!(file.model().triangle_count(), 13);
    }
}
