use glam::DVec3;

use crate::Target;

/// The kind of thing that was hit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum HitOn {
    /// A triangle.
    Surface,
    /// A line with a width in pixels.
    Line,
    /// A point or a sprite.
    Point,
    /// The wire that stands in for an item at a low level of detail.
    Lod,
}

impl HitOn {
    /// `surface`, `line`, `point` or `lod`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Surface => "surface",
            Self::Line => "line",
            Self::Point => "point",
            Self::Lod => "lod",
        }
    }
}

/// What lies under a cursor or along a ray. Every field describes the same fragment.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The item or object.
    pub target: Target,
    /// The kind of primitive.
    pub on: HitOn,
    /// In the world. On a line, its point nearest the cursor on screen.
    pub point: DVec3,
    /// Unit length and against the ray. Only surfaces have one.
    pub normal: Option<DVec3>,
    /// From the ray's origin. Negative behind an orthographic eye.
    pub distance: f64,
    /// Which placement of a mesh was hit, in the order given to the object or model.
    pub instance: u32,
    /// Which triangle, segment or point of that mesh, in the order given.
    pub primitive: u32,
    /// The weights of the primitive's vertices that give `point`. Unknown for shapes of which only
    /// the host has the vertices.
    pub barycentrics: Option<DVec3>,
    /// The feature id or batch id of the instance, or else of the primitive.
    pub feature_id: Option<u32>,
    /// Whether it is on the cap of a cut solid. `primitive` is then some triangle of that solid.
    pub is_cap: bool,
}

impl Hit {
    /// A hit on primitive 0 of instance 0, with nothing else known.
    pub const fn new(target: Target, on: HitOn, point: DVec3, distance: f64) -> Self {
        Self {
            target,
            on,
            point,
            normal: None,
            distance,
            instance: 0,
            primitive: 0,
            barycentrics: None,
            feature_id: None,
            is_cap: false,
        }
    }
}
