use glam::{DVec2, DVec3};
use pick_core::{CircularArc, Feature, Hit, Spot, Target};

use crate::SnapMode;

/// Where a snap landed.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SnapHit {
    /// The item or object. It is [`Target::Nothing`] only if `kind` is [`SnapMode::Lock`].
    pub target: Target,
    /// The mode that found it.
    pub kind: SnapMode,
    /// In the world.
    pub point: DVec3,
    /// The cursor that points at it.
    pub screen_px: DVec2,
    /// The ends of the straight edge, chord or axis on which it lies, as the clip planes leave that.
    /// The lesser end, by x, then y, then z, is first.
    pub edge: Option<[DVec3; 2]>,
    /// Of an adjacent face, towards the eye: that under the cursor, or else the one that faces the
    /// eye most. Lines and points have none.
    pub normal: Option<DVec3>,
    /// A point inside that face.
    pub face_point: Option<DVec3>,
    /// On request, the rings of that flat face: the outer one, then its holes.
    pub face_outline: Vec<Vec<DVec3>>,
    /// Which placement of a mesh, as for a [`Hit`].
    pub instance: u32,
    /// The feature id or batch id of that face, or of the line or point, if its mesh has them.
    pub feature_id: Option<u32>,
    /// The circle or arc that it lies on or is the centre of, as the clip planes leave that.
    pub arc: Option<CircularArc>,
    /// Of that arc, or else of the cylinder or sphere that it lies on or is on the axis of.
    pub radius: Option<f64>,
    /// Whether its face is the cap of a cut solid.
    pub is_cap: bool,
    /// Under a [`Lock`](crate::Lock): the target itself, of which `point` is the foot.
    pub unlocked_point: Option<DVec3>,
}

impl SnapHit {
    /// A snap with no edge and no face, which its fields can then be given. For a host that has a
    /// target of its own, or has stored one to hand back to [`Snap::with_previous`](crate::Snap::with_previous).
    ///
    /// ```
    /// # use {pick_core::*, pick_snap::*};
    /// let mut held = SnapHit::new(ObjectId(1).into(), SnapMode::Edge, [1.0, 0.0, 0.0].into(), [455.0, 300.0].into());
    /// held.edge = Some([[0.0; 3].into(), [2.0, 0.0, 0.0].into()]);
    /// let steady = Snap::at([457.0, 304.0]).with_previous(&held, 4.0);
    /// ```
    pub const fn new(target: Target, kind: SnapMode, point: DVec3, screen_px: DVec2) -> Self {
        Self {
            target,
            kind,
            point,
            screen_px,
            edge: None,
            normal: None,
            face_point: None,
            face_outline: Vec::new(),
            instance: 0,
            feature_id: None,
            arc: None,
            radius: None,
            is_cap: false,
            unlocked_point: None,
        }
    }

    pub(crate) fn on_face(hit: &Hit, screen_px: DVec2) -> Self {
        let snap = Self::new(hit.target, SnapMode::Face, hit.point, screen_px);
        let &Hit { normal, point, instance, feature_id, is_cap, .. } = hit;
        Self { normal, face_point: Some(point), instance, feature_id, is_cap, ..snap }
    }
}

impl From<&SnapHit> for Feature {
    fn from(snap: &SnapHit) -> Self {
        Self::new(snap.target, snap.feature_id).in_instance(snap.instance)
    }
}

impl From<&SnapHit> for Spot {
    fn from(snap: &SnapHit) -> Self {
        let mut spot = Self::from(snap.target);
        (spot.instance, spot.point, spot.is_cap) = (snap.instance, Some(snap.point), snap.is_cap);
        (spot.face_point, spot.normal, spot.edge, spot.arc) =
            (snap.face_point, snap.normal, snap.edge, snap.arc);
        spot
    }
}

/// A snap's answer, and whether its search came to an end.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SnapReport {
    /// Where it landed.
    pub hit: Option<SnapHit>,
    /// `false` if the work budget cut it short. The hit is then still a real and visible target,
    /// but a better one may have been missed. [`Snap::with_exhaustive`](crate::Snap::with_exhaustive)
    /// lifts the budget.
    pub is_complete: bool,
}

impl SnapReport {
    /// For a cursor outside the viewport.
    #[doc(hidden)]
    pub const NOTHING: Self = Self { hit: None, is_complete: true };
}
