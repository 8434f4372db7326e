//! The modes. Each is one file with one function, `snap`, which gives its best visible target.

mod center;
mod edge;
mod face;
mod intersection;
mod midpoint;
mod perpendicular;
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
    };
    search.tracer.budget.renew();
    snap(search)
}
