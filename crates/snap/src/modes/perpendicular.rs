//! The foot of the perpendicular from the request's anchor on an edge.

use pick_geometry::segment;
use pick_geometry::tolerance::ON_END_SHARE;
use pick_scene::stage::Sought;

use crate::SnapMode;
use crate::answer::Answer;
use crate::search::Search;

pub(super) fn snap(search: &mut Search<'_>) -> Option<Answer> {
    let anchor = search.request.anchor?;
    search.nearest_on_edges(SnapMode::Perpendicular, Sought::Feet(anchor), |edge| {
        let share = segment::foot(edge.whole.unwrap_or(edge.ends), anchor);
        (-ON_END_SHARE..=1.0 + ON_END_SHARE).contains(&share).then_some(share.clamp(0.0, 1.0))
    })
}
