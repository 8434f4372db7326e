//! Where a circle or arc reaches farthest along an axis of the world, either way.
//!
//! The axes are projected into its plane. That gives four points, or six if it is askew to all three.

use glam::DVec3;
use pick_geometry::tolerance::MIN_CROSSING_SINE;

use super::spokes;
use crate::SnapMode;
use crate::answer::Answer;
use crate::search::Search;

pub(super) fn snap(search: &mut Search<'_>) -> Option<Answer> {
    spokes::nearest(search, SnapMode::Quadrant, |arc| {
        let in_plane = DVec3::AXES.map(|axis| axis.reject_from_normalized(arc.normal));
        let across = in_plane.into_iter().filter(|way| way.length() > MIN_CROSSING_SINE);
        across.flat_map(|way| [way.normalize(), -way.normalize()]).collect()
    })
}
