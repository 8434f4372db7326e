use glam::DVec3;

use crate::{CircularArc, Hit, ItemId, ObjectId, Target};

/// What a measure is taken of. A pick's hit, a snap's hit, an item, an object and a bare point each
/// convert into one.
///
/// ```
/// # use pick_core::*;
/// let (door, pivot) = (Spot::from(ItemId::new(ModelId(0), LocalId(2161))), Spot::from([0.0, 1.0, 0.0]));
/// assert_eq!((door.point, pivot.target), (None, Target::Nothing));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Spot {
    /// The item or object. A bare point has [`Target::Nothing`].
    pub target: Target,
    /// Which placement of a mesh, as for a [`Hit`].
    pub instance: u32,
    /// In the world. A whole item or object has none.
    pub point: Option<DVec3>,
    /// A point inside its face.
    pub face_point: Option<DVec3>,
    /// Of that face, on the side from which it was seen.
    pub normal: Option<DVec3>,
    /// Whether that face is a cap.
    pub is_cap: bool,
    /// The ends of its straight edge, or of its chord of a curve.
    pub edge: Option<[DVec3; 2]>,
    /// The arc that it lies on, or is the centre of.
    pub arc: Option<CircularArc>,
}

impl From<Target> for Spot {
    fn from(target: Target) -> Self {
        let (point, face_point, normal, edge, arc) = Default::default();
        Self { target, instance: 0, point, face_point, normal, is_cap: false, edge, arc }
    }
}

impl From<ItemId> for Spot {
    fn from(item: ItemId) -> Self {
        Target::Item(item).into()
    }
}

impl From<ObjectId> for Spot {
    fn from(object: ObjectId) -> Self {
        Target::Object(object).into()
    }
}

impl From<DVec3> for Spot {
    fn from(point: DVec3) -> Self {
        Self { point: Some(point), ..Target::Nothing.into() }
    }
}

impl From<[f64; 3]> for Spot {
    fn from(point: [f64; 3]) -> Self {
        DVec3::from(point).into()
    }
}

impl From<&Hit> for Spot {
    fn from(&Hit { target, instance, point, normal, is_cap, .. }: &Hit) -> Self {
        let face_point = normal.map(|_| point);
        Self { instance, point: Some(point), face_point, normal, is_cap, ..target.into() }
    }
}
