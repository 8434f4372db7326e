//! The modes. Each is one file with one function, `snap`, which gives its best visible target.

mod axis;
mod center;
mod edge;
mod face;
mod face_center;
mod intersection;
mod keypoint;
mod midpoint;
mod perpendicular;
mod quadrant;
mod silhouette;
mod spokes;
mod tangent;
mod tube_axis;
mod vertex;

use crate::SnapMode;
use crate::answer::Answer;
use crate::search::Search;

pub(crate) fn run(mode: SnapMode, search: &mut Search<'_>) -> Option<Answer> {
    let snap: fn(&mut Search<'_>) -> Option<Answer> = match mode {
        SnapMode::Vertex => vertex::snap,
        SnapMode::Edge => edge::snap,
        SnapMode::Face => face::snap,
        SnapMode::Midpoint => midpoint::snap,
        SnapMode::Center => center::snap,
        SnapMode::Intersection => intersection::snap,
        SnapMode::Perpendicular => perpendicular::snap,
        SnapMode::FaceCenter => face_center::snap,
        SnapMode::Axis => axis::snap,
        SnapMode::Silhouette => silhouette::snap,
        SnapMode::Quadrant => quadrant::snap,
        SnapMode::Tangent => tangent::snap,
        SnapMode::Keypoint => keypoint::snap,
        SnapMode::Lock => return None,
    };
    search.tracer.budget.renew();
    snap(search)
}
