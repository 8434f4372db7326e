//! The level-of-detail rule: by its size on screen, an instance is full, a wire or nothing.
//!
//! The *apparent size* of a length L at distance d is V · L / (d · tan(fov / 2)), where V is the
//! larger side of the viewport. Thresholds are multiplied by q = 2 − 1.5 · quality.

use glam::{DAffine3, DVec3, Vec3};
use pick_core::{Lod, View};

use crate::Aabb;
use crate::transform::finite_segments;

/// How an instance is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Detail {
    /// Every primitive.
    Full,
    /// The wires of its [`LodShape`].
    Wire,
    /// Not at all.
    Nothing,
}

/// The sizes by which the rule judges a mesh, and the wires that stand in for it.
///
/// ```
/// # use pick_scene::*;
/// # let corners = [[-0.025, 0.0, 0.0], [0.025, 0.0, 0.0], [0.0, 3.0, 0.0]];
/// # let (mullion, mut builder) = (Mesh::triangles(&corners, &[[0, 1, 2]])?, ModelBuilder::new());
/// # let sizes = LodSizes { nothing_below: 2.0, wire_below: 4.0 };
/// # let rule = LodRule {
/// #     large_diagonal: 2.0, small: sizes, large: sizes, thin_below: 4.0, thin_floor: 4.0, wire_width_px: 2.0,
/// # };
/// let axis = [[0.0, 0.0, 0.0], [0.0, 3.0, 0.0]];
/// let shape = LodShape::new([-0.025, 0.0, -0.025], [0.025, 3.0, 0.025], 0.05, [axis]);
/// let mullion = mullion.with_lod(shape);
/// assert_eq!(mullion.lod().map(|shape| shape.wires().len()), Some(1));
/// builder.set_lod_rule(rule);
/// assert_eq!(builder.build().lod_rule(), Some(&rule));
/// # Ok::<(), SceneError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct LodShape {
    bounds: Aabb,
    width: f64,
    wires: Box<[[Vec3; 2]]>,
}

impl LodShape {
    /// A shape with the box from `min` to `max`, and a `width` that tells whether it is thin.
    /// Wires that are not finite are dropped.
    pub fn new(
        min: impl Into<Vec3>,
        max: impl Into<Vec3>,
        width: f32,
        wires: impl IntoIterator<Item = [impl Into<Vec3>; 2]>,
    ) -> Self {
        let bounds = Aabb::new(min.into().as_dvec3(), max.into().as_dvec3());
        Self { bounds, width: width.into(), wires: finite_segments(wires) }
    }

    /// In the mesh's frame.
    pub fn wires(&self) -> &[[Vec3; 2]] {
        &self.wires
    }
}

/// Thresholds on the apparent size of a shape's diagonal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LodSizes {
    /// Smaller shapes are not drawn.
    pub nothing_below: f64,
    /// Smaller shapes are wires.
    pub wire_below: f64,
}

/// A model's thresholds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LodRule {
    /// From this diagonal on, in model units, a shape is large.
    pub large_diagonal: f64,
    /// For the other shapes.
    pub small: LodSizes,
    /// For large shapes.
    pub large: LodSizes,
    /// A shape whose width appears smaller is a wire.
    pub thin_below: f64,
    /// The least value of `thin_below` · q.
    pub thin_floor: f64,
    /// The width of wires on screen.
    pub wire_width_px: f32,
}

/// What the rule needs of a view, in one model's frame.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct LodView {
    eye: DVec3,
    size_at_unit_distance: f64,
    q: f64,
    has_wires: bool,
}

impl LodView {
    /// `None` when everything is drawn in full: with LOD off, and in orthographic views.
    pub fn new(view: &View, model_from_world: &DAffine3) -> Option<Self> {
        Self::of(view, view.lod()?, model_from_world)
    }

    /// Likewise with a model's own level of detail.
    pub(crate) fn of(view: &View, lod: Lod, model_from_world: &DAffine3) -> Option<Self> {
        let of_view = view.lod().filter(|_| view.is_perspective())?;
        let size_px = view.viewport().size_px();
        let tan_half_fov = view.world_per_px(1.0) * size_px.y / 2.0;
        Some(Self {
            eye: model_from_world.transform_point3(view.eye()),
            size_at_unit_distance: lod
                .size_px()
                .or(of_view.size_px())
                .unwrap_or(size_px.max_element())
                / tan_half_fov,
            q: 2.0 - 1.5 * lod.quality(),
            has_wires: lod.has_wires(),
        })
    }
}

impl LodRule {
    /// How one placement of a shape is drawn.
    #[doc(hidden)]
    pub fn detail(&self, shape: &LodShape, model_from_mesh: &DAffine3, view: &LodView) -> Detail {
        let placed = shape.bounds.transformed(model_from_mesh);
        let distance = view.eye.distance(view.eye.max(placed.min).min(placed.max));
        let below = |length: f64, size: f64| view.size_at_unit_distance * length < size * distance;
        let diagonal = shape.bounds.size().length();
        let sizes = if diagonal < self.large_diagonal { self.small } else { self.large };
        if below(diagonal, sizes.nothing_below * view.q) {
            Detail::Nothing
        } else if view.has_wires
            && (below(diagonal, sizes.wire_below * view.q)
                || below(shape.width, (self.thin_below * view.q).max(self.thin_floor)))
        {
            Detail::Wire
        } else {
            Detail::Full
        }
    }
}
