use std::str::FromStr;

use crate::SnapError;

/// A kind of target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SnapMode {
    /// Where the edges of one mesh end or meet, the tip of a cone, or a drawn point.
    Vertex,
    /// The visible point of a feature edge nearest the cursor.
    Edge,
    /// The surface under the cursor, or else at the nearest whole-pixel offset from it.
    Face,
    /// The middle of a straight feature edge. A curve's chords have none.
    Midpoint,
    /// The centre of a circle or arc, or the nearest point of a tube's axis.
    Center,
    /// Where two feature edges cross in space, or one enters a face of another item.
    Intersection,
    /// The foot of the perpendicular from the request's anchor on a feature edge or a face.
    Perpendicular,
    /// The centroid of a flat face, less its holes.
    FaceCenter,
    /// The point nearest the cursor on the axis of a cylinder that shows in the region.
    Axis,
    /// Where a curved face turns away from the eye.
    Silhouette,
    /// Where a circle or arc reaches farthest along an axis of the world.
    Quadrant,
    /// Where a line from the request's anchor touches a circle or arc.
    Tangent,
    /// The ends of a straight edge, and the points that divide it equally.
    Keypoint,
    /// The point of a [`Lock`](crate::Lock) under the cursor, where no mode has a target. It cannot be asked for.
    Lock,
}

impl SnapMode {
    /// Every mode that can be asked for.
    pub const ALL: &[Self] = &[
        Self::Vertex,
        Self::Edge,
        Self::Face,
        Self::Midpoint,
        Self::Center,
        Self::Intersection,
        Self::Perpendicular,
        Self::FaceCenter,
        Self::Axis,
        Self::Silhouette,
        Self::Quadrant,
        Self::Tangent,
        Self::Keypoint,
    ];

    /// Its name in lower case, which [`str::parse`] reads back.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Vertex => "vertex",
            Self::Edge => "edge",
            Self::Face => "face",
            Self::Midpoint => "midpoint",
            Self::Center => "center",
            Self::Intersection => "intersection",
            Self::Perpendicular => "perpendicular",
            Self::FaceCenter => "face_center",
            Self::Axis => "axis",
            Self::Silhouette => "silhouette",
            Self::Quadrant => "quadrant",
            Self::Tangent => "tangent",
            Self::Keypoint => "keypoint",
            Self::Lock => "lock",
        }
    }

    /// Whether it has no target without an anchor.
    #[doc(hidden)]
    pub const fn needs_anchor(self) -> bool {
        matches!(self, Self::Perpendicular | Self::Tangent)
    }
}

impl FromStr for SnapMode {
    type Err = SnapError;

    /// Ignores case and surrounding spaces, and takes `centre` and `face-center` too.
    fn from_str(text: &str) -> Result<Self, SnapError> {
        let name = text.trim().to_ascii_lowercase().replace("centre", "center").replace('-', "_");
        let found = Self::ALL.iter().copied().find(|mode| mode.name() == name);
        found.ok_or_else(|| SnapError::UnknownMode(text.to_owned()))
    }
}
