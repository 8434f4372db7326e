//! The middle of what the clip planes leave of a straight edge. A curve's chord has none.

use pick_scene::stage::Sought;

use crate::SnapMode;
use crate::answer::Answer;
use crate::search::Search;

pub(super) fn snap(search: &mut Search<'_>) -> Option<Answer> {
    search
        .nearest_on_edges(SnapMode::Midpoint, Sought::Edges, |edge| (!edge.is_chord).then_some(0.5))
}
