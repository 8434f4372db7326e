use pick_core::InputError;

/// The greatest width and height of a region.
pub const MAX_REGION_PX: u32 = 512;
pub(crate) const MAX_DIVISIONS: u32 = 1000;

/// A snap request that cannot be answered.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SnapError {
    /// The list of modes is empty.
    #[error("a snap needs at least one mode in `modes`")]
    NoModes,
    /// A name is no mode.
    #[error(
        "{0:?} is no snap mode; use vertex, edge, face, midpoint, center, intersection, perpendicular, \
         face_center, axis, silhouette, quadrant, tangent or keypoint"
    )]
    UnknownMode(String),
    /// Every mode needs an anchor and there is none, or one does and it is not finite.
    #[error("the mode `tangent` or `perpendicular` needs a finite `anchor`")]
    NoAnchor,
    /// The region is empty or too large.
    #[error("a snap region must be 1 to {MAX_REGION_PX} px wide and high, not {0} × {1}")]
    Region(u32, u32),
    /// The crease angle is out of range.
    #[error("the crease angle must be from 0° to 180°, not {0}°")]
    CreaseAngle(f64),
    /// The margin is out of range.
    #[error("the margin of the previous snap must be from 0 to {MAX_REGION_PX} px, not {0}")]
    Margin(f64),
    /// The cursor is not finite.
    #[error(transparent)]
    Input(#[from] InputError),
    /// The priority is negative, or no number.
    #[error("the priority of earlier modes must be 0 px or more, not {0}")]
    Priority(f64),
    /// The number of an edge's divisions is out of range.
    #[error("an edge has 1 to {MAX_DIVISIONS} `divisions`, not {0}")]
    Divisions(u32),
    /// A lock's point is not finite, or its direction or normal is zero or not finite.
    #[error("a `lock` needs a finite point, and a finite direction or normal that is not zero")]
    Lock,
}
