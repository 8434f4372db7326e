//! Immutable geometry, shared between instances.
//!
//! Primitives are stored unindexed, in the order of their tree's leaves, so that a leaf is one run
//! of memory and 32 neighbours are a cluster to upload.

mod copies;

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use glam::{Vec2, Vec3};
use pick_core::memory::Memo;
use pick_core::pixel::PRIMITIVE_BITS;
use pick_geometry::bvh::{Bvh, first_non_finite};
use pick_geometry::order::sort_rising;
use pick_geometry::outlines::Outlines;
use pick_geometry::parts::Parts;
use pick_geometry::shape::{Solid, Survey};
use pick_geometry::tolerance::BOX_PADDING_SHARE;

use crate::indices::Indices;
use crate::presence::Presence;
use crate::transform::finite_segments;
use crate::{Aabb, AlphaMask, LodShape, SceneError};

/// What a mesh is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MeshKind {
    /// Three vertices each.
    Triangles,
    /// Two vertices each, with a width in pixels.
    Lines,
    /// Squares with a size in pixels.
    Points,
    /// Rectangles that face the screen.
    Sprites,
}

impl MeshKind {
    pub(crate) const fn vertex_count(self) -> usize {
        match self {
            Self::Triangles => 3,
            Self::Lines => 2,
            Self::Points | Self::Sprites => 1,
        }
    }
}

/// The width and height of a sprite.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum SpriteSize {
    /// The same on screen at any distance.
    Pixels([f32; 2]),
    /// In the mesh's units, so smaller with distance.
    World([f32; 2]),
}

impl SpriteSize {
    /// How far past its vertices something of this size can reach on screen, beyond its box. Never 0.
    pub(crate) fn reach_px(self) -> f32 {
        match self {
            Self::Pixels(sides) => Vec2::from(sides).length() / 2.0,
            Self::World(_) => f32::MIN_POSITIVE,
        }
    }
}

/// What few meshes have.
#[derive(Clone, Debug, Default)]
struct Extras {
    edges: Box<[[Vec3; 2]]>,
    /// Runs of triangles, by their position in the list given, whose sides are no edges.
    hidden_sides: Box<[Range<u32>]>,
    grid_step: f32,
    tube_axis: Box<[[Vec3; 2]]>,
    tube_radius: f32,
    feature_ids: Box<[u32]>,
    colors: Box<[(u32, [u8; 4])]>,
    mask: Option<AlphaMask>,
}

/// Triangles, lines, points or sprites in their own frame, indexed for picking.
///
/// Vertices are f32. For geometry far from the origin, put the offset in the f64 transform that
/// places the mesh.
///
/// ```
/// # use {pick_core::*, pick_scene::*};
/// let corners = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0], [0.0, 1.0, 0.0]];
/// let square = Mesh::triangles(&corners, &[[0, 1, 2], [0, 2, 3]])?;
/// assert_eq!((square.kind(), square.len(), square.is_empty()), (MeshKind::Triangles, 2, false));
/// assert!(square.primitives().all(|(_, vertices)| vertices.len() == 3));
///
/// let outline = Mesh::line_loop(&corners, 2.0)?;
/// let cross = Mesh::lines(&corners, &[[0, 2], [1, 3]], 1.0)?;
/// let handles = Mesh::points(&corners, 8.0)?;
/// let labels = Mesh::sprites(&corners, SpriteSize::Pixels([60.0, 20.0]))?;
/// assert_eq!(handles.stroke_size(), Some(SpriteSize::Pixels([8.0; 2])));
/// # Ok::<(), SceneError>(())
/// ```
#[derive(Debug)]
pub struct Mesh {
    /// Unique in the process, so that caches can outlive the mesh.
    pub(crate) key: u64,
    pub(crate) presence: Presence,
    kind: MeshKind,
    pub(crate) vertices: Box<[Vec3]>,
    /// For each stored primitive, its position in the list given.
    pub(crate) source_index: Indices,
    pub(crate) tree: Bvh,
    bounds: Aabb,
    /// No coordinate is larger.
    pub(crate) magnitude: f64,
    /// Of a line, point or sprite.
    pub(crate) size: SpriteSize,
    pub(crate) outlines: Outlines,
    lod: Option<LodShape>,
    extras: Option<Box<Extras>>,
    /// For each triangle, in the order given. They change no answer, so copies need not share them.
    texture_corners: Option<Arc<Vec<[Vec2; 3]>>>,
    /// Taken when it is first traced.
    pub(crate) survey: Memo<Survey>,
    /// What [`Mesh::parts`] and [`Mesh::centre_reach`] give.
    pub(crate) parts: Memo<Arc<Parts>>,
    pub(crate) centre_reach: Memo<Option<f32>>,
    /// Found when it is first capped or measured.
    pub(crate) solid: Memo<Box<Solid>>,
    /// Made when a wireframe view first reaches it.
    pub(crate) wireframe: Memo<Box<Mesh>>,
}

impl Mesh {
    /// Triangles, counter-clockwise seen from the front.
    ///
    /// # Errors
    /// If an index is out of range, or a vertex in use is not finite.
    pub fn triangles(
        positions: &[impl Into<Vec3> + Copy],
        indices: &[[u32; 3]],
    ) -> Result<Self, SceneError> {
        let vertices = gather(positions, indices, 0..indices.len())?;
        Self::new(MeshKind::Triangles, &vertices, SpriteSize::Pixels([1.0; 2]))
    }

    /// Separate segments. Each covers a rectangle `width_px` wide, half a width past each end.
    ///
    /// # Errors
    /// As [`Mesh::triangles`], and if the width is not above 0.
    pub fn lines(
        positions: &[impl Into<Vec3> + Copy],
        indices: &[[u32; 2]],
        width_px: f32,
    ) -> Result<Self, SceneError> {
        let vertices = gather(positions, indices, 0..indices.len())?;
        Self::new(MeshKind::Lines, &vertices, SpriteSize::Pixels([width_px; 2]))
    }

    /// A line through the positions in order.
    ///
    /// # Errors
    /// As [`Mesh::lines`].
    pub fn line_strip(
        positions: &[impl Into<Vec3> + Copy],
        width_px: f32,
    ) -> Result<Self, SceneError> {
        let indices: Vec<[u32; 2]> = (1..positions.len() as u32).map(|i| [i - 1, i]).collect();
        Self::lines(positions, &indices, width_px)
    }

    /// A line through the positions in order, and back to the first.
    ///
    /// # Errors
    /// As [`Mesh::lines`].
    pub fn line_loop(
        positions: &[impl Into<Vec3> + Copy],
        width_px: f32,
    ) -> Result<Self, SceneError> {
        let count = positions.len() as u32;
        let indices: Vec<[u32; 2]> = (0..count).map(|i| [i, (i + 1) % count]).collect();
        Self::lines(positions, &indices, width_px)
    }

    /// Points, each a square `size_px` wide on screen.
    ///
    /// # Errors
    /// If a position is not finite, or the size is not above 0.
    pub fn points(positions: &[impl Into<Vec3> + Copy], size_px: f32) -> Result<Self, SceneError> {
        let vertices = each_vertex(positions)?;
        Self::new(MeshKind::Points, &vertices, SpriteSize::Pixels([size_px; 2]))
    }

    /// Rectangles that face the screen, centred on the positions.
    ///
    /// # Errors
    /// As [`Mesh::points`].
    pub fn sprites(
        positions: &[impl Into<Vec3> + Copy],
        size: SpriteSize,
    ) -> Result<Self, SceneError> {
        let vertices = each_vertex(positions)?;
        Self::new(MeshKind::Sprites, &vertices, size)
    }

    fn new(kind: MeshKind, vertices: &[Vec3], size: SpriteSize) -> Result<Self, SceneError> {
        let stride = kind.vertex_count();
        if vertices.len() / stride >= 1 << PRIMITIVE_BITS {
            return Err(SceneError::TooManyPrimitives(vertices.len() / stride));
        }
        let (SpriteSize::Pixels(sides) | SpriteSize::World(sides)) = size;
        if let Some(&side) = sides.iter().find(|side| !(side.is_finite() && **side > 0.0)) {
            return Err(SceneError::Size(side));
        }
        let (tree, sorted, order) = Bvh::over_primitives(vertices, stride, margin_of(size));
        Ok(Self::of_sorted(kind, sorted, order.into(), tree, size))
    }

    /// Of primitives that are in the order of a tree over them.
    fn of_sorted(
        kind: MeshKind,
        vertices: Vec<Vec3>,
        source_index: Indices,
        tree: Bvh,
        size: SpriteSize,
    ) -> Self {
        static NEXT_KEY: AtomicU64 = AtomicU64::new(0);
        let bounds = Aabb::around_vertices(&vertices).grown(margin_of(size).into());
        Self {
            key: NEXT_KEY.fetch_add(1, Ordering::Relaxed),
            presence: Presence::default(),
            kind,
            bounds,
            magnitude: bounds.min.abs().max(bounds.max.abs()).max_element(),
            vertices: vertices.into(),
            source_index,
            tree,
            size,
            outlines: Outlines::default(),
            lod: None,
            extras: None,
            texture_corners: None,
            survey: Memo::default(),
            parts: Memo::default(),
            centre_reach: Memo::default(),
            solid: Memo::default(),
            wireframe: Memo::default(),
        }
    }

    /// Adds edges to snap to, beside those that the shape itself has.
    ///
    /// ```
    /// # use pick_scene::*;
    /// # let corners = [[0.0, 0.0, 0.0], [0.0, 0.0, 6.0], [8.0, 0.0, 6.0], [8.0, 0.0, 0.0]];
    /// # let floor = Mesh::triangles(&corners, &[[0, 1, 2], [0, 2, 3]])?;
    /// let with_joint = floor.with_edges([[[0.0, 0.0, 3.0], [8.0, 0.0, 3.0]]]);
    /// # Ok::<(), SceneError>(())
    /// ```
    #[must_use]
    pub fn with_edges(mut self, edges: impl IntoIterator<Item = [impl Into<Vec3>; 2]>) -> Self {
        self.extras.get_or_insert_default().edges = finite_segments(edges);
        self
    }

    /// Says that some runs of triangles, in rising order, have only the edges that
    /// [`Mesh::with_edges`] gives them.
    #[doc(hidden)]
    #[must_use]
    pub fn with_hidden_sides(mut self, triangles: Vec<Range<u32>>) -> Self {
        self.extras.get_or_insert_default().hidden_sides = triangles.into();
        self
    }

    /// Says that the vertices were rounded to a grid, so that faces and circles are found although
    /// they miss them by as much. A step that is not a number above 0 says nothing.
    ///
    /// ```
    /// # use pick_scene::*;
    /// # let corners = [[0.0, 0.0, 0.0], [0.0, 0.0, 6.0], [8.0, 0.0, 6.0]];
    /// let in_whole_millimetres = Mesh::triangles(&corners, &[[0, 1, 2]])?.with_grid_step(0.001);
    /// # Ok::<(), SceneError>(())
    /// ```
    #[must_use]
    pub fn with_grid_step(mut self, step: f32) -> Self {
        if step > 0.0 && step.is_finite() {
            self.extras.get_or_insert_default().grid_step = step;
        }
        self
    }

    /// Marks the mesh as a tube: its facets are no edges however coarse, and its axis is a centre.
    ///
    /// ```
    /// # use pick_scene::*;
    /// # let ring = [[0.008, 0.0], [-0.004, -0.007], [-0.004, 0.007]];
    /// # let corners = [0.0, 3.0].map(|y| ring.map(|[x, z]| [x, y, z])).concat();
    /// # let sides = [[0, 1, 4], [0, 4, 3], [1, 2, 5], [1, 5, 4], [2, 0, 3], [2, 3, 5]];
    /// # let prism = Mesh::triangles(&corners, &sides)?;
    /// let rebar = prism.with_tube_axis([[[0.0, 0.0, 0.0], [0.0, 3.0, 0.0]]], 0.008);
    /// # Ok::<(), SceneError>(())
    /// ```
    #[must_use]
    pub fn with_tube_axis(
        mut self,
        axis: impl IntoIterator<Item = [impl Into<Vec3>; 2]>,
        radius: f32,
    ) -> Self {
        let extras = self.extras.get_or_insert_default();
        (extras.tube_axis, extras.tube_radius) = (finite_segments(axis), radius.max(0.0));
        self
    }

    /// Gives each primitive the feature id that its hits carry. `u32::MAX` is none.
    ///
    /// ```
    /// # use {pick_core::*, pick_scene::*};
    /// let trees = Mesh::points(&[[0.0; 3], [5.0; 3]], 4.0)?.with_feature_ids(vec![17, u32::MAX])?;
    /// assert_eq!([0, 1].map(|primitive| trees.feature_id(primitive)), [Some(17), None]);
    /// # Ok::<(), SceneError>(())
    /// ```
    ///
    /// # Errors
    /// Unless there is one for each primitive.
    pub fn with_feature_ids(mut self, ids: Vec<u32>) -> Result<Self, SceneError> {
        if ids.len() != self.len() {
            return Err(SceneError::FeatureIdCount(ids.len(), self.len()));
        }
        self.extras.get_or_insert_default().feature_ids = ids.into();
        Ok(self)
    }

    /// Colours runs of primitives, each from its first one on, in place of the material's colour.
    ///
    /// ```
    /// # use {pick_core::*, pick_scene::*};
    /// let red = [255, 0, 0, 255];
    /// let marks = Mesh::points(&[[0.0; 3], [1.0; 3], [2.0; 3]], 4.0)?.with_colors(vec![(1, red)]);
    /// assert_eq!([0, 1, 2].map(|primitive| marks.color_of(primitive)), [None, Some(red), Some(red)]);
    /// # Ok::<(), SceneError>(())
    /// ```
    #[must_use]
    pub fn with_colors(mut self, mut runs: Vec<(u32, [u8; 4])>) -> Self {
        sort_rising(&mut runs, |run| run.0.into());
        self.extras.get_or_insert_default().colors = runs.into();
        self
    }

    /// Gives the corners of each triangle their texture coordinates.
    #[doc(hidden)]
    #[must_use]
    pub fn with_texture_corners(self, corners: Vec<[Vec2; 3]>) -> Self {
        Self { texture_corners: Some(Arc::new(corners)), ..self }
    }

    /// Cuts holes in its triangles. The mask must have corners for each.
    #[doc(hidden)]
    #[must_use]
    pub fn with_mask(mut self, mask: AlphaMask) -> Self {
        assert_eq!(mask.corners.len(), self.len());
        self.extras.get_or_insert_default().mask = Some(mask);
        self
    }

    /// Lets a model's level-of-detail rule replace the mesh.
    #[must_use]
    pub fn with_lod(self, lod: LodShape) -> Self {
        Self { lod: Some(lod), ..self }
    }

    /// What it is made of.
    pub const fn kind(&self) -> MeshKind {
        self.kind
    }

    /// How many primitives it has.
    pub fn len(&self) -> usize {
        self.source_index.len()
    }

    /// Whether it has none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Each primitive's position in the list given, and its vertices. Neighbours come together.
    pub fn primitives(&self) -> impl Iterator<Item = (u32, &[Vec3])> {
        self.source_index.iter().zip(self.vertices.chunks_exact(self.kind.vertex_count()))
    }

    /// The colour that [`Mesh::with_colors`] gave a primitive.
    pub fn color_of(&self, primitive: u32) -> Option<[u8; 4]> {
        let runs = &self.extras.as_ref()?.colors;
        Some(runs[runs.partition_point(|run| run.0 <= primitive).checked_sub(1)?].1)
    }

    /// The size of its lines, points or sprites. `None` for triangles.
    pub fn stroke_size(&self) -> Option<SpriteSize> {
        (self.kind != MeshKind::Triangles).then_some(self.size)
    }

    /// Whether an alpha mask cuts holes in its triangles.
    #[doc(hidden)]
    #[inline]
    pub fn is_masked(&self) -> bool {
        self.mask().is_some()
    }

    /// What stands in for it at a low level of detail.
    pub const fn lod(&self) -> Option<&LodShape> {
        self.lod.as_ref()
    }

    /// Holds every primitive.
    pub const fn bounds(&self) -> Aabb {
        self.bounds
    }

    /// About how much memory it holds once it is in a model, without its mask's image.
    #[doc(hidden)]
    pub fn byte_len(&self) -> usize {
        let extras = self.extras.as_deref().map_or(0, |own| {
            let mask = own.mask.as_ref().map_or(0, |mask| size_of_val(&*mask.corners));
            size_of_val(own)
                + size_of_val(&*own.edges)
                + size_of_val(&*own.feature_ids)
                + size_of_val(&*own.colors)
                + mask
        });
        size_of::<Self>()
            + size_of_val(&*self.vertices)
            + self.len() * size_of::<u32>()
            + self.tree.heap_bytes()
            + self.parts().map_or(0, |parts| parts.heap_bytes())
            + self.texture_corners.as_deref().map_or(0, |corners| size_of_val(&corners[..]))
            + extras
    }

    /// Whether another has the same primitives, and neither has more than those.
    pub(crate) fn is_copy_of(&self, other: &Self) -> bool {
        let is_plain = |mesh: &Self| mesh.extras.is_none() && mesh.kind == self.kind;
        self.key == other.key
            || (is_plain(self) && is_plain(other) && self.vertices == other.vertices)
    }

    /// By how much a box of it is grown, so that it holds what is rounded and is never flat.
    pub(crate) fn padding(&self) -> f64 {
        BOX_PADDING_SHARE * self.magnitude + f64::from(f32::MIN_POSITIVE)
    }

    /// Holds the wires too.
    pub(crate) fn drawn_bounds(&self) -> Aabb {
        let wires = self.lod.iter().flat_map(|lod| lod.wires().as_flattened());
        self.bounds.union(Aabb::around(wires.map(|end| end.as_dvec3())))
    }

    /// The feature id that [`Mesh::with_feature_ids`] gave a primitive.
    pub fn feature_id(&self, primitive: u32) -> Option<u32> {
        let id = *self.extras.as_ref()?.feature_ids.get(primitive as usize)?;
        (id != u32::MAX).then_some(id)
    }

    /// Whether [`Mesh::with_feature_ids`] gave it any.
    pub(crate) fn has_feature_ids(&self) -> bool {
        self.extras.as_ref().is_some_and(|extras| !extras.feature_ids.is_empty())
    }

    /// What [`Mesh::with_texture_corners`] gave a triangle.
    pub(crate) fn texture_corners(&self, primitive: u32) -> Option<[Vec2; 3]> {
        self.texture_corners.as_ref()?.get(primitive as usize).copied()
    }

    /// What [`Mesh::with_mask`] gave it.
    #[inline]
    pub(crate) fn mask(&self) -> Option<&AlphaMask> {
        self.extras.as_ref()?.mask.as_ref()
    }

    /// What [`Mesh::with_edges`] gave it.
    pub(crate) fn authored_edges(&self) -> &[[Vec3; 2]] {
        self.extras.as_ref().map_or(&[], |extras| &extras.edges)
    }

    /// Whether [`Mesh::with_hidden_sides`] named a triangle, given by where it is stored.
    pub(crate) fn hides_sides_of(&self, triangle: u32) -> bool {
        let runs = self.extras.as_ref().map_or(&[][..], |extras| &extras.hidden_sides);
        let source = self.source_index.at(triangle as usize);
        runs.get(runs.partition_point(|run| run.end <= source))
            .is_some_and(|run| run.start <= source)
    }

    /// What [`Mesh::with_grid_step`] gave it, or else 0.
    pub(crate) fn grid_step(&self) -> f64 {
        self.extras.as_ref().map_or(0.0, |extras| extras.grid_step.into())
    }

    /// The axis and radius that [`Mesh::with_tube_axis`] gave it.
    pub(crate) fn tube(&self) -> Option<(&[[Vec3; 2]], f32)> {
        let extras = self.extras.as_ref().filter(|extras| !extras.tube_axis.is_empty())?;
        Some((&extras.tube_axis, extras.tube_radius))
    }

    /// How far past its vertices a primitive can reach on screen.
    pub(crate) fn reach_px(&self) -> f32 {
        self.stroke_size().map_or(0.0, SpriteSize::reach_px)
    }
}

/// How far a primitive reaches past its vertices, in the mesh's frame.
fn margin_of(size: SpriteSize) -> f32 {
    match size {
        SpriteSize::World(sides) => Vec2::from(sides).length() / 2.0,
        SpriteSize::Pixels(_) => 0.0,
    }
}

/// The vertices of the primitives at some positions in `indices`, in that order.
fn gather<const N: usize>(
    positions: &[impl Into<Vec3> + Copy],
    indices: &[[u32; N]],
    primitives: impl ExactSizeIterator<Item = usize> + Clone,
) -> Result<Vec<Vec3>, SceneError> {
    let count = positions.len();
    let mut vertices = Vec::with_capacity(N * primitives.len());
    for primitive in primitives.clone() {
        for &index in &indices[primitive] {
            let Some(&position) = positions.get(index as usize) else {
                return Err(SceneError::StrayIndex { primitive, index, count });
            };
            vertices.push(position.into());
        }
    }
    let mut in_order = primitives.flat_map(|primitive| indices[primitive]);
    match first_non_finite(&vertices).and_then(|corner| in_order.nth(corner)) {
        Some(index) => Err(SceneError::NonFiniteVertex(index)),
        None => Ok(vertices),
    }
}

fn each_vertex(positions: &[impl Into<Vec3> + Copy]) -> Result<Vec<Vec3>, SceneError> {
    let vertices: Vec<Vec3> = positions.iter().map(|&position| position.into()).collect();
    first_non_finite(&vertices)
        .map_or(Ok(vertices), |index| Err(SceneError::NonFiniteVertex(index as u32)))
}
